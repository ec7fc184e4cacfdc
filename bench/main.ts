import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { ADAPTER_MEASUREMENTS } from './adapter.js';
import type { MeshSettings } from './mesh.js';
import { NET_MEASUREMENTS } from './net/index.js';
import { PROP_MEASUREMENTS } from './props/scenes.js';
import { SCENES } from './scenes.js';

const MEASUREMENTS = [
  'kernels',
  ...Object.keys(SCENES),
  'mesh',
  'crowd',
  'crush',
  'replay',
  'snapshot',
  'statics',
  'scale',
  'churn',
  'garbage',
  ...PROP_MEASUREMENTS,
  ...Object.keys(ADAPTER_MEASUREMENTS),
  ...Object.keys(NET_MEASUREMENTS),
];
/** Those that `--against` can time on two checkouts. */
const PAIRED = [...Object.keys(SCENES), 'mesh', 'crowd', 'crush', 'snapshot'];
const MEASURE_SCRIPT = fileURLToPath(new URL('./measure.ts', import.meta.url));

function parseRounds(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above zero.');
  return Number(text);
}

function parseScale(text: string): number {
  const scale = Number(text);
  if (!(scale > 0 && scale < Infinity)) throw new InvalidArgumentError('It must be a number above zero.');
  return scale;
}

/** npm runs scripts in the package's folder, and says in INIT_CWD where it was called from. */
function parseFile(text: string): string {
  const path = resolve(process.env.INIT_CWD ?? '', text);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new InvalidArgumentError('There is no such file.');
  return path;
}

function parseCheckout(text: string): string {
  const path = resolve(process.env.INIT_CWD ?? '', text);
  if (!existsSync(join(path, 'dist/index.js')))
    throw new InvalidArgumentError('It has no dist/index.js. Build it first.');
  return path;
}

/** A new process each, because code that the JIT has shaped for one scene can be slow in the next. */
function measure(name: string, settings: MeshSettings): boolean {
  const nodeArguments = [...process.execArgv, MEASURE_SCRIPT, name, JSON.stringify(settings)];
  return spawnSync(process.execPath, nodeArguments, { stdio: 'inherit' }).status === 0;
}

function run(names: string[], settings: MeshSettings & { against?: string }, command: Command): void {
  const offered = settings.against ? PAIRED : MEASUREMENTS;
  if (names.some((name) => !offered.includes(name))) command.error(`--against can time only ${PAIRED.join(', ')}.`);
  const cores = cpus();
  console.log(`${cores[0]?.model.trim() ?? 'Unknown CPU'}, ${cores.length} cores, Node ${process.versions.node}`);
  console.log(`Scenes are in µs of CPU time per character-tick, the median of ${settings.rounds} rounds.`);
  const failed: string[] = [];
  for (const name of names.length > 0 ? names : offered) {
    console.log();
    if (!measure(name, settings)) failed.push(name);
  }
  if (failed.length > 0) {
    console.error(`\nFailed: ${failed.join(', ')}`);
    process.exitCode = 1;
  }
}

new Command('npm run bench --')
  .description("Times Surefoot's kernels, and whole scenes beside other character controllers.")
  .addArgument(new Argument('[measurements...]', 'what to measure; everything by default').choices(MEASUREMENTS))
  .option('--rounds <count>', 'timed rounds of each scene', parseRounds, 9)
  .option('--survey', 'time many set-ups of each peer instead of its fastest', false)
  .addOption(
    new Option('--against <folder>', 'time each scene in turns with another built checkout, instead of the peers')
      .argParser(parseCheckout)
      .conflicts('survey'),
  )
  .option('--obj <file>', 'the level for mesh, instead of generated rooms', parseFile)
  .addOption(new Option('--up <axis>', 'the axis that points up in that file').choices(['y', 'z']).default('y'))
  .option('--scale <metres>', 'the length of one unit of that file', parseScale, 1)
  .action(run)
  .parse();
