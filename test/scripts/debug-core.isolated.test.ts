import { readFileSync } from 'node:fs';
import { create_world } from 'surefoot';
import { expect, test, vi } from 'vitest';
import { stamp } from '../../scripts/pack.js';

const target = process.env.SUREFOOT_CORE === 'release' ? 'release' : 'debug';

test(`the tests run on the ${target} core`, async () => {
  const compile = vi.spyOn(WebAssembly, 'compile');
  await create_world();
  const built = readFileSync(new URL(`../../build/core-${target}.wasm`, import.meta.url));
  expect(Buffer.from(stamp(built)).equals(new Uint8Array(compile.mock.calls[0][0]))).toBe(true);
});
