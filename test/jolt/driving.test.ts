import type { BodyOptions } from 'surefoot';
import { expect, test } from 'vitest';
import { expectRefusal } from '../api/refusals.js';
import { expectNear, expectPosition, expectRotation } from '../support/expect.js';
import { STANDING, TICK } from '../support/formulas.js';
import { poseOf, positionOf } from '../support/readings.js';
import { SPEED_TOLERANCE } from '../support/tolerances.js';
import { type Vec, ZERO } from '../support/vectors.js';
import { joltPoseOf, openLab, vecOf } from './lab.js';

/** Metres: Jolt's default `mPenetrationSlop`, by which its bodies may rest in each other. */
const SLOP = 0.02;
/** Metres. How far a crate may get from one on a body that Jolt moves itself, over 16 s of smooth motion. */
const TRAIL = 0.005;
const HALF: Vec = [4, 4, 0.25];

async function loaded(options: Partial<BodyOptions>) {
  const lab = await openLab();
  const follower = lab.add(lab.box(HALF), { motion: 'kinematic', fields: { mFriction: 1 } });
  const crate = lab.add(lab.box([0.3, 0.3, 0.3]), {
    motion: 'dynamic',
    position: [2, 0, 0.55],
    fields: { mFriction: 1 },
  });
  const connection = lab.connect();
  const platform = lab.world.add_body({ shape: { type: 'box', half_extents: HALF }, ...options });
  connection.drive(platform.id, follower);
  return { lab, follower, crate, platform, ...connection };
}

test('the Jolt body has the pose of its platform on every tick, and a crate rides it', async () => {
  const motion = {
    type: 'oscillate',
    offset: [2, 1, 1],
    axis: [0, 0, 1],
    angle: 1,
    period: 8,
    phase: Math.PI / 2,
  } as const;
  const { lab, follower, crate, platform, get_body, get_jolt_body } = await loaded({ motion });
  lab.teleport(crate, [2, 2.5, 1.55]);
  // The same crate on a deck that Jolt itself moves through the same poses, since it creeps there too.
  const control = await loaded({ motion });
  control.stop_driving(control.follower);
  control.lab.teleport(control.crate, [2, 2.5, 1.55]);
  lab.run(2 * 480, (tick) => {
    expectPosition(platform, vecOf(follower.GetPosition()), tick, 1e-5);
    expectRotation(platform.get_rotation(), joltPoseOf(follower).rotation);
    control.lab.moveKinematic(control.follower, positionOf(platform), poseOf(platform).rotation);
    control.lab.run(1);
    expectNear(vecOf(crate.GetPosition()), vecOf(control.crate.GetPosition()), TRAIL, `crate on tick ${tick}`);
  });
  expectNear(vecOf(crate.GetPosition()), [2, 2.5, 1.55], 0.1);
  expect([get_body(follower), get_jolt_body(platform)]).toEqual([platform, follower]);
  expect(lab.world.get_bodies()).toHaveLength(2);
});

test('a sudden start shifts a crate by a tick of travel, and does not throw it', async () => {
  const { lab, crate, platform } = await loaded({ motion: { type: 'velocity' } });
  lab.run(60);
  platform.set_velocity([0, 0, 3]);
  lab.run(60, (tick) => {
    const sunk = 0.55 + 3 * tick * TICK - crate.GetPosition().GetZ();
    expectNear(sunk, (3 * TICK) / 2, (3 * TICK) / 2 + 1e-3, `depth on tick ${tick}`);
  });
  expectNear(crate.GetPosition().GetZ(), 3.55, SLOP + 1e-3);
});

test('a crush halts both, and both go on when there is room', async () => {
  const { lab, follower, crate, platform } = await loaded({ motion: { type: 'velocity', linear: [0, 0, 1] } });
  lab.add(lab.box([0.5, 4, 0.1]), { position: [-2, 0, 0.25 + 2 * STANDING + 1.1] });
  const rider = lab.world.add_character({ position: [-2, 0, 0.25 + STANDING] });
  lab.run(120);
  expect(platform.is_held()).toBe(true);
  expectNear(positionOf(platform), [0, 0, 1], 2 * TICK);
  expectPosition(platform, vecOf(follower.GetPosition()), 120, 1e-5);
  expect(vecOf(follower.GetLinearVelocity())).toEqual(ZERO);
  expectNear(crate.GetPosition().GetZ(), platform.get_position().z + 0.55, SLOP);

  rider.teleport([0, 0, platform.get_position().z + 0.25 + STANDING]);
  lab.run(60);
  expectNear(vecOf(follower.GetPosition()), [0, 0, 2], 2 * TICK);
  expectNear(crate.GetPosition().GetZ(), platform.get_position().z + 0.55, SLOP + 1e-3);
});

test('a platform too slow to keep a Jolt body awake still carries its crate', async () => {
  const { lab, crate } = await loaded({ motion: { type: 'velocity', linear: [0.01, 0, 0] } });
  lab.run(600);
  expectNear(crate.GetPosition().GetX(), 2.1, 0.005);
});

test('a teleported platform does not fling what is in its way', async () => {
  const { lab, follower, crate, platform } = await loaded({ motion: { type: 'driven' } });
  lab.run(60);
  platform.teleport([0, 100, 0]);
  lab.run(1);
  expect([vecOf(follower.GetPosition()), vecOf(follower.GetLinearVelocity())]).toEqual([[0, 100, 0], ZERO]);
  expectNear(crate.GetLinearVelocity().GetY(), 0, SPEED_TOLERANCE);
});

test.each(['stop_driving', 'remove'])('after %s the Jolt body rests, and is mirrored', async (call) => {
  const { lab, follower, platform, stop_driving, get_body } = await loaded({
    motion: { type: 'velocity', linear: [1, 0, 0] },
  });
  lab.run(30);
  if (call === 'remove') platform.remove();
  else stop_driving(follower);
  lab.run(30);
  expectNear(vecOf(follower.GetPosition()), [0.5, 0, 0]);
  expect(get_body(follower)).not.toBe(platform);
  expectNear(get_body(follower)?.get_position() ?? ZERO, [0.5, 0, 0]);
});

test('a body that takes the id of a driven one is not driven', async () => {
  const { lab, follower } = await loaded({ motion: { type: 'velocity', linear: [1, 0, 0] } });
  const id = follower.GetID().GetIndexAndSequenceNumber();
  lab.destroy(follower);
  const next = lab.add(lab.box(HALF), { motion: 'kinematic', position: [0, 50, 0], id });
  lab.run(5);
  expect(vecOf(next.GetPosition())).toEqual([0, 50, 0]);
});

test('only a kinematic body can be driven, and not by a mirror', async () => {
  const { follower, crate, platform, drive, get_body } = await loaded({});
  expectRefusal(() => drive(platform, crate), 'wrong_motion', /kinematic/);
  expectRefusal(() => drive(get_body(crate) ?? platform, follower), 'conflicting_options', /add_body/);
});

test('a drive does not pass to the next body with the id of its platform', async () => {
  const { lab, follower, platform, get_body } = await loaded({});
  platform.remove();
  const heir = lab.world.add_body({ id: platform.id, shape: { type: 'sphere', radius: 1 }, position: [50, 0, 0] });
  lab.run(1);
  expect(get_body(follower)).not.toBe(heir);
  expect(follower.GetPosition().GetX()).toBe(0);
});
