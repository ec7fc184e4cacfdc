// Bounding the work of a tick must not change what happens. bench/worst-ticks.ts times these scenes.
import { create_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import {
  alongRails,
  alongTriggers,
  besidePassingRail,
  besideSpinner,
  build,
  HEAP_HALF_EXTENT,
  insideHeap,
  LONGEST_WARNING,
} from '../../../bench/costly-scenes.js';
import { block, floor, moving } from '../../support/fixtures.js';
import { HEAD_HEIGHT, STANDING, TICK } from '../../support/formulas.js';
import { positionOf } from '../../support/readings.js';
import { MAX_HOVER, POSITION_TOLERANCE } from '../../support/tolerances.js';
import { distance, length, subtract, toVec } from '../../support/vectors.js';
import type { Rig } from './rig.js';
import { atMost, check, grid, sweep } from './sweep.js';

describe('beside a fast kill cylinder with the longest warning', () => {
  function isLeftAlone(rig: Rig, { radius, gap }: { radius: number; gap: number }) {
    const { bodies, characters } = besideSpinner(radius, gap, LONGEST_WARNING);
    const [, spinner] = bodies.map((body) => rig.addBody(body));
    const [{ position, ...size }] = characters;
    const character = rig.addCharacter(position, size);
    let heldTicks = 0;
    // The look-ahead runs once in four ticks.
    rig.run(4 * rig.tick, () => {
      if (spinner.is_held()) heldTicks++;
    });
    return [
      atMost('distance moved', distance(rig.placeOf(character), position), POSITION_TOLERANCE),
      atMost('ticks held', heldTicks, 0),
      ...rig.events.map((event) => `event ${JSON.stringify(event)}`),
    ];
  }

  test('a character of radius 0.01, 2 mm away, is left alone', () => check(isLeftAlone, { radius: 0.01, gap: 0.002 }));
  test('a default character, 10 cm away, is left alone', () => check(isLeftAlone, { radius: 0.4, gap: 0.1 }));
  test('a character is left alone at any gap, rate and vessel', () =>
    sweep(isLeftAlone, grid({ radius: [0.4], gap: [0.05, 0.3, 1] }), { kinds: ['box'] }));
});

describe('ten characters inside a heap of boxes', () => {
  function areOutOrTold(rig: Rig, { count }: { count: number }) {
    const { bodies, characters } = insideHeap(count);
    const centres = bodies.map(({ position = [0, 0, 0] }) => toVec(position));
    for (const position of centres) {
      rig.addBlock({ position, halfExtents: [HEAP_HALF_EXTENT, HEAP_HALF_EXTENT, HEAP_HALF_EXTENT] });
    }
    const crowd = characters.map(({ position, ...size }) => rig.addCharacter(position, size));
    let silent = 0;
    rig.run(3 * rig.tick, (_, events) => {
      for (const character of crowd) {
        const place = rig.placeOf(character);
        const isInside = centres.some((centre) =>
          subtract(place, centre).every((part) => Math.abs(part) < HEAP_HALF_EXTENT),
        );
        if (isInside && !events.some((event) => event.type === 'overlap' && event.character === character.id)) silent++;
      }
    });
    return [
      atMost('ticks inside with no overlap event', silent, 0),
      // No way out is longer than that to a corner of the heap, 25 m along each axis.
      atMost('distance from the middle', Math.max(...crowd.map((character) => length(rig.placeOf(character)))), 45),
    ];
  }

  test('of 1,000 are moved out or told', () => check(areOutOrTold, { count: 1000 }));
  test('of any size are moved out or told', () =>
    sweep(areOutOrTold, grid({ count: [3, 10, 40] }), { kinds: ['box', 'hull'] }));
});

describe('a character that runs out of work', () => {
  const SPENT = { type: 'limit_reached', limit: 'work' };

  test('on its way out of a heap goes on in the ticks that follow', async () => {
    const { bodies, characters } = insideHeap(1000);
    const { world, crowd } = await build({ bodies, characters: characters.slice(0, 1) });
    expect(world.step()).toMatchObject([{ type: 'overlap' }, SPENT]);
    // Each tick gains at least half a radius, and the heap reaches 25 m up.
    for (let tick = 0; tick < (25 + STANDING) / 0.2; tick++) world.step();
    expect(crowd[0].is_grounded()).toBe(true);
    expect(positionOf(crowd[0])[2]).toBeGreaterThan(HEAP_HALF_EXTENT);
  });

  test('in its own move stops short, on its ground', async () => {
    const { world, crowd } = await build(alongRails());
    expect(world.step()).toMatchObject([SPENT]);
    const [x, , z] = positionOf(crowd[0]);
    expect(x).toBeGreaterThan(0);
    expect(x).toBeLessThan(1000 * TICK);
    expect(Math.abs(z - STANDING)).toBeLessThan(MAX_HOVER);
  });

  test('in a sweep makes the movers near it hold, and one that would only reach it later in the tick', async () => {
    const { world, crowd, bodies } = await build(besidePassingRail());
    const bullet = world.add_body({ ...block('box', [-10.1, -1, 0.5], [-10, 1, 1.5]), motion: moving([900, 0, 0]) });
    expect(world.step()).toMatchObject([SPENT]);
    expect([bodies.at(-1)?.is_held(), bullet.is_held()]).toEqual([true, true]);
    expect(distance(positionOf(crowd[0]), [0, 0, STANDING])).toBeLessThan(POSITION_TOLERANCE);
  });

  test('among triggers is told so', async () => {
    const { world } = await build(alongTriggers());
    expect(world.step()).toMatchObject([SPENT]);
  });

  test.each([alongRails, besidePassingRail, alongTriggers, () => insideHeap(300)])(
    'does so at the same point in a world that was restored (%#)',
    async (scene) => {
      const { world } = await build(scene());
      world.step();
      const twin = await create_world();
      twin.restore(world.save());
      for (let tick = 0; tick < 2; tick++) expect(twin.step()).toEqual(world.step());
      expect(Buffer.compare(twin.save(), world.save())).toBe(0);
    },
  );
});

test('a warning longer than the forecast can see is still given in full, while the body holds', async () => {
  const [warning_ticks, pinchTick] = [1500, 1800];
  const world = await create_world();
  world.add_body(floor());
  const bottom = HEAD_HEIGHT + pinchTick * TICK;
  world.add_body({
    ...block('box', [-2, -2, bottom], [2, 2, bottom + 1]),
    motion: moving([0, 0, -1]),
    crush: { response: 'kill', warning_ticks },
  });
  world.add_character({ position: [0, 0, STANDING] });
  const events = Array.from({ length: pinchTick + warning_ticks }, () => world.step()).flat();
  const ticksOf = (type: string) => events.filter((event) => event.type === type).map(({ tick }) => tick);
  const [warnings, deaths] = [ticksOf('crush_warning'), ticksOf('killed')];
  expect([warnings.length, deaths.length]).toEqual([1, 1]);
  expect(warnings[0]).toBeLessThan(pinchTick - 1000);
  expect(deaths[0] - warnings[0]).toBe(warning_ticks);
});
