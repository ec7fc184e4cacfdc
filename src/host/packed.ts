import { ByteWriter } from '../bytes/writer.js';
import { joinStreams } from './streams.js';

/** The name of the custom section in which the build leaves a digest of the core. */
export const STAMP_SECTION = 'surefoot';

/** Which build of the core a module is. Empty for any other module. */
export function stampOf(module: WebAssembly.Module): string {
  const [stamp] = WebAssembly.Module.customSections(module, STAMP_SECTION);
  return stamp ? String.fromCharCode(...new Uint8Array(stamp).subarray(0, 64)) : '';
}

/** The bytes of a core that is inlined: sorted into streams, as gzip, in base64. */
export async function unpack(text: string): Promise<Uint8Array<ArrayBuffer>> {
  const letters = atob(text);
  const gzip = new Uint8Array(letters.length);
  // Several times as quick as `Uint8Array.from`.
  for (let index = 0; index < gzip.length; index++) gzip[index] = letters.charCodeAt(index);
  // A `Response` would gather the parts, but in Node it loads a whole HTTP client.
  const reader = new Blob([gzip]).stream().pipeThrough(new DecompressionStream('gzip')).getReader();
  const streams = new ByteWriter();
  for (let part = await reader.read(); !part.done; part = await reader.read()) streams.append(part.value);
  return joinStreams(streams.bytes);
}
