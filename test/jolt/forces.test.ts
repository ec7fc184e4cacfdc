import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear } from '../support/expect.js';
import { STANDING, TICK, WALK_SPEED } from '../support/formulas.js';
import { rotate } from '../support/poses.js';
import { RADIUS } from '../support/readings.js';
import { length, type Vec, X, Y, Z, ZERO } from '../support/vectors.js';
import { JOLT_GRAVITY, type Jolt, jolt, joltPoseOf, type Lab, openLab, vecOf } from './lab.js';

const MASS = 70;
const STRENGTH = 500;
const UNDAMPED = { mLinearDamping: 0, mAngularDamping: 0 };

async function facingCrate(mass: number, options = {}, fields = {}) {
  const lab = await openLab();
  lab.deck(50);
  const crate = lab.add(lab.box([0.5, 0.5, 0.5]), {
    motion: 'dynamic',
    mass,
    position: [0.5 + RADIUS, 0, 0.5],
    fields,
  });
  lab.connect(options);
  const player = lab.world.add_character({ position: [0, 0, STANDING] });
  player.set_move(1, 0);
  return { lab, crate, player };
}

describe('pushing', () => {
  test('a 10 kg crate slides ahead at walking speed, upright', async () => {
    const { lab, crate, player } = await facingCrate(10);
    lab.run(120, (tick) => {
      expectNear(rotate(joltPoseOf(crate).rotation, Z), Z, 0.05, `the crate's up on tick ${tick}`);
      expect(crate.GetLinearVelocity().GetX()).toBeLessThan(WALK_SPEED * 1.05);
    });
    expect(player.get_position().x).toBeGreaterThan(0.9 * 2 * WALK_SPEED);
    expectNear(crate.GetPosition().GetX() - player.get_position().x, 0.5 + RADIUS, 0.05);
    expect(lab.events).toEqual([]);
  });

  test('a low crate slides too, and is not tumbled and climbed', async () => {
    const lab = await openLab();
    lab.deck(50);
    const crate = lab.add(lab.box([0.25, 0.25, 0.25]), { motion: 'dynamic', mass: 10, position: [2, 0, 0.25] });
    lab.connect();
    const player = lab.world.add_character({ position: [0, 0, STANDING] });
    player.set_move(1, 0);
    lab.run(120, (tick) => expectNear(player.get_position().z, STANDING, undefined, `height on tick ${tick}`));
    expectNear(vecOf(crate.GetPosition()), [player.get_position().x + RADIUS + 0.25, 0, 0.25], 0.05);
    expect(player.get_position().x).toBeGreaterThan(0.9 * 2 * WALK_SPEED);
  });

  test('a 100 t crate stays, and stops the character', async () => {
    const { lab, crate, player } = await facingCrate(100_000);
    lab.run(120);
    expectNear(vecOf(crate.GetPosition()), [0.5 + RADIUS, 0, 0.5]);
    expectNear(player.get_position(), [0, 0, STANDING]);
  });

  test.each([
    [{}, STRENGTH],
    [{ strength: () => 100, collision_steps: 3 }, 100],
    [{ strength: 0 }, 0],
  ])('with %o, a tonne on ice gains speed from %d N', async (options, newtons) => {
    const { lab, crate } = await facingCrate(1000, options, { ...UNDAMPED, mFriction: 0 });
    lab.run(60);
    expectNear(crate.GetLinearVelocity().GetX(), newtons / 1000, 0.01);
  });

  test('a crate that meets a wall stays against it, and so does the character', async () => {
    const { lab, crate, player } = await facingCrate(10);
    lab.add(lab.box([0.05, 3, 2]), { position: [4.05, 0, 2] });
    lab.run(300);
    // Jolt lets bodies rest 2 cm in each other.
    expectNear(vecOf(crate.GetPosition()), [3.5, 0, 0.5], 0.025);
    expectNear(player.get_position(), [3 - RADIUS, 0, STANDING], 0.025);
    expect(lab.events).toEqual([]);
  });

  test('the dead push nothing', async () => {
    const { lab, crate, player } = await facingCrate(1);
    player.set_health(0);
    lab.run(10);
    expectNear(vecOf(crate.GetPosition()), [0.5 + RADIUS, 0, 0.5]);
  });

  test('walking along a crate or away from it leaves it be', async () => {
    const { lab, crate, player } = await facingCrate(1, {}, { mFriction: 0 });
    player.set_move(0, 1);
    lab.run(3);
    player.set_move(-1, 0);
    lab.run(30);
    expectNear(vecOf(crate.GetPosition()), [0.5 + RADIUS, 0, 0.5]);
  });

  test('a thrown ball is stopped, having shoved the character by less than a tick of its flight', async () => {
    const lab = await openLab();
    lab.deck(50);
    const ball = lab.add(new jolt.SphereShape(0.2), { motion: 'dynamic', mass: 0.5, position: [3, 0, 1.6] });
    lab.connect();
    const player = lab.world.add_character({ position: [0, 0, STANDING] });
    lab.setVelocity(ball, [-10, 0, 0]);
    lab.run(60);
    expectNear(player.get_position(), [0, 0, STANDING], 10 * TICK);
    expect(ball.GetPosition().GetX()).toBeGreaterThan(player.get_position().x);
  });

  test('a light crate that falls on a head does not go through it', async () => {
    const lab = await openLab();
    lab.deck(50);
    const crate = lab.add(lab.box([0.5, 0.5, 0.2]), { motion: 'dynamic', mass: 10, position: [0, 0, 3] });
    lab.connect();
    lab.world.add_character({ position: [0, 0, STANDING] });
    lab.run(60);
    expectNear(crate.GetPosition().GetZ(), 2 * STANDING + 0.2, 0.03);
  });

  test('pushing a crate on a free raft keeps their momentum, and leaning on the raft does nothing', async () => {
    const lab = await openLab();
    lab.system.SetGravity(lab.vector(ZERO));
    const hull = lab.compound([
      [
        [5, 5, 0.1],
        [0, 0, -0.1],
      ],
      [
        [0.1, 5, 1],
        [-2, 0, 1],
      ],
    ]);
    const raft = lab.add(hull, { motion: 'dynamic', mass: 500, fields: UNDAMPED });
    const crate = lab.add(lab.box([0.5, 0.5, 0.5]), {
      motion: 'dynamic',
      mass: 50,
      position: [1, 0, 0.8],
      fields: UNDAMPED,
    });
    lab.connect();
    const player = lab.world.add_character({ position: [0, 0, STANDING] });
    player.set_move(-1, 0);
    lab.run(40);
    expect(vecOf(raft.GetLinearVelocity())).toEqual(ZERO);
    player.set_move(1, 0);
    lab.run(45);
    expect(crate.GetLinearVelocity().GetX()).toBeGreaterThan(1);
    expectNear(500 * raft.GetLinearVelocity().GetX() + 50 * crate.GetLinearVelocity().GetX(), 0, 0.01);
  });

  test('with Y up, a crate is pushed along -Z', async () => {
    const lab = await openLab({ up: 'y' });
    lab.add(lab.box([50, 0.5, 50]), { position: [0, -0.5, 0] });
    const crate = lab.add(lab.box([0.5, 0.5, 0.5]), { motion: 'dynamic', mass: 10, position: [0, 0.5, -1] });
    lab.connect();
    lab.world.add_character({ position: [0, STANDING, 0] }).set_move(0, 1);
    lab.run(60);
    expectNear(vecOf(crate.GetPosition()), [0, 0.5, -0.5 - RADIUS - WALK_SPEED], 0.4);
  });
});

