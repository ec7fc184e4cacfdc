import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { STAMP_SECTION, stampOf } from '../src/host/packed.js';

const CUSTOM_SECTION_ID = 0;
/** Few enough for the section's size to fit one byte. */
const STAMP_DIGITS = 16;

/** The core with its digest in a custom section, by which `init` knows a module whose bytes it cannot read. */
export function stamp(
  core: Uint8Array,
  digest: string = createHash('sha256').update(core).digest('hex').slice(0, STAMP_DIGITS),
): Uint8Array<ArrayBuffer> {
  const contents = [STAMP_SECTION.length, ...Buffer.from(STAMP_SECTION + digest)];
  return Buffer.concat([core, Uint8Array.of(CUSTOM_SECTION_ID, contents.length, ...contents)]);
}

/** The reverse of `unpack`. */
export function pack(bytes: Uint8Array): string {
  return gzipSync(bytes, { level: 9 }).toString('base64');
}

/** The source of a module that holds a core. It is both TypeScript and JavaScript. */
export function coreModule(core: Uint8Array): string {
  const constants = { CORE_STAMP: stampOf(new WebAssembly.Module(new Uint8Array(core))), PACKED_CORE: pack(core) };
  // Wrapped, so that the compiler does not copy the text into a declaration file as its type.
  return Object.entries(constants)
    .map(([name, text]) => `export const ${name} = String(\n  '${text}',\n);\n`)
    .join('');
}
