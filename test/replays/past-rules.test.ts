// Plays out a release that changes the rules: today's core becomes the past one, and a patched one the present.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { create_world } from 'surefoot';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT, withModule } from '../../scripts/compile.js';
import { coreModule } from '../../scripts/pack.js';
import { RULES_VERSION } from '../../src/generated/layout.js';
import { PAST_CORES } from '../../src/replay/past-cores.js';
import { withMoveReversed } from '../api/files.js';
import { createGame, play } from './game.js';

const STABLE_EXPORTS = ['memory', 'start', 'resizeInbox', 'apply', 'step', 'save', 'snapshotAddress'];
/** The digest's multiplier as a signed LEB128, which is how the core's code holds it. */
const MULTIPLIER = Buffer.from([0x95, 0xf8, 0xa9, 0xfa, 0x97, 0xb7, 0xde, 0x9b, 0x9e, 0x7f]);

const release = mkdtempSync(join(tmpdir(), 'surefoot-rules-'));
const inRelease = (path: string) => join(release, path);
let hash: string;

function edit(path: string, change: (text: string) => string): void {
  writeFileSync(inRelease(path), change(readFileSync(inRelease(path), 'utf8')));
}

function withOnlyStableExports(core: Uint8Array): Uint8Array {
  const names = WebAssembly.Module.exports(new WebAssembly.Module(core)).map(({ name }) => name);
  return withModule(core, (module) => {
    for (const name of names) if (!STABLE_EXPORTS.includes(name)) module.removeExport(name);
    return module.emitBinary();
  });
}

function withOtherHashes(core: Buffer): Buffer {
  const patched = Buffer.from(core);
  for (let at = core.indexOf(MULTIPLIER); at >= 0; at = core.indexOf(MULTIPLIER, at + 1)) patched[at] += 2;
  expect(patched.equals(core)).toBe(false);
  return patched;
}

beforeAll(async () => {
  const world = await createGame();
  writeFileSync(inRelease('level'), world.serialize());
  const recorder = world.record({ keyframe_ticks: 10 });
  hash = play(world, 30)[29];
  writeFileSync(inRelease('old'), recorder.finish());
  writeFileSync(inRelease('forged'), withMoveReversed(recorder.finish(), 4));

  cpSync(join(ROOT, 'dist'), inRelease('dist'), { recursive: true });
  cpSync(join(ROOT, 'package.json'), inRelease('package.json'));
  symlinkSync(join(ROOT, 'node_modules'), inRelease('node_modules'), 'junction');
  const core = readFileSync(join(ROOT, 'dist/core.wasm'));
  writeFileSync(inRelease('kept.wasm'), withOnlyStableExports(core));
  const script = ['--import', 'tsx', 'scripts/keep-core.ts', inRelease('kept.wasm'), inRelease('kept')];
  execFileSync(process.execPath, script, { cwd: ROOT });
  const compiler = [join(ROOT, 'node_modules/typescript/bin/tsc'), '--module', 'nodenext', '--skipLibCheck'];
  execFileSync(process.execPath, [...compiler, '--outDir', 'dist/replay', 'kept/past-cores.ts'], { cwd: release });
  edit('dist/generated/core.js', () => coreModule(withOtherHashes(core)));
  edit('dist/generated/layout.js', (text) =>
    text.replace(/RULES_VERSION = \d+/, `RULES_VERSION = ${RULES_VERSION + 1}`),
  );
});
afterAll(() => rmSync(release, { recursive: true, force: true }));

function runInRelease(code: string): unknown {
  const head = `import * as surefoot from './dist/index.js'; import { readFileSync as read } from 'node:fs';`;
  const input = `${head} console.log(JSON.stringify(await (async () => { ${code} })()));`;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module'], { cwd: release, input, encoding: 'utf8' }));
}

test('every earlier rules version has its core', () => {
  const earlier = Array.from({ length: RULES_VERSION - 1 }, (_, index) => String(index + 1));
  expect(Object.keys(PAST_CORES)).toEqual(earlier);
});

test('the next release has other hashes, and verifies its own replays and the old ones', async () => {
  const results = runInRelease(`
    const world = await surefoot.create_world();
    const empty = world.hash();
    const recorder = world.record();
    world.step();
    const conditions = { world: read('level'), players: [1, 2] };
    const { replay } = await surefoot.recover_replay(read('old').subarray(0, -1));
    return {
      empty,
      own: await surefoot.verify_replay(recorder.finish()),
      old: await surefoot.verify_replay(read('old'), conditions),
      recovered: await surefoot.verify_replay(replay),
      forged: await surefoot.verify_replay(read('forged')),
      pinned: await surefoot.verify_replay(read('old'), { world: world.serialize() }).catch(({ code }) => code),
      unlisted: await surefoot.verify_replay(read('old'), { world: read('level') }).catch(({ code }) => code),
      played: await surefoot.load_replay(read('old')).catch(({ code }) => code),
      future: await surefoot.verify_replay(read('old').with(6, 99)).catch(({ message }) => message),
    };`);
  expect(results).toEqual({
    empty: expect.not.stringMatching((await create_world()).hash()),
    own: expect.objectContaining({ ok: true, ticks: 1 }),
    old: { ok: true, judged: 'inputs', ticks: 30, hash },
    recovered: { ok: true, judged: 'hashes', ticks: 30, hash },
    forged: expect.objectContaining({ ok: false, mismatch: expect.objectContaining({ tick: 5 }) }),
    pinned: 'start_differs',
    unlisted: 'missing_option',
    played: 'unsupported_version',
    future: expect.stringContaining(`and rules ${RULES_VERSION}, ${RULES_VERSION + 1}.`),
  });
});

test("the next release's command verifies and summarises an old replay", () => {
  const surefoot = (...words: string[]) =>
    execFileSync(process.execPath, ['dist/cli/main.js', ...words], { cwd: release, encoding: 'utf8' });
  expect(surefoot('verify', 'old', '--world', 'level', '--players', '1,2')).toContain(
    `verified: 30 ticks, ending on hash ${hash}; judged the start`,
  );
  expect(JSON.parse(surefoot('inspect', 'old', '--json'))).toMatchObject({ rules: RULES_VERSION, verdict: { hash } });
});
