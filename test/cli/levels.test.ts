import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { load_level, load_mesh } from 'surefoot/level';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { loadLevelFile } from '../../src/cli/level-file.js';
import { run } from '../../src/cli/run.js';
import { stroller } from '../../src/cli/stroll.js';
import { TickProgress } from '../../src/cli/tick-progress.js';
import { FLOOR, makeGltf } from '../level/scenes.js';
import { example, expectNear, SQUARE } from '../level/support.js';
import { callCommand } from './command.js';

const fromRoot = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const YARD = 'examples/levels/yard.json';

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'surefoot-run-'));
  cpSync(fromRoot('examples/levels'), join(folder, 'examples/levels'), { recursive: true });
});
afterEach(() => rmSync(folder, { recursive: true, force: true }));

const surefoot = (...words: string[]) => callCommand(folder, words);

test("the Blender guide's command works", async () => {
  const [, words] = /^npx surefoot (.*)$/m.exec(readFileSync(fromRoot('docs/blender.md'), 'utf8')) ?? [];
  const stdout = expect.stringMatching(/^bodies +14\nticks .*^player +from \[0, 0, 1\.2\] to /ms);
  expect(await surefoot(...words.split(' '), '--ticks', '30')).toMatchObject({ status: 0, stdout });
});

test('a glTF level with Y up is walked, scaled and verified, and its notes are printed as text', async () => {
  const hero = { name: 'He\u001b[2Jro', mesh: 'cube', skin: 0 } as const;
  writeFileSync(join(folder, 'a.glb'), makeGltf([FLOOR, hero], {}, { extras: { 'surefoot.world.up': 'y' } }).glb);
  const note = "a.glb: Skinned meshes are passed over: 'He\\u{1b}[2Jro'.";
  const options = ['a.glb', '--scale', '2'];
  expect((await surefoot('run', ...options, '--ticks', '9', '--record', 'a.replay')).stdout).toContain(`  ${note}\n`);
  const { notes, characters } = JSON.parse((await surefoot('run', ...options, '--ticks', '60', '--json')).stdout);
  expect(notes).toEqual([note]);
  // A second at 4 m/s, less the drop onto the floor.
  expect(characters[0].position[0] - characters[0].start[0]).toBeGreaterThan(3);
  const verified = await surefoot('verify', 'a.replay', '--world', ...options);
  expect(verified).toMatchObject({ status: 0, stderr: `surefoot: note: ${note}\n` });
});

test("the manual's level is the example, and its commands work", async () => {
  const page = readFileSync(fromRoot('docs/levels.md'), 'utf8');
  expect(/```json\n(.*?)```/s.exec(page)?.[1]).toBe(example('yard.json'));
  const results = [];
  for (const [, words] of page.matchAll(/^npx surefoot (.*)$/gm)) results.push(await surefoot(...words.split(' ')));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  const [mesh, level, verdict] = results.map(({ stdout }) => stdout);
  expect(mesh).toMatch(/^size +26 by 22 m, and 3 m high\n.*^player +from .*, on 'mesh'$/ms);
  // One second at 4 m/s, and then the lift's top at 3 m.
  expect(level).toMatch(/^player +from \[0, 0, 1\.2\] to \[4, 0, 4\.2\], on 'lift'$/m);
  expect(verdict).toContain(
    `verified: 600 ticks, ending on hash ${/^hash +(\w+)$/m.exec(level)?.[1]}; judged the start`,
  );

  writeFileSync(join(folder, 'examples/levels/yard.obj'), example('yard.obj').replace('v 16 0 10', 'v 17 0 10'));
  const refused = await surefoot('verify', 'yard.replay', '--world', YARD);
  expect(refused).toMatchObject({ status: 1, stdout: expect.stringMatching(/^refused: /) });
});

test('--json gives the result, and a mesh takes its options', async () => {
  const words = ['--json', '--ticks', '30', '--scale', '2', '--exclude', 'Raft', '--exclude', 'Ter*'];
  const report = JSON.parse((await surefoot('run', 'examples/levels/yard.obj', ...words)).stdout);
  expect(report).toMatchObject({
    bodies: 1,
    mesh: { triangles: 4, size: [52, 44, 0] },
    ticks: 30,
    events: { landed: 1 },
  });
  expect(report.characters).toMatchObject([{ id: 1, name: 'player', state: 'ground', ground: 1 }]);
  expectNear(report.characters[0].velocity, [4, 0, 0], 3);
});

