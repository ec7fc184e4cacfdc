// Builds whatever is out of date. `--debug` builds only the debug core and the layout. `--names` keeps the release core's
// function names, for a profiler.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { runIfStale, type Step } from './cache.js';
import type { Target } from './compile.js';
import { coreModule, stamp } from './pack.js';
import { ROOT } from './root.js';

const RELEASE_CORE = 'build/core-release.wasm';

/** The files that give the versions of what is installed. */
function manifests(...packages: string[]): string[] {
  return packages.map((name) => `node_modules/${name}/package.json`);
}

async function runNode(...command: string[]): Promise<void> {
  const [status] = await once(spawn(process.execPath, command, { stdio: 'inherit' }), 'exit');
  if (status !== 0) throw new Error(`The build failed in: node ${command.join(' ')}`);
}

async function buildCore(target: Target, outputs: string[], options: string[] = []): Promise<void> {
  // Bundled for plain Node, since tsx takes longer to load the compiler than the compiler takes to run.
  const script = `build/build-${target}-core.js`;
  const entryPoints = [`${ROOT}scripts/build-core.ts`];
  const settings = { bundle: true, packages: 'external', platform: 'node', format: 'esm' } as const;
  await build({ ...settings, entryPoints, absWorkingDir: ROOT, outfile: script });
  await runIfStale(ROOT, {
    name: target,
    inputs: [
      'assembly',
      'cores',
      'asconfig.json',
      'scripts/inlining/hot-calls.txt',
      script,
      ...manifests('assemblyscript', 'binaryen'),
    ],
    outputs,
    options,
    run() {
      console.error(`Compiling the ${target} core...`);
      return runNode(script, target, ...options);
    },
  });
}

/** Inlined, the core loads the same way in Node, in a bundle, in a page and in a worker. */
async function inlineCore(): Promise<void> {
  const source = coreModule(stamp(await readFile(RELEASE_CORE)));
  await writeFile('src/generated/core.ts', `// Generated from assembly/index.ts by the build.\n${source}`);
}

const FACADE: Step = {
  name: 'facade',
  inputs: [
    ...[
      'src',
      RELEASE_CORE,
      'scripts/build.ts',
      'tsconfig.json',
      'tsconfig.build.json',
      'package.json',
      'package-lock.json',
    ],
    ...manifests('typescript', 'esbuild', '@assemblyscript/loader'),
  ],
  outputs: ['dist'],
  async run() {
    await rm('dist', { recursive: true, force: true });
    await mkdir('dist');
    await writeFile('dist/core.wasm', stamp(await readFile(RELEASE_CORE)));
    // For a page with no bundler and no import map.
    const settings = { bundle: true, minify: true, format: 'esm', target: 'es2022' } as const;
    await build({ ...settings, entryPoints: ['src/index.ts'], absWorkingDir: ROOT, outfile: 'dist/surefoot.js' });
    await runNode('node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json');
  },
};

try {
  const { values } = parseArgs({ options: { debug: { type: 'boolean' }, names: { type: 'boolean' } } });
  process.chdir(ROOT);
  await mkdir('src/generated', { recursive: true });
  const cores = [
    buildCore('debug', [
      'build/core-debug.wasm',
      'build/layout.json',
      'src/generated/layout.ts',
      'src/generated/past-rules.ts',
    ]),
  ];
  if (!values.debug) cores.push(buildCore('release', [RELEASE_CORE], values.names ? ['--names'] : []));
  await Promise.all(cores);
  if (!values.debug) {
    await inlineCore();
    await runIfStale(ROOT, FACADE);
  }
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
