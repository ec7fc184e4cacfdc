import { create_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { RareStateLayout } from '../../../src/generated/layout.js';
import { findDifference } from '../../../src/storage/difference.js';
import { GRAVITY, JUMP_SPEED, jumpHeight, STANDING } from '../../support/formulas.js';
import { type Rig, solesOf } from './rig.js';
import { between, LEVEL } from './scenery.js';
import { check, grid, near, sweep } from './sweep.js';

const riseTicks = (rig: Rig) => Math.floor(JUMP_SPEED / GRAVITY / rig.tick);
const apex = (rig: Rig) => jumpHeight(riseTicks(rig), JUMP_SPEED, GRAVITY, rig.tick);

describe('air jumps', () => {
  function atEachApex(rig: Rig, { jumps }: { jumps: number }) {
    rig.addGround(LEVEL);
    const jumper = rig.addStanding(0, 0, { air_jumps: jumps, coyote_ticks: 2, jump_buffer_ticks: 0 });
    // The second round shows that landing gives them back.
    return [1, 2].flatMap((round) => {
      const heights: number[] = [];
      for (let press = 0; press < jumps + 2; press++) {
        jumper.jump();
        heights.push(...rig.follow(jumper, riseTicks(rig) * rig.tick).map(solesOf));
      }
      rig.run(1);
      return [
        near('height', Math.max(...heights), (jumps + 1) * apex(rig), 1e-3),
        near('jumps', rig.count('jumped'), round * (jumps + 1), 0),
      ];
    });
  }

  test('one, pressed at the apex, goes 1.59 m high, and a third press does nothing', async () => {
    expect(2 * jumpHeight(18, JUMP_SPEED, GRAVITY, 1 / 60)).toBeCloseTo(1.59, 2);
    await check(atEachApex, { jumps: 1 });
  });
  test('each adds the height of a jump', () => sweep(atEachApex, grid({ jumps: [0, 1, 3] })));

  test('a jump in coyote time uses none', () =>
    sweep(
      (rig, { late }) => {
        rig.addBlock(between([-5, -5, -1], [0, 5, 0]));
        const runner = rig.addStanding(-0.5, 0, { air_jumps: 1, coyote_ticks: 3 });
        runner.set_move(1, 0);
        rig.run(1, () => !runner.is_grounded());
        rig.run(late * rig.tick);
        for (let press = 0; press < 3; press++) {
          runner.jump();
          rig.step();
        }
        return [near('jumps', rig.count('jumped'), late < 3 ? 2 : 1, 0)];
      },
      grid({ late: [0, 2, 3] }),
    ));

  test('with none left, a press waits for the ground', () =>
    check((rig) => {
      rig.addGround(LEVEL);
      const jumper = rig.addCharacter([0, 0, STANDING + 0.01], { air_jumps: 1 });
      jumper.jump();
      rig.follow(jumper, 1, (sample) => sample.velocity[2] < 0 && solesOf(sample) < 0.2);
      jumper.jump();
      rig.run(0.1);
      expect(rig.events.map(({ type }) => type)).toEqual(['jumped', 'landed', 'jumped', 'left_ground']);
      expect(rig.events[0]).not.toHaveProperty('body');
      return [];
    }, {}));

  test('release_jump cuts one short, before or after it starts', () =>
    sweep(
      (rig, { held }) => {
        const jumper = rig.addCharacter([0, 0, 9], { air_jumps: 1 });
        rig.run(0.2);
        jumper.jump();
        rig.run(held * rig.tick);
        jumper.release_jump();
        const [{ velocity }] = rig.follow(jumper, rig.tick);
        const gain = GRAVITY * rig.tick;
        return [near('rise', velocity[2], (JUMP_SPEED - held * gain) / 2 - gain, 1e-3)];
      },
      grid({ held: [0, 2] }),
      { kinds: ['box'] },
    ));

  test('one after a knock adds only to what is left of its rise', () =>
    sweep(
      (rig, { knock, seconds }) => {
        const jumper = rig.addCharacter([0, 0, 9], { air_jumps: 1 });
        jumper.add_velocity([0, 0, knock]);
        rig.run(seconds);
        jumper.jump();
        const [{ velocity }] = rig.follow(jumper, rig.tick);
        const left = Math.max(0, knock - GRAVITY * seconds);
        return [near('rise', velocity[2], left + JUMP_SPEED - GRAVITY * rig.tick, 1e-3)];
      },
      grid({ knock: [-20, 9, 15], seconds: [0.1, 0.5, 1] }),
      { kinds: ['box'], vessels: ['land'] },
    ));

  test.each([-3, 3])('on a lift that goes %d m/s, the arc is that on land', (speed) =>
    check((rig) => {
      const lift = rig.addBlock(between([-5, -5, -1], [5, 5, 0]), {
        motion: { type: 'velocity', linear: [0, 0, speed] },
      });
      const jumper = rig.addStanding(0, 0, { air_jumps: 1 });
      rig.step();
      for (const _ of [1, 2]) {
        jumper.jump();
        rig.run(riseTicks(rig) * rig.tick);
      }
      return [near('height', rig.placeOf(jumper)[2] - STANDING - rig.placeOf(lift)[2] - 0.5, 2 * apex(rig), 1e-3)];
    }, {}),
  );
});

describe('a rare option', () => {
  async function lone(settings = {}) {
    const world = await create_world();
    return { world, character: world.add_character(settings) };
  }

  test('takes room in a snapshot only while it is not at its default', async () => {
    const [plain, { world, character }] = [await lone(), await lone({ air_jumps: 0 })];
    expect(world.hash()).toBe(plain.world.hash());
    character.configure({ air_jumps: 2 });
    expect(world.save().length).toBe(plain.world.save().length + RareStateLayout.BYTES);
    character.configure({ air_jumps: 0 });
    expect(world.save().length).toBe(plain.world.save().length);
  });

  test('comes and goes with a restore', async () => {
    const { world, character } = await lone();
    const jumps = () => {
      character.jump();
      return world.step().length;
    };
    const without = world.save();
    character.configure({ air_jumps: 1 });
    const unused = world.save();
    expect(jumps()).toBe(1);
    const used = world.save();
    const after = [unused, without, used, unused].map((snapshot) => {
      world.restore(snapshot);
      return jumps();
    });
    expect(after).toEqual([1, 0, 0, 1]);
  });

  test('is named where two states differ', async () => {
    const [first, second] = [await lone(), await lone({ air_jumps: 2 })];
    expect(findDifference(first.world.save(), second.world.save())).toEqual({
      object: 'character',
      id: 1,
      field: 'air_jumps',
      first: 0,
      second: 2,
    });
  });
});
