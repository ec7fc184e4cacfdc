import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { create_world, type ErrorCode, load_world, verify_replay, type WorldOptions } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { bad, expectRefusal, expectRejection } from '../api/refusals.js';
import { BOX, createSample, giveEveryCommand, HULL, readEverything } from '../api/sample.js';
import { Random } from '../support/random.js';
import {
  chunksOf,
  commandsOf,
  ENTRY_HEADER_BYTES,
  entriesOf,
  fileOf,
  hashOfSnapshot,
  storedChunksOf,
  viewOf,
  withMoveReversed,
} from './files.js';

const options: fc.Arbitrary<WorldOptions> = fc.record({
  tick_rate: fc.constantFrom(60, 144, 360),
  up: fc.constantFrom('z', 'y'),
});
const forAnyGame = (check: (given: WorldOptions, seed: number) => Promise<void>) =>
  fc.assert(fc.asyncProperty(options, fc.nat(), check), { seed: 1, numRuns: 15, includeErrorInReport: true });

/** Five ticks with one `set_move` each, begun at tick 3, and one more `set_move` after them. */
async function createSmall() {
  const world = await create_world();
  world.add_body({ shape: HULL });
  const player = world.add_character({ position: [0, 0, 1.2] });
  for (let tick = 0; tick < 3; tick++) world.step();
  const recorder = world.record();
  for (let tick = 0; tick < 5; tick++) {
    player.set_move(0.5, 0);
    world.step();
  }
  player.set_move(1, 0);
  return { world, snapshot: world.save(), serialized: world.serialize(), replay: recorder.finish() };
}

