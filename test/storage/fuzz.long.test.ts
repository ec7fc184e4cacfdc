// Changed files whose checksums have been made right again. FUZZ_RUNS and FUZZ_SEED give a longer or another run.
import fc from 'fast-check';
import { create_world, load_world, verify_replay, type World } from 'surefoot';
import { expect, test } from 'vitest';
import { BodyLayout, MAX_TICK, ONE, StaticsHeaderLayout, WorldStateLayout } from '../../src/generated/layout.js';
import { findDifference } from '../../src/storage/difference.js';
import { giveSupplies, levelKeysOf, suppliesHeldFor, takeSupplies } from '../../src/storage/supplies.js';
import { unlessRefused } from '../api/refusals.js';
import { BOX, createSample, giveEveryCommand, readEverything } from '../api/sample.js';
import { blockShape } from '../support/fixtures.js';
import { Random } from '../support/random.js';
import { sized } from '../tiers/size.js';
import {
  chunksOf,
  commandsOf,
  digest,
  ENTRY_HEADER_BYTES,
  entriesOf,
  fileOf,
  SNAPSHOT_HEADER_BYTES,
  sealSnapshot,
  viewOf,
} from './files.js';
import { addHouses, createFamilyTown, editFamilies, linkOf, MOST_INSIDE } from './town.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? sized(100, 500));
const SEED = Number(process.env.FUZZ_SEED ?? 1);
/** Milliseconds for each run, on average. It only ends a hang. */
const RUN_TIMEOUT = 240;
const METRE = 2n ** 24n;
/** Where the core's ranges end, and where integers do. */
const EDGES = [0n, 1n, 2n, 2n ** 30n, 2n ** 31n, 2n ** 32n, 2n ** 40n, 2n ** 52n, 2n ** 63n, 31n << 48n].concat(
  [16n, 2000n, 16_000n, 1_000_000n, 120_000_000n, 960_000_000n].map((metres) => metres * METRE),
);

const word = fc.oneof(
  fc
    .tuple(fc.constantFrom(...EDGES), fc.constantFrom(1n, -1n), fc.constantFrom(0n, -1n))
    .map(([edge, sign, off]) => sign * (edge + off)),
  fc.tuple(fc.bigInt(-(2n ** 63n), 2n ** 63n), fc.bigInt(0n, 63n)).map(([bits, shift]) => bits >> shift),
);
const change = fc.record({
  place: fc.noBias(fc.nat(99_999)),
  how: fc.constantFrom('long', 'long', 'half', 'bit'),
  word,
});
const changes = fc.array(change, { minLength: 1, maxLength: 3 });
type Changes = typeof changes extends fc.Arbitrary<infer Value> ? Value : never;

function mutate(bytes: Uint8Array, list: Changes): void {
  const view = viewOf(bytes);
  for (const { place, how, word } of list) {
    if (how === 'long') view.setBigInt64(8 * (place % (bytes.length >> 3)), word, true);
    else if (how === 'half') view.setInt32(4 * (place % (bytes.length >> 2)), Number(BigInt.asIntN(32, word)), true);
    else bytes[place % bytes.length] ^= 1 << Number(word & 7n);
  }
}

function expectUsable(world: World): void {
  for (let tick = 0; tick < 4; tick++) {
    readEverything(world);
    const saved = world.save();
    world.step();
    const next = world.hash();
    world.restore(saved);
    world.step();
    expect(world.hash()).toBe(next);
    if (tick === 1) for (const character of world.get_characters()) character.jump();
  }
  for (const body of world.get_bodies()) body.remove();
  world.step();
  world.restore(world.save());
}

/** `attempt` says whether the bytes were accepted. Some must be, or the checksums were all that was tried. */
function fuzz(name: string, prepare: () => Promise<(list: Changes, choice: number) => Promise<boolean>>): void {
  test(name, { timeout: RUNS * RUN_TIMEOUT }, async () => {
    const attempt = await prepare();
    let accepted = 0;
    const property = fc.asyncProperty(changes, fc.noBias(fc.nat(9999)), async (list, choice) => {
      if (await attempt(list, choice)) accepted++;
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS, includeErrorInReport: true });
    expect(accepted).toBeGreaterThan(RUNS / 20);
    expect(accepted).toBeLessThan(RUNS);
  });
}

fuzz('a changed snapshot is refused and changes nothing, or gives a usable world', async () => {
  const { world: sample } = await createSample();
  const [saved, serialized, hash] = [sample.save(), sample.serialize(), sample.hash()];
  return async (list) => {
    const world = await load_world(serialized);
    const snapshot = saved.slice();
    mutate(snapshot.subarray(SNAPSHOT_HEADER_BYTES), list);
    const isAccepted = await unlessRefused(() => {
      world.restore(sealSnapshot(snapshot));
      return true;
    });
    if (isAccepted) expectUsable(world);
    else expect(world.hash()).toBe(hash);
    return isAccepted === true;
  };
});

