import type { BodyOptions, Motion } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectNear, expectPosition } from '../../../support/expect.js';
import { bodyOf, type Level, populate } from '../../../support/fairground.js';
import {
  BLOCK_KINDS,
  type BlockKind,
  block,
  deck,
  floor,
  moving,
  pairs,
  range,
  ride,
  standingAt,
} from '../../../support/fixtures.js';
import { HEAD_HEIGHT, jumpHeight, STANDING, TICK } from '../../../support/formulas.js';
import { Random } from '../../../support/random.js';
import { positionOf, RADIUS } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { SPEED_TOLERANCE } from '../../../support/tolerances.js';
import { add, ZERO } from '../../../support/vectors.js';

/** Metres. A body holds for whole ticks, so it may stop a tick's travel short: 17 mm at 1 m/s. */
const HOLD_TOLERANCE = 0.02;

describe('a sinking ceiling', () => {
  const motions: Record<string, Motion> = {
    velocity: moving([0, 0, -1]),
    path: { type: 'path', points: [{ position: [0, 0, 0.25], seconds: 3 }] },
    driven: { type: 'driven' },
  };

  test.each(pairs(BLOCK_KINDS, Object.keys(motions)))(
    'P3 a %s on %s motion holds over a head, and goes on after',
    async (kind, type) => {
      const { scene, platform, rider } = await ride(floor());
      const ceiling = scene.add_body({ ...block(kind, [-1, -1, 3], [1, 1, 3.5]), motion: motions[type] });
      const underside = () => ceiling.get_position().z - 0.25;
      const sink = (ticks: number) => {
        for (const _ of range(ticks)) {
          if (type === 'driven') ceiling.move_to(add(positionOf(ceiling), [0, 0, -TICK]));
          scene.step();
        }
      };
      sink(35);
      expect(ceiling.is_held()).toBe(false);
      sink(25);
      const first = scene.events[0].tick;
      expectNear(first, 37, 1, 'tick of the first crush');
      const crush = { type: 'crush', character: rider.id, body: ceiling.id, bodies: [platform.id, ceiling.id] };
      expect(scene.events).toEqual(range(61 - first).map((index) => ({ ...crush, tick: first + index })));
      expect(ceiling.is_held()).toBe(true);
      expectNear(underside(), HEAD_HEIGHT, HOLD_TOLERANCE);
      expectNear(ceiling.get_point_velocity(ZERO), ZERO, 0);
      expectPosition(rider, [0, 0, STANDING], 60);

      rider.set_move(1, 0);
      sink(30);
      expect(ceiling.is_held()).toBe(false);
      // It lost the held ticks, and does not hurry to make them up.
      expectNear(underside(), 3 - (90 - scene.eventsOf('crush').length) * TICK);
      const before = underside();
      sink(30);
      expectNear(underside(), before - 0.5);
    },
  );

  test('P3 a driven body that holds drops its target', async () => {
    const { scene, rider } = await ride(floor());
    const ceiling = scene.add_body({ ...block('box', [-9, -9, 3], [9, 9, 4]), motion: { type: 'driven' } });
    ceiling.move_to([0, 0, 1]);
    scene.step();
    expect(ceiling.is_held()).toBe(true);
    rider.remove();
    scene.step(5);
    expectPosition(ceiling, [0, 0, 3.5], 6);
    expect(ceiling.is_held()).toBe(false);
  });

  test.each([30, 300])('P3 one that comes down at %d m/s holds too', async (speed) => {
    const { scene, rider } = await ride(floor());
    const ceiling = scene.add_body({ ...block('box', [-9, -9, 8], [9, 9, 8.1]), motion: moving([0, 0, -speed]) });
    scene.step(30);
    const freeTicks = Math.floor((8 - HEAD_HEIGHT) / (speed * TICK));
    expectPosition(ceiling, [0, 0, 8.05 - freeTicks * speed * TICK], 30);
    expectPosition(rider, [0, 0, STANDING], 30);
  });

  test('a floor that slides sideways under it is not blamed', async () => {
    const { scene, platform, rider } = await ride({ ...deck('box', 9), motion: moving([1, 0, 0]) });
    const ceiling = scene.add_body({ ...block('box', [-9, -9, 3], [9, 9, 4]), motion: moving([0, 0, -1]) });
    scene.step(60);
    expect([ceiling.is_held(), platform.is_held()]).toEqual([true, false]);
    expectPosition(rider, [1, 0, STANDING], 60);
  });
});

