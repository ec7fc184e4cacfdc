// Replays whose checksums are right and whose contents are not. FUZZ_RUNS and FUZZ_SEED give a longer or another run.
import fc from 'fast-check';
import { load_replay, recover_replay, verify_replay } from 'surefoot';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectRejection, unlessRefused } from '../api/refusals.js';
import { CHUNK, type Chunk, fileOf, storedChunksOf, viewOf, wordBytes } from '../storage/files.js';
import { sized } from '../tiers/size.js';
import { createGame, hullAt, play } from './game.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? sized(60, 300));
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const READERS = [verify_replay, load_replay, recover_replay];

let level: Uint8Array;
let replay: Uint8Array;
beforeAll(async () => {
  const world = await createGame();
  level = world.serialize();
  const recorder = world.record({ keyframe_ticks: 8 });
  play(world, 10);
  world.add_body({ shape: hullAt(1) });
  play(world, 10);
  replay = recorder.finish();
});

/** The sample replay's world and end, with these chunks between. */
function around(...middle: Chunk[]): Uint8Array {
  const chunks = storedChunksOf(replay);
  return fileOf(replay, [chunks[0], ...middle, chunks[chunks.length - 1]]);
}

const varint = (value: number): number[] => (value < 128 ? [value] : [(value % 128) + 128, ...varint(value >>> 7)]);
const HASH = new Array(8).fill(0);
const MOVE_TAG = 1 | (3 << 6);

function packed(count: number, length: number, bytes: number[]): Chunk {
  return { kind: CHUNK.packed, contents: Uint8Array.from([wordBytes(count, length), bytes].flat()) };
}

/** Gives 200 characters a move, then repeats them all in each further step: 10 bytes that unpack to 4,812. */
function repeating(steps: number): Chunk {
  const adds = Array.from({ length: 200 }, (_, id) => [3, ...varint(MOVE_TAG), ...varint(id + 1), 0, 0]).flat();
  const repeats = Array.from({ length: steps - 1 }, () => [...HASH, ...varint(200 << 2)]).flat();
  return packed(steps, steps * (12 + 200 * 24), [HASH, adds, 0, repeats].flat());
}

describe('a decompression bomb', () => {
  test.each<[string, () => Chunk]>([
    ['declares 4 GB', () => packed(1, 0xffff_fff0, [...HASH, 0])],
    ['declares a billion steps', () => packed(1e9, 12, [...HASH, 0])],
    ['gives more than it declares', () => packed(1, 12, [...HASH, 3, ...varint(MOVE_TAG), 1, 0, 0, 0])],
    ['gives less than it declares', () => packed(1, 24, [...HASH, 0])],
    ['adds a command of 512 MB', () => packed(1, 1000, [...HASH, 3, ...varint(0xffff_ffc1), 1, 0])],
    ['repeats a billion commands', () => packed(1, 1000, [...HASH, ...varint(1e9 * 4)])],
    ['repeats more than 1 MiB', () => repeating(225)],
    ['has a number without end', () => packed(1, 12, [...HASH, ...new Array(99).fill(0x80)])],
  ])('that %s is refused, and recovery keeps none of it', async (_, chunk) => {
    const file = around(chunk());
    await expectRejection(verify_replay(file), 'damaged_data', 'does not unpack');
    expect((await recover_replay(file)).ticks).toBe(0);
  });

  test('of many lawful chunks is refused by what they declare, with none unpacked', async () => {
    const { contents } = repeating(210);
    const file = around(...new Array(1100).fill({ kind: CHUNK.packed, contents }));
    expect(file.length).toBeLessThan(4e6);
    for (const read of READERS)
      await expectRejection(read(file), 'limit_exceeded', /unpacks to .* 1073741824 that max_bytes/);
  });

  test('in a keyframe is refused', async () => {
    const steps = storedChunksOf(replay)[1];
    const contents = Uint8Array.from([...wordBytes(2 ** 29, 0), 0, ...varint(2 ** 24 - 1)]);
    await expectRejection(verify_replay(around(steps, { kind: CHUNK.keyframe, contents })), 'damaged_data', 'unpack');
  });
});

