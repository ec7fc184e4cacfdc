import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../../support/expect.js';
import { DECK_KINDS, deck, moving, pairs, ramp, ride, standingAt } from '../../../support/fixtures.js';
import { jumpHeight, STANDING, standingOnSlope, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { facingOf } from '../../../support/readings.js';
import { ANGLE_TOLERANCE, SPEED_TOLERANCE } from '../../../support/tolerances.js';
import { addScaled, dot, heading, radians, scale, type Vec, ZERO } from '../../../support/vectors.js';

test.each(DECK_KINDS)('C10 a rider gets half the motion of a %s', async (kind) => {
  const { scene, rider } = await ride({ ...deck(kind, 5), motion: moving([4, 0, 0]), carry: 0.5 });
  scene.step(60, (tick) => expectPosition(rider, [2 * tick * TICK, 0, STANDING], tick));
  expect(scene.events).toEqual([]);
});

test.each(pairs([0, 0.25, 1], [3, -3]))(
  'carry %d leaves motion at %d m/s along the normal whole',
  async (carry, rise) => {
    const { scene, rider } = await ride({ ...deck('box', 9), motion: moving([4, -2, rise]), carry });
    scene.step(30, (tick) => {
      expectPosition(rider, addScaled([0, 0, STANDING], [4 * carry, -2 * carry, rise], tick * TICK), tick);
      expectGrounded(rider, tick);
    });
  },
);

test.each([2, -2])('on a slope that moves level at %d m/s, the share is of the part along it', async (speed) => {
  const [slope, carry] = [radians(30), 0.25];
  const start: Vec = [10, 0, 10 * Math.tan(slope) + standingOnSlope(slope)];
  const body = { ...ramp('box', slope, 20), motion: moving([speed, 0, 0]), carry };
  const { scene, rider } = await ride(body, { position: start });
  const normal: Vec = [-Math.sin(slope), 0, Math.cos(slope)];
  const velocity = addScaled([speed * carry, 0, 0], normal, (1 - carry) * dot(normal, [speed, 0, 0]));
  scene.step(30, (tick) => expectPosition(rider, addScaled(start, velocity, tick * TICK), tick));
});

test('a rider gets half of a turn, in its place and in its facing', async () => {
  const [radius, ticks] = [3, 60];
  const disc = { ...deck('cylinder', 5), motion: moving(ZERO, [0, 0, 1]), carry: 0.5 };
  const { scene, rider } = await ride(disc, standingAt(radius, 0));
  scene.step(ticks);
  // Half of a tick's chord ends inside the circle, by an eighth of the angle squared.
  const chordTolerance = (ticks * radius * TICK ** 2) / 4;
  expectPosition(rider, addScaled([0, 0, STANDING], heading(0.5), radius), ticks, chordTolerance);
  expectNear(facingOf(rider), heading(0.5), ANGLE_TOLERANCE);
});

test('the slip is part of the relative velocity, and walking adds to it', async () => {
  const { scene, rider } = await ride({ ...deck('box', 9), motion: moving([4, 0, 0]), carry: 0.25 });
  rider.set_move(0, 1);
  scene.step(30);
  expectPosition(rider, scale([1, WALK_SPEED, 2 * STANDING], 0.5), 30);
  expectNear(rider.get_ground_velocity(), [4, 0, 0], SPEED_TOLERANCE);
  expectNear(rider.get_relative_velocity(), [-3, WALK_SPEED, 0], SPEED_TOLERANCE);
  expectNear(rider.get_velocity(), [1, WALK_SPEED, 0], SPEED_TOLERANCE);
});

test('a deck slides out from under a loose rider, who falls with the speed that it had', async () => {
  const { scene, rider } = await ride({ ...deck('box', 1), motion: moving([8, 0, 0]), carry: 0.25 });
  scene.step(40);
  expect(scene.events.map((event) => event.type)).toEqual(['left_ground']);
  expect(rider.get_ground_state()).toBe('air');
  expectNear(rider.get_velocity().x, 2, SPEED_TOLERANCE);
});

test('configure changes the share from the next step', async () => {
  const { scene, platform, rider } = await ride({ ...deck('box', 9), motion: moving([4, 0, 0]) });
  for (const carry of [0.5, 0, 'stick'] as const) {
    platform.configure({ carry });
    scene.step(15);
  }
  expectPosition(rider, [0.5 + 0 + 1, 0, STANDING], 45);
});

describe('in a frame', () => {
  test('the frame carries in full, whatever its carry says', async () => {
    const { scene, platform, rider } = await ride({ ...deck('box', 9), motion: moving([4, 0, 0]), carry: 0 });
    rider.set_reference_frame(platform);
    scene.step(30, (tick) => expectPosition(rider, [4 * tick * TICK, 0, STANDING], tick));
  });

  test("other ground's carry and transfer are shares of its motion relative to the frame", async () => {
    const { scene, rider } = await ride({ ...deck('box', 9), motion: moving([14, 0, 0]), carry: 0.5, transfer: 0.5 });
    rider.set_reference_frame(scene.add_body({ ...deck('box', 1, [0, 0, -5]), motion: moving([10, 0, 0]) }));
    scene.step(29);
    rider.jump();
    scene.step();
    scene.step(20, (tick) => expectPosition(rider, [6 + 11 * tick * TICK, 0, STANDING + jumpHeight(tick + 1)], tick));
  });
});
