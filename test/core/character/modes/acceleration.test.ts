import { expect, test } from 'vitest';
import { expectNear, expectPosition } from '../../../support/expect.js';
import { block, deck, floor, moving, ride, standingAt, wallAt } from '../../../support/fixtures.js';
import { STANDING, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { RADIUS } from '../../../support/readings.js';
import { SPEED_TOLERANCE } from '../../../support/tolerances.js';
import { addScaled, clamp, normalize } from '../../../support/vectors.js';

const GENTLE = standingAt(0, 0, { acceleration: 10 });

test.each([
  [10, 0],
  [50, 0],
  [10, 30],
])('at %d m/s² on a deck at %d m/s, it starts, reverses and stops evenly', async (acceleration, deckSpeed) => {
  const body = { ...deck('box', 20), motion: moving([0, deckSpeed, 0]) };
  const { scene, rider } = await ride(body, standingAt(0, 0, { acceleration }));
  let [x, speed] = [0, 0];
  for (const move of [1, -1, 0]) {
    rider.set_move(move, 0);
    scene.step(55, (tick) => {
      speed += clamp(move * WALK_SPEED - speed, -acceleration * TICK, acceleration * TICK);
      x += speed * TICK;
      expectPosition(rider, [x, deckSpeed * scene.world.tick * TICK, STANDING], tick);
      expectNear(rider.get_relative_velocity(), [speed, 0, 0], SPEED_TOLERANCE);
    });
  }
});

test('a turn changes the velocity along a straight line, at the same rate', async () => {
  const { scene, rider } = await ride(floor(), GENTLE);
  rider.set_move(1, 0);
  scene.step(30);
  rider.set_move(0, 1);
  scene.step(30, (tick) => {
    const expected = addScaled([WALK_SPEED, 0, 0], normalize([-1, 1, 0]), 10 * tick * TICK);
    expectNear(rider.get_velocity(), expected, SPEED_TOLERANCE);
  });
});

test('a jump keeps the speed reached, and the landing goes on from it', async () => {
  const { scene, rider } = await ride(floor(), { ...GENTLE, air_control: 0 });
  rider.set_move(1, 0);
  scene.step(11);
  rider.jump();
  scene.step(36, () => expectNear(rider.get_velocity().x, 10 * 12 * TICK, SPEED_TOLERANCE));
  scene.step(6, (tick) => expectNear(rider.get_velocity().x, 10 * (12 + tick) * TICK, SPEED_TOLERANCE));
});

test('pressing into a wall stores no speed that delays walking away', async () => {
  const { scene, rider } = await ride(floor(), GENTLE);
  scene.add_body(wallAt(1));
  rider.set_move(1, 0);
  scene.step(60);
  rider.set_move(-1, 0);
  scene.step(12);
  expectNear(rider.get_position().x, 1 - RADIUS - (10 * TICK ** 2 * 12 * 13) / 2, 10 * TICK ** 2 * 12);
});

test.each([0, 0.5])('a step is climbed from %d m away, with no loss of speed', async (gap) => {
  const { scene, rider } = await ride(floor(), GENTLE);
  scene.add_body(block('box', [RADIUS + gap, -3, 0], [20, 3, 0.3]));
  rider.set_move(1, 0);
  scene.step(60);
  // Full speed is reached on tick 24.
  expectPosition(rider, [(10 * TICK ** 2 * 24 * 25) / 2 + WALK_SPEED * 36 * TICK, 0, STANDING + 0.3], 60);
  expect(scene.events).toEqual([]);
});