test('a name stays text, and a character with no floor is pointed out', async () => {
  writeFileSync(join(folder, 'a.json'), JSON.stringify({ version: 1, characters: [{ name: '\u001b[2J' }] }));
  expect((await surefoot('run', 'a.json')).stdout).toMatch(
    /^\\u001b\[2J +from .*falling: is there ground under it\?$/m,
  );
});

test('a fault is one line with its place, and exit status 2', async () => {
  writeFileSync(join(folder, 'a.json'), '{ "version": 1,\n  "bodys": [] }');
  const stderr = "surefoot: a.json:2:3: The file has no option 'bodys'. Did you mean 'bodies'?\n";
  expect(await surefoot('run', 'a.json')).toMatchObject({ status: 2, stdout: '', stderr });
  expect(await surefoot('verify', 'a.replay', '--world', 'a.json')).toMatchObject({ status: 2, stdout: '', stderr });
});

test('a run that cannot be meant is refused, and no file changes', async () => {
  const [level, mesh] = [join(folder, YARD), join(folder, 'examples/levels/yard.obj')];
  await expect(run(level, { scale: 2 })).rejects.toThrow('--scale is for a model');
  for (const record of [level, mesh])
    await expect(run(level, { record, force: true })).rejects.toThrow('this command reads it');
  expect([level, mesh].map((path) => readFileSync(path, 'utf8'))).toEqual([example('yard.json'), example('yard.obj')]);
  truncateSync(mesh, 500_000_001);
  await expect(run(mesh, {})).rejects.toThrow('more than the limit of 500000000 bytes');
});

test('--root lets run and verify read beside the folder of a level', async () => {
  mkdirSync(join(folder, 'maps'));
  writeFileSync(
    join(folder, 'maps/a.json'),
    example('yard.json').replaceAll('yard.obj', '../examples/levels/yard.obj'),
  );
  for (const words of ['run maps/a.json --ticks 1 --record a', 'verify a --world maps/a.json']) {
    expect(await surefoot(...words.split(' '))).toMatchObject({ status: 2, stderr: expect.stringContaining('--root') });
    expect(await surefoot(...words.split(' '), '--root', '.')).toMatchObject({ status: 0, stderr: '' });
  }
});

test('a mesh is found in another letter case, and a folder is no mesh', async () => {
  const [level, mesh] = [join(folder, YARD), join(folder, 'examples/levels/yard.obj')];
  const hash = (await loadLevelFile(level)).world.hash();
  renameSync(mesh, mesh.replace('yard.obj', 'Yard.OBJ'));
  expect((await loadLevelFile(level)).world.hash()).toBe(hash);
  rmSync(mesh.replace('yard.obj', 'Yard.OBJ'));
  mkdirSync(mesh);
  await expect(loadLevelFile(level)).rejects.toThrow('it is not an ordinary file');
});

test('so is a folder, and an accent written as two letters', async () => {
  mkdirSync(join(folder, 'Art'));
  writeFileSync(join(folder, 'Art/Cafe\u0301.obj'), SQUARE);
  const level = join(folder, 'a.json');
  const name = (file: string) =>
    writeFileSync(level, JSON.stringify({ version: 1, bodies: [{ shape: { type: 'mesh', file } }] }));
  name('art\\caf\u00e9.obj');
  expect((await loadLevelFile(level)).bodies[0].options.shape).toEqual(await load_mesh(SQUARE));
  name('models/old/a.obj');
  await expect(loadLevelFile(level)).rejects.toThrow('there is no such file');
});

test('the walk about a mesh keeps going, and never leaves it', async () => {
  const level = await load_level(SQUARE);
  const player = level.get_character('player');
  const steer = stroller(level.world, player);
  let distance = 0;
  for (let tick = 0; tick < 1200; tick++) {
    steer();
    expect(level.world.step().filter(({ type }) => type === 'left_ground')).toEqual([]);
    distance += Math.hypot(player.get_velocity().x, player.get_velocity().y) / 60;
  }
  // Twenty seconds at 4 m/s, less the turns.
  expect(distance).toBeGreaterThan(60);
});

describe('progress', () => {
  function shown(isTTY: boolean, millisecondsPerTick: number): string {
    let [text, now] = ['', 0];
    const stream = { isTTY, columns: 80, write: (piece: string) => (text += piece) };
    const progress = new TickProgress(1200, stream as unknown as NodeJS.WriteStream, () => now);
    for (let tick = 1; tick <= 1200; tick++) {
      now = tick * millisecondsPerTick;
      progress.update(tick);
    }
    progress.stop();
    return text;
  }

  test('of a run goes to standard error, and leaves the JSON whole', () => {
    // Each look at the clock finds that a second has passed.
    const clock = 'data:text/javascript,let now = 0; performance.now = () => (now += 1000);';
    const words = ['--import', clock, fromRoot('dist/cli/main.js'), 'run', YARD, '--ticks', '12', '--json'];
    const { stdout, stderr } = spawnSync(process.execPath, words, { cwd: folder, encoding: 'utf8' });
    expect(stderr).toBe('5 of 12 ticks\n10 of 12 ticks\n');
    expect(JSON.parse(stdout).ticks).toBe(12);
  });

  test('is not shown on a short run', () => expect(shown(true, 0.5) + shown(false, 0.5)).toBe(''));
  test('is a line every five seconds in a log', () =>
    expect(shown(false, 10)).toBe('500 of 1,200 ticks\n1,000 of 1,200 ticks\n'));
  test('is a bar on a terminal after one second', () => expect(shown(true, 10)).toContain('8%  100 of 1200 ticks'));
});
