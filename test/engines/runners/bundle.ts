import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { coreModule } from '../../../scripts/pack.js';

export const ROOT: string = fileURLToPath(new URL('../../..', import.meta.url));

/** Where `npm run build` leaves each build of the core. */
export const CORES = { optimised: 'dist/core.wasm', debug: 'build/core-debug.wasm' };

/** The corpus, the facade and one build of the core, as a single module that exports `report`. */
export async function bundle(core: keyof typeof CORES): Promise<string> {
  const contents = coreModule(await readFile(join(ROOT, CORES[core])));
  let isSwapped = false;
  const swapCore: Plugin = {
    name: 'swap-core',
    setup(bundler) {
      bundler.onLoad({ filter: /generated[\\/]core\.ts$/ }, () => {
        isSwapped = true;
        return { contents };
      });
    },
  };
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, 'test/engines/report.ts')],
    alias: { 'surefoot/level': join(ROOT, 'src/level/index.ts'), surefoot: join(ROOT, 'src/index.ts') },
    bundle: true,
    format: 'esm',
    target: 'es2022',
    write: false,
    plugins: [swapCore],
  });
  if (!isSwapped) throw new Error(`The ${core} core did not get into the bundle.`);
  return outputFiles[0].text;
}
