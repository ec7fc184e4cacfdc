import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';

/** Bytes. The budget, which is a sixth of Jolt's size. */
const MOST_GZIPPED = 160_000;
const BUNDLE = new URL('../../dist/surefoot.js', import.meta.url);

test('the main entry with its core stays within its size', () => {
  expect(gzipSync(readFileSync(BUNDLE), { level: 9 }).length).toBeLessThanOrEqual(MOST_GZIPPED);
});

test('that file compiles the very bytes of core.wasm, and steps a world', async () => {
  const compile = vi.spyOn(WebAssembly, 'compile');
  const { create_world } = await import(BUNDLE.href);
  const world = await create_world();
  const compiled = new Uint8Array(compile.mock.calls[0][0] as Uint8Array);
  compile.mockRestore();
  expect(readFileSync(new URL('core.wasm', BUNDLE)).equals(compiled)).toBe(true);
  const faller = world.add_character({ gravity: 18 });
  world.step();
  expect(faller.get_velocity().z).toBeCloseTo(-18 / 60, 5);
});
