// Cost follows what changes. Work is counted in the release core: each call, each return and each turn of a loop.
import { readFileSync } from 'node:fs';
import binaryen from 'assemblyscript/binaryen';
import type { Body, BodyOptions } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { coreBytes } from '../../bench/memory.js';
import { World } from '../../src/api/world.js';
import type { CoreExports } from '../../src/host/instance.js';
import { Link } from '../../src/host/link.js';
import { addHouses, createTown, house, linkOf } from '../storage/town.js';
import { blockShape, floor, moving, range, standingAt } from '../support/fixtures.js';
import { Random } from '../support/random.js';
import { liveBytes, MEBIBYTE } from './floors.js';

let work = 0;

function countingCore(): WebAssembly.Module {
  const module = binaryen.readBinary(readFileSync(new URL('../../dist/core.wasm', import.meta.url)));
  module.setFeatures(binaryen.Features.All);
  module.runPasses(['log-execution']);
  return new WebAssembly.Module(new Uint8Array(module.emitBinary()));
}

const CORE = countingCore();

function createWorld(): World {
  const { exports } = new WebAssembly.Instance(CORE, { env: { log_execution: () => void work++ } });
  return new World(new Link(exports as unknown as CoreExports, 60, false));
}

/** With the nodes that the facade has copied, since those are what it keeps of the bodies. */
function workOf(world: World, call: () => unknown): number {
  const { body } = linkOf(world).registry;
  const before = work + body.nodeCount;
  call();
  return work + body.nodeCount - before;
}

function createMatch(houses: number, characters = 8): World {
  const world = createWorld();
  world.add_body(floor(1000));
  for (const index of range(16))
    world.add_body({ ...house(0), position: [-9, 3 * index, 1], motion: moving([0, 0, 0], [0, 0, 1]) });
  const root = world.add_body({ ...house(0), position: [0, 0, -9] });
  // Some are children, some are hulls and some are triggers.
  const extras = [{}, { parent: root }, { shape: blockShape('hull', [1, 1, 1]) }, { trigger: true }];
  for (const index of range(Math.max(houses, 4))) world.add_body({ ...house(index), ...extras[index % 4] });
  for (const index of range(characters))
    world.add_character(standingAt(2 * (index % 8), -3 * (index >> 3))).set_move(0, -1);
  for (let tick = 0; tick < 3; tick++) world.step();
  return world;
}

describe('with 50,000 static bodies', () => {
  const [small, large] = [0, 50_000].map((houses) => [createMatch(houses), createMatch(houses)]);
  const FAR = { ...house(0), position: [0, 0, 500] } satisfies BodyOptions;
  const edits: Record<string, (world: World) => unknown> = {
    nothing: () => {},
    'a new static body': (world) => world.add_body(FAR),
    'a new hull': (world) => world.add_body({ ...FAR, shape: blockShape('hull', [3, 2, 1]) }),
    'a new mover': (world) => world.add_body({ ...FAR, motion: moving([9, 0, 0]) }),
    'a new child': (world) => world.add_body({ ...FAR, parent: 18 }),
    'a removal': (world) => world.get_body(20)?.remove(),
    'a teleport': (world) => world.get_body(19)?.teleport(FAR.position),
  };

  test.each(Object.keys(edits))('each call of a rollback past %s takes at most 1.5 times the work', (name) => {
    const [without, within] = [small, large].map(([world, twin]) => {
      const start = world.save();
      const counts: Record<string, number> = {};
      counts.step = workOf(world, () => [edits[name](world), world.step()]);
      counts.hash = workOf(world, () => world.hash());
      counts.save = workOf(world, () => world.save());
      const copy = world.save().slice();
      counts.bytes = copy.length;
      if (name !== 'a new hull') counts.twin = workOf(twin, () => [twin.restore(copy), twin.restore(start.slice())]);
      counts.restore = workOf(world, () => [world.restore(start), world.step()]);
      world.restore(start);
      return counts;
    });
    for (const call of Object.keys(without)) expect(within[call] / without[call], call).toBeLessThan(1.5);
  });

  test('the count sees a call that does go through them all', () => {
    expect(workOf(large[0], () => large[0].serialize())).toBeGreaterThan(50_000);
  });
});

describe.each([
  ['static bodies in one tick', {}, false],
  ['static bodies in many ticks', {}, true],
  ['movers in one tick', { motion: { type: 'driven' } }, false],
  ['children in one tick', { parent: 1 }, false],
] as const)('adding and removing %s', (_, options, isStepped) => {
  test('takes n log n, with any ids and a query after each', () => {
    const [few, many] = [500, 8000].map((count) => {
      const [world, random] = [createWorld(), new Random(count)];
      world.add_body(floor());
      const ids = new Set(range(count).map(() => 2 + random.below(2 ** 32 - 2)));
      const look = () => [world.raycast([0, 0, 1], [0, 0, -1]), isStepped && world.step()];
      const bodies: Body[] = [];
      const adding = workOf(world, () => {
        for (const id of ids) [bodies.push(world.add_body({ ...house(bodies.length), ...options, id })), look()];
      });
      world.step();
      const removing = workOf(world, () => bodies.map((body) => [body.remove(), look()]));
      return [adding / count, removing / count];
    });
    // A square would give 16.
    expect(Math.max(many[0] / few[0], many[1] / few[1])).toBeLessThan(2);
  });
});

test('far edits do not each go through all characters', () => {
  const [few, many] = [40, 2000].map((characters) => {
    const world = createMatch(0, characters);
    const edit = (index: number) => {
      const body = world.add_body(house(index));
      body.teleport([index, 0, 99]);
      body.remove();
    };
    range(20).forEach(edit);
    return workOf(world, () => range(100).forEach(edit));
  });
  expect(many / few).toBeLessThan(1.2);
});

test('memory stays flat while a game that saves streams rooms in and out', async () => {
  const world = await createTown(1000);
  const ring: Uint8Array[] = [];
  const rooms: Body[][] = [];
  const stream = (ticks: number): void => {
    for (let left = ticks; left > 0; left--) {
      if (rooms.push(addHouses(world, 100 * (world.tick % 500), 100)) > 10)
        for (const body of rooms.shift() ?? []) body.remove();
      world.step();
      ring[world.tick % 8] = world.save(ring[world.tick % 8]);
    }
  };
  stream(400);
  const [core, live] = [coreBytes(world), await liveBytes()];
  // 21 MiB of new records.
  stream(600);
  expect(coreBytes(world)).toBe(core);
  expect((await liveBytes()) - live).toBeLessThan(3 * MEBIBYTE);
});