fuzz('a changed snapshot that names a level is refused and changes nothing, or gives a sound world', async () => {
  const world = await createFamilyTown();
  const start = world.save();
  editFamilies(world);
  const saved = world.save();
  return async (list, choice) => {
    world.restore(choice % 2 ? start : saved);
    const [snapshot, hash] = [saved.slice(), world.hash()];
    // Half of the runs change only the counts and the level's name.
    mutate(snapshot.subarray(SNAPSHOT_HEADER_BYTES, choice % 4 < 2 ? 136 : undefined), list);
    await unlessRefused(() => findDifference(sealSnapshot(snapshot), saved));
    const isAccepted = await unlessRefused(() => world.restore(snapshot) ?? true);
    if (isAccepted) expect((await load_world(world.serialize())).hash()).toBe(world.hash());
    else expect(world.hash()).toBe(hash);
    return isAccepted === true;
  };
});

fuzz('changed supplies are refused, or give the state that they were sent for or a refusal', async () => {
  const [giver, taker] = [await createFamilyTown(), await createFamilyTown()];
  const [start, from, to] = [taker.save(), linkOf(giver), linkOf(taker)];
  giver.step();
  for (const body of giver.get_bodies().slice(20)) body.remove();
  giver.add_body({ shape: blockShape('mesh', [1, 2, 3]) });
  addHouses(giver, 900, MOST_INSIDE);
  const saved = giver.save();
  const given = giveSupplies(from, saved, suppliesHeldFor(from, saved).toReversed(), levelKeysOf(to));
  return async (list, choice) => {
    taker.restore(start);
    const [bytes, hash] = [given.slice(), taker.hash()];
    // The level's head and its ids, its records, or the geometry.
    mutate([bytes.subarray(0, 64), bytes, bytes.subarray(-400)][choice % 3], list);
    const isAccepted = await unlessRefused(() => takeSupplies(to, bytes) ?? true);
    expect(taker.hash()).toBe(hash);
    if (await unlessRefused(() => taker.restore(saved.slice()) ?? true)) expect(taker.hash()).toBe(giver.hash());
    return isAccepted === true;
  };
});

fuzz('a changed world is refused, or is usable', async () => {
  const serialized = (await createSample()).world.serialize();
  return async (list, choice) => {
    const chunks = chunksOf(serialized);
    const { contents } = chunks[0];
    const sources = commandsOf(contents.subarray(8)).map((command) => command.subarray(8));
    const snapshot = sources.pop() as Uint8Array;
    const names = sources.map(digest);
    mutate([contents, ...sources][choice % (sources.length + 1)], list);
    // Bodies name geometry by its digest, so they must follow the change for it to be simulated.
    const view = viewOf(snapshot);
    for (let at = 0; at < snapshot.length; at += 8) {
      const index = names.indexOf(view.getBigUint64(at, true));
      if (index >= 0) view.setBigUint64(at, digest(sources[index]), true);
    }
    sealSnapshot(snapshot);
    const world = await unlessRefused(() => load_world(fileOf(serialized, chunks)));
    if (!world) return false;
    expect((await load_world(world.serialize())).hash()).toBe(world.hash());
    expectUsable(world);
    return true;
  };
});

fuzz('a changed replay is refused, or gets a verdict', async () => {
  const { world } = await createSample();
  const recorder = world.record();
  const random = new Random(SEED);
  for (let round = 0; round < 2; round++) giveEveryCommand(world, random);
  const replay = recorder.finish();
  return async (list, choice) => {
    const chunks = chunksOf(replay);
    const entries = entriesOf(chunks);
    const targets = [...entries, ...entries.flatMap((entry) => commandsOf(entry.subarray(ENTRY_HEADER_BYTES)))];
    mutate(targets[choice % targets.length], list);
    const verdict = await unlessRefused(() => verify_replay(fileOf(replay, chunks)));
    if (verdict) expect(verdict.ok).toBe(verdict.mismatch === undefined);
    return verdict !== undefined;
  };
});

const FIRST_BODY = WorldStateLayout.BYTES + StaticsHeaderLayout.BYTES;

test.each([
  ['the last tick', WorldStateLayout.tick, MAX_TICK],
  ["a body's clock at its end", FIRST_BODY + BodyLayout.clock, MAX_TICK],
  ['a rotation that is a little short', FIRST_BODY + BodyLayout.baseRotationW, ONE - 128],
])('a snapshot with %s is refused, or gives a usable world', async (_, offset, value) => {
  const world = await create_world();
  world.add_body({ shape: BOX, motion: { type: 'oscillate', axis: [1, 0, 0], angle: 1, period: 1 } });
  const snapshot = world.save();
  viewOf(snapshot).setBigInt64(SNAPSHOT_HEADER_BYTES + offset, BigInt(value), true);
  if (await unlessRefused(() => [world.restore(sealSnapshot(snapshot))])) expectUsable(world);
});
