import { execFile, spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { create_world, verify_replay, type World, type WorldEvent } from 'surefoot';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Result } from '../../src/cli/verify-file.js';
import { createGame, giveInput, play } from '../replay/game.js';
import { withMoveReversed } from '../storage/files.js';
import { COMMAND, callCommand } from './command.js';

const folder = mkdtempSync(join(tmpdir(), 'surefoot-replays-'));
const onWindows = process.platform === 'win32';

const surefoot = (...words: string[]) => callCommand(folder, words);

function put(name: string, bytes: Uint8Array | string): void {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), bytes);
}

/** Records from tick `from` to tick `to`, and lets `meddle` act ahead of each step. */
async function record(name: string, from: number, to: number, meddle?: (world: World) => unknown) {
  const world = await createGame();
  play(world, from);
  const recorder = world.record({ keyframe_ticks: 20 });
  const events: WorldEvent[] = [];
  while (world.tick < to) {
    giveInput(world);
    meddle?.(world);
    events.push(...world.step());
  }
  put(name, recorder.finish());
  return { world, events, replay: recorder.finish() };
}

let good: Awaited<ReturnType<typeof record>>;
beforeAll(async () => {
  put('level', (await createGame()).serialize());
  good = await record('runs/good', 0, 60);
  put('runs/cut', good.replay.subarray(0, -30));
  put('runs/.hidden', 'not a replay');
  put('runs/week 1/forged', withMoveReversed(good.replay, 16));
  const hurt = await record(
    'runs/week 1/hurt',
    0,
    60,
    (world) => world.tick === 30 && world.get_character(2)?.set_health(50),
  );
  await record('runs/week 1/late', 10, 60);
  await record('short', 0, 45);
  put('good.world', good.world.serialize());
  put('hurt.snapshot', hurt.world.save());
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

describe('surefoot verify', () => {
  test('goes through folders in order, past a bad file, and exits with the worst', async () => {
    const { status, stdout, stderr } = await surefoot('verify', 'runs', 'absent', '--jobs', '2');
    const judged = 'judged only the hashes, not how it was played';
    expect(stdout.split('\n').map((line) => line.replaceAll('\\', '/').replace(/[0-9a-f]{16}/g, 'HASH'))).toEqual([
      `runs/good: verified: 60 ticks, ending on hash HASH; ${judged} (0 commands are not input)`,
      'runs/week 1/forged: mismatch at tick 17: recorded HASH, simulated HASH',
      `runs/week 1/hurt: verified: 60 ticks, ending on hash HASH; ${judged} (1 command is not input)`,
      `runs/week 1/late: verified: 50 ticks, ending on hash HASH; ${judged} (0 commands are not input)`,
      '3 verified, 1 mismatch, 0 refused, 2 unreadable',
      '',
    ]);
    expect(stderr).toMatch(
      /^surefoot: cannot verify 'runs.cut': .*damaged_data\)\nsurefoot: cannot read 'absent'.*\n$/,
    );
    expect(status).toBe(2);
  });

  test('for a leaderboard, as JSON', async () => {
    const { status, stdout, stderr } = await surefoot(
      'verify',
      'runs/week 1',
      'runs/good',
      '--world',
      'level',
      '--inputs-only',
      '--players=1,2',
      '--json',
    );
    expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
    expect(JSON.parse(stdout)).toMatchObject({
      ...{ verified: 1, mismatch: 1, refused: 2, unreadable: 0 },
      results: [
        { status: 'mismatch', ticks: 16, mismatch: { tick: 17 } },
        {
          status: 'refused',
          error: { code: 'not_an_input', message: expect.stringContaining('set_health() for id 2') },
        },
        { status: 'refused', error: { code: 'start_differs', message: expect.stringContaining('tick is 10, not 0') } },
        { file: 'runs/good', status: 'verified', ticks: 60, hash: good.world.hash() },
      ],
    });
  });

  test('gives up on a file that is out of time, and goes on to the next', async () => {
    const { verifyInPool } = await import('../../dist/cli/verify-pool.js');
    const results: Result[] = [];
    const files = ['short', 'runs/good'].map((name) => join(folder, name));
    // No thread can even start in a millisecond.
    await verifyInPool(files, {}, { jobs: 1, timeout: 0.001 }, (result) => results.push(result));
    expect(results).toMatchObject(files.map((file) => ({ file, status: 'unreadable', error: { code: 'timeout' } })));
  });

  test('shows progress on a terminal, and keeps it out of the results', () => {
    const asTerminal = 'data:text/javascript,process.stderr.isTTY=true';
    const words = ['--import', asTerminal, COMMAND, 'verify', 'short', 'runs/good', '--json'];
    const { stdout, stderr } = spawnSync(process.execPath, words, { cwd: folder, encoding: 'utf8' });
    expect(stderr).toMatch(/\d+% {2}\d of 2 files/);
    expect(JSON.parse(stdout)).toMatchObject({ verified: 2 });
  });

  test.skipIf(onWindows)('verifies files side by side, by default one for each core', async () => {
    expect((await surefoot('verify', '--help')).stdout).toMatch(
      new RegExp(`at once\\s+\\(default:\\s+${availableParallelism()}\\)`),
    );
    spawnSync('mkfifo', ['first', 'second'], { cwd: folder });
    // The first pipe is only filled once the second has been read, so one thread alone would wait for ever.
    const feeder = spawn('sh', ['-c', 'cat short >second; cat short >first'], { cwd: folder });
    onTestFinished(() => void feeder.kill());
    const words = [COMMAND, 'verify', 'first', 'second', '--jobs', '2', '--json'];
    const options = { cwd: folder, timeout: 100_000, killSignal: 'SIGKILL' } as const;
    const { stdout } = await promisify(execFile)(process.execPath, words, options);
    expect(JSON.parse(stdout)).toMatchObject({ verified: 2 });
  });

  test('a bad --world is not held against the replays', async () => {
    expect(await surefoot('verify', 'short', '--world', 'short')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^surefoot: cannot start from 'short': This is not a serialized world/),
    });
  });

  test.skipIf(onWindows)('refuses what is too large, too long, or could never end', async () => {
    put('odd/huge\u001b', '');
    truncateSync(join(folder, 'odd/huge\u001b'), 2 ** 31);
    symlinkSync('.', join(folder, 'odd/circle'));
    spawnSync('mkfifo', [join(folder, 'odd/pipe')]);
    const { status, stdout } = await surefoot('verify', 'odd', 'runs/good', 'short', '--max-ticks', '59', '--json');
    expect(stdout).not.toContain('\u001b');
    const results = (JSON.parse(stdout).results as Result[]).map((one) => [one.file, 'error' in one && one.error.code]);
    expect(results).toEqual([
      ['odd/circle', 'unreadable_file'],
      ['odd/pipe', 'unreadable_file'],
      ['odd/huge\u001b', 'limit_exceeded'],
      ['runs/good', 'limit_exceeded'],
      ['short', false],
    ]);
    expect(status).toBe(2);
  });

  test.skipIf(onWindows)('reads a pipe that is named, up to the limit', () => {
    const script = 'cat short | "$@"; yes | "$@"';
    const words = [process.execPath, COMMAND, 'verify', '/dev/stdin', '--max-bytes', '1000000'];
    const { stdout, stderr } = spawnSync('sh', ['-c', script, 'sh', ...words], { cwd: folder, encoding: 'utf8' });
    expect([stdout, stderr]).toEqual([
      expect.stringMatching(/^verified: 45 /),
      expect.stringMatching(/limit_exceeded/),
    ]);
  });
});

