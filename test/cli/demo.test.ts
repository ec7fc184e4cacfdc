import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { create_world } from 'surefoot';
import { afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { findAttractions, loadDemoLevel } from '../../src/cli/attractions.js';
import { Crowd, placeOf } from '../../src/cli/crowd.js';
import { withMoveReversed } from '../storage/files.js';
import { COMMAND, callCommand, type Outcome, spawnCommand } from './command.js';

const onWindows = process.platform === 'win32';

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'surefoot-cli-'));
});
afterEach(() => rmSync(folder, { recursive: true, force: true }));

const surefoot = (...words: string[]) => callCommand(folder, words);

function hashIn({ stdout }: Outcome): string {
  return /^hash +([0-9a-f]{16})$/m.exec(stdout)?.[1] ?? expect.fail(`no hash in: ${stdout}`);
}

/** Exit status 2, one line that says why, and no other output. */
function expectRefusal({ status, stdout, stderr }: Outcome, reason: string | RegExp): void {
  expect(stderr).toMatch(/^surefoot: \P{Control}+\n$/u);
  expect(stderr).toMatch(reason);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
}

describe('surefoot demo', () => {
  test('simulates, reports and records a replay that verifies', async () => {
    const demo = spawnCommand(folder, ['demo', '--record', 'ride.replay']);
    expect(demo).toMatchObject({ status: 0, stderr: '' });
    expect(demo.stdout).toMatch(/^riders +1,000\nticks +600\nspeed +\d+\.\d\d µs per character-tick/m);
    expect(demo.stdout).toMatch(/^events +crush [\d,]+, jumped [\d,]+, landed [\d,]+, left_ground [\d,]+$/m);
    const bytes = readFileSync(join(folder, 'ride.replay')).length;
    expect(demo.stdout).toContain(`${bytes.toLocaleString('en-US')} bytes, verified`);
    expect(readdirSync(folder)).toEqual(['ride.replay']);

    expect(await surefoot('verify', 'ride.replay')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`verified: 600 ticks, ending on hash ${hashIn(demo)}; judged only the hashes`),
      stderr: '',
    });
  });

  test('gives the same hash on every run, and writes no file unless asked', () => {
    const [first, second, longer] = ['20', '20', '21'].map((ticks) =>
      hashIn(spawnCommand(folder, ['demo', '--ticks', ticks])),
    );
    expect(second).toBe(first);
    expect(longer).not.toBe(first);
    expect(readdirSync(folder)).toEqual([]);
  });

  test.each([
    ['missing/ride.replay', /no such file or directory/],
    ['file/ride.replay', /not a directory|no such file/],
    ['.', /it is a folder/],
    ['new/', /it is a folder/],
    ['', /the name is empty/],
    ['x'.repeat(300), /cannot write/],
  ])('refuses unwritable path %# before it simulates', async (path, reason) => {
    writeFileSync(join(folder, 'file'), '');
    expectRefusal(await surefoot('demo', '--record', path), reason);
    expect(readdirSync(folder)).toEqual(['file']);
  });

  test('leaves an older file as it was when it is interrupted', async () => {
    writeFileSync(join(folder, 'ride.replay'), 'older');
    const words = [COMMAND, 'demo', '--ticks', '36000', '--record', 'ride.replay', '--force'];
    const child = spawn(process.execPath, words, { cwd: folder });
    await once(child.stdout, 'data');
    child.kill('SIGINT');
    await once(child, 'close');
    expect(readdirSync(folder)).toEqual(['ride.replay']);
    expect(readFileSync(join(folder, 'ride.replay'), 'utf8')).toBe('older');
  });

  test.skipIf(onWindows)('leaves an older file as it was when the write fails half way', () => {
    writeFileSync(join(folder, 'ride.replay'), 'older');
    const words = [process.execPath, COMMAND, 'demo', '--ticks', '1', '--record', 'ride.replay', '--force'];
    const result = spawnSync('sh', ['-c', 'ulimit -f 8 && exec "$@"', 'sh', ...words], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect(result).toMatchObject({ status: 2, stderr: "surefoot: cannot write 'ride.replay': file too large\n" });
    expect(readdirSync(folder)).toEqual(['ride.replay']);
    expect(readFileSync(join(folder, 'ride.replay'), 'utf8')).toBe('older');
  });

  test.skipIf(onWindows)('replaces the file behind a link, not the link', async () => {
    writeFileSync(join(folder, 'ride.replay'), 'older');
    symlinkSync('ride.replay', join(folder, 'latest'));
    expect((await surefoot('demo', '--ticks', '1', '--record', 'latest', '--force')).status).toBe(0);
    expect(lstatSync(join(folder, 'latest')).isSymbolicLink()).toBe(true);
    expect((await surefoot('verify', 'ride.replay')).status).toBe(0);
  });
});

test.each(['demo', 'run a.json'])('%s replaces a file only if forced, and says so before it runs', async (command) => {
  writeFileSync(join(folder, 'a.json'), '{ "version": 1 }');
  writeFileSync(join(folder, 'notes'), 'older');
  const words = [...command.split(' '), '--ticks', '1', '--record', 'notes'];
  expectRefusal(await surefoot(...words), /'notes': it exists already.*--force/);
  expect(readFileSync(join(folder, 'notes'), 'utf8')).toBe('older');
  expect((await surefoot(...words, '--force')).status).toBe(0);
  expect(readFileSync(join(folder, 'notes'), 'utf8')).toMatch(/^SFRP/);
  expect(readdirSync(folder)).toEqual(['a.json', 'notes']);
});

