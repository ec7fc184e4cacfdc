import { expect, test } from 'vitest';
import { compile, inlineShortFunctions } from '../../scripts/compile.js';

const ENTRY = 'test/scripts/assembly/asserts.ts';

async function halveIn(target) {
  const binary = await compile(ENTRY, { target });
  // No imports are given.
  return (await WebAssembly.instantiate(target === 'debug' ? inlineShortFunctions(binary) : binary)).instance.exports
    .halve;
}

test('in the debug core, a failed assertion traps with its message and position', async () => {
  const halve = await halveIn('debug');
  expect(halve(6)).toBe(3);
  const stack = expect.stringContaining(`assert(value % 2 === 0, 'the value is even') failed at ${ENTRY}:2:3`);
  expect(() => halve(7)).toThrow(expect.objectContaining({ name: 'RuntimeError', stack }));
});

test('the release core leaves assertions out', async () => {
  expect((await halveIn('release'))(7)).toBe(3);
});