describe('round trips', () => {
  test('a loaded world has the same bytes, readings and future', () =>
    forAnyGame(async (given, seed) => {
      const { world, player } = await createSample(given);
      giveEveryCommand(world, new Random(seed));
      player.jump();
      const loaded = await load_world(world.serialize());
      expect(Buffer.compare(loaded.serialize(), world.serialize())).toBe(0);
      for (let round = 0; round < 4; round++) {
        expect(readEverything(loaded)).toEqual(readEverything(world));
        for (const each of [world, loaded]) giveEveryCommand(each, new Random(seed, round));
        expect([loaded.step(), loaded.hash()]).toEqual([world.step(), world.hash()]);
      }
    }));

  test('two overlapping recordings of every command verify', () =>
    forAnyGame(async (given, seed) => {
      const { world, player } = await createSample(given);
      const random = new Random(seed);
      const first = world.record();
      giveEveryCommand(world, random);
      player.jump();
      // Each round takes a step, rolls it back and takes it again. The first recording keeps one, and this both.
      const second = world.record({ rollback_ticks: 0 });
      giveEveryCommand(world, random);
      player.set_move(0, 1);
      expect(await verify_replay(first.finish())).toEqual({ ok: true, judged: 'hashes', ticks: 2, hash: world.hash() });
      for (let round = 0; round < 12; round++) giveEveryCommand(world, random);
      const replay = second.finish();
      expect(chunksOf(replay).length).toBeGreaterThan(2);
      expect(await verify_replay(replay)).toEqual({ ok: true, judged: 'hashes', ticks: 26, hash: world.hash() });
    }));

  test('reading, saving and recording change neither the hash nor the future', () =>
    forAnyGame(async (given, seed) => {
      const [{ world: watched }, { world: alone }] = [await createSample(given), await createSample(given)];
      for (let round = 0; round < 6; round++) {
        for (const each of [watched, alone]) giveEveryCommand(each, new Random(seed, round));
        const hash = watched.hash();
        readEverything(watched);
        watched.save();
        watched.serialize();
        watched.record();
        expect(watched.hash()).toBe(hash);
        expect(watched.step()).toEqual(alone.step());
      }
      expect(watched.hash()).toBe(alone.hash());
    }));

  test('a replay holds removed geometry, which a restore while recording can name', async () => {
    const { world, still } = await createSample();
    const saved = world.save();
    still.remove();
    const recorder = world.record();
    world.restore(saved);
    world.step();
    expect(await verify_replay(recorder.finish())).toEqual({
      ok: true,
      judged: 'hashes',
      ticks: 1,
      hash: world.hash(),
    });
  });

  test('a recording of nothing verifies, and finishing it again gives the same', async () => {
    const world = await create_world();
    const recorder = world.record();
    const replay = recorder.finish().slice();
    expect(await verify_replay(replay)).toEqual({ ok: true, judged: 'hashes', ticks: 0, hash: world.hash() });
    world.step();
    expect(recorder.finish()).toEqual(replay);
  });

  test('disposing of a world ends its recordings, with the input that was waiting', async () => {
    const [disposed, kept] = [await createSample(), await createSample()];
    const recorders = [disposed.world.record(), disposed.world.record()];
    for (const { world, player } of [disposed, kept]) {
      world.step();
      player.jump();
    }
    disposed.world.dispose();
    for (const recorder of recorders) {
      expect(await verify_replay(recorder.finish())).toEqual({
        ok: true,
        judged: 'hashes',
        ticks: 1,
        hash: kept.world.hash(),
      });
    }
  });

  test('input that outgrows the queue in one tick is all recorded', async () => {
    const { world, player } = await createSample();
    const recorder = world.record();
    for (let count = 0; count < 5000; count++) player.add_velocity([0.001, 0, 0]);
    world.step();
    expect(await verify_replay(recorder.finish())).toEqual({
      ok: true,
      judged: 'hashes',
      ticks: 1,
      hash: world.hash(),
    });
  });

  test('bytes may be unaligned, a Buffer, a view, from another realm, or changed once passed', async () => {
    const { world, snapshot, serialized, replay } = await createSmall();
    const hash = world.hash();
    const forms = (bytes: Uint8Array) => [
      Uint8Array.of(0, ...bytes).subarray(1),
      Buffer.from(bytes),
      viewOf(bytes),
      bytes.slice().buffer,
      runInNewContext('Uint8Array.from(bytes)', { bytes }),
      runInNewContext('Uint8Array.from(bytes).buffer', { bytes }),
    ];
    for (const form of forms(snapshot)) world.restore(form);
    for (const form of forms(serialized)) expect((await load_world(form)).hash()).toBe(hash);
    for (const form of forms(replay)) expect((await verify_replay(form)).hash).toBe(hash);
    const verdict = verify_replay(replay);
    replay.fill(0);
    expect((await verdict).ok).toBe(true);
  });

  test('on_progress hears of every step, and what it throws comes out as it is', async () => {
    const { replay } = await createSmall();
    const heard: string[] = [];
    await verify_replay(replay, { on_progress: (done, total) => heard.push(`${done}/${total}`) });
    expect(heard).toEqual(['1/5', '2/5', '3/5', '4/5', '5/5']);
    await expect(verify_replay(replay, { on_progress: () => expect.fail('enough') })).rejects.toThrow('enough');
  });

  test('the checksums are the documented ones', async () => {
    const { world, snapshot, serialized, replay } = await createSmall();
    expect(hashOfSnapshot(snapshot)).toBe(BigInt(`0x${world.hash()}`));
    for (const file of [serialized, replay]) expect(fileOf(file, storedChunksOf(file))).toEqual(file);
  });
});

describe('a replay changed under right checksums', () => {
  test.each([
    [0, 4],
    [2, 6],
    [4, 8],
    [5, 8],
  ])('in the input of entry %i parts at tick %i', async (entry, tick) => {
    const { replay } = await createSmall();
    const recorded = viewOf(entriesOf(chunksOf(replay))[entry]).getBigUint64(0, true);
    const verdict = await verify_replay(withMoveReversed(replay, entry));
    const expected = recorded.toString(16).padStart(16, '0');
    expect(verdict).toMatchObject({ ok: false, ticks: entry, mismatch: { tick, expected, actual: verdict.hash } });
  });

  test('to hold a command that does not fit is damaged, and the step is named', async () => {
    const { replay } = await createSmall();
    const chunks = chunksOf(replay);
    viewOf(entriesOf(chunks)[2]).setUint32(ENTRY_HEADER_BYTES + 4, 99, true);
    await expectRejection(verify_replay(fileOf(replay, chunks)), 'damaged_data', 'after 2 of its 5 steps');
  });

  test('to lack a chunk, or have one out of place, is damaged', async () => {
    const { replay } = await createSmall();
    const [world, steps, end] = chunksOf(replay);
    const unknown = { ...steps, kind: 9 };
    for (const chunks of [
      [],
      [world],
      [world, steps],
      [steps, end],
      [world, end, steps],
      [world, world, end],
      [world, unknown, end],
      [world, { ...steps, kind: end.kind }],
    ]) {
      await expectRejection(verify_replay(fileOf(replay, chunks)), 'damaged_data');
    }
  });
});

