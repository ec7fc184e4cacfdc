import { create_world } from 'surefoot';
import { expect, test } from 'vitest';
import { BOX, load, refusal } from './support.js';

const PLANK = { type: 'box', half_extents: [2, 0.3, 0.05] } as const;
const plank = { name: 'plank', shape: PLANK, position: [0, 0, 2], motion: { type: 'dynamic', mass: 20 } };
const deck = { name: 'deck', shape: BOX, motion: { type: 'velocity', angular: [0, 0, 0.3] } } as const;
const hinge = { type: 'hinge', anchor: [0.5, 0, 2], axis: [0, 1, 0], limits: [-0.4, 0.2] } as const;

test('a level with props and joints is the world that the same calls make', async () => {
  const level = await load({
    world: { gravity: 9.81 },
    bodies: [{ ...plank, friction: 0.9, restitution: 0.2, motion: { ...plank.motion, frame: 'deck' } }, deck],
    joints: [{ ...hinge, name: 'pivot', body: 'plank', to: 'deck', data: 'creaks' }],
  });
  const world = await create_world({ gravity: 9.81 });
  world.add_body({ id: 2, shape: BOX, motion: deck.motion });
  const motion = { type: 'dynamic', mass: 20, frame: 2 } as const;
  world.add_body({ id: 1, shape: PLANK, position: [0, 0, 2], friction: 0.9, restitution: 0.2, motion });
  world.add_joint({ ...hinge, body: 1, to: 2 });
  for (let tick = 0; tick < 90; tick++) for (const each of [world, level.world]) each.step();
  expect(level.world.hash()).toBe(world.hash());
  expect(level.get_joint('pivot').get_offset()).toBeCloseTo(-0.4, 2);
  expect(level.joints).toEqual([
    { id: 1, name: 'pivot', options: { ...hinge, id: 1, body: 1, to: 2 }, data: 'creaks' },
  ]);
});

test.each([
  [{ joints: [{ ...hinge, body: 'plonk' }] }, /joints\[0\]\.body.*plank/],
  [{ joints: [{ ...hinge, body: 'plank', to: 9 }] }, /joints\[0\]\.to.*no body with the id 9/],
  [{ joints: [{ ...hinge, body: 'deck' }] }, /joints\[0\].*dynamic/],
  [{ joints: [{ ...hinge, body: 'plank', limits: [1, -1] }] }, /joints\[0\]\.limits/],
  [{ joints: [{ type: 'ball', body: 'plank', axis: [0, 0, 1] }] }, /joints\[0\].*axis/],
  [{ bodies: [{ ...plank, motion: { type: 'dynamic', mass: 0 } }] }, /bodies\[0\]\.motion\.mass/],
  [{ bodies: [{ ...plank, motion: { type: 'dynamic', frame: 'plank' } }] }, /bodies\[0\]\.motion\.frame.*leads back/],
  [{ bodies: [{ ...plank, shape: { type: 'heightfield', columns: 2, spacing: 1, heights: [0, 0, 0, 0] } }] }, /hull/],
])('a mistake is placed in the file: %j', async (fields, message) => {
  expect((await refusal(load({ bodies: [plank, deck], ...fields }))).message).toMatch(message);
});
