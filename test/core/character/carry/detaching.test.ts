import type { BodySettings, CharacterOptions } from 'surefoot';
import { expect, test } from 'vitest';
import { expectNear } from '../../../support/expect.js';
import { block, DECK_KINDS, type DeckKind, deck, moving, range, ride, standingAt } from '../../../support/fixtures.js';
import { GRAVITY, jumpHeight, STANDING, TICK } from '../../../support/formulas.js';
import { MAX_HOVER, SPEED_TOLERANCE } from '../../../support/tolerances.js';

/** Metres. It allows for the tick on which gravity first acts. */
const PEAK_TOLERANCE = 0.05;
const peakOf = (speed: number) => Math.max(...range(60).map((tick) => jumpHeight(tick, speed)));

/** A lift goes from one speed to another in a tick. */
async function flip(from: number, to: number, settings: BodySettings, kind: DeckKind = 'box') {
  const { scene, platform, rider } = await ride({ ...deck(kind, 3), motion: moving([0, 0, from]), ...settings });
  scene.step(10);
  platform.set_velocity([0, 0, to]);
  let peak = 0;
  scene.step(50, () => {
    peak = Math.max(peak, scene.gap(rider));
  });
  return { peak, types: scene.events.map((event) => event.type), scene };
}

test.each(DECK_KINDS)('D7 a %s lift that flips leaves its rider in the air, unless by default', async (kind) => {
  const { peak, types, scene } = await flip(2.4, -2.4, { detach_acceleration: 18 }, kind);
  expectNear(peak, 0.6, PEAK_TOLERANCE);
  expect([types, scene.ticksOf('left_ground')]).toEqual([['left_ground', 'landed'], [11]]);
  const glued = await flip(2.4, -2.4, {}, kind);
  expectNear(glued.peak, 0);
  expect(glued.types).toEqual([]);
});

test.each<[string, number, number, BodySettings, number]>([
  ['a limit just under the change', 2.4, -2.4, { detach_acceleration: 4.8 / TICK - 1 }, peakOf(4.8)],
  ['a limit just over the change', 2.4, -2.4, { detach_acceleration: 4.8 / TICK + 1 }, 0],
  ['a sudden stop', 4, 0, { detach_acceleration: 0 }, peakOf(4)],
  ['a sudden start downwards', 0, -4, { detach_acceleration: 0 }, peakOf(4)],
  ['a sudden start upwards', 0, 4, { detach_acceleration: 0 }, 0],
  ['a sudden stop sideways', 0, 0, { detach_acceleration: 0, motion: moving([5, 0, 0]) }, 0],
  ['half the transfer', 4, 0, { detach_acceleration: 0, transfer: 0.5 }, peakOf(2)],
])('the gap after %s', async (_, from, to, settings, expected) => {
  const { peak } = await flip(from, to, settings);
  expectNear(peak, expected, expected > 0 ? PEAK_TOLERANCE : MAX_HOVER);
});

test.each<[number, CharacterOptions, boolean]>([
  [GRAVITY - 2, {}, true],
  [GRAVITY + 2, {}, false],
  [GRAVITY + 2, { gravity: GRAVITY + 4 }, true],
])('with a limit of 0, a floor that drops at %d m/s² under %j keeps its rider: %s', async (rate, settings, isKept) => {
  const body = { ...deck('box', 3), motion: moving([0, 0, 0]), detach_acceleration: 0 };
  const { scene, platform, rider } = await ride(body, standingAt(0, 0, settings));
  scene.step(40, (tick) => platform.set_velocity([0, 0, -rate * tick * TICK]));
  expect([rider.is_grounded(), scene.ticksOf('left_ground').length]).toEqual([isKept, isKept ? 0 : 1]);
});

test('a rider that is left behind keeps its speed across, once', async () => {
  const { scene, platform, rider } = await ride({
    ...deck('box', 3),
    motion: moving([6, 0, 3]),
    detach_acceleration: 0,
  });
  scene.step(10);
  platform.set_velocity([6, 0, -3]);
  scene.step(60, (tick) => {
    expectNear(rider.get_position().x, 6 * (10 + tick) * TICK);
    expectNear(rider.get_velocity().x, 6, SPEED_TOLERANCE);
  });
  expect(scene.ticksOf('landed')).toHaveLength(1);
});

test('a rising floor that holds for one rider throws the others up', async () => {
  const { scene, rider } = await ride({ ...deck('box', 6), motion: moving([0, 0, 4]), detach_acceleration: 0 });
  const free = scene.add_character(standingAt(4, 0));
  scene.add_body(block('box', [-1, -1, 3.01], [1, 1, 4]));
  let peak = 0;
  scene.step(30, () => {
    peak = Math.max(peak, free.get_position().z - STANDING);
  });
  expect(scene.eventsOf('crush')[0]).toMatchObject({ tick: 10, character: rider.id });
  expectNear(peak, 0.6 + peakOf(4), PEAK_TOLERANCE);
});

test('a frame that drops away takes its riders along', async () => {
  const { scene, platform, rider } = await ride({
    ...deck('box', 3),
    motion: moving([0, 0, 3]),
    detach_acceleration: 0,
  });
  rider.set_reference_frame(platform);
  scene.step(5);
  platform.set_velocity([0, 0, -9]);
  expect(scene.step(20)).toEqual([]);
  expectNear(scene.gap(rider), 0);
});
