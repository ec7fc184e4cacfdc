import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { compile, ROOT } from './compile.js';
import { refuseFloats } from './floats.js';
import { generateLayout } from './layout.js';
import { coreModule } from './pack.js';

// Builds the core, and the two files that the facade takes from it. `--names` keeps function names for a profiler.

const ENTRY = 'assembly/index.ts';

console.error('Compiling the core, which takes a few seconds...');
// The optimiser could fold a float away in one build and keep it in another, so both are checked.
const debugCore = await compile(ENTRY, { target: 'debug' });
refuseFloats(debugCore, 'unoptimised core');
const core = await compile(ENTRY, { target: 'release', withNames: process.argv.includes('--names') });
refuseFloats(core, 'core');
const layout = await generateLayout();

const generated = join(ROOT, 'src/generated');
const dist = join(ROOT, 'dist');
await rm(dist, { recursive: true, force: true });
await mkdir(dist);
await mkdir(generated, { recursive: true });
await writeFile(join(dist, 'core.wasm'), core);
// Not shipped: the tests prove that it gives the same hashes.
await mkdir(join(ROOT, 'build'), { recursive: true });
await writeFile(join(ROOT, 'build/core-debug.wasm'), debugCore);
await writeFile(join(generated, 'layout.ts'), layout);
// Inlined, the core loads the same way in Node, in a bundle, in a page and in a worker.
await writeFile(join(generated, 'core.ts'), `// Generated from ${ENTRY} by the build.\n${coreModule(core)}`);
// For a page with no bundler and no import map.
const entryPoints = [join(ROOT, 'src/index.ts')];
await build({
  entryPoints,
  outfile: join(dist, 'surefoot.js'),
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
});
