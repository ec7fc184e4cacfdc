import { expect, test } from 'vitest';
import { expectNear, expectPosition } from '../../../support/expect.js';
import {
  block,
  DECK_KINDS,
  deck,
  floor,
  moving,
  pairs,
  ramp,
  ride,
  standingAt,
  wallAt,
} from '../../../support/fixtures.js';
import { jumpHeight, STANDING, standingOnSlope, TICK } from '../../../support/formulas.js';
import { about } from '../../../support/poses.js';
import { RADIUS } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { SPEED_TOLERANCE } from '../../../support/tolerances.js';
import { addScaled, radians, type Vec, Z, ZERO } from '../../../support/vectors.js';

const BELT = { ...deck('box', 10), surface_velocity: [2, 0, 0] };

test.each(DECK_KINDS)('C11 a %s belt takes an idle rider 6 m, and one who walks against it nowhere', async (kind) => {
  const { scene, platform, rider } = await ride({ ...deck(kind, 10), surface_velocity: [2, 0, 0] });
  const walker = scene.add_character(standingAt(0, 2));
  const place = platform.get_position();
  walker.set_move(-0.5, 0);
  scene.step(180, (tick) => {
    expectPosition(rider, [2 * tick * TICK, 0, STANDING], tick);
    expectPosition(walker, [0, 2, STANDING], tick);
  });
  expect([scene.events, platform.get_position()]).toEqual([[], place]);
  expectNear(walker.get_ground_velocity(), [2, 0, 0], SPEED_TOLERANCE);
  expectNear(walker.get_relative_velocity(), [-2, 0, 0], SPEED_TOLERANCE);
  expectNear(walker.get_velocity(), ZERO, SPEED_TOLERANCE);
});

test.each<[string, object, Vec]>([
  ["is in the body's own space", { rotation: about(Z, Math.PI / 2) }, [0, 2, 0]],
  ['counts only along the surface', { surface_velocity: [2, 0, 5] }, [2, 0, 0]],
  ["adds to the body's motion", { motion: moving([0, 3, 1]) }, [2, 3, 1]],
  ['is shared by a loose carry', { carry: 0.25, motion: moving([0, 4, 0]) }, [0.5, 1, 0]],
  ['works on one-way ground', { one_way: true }, [2, 0, 0]],
])('a surface velocity %s', async (_, settings, velocity) => {
  const { scene, rider } = await ride({ ...BELT, ...settings });
  scene.step(30, (tick) => expectPosition(rider, addScaled([0, 0, STANDING], velocity, tick * TICK), tick));
  expectNear(rider.get_velocity(), velocity, SPEED_TOLERANCE);
});

test.each([2, -2])('a sloping belt at %d m/s takes its rider along the slope', async (speed) => {
  const slope = radians(30);
  const start: Vec = [10, 0, 10 * Math.tan(slope) + standingOnSlope(slope)];
  const { scene, rider } = await ride(
    { ...ramp('box', slope, 20), surface_velocity: [speed, 0, 0] },
    { position: start },
  );
  const along: Vec = [Math.cos(slope), 0, Math.sin(slope)];
  scene.step(60, (tick) => expectPosition(rider, addScaled(start, along, speed * tick * TICK), tick));
  expect(scene.events).toEqual([]);
});

test.each([1, 0.5, 0])("a jump keeps %d of the belt's speed", async (transfer) => {
  const { scene, rider } = await ride({ ...BELT, transfer });
  rider.jump();
  scene.step(30, (tick) =>
    expectPosition(rider, [2 * TICK * (1 + transfer * (tick - 1)), 0, STANDING + jumpHeight(tick)], tick),
  );
});

test.each(pairs([2, 40], ['stop', 'kill'] as const))(
  'a belt at %d m/s with response %s leaves its rider at a wall, with no crush',
  async (speed, response) => {
    const { scene, rider } = await ride({ ...BELT, surface_velocity: [speed, 0, 0], crush: { response } });
    scene.add_body(wallAt(1));
    expect(scene.step(60)).toEqual([]);
    expectPosition(rider, [1 - RADIUS, 0, STANDING], 60);
  },
);

test.each([false, true])('a belt set flush in a floor carries; belt first: %s', async (isBeltFirst) => {
  const scene = await createScene();
  const bodies = [floor(), { ...BELT, ...deck('box', 1) }];
  for (const body of isBeltFirst ? bodies.toReversed() : bodies) scene.add_body(body);
  const rider = scene.add_character(standingAt(0, 0));
  scene.step(25, (tick) => expectPosition(rider, [2 * tick * TICK, 0, STANDING], tick));
  expect(scene.step(60)).toEqual([]);
  expectNear(rider.get_position().x, 1, RADIUS / 2, 'where the belt leaves it');
  expectNear(rider.get_velocity(), ZERO, SPEED_TOLERANCE);
});

test('a belt takes its rider over a seam onto the next, and off the end of that', async () => {
  const { scene, rider } = await ride({ ...BELT, ...block('box', [-1, -1, -1], [1, 1, 0]) });
  scene.add_body({ ...BELT, ...block('mesh', [1, -1, -1], [2, 1, 0]) });
  scene.step(59, (tick) => expectPosition(rider, [2 * tick * TICK, 0, STANDING], tick));
  expect(scene.step(50).map((event) => event.type)).toEqual(['left_ground']);
  expect(rider.get_ground_state()).toBe('air');
});

test('the side of a belt moves nobody', async () => {
  const { scene, rider } = await ride(floor());
  scene.add_body({ ...wallAt(RADIUS), surface_velocity: [0, 3, 3] });
  rider.set_move(1, 0);
  scene.step(30, (tick) => expectPosition(rider, [0, 0, STANDING], tick));
});

test('configure starts, reverses and stops a belt under a resting rider', async () => {
  const { scene, platform, rider } = await ride(floor());
  scene.step(5);
  for (const speed of [4, -2, 0]) {
    platform.configure({ surface_velocity: [speed, 0, 0] });
    scene.step(30);
  }
  expectPosition(rider, [2 - 1, 0, STANDING], 95);
});
