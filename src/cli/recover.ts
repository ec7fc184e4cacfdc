import { existsSync } from 'node:fs';
import { recover_replay } from '../index.js';
import { EXIT_OK } from './exit.js';
import { readWholeFile, usingFile, writeWholeFile } from './files.js';
import { formatCount, formatTicks, printLine } from './terminal.js';
import { type LimitOptions, limitsOf } from './verify.js';

/** Writes what can be salvaged of a replay to a new file, and returns the exit status. */
export async function recover(path: string, output: string, options: LimitOptions): Promise<number> {
  if (existsSync(output)) throw new Error(`cannot write '${output}': it exists already`);
  const { replay, ticks, lost_bytes } = await usingFile('recover', path, () =>
    recover_replay(readWholeFile(path, options.maxBytes), limitsOf(options)),
  );
  writeWholeFile(output, replay);
  printLine(`recovered ${formatTicks(ticks)} to '${output}'; ${formatCount(lost_bytes)} bytes were lost`);
  return EXIT_OK;
}
