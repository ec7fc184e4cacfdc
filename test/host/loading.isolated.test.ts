import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { createContext, runInContext } from 'node:vm';
import { buildSync } from 'esbuild';
import * as surefoot from 'surefoot';
import { describe, expect, test } from 'vitest';
import { stamp } from '../../scripts/pack.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const CORE = readFileSync(createRequire(import.meta.url).resolve('surefoot/core.wasm'));
const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

async function runScript(script: string, ...flags: string[]): Promise<string> {
  const words = [...flags, '--input-type=module', '--eval', `import { create_world } from 'surefoot';${script}`];
  // The limit only ends a hang.
  return (await promisify(execFile)(process.execPath, words, { cwd: ROOT, timeout: 100_000 })).stdout.trim();
}

const refusal = (code: string, message: RegExp) => ({
  name: 'SurefootError',
  code,
  message: expect.stringMatching(message),
});

describe('many worlds', () => {
  test('3,000 that are never disposed are made in a loop, even if no asynchronous instantiation ever ends', async () => {
    // Node 20 loses one now and then. Losing all makes that sure.
    const script = `
      WebAssembly.instantiate = () => new Promise(() => {});
      const hashes = new Set();
      for (let index = 0; index < 3000; index++) {
        const world = await create_world();
        world.add_body({ shape: { type: 'box', half_extents: [9, 9, 1] } });
        world.add_character({ position: [0, 0, 2.2] }).set_move(1, 0);
        for (let tick = 0; tick < 20; tick++) world.step();
        hashes.add(world.hash());
      }
      console.log(hashes.size);`;
    expect(await runScript(script)).toBe('1');
  });
});

describe('a host that may not compile bytes', () => {
  const [{ text }] = buildSync({
    entryPoints: [`${ROOT}src/index.ts`],
    bundle: true,
    globalName: 'surefoot',
    write: false,
  }).outputFiles;

  function openHost(): typeof surefoot {
    const context = createContext(
      { atob, Blob, DecompressionStream, TextDecoder },
      { codeGeneration: { wasm: false } },
    );
    return runInContext(`${text};surefoot`, context);
  }

  async function play({ create_world, verify_replay }: typeof surefoot) {
    const world = await create_world();
    const recorder = world.record();
    world.add_character().set_move(1, 0);
    world.step();
    return { ...(await verify_replay(recorder.finish())) };
  }

  test('is told to call init, and then gives the same hashes', async () => {
    const host = openHost();
    await expect(host.create_world()).rejects.toMatchObject(refusal('wasm_unavailable', /init\(\{ module \}\)/));
    await host.init({ module: new WebAssembly.Module(CORE) });
    expect(await play(host)).toEqual({ ...(await play(surefoot)), ok: true });
  });
});

test('an engine with WebAssembly turned off is told so', async () => {
  const script = 'await create_world().catch(({ code, message }) => console.log(code, message));';
  expect(await runScript(script, '--jitless')).toMatch(/^wasm_unavailable .* needs WebAssembly with SIMD/);
});

describe('init', () => {
  test.each([
    ['other WebAssembly', EMPTY_MODULE, /some other WebAssembly, not this release's core/],
    ["another release's core", stamp(EMPTY_MODULE), /Surefoot's core [0-9a-f]{16}, not this release's core/],
  ])('refuses %s by name, and goes on with its own', async (_, bytes, message) => {
    const module = new WebAssembly.Module(bytes);
    await expect(surefoot.init({ module })).rejects.toMatchObject(refusal('wrong_core', message));
    expect((await surefoot.create_world()).step()).toEqual([]);
  });

  test('refuses bytes, a URL, and a module that is not given as an option', async () => {
    for (const module of [CORE, '/core.wasm', null])
      await expect(surefoot.init({ module } as never)).rejects.toMatchObject(
        refusal('wrong_type', /WebAssembly.Module/),
      );
    await expect(surefoot.init(new WebAssembly.Module(CORE))).rejects.toMatchObject({ code: 'wrong_type' });
  });
});
