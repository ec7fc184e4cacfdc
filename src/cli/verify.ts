import type { ReplayLimits, ReplayMismatch, ReplayVerdict } from '../index.js';
import { EXIT_ERROR, EXIT_MISMATCH, EXIT_OK } from './exit.js';
import { listFiles } from './folders.js';
import { loadStartingWorld } from './starting-world.js';
import { formatCount, formatTicks, printError, printJson, printLine } from './terminal.js';
import type { Result } from './verify-file.js';
import { type PoolSettings, verifyInPool } from './verify-pool.js';

export interface LimitOptions {
  maxTicks: number;
  maxBytes: number;
}

export interface VerifyCommandOptions extends PoolSettings, LimitOptions {
  json?: boolean;
  world?: string;
  inputsOnly?: boolean;
}

export function limitsOf({ maxTicks, maxBytes }: LimitOptions): ReplayLimits {
  return { max_ticks: maxTicks, max_bytes: maxBytes };
}

export function describeMismatch({ tick, expected, actual }: ReplayMismatch): string {
  return `mismatch at tick ${tick}: recorded ${expected}, simulated ${actual}`;
}

export function describeVerdict({ mismatch, ticks, hash }: Omit<ReplayVerdict, 'ok'>): string {
  return mismatch ? describeMismatch(mismatch) : `verified: ${formatTicks(ticks)}, ending on hash ${hash}`;
}

function printResult(result: Result, withName: boolean): void {
  const name = withName ? `${result.file}: ` : '';
  if (!('error' in result)) printLine(name + describeVerdict(result));
  else {
    const { code, message } = result.error;
    if (result.status === 'refused') printLine(`${name}refused: ${message} (${code})`);
    else if (code === 'unreadable_file') printError(message);
    else printError(`cannot verify '${result.file}': ${message} (${code})`);
  }
}

/** Prints the verdict on each replay, and returns the exit status of the worst. */
export async function verify(paths: readonly string[], options: VerifyCommandOptions): Promise<number> {
  const world = options.world === undefined ? undefined : await loadStartingWorld(options.world);
  const { files, faults } = listFiles(paths);
  const isOneFile = paths.length === 1 && [...files, ...faults.map(({ file }) => file)][0] === paths[0];
  const counts = { verified: 0, mismatch: 0, refused: 0, unreadable: 0 };
  const results: Result[] = [];
  const report = (result: Result): void => {
    counts[result.status]++;
    if (options.json) results.push(result);
    else printResult(result, !isOneFile);
  };
  for (const { file, message } of faults)
    report({ file, status: 'unreadable', error: { code: 'unreadable_file', message } });
  await verifyInPool(files, { ...limitsOf(options), world, inputs_only: options.inputsOnly }, options, report);

  const totals = Object.entries(counts).map(([status, count]) => `${formatCount(count)} ${status}`);
  if (options.json) printJson({ ...counts, results });
  else if (!isOneFile) printLine(totals.join(', '));
  if (counts.unreadable > 0) return EXIT_ERROR;
  return counts.mismatch + counts.refused > 0 ? EXIT_MISMATCH : EXIT_OK;
}
