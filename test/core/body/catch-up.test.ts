import { create_world } from 'surefoot';
import { expect, test } from 'vitest';
import { about } from '../../support/poses.js';
import { Z } from '../../support/vectors.js';

const TURN_RATE = 1;
const yawOf = (body) => 2 * Math.atan2(body.get_rotation().z, body.get_rotation().w);

/** A driven arm that turns a character against a post, and has been held for 20 ticks. */
async function heldArm() {
  const world = await create_world();
  world.add_body({ shape: { type: 'box', half_extents: [20, 20, 0.5] }, position: [0, 0, -0.5] });
  const arm = world.add_body({
    shape: { type: 'box', half_extents: [4, 0.1, 1] },
    position: [0, 0, 1.1],
    motion: { type: 'driven' },
  });
  const post = world.add_body({ shape: { type: 'box', half_extents: [1, 0.5, 1] }, position: [3, 1.5, 1] });
  const blocker = world.add_character({ position: [3, 0.6, 1.2] });
  const target = () => (TURN_RATE * world.tick) / 60;
  const turn = () => {
    arm.move_to([0, 0, 1.1], about(Z, target() + TURN_RATE / 60));
    world.step();
  };
  for (let held = 0; held < 20; held += Number(arm.is_held())) turn();
  blocker.remove();
  post.remove();
  return { world, arm, turn, target };
}

test('a held body rejoins turning targets at twice their rate, and then saves no more than before', async () => {
  const { world, arm, turn, target } = await heldArm();
  const bytesBehind = world.save().length;
  for (let tick = 0; tick < 20; tick++) {
    const before = yawOf(arm);
    turn();
    expect((yawOf(arm) - before) * 60).toBeCloseTo(2 * TURN_RATE, 4);
  }
  turn();
  turn();
  expect(yawOf(arm)).toBeCloseTo(target(), 6);
  expect(world.save().length).toBeLessThan(bytesBehind);
});

test('a held body stays until it is given another target, and then goes all the way to that', async () => {
  const { world, arm, turn, target } = await heldArm();
  const held = yawOf(arm);
  for (let tick = 0; tick < 5; tick++) world.step();
  expect(yawOf(arm)).toBe(held);
  turn();
  const last = target();
  for (let tick = 0; tick < 20; tick++) world.step();
  expect(yawOf(arm)).toBeCloseTo(last, 6);
});

test('a restore brings back how far behind a body was', async () => {
  const { world, turn } = await heldArm();
  turn();
  const saved = world.save();
  const play = () =>
    Array.from({ length: 30 }, () => {
      turn();
      return world.hash();
    });
  const hashes = play();
  world.restore(saved);
  expect(play()).toEqual(hashes);
});

test('a teleport ends the catching up', async () => {
  const { world, arm } = await heldArm();
  arm.teleport([0, 0, 1.1], about(Z, 0));
  arm.move_to([0, 0, 1.1], about(Z, 0.5));
  world.step();
  expect(yawOf(arm)).toBeCloseTo(0.5, 6);
});
