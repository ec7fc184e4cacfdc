import { type BodyOptions, create_world } from 'surefoot';
import { expect, test } from 'vitest';
import { block, pairs, range } from '../../support/fixtures.js';
import { sized } from '../../tiers/size.js';
import { box, prop, run, sphere } from './rig.js';

/** Bodies of 2 m along X, with their tops at zero. */
async function tiles(count: number, kind: 'box' | 'mesh' = 'box', rest: Partial<BodyOptions> = {}) {
  const world = await create_world();
  for (const at of range(count)) world.add_body({ ...block(kind, [2 * at - 1, -3, -1], [2 * at + 1, 3, 0]), ...rest });
  return world;
}

test.each(pairs([0.5, 2, 1].slice(0, sized(2, 3)), ['box', 'mesh'] as const))(
  'a parcel passes from belt to belt at %f m/s, each a %s',
  async (speed, kind) => {
    const world = await tiles(3, kind, { surface_velocity: [speed, 0, 0] });
    const parcel = world.add_body(prop(box(0.25), [0.5, 0, 0.25], { mass: 5, linear: [speed, 0, 0] }));
    run(world, 3 / speed);
    expect(parcel.get_position().x).toBeCloseTo(3.5, 1.5);
  },
);

test.each(pairs([2, 10], ['box', 'ball']))('at %i m/s, a %s crosses flush tiles with no hop', async (speed, name) => {
  const world = await tiles(7, 'box', { friction: 0 });
  const body = world.add_body(prop(name === 'box' ? box(0.5) : sphere(0.5), [0.4, 0, 0.5], { linear: [speed, 0, 0] }));
  run(world, 1, () => expect(body.get_position().z).toBeLessThan(0.502));
  expect(body.get_velocity().x).toBeCloseTo(speed, 1);
});

test('a kerb of 5 mm stops a crate, and a wall stops a sharp wedge', async () => {
  const wedge = [-1, 1].flatMap((y) => [0.5, 0.3 * y, 0, -0.5, 0.3 * y, 0, -0.5, 0.3 * y, 0.3]);
  for (const [height, body] of [
    [0.005, prop(box(0.5), [0, 0, 0.5], { linear: [0.5, 0, 0] })],
    [1, prop({ type: 'hull', points: wedge }, [0, 0, 0], { linear: [2, 0, 0] })],
  ] as const) {
    const world = await tiles(2, 'box', { friction: 0 });
    world.add_body(block('box', [0.7, -3, -0.5], [2, 3, height]));
    const sliding = world.add_body(body);
    run(world, 0.6, () => expect(sliding.get_position().x).toBeLessThan(0.23));
  }
});

test('a ball sleeps in a narrow groove between two bodies', async () => {
  const world = await tiles(1);
  world.add_body(block('box', [1.02, -3, -1], [3, 3, 0]));
  const ball = world.add_body(prop(sphere(0.25), [1.005, 0, 0.25]));
  run(world, 2);
  expect([ball.is_asleep(), ball.get_position().x]).toEqual([true, expect.closeTo(1.01, 2)]);
});