test('a world that lacks its geometry or its snapshot is damaged', async () => {
  const { serialized } = await createSmall();
  const [{ kind, contents }] = chunksOf(serialized);
  const [geometry, restore] = commandsOf(contents.subarray(8));
  for (const commands of [[], [geometry], [restore], [restore, geometry]]) {
    const chunk = { kind, contents: Buffer.concat([contents.subarray(0, 8), ...commands]) };
    await expectRejection(load_world(fileOf(serialized, [chunk])), 'damaged_data', 'serialized world');
  }
});

describe.each(['snapshot', 'serialized', 'replay'] as const)('the reader of a %s', (kind) => {
  async function prepare() {
    const small = await createSmall();
    const read = {
      snapshot: async (bytes: Uint8Array) => small.world.restore(bytes),
      serialized: load_world,
      replay: verify_replay,
    }[kind];
    return {
      ...small,
      good: small[kind],
      refuse: (bytes: Uint8Array, code: ErrorCode, message?: string) => expectRejection(read(bytes), code, message),
    };
  }

  test('refuses every cut, every changed bit and added bytes, and changes nothing', async () => {
    const { world, good, refuse } = await prepare();
    world.step();
    const recorder = world.record();
    const untouched = world.record().finish();
    for (let at = 0; at < good.length; at++) {
      await refuse(good.subarray(0, at), at < 4 ? 'wrong_format' : 'damaged_data');
      for (let bit = 0; bit < 8; bit++) {
        await refuse(
          good.with(at, good[at] ^ (1 << bit)),
          at < 4 ? 'wrong_format' : at < 8 ? 'unsupported_version' : 'damaged_data',
        );
      }
    }
    for (const extra of [1, 8]) await refuse(Buffer.concat([good, new Uint8Array(extra)]), 'damaged_data');
    expect(recorder.finish()).toEqual(untouched);
  });

  test('names the other kinds of file, and their readers', async () => {
    const { snapshot, serialized, replay, refuse } = await prepare();
    if (kind !== 'snapshot') await refuse(snapshot, 'wrong_format', 'it is a snapshot, which world.restore() reads');
    if (kind !== 'serialized')
      await refuse(serialized, 'wrong_format', 'it is a serialized world, which load_world() reads');
    if (kind !== 'replay') await refuse(replay, 'wrong_format', 'it is a replay, which verify_replay() reads');
  });

  test('names the versions that it found', async () => {
    const { good, refuse } = await prepare();
    await refuse(good.with(4, 77).with(6, 99), 'unsupported_version', 'format 77 and rules 99; this release reads');
  });

  test('finds a buffer that was transferred away empty', async () => {
    const { good, refuse } = await prepare();
    const forms = [good, good.buffer, viewOf(good)];
    structuredClone(good.buffer, { transfer: [good.buffer] });
    for (const form of forms) await refuse(bad(form), 'wrong_format', 'it is empty');
  });
});

describe('a snapshot in another world', () => {
  test('needs the geometry that it names', async () => {
    const { world, snapshot } = await createSmall();
    const other = await create_world();
    other.add_body({ shape: BOX });
    const before = other.serialize();
    expectRefusal(() => other.restore(snapshot), 'missing_geometry');
    expect(other.serialize()).toEqual(before);
    other.add_body({ shape: HULL }).remove();
    other.restore(snapshot);
    expect(other.hash()).toBe(world.hash());
  });

  test.each<[WorldOptions, string]>([
    [{ tick_rate: 30 }, "tick_rate 30 and up 'z'"],
    [{ up: 'y' }, "tick_rate 60 and up 'y'"],
  ])('needs the same options, not %j', async (given, own) => {
    const { snapshot } = await createSmall();
    const other = await create_world(given);
    const hash = other.hash();
    expectRefusal(
      () => other.restore(snapshot),
      'world_options_differ',
      `tick_rate 60 and up 'z', but this one has ${own}`,
    );
    expect(other.hash()).toBe(hash);
  });
});
