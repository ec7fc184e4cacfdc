import { readFile } from 'node:fs/promises';

/** The `load_core` of Node and of the command: the file in this package. */
export function readCore(rules: number): Promise<Uint8Array> {
  return readFile(new URL(`../../cores/rules-${rules}.wasm`, import.meta.url));
}
