import { type BodyOptions, create_world, type World, type WorldEvent } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { deck, floor, moving, range, standingAt } from '../support/fixtures.js';
import { Random } from '../support/random.js';
import { ZERO } from '../support/vectors.js';
import { bad, expectRefusal } from './refusals.js';

async function createStanding(tick_rate = 60) {
  const world = await create_world({ tick_rate });
  world.add_body(floor());
  const player = world.add_character(standingAt(0, 0, { jump_buffer_ticks: 0 }));
  world.step();
  return { world, player };
}

const typesOf = (events: WorldEvent[]) => events.map(({ type }) => type);

describe('D10: the same hash at each tick', () => {
  const TICKS = 240;
  const [WALK, STOP, JUMP] = [40, 80, 120];
  const PLATFORMS: BodyOptions[] = [
    { ...deck('box', 8), motion: moving([3, 0, 0]) },
    { ...deck('box', 8, [0, 30, 0]), motion: moving([0, 0, 2]) },
    { ...deck('box', 8, [0, 60, 0]), motion: moving(ZERO, [0, 0, 0.5]) },
  ];

  /** `run` takes the steps, and calls `beforeTick` ahead of each. */
  async function play(ids: number[], run: (world: World, beforeTick: (tick: number) => void) => WorldEvent[]) {
    const world = await create_world();
    for (const id of ids) world.add_body({ ...PLATFORMS[id - 1], id });
    const riders = ids.map((id) => world.add_character(standingAt(1, 30 * (id - 1), { id })));
    const hashes: string[] = [];
    const events = run(world, (tick) => {
      hashes[tick] = world.hash();
      for (const rider of riders) {
        if (tick === WALK + rider.id) rider.set_move(0.5, 0.2 * rider.id);
        if (tick === STOP + rider.id) rider.set_move(0, 0);
        if (tick === JUMP + rider.id) rider.jump();
      }
    });
    return { hashes: hashes.slice(0, TICKS), events };
  }

  const stepped = () =>
    play([1, 2, 3], (world, beforeTick) =>
      range(TICKS).flatMap((tick) => {
        beforeTick(tick);
        return world.step();
      }),
    );

  test('each rider jumps, and lands again on its own platform', async () => {
    const { hashes, events } = await stepped();
    expect(new Set(hashes).size).toBe(TICKS);
    for (const id of [1, 2, 3]) {
      expect(events.filter(({ character, tick }) => character === id && tick > 1)).toMatchObject([
        { type: 'jumped', tick: JUMP + id + 1, body: id },
        { type: 'left_ground', body: id },
        { type: 'landed', body: id },
      ]);
    }
  });

  const random = new Random(10);
  test.each([
    ['24', () => 1 / 24],
    ['60', () => 1 / 60],
    ['144', () => 1 / 144],
    ['uneven', () => random.pick([0, 0.001, 0.05, 0.6]) * random.next()],
  ])('at %s frames a second, in either order', async (_, nextFrame) => {
    const expected = await stepped();
    for (const ids of [
      [1, 2, 3],
      [3, 2, 1],
    ]) {
      const played = await play(ids, (world, beforeTick) => {
        const events: WorldEvent[] = [];
        while (world.tick < TICKS) events.push(...world.advance(nextFrame(), beforeTick).events);
        return events;
      });
      expect(played).toEqual(expected);
    }
  });
});

describe('the accumulator', () => {
  test.each([10, 49, 60, 103, 360])('frames as long as a tick give one each, at %d a second', async (tick_rate) => {
    const world = await create_world({ tick_rate });
    for (const _ of range(2000)) expect(world.advance(1 / tick_rate)).toEqual({ ticks: 1, alpha: 0, events: [] });
  });

  test.each([4, 24, 75, 144, 1000])('%d frames a second keep time, and alpha is what is left', async (rate) => {
    const world = await create_world();
    let total = 0;
    for (let frame = 1; frame <= 10 * rate; frame++) {
      const { ticks, alpha } = world.advance(1 / rate);
      total += ticks;
      expect([total, world.tick]).toEqual(new Array(2).fill(Math.floor((60 * frame) / rate)));
      expect(alpha).toBeCloseTo(((60 * frame) % rate) / rate, 9);
    }
  });

  test('a stall costs a quarter of a second of steps, and the rest is dropped', async () => {
    const world = await create_world();
    world.advance(0.5 / 60);
    for (const seconds of [5, Number.MAX_VALUE])
      expect(world.advance(seconds)).toMatchObject({ ticks: 15, alpha: 0.5 });
    expect(world.advance(0).ticks).toBe(0);
  });

  test('a press waits through frames with no step, and fires once in a frame with many', async () => {
    const { world, player } = await createStanding();
    player.jump();
    for (const _ of range(20)) expect(world.advance(0.0001)).toMatchObject({ ticks: 0, events: [] });
    const events = range(8).flatMap(() => world.advance(0.25).events);
    expect(typesOf(events)).toEqual(['jumped', 'left_ground', 'landed']);
  });

  test('leftover time is outside the hash and the snapshot', async () => {
    const { world } = await createStanding();
    const [hash, saved] = [world.hash(), world.save()];
    world.advance(0.75 / 60);
    expect([world.hash(), world.save()]).toEqual([hash, saved]);
    world.restore(saved);
    expect(world.advance(0.25 / 60).ticks).toBe(1);
  });

  test('a callback that throws loses neither time nor events', async () => {
    const { world, player } = await createStanding();
    const beforeTick = (tick: number) => {
      if (tick === 1) player.jump();
      if (tick === 3) throw new RangeError('No input yet.');
    };
    expect(() => world.advance(5 / 60, beforeTick)).toThrow(RangeError);
    expect(world.tick).toBe(3);
    const { ticks, events } = world.advance(0);
    expect([ticks, typesOf(events)]).toEqual([3, ['jumped', 'left_ground']]);
  });

  test('a callback may roll back and step, but not advance', async () => {
    const { world } = await createStanding();
    const { ticks } = world.advance(2 / 60, () => {
      const saved = world.save();
      world.step();
      world.restore(saved);
      expectRefusal(() => world.advance(1), 'invalid_value', 'its own before_tick');
    });
    expect([ticks, world.tick]).toEqual([2, 3]);
  });

  test('bad arguments are refused, and add no time', async () => {
    const world = await create_world();
    expectRefusal(() => world.advance(-0.01), 'out_of_range', 'seconds must be 0 or more');
    for (const seconds of [NaN, Infinity]) expectRefusal(() => world.advance(seconds), 'not_finite', 'seconds');
    expectRefusal(() => world.advance(bad('1')), 'wrong_type', 'seconds');
    expectRefusal(() => world.advance(1, bad(null)), 'wrong_type', 'before_tick');
    expectRefusal(() => world.advance(1, async () => {}), 'wrong_type', 'before_tick is async');
    expect(world.advance(0)).toEqual({ ticks: 0, alpha: 0, events: [] });
    world.dispose();
    expectRefusal(() => world.advance(0), 'world_disposed');
  });
});
