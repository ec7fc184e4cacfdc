import { recover_replay } from '../index.js';
import { EXIT_OK } from './exit.js';
import { readWholeFile, usingFile } from './files.js';
import { type OutputOptions, prepareOutput } from './output-file.js';
import { formatCount, formatTicks, printLine } from './terminal.js';
import { type LimitOptions, limitsOf } from './verify.js';

export interface RecoverOptions extends LimitOptions, OutputOptions {}

/** Writes what can be salvaged of a replay to a new file, and returns the exit status. */
export async function recover(path: string, output: string, options: RecoverOptions): Promise<number> {
  const save = prepareOutput(output, [path], options);
  const { replay, ticks, lost_bytes } = await usingFile('recover', path, () =>
    recover_replay(readWholeFile(path, options.maxBytes), limitsOf(options)),
  );
  save(replay);
  printLine(`recovered ${formatTicks(ticks)} to '${output}'; ${formatCount(lost_bytes)} bytes were lost`);
  return EXIT_OK;
}
