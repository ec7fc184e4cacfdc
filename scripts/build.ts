// Builds whatever is out of date. `--debug` builds only the debug core and the layout. `--names` keeps the release core's
// function names, for a profiler.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { cHeader } from './abi/header.js';
import { runIfStale, type Step } from './cache.js';
import type { Target } from './compile.js';
import { dracoModule } from './draco.js';
import { stamp } from './pack.js';
import { ROOT } from './root.js';

const RELEASE_CORE = 'build/core-release.wasm';
const INLINED_CORE = 'src/generated/core.ts';

/** The files that give the versions of what is installed. */
function manifests(...packages: string[]): string[] {
  return packages.map((name) => `node_modules/${name}/package.json`);
}

async function runNode(...command: string[]): Promise<void> {
  const [status] = await once(spawn(process.execPath, command, { stdio: 'inherit' }), 'exit');
  if (status !== 0) throw new Error(`The build failed in: node ${command.join(' ')}`);
}

/** Bundles a script for plain Node, since tsx takes longer to load the compiler than the compiler takes to run. */
async function bundleScript(name: string, outfile: string): Promise<string> {
  const settings = { bundle: true, packages: 'external', platform: 'node', format: 'esm' } as const;
  await build({ ...settings, entryPoints: [`${ROOT}scripts/${name}.ts`], absWorkingDir: ROOT, outfile });
  return outfile;
}

async function buildCore(target: Target, outputs: string[], options: string[] = []): Promise<void> {
  const script = await bundleScript('build-core', `build/build-${target}-core.js`);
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

async function inlineCore(): Promise<void> {
  const script = await bundleScript('inline-core', 'build/inline-core.js');
  await runIfStale(ROOT, {
    name: 'inlined',
    inputs: [RELEASE_CORE, script, ...manifests('@gfx/zopfli')],
    outputs: [INLINED_CORE],
    run: () => runNode(script, RELEASE_CORE, INLINED_CORE),
  });
}

const DRACO: Step = {
  name: 'draco',
  inputs: ['scripts/draco.ts', 'scripts/pack.ts', 'src/host/streams.ts', ...manifests('draco3dgltf', 'esbuild')],
  outputs: ['src/generated/draco.ts'],
  run: async () => writeFile('src/generated/draco.ts', await dracoModule()),
};

const FACADE: Step = {
  name: 'facade',
  inputs: [
    ...[
      'src',
      RELEASE_CORE,
      'assembly',
      'scripts/abi',
      'scripts/build.ts',
      'scripts/fold-layout.ts',
      'scripts/main-entry.ts',
      'tsconfig.json',
      'tsconfig.build.json',
      'package.json',
      'package-lock.json',
    ],
    ...manifests('typescript', 'rolldown', '@assemblyscript/loader'),
  ],
  outputs: ['dist'],
  async run() {
    await rm('dist', { recursive: true, force: true });
    await mkdir('dist');
    await writeFile('dist/core.wasm', stamp(await readFile(RELEASE_CORE)));
    await writeFile('dist/surefoot.h', cHeader(JSON.parse(await readFile('build/layout.json', 'utf8'))));
    await runNode('node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json');
    await (await import('./fold-layout.js')).foldLayoutIn('dist');
    await (await import('./main-entry.js')).bundleMainEntry();
  },
};

try {
  const { values } = parseArgs({ options: { debug: { type: 'boolean' }, names: { type: 'boolean' } } });
  process.chdir(ROOT);
  await mkdir('src/generated', { recursive: true });
  await runIfStale(ROOT, DRACO);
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
