import { withModule } from './compile.js';

/** Any float type, or any instruction that takes or gives one, scalar or SIMD, has this in its text. */
const FLOAT = /(?<![a-z0-9])f(16|32|64)/;

/** The lines of a module's text that involve a float. */
export function findFloats(binary: Uint8Array): string[] {
  return withModule(binary, (module) => module.emitText())
    .split('\n')
    .map((line) => line.replace(/"(\\.|[^"\\])*"|\$[^\s()]+/g, '').trim())
    .filter((line) => FLOAT.test(line));
}

export function refuseFloats(binary: Uint8Array, label: string): void {
  const floats = findFloats(binary);
  if (floats.length > 0) throw new Error(`The ${label} holds floats, such as: ${floats.slice(0, 3).join(' ')}`);
}
