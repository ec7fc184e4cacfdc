import { existsSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { SCENE_NAMES } from './named-scenes.js';
import { NET_MEASUREMENTS } from './net/index.js';
import { PROP_MEASUREMENTS } from './props/scenes.js';
import { Runner, type Settings } from './runner.js';
import { jobsFor, printSummary, SUMMARISED } from './summary.js';

const MEASUREMENTS = [
  'kernels',
  ...SCENE_NAMES,
  'crowd',
  'crush',
  'replay',
  'snapshot',
  'statics',
  'scale',
  'churn',
  'garbage',
  ...PROP_MEASUREMENTS,
  'jolt-riders',
  'jolt-statics',
  'sockets',
  ...Object.keys(NET_MEASUREMENTS),
];
/** Those that `--against` can time on two checkouts. */
const PAIRED = [...SCENE_NAMES, 'crowd', 'crush', 'snapshot', 'sockets'];

type Options = Omit<Settings, 'obj'> & { obj: string[] };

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
function addFile(text: string, files: string[]): string[] {
  const path = resolve(process.env.INIT_CWD ?? '', text);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new InvalidArgumentError('There is no such file.');
  return [...files, path];
}

function parseCheckout(text: string): string {
  const path = resolve(process.env.INIT_CWD ?? '', text);
  if (!existsSync(join(path, 'dist/index.js')))
    throw new InvalidArgumentError('It has no dist/index.js. Build it first.');
  return path;
}

/** The measurements that go with the options, and the option that narrows them. */
function offeredBy({ summary, physx, against }: Settings): [names: readonly string[], option?: string] {
  if (physx) return [SCENE_NAMES, '--physx'];
  if (summary) return [SUMMARISED, '--summary'];
  return against ? [PAIRED, '--against'] : [MEASUREMENTS];
}

async function run(given: string[], { obj: files, ...settings }: Options, command: Command): Promise<void> {
  const [offered, option] = offeredBy(settings);
  if (given.some((name) => !offered.includes(name))) command.error(`${option} can time only ${offered.join(', ')}.`);
  const names = given.length > 0 ? given : offered;
  const cores = cpus();
  console.log(`${cores[0]?.model.trim() ?? 'Unknown CPU'}, ${cores.length} cores, Node ${process.versions.node}`);
  console.log(`Scenes are in µs per character-tick, the median of ${settings.rounds} rounds.`);
  const runner = new Runner();
  try {
    if (settings.summary) await printSummary(runner, names, settings, files);
    for (const job of settings.summary ? [] : jobsFor(names, settings, files)) {
      console.log();
      const report = await runner.measure(job.label, job.name, job.settings);
      if (report?.text) console.log(`${job.label}: ${report.text}`);
    }
  } finally {
    await runner.close();
  }
  if (runner.failed.length > 0) {
    console.error(`\nFailed: ${runner.failed.join(', ')}`);
    process.exitCode = 1;
  }
}

await new Command('npm run bench --')
  .description("Times Surefoot's kernels, and whole scenes beside other character controllers.")
  .addArgument(new Argument('[measurements...]', 'what to measure; everything by default').choices(MEASUREMENTS))
  .option('--rounds <count>', 'timed rounds of each scene', parseRounds, 9)
  .addOption(new Option('--summary', 'give only the ratios, each as the median of three runs').conflicts('survey'))
  .addOption(new Option('--physx', 'time scenes in Chromium, beside PhysX').conflicts('against'))
  .option('--survey', 'time many set-ups of each peer instead of its fastest', false)
  .addOption(
    new Option(
      '--against <folder>',
      'time each scene in turns with another built checkout, instead of the peers; with --summary, only sockets',
    )
      .argParser(parseCheckout)
      .conflicts('survey'),
  )
  .option('--obj <file>', 'a further level for mesh; it may be given several times', addFile, [])
  .addOption(new Option('--up <axis>', 'the axis that points up in that file').choices(['y', 'z']).default('y'))
  .option('--scale <metres>', 'the length of one unit of that file', parseScale, 1)
  .action(run)
  .parseAsync();
