import type { Body, Character } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectNear, expectRotation } from '../../support/expect.js';
import { block, deck, floor, moving, PIVOT, pairs, ramp, range, ride, standingAt } from '../../support/fixtures.js';
import { jumpHeight, STANDING, standingOnSlope, TICK, WALK_SPEED } from '../../support/formulas.js';
import { about, toLocal, toPose } from '../../support/poses.js';
import { poseOf, positionOf } from '../../support/readings.js';
import { createScene } from '../../support/scene.js';
import { POSITION_TOLERANCE } from '../../support/tolerances.js';
import { addScaled, heading, radians, scale, type Vec, Y, Z, ZERO } from '../../support/vectors.js';

const ALPHAS = [0, 0.25, 0.5, 1];
/** A tenth of a radian a tick, so that a chord at 8 m is a centimetre off its arc. */
const FAST_SPIN = 6;

function drawn(object: Body | Character, alpha: number) {
  const { position, rotation } = object.get_render_pose(alpha);
  return toPose(position, rotation);
}

describe('a body', () => {
  test('goes from its last pose to its present one, turning about its centre of mass', async () => {
    const scene = await createScene();
    const body = scene.add_body({ ...PIVOT, center_of_mass: [-8, 0, 0], motion: moving([0, 0, 3], [0, 0, FAST_SPIN]) });
    scene.step(5);
    for (const alpha of ALPHAS) {
      const [time, { position, rotation }] = [(4 + alpha) * TICK, drawn(body, alpha)];
      expectNear(position, addScaled([-8, 0, 3 * time], heading(FAST_SPIN * time), 8));
      expectRotation(rotation, about(Z, FAST_SPIN * time));
    }
  });

  test('stays on its turning parent', async () => {
    const scene = await createScene();
    const parent = scene.add_body({ ...PIVOT, motion: moving(ZERO, [0, 0, FAST_SPIN]) });
    const child = scene.add_body({ ...PIVOT, parent, position: [8, 0, 0], motion: moving([0, 0, 3]) });
    scene.step(5);
    for (const alpha of ALPHAS) {
      expectNear(toLocal(drawn(parent, alpha), drawn(child, alpha).position), [8, 0, 3 * (4 + alpha) * TICK]);
    }
  });

  test('that holds is drawn still', async () => {
    const { scene } = await ride(floor());
    const press = scene.add_body({ ...block('box', [-1, -1, 2.5], [1, 1, 3]), motion: moving([0, 0, -30]) });
    scene.step();
    for (const alpha of ALPHAS) expectNear(drawn(press, alpha).position, [0, 0, 2.75]);
  });
});

describe('a character', () => {
  test.each(pairs(['riding', 'framed', 'framed in the air'], [false, true]))(
    '%s stays glued to a turning deck; on a child: %s',
    async (how, isChild) => {
      const scene = await createScene();
      const motion = moving([9, 0, 0], [0, 0, FAST_SPIN]);
      const parent = scene.add_body({ ...PIVOT, motion });
      const disc = scene.add_body({
        ...deck('box', 2, [8, 0, 0]),
        ...(isChild ? { parent } : { motion, center_of_mass: [-8, 0, 0] }),
      });
      const rider = scene.add_character(standingAt(9, 0));
      if (how !== 'riding') rider.set_reference_frame(disc);
      scene.step(3);
      if (how === 'framed in the air') rider.jump();
      scene.step(3);
      for (const alpha of ALPHAS) {
        const height = how === 'framed in the air' ? jumpHeight(2) * (1 - alpha) + jumpHeight(3) * alpha : 0;
        expectNear(toLocal(drawn(disc, alpha), drawn(rider, alpha).position), [1, 0, 0.1 + STANDING + height]);
        expectRotation(drawn(rider, alpha).rotation, drawn(disc, alpha).rotation);
      }
    },
  );

  test('that walks, jumps, lands and is carried is drawn from its last pose to its present one', async () => {
    const { scene, rider } = await ride({ ...deck('box', 9), motion: moving([2, 0, 1], [0, 0, 1]) }, standingAt(2, 0));
    rider.set_move(0, 1);
    let last = poseOf(rider);
    scene.step(60, (tick) => {
      if (tick === 5) rider.jump();
      for (const [alpha, pose] of [last, poseOf(rider)].entries()) {
        expectNear(drawn(rider, alpha).position, pose.position, POSITION_TOLERANCE, `alpha ${alpha} on tick ${tick}`);
        expectRotation(drawn(rider, alpha).rotation, pose.rotation);
      }
      last = poseOf(rider);
    });
  });

  test('on a slope is drawn on the slope', async () => {
    const slope = radians(30);
    const at = (x: number): Vec => [x, 0, x * Math.tan(slope) + standingOnSlope(slope)];
    const { scene, rider } = await ride(ramp('box', slope, 9), { position: at(1) });
    rider.set_move(1, 0);
    scene.step(20, (tick) => expectNear(drawn(rider, 0.5).position, at(1 + WALK_SPEED * (tick - 0.5) * TICK)));
  });

  test.each([1, -1])('is eased over a step, heading %d, and ends where it is', async (side) => {
    const [height, walk_speed] = [0.35, 20];
    const start: Vec = [-side, 0, STANDING + (side < 0 ? height : 0)];
    const { scene, rider } = await ride(floor(), { position: start, walk_speed });
    scene.add_body(block('box', [0, -3, 0], [40, 3, height]));
    rider.set_move(side, 0);
    const [real, eased] = [[start[2]], [start[2]]];
    scene.step(40, () => {
      expectNear(drawn(rider, 0).position[2], eased[eased.length - 1]);
      expectNear(drawn(rider, 1).position[0], rider.get_position().x);
      real.push(rider.get_position().z);
      eased.push(drawn(rider, 1).position[2]);
    });
    const rises = (heights: number[]) => range(40).map((tick) => side * (heights[tick + 1] - heights[tick]));
    expect(Math.max(...rises(eased))).toBeLessThan(Math.max(...rises(real)) * 0.6);
    expect(Math.min(...rises(eased))).toBeGreaterThan(-POSITION_TOLERANCE);
    expectNear(drawn(rider, 1).position, positionOf(rider));
  });
});

