import { expect, test } from 'vitest';
import { expectGrounded, expectNear } from '../../support/expect.js';
import { deck, floor, moving, RAMP_KINDS, ramp, ride, standingAt } from '../../support/fixtures.js';
import {
  fallDepth,
  GRAVITY,
  JUMP_SPEED,
  LANDING_TICK,
  STANDING,
  standingOnSlope,
  TICK,
} from '../../support/formulas.js';
import { SPEED_TOLERANCE } from '../../support/tolerances.js';
import { radians, type Vec } from '../../support/vectors.js';

test.each([0, 0.004])('a character placed %d m over a deck rides from the first step, with no event', async (gap) => {
  const { scene, rider } = await ride(
    { ...deck('box', 3), motion: moving([6, 0, 0]) },
    { position: [0, 0, STANDING + gap] },
  );
  scene.step(10, (tick) => {
    expectGrounded(rider, tick);
    expectNear(rider.get_position().x, 0.1 * tick);
  });
  expect(scene.events).toEqual([]);
});

test.each<[Vec]>([[[0, 0, 0]], [[6, 0, 0]], [[0, 0, 20]], [[2, 2, -5.5]]])(
  'a jump on a deck moving at %j reports take-off, and a landing speed relative to the deck',
  async (velocity) => {
    const { scene, platform, rider } = await ride({ ...deck('box', 3), motion: moving(velocity) });
    const names = { character: rider.id, body: platform.id };
    scene.step(4);
    rider.jump();
    const takeOff = scene.step();
    expect(takeOff).toHaveLength(2);
    expect(takeOff).toContainEqual({ type: 'jumped', tick: 5, ...names });
    expect(takeOff).toContainEqual({ type: 'left_ground', tick: 5, ...names });
    expect(scene.step(60)).toEqual([{ type: 'landed', tick: 4 + LANDING_TICK, ...names, speed: expect.any(Number) }]);
    expectNear(scene.eventsOf('landed')[0].speed, GRAVITY * LANDING_TICK * TICK - JUMP_SPEED, SPEED_TOLERANCE);
  },
);

test('walking off a ledge reports leaving it and landing below, once each', async () => {
  const { scene, platform, rider } = await ride(deck('box', 1));
  const below = scene.add_body(deck('box', 50, [0, 0, -3]));
  rider.set_move(1, 0);
  expect(scene.step(120)).toMatchObject([
    { type: 'left_ground', character: rider.id, body: platform.id },
    { type: 'landed', character: rider.id, body: below.id },
  ]);
});

test.each(RAMP_KINDS)('the landing speed on a %s slope is along its normal', async (kind) => {
  const slope = radians(30);
  const drop = (fallDepth(29) + fallDepth(30)) / 2;
  const position = [5, 1, 5 * Math.tan(slope) + standingOnSlope(slope) + drop];
  const { scene } = await ride(ramp(kind, slope, 10), { position });
  expect(scene.step(60)).toMatchObject([{ type: 'landed', tick: 30 }]);
  expectNear(scene.eventsOf('landed')[0].speed, GRAVITY * 30 * TICK * Math.cos(slope), SPEED_TOLERANCE);
});

test('events come in order of id, whatever the order of creation, and later steps leave them alone', async () => {
  const { scene } = await ride(floor(), standingAt(0, 0, { id: 50 }));
  for (const id of [7, 900, 3]) scene.add_character(standingAt(0, id / 20, { id }));
  for (const character of scene.world.get_characters()) character.jump();
  const events = scene.world.step();
  const copy = structuredClone(events);
  expect(events.filter((event) => event.type === 'jumped').map((event) => event.character)).toEqual([3, 7, 50, 900]);
  scene.step(60);
  expect(events).toEqual(copy);
});
