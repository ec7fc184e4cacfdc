import { expect, test } from 'vitest';
import { expectPosition } from '../../../support/expect.js';
import { blockingAt, floor, moving, ride, standingAt, wallAt } from '../../../support/fixtures.js';
import { fallDepth, STANDING, WALK_SPEED } from '../../../support/formulas.js';
import { RADIUS } from '../../../support/readings.js';

const HIGHEST = 2 ** 31;
const GROUND = { ...floor(), layers: 2 ** 32 - 1 };

test.each([
  [undefined, undefined, true],
  [HIGHEST, undefined, true],
  [6, 3, true],
  [HIGHEST, HIGHEST + 1, true],
  [6, 9, false],
  [0, undefined, false],
])('a wall with layers %s meets a mask of %s: %s', async (layers, mask, isMet) => {
  const { scene, rider } = await ride(GROUND, standingAt(0, 0, { mask }));
  const idle = scene.add_character(standingAt(-5, 0, { mask }));
  scene.add_body({ ...wallAt(1), layers });
  scene.add_body({ ...wallAt(-4), layers, motion: moving([-4, 0, 0]) });
  rider.set_move(1, 0);
  expect(scene.step(60)).toEqual([]);
  expectPosition(rider, [isMet ? 1 - RADIUS : WALK_SPEED, 0, STANDING], 60);
  expectPosition(idle, [isMet ? -8 - RADIUS : -5, 0, STANDING], 60);
});

test.each([
  [{}, {}, true],
  [{ layers: 2, mask: 4 }, { layers: 4, mask: 2 }, true],
  [{ layers: 2 }, { mask: 1 }, false],
  [{ mask: 1 }, { layers: 2 }, false],
  [{ collide_with_characters: false }, {}, false],
  [{}, { collide_with_characters: false }, false],
])('a character with %j is blocked by one with %j: %s', async (own, others, isMet) => {
  const { scene, rider } = await ride(GROUND, blockingAt(0, 0, own));
  scene.add_character(blockingAt(2, 0, others));
  rider.set_move(1, 0);
  expect(scene.step(60)).toEqual([]);
  expectPosition(rider, [isMet ? 2 - 2 * RADIUS : WALK_SPEED, 0, STANDING], 60);
});

test.each(['layers', 'mask'] as const)(
  'a resting character falls when its ground goes by a change of %s',
  async (name) => {
    const { scene, platform, rider } = await ride(floor());
    scene.step(5);
    if (name === 'layers') scene.configureBody(platform, { layers: 0 });
    else scene.configureCharacter(rider, { mask: 2 });
    expect(scene.step(20)).toMatchObject([{ type: 'left_ground', tick: 6 }]);
    expect(STANDING - rider.get_position().z).toBeGreaterThan(fallDepth(18));
  },
);

test('a character inside a body that comes to exist for it is moved out', async () => {
  const { scene, rider } = await ride(floor(), standingAt(0, 0, { mask: 1 }));
  const wall = scene.add_body({ ...wallAt(0.2), layers: 2 });
  scene.step(5);
  scene.configureBody(wall, { layers: 1 });
  expect(scene.step(5)).toMatchObject([{ type: 'overlap', body: wall.id }]);
  expectPosition(rider, [0.2 - RADIUS, 0, STANDING], 10);
});
