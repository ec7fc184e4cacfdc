import { type Body, type Character, create_world, type Motion, type World } from 'surefoot';
import { check_game } from 'surefoot/testing';
import { describe, expect, test } from 'vitest';
import { expectNear } from '../support/expect.js';
import { range } from '../support/fixtures.js';
import { about, toLocal } from '../support/poses.js';
import { poseOf, positionOf } from '../support/readings.js';
import { distance, scale, subtract, toVec, type Vec, Z } from '../support/vectors.js';
import { sized } from '../tiers/size.js';
import { BLOCKS, FIELDS, guide, type Move, NAMES, type Name } from './guide.js';

interface Setting {
  up: 'y' | 'z';
  tick_rate: number;
  /** With Z up. */
  linear: Vec;
  angular: Vec;
  isFrame?: boolean;
}

const SETTINGS: Record<string, Setting> = {
  ashore: { up: 'z', tick_rate: 60, linear: [0, 0, 0], angular: [0, 0, 0] },
  'on a ferry that climbs': { up: 'z', tick_rate: 60, linear: [7, -5, 1], angular: [0, 0, 0] },
  'on a ferry, with Y up, at 30 Hz': { up: 'y', tick_rate: 30, linear: [-6, 4, 0], angular: [0, 0, 0] },
  'in a tumbling ship, at 120 Hz': {
    up: 'z',
    tick_rate: 120,
    linear: [9, 2, 3],
    angular: [0.5, 0.3, -0.4],
    isFrame: true,
  },
};
const STANDING = 1.2;

/** A deck whose top is at 0. All places and sizes are in its space, with Z up. */
class Yard {
  readonly deck: Body;
  character!: Character;

  constructor(
    readonly world: World,
    private readonly setting: Setting,
    private readonly move: Move,
  ) {
    const motion: Motion = {
      type: 'velocity',
      linear: this.inWorldAxes(setting.linear),
      angular: this.inWorldAxes(setting.angular),
    };
    this.deck = world.add_body({ shape: { type: 'sphere', radius: 0.1 }, layers: 0, motion });
    this.addBlock([-30, -30, -1], [30, 30, 0]);
  }

  addBlock(low: Vec, high: Vec): Body {
    const half = this.inWorldAxes([0, 1, 2].map((axis) => (high[axis] - low[axis]) / 2) as never).map(Math.abs);
    const position = this.inWorldAxes([0, 1, 2].map((axis) => (high[axis] + low[axis]) / 2) as never);
    return this.world.add_body({ shape: { type: 'box', half_extents: half }, position, parent: this.deck });
  }

  /** Puts the character on the deck, facing +X. */
  board(x = 0): void {
    this.character = this.world.add_character({ position: this.inWorldAxes([x, 0, STANDING]) });
    if (this.setting.isFrame) this.character.set_reference_frame(this.deck, true);
    this.run(0.3);
  }

  get place(): Vec {
    const [x, y, z] = toLocal(poseOf(this.deck), positionOf(this.character));
    return this.setting.up === 'z' ? [x, y, z] : [x, -z, y];
  }

  /** Returns whether the move had control. Otherwise the character walks along X at this share of its speed. */
  tick(isPressed: boolean, forward = 0): boolean {
    const isBusy = this.move(this.world, this.character, isPressed);
    if (!isBusy) this.character.set_move(forward, 0);
    const faults = this.world.step().filter(({ type }) => ['overlap', 'crush', 'limit_reached'].includes(type));
    expect(faults).toEqual([]);
    return isBusy;
  }

  run(seconds: number, forward = 0): void {
    for (const _ of range(Math.round(seconds * this.world.tick_rate))) this.tick(false, forward);
  }

  private inWorldAxes([x, y, z]: Vec): Vec {
    return this.setting.up === 'z' ? [x, y, z] : [x, z, -y];
  }
}

async function yardFor(name: Name, setting: Setting): Promise<Yard> {
  const { up, tick_rate } = setting;
  return new Yard(await create_world({ up, tick_rate, data: { character: FIELDS } }), setting, guide[name]);
}

test('each recipe is under 40 lines', () => {
  expect(BLOCKS).toHaveLength(NAMES.length + 1);
  for (const code of BLOCKS) expect(code.trimEnd().split('\n').length).toBeLessThan(40);
});

