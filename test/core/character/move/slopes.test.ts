import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../../support/expect.js';
import { floor, pairs, RAMP_KINDS, ramp, ride, standingAt } from '../../../support/fixtures.js';
import { distanceFromFoot, STANDING, standingOnSlope, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { about, compose, rotate, toPose } from '../../../support/poses.js';
import { positionOf } from '../../../support/readings.js';
import { ANGLE_TOLERANCE, DRIFT_TOLERANCE, POSITION_TOLERANCE } from '../../../support/tolerances.js';
import { heading, radians, scale, type Vec, Z } from '../../../support/vectors.js';

/** Where a capsule rests over the point (x, y) of a ramp, or of the floor before it. */
function resting(slope: number, x: number, y: number): Vec {
  return [x, y, Math.max(STANDING, x * Math.tan(slope) + standingOnSlope(slope))];
}

describe.each(RAMP_KINDS)('a %s ramp', (kind) => {
  test.each(pairs([20, 49], [0, 50]))(
    'W2 of %d°, met at %d°, is climbed at full speed, with no creep after',
    async (degrees, aim) => {
      const slope = radians(degrees);
      const { scene, rider } = await ride(floor(), standingAt(-1, 0));
      scene.add_body(ramp(kind, slope, 10));
      rider.set_move(1, 0, radians(aim));
      scene.step(90, (tick) => {
        const [x, y] = scale(heading(radians(aim)), WALK_SPEED * tick * TICK);
        expectPosition(rider, resting(slope, x - 1, y), tick);
      });
      expectNear(rider.get_ground_normal(), [-Math.sin(slope), 0, Math.cos(slope)], ANGLE_TOLERANCE);
      rider.set_move(0, 0);
      const stop = positionOf(rider);
      scene.step(120, (tick) => expectPosition(rider, stop, tick, DRIFT_TOLERANCE));
      expect(scene.events).toEqual([]);
    },
  );

  test.each(pairs([51, 60, 80], [0, 50]))('W2 of %d°, met at %d°, is not climbed', async (degrees, aim) => {
    const slope = radians(degrees);
    const { scene, rider } = await ride(floor(), standingAt(-1, 0));
    scene.add_body(ramp(kind, slope, 5));
    rider.set_move(1, 0, radians(aim));
    scene.step(90, (tick) => {
      const [x, y] = scale(heading(radians(aim)), WALK_SPEED * tick * TICK);
      expectPosition(rider, [Math.min(x - 1, -distanceFromFoot(slope)), y, STANDING], tick);
      expectGrounded(rider, tick);
    });
  });

  test.each([51, 60])('W2 of %d° cannot be climbed by jumping again and again', async (degrees) => {
    const { scene, rider } = await ride(floor(), standingAt(-1, 0));
    const steep = scene.add_body(ramp(kind, radians(degrees), 20));
    rider.set_move(1, 0);
    // The top of a jump is 0.8 m, and the run-up's energy is worth 0.45 m more.
    const highest = STANDING + 1.25;
    scene.step(300, () => {
      expect(rider.get_position().z).toBeLessThan(highest);
      rider.jump();
    });
    expect(scene.eventsOf('landed').filter((event) => event.body === steep.id)).toEqual([]);
  });

  test.each([51, 60])('W2 of %d° is slid down', async (degrees) => {
    const slope = radians(degrees);
    const { scene, rider } = await ride(floor(), { position: resting(slope, 2, 1) });
    scene.add_body(ramp(kind, slope, 5));
    scene.step(5);
    expect(rider.get_ground_state()).toBe('steep');
    expect(rider.is_grounded()).toBe(false);
    scene.step(120);
    expectNear(rider.get_position().z, STANDING);
    expectGrounded(rider, 125);
  });

  test('W2 max_slope moves the limit', async () => {
    const slope = radians(60);
    const { scene, rider } = await ride(floor(), standingAt(-1, 0, { max_slope: radians(61) }));
    scene.add_body(ramp(kind, slope, 5));
    rider.set_move(1, 0);
    scene.step(60);
    expectPosition(rider, resting(slope, 3, 0), 60);
  });

  test.each([45, 10])('W4 of %d° is run down at 10 m/s without leaving it', async (degrees) => {
    const slope = radians(degrees);
    const { scene, rider } = await ride(ramp(kind, slope, 20), { position: resting(slope, 18, 1), walk_speed: 10 });
    rider.set_move(-1, 0);
    scene.step(90, (tick) => {
      expectPosition(rider, resting(slope, 18 - 10 * tick * TICK, 1), tick);
      expectGrounded(rider, tick);
    });
  });

  /** The ramp and its twin, turned half a turn about the upright line through `x`. */
  async function twinRamps(slope: number, run: number, x: number, position: Vec) {
    const first = ramp(kind, slope, run);
    const parts = await ride(first, { position });
    const [pose, halfTurn] = [toPose(first.position, first.rotation), about(Z, Math.PI)];
    const [turnedX, y, z] = rotate(halfTurn, pose.position);
    parts.scene.add_body({ ...first, position: [turnedX + 2 * x, y, z], rotation: compose(halfTurn, pose.rotation) });
    return parts;
  }

  test('a ridge is crossed without stalling or leaving the ground', async () => {
    const slope = radians(35);
    const { scene, rider } = await twinRamps(slope, 5, 5, resting(slope, 3, 1));
    rider.set_move(1, 0);
    scene.step(60, (tick) => {
      expectNear(rider.get_position().x, 3 + WALK_SPEED * tick * TICK, POSITION_TOLERANCE, `x on tick ${tick}`);
      expectGrounded(rider, tick);
    });
  });

  test('wedged between two steep faces, a character is grounded, can walk along them and can jump', async () => {
    const slope = radians(65);
    const { scene, rider } = await twinRamps(slope, 3, 0, [0.2, 1, 4]);
    scene.step(90);
    expectPosition(rider, resting(slope, 0, 1), 90);
    rider.set_move(0, 1);
    scene.step(30, (tick) => {
      expectPosition(rider, resting(slope, 0, 1 + WALK_SPEED * tick * TICK), tick);
      expectGrounded(rider, tick);
    });
    rider.jump();
    scene.step(18);
    expectNear(rider.get_position().z, standingOnSlope(slope) + 0.795);
  });
});
