import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../../support/expect.js';
import { BLOCK_KINDS, block, deck, floor, moving, ride, standingAt } from '../../../support/fixtures.js';
import { fallDepth, GRAVITY, STANDING, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { positionOf, RADIUS } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { DRIFT_TOLERANCE, SPEED_TOLERANCE } from '../../../support/tolerances.js';
import { across, addScaled, heading, scale, toVec, Z, ZERO } from '../../../support/vectors.js';

describe('air control', () => {
  test.each([0, 5, 20, Infinity])('of %d m/s² steers towards the wish and no further', async (air_control) => {
    const { scene, rider } = await ride(floor(), standingAt(0, 0, { air_control }));
    rider.jump();
    scene.step();
    rider.set_move(1, 0, 0.6);
    scene.step(30, (tick) => {
      const speed = Math.min(WALK_SPEED, air_control * tick * TICK);
      expectNear(across(toVec(rider.get_velocity()), Z), scale(heading(0.6), speed), SPEED_TOLERANCE, `tick ${tick}`);
    });
  });

  test.each([0, 20])('of %d m/s² brakes a running jump, but not what the deck gave', async (air_control) => {
    const { scene, rider } = await ride(
      { ...deck('box', 20), motion: moving([6, 0, 0]) },
      standingAt(0, 0, { air_control }),
    );
    rider.set_move(1, 0);
    scene.step();
    rider.jump();
    scene.step();
    rider.set_move(0, 0);
    scene.step(30, (tick) => {
      const own = Math.max(0, WALK_SPEED - air_control * tick * TICK);
      expectNear(rider.get_velocity().x, 6 + own, SPEED_TOLERANCE, `tick ${tick}`);
    });
  });
});

describe('falling', () => {
  test.each([100, 12])('speeds up at the rate of gravity, up to %d m/s', async (max_fall_speed) => {
    const scene = await createScene();
    const character = scene.add_character({ max_fall_speed });
    scene.step(400, (tick) => {
      const speed = Math.min(max_fall_speed, GRAVITY * tick * TICK);
      // A tick's worth of gravity is rounded once and then added hundreds of times.
      expectNear(character.get_velocity(), [0, 0, -speed], 2 * SPEED_TOLERANCE, `tick ${tick}`);
    });
  });

  test.each(BLOCK_KINDS)('at full speed stops on a thin %s', async (kind) => {
    const { scene, rider } = await ride(block(kind, [-3, -3, -0.01], [3, 3, 0]), { position: [0, 0, 400] });
    scene.step(450);
    expectPosition(rider, [0, 0, STANDING], 450);
    expectNear(scene.eventsOf('landed')[0].speed, 100, SPEED_TOLERANCE);
  });
});

describe('velocity given by the game', () => {
  test('add_velocity upward lifts the character off, and air control leaves it alone', async () => {
    const { scene, rider } = await ride(floor());
    scene.step();
    rider.add_velocity([3, 0, 8]);
    scene.step(40, (tick) => {
      expectPosition(rider, addScaled([0, 0, STANDING - fallDepth(tick)], [3, 0, 8], tick * TICK), tick);
      expectGrounded(rider, tick, false);
    });
    expect(scene.eventsOf('jumped')).toEqual([]);
  });

  test.each([20, 8])('add_velocity along the ground fades at %d m/s²', async (knockback_friction) => {
    const { scene, rider } = await ride(floor(), standingAt(0, 0, { knockback_friction }));
    scene.step();
    rider.add_velocity([3, 4, 0]);
    scene.step(60, (tick) => {
      const speed = Math.max(0, 5 - knockback_friction * tick * TICK);
      expectNear(rider.get_velocity(), scale([0.6, 0.8, 0], speed), SPEED_TOLERANCE, `tick ${tick}`);
      expectGrounded(rider, tick);
    });
    const rest = positionOf(rider);
    // Whole ticks put the distance within half a tick's travel of v² / 2a.
    expectNear(rest, addScaled([0, 0, STANDING], [0.6, 0.8, 0], 25 / (2 * knockback_friction)), 0.6 * 5 * TICK);
    scene.step(10, (tick) => expectPosition(rider, rest, tick, DRIFT_TOLERANCE));
  });

  test('add_velocity adds and set_velocity replaces', async () => {
    const scene = await createScene();
    const character = scene.add_character({ air_control: 0 });
    scene.step(10);
    character.add_velocity([1, 2, 0]);
    character.add_velocity([1, 0, 1]);
    expectNear(character.get_velocity(), [2, 2, 1 - GRAVITY * 10 * TICK], SPEED_TOLERANCE);
    character.set_velocity([-5, 0, 2]);
    expectNear(character.get_velocity(), [-5, 0, 2], SPEED_TOLERANCE);
    const start = positionOf(character);
    scene.step(20, (tick) => {
      expectPosition(character, addScaled(addScaled(start, Z, -fallDepth(tick)), [-5, 0, 2], tick * TICK), tick);
    });
  });

  test.each(BLOCK_KINDS)('a character thrown at 600 m/s stops at a thin %s wall', async (kind) => {
    const { scene, rider } = await ride(block(kind, [25, -20, -20], [25.02, 20, 20]), { gravity: 0 });
    rider.set_velocity([600, 0, 0]);
    scene.step(5, (tick) => expectPosition(rider, [Math.min(10 * tick, 25 - RADIUS), 0, 0], tick));
  });

  test('a teleport zeroes the velocity, inherited part and all', async () => {
    const { scene, rider } = await ride({ ...deck('box', 3), motion: moving([6, 0, 0]) });
    rider.jump();
    scene.step(5);
    rider.teleport([0, 50, 50]);
    expectNear(rider.get_velocity(), ZERO, SPEED_TOLERANCE);
    scene.step(10, (tick) => expectPosition(rider, [0, 50, 50 - fallDepth(tick)], tick));
  });
});