describe("the demo's level", () => {
  test('keeps its riders, and they use every body', async () => {
    const level = await loadDemoLevel();
    const { world } = level;
    const floorReach = -level.get_body('hills').get_position().x;
    const crowd = new Crowd(world, findAttractions(level));
    const used = new Set<number | undefined>();
    for (let tick = 0; tick < 1200; tick++) {
      crowd.steer(tick);
      for (const event of world.step()) used.add(event.body);
    }
    expect(world.get_bodies().filter((body) => !used.has(body.id))).toEqual([]);
    const strays = crowd.riders.filter((rider) => {
      const { x, y, z } = placeOf(rider);
      return Math.max(Math.abs(x), Math.abs(y)) > floorReach || z < -1 || z > 7;
    });
    expect(strays.map((rider) => [rider.attraction.name, placeOf(rider)])).toEqual([]);
  });

  test('is scripted without arithmetic that differs between engines', () => {
    for (const file of ['attractions.ts', 'stroll.ts', 'crowd.ts', 'random.ts']) {
      const source = readFileSync(new URL(`../../src/cli/${file}`, import.meta.url), 'utf8');
      expect(source).not.toMatch(/Math\.(?!abs|min|max)\w+\(| \*\* |\bDate\b|\bperformance\b/);
    }
  });
});

describe('surefoot verify', () => {
  let replay: Uint8Array;
  let serialized: Uint8Array;
  beforeAll(async () => {
    const world = await create_world();
    const player = world.add_character({ position: [0, 0, 5] });
    const recorder = world.record();
    for (let tick = 0; tick < 30; tick++) {
      player.set_move(1, 0);
      world.step();
    }
    replay = recorder.finish();
    serialized = world.serialize();
  });

  test('names the tick of a changed input, and exits with 1', () => {
    writeFileSync(join(folder, 'given'), withMoveReversed(replay, 16));
    expect(spawnCommand(folder, ['verify', 'given'])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^mismatch at tick 17: recorded [0-9a-f]{16}, simulated [0-9a-f]{16}\n$/),
      stderr: '',
    });
  });

  test('refuses a missing file and an empty folder', async () => {
    mkdirSync(join(folder, 'replays'));
    expectRefusal(await surefoot('verify', 'nothing'), "cannot read 'nothing': no such file or directory");
    expectRefusal(await surefoot('verify', 'replays'), "cannot read 'replays': it has no files");
  });

  test.each<[string, () => Uint8Array | string, RegExp]>([
    ['an empty file', () => '', /it is empty.*wrong_format/],
    ['text', () => 'These words are no replay. '.repeat(10), /wrong_format/],
    ['a serialized world', () => serialized, /wrong_format/],
    ['a cut replay', () => replay.subarray(0, replay.length - 9), /damaged_data/],
    ['a changed bit', () => replay.map((byte, at) => (at === replay.length >> 1 ? byte ^ 1 : byte)), /damaged_data/],
  ])('refuses %s', async (_, contents, reason) => {
    writeFileSync(join(folder, 'given'), contents());
    const result = await surefoot('verify', 'given');
    expectRefusal(result, reason);
    expect(result.stderr).toContain("cannot verify 'given'");
  });
});

describe('usage', () => {
  test('--version is that of the package', async () => {
    const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
    expect(await surefoot('--version')).toMatchObject({ status: 0, stdout: `${version}\n` });
  });

  test.each([
    [['--help'], /demo.*verify/s],
    [['demo', '--help'], /--record.*--ticks/s],
    [['verify', '--help'], /Exit status/],
  ])('%j explains itself', async (words, text) => {
    expect(await surefoot(...words)).toMatchObject({ status: 0, stdout: expect.stringMatching(text), stderr: '' });
  });

  test('no command is bad usage, and shows the commands', async () => {
    expect(await surefoot()).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(/demo.*verify/s) });
  });

  test.each([
    [['dmeo'], /unknown command 'dmeo' \(Did you mean demo\?\)/],
    [['demo', '--fast'], /unknown option '--fast'/],
    [['demo', '--record'], /argument missing/],
    [['verify'], /missing required argument/],
    [['inspect', 'one', 'two'], /too many arguments/],
  ])('%j is refused', async (words, reason) => expectRefusal(await surefoot(...words), reason));

  test.each([
    'demo --record --force',
    'demo --record -',
    'run a.obj --record --json',
    'run a.obj --exclude --json',
    'run a.obj --root --json',
    'verify a --world --json',
  ])('%s lacks a value, and makes no file', async (words) => {
    expectRefusal(await surefoot(...words.split(' ')), 'The value seems to be left out');
    expect(readdirSync(folder)).toEqual([]);
  });

  test('a value that starts with a dash can follow an equals sign', async () => {
    expect((await surefoot('demo', '--ticks', '1', '--record=-a')).status).toBe(0);
    expect(readdirSync(folder)).toEqual(['-a']);
  });

  test.each(['0', '-5', '1.5', '1e3', 'many', '', '36001'])('--ticks %j is refused', async (ticks) => {
    expectRefusal(await surefoot('demo', '--ticks', ticks), 'a whole number from 1 to 36000');
  });
});

describe.skipIf(onWindows)('control characters in what the user typed', () => {
  const name = 'é\u001b[2J\n\u009b\u202e';
  const shown = 'é\\u001b[2J\\u000a\\u009b\\u202e';

  test('are escaped in errors', async () => {
    expectRefusal(await surefoot(name), shown);
    expectRefusal(await surefoot('verify', name), shown);
    expectRefusal(await surefoot('demo', '--ticks', name), shown);
    expectRefusal(await surefoot('demo', '--record', `${name}/ride.replay`), shown);
  });

  test('are escaped in the report, and kept in the name of the file', async () => {
    expect((await surefoot('demo', '--ticks', '1', '--record', name)).stdout).toContain(`${shown}\n`);
    expect(readdirSync(folder)).toEqual([name]);
  });
});