test('what is new or teleported is drawn where it is, with no streak', async () => {
  const { scene, platform, rider } = await ride(deck('box', 3));
  const other = scene.add_character(standingAt(2, 0));
  const expectNoStreak = () => {
    for (const [object, alpha] of pairs([platform, rider, other], ALPHAS)) {
      expectNear(drawn(object, alpha).position, positionOf(object));
    }
  };
  expectNoStreak();
  scene.step();
  platform.teleport([100, 0, 0]);
  expectNoStreak();
  scene.step();
  other.teleport([101, 1, 0.1 + STANDING]);
  expectNoStreak();
  scene.step();
  expectNoStreak();
});

test('reading fills an out, changes no hash, and gives the same after a rewind', async () => {
  const { scene, platform, rider } = await ride({ ...deck('box', 9), motion: moving([2, 0, 0], [0, 0, 1]) });
  rider.set_move(1, 0);
  scene.step(4);
  const saved = scene.world.save();
  scene.step();
  const hash = scene.world.hash();
  const poses = [platform, rider].map((object) => {
    const [position, rotation] = [
      { x: 0, y: 0, z: 0 },
      { x: 0, y: 0, z: 0, w: 0 },
    ];
    const out = { position, rotation };
    expect(object.get_render_pose(0.3, out)).toBe(out);
    return { position, rotation };
  });
  expect(scene.world.hash()).toBe(hash);
  scene.step(9);
  scene.world.restore(saved);
  scene.step();
  expect([platform, rider].map((object) => object.get_render_pose(0.3))).toEqual(poses);
});

test('a rewind on every tick does not disturb the easing of a step', async () => {
  const heights = [];
  for (const isRewinding of [false, true]) {
    const { scene, rider } = await ride(floor());
    const { world } = scene;
    scene.add_body(block('box', [1, -3, 0], [9, 3, 0.35]));
    rider.set_move(1, 0);
    heights.push(
      range(40).map(() => {
        const saved = world.save();
        world.step();
        if (isRewinding) {
          world.restore(saved);
          world.step();
        }
        return drawn(rider, 0.5).position[2];
      }),
    );
  }
  expect(heights[1]).toEqual(heights[0]);
});

test("with up: 'y' it answers in those axes", async () => {
  const scene = await createScene({ up: 'y' });
  const shape = { type: 'cylinder', radius: 9, half_height: 1 } as const;
  scene.add_body({ shape, position: scale(Y, -1), motion: moving(ZERO, scale(Y, FAST_SPIN)) });
  const rider = scene.add_character({ position: [8, STANDING, 0] });
  scene.step(2);
  const angle = 1.5 * FAST_SPIN * TICK;
  expectNear(drawn(rider, 0.5).position, [8 * Math.cos(angle), STANDING, -8 * Math.sin(angle)]);
  expectRotation(drawn(rider, 0.5).rotation, about(Y, angle));
});
