import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type FileHandle, link, open } from 'node:fs/promises';
import { join } from 'node:path';
import { recover_replay, verify_replay } from 'surefoot';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ReplayFile, stemFor } from '../../src/colyseus/replay-file.js';
import { createArena } from '../net/arena.js';
import { temporaryFolder, until } from './processes.js';

vi.mock('node:fs/promises', { spy: true });

const FULL = new Error('The disk is full.');

/** Starts a replay. All are of the same room in the same second. */
async function start(folder: string) {
  vi.useFakeTimers({ toFake: ['Date'], now: 0 });
  const { world } = await createArena();
  const errors: unknown[] = [];
  const file = await ReplayFile.open(stemFor(folder, 'room'), 'replay', world.record({ rollback_ticks: 0 }), (error) =>
    errors.push(error),
  ).finally(vi.useRealTimers);
  const run = (ticks: number): void => {
    for (let tick = 0; tick < ticks; tick++) world.step();
    file.flush();
  };
  return { file, run, errors };
}

/** From now on a write gets half of its bytes out, and fails. */
async function fillDisk() {
  const probe = await open(join(temporaryFolder(), 'probe'), 'w');
  await probe.close();
  const spy = vi.spyOn(Object.getPrototypeOf(probe), 'appendFile');
  spy.mockImplementation(async function (this: FileHandle, bytes: Uint8Array) {
    await this.write(bytes.subarray(0, bytes.length >> 1));
    throw FULL;
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}

const ticksOf = async (path = ''): Promise<number | false> => {
  const { ok, ticks } = await verify_replay(readFileSync(path));
  return ok && ticks;
};

test.each([true, false])('no replay takes the place of another file (hard links: %s)', async (hasLinks) => {
  if (!hasLinks) vi.mocked(link).mockRejectedValue(Object.assign(new Error('no links'), { code: 'EPERM' }));
  onTestFinished(() => void vi.mocked(link).mockReset());
  const folder = temporaryFolder();
  const [first, second] = [await start(folder), await start(folder)];
  first.run(1);
  second.run(2);
  const paths = [await first.file.finish(), await second.file.finish()];
  const third = await start(folder);
  third.run(3);
  const other = join(folder, '19700101T000000Z-room.3.replay');
  writeFileSync(other, 'mine');
  paths.push(await third.file.finish());
  expect(await Promise.all(paths.map(ticksOf))).toEqual([1, 2, 3]);
  expect([readFileSync(other, 'utf8'), readdirSync(folder).length]).toEqual(['mine', 4]);
});

test('a replay can be recovered from the moment that its room starts', async () => {
  const folder = temporaryFolder();
  const { file } = await start(folder);
  const { replay } = await recover_replay(readFileSync(join(folder, readdirSync(folder)[0])));
  expect(await verify_replay(replay)).toMatchObject({ ok: true, ticks: 0 });
  await file.finish();
});

test('a replay whose start cannot be written leaves no file', async () => {
  const folder = temporaryFolder();
  await fillDisk();
  await expect(start(folder)).rejects.toBe(FULL);
  expect(readdirSync(folder)).toEqual([]);
});

test('a disk that is full for a while is reported once, and costs no tick', async () => {
  const { file, run, errors } = await start(temporaryFolder());
  const disk = await fillDisk();
  run(10);
  run(10);
  await until('both writes have failed', () => disk.mock.settledResults[1]?.type === 'rejected');
  disk.mockRestore();
  run(10);
  expect([await ticksOf(await file.finish()), errors]).toEqual([30, [FULL]]);
});

test('a disk that stays full leaves an unfinished file, of which all that was written can be recovered', async () => {
  const folder = temporaryFolder();
  const { file, run, errors } = await start(folder);
  const path = join(folder, readdirSync(folder)[0]);
  const { length } = readFileSync(path);
  run(10);
  await until('the file grows', () => readFileSync(path).length > length);
  await fillDisk();
  run(10);
  expect([await file.finish(), errors, path.endsWith('.partial')]).toEqual([undefined, [FULL], true]);
  expect(await recover_replay(readFileSync(path))).toMatchObject({ ticks: 10 });
});
