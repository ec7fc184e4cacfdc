#!/usr/bin/env node
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Command, CommanderError, Option } from 'commander';
import { MAX_TICK } from '../generated/layout.js';
import { MAX_LISTED } from '../net/replay/admission.js';
import { DEFAULT_MAX_TICKS } from '../replay/replay-file.js';
import { MAX_FILE_BYTES } from '../storage/stored-world.js';
import { type DemoOptions, demo } from './demo.js';
import { type DiffOptions, diff } from './diff.js';
import { EXIT_ERROR, EXIT_OK } from './exit.js';
import { type InspectOptions, inspect } from './inspect.js';
import {
  gather,
  gatherIds,
  parseScale,
  refuseFilesAsOptions,
  refuseOptionsAsValues,
  wholeNumberUpTo,
} from './option-values.js';
import { type RecoverOptions, recover } from './recover.js';
import { MAX_RUN_TICKS, type RunOptions, run } from './run.js';
import { printError } from './terminal.js';
import { type VerifyCommandOptions, verify } from './verify.js';

const DEFAULT_TICKS = 600;
/** Ten minutes of play. The replay is held in memory, and grows with every tick. */
const MAX_TICKS = 36_000;
/** Seconds. An hour of a small match takes a few. */
const DEFAULT_TIMEOUT = 300;
/** Seconds: what a timer can count. */
const MAX_TIMEOUT = 2_000_000;
/** Threads, each with a world of its own in memory. */
const MAX_JOBS = 1024;
const MAX_BYTES = Number.MAX_SAFE_INTEGER;
const FORCE = ['--force', 'replace the file to be written, if there is one'] as const;

const { version }: { version: string } = createRequire(import.meta.url)('../../package.json');

/** Commander quotes the user's words as they came, and puts its suggestion on a second line. */
function printUsageError(text: string): void {
  printError(text.replace(/^error: |\n$/g, '').replace('\n(Did you mean', ' (Did you mean'));
}

const program = new Command('surefoot')
  .description('A character controller for moving platforms, bit for bit the same on every machine.')
  .version(version)
  .configureOutput({ outputError: printUsageError })
  .exitOverride();

program
  .command('demo')
  .description('simulate a level with 1,000 riders, record it and verify the replay')
  .option('--record <file>', 'also write the replay to this file')
  .option(...FORCE)
  .option('--ticks <count>', 'how long to simulate, at 60 ticks a second', wholeNumberUpTo(MAX_TICKS), DEFAULT_TICKS)
  .action(async (options: DemoOptions) => {
    process.exitCode = await demo(options);
  });

/** The options of a command that reads a level. */
function addLevelOptions(command: Command): void {
  command
    .option('--root <folder>', "the folder that the level's files must be under (default: its own)")
    .optionsGroup('For a model:')
    .addOption(new Option('--up <axis>', 'the axis that points up in the file (default: y)').choices(['y', 'z']))
    .option('--scale <metres>', 'the length of one unit of the file (default: 1)', parseScale)
    .option('--include <name>', 'take only this object; * stands for any text; may be repeated', gather)
    .option('--exclude <name>', 'leave this object out; likewise', gather);
}

const runCommand = program
  .command('run')
  .description("play a level's inputs, or walk about a model")
  .argument('<level>', 'a JSON level, or an .obj, .gltf or .glb')
  .option(
    '--ticks <count>',
    'how long to run (default: ten seconds, or past the last input)',
    wholeNumberUpTo(MAX_RUN_TICKS),
  )
  .option('--record <file>', 'also write the replay to this file')
  .option(...FORCE)
  .option('--json', 'print the result as JSON')
  .action(async (level: string, options: RunOptions) => {
    process.exitCode = await run(level, options);
  });
addLevelOptions(runCommand);

/** A command that reads replays, which may be a stranger's. */
function replayCommand(name: string, description: string, statuses: string): Command {
  return program
    .command(name)
    .description(description)
    .option('--max-ticks <count>', 'refuse a longer replay', wholeNumberUpTo(MAX_TICK), DEFAULT_MAX_TICKS)
    .option(
      '--max-bytes <count>',
      'refuse a larger replay, packed or unpacked',
      wholeNumberUpTo(MAX_BYTES),
      MAX_FILE_BYTES,
    )
    .addHelpText('after', `\nExit status: ${statuses}, 2 unreadable file or bad usage.`);
}

