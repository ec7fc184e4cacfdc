// The options of docs/moves.md on bodies that Jolt owns.
import type { CharacterSettings } from 'surefoot';
import type { MirrorSettings } from 'surefoot/jolt';
import { describe, expect, test } from 'vitest';
import { expectNear } from '../support/expect.js';
import { STANDING, TICK, WALK_SPEED } from '../support/formulas.js';
import { toLocal } from '../support/poses.js';
import { positionOf, RADIUS } from '../support/readings.js';
import { type Vec, ZERO } from '../support/vectors.js';
import { idOf, JOLT_GRAVITY, type Jolt, joltPoseOf, type Lab, openLab, vecOf } from './lab.js';

const connectWith = (lab: Lab, body: Jolt.Body, settings: MirrorSettings) =>
  lab.connect({ settings: (each) => (idOf(each) === idOf(body) ? settings : undefined) });
const modesOf = ({ events }: Lab) => events.flatMap((event) => (event.type === 'mode_changed' ? event.mode : []));

describe('a mirror', () => {
  test('with a knock hits an idler once, who then slides on', async () => {
    const lab = await openLab();
    lab.deck(50);
    const wall = lab.add(lab.box([0.5, 3, 2]), { motion: 'kinematic', position: [-2, 0, 2] });
    connectWith(lab, wall, { knock: 1 });
    const idler = lab.world.add_character({ position: [0, 0, STANDING], hit_speed: 1 });
    lab.setVelocity(wall, [10, 0, 0]);
    lab.run(12);
    lab.setVelocity(wall, ZERO);
    lab.run(60);
    expect(lab.events).toMatchObject([{ type: 'hit', body: 2, speed: expect.closeTo(10, 2) }]);
    expectNear(idler.get_position().x - (0.5 + RADIUS), 10 ** 2 / (2 * 20), 0.2);
  });

  test('with a bounce throws one who lands, relative to its own motion', async () => {
    const lab = await openLab();
    const pad = lab.deck(5, { motion: 'kinematic' });
    connectWith(lab, pad, { bounce: { speed: 12 } });
    const jumper = lab.world.add_character({ position: [0, 0, 3] });
    lab.setVelocity(pad, [0, 0, 2]);
    while (lab.events.length === 0) lab.run(1);
    expectNear(jumper.get_velocity().z, 12 + 2, 1e-3);
  });

  test('with little traction is ice', async () => {
    const lab = await openLab();
    connectWith(lab, lab.deck(50), { traction: 0.1 });
    const skater = lab.world.add_character({ position: [0, 0, STANDING] });
    skater.set_move(1, 0);
    lab.run(30);
    expectNear(skater.get_velocity().x, 0.1 * 40 * 0.5, 1e-3);
  });

  test('of a sensor is water, and carries a swimmer', async () => {
    const lab = await openLab();
    const fields = { mIsSensor: true };
    const pool = lab.add(lab.box([9, 9, 3]), { motion: 'kinematic', position: [0, 0, -3], fields });
    connectWith(lab, pool, { water: { flow: [0, 1, 0] } });
    lab.setVelocity(pool, [0.5, 0, 0]);
    const swimmer = lab.world.add_character({ position: [0, 0, -1] });
    lab.run(240);
    expect(modesOf(lab)).toEqual(['swim']);
    expectNear(swimmer.get_velocity(), [0.5, 1, 0], 2e-3);
    expectNear(swimmer.get_position().z, -STANDING / 2, 2e-3);
  });

  test('is climbed as it moves', async () => {
    const lab = await openLab();
    lab.deck(50);
    const tower = lab.add(lab.box([9, 9, 1.5]), { motion: 'kinematic', position: [10, 0, 1.5] });
    connectWith(lab, tower, { climbable: true });
    lab.setVelocity(tower, [0, 1, 0]);
    const climber = lab.world.add_character({ position: [0, 0, STANDING] });
    climber.set_move(1, 0);
    lab.run(150);
    expect(modesOf(lab)).toEqual(['climb', 'walk']);
    expectNear(climber.get_position().z, 3 + STANDING, 1e-3);
    expectNear(climber.get_velocity(), [WALK_SPEED, 1, 0], 1e-3);
  });

  test('is a seat as it tumbles, and lets go when Jolt destroys it', async () => {
    const lab = await openLab();
    const barrel = lab.add(lab.box([1, 1, 1]), { motion: 'dynamic' });
    lab.connect();
    lab.setVelocity(barrel, [3, 0, 5], [1, 2, 0.5]);
    const sitter = lab.world.add_character();
    const seat: Vec = [0.5, 0, 1];
    sitter.attach(barrel, seat);
    lab.run(60, () => expectNear(toLocal(joltPoseOf(barrel), positionOf(sitter)), seat, 1e-5));
    lab.destroy(barrel);
    lab.run(1);
    expect(lab.events.map(({ type }) => type)).toEqual(['mode_changed', 'mode_changed']);
  });
});

describe('a dynamic body', () => {
  const TONNE = 1000;

  /** It floats: only what characters do moves it. */
  async function raft(half: Vec, settings: MirrorSettings = {}) {
    const lab = await openLab();
    const fields = { mGravityFactor: 0, mLinearDamping: 0, mAngularDamping: 0 };
    const body = lab.add(lab.box(half), { motion: 'dynamic', mass: 20 * TONNE, fields });
    lab.connect({ settings });
    /** The kilograms that press on it, by how it and they speed up over half a second. */
    const weigh = () => {
      lab.run(10);
      const before = body.GetLinearVelocity().GetZ();
      lab.run(30);
      const sinking = (before - body.GetLinearVelocity().GetZ()) / (30 * TICK);
      return (20 * TONNE * sinking) / (JOLT_GRAVITY - sinking);
    };
    return { lab, body, weigh };
  }

  test('bears the mass that each of a tower has', async () => {
    const { lab, weigh } = await raft([5, 5, 1]);
    for (const [level, mass] of [200, 50, 30].entries())
      lab.world.add_character({ position: [0, 0, 1 + (2 * level + 1) * STANDING], standable: true, mass });
    expectNear(weigh(), 280, 3);
  });

  test('bears one who sits on it', async () => {
    const { lab, body, weigh } = await raft([5, 5, 1]);
    lab.world.add_character({ mass: 120 }).attach(body, [0, 0, 0.5]);
    expectNear(weigh(), 120, 2);
  });

  test('bears one who climbs it, and is not driven along by that one', async () => {
    const { lab, body, weigh } = await raft([0.5, 30, 9], { climbable: true });
    const climber = lab.world.add_character({ position: [-0.5 - RADIUS, 0, 0] });
    climber.set_move(1, 0);
    lab.run(2);
    const [before] = vecOf(body.GetLinearVelocity());
    expectNear(weigh(), 70, 2);
    expect(climber.get_mode()).toBe('climb');
    expectNear(body.GetLinearVelocity().GetX(), before, 1e-4);
  });

  test.each<CharacterSettings>([{ strength: 50 }, { strength: 2000 }])('is pushed with its own %j', async (own) => {
    const { lab, body } = await raft([1, 5, 5]);
    lab.world.add_character({ position: [-1 - RADIUS, 0, 0], gravity: 0, ...own }).set_move(1, 0);
    lab.run(60);
    expect((20 * TONNE * body.GetLinearVelocity().GetX()) / (own.strength as number)).toBeCloseTo(1, 1);
  });
});
