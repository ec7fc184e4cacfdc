// Writes the module that holds the release core: `FROM.wasm TO.ts`. Inlined, the core loads the same way in Node, in a
// bundle, in a page and in a worker. The build runs this in a process of its own, since Zopfli takes over its errors.
import { readFile, writeFile } from 'node:fs/promises';
import { gzipAsync } from '@gfx/zopfli';
import { coreModule, splitStreams, stamp } from './pack.js';

/** Each stream needs blocks of its own, so they are not limited. */
const ZOPFLI = { blocksplittingmax: 0 };

const [from, to] = process.argv.slice(2);
const core = stamp(await readFile(from));
const source = coreModule(core, await gzipAsync(splitStreams(core), ZOPFLI));
await writeFile(to, `// Generated from assembly/index.ts by the build.\n${source}`);