/** A plank 8 m long along X, hinged at its middle, with its top 1 m over the floor. */
function addSeesaw(lab: Lab): Jolt.Body {
  const floor = lab.deck(20, { position: [0, 0, -1] });
  const plank = lab.add(lab.box([4, 1, 0.1]), {
    motion: 'dynamic',
    mass: 40,
    position: [0, 0, -0.1],
    fields: { mFriction: 1 },
  });
  const hinge = lab.own(new jolt.HingeConstraintSettings());
  hinge.mPoint1 = hinge.mPoint2 = lab.point([0, 0, -0.1]);
  hinge.mHingeAxis1 = hinge.mHingeAxis2 = lab.vector(Y);
  hinge.mNormalAxis1 = hinge.mNormalAxis2 = lab.vector(X);
  lab.system.AddConstraint(hinge.Create(floor, plank));
  return plank;
}

describe('weight', () => {
  /** The end of the plank is on the floor: 0.8 m down over 4 m. */
  const TIPPED = 0.2;

  test.each([
    [[3], -1],
    [[-1], 1],
    [[3, -2], -1],
    [[1, -2], 1],
  ])('a seesaw with riders at %j m tips to the greater moment', async (places, side) => {
    const lab = await openLab();
    const plank = addSeesaw(lab);
    lab.connect();
    const riders = places.map((x) => lab.world.add_character({ position: [x, 0, STANDING] }));
    lab.run(180, (tick) => {
      for (const rider of riders) expectGrounded(rider, tick);
    });
    expectNear(rotate(joltPoseOf(plank).rotation, X)[2], side * TIPPED, 0.01);
    expect(length(vecOf(plank.GetAngularVelocity()))).toBeLessThan(0.01);
  });

  test.each([
    [1, 400],
    [4, 400],
    [4, 40],
  ])('%d riders sink a floating raft of %d kg by their weight, and it settles', async (count, raftMass) => {
    const lab = await openLab();
    const raft = lab.deck(2, { motion: 'dynamic', mass: raftMass, fields: { mAllowSleeping: false } });
    const corners: Vec[] = count === 1 ? [ZERO] : [X, Y, [-1, 0, 0], [0, -1, 0]];
    lab.connect();
    for (const [x, y] of corners) lab.world.add_character({ position: [x, y, STANDING] });
    // Kilograms that the raft, 0.2 m thick, displaces when it is all under.
    const displaced = 800;
    lab.run(600, () => {
      // The game's own damping, which also keeps the raft level.
      lab.setVelocity(raft, [0, 0, 0.9 * raft.GetLinearVelocity().GetZ()]);
      const [up, flow, gravity] = [Z, ZERO, [0, 0, -JOLT_GRAVITY] as Vec].map((value) => lab.vector(value));
      raft.ApplyBuoyancyImpulse(lab.point([0, 0, -0.1]), up, displaced / raftMass, 2, 0.5, flow, gravity, TICK);
    });
    const draught = (0.2 * (raftMass + count * MASS)) / displaced;
    expectNear(raft.GetPosition().GetZ(), -draught, 0.002);
  });

  test.each([
    ['coasts upwards with no gravity', 0],
    ['falls freely', JOLT_GRAVITY],
  ])('a raft that %s is not fought', async (_, gravity) => {
    const lab = await openLab();
    lab.system.SetGravity(lab.vector([0, 0, -gravity]));
    const [ridden, empty] = [0, 20].map((x) =>
      lab.deck(2, { motion: 'dynamic', mass: 100, position: [x, 0, 0], fields: UNDAMPED }),
    );
    lab.connect();
    const rider = lab.world.add_character({ position: [gravity === 0 ? 1 : 0, 0, STANDING] });
    for (const raft of [ridden, empty]) lab.setVelocity(raft, Z);
    lab.run(120, (tick) => expectGrounded(rider, tick));
    // The rider learns of the fall after one tick, in which it weighs on the raft.
    expectNear(vecOf(ridden.GetLinearVelocity()), vecOf(empty.GetLinearVelocity()), gravity * TICK);
    expectNear(vecOf(ridden.GetAngularVelocity()), ZERO, 1e-3);
  });

  test('a light tile underfoot is not squeezed out, or through the floor', async () => {
    const lab = await openLab();
    lab.deck(20);
    const tile = lab.add(lab.box([0.15, 0.15, 0.05]), { motion: 'dynamic', mass: 0.05, position: [0, 0, 0.05] });
    lab.connect();
    const rider = lab.world.add_character({ position: [0.1, 0.05, 0.1 + STANDING] });
    lab.run(300, (tick) => expectGrounded(rider, tick));
    expectNear(vecOf(tile.GetPosition()), [0, 0, 0.05], 0.02);
  });
});
