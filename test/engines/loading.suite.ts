// Run by `npm run test:engines`: the ways in which a browser can refuse to run a core.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { chromium, firefox } from './runners/browsers.js';
import { ROOT } from './runners/bundle.js';
import { type Launcher, runPage } from './runners/page.js';

/** Runs the body of an async function on a page's main thread, and gives what it returns. */
async function inPage(launcher: Launcher, signal: AbortSignal, body: string, headers?: Record<string, string>) {
  const contents = `import { create_world } from './src/index.ts';
    const attempt = () => create_world().catch(({ name, code, message }) => ({ name, code, message }));
    export const report = async () => JSON.stringify(await (async () => { ${body} })());`;
  const [{ text }] = buildSync({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    format: 'esm',
    write: false,
  }).outputFiles;
  const folder = await mkdtemp(join(tmpdir(), 'surefoot-'));
  try {
    return JSON.parse(await runPage(launcher, { code: text, folder, signal, headers }));
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

describe.each([
  ['Chromium', chromium],
  ['Firefox', firefox],
])('%s', (_, launcher) => {
  test('counts neither dropped nor disposed worlds against its limit', async ({ signal }) => {
    const body = `
      const disposed = [];
      for (let index = 0; index < 3000; index++) {
        const world = await create_world();
        world.add_body({ shape: { type: 'sphere', radius: 1 } }).remove();
        world.add_character();
        world.step();
        if (index % 2 === 0) continue;
        disposed.push([world, world.get_characters(), world.save(), world.record()]);
        world.dispose();
      }
      return disposed.length;`;
    expect(await inPage(launcher, signal, body)).toBe(1500);
  });

  test('names a Content Security Policy that forbids WebAssembly, and the cure works', async ({ signal }) => {
    const body = 'const made = await attempt(); return made.step?.() ?? made;';
    const under = (source: string) =>
      inPage(launcher, signal, body, { 'content-security-policy': `script-src 'self' 'unsafe-inline' ${source}` });
    expect(await under('')).toEqual({
      name: 'SurefootError',
      code: 'wasm_unavailable',
      message: expect.stringContaining("add 'wasm-unsafe-eval'"),
    });
    expect(await under("'wasm-unsafe-eval'")).toEqual([]);
  });

  test('names the limit on worlds in use, and the cure works', async ({ signal }) => {
    const body = `
      const worlds = [];
      let made = await attempt();
      for (; made.step && worlds.length < 20000; made = await attempt()) worlds.push(made);
      for (const world of worlds) world.dispose();
      return { made, count: worlds.length, after: (await create_world()).step() };`;
    const { made, count, after } = await inPage(launcher, signal, body);
    expect(made).toEqual({
      name: 'SurefootError',
      code: 'too_many_worlds',
      message: expect.stringContaining('dispose()'),
    });
    expect(count).toBeGreaterThan(100);
    expect(after).toEqual([]);
  });
});
