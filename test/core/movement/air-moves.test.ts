import { create_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { GRAVITY, STANDING } from '../../support/formulas.js';
import { rotate } from '../../support/poses.js';
import { distance, toVec, type Vec } from '../../support/vectors.js';
import { lastOf, type Rig } from './rig.js';
import { between, LEVEL } from './scenery.js';
import { atMost, check, grid, near, sweep } from './sweep.js';

const BOXES = { kinds: ['box'] } as const;
const ON_LAND = { ...BOXES, vessels: ['land'] } as const;
const inWorld = (rig: Rig, velocity: Vec) => rotate(rig.pose().rotation, velocity);

describe('air_drag', () => {
  test.each([10, 60, 360])('at %i Hz leaves e^-drag of a knock after a second', async (tick_rate) => {
    const world = await create_world({ tick_rate });
    const flyers = [0.01, 0.7, 3, 12, 100].map((air_drag) => ({
      air_drag,
      flyer: world.add_character({ air_drag, gravity: 0, collide_with_characters: false }),
    }));
    for (const { flyer } of flyers) flyer.add_velocity([30, 0, -40]);
    while (world.tick < tick_rate) world.step();
    for (const { air_drag, flyer } of flyers) {
      const share = Math.exp(-air_drag);
      expect(distance(toVec(flyer.get_velocity()), [30 * share, 0, -40 * share])).toBeLessThan(3e-5);
    }
  });

  test('acts on what a platform gave, and not on steering or the fall', () =>
    sweep(
      (rig, { air_drag }) => {
        rig.addBlock(between([-9, -9, -1], [9, 9, 0]), { motion: { type: 'velocity', linear: [6, 0, 0] } });
        const jumper = rig.addStanding(0, 0, { air_drag, jump_speed: 12 });
        jumper.set_move(0, 1);
        jumper.jump();
        rig.step();
        const { velocity } = lastOf(rig.follow(jumper, 0.5));
        return [
          atMost('error', distance(velocity, [6 * Math.exp(-air_drag / 2), 4, 12 - GRAVITY * (0.5 + rig.tick)]), 0.01),
        ];
      },
      grid({ air_drag: [0, 1, 4] }),
      BOXES,
    ));
});

describe('a jump with a velocity', () => {
  test('leaves at that velocity relative to its ground, whatever its pace and its knocks', () =>
    sweep(
      (rig, { ferry, pace }) => {
        rig.addBlock(between([-9, -9, -1], [9, 9, 0]), { motion: { type: 'velocity', linear: [ferry, 0, 0] } });
        const jumper = rig.addStanding(0, 0);
        jumper.set_move(pace, 0);
        jumper.add_velocity([0, 3 * pace, 0]);
        rig.step();
        jumper.jump({ velocity: inWorld(rig, [-2, 1, 8]) });
        rig.step();
        const velocity = rig.toShipAxes(toVec(jumper.get_relative_velocity()));
        return [
          atMost('error', distance(velocity, [ferry - 2, 1, 8 - GRAVITY * rig.tick]), 0.02),
          near('jumps', rig.count('jumped'), 1, 0),
        ];
      },
      grid({ ferry: [0, 7], pace: [0, 1] }),
      BOXES,
    ));

  test('with force, replaces a fall and a knock at once, and uses no air jump', () =>
    sweep(
      (rig, { knock }) => {
        const jumper = rig.addCharacter([0, 0, 9], { air_jumps: 1 });
        jumper.add_velocity(inWorld(rig, [5, 0, knock]));
        rig.run(0.2);
        jumper.jump({ velocity: inWorld(rig, [-3, 0, 6]), force: true });
        const [{ velocity }] = rig.follow(jumper, rig.tick);
        for (const _ of [1, 2]) {
          jumper.jump();
          rig.step();
        }
        return [
          atMost('error', distance(velocity, [-3, 0, 6 - GRAVITY * rig.tick]), 0.01),
          near('jumps', rig.count('jumped'), 2, 0),
        ];
      },
      grid({ knock: [-9, 0, 2, 15] }),
      BOXES,
    ));

  test('without force, waits for the ground with its velocity, and is then forgotten', () =>
    check((rig) => {
      rig.addGround(LEVEL);
      const [early, late] = [0.02, 2].map((height) => rig.addCharacter([0, 9 * height, STANDING + height]));
      for (const jumper of [early, late]) jumper.jump({ velocity: [0, 0, 9] });
      rig.run(1, () => rig.count('jumped') > 0);
      const first = early.get_velocity().z;
      rig.run(2);
      late.jump();
      rig.step();
      return [
        near('first', first, 9 - 0.3, 1e-4),
        near('plain', late.get_velocity().z, 5.5 - 0.3, 1e-4),
        near('jumps', rig.count('jumped'), 2, 0),
      ];
    }, {}));

  test('is kept through a plain press in the same tick, and release_jump cuts it', () =>
    check((rig) => {
      rig.addGround(LEVEL);
      const jumper = rig.addStanding(0, 0);
      jumper.jump({ velocity: [0, 0, 10] });
      jumper.jump();
      jumper.release_jump();
      rig.step();
      return [near('rise', jumper.get_velocity().z, 5 - 0.3, 1e-4)];
    }, {}));

  test('is in the axes of a world with Y up', async () => {
    const world = await create_world({ up: 'y' });
    const jumper = world.add_character({ gravity: 0 });
    jumper.jump({ velocity: [1, 2, 3], force: true });
    world.step();
    expect(jumper.get_velocity()).toEqual({ x: 1, y: 2, z: 3 });
  });
});

describe('a steerable velocity', () => {
  test('is braked by air control, which leaves a knock alone', () =>
    sweep(
      (rig, { steerable, isStanding, hasStepped }) => {
        rig.addGround(LEVEL);
        const flyer = rig.addCharacter([0, 0, isStanding ? STANDING : 9], { air_control: 10 });
        if (hasStepped) rig.step();
        flyer.set_velocity([12, 0, 9], { steerable });
        const { velocity } = lastOf(rig.follow(flyer, 0.5));
        return [atMost('error', distance(velocity, [steerable ? 12 - 10 * 0.5 : 12, 0, 9 - GRAVITY * 0.5]), 0.01)];
      },
      grid({ steerable: [true, false], isStanding: [true, false], hasStepped: [false, true] }),
      ON_LAND,
    ));

  test('is relative to the world on a ferry, and fades by acceleration', () =>
    sweep(
      (rig, { ferry }) => {
        rig.addBlock(between([-20, -9, -1], [20, 9, 0]), { motion: { type: 'velocity', linear: [ferry, 0, 0] } });
        const rider = rig.addStanding(0, 0, { acceleration: 8 });
        rig.step();
        rider.set_velocity([12, 0, 0], { steerable: true });
        return [near('speed', lastOf(rig.follow(rider, 0.5)).velocity[0], 12 - 8 * 0.5, 0.01)];
      },
      grid({ ferry: [0, 5, -5] }),
      ON_LAND,
    ));
});

test('bad options of a move are refused, and change nothing', async () => {
  const world = await create_world();
  const player = world.add_character();
  const before = world.hash();
  expect(() => player.jump([0, 0, 5])).toThrow(/jump must be an object/);
  expect(() => player.jump({ speed: 5 })).toThrow(/no option 'speed'/);
  expect(() => player.jump({ velocity: [0, 0, Number.NaN] })).toThrow(/velocity/);
  expect(() => player.jump({ force: 9 })).toThrow(/force/);
  expect(() => player.set_velocity([1, 0, 0], true)).toThrow(/set_velocity must be an object/);
  expect(() => player.set_velocity([1, 0, 0], { steerable: 1 })).toThrow(/steerable/);
  expect(world.hash()).toBe(before);
});
