import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { ByteWriter } from '../src/bytes/writer.js';
import { STAMP_SECTION, stampOf } from '../src/host/packed.js';
import { isLocal, OPCODE, RecentLocals, STREAM_COUNT, transitions, walk } from '../src/host/streams.js';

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

/** The reverse of `joinStreams`. */
export function splitStreams(module: Uint8Array): Uint8Array {
  const streams = Array.from({ length: STREAM_COUNT }, () => new ByteWriter());
  const next = transitions();
  const recent = new RecentLocals();
  walk(module, (start, end, first) => {
    if (first === OPCODE) recent.reset();
    for (let at = start, stream = first; at < end; at++) {
      const stored = isLocal(stream) ? recent.locals.indexOf(module[at]) : module[at];
      if (isLocal(stream)) recent.use(stored);
      streams[stream].addByte(stored);
      stream = next[256 * stream + module[at]];
    }
  });
  const all = new ByteWriter();
  for (const { length } of streams) all.addWord(length);
  for (const { bytes } of streams) all.append(bytes);
  return all.bytes;
}

/** The reverse of `unpack`. Left out, the gzip of the streams is made quickly, and not as small as it can be. */
export function pack(module: Uint8Array, gzip: Uint8Array = gzipSync(splitStreams(module), { level: 1 })): string {
  return Buffer.from(gzip).toString('base64');
}

/** The source of a module that holds a core. It is both TypeScript and JavaScript. */
export function coreModule(core: Uint8Array, gzip?: Uint8Array): string {
  const constants = {
    CORE_STAMP: stampOf(new WebAssembly.Module(new Uint8Array(core))),
    PACKED_CORE: pack(core, gzip),
  };
  // Wrapped, so that the compiler does not copy the text into a declaration file as its type.
  return Object.entries(constants)
    .map(([name, text]) => `export const ${name} = String(\n  '${text}',\n);\n`)
    .join('');
}
