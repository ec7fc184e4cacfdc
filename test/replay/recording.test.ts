import { create_world, load_replay, type RecordOptions, recover_replay, verify_replay } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { bad, expectRefusal, expectRejection } from '../api/refusals.js';
import { createSample, giveEveryCommand } from '../api/sample.js';
import { CHUNK, chunksOf, entriesOf, fileOf, snapshotOf, storedChunksOf, viewOf } from '../storage/files.js';
import { Random } from '../support/random.js';
import { createGame, giveInput, hullAt, join, play } from './game.js';

async function recordStraight(ticks: number, options?: RecordOptions) {
  const world = await createGame();
  const recorder = world.record(options);
  const hashes = play(world, ticks);
  return { hashes, replay: recorder.finish() };
}

const verified = (ticks: number, hash: string) => ({ ok: true, judged: 'hashes', ticks, hash });

describe('a recording with rollbacks', () => {
  test.each([1, 2, 3])('is byte for byte that of the straight run, draw %d', async (seed) => {
    const options = { keyframe_ticks: 16, rollback_ticks: 9 };
    const random = new Random(seed);
    const world = await createGame();
    const recorder = world.record(options);
    while (world.tick < 100) {
      // Half of the snapshots have the tick's input in them already.
      const isMidTick = random.chance(0.5);
      if (isMidTick) giveInput(world);
      const saved = world.save();
      world.add_character().jump();
      play(world, random.pick([0, 1, 5, 9]), 99);
      world.restore(saved);
      if (!isMidTick) giveInput(world);
      world.step();
    }
    expect(recorder.finish()).toEqual((await recordStraight(100, options)).replay);
  });

  test('stores a restore from further back as a jump, which can be rolled back to in turn', async () => {
    const world = await createGame();
    const recorder = world.record({ rollback_ticks: 9 });
    const start = world.save();
    play(world, 10);
    for (let round = 0; round < 3; round++) {
      world.restore(start);
      play(world, 4, round);
    }
    expect(await verify_replay(recorder.finish())).toEqual(verified(14, world.hash()));
  });

  test('keeps the geometry that a jump needs, though the step that added it was dropped', async () => {
    const world = await createGame();
    const recorder = world.record({ keyframe_ticks: 1 });
    const start = world.save();
    world.add_body({ shape: hullAt(1) });
    play(world, 2);
    const later = world.save();
    world.restore(start);
    world.restore(later);
    play(world, 3);
    const replay = recorder.finish();
    expect(await verify_replay(replay)).toEqual(verified(3, world.hash()));
    const playback = await load_replay(replay);
    playback.seek(3);
    expect(playback.world.hash()).toBe(world.hash());
  });

  test('with manual_confirm holds only what is confirmed', async () => {
    const world = await createGame();
    const recorder = world.record({ manual_confirm: true });
    const start = world.save();
    play(world, 300, 99);
    world.restore(start);
    play(world, 40);
    recorder.confirm(25);
    recorder.confirm(10);
    world.get_characters()[0].jump();
    expect(recorder.finish()).toEqual((await recordStraight(25)).replay);
  });

  test("with manual_confirm drops its guesses for another world's snapshot", async () => {
    const [world, server] = [await createGame(), await createGame()];
    const recorder = world.record({ manual_confirm: true });
    play(world, 20);
    recorder.confirm(12);
    play(server, 30, 2);
    world.restore(server.save());
    const hashes = play(world, 5);
    recorder.confirm(33);
    expect(await verify_replay(recorder.finish())).toEqual(verified(12 + 3, hashes[2]));
  });
});

