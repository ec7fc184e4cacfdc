// Run by `npm run test:engines`: where docs/jolt.md says that one match replay of a Jolt game verifies.
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import type { Module } from '../../src/jolt/module.js';
import { JOLT_TICKS, judgeCrates, recordCrates } from './jolt-match.js';
import { ROOT } from './runners/bundle.js';
import { ENGINES, runOn } from './runners/engines.js';

async function start(name: string): Promise<Module> {
  const specifier = `jolt-physics/${name}`;
  const entry: { default: () => Promise<Module> } = await import(specifier);
  return entry.default();
}

async function recordOn(name: string): Promise<{ replay: Uint8Array; expected: object }> {
  const { replay, hash, goals } = await recordCrates(await start(name));
  expect(goals).toBeGreaterThan(10);
  return { replay, expected: { ok: true, ticks: JOLT_TICKS, hash, goals, sought: hash, weaker: false } };
}

const plain = await recordOn('wasm-compat');
const contents = `import initJolt from 'jolt-physics/wasm-compat';
  import { identify } from './test/engines/identity.ts';
  import { judgeCrates } from './test/engines/jolt-match.ts';
  const replay = Uint8Array.from([${plain.replay}]);
  export const report = async () => JSON.stringify({ identity: identify(), ...(await judgeCrates(await initJolt(), replay)) });`;
const { outputFiles } = await build({
  stdin: { contents, resolveDir: ROOT },
  alias: Object.fromEntries(['', '/net', '/jolt'].map((entry) => [`surefoot${entry}`, `${ROOT}src${entry}/index.ts`])),
  external: ['node:*', 'module'],
  bundle: true,
  format: 'esm',
  target: 'es2022',
  write: false,
});

for (const engine of ENGINES) {
  test.concurrent(`${engine.name} verifies a Jolt match that Node recorded`, async ({ expect, signal }) => {
    const { identity, ...judged } = await runOn(engine, outputFiles[0].text, signal);
    expect(identity).toMatch(engine.identity);
    expect(judged).toEqual(plain.expected);
  });
}

test.each(['wasm', 'asm', 'debug-wasm-compat'])("Jolt's %s build verifies a match of its wasm-compat", async (name) => {
  expect(await judgeCrates(await start(name), plain.replay)).toEqual(plain.expected);
});

test("Jolt's wasm-multithread build verifies a match of its wasm-compat-multithread", async () => {
  const { replay, expected } = await recordOn('wasm-compat-multithread');
  expect(await judgeCrates(await start('wasm-multithread'), replay)).toEqual(expected);
});
