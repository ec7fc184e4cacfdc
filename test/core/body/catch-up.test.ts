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

/** A driven deck with a rider, which has been held for a second while its targets went on along X. */
async function heldDeck(speed) {
  const world = await create_world();
  const box = (half_extents, position) => ({ shape: { type: 'box', half_extents }, position });
  world.add_body(box([900, 9, 0.5], [0, 0, -0.5]));
  const deck = world.add_body({ ...box([20, 2, 1], [0, 0, 1.1]), motion: { type: 'driven' } });
  const quay = world.add_body(box([1, 2, 1], [21.8, 0, 1]));
  const blocker = world.add_character({ position: [20.4, 0, 1.2] });
  const rider = world.add_character({ position: [0, 0, 3.3] });
  const steer = () => deck.move_to([(speed * (world.tick + 1)) / 60, 0, 1.1]);
  const speedOfStep = () => {
    const { x } = deck.get_position();
    world.step();
    return (deck.get_position().x - x) * 60;
  };
  while (world.tick < 60) {
    steer();
    world.step();
  }
  blocker.remove();
  quay.remove();
  return { world, deck, rider, steer, speedOfStep };
}

test('a rider takes nothing along from a body that is catching up with a target that has stopped', async () => {
  const { world, deck, rider } = await heldDeck(8);
  deck.move_to([8, 0, 1.1]);
  world.step();
  rider.jump();
  world.step();
  expect(rider.get_velocity().x).toBeCloseTo(0, 3);
});

test.each([
  ['a gap in the targets', ({ world }) => Array.from({ length: 30 }, () => world.step())],
  ['a target that is replaced before the step', ({ deck }) => deck.move_to([-20, 0, 1.1])],
  ['a new centre of mass', ({ deck }) => deck.configure({ center_of_mass: [3, 1, 0] })],
])('%s does not make a body catch up any faster', async (_, disturb) => {
  const scene = await heldDeck(1);
  disturb(scene);
  scene.steer();
  expect(scene.speedOfStep()).toBeCloseTo(2, 3);
});

test('a body that has had no target for over a second goes to the next one at once', async () => {
  const { world, deck, speedOfStep } = await heldDeck(1);
  for (let tick = 0; tick < 62; tick++) world.step();
  deck.move_to([-3, 0, 1.1]);
  expect(speedOfStep()).toBeCloseTo(-3 * 60, 1);
});

test('a body catches up no faster than any may go', async () => {
  const { steer, speedOfStep } = await heldDeck(1500);
  steer();
  expect(speedOfStep()).toBeCloseTo(2000, 2);
});
