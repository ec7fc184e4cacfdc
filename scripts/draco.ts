// Draco's package finds its WebAssembly through `node:fs`, which no page has and some bundlers refuse. So the build makes
// a module of the decoder that holds its own bytes, as the core's does.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import { transform } from 'esbuild';
import { pack, splitStreams } from './pack.js';

/** What the decoder's loader looks for to tell its host. */
const HOST_NAMES = ['globalThis.process', 'require', 'module', 'exports', 'define', '__dirname', '__filename'];

export async function dracoModule(): Promise<string> {
  const read = (name: string): Promise<Buffer> =>
    readFile(createRequire(import.meta.url).resolve(`draco3dgltf/${name}`));
  const define = Object.fromEntries(HOST_NAMES.map((name) => [name, 'undefined']));
  const { code } = await transform(await read('draco_decoder_gltf_nodejs.js'), { define, minify: true });
  const wasm = await read('draco_decoder_gltf.wasm');
  return `// @ts-nocheck
/*! The Draco decoder, by the Draco Authors, under the Apache License 2.0. Generated from draco3dgltf by the build. */
export const PACKED_DRACO = String('${pack(wasm, gzipSync(splitStreams(wasm), { level: 9 }))}');
export const createDraco: (options: object) => Promise<unknown> = (() => {
${code}
return DracoDecoderModule;
})();
`;
}