describe.each(Object.keys(SETTINGS))('%s', (name) => {
  const setting = SETTINGS[name];
  const tick = 1 / setting.tick_rate;

  test('a dash goes 3 m, rests, and keeps to the deck in the air too', async () => {
    const yard = await yardFor('dash', setting);
    yard.board();
    yard.tick(true);
    yard.run(0.4);
    expect(yard.tick(true)).toBe(false);
    expectNear(yard.place, [3, 0, STANDING], 1e-3);
    yard.run(0.4);
    yard.character.jump();
    yard.run(0.1);
    yard.tick(true);
    yard.run(0.2 - tick);
    expect(yard.character.is_grounded()).toBe(false);
    expectNear(yard.place.slice(0, 2).concat(0) as never, [6, 0, 0], 1e-3);
  });

  test('a wall jump leaves the wall at 6 m/s and rises at its jump_speed, once, and not from the ground', async () => {
    const yard = await yardFor('wall_jump', setting);
    yard.addBlock([1, -9, 0], [2, 9, 20]);
    yard.board();
    yard.run(0.5, 1);
    expect(yard.tick(true, 1)).toBe(false);
    yard.character.jump();
    yard.run(0.4, 1);
    const before = yard.place;
    expect(yard.tick(true, 1)).toBe(true);
    expectNear(scale(subtract(yard.place, before), 1 / tick), [-6, 0, 5.5 - 18 * tick], 0.01);
    expect(yard.tick(true)).toBe(false);
    yard.run(2);
    // It flies at 6 m/s until it has come down, and then brakes at 20 m/s².
    const flight = (5.5 + Math.sqrt(5.5 ** 2 + 2 * 18 * (before[2] - STANDING))) / 18;
    expectNear(yard.place, [before[0] - 6 * flight - 6 ** 2 / (2 * 20), 0, STANDING], 12 * tick);
  });

  test('a ledge is caught on the way down, held with no drift, and climbed if there is room', async () => {
    const yard = await yardFor('ledge_grab', setting);
    yard.addBlock([1, -9, 0], [5, 9, 3]);
    yard.board(0.5);
    yard.character.jump();
    yard.run(0.2, 1);
    expect(yard.character.get_mode()).toBe('walk');
    yard.run(0.3, 1);
    expect(yard.character.get_mode()).toBe('attached');
    const hanging = yard.place;
    yard.run(3, 1);
    expectNear(yard.place, hanging, 1e-5);
    const crate = yard.addBlock([1, -1, 3], [2, 1, 4]);
    yard.tick(true);
    expectNear(yard.place, hanging, 1e-5);
    crate.remove();
    yard.tick(true);
    yard.run(1);
    expect(yard.character.is_grounded()).toBe(true);
    expectNear(yard.place, [hanging[0] + 0.9, 0, 3 + STANDING], 0.01);
  });

  test('a ledge is lost with its body, and a plain wall is none', async () => {
    const yard = await yardFor('ledge_grab', setting);
    const ledge = yard.addBlock([1, -9, 0], [5, 9, 3]);
    yard.addBlock([6, -9, 0], [7, 9, 9]);
    yard.board(0.5);
    yard.character.jump();
    yard.run(0.6, 1);
    ledge.remove();
    yard.run(2, 1);
    yard.character.jump();
    yard.run(1, 1);
    expectNear(yard.place, [5.6, 0, STANDING], 0.01);
  });

  test('a grapple reels in at 12 m/s, hangs 2 m from its hook, and lets go', async () => {
    const yard = await yardFor('grapple', setting);
    yard.board();
    expect(yard.tick(true)).toBe(false);
    yard.addBlock([-20, -9, 10 + STANDING], [20, 9, 12]);
    // A body has no velocity until its first step.
    yard.run(tick);
    const hook: Vec = [10, 0, 10 + STANDING];
    yard.tick(true);
    yard.run(0.5 - tick);
    // A deck that climbs pushes it up in the first tick.
    expectNear(distance(yard.place, hook), 10 * Math.SQRT2 - 6, 1e-3 + setting.linear[2] * tick);
    yard.run(1);
    expectNear(distance(yard.place, hook), 2, 1e-3);
    const [x, y] = yard.place;
    expect(yard.tick(true)).toBe(false);
    yard.run(3);
    expectNear(yard.place, [x, y, STANDING], 0.01);
  });

  test('a roll follows its clip under a beam, and stands up', async () => {
    const yard = await yardFor('roll', setting);
    yard.addBlock([1, -9, 1.5], [2, 9, 3]);
    yard.board();
    yard.tick(true);
    yard.run(0.3 - tick);
    expectNear(yard.place, [1.9, 0, 0.7], 1e-3);
    yard.run(1);
    expectNear(yard.place, [3, 0, STANDING], 1e-3);
    expect(yard.character.get_mode()).toBe('walk');
  });
});