describe('a streamed recording', () => {
  async function stream() {
    const world = await createGame();
    const recorder = world.record({ rollback_ticks: 3, keyframe_ticks: 25 });
    const hashes = [world.hash()];
    const pieces = [recorder.take()];
    for (let round = 0; round < 6; round++) {
      hashes.push(...play(world, 10));
      pieces.push(recorder.take());
      expect(recorder.take()).toHaveLength(0);
    }
    return { hashes, pieces, whole: join([...pieces, recorder.finish()]) };
  }

  test('joins up to a replay', async () => {
    const { hashes, whole } = await stream();
    expect(await verify_replay(whole)).toEqual(verified(60, hashes[60]));
    expect(await recover_replay(whole)).toEqual({ replay: whole, ticks: 60, lost_bytes: 0 });
    expect(await recover_replay(join([whole, whole]))).toEqual({ replay: whole, ticks: 60, lost_bytes: whole.length });
  });

  test('that is never finished is refused, and recovers every final step', async () => {
    const { hashes, pieces } = await stream();
    await expectRejection(verify_replay(join(pieces)), 'damaged_data', 'cut short');
    const { replay, ...rest } = await recover_replay(join(pieces));
    expect(rest).toEqual({ ticks: 57, lost_bytes: 0 });
    expect(await verify_replay(replay)).toEqual(verified(57, hashes[57]));
  });

  test('that is cut, flipped or zeroed anywhere recovers up to the last whole chunk', async () => {
    const { hashes, whole } = await stream();
    let [end, ticks] = [8, 0];
    for (const [index, { kind, contents }] of storedChunksOf(whole).entries()) {
      const next = end + 12 + contents.length;
      for (const at of [end, end + 4, end + 9, (end + next) >> 1, next - 2]) {
        for (const broken of [whole.slice(0, at), whole.with(at, whole[at] ^ 4), whole.slice().fill(0, at)]) {
          if (index === 0) await expectRejection(recover_replay(broken), 'damaged_data');
          else {
            const { replay, ...rest } = await recover_replay(broken);
            expect(rest).toEqual({ ticks, lost_bytes: broken.length - end });
            expect(await verify_replay(replay)).toEqual(verified(ticks, hashes[ticks]));
          }
        }
      }
      end = next;
      if (kind === CHUNK.packed) ticks += viewOf(contents).getUint32(0, true);
    }
    expect(ticks).toBe(60);
  });
});

describe('the documented format', () => {
  test('unpacks, by another reader, to a replay that verifies', async () => {
    const { world } = await createSample();
    const recorder = world.record({ rollback_ticks: 0 });
    const random = new Random(1);
    for (let round = 0; round < 5; round++) {
      giveEveryCommand(world, random);
      play(world, 7);
    }
    const replay = recorder.finish();
    expect(storedChunksOf(replay).map(({ kind }) => kind)).toContain(CHUNK.packed);
    expect(await verify_replay(fileOf(replay, chunksOf(replay)))).toEqual(verified(45, world.hash()));
  });

  test('has every hash, and keyframes that are the snapshots of their ticks', async () => {
    const world = await createGame();
    const first = world.save();
    const recorder = world.record({ keyframe_ticks: 20 });
    const hashes = play(world, 19);
    world.add_body({ shape: hullAt(1) });
    hashes.push(...play(world, 1));
    const replay = recorder.finish();
    const stored = entriesOf(chunksOf(replay)).map((entry) => viewOf(entry).getBigUint64(0, true));
    expect(stored).toEqual([...hashes, world.hash()].map((hash) => BigInt(`0x${hash}`)));
    const keyframes = storedChunksOf(replay).filter(({ kind }) => kind === CHUNK.keyframe);
    expect(keyframes.map(({ contents }) => snapshotOf(contents, first))).toEqual([world.save()]);
  });

  test('holds a tick with more repeats than a chunk may have', async () => {
    const world = await create_world();
    const ids = Array.from({ length: 100 }, (_, x) => world.add_character({ position: [2 * x, 0, 0] }).id);
    const recorder = world.record();
    const moves = new Float32Array(2 * ids.length).fill(0.5);
    for (let round = 0; round < 600; round++) world.set_inputs({ ids, moves });
    world.step();
    expect(await verify_replay(recorder.finish())).toEqual(verified(1, world.hash()));
  });
});

test('bad options are refused, and start no recording', async () => {
  const world = await createGame();
  expectRefusal(() => world.record(bad({ rollback: 3 })), 'unknown_option', "Did you mean 'rollback_ticks'");
  expectRefusal(() => world.record({ rollback_ticks: -1 }), 'out_of_range');
  expectRefusal(() => world.record({ keyframe_ticks: 0 }), 'out_of_range');
  expectRefusal(() => world.record({ manual_confirm: true, rollback_ticks: 3 }), 'conflicting_options');
  expectRefusal(() => world.record().confirm(1.5), 'invalid_value');
});