const verifyCommand = replayCommand(
  'verify',
  'simulate replays again and compare the hash of every tick',
  '0 all verified, 1 mismatch or refused',
)
  .argument('<paths...>', 'replays, or folders of them')
  .option('--world <file>', "refuse all but the players' input, from the start of this level or serialized world")
  .option('--players <ids>', "who may be given input (default: a level's 'player', or else the lowest id)", gatherIds)
  .option('--inputs-only', "refuse all but the players' input, even with no --world")
  .addOption(
    new Option('--any-commands', 'with --world, judge only the start and the hashes').conflicts([
      'inputsOnly',
      'players',
    ]),
  )
  .addOption(
    new Option('--game <file>', "verify match replays by the game that this module's create_game makes").conflicts([
      'world',
      'players',
      'inputsOnly',
      'anyCommands',
    ]),
  )
  .option('--no-past-rules', "refuse a replay that was recorded under an earlier release's rules")
  .option('--json', 'print the results as JSON')
  .option('--jobs <count>', 'how many to verify at once', wholeNumberUpTo(MAX_JOBS), availableParallelism())
  .option('--timeout <seconds>', 'give up on a replay after this long', wholeNumberUpTo(MAX_TIMEOUT), DEFAULT_TIMEOUT)
  .optionsGroup('With --game:')
  .option('--trust-host', "allow what is only the host's word, such as join data and commands")
  .option('--max-players <count>', 'refuse a match that more have joined; 1 for solo runs', wholeNumberUpTo(MAX_LISTED))
  .option('--max-commands <count>', 'refuse a match with more host commands', wholeNumberUpTo(MAX_LISTED))
  .option('--max-events <count>', 'refuse a match whose game emits more events', wholeNumberUpTo(MAX_LISTED))
  .optionsGroup('Options:')
  .action(async (paths: string[], options: VerifyCommandOptions) => {
    process.exitCode = await verify(paths, options);
  });
addLevelOptions(verifyCommand);

replayCommand('inspect', 'summarise a replay, or print its trajectories or events', '0 verified, 1 mismatch')
  .argument('<file>', 'a replay, of a world or of a match')
  .option('--trajectories', 'print the poses of characters and bodies, as CSV')
  .addOption(new Option('--events', 'print the events, as CSV').conflicts(['trajectories', 'every']))
  .addOption(
    new Option('--every <ticks>', 'print trajectories, sampled this far apart')
      .argParser(wholeNumberUpTo(MAX_TICK))
      .default(1)
      .implies({ trajectories: true }),
  )
  .option('--json', 'print any of them as JSON')
  .action(async (file: string, options: InspectOptions) => {
    process.exitCode = await inspect(file, options);
  });

replayCommand('diff', 'name the first tick, object and field where two files part', '0 the same, 1 not')
  .argument('<first>', 'a replay, a serialized world or a snapshot')
  .argument('<second>', 'another')
  .option('--json', 'print the result as JSON')
  .action(async (first: string, second: string, options: DiffOptions) => {
    process.exitCode = await diff(first, second, options);
  });

replayCommand('recover', 'salvage a replay that is cut short or damaged', '0 recovered')
  .argument('<file>', 'what is left of the replay')
  .argument('<output>', 'a new file')
  .option(...FORCE)
  .action(async (file: string, output: string, options: RecoverOptions) => {
    process.exitCode = await recover(file, output, options);
  });

for (const command of program.commands) refuseOptionsAsValues(command, process.argv);

// A reader that stops early, such as `head`, does not change the verdict.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  printError(`cannot print the result: ${error.message}`);
  process.exitCode = EXIT_ERROR;
});

try {
  if (process.argv[2] === verifyCommand.name()) refuseFilesAsOptions(process.argv);
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    // Commander has printed already. It ends --help and --version this way too.
    process.exitCode = error.exitCode === 0 ? EXIT_OK : EXIT_ERROR;
  } else {
    printError(error instanceof Error ? error.message : String(error));
    process.exitCode = EXIT_ERROR;
  }
}