describe('surefoot inspect', () => {
  const tableOf = (csv: string) => {
    const [header, ...rows] = csv
      .trimEnd()
      .split('\n')
      .map((line) => line.split(','));
    return rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])));
  };

  test('summarises', async () => {
    const events: Record<string, number> = {};
    for (const { type } of good.events) events[type] = (events[type] ?? 0) + 1;
    expect(JSON.parse((await surefoot('inspect', 'runs/good', '--json')).stdout)).toMatchObject({
      ...{ bytes: good.replay.length, tick_rate: 60, up: 'z', start_tick: 0, ticks: 60, seconds: 1, keyframes: 3 },
      commands: { 'character.set_move': 120, 'character.jump': 2 },
      characters: { start: 2, end: 2 },
      events: { ...events, jumped: 2 },
      verdict: { ok: true, hash: good.world.hash() },
    });
    expect(await surefoot('inspect', 'runs/week 1/forged')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^length +60 ticks, 1.00 s, from tick 0$.*^verdict +mismatch at tick 17/ms),
    });
  });

  test('counts a restore once, with the geometry that it brings', async () => {
    const world = await create_world();
    const recorder = world.record({ rollback_ticks: 0 });
    world.add_body({ shape: { type: 'hull', points: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1] } });
    const saved = world.save();
    world.step();
    world.restore(saved);
    put('jump', recorder.finish());
    const { commands } = JSON.parse((await surefoot('inspect', 'jump', '--json')).stdout);
    expect(commands).toEqual({ 'world.add_body': 1, 'world.restore': 1 });
  });

  test('exports the events that the game saw', async () => {
    expect(JSON.parse((await surefoot('inspect', 'runs/good', '--events', '--json')).stdout)).toEqual(good.events);
    const asText = good.events.map((event) =>
      Object.fromEntries(Object.entries(event).map(([key, value]) => [key, String(value)])),
    );
    expect(tableOf((await surefoot('inspect', 'runs/good', '--events')).stdout)).toMatchObject(asText);
  });

  test('exports which prop an event is of, and the modes of a change', async () => {
    const world = await create_world();
    const shape = { type: 'sphere', radius: 1 } as const;
    world.add_body({ id: 3, shape, trigger: true });
    world.add_body({ id: 7, shape, motion: { type: 'dynamic' } });
    const recorder = world.record();
    world.add_character({ position: [9, 0, 0] }).set_mode('fly');
    world.step();
    put('flight', recorder.finish());
    expect(tableOf((await surefoot('inspect', 'flight', '--events')).stdout)).toMatchObject([
      { type: 'trigger_enter', body: '3', prop: '7' },
      { type: 'mode_changed', character: '1', mode: 'fly', previous: 'walk' },
    ]);
  });

  test("exports a fall that follows the formula, in the world's own axes", async () => {
    const world = await create_world({ up: 'y' });
    world.add_body({ shape: { type: 'sphere', radius: 1 }, position: [9, 0, 0] });
    world.add_character({ position: [1, 100, 2] });
    const recorder = world.record();
    for (let tick = 0; tick < 25; tick++) world.step();
    put('fall', recorder.finish());
    const [body, ...rows] = tableOf((await surefoot('inspect', 'fall', '--trajectories', '--every', '10')).stdout);
    expect(body).toMatchObject({ tick: '0', object: 'body', x: '9', qw: '1', vx: '' });
    expect(rows.map(({ tick }) => Number(tick))).toEqual([0, 10, 20, 25]);
    for (const { tick, y, z, vy, ground_state } of rows) {
      const steps = Number(tick);
      expect(Number(y)).toBeCloseTo(100 - (18 * steps * (steps + 1)) / 2 / 3600, 4);
      expect(Number(vy)).toBeCloseTo((-18 * steps) / 60, 4);
      expect([z, ground_state]).toEqual(['2', 'air']);
    }
  });

  test('ends a table at a mismatch, and says so', async () => {
    const { status, stdout, stderr } = await surefoot('inspect', 'runs/week 1/forged', '--trajectories', '--json');
    expect([status, JSON.parse(stdout).at(-1).tick]).toEqual([1, 16]);
    expect(stderr).toContain('At tick 17 ');
  });
});