test.each(READERS)('%o holds to its limits exactly', async (read) => {
  await read(replay, { max_ticks: 20 });
  await expectRejection(read(replay, { max_ticks: 19 }), 'limit_exceeded', 'limit of 19 that max_ticks');
  await expectRejection(read(replay, { max_bytes: replay.length - 1 }), 'limit_exceeded', `has ${replay.length} bytes`);
  await expectRejection(read(replay, { max_bytes: replay.length }), 'limit_exceeded', 'unpacks to');
  await expectRejection(read(replay, { max_ticks: -1 }), 'out_of_range');
});

describe('a keyframe', () => {
  test('that shows another state than the steps give is refused', async () => {
    const chunks = storedChunksOf(replay);
    const [first, second] = chunks.filter(({ kind }) => kind === CHUNK.keyframe);
    second.contents = first.contents;
    await expectRejection(verify_replay(fileOf(replay, chunks)), 'damaged_data', 'keyframe after 16 steps');
  });

  test('that lacks the geometry it needs is passed over by a seek', async () => {
    const chunks = storedChunksOf(replay);
    const keyframe = chunks.findLast(({ kind }) => kind === CHUNK.keyframe) ?? expect.fail();
    const patch = keyframe.contents.subarray(8 + viewOf(keyframe.contents).getUint32(4, true));
    expect(patch.length).toBeLessThan(keyframe.contents.length - 8);
    keyframe.contents = Uint8Array.from([...keyframe.contents.subarray(0, 4), ...wordBytes(0), ...patch]);
    const playback = await load_replay(fileOf(replay, chunks));
    playback.seek(20);
    expect(playback.world.hash()).toBe((await verify_replay(replay)).hash);
  });

  test('that follows no step, or holds a command that is not geometry, is refused', async () => {
    const [, steps, keyframe] = storedChunksOf(replay);
    const jump = wordBytes(2 | (1 << 6), 1);
    const head = [...keyframe.contents.subarray(0, 4), ...wordBytes(jump.length)];
    const smuggling = { ...keyframe, contents: Uint8Array.from([...head, ...jump, ...keyframe.contents.subarray(8)]) };
    for (const middle of [[keyframe], [steps, keyframe, keyframe], [steps, smuggling]])
      await expectRejection(verify_replay(around(...middle)), 'damaged_data');
  });
});

const change = fc.record({
  chunk: fc.noBias(fc.nat(999)),
  place: fc.oneof(fc.nat(40), fc.noBias(fc.nat(99_999))),
  how: fc.constantFrom('bit', 'bit', 'byte', 'word', 'insert', 'delete', 'kind', 'drop'),
  value: fc.oneof(fc.nat(255), fc.constantFrom(0x7fff_ffff, 0xffff_ffff, 0x8000_0000)),
});

test('every reader refuses a changed replay by name, or they agree on it', { timeout: RUNS * 240 }, async () => {
  const outcomes = { refused: 0, mismatch: 0, verified: 0 };
  const property = fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 2 }), async (changes) => {
    const chunks = storedChunksOf(replay);
    for (const { chunk: index, place, how, value } of changes) {
      const chunk = chunks[index % chunks.length];
      const at = place % (chunk.contents.length - 3);
      if (how === 'bit') chunk.contents[at] ^= 1 << (value % 8);
      else if (how === 'byte') chunk.contents[at] = value;
      else if (how === 'word') viewOf(chunk.contents).setUint32(at, value, true);
      else if (how === 'kind') chunk.kind = value % 7;
      else if (how === 'drop') chunks.splice(index % chunks.length, 1);
      else
        chunk.contents = Uint8Array.from([...chunk.contents].toSpliced(at, ...(how === 'insert' ? [0, value] : [1])));
    }
    const file = fileOf(replay, chunks);
    const verdict = await unlessRefused(() => verify_replay(file));
    outcomes[verdict ? (verdict.ok ? 'verified' : 'mismatch') : 'refused']++;
    await unlessRefused(() => verify_replay(file, { world: level, players: [1, 2] }));

    const recovery = await unlessRefused(() => recover_replay(file));
    if (recovery) expect(await recover_replay(recovery.replay)).toEqual({ ...recovery, lost_bytes: 0 });
    if (verdict?.ok) expect(recovery?.replay).toEqual(file);

    const playback = await unlessRefused(() => load_replay(file));
    for (const position of playback ? [playback.length, 1, 9, 9] : []) {
      const isFound = await unlessRefused(() => [playback?.seek(position)]);
      if (isFound || verdict?.ok) expect(playback?.position).toBe(position);
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS, includeErrorInReport: true });
  for (const count of Object.values(outcomes)) expect(count).toBeGreaterThan(0);
});