describe('a lift under a beam', () => {
  test.each(BLOCK_KINDS)(
    'P4 a %s holds for all its riders in that tick, and a jump then inherits nothing',
    async (kind) => {
      const { scene, platform, rider } = await ride({ ...deck(kind, 6), motion: moving([0, 0, 2]) });
      const [early, late] = [-4, 4].map((x) => scene.add_character(standingAt(x, 0)));
      const beam = scene.add_body(block(kind, [-1, -9, 3.01], [1, 9, 4]));
      // There is 0.61 m of room: 18 ticks use 0.6, and the 19th does not fit.
      expect(scene.step(18)).toEqual([]);
      early.jump();
      const crushes = scene.step().filter((event) => event.type === 'crush');
      expect(crushes).toEqual([
        { type: 'crush', tick: 19, character: rider.id, body: platform.id, bodies: [platform.id, beam.id] },
      ]);
      expectPosition(rider, [0, 0, STANDING + 0.6], 19);
      expectPosition(late, [4, 0, STANDING + 0.6], 19);
      expectNear(late.get_ground_velocity(), ZERO, SPEED_TOLERANCE);
      late.jump();
      scene.step(40, (tick) => {
        expectPosition(early, [-4, 0, STANDING + 0.6 + jumpHeight(tick + 1)], tick);
        expectPosition(late, [4, 0, STANDING + 0.6 + jumpHeight(tick)], tick);
      });
    },
  );
});

describe('several movers', () => {
  const wall = (kind: BlockKind, id: number, from: number, speed: number): BodyOptions & { id: number } => ({
    ...block(kind, [from, -5, 0], [from + 1, 5, 4]),
    id,
    ...(speed !== 0 && { motion: moving([speed, 0, 0]) }),
  });

  /** Runs the level in several orders of creation, which must all agree, and returns one of the runs. */
  async function runInAnyOrder({ bodies, characters }: Level, ticks: number) {
    const runs = [];
    for (const seed of range(4)) {
      const [scene, random] = [await createScene(), new Random(seed)];
      populate(scene, { bodies: random.shuffled(bodies), characters: random.shuffled(characters) });
      const hashes: string[] = [];
      scene.step(ticks, () => hashes.push(scene.world.hash()));
      runs.push({ scene, hashes });
      expect(hashes).toEqual(runs[0].hashes);
      expect(scene.events).toEqual(runs[0].scene.events);
    }
    return runs[0].scene;
  }

  test.each(pairs(BLOCK_KINDS, [1, 0.4]))(
    'P5 two %s walls that close at 1 and %d m/s leave room for the character',
    async (kind, speed) => {
      const bodies = [{ ...floor(), id: 1 }, wall(kind, 2, -2.01, 1), wall(kind, 3, 1.3, -speed)];
      const scene = await runInAnyOrder({ bodies, characters: [{ ...standingAt(0, 0), id: 1 }] }, 90);
      const [left, right] = [bodyOf(scene.world, 2), bodyOf(scene.world, 3)];
      expect([left.is_held(), right.is_held()]).toEqual([true, true]);
      expectNear(right.get_position().x - left.get_position().x - 1, 2 * RADIUS, 2 * HOLD_TOLERANCE);
      expect(scene.events.at(-1)).toMatchObject({ type: 'crush', tick: 90, character: 1, bodies: [2, 3] });
      expect(scene.eventsOf('overlap')).toEqual([]);
    },
  );

  test.each(
    pairs(BLOCK_KINDS, [
      [2, 3, 4],
      [4, 3, 2],
    ]),
  )('P5 a hold passes down a train of %s walls with ids %j in one tick', async (kind, ids) => {
    // Each character has 5 mm to spare behind the wall ahead, less than a tick's travel.
    const pitch = 1 + 2 * RADIUS + 0.005;
    const train = ids.map((id, index) => wall(kind, id, -1 - RADIUS - index * pitch, 1));
    const characters = range(3).map((index) => ({ ...standingAt(-index * pitch, 0), id: index + 1 }));
    const bodies = [{ ...floor(), id: 1 }, wall(kind, 5, RADIUS + 0.51, 0), ...train];
    const scene = await runInAnyOrder({ bodies, characters }, 40);
    const first = scene.events.filter((event) => event.tick <= 31);
    expect(first).toMatchObject(ids.map((body, index) => ({ type: 'crush', tick: 31, character: index + 1, body })));
    ids.forEach((id, index) => {
      expectNear(bodyOf(scene.world, id).get_position().x, -0.5 - RADIUS - index * pitch + 30 * TICK);
    });
  });
});

test('a swinging door holds against a character in a corner', async () => {
  const { scene, rider } = await ride(floor(), standingAt(2, 1));
  scene.add_body(block('box', [-5, 1 + RADIUS, 0], [5, 3, 4]));
  scene.add_body(block('box', [2 + RADIUS, 0.9, 0], [3, 3, 4]));
  scene.add_body(block('box', [1, 0.9, 0], [2 - RADIUS, 3, 4]));
  const hinged = { ...block('box', [0, -0.05, 0], [4, 0.05, 4]), center_of_mass: [-2, 0, 0] };
  const door = scene.add_body({ ...hinged, motion: moving(ZERO, [0, 0, 0.5]) });
  scene.step(90);
  expect(door.is_held()).toBe(true);
  expect(scene.events.at(-1)).toMatchObject({ type: 'crush', character: rider.id, body: door.id });
  expectPosition(rider, [2, 1, STANDING], 90);
});