describe('surefoot diff', () => {
  test.each([
    [
      'runs/good',
      'runs/week 1/hurt',
      1,
      "they part at tick 31: character 2: health is 100 in 'runs/good' and 50 in 'runs/week 1/hurt'",
    ],
    [
      'good.world',
      'hurt.snapshot',
      1,
      "they part at tick 60: character 2: health is 100 in 'good.world' and 50 in 'hurt.snapshot'",
    ],
    ['runs/week 1/late', 'runs/good', 0, 'the same at tick 60'],
    ['runs/good', 'good.world', 0, 'the same at tick 60'],
    ['runs/good', 'short', 1, "the same up to tick 45, where 'short' ends"],
  ])('of %s and %s', async (first, second, status, line) => {
    expect(await surefoot('diff', first, second)).toMatchObject({ status, stdout: `${line}\n`, stderr: '' });
  });

  test('names a changed input, and the replay that is not true', async () => {
    const { difference, ...rest } = JSON.parse(
      (await surefoot('diff', 'runs/good', 'runs/week 1/forged', '--json')).stdout,
    );
    expect(difference).toEqual({
      object: 'character',
      id: 1,
      field: 'move.x',
      first: -difference.second,
      second: expect.any(Number),
    });
    expect(rest).toMatchObject({ same: false, tick: 17, mismatches: [{ file: 'runs/week 1/forged', tick: 17 }] });
  });

  test('names the file that is damaged', async () => {
    const snapshot = good.world.save();
    put('flipped', snapshot.with(200, snapshot[200] ^ 1));
    expect(await surefoot('diff', 'good.world', 'flipped')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^surefoot: cannot compare 'flipped': .*checksum/),
    });
  });
});

test('surefoot recover writes a replay that verifies, and replaces a file only if forced', async () => {
  expect(await surefoot('recover', 'runs/cut', 'saved')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^recovered 60 ticks/),
  });
  expect((await verify_replay(readFileSync(join(folder, 'saved')))).hash).toBe(good.world.hash());
  expect(await surefoot('recover', 'short', 'saved')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--force'),
  });
  expect((await surefoot('recover', 'short', 'saved', '--force')).status).toBe(0);
  expect(readFileSync(join(folder, 'saved'))).toEqual(readFileSync(join(folder, 'short')));
  expect(await surefoot('recover', 'runs/cut', 'runs/cut', '--force')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('this command reads it'),
  });
});