test.each(['dash', 'roll'] as const)('a %s goes straight across a turntable', async (name) => {
  const yard = await yardFor(name, { ...SETTINGS.ashore, angular: [0, 0, 1] });
  yard.board();
  yard.tick(true);
  yard.run(1);
  expectNear(yard.place, [3, 0, STANDING], 0.06);
});

test('a ledge is held on a platform that swings and turns, and a hook follows one', async () => {
  const motion: Motion = { type: 'oscillate', offset: [0, 1, 0.2], axis: Z, angle: 0.2, period: 3 };
  const world = await create_world({ data: { character: FIELDS } });
  const ledge = world.add_body({ shape: { type: 'box', half_extents: [2, 9, 0.5] }, position: [2.7, 0, -0.5], motion });
  const [climber, swinger] = [world.add_character(), world.add_character({ position: [-5, 0, -9] })];
  const places = range(300).map((tick) => {
    guide.ledge_grab(world, climber, false);
    guide.grapple(world, swinger, tick === 0);
    world.step();
    return [climber, swinger].map((one) => toLocal(poseOf(ledge), positionOf(one)));
  });
  expectNear(places[299][0], places[60][0], 1e-5);
  for (const [, place] of places.slice(90))
    expectNear(distance(place, toVec(swinger.data.hook_point as never)), 2, 0.1);
});

describe('under check_game', () => {
  /** Players start between ledges that swing, under a roof, on a deck that turns. */
  const gameWith = (moves: Record<string, Move>) => async () => {
    const world = await create_world({ data: { character: FIELDS } });
    const box = (x: number, y: number, z: number) => ({ type: 'box', half_extents: [x, y, z] }) as const;
    const motion: Motion = { type: 'velocity', linear: [2, 0, 0], angular: [0, 0, 0.3] };
    const parent = world.add_body({ shape: box(30, 30, 1), position: [0, 0, -1], motion });
    world.add_body({ shape: box(30, 30, 1), position: [0, 0, 12], parent });
    const swing: Motion = { type: 'oscillate', offset: [0, 0, 0.2], period: 2 };
    for (const side of range(4)) {
      const position = [
        [3.2, 0, 2],
        [0, 3.2, 2],
        [-3.2, 0, 2],
        [0, -3.2, 2],
      ][side];
      world.add_body({
        shape: box(2, 5, 1.8),
        position,
        rotation: about(Z, (side * Math.PI) / 2),
        motion: swing,
        parent,
      });
    }
    return {
      world,
      buttons: Object.keys(moves).filter((button) => button !== 'jump'),
      spawn: () =>
        world.add_character({ position: parent.get_world_point([0.5, 0, 2.5]), collide_with_characters: false }),
      steer: guide.steer_with(world, moves),
    };
  };

  // All together, and in the long tier each alone too.
  test.each([NAMES, ...NAMES.map((name) => [name])].slice(0, sized(1, 6)).map((names) => ({ names })))(
    '$names',
    async ({ names }) => {
      const used = new Set<Name>();
      const moves = names.map((name): [string, Move] => [
        name === 'wall_jump' ? 'jump' : name,
        (...given) => guide[name](...given) && Boolean(used.add(name)),
      ]);
      await check_game(gameWith(Object.fromEntries(moves)), { runs: sized(3, 12), ticks: 150 });
      expect([...used].sort()).toEqual([...names].sort());
    },
    120_000,
  );
});
