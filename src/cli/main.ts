#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { type DemoOptions, demo } from './demo.js';
import { EXIT_ERROR, EXIT_OK } from './exit.js';
import { printError } from './terminal.js';
import { verify } from './verify.js';

const DEFAULT_TICKS = 600;
/** Ten minutes of play. The replay is held in memory, and grows with every tick. */
const MAX_TICKS = 36_000;

const { version }: { version: string } = createRequire(import.meta.url)('../../package.json');

function parseTicks(text: string): number {
  const ticks = Number(text);
  if (/^\d+$/.test(text) && ticks >= 1 && ticks <= MAX_TICKS) return ticks;
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MAX_TICKS}.`);
}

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
  .option('--ticks <count>', 'how long to simulate, at 60 ticks a second', parseTicks, DEFAULT_TICKS)
  .action(async (options: DemoOptions) => {
    process.exitCode = await demo(options);
  });

program
  .command('verify')
  .description('simulate a replay again and compare the hash of every tick')
  .argument('<file>', 'the replay')
  .addHelpText('after', '\nExit status: 0 verified, 1 mismatch, 2 unreadable file or bad usage.')
  .action(async (file: string) => {
    process.exitCode = await verify(file);
  });

// A reader that stops early, such as `head`, does not change the verdict.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  printError(`cannot print the result: ${error.message}`);
  process.exitCode = EXIT_ERROR;
});

try {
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
