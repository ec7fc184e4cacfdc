import { type ReplayVerdict, SurefootError, verify_replay } from '../index.js';
import { EXIT_MISMATCH, EXIT_OK } from './exit.js';
import { readWholeFile } from './files.js';
import { formatCount, printLine } from './terminal.js';

export function describeVerdict({ mismatch, ticks, hash }: ReplayVerdict): string {
  if (!mismatch) return `verified: ${formatCount(ticks)} ${ticks === 1 ? 'tick' : 'ticks'}, ending on hash ${hash}`;
  return `mismatch at tick ${mismatch.tick}: recorded ${mismatch.expected}, simulated ${mismatch.actual}`;
}

/** Prints the verdict on a replay file, and returns the exit status. */
export async function verify(path: string): Promise<number> {
  const replay = readWholeFile(path);
  try {
    const verdict = await verify_replay(replay);
    printLine(describeVerdict(verdict));
    return verdict.ok ? EXIT_OK : EXIT_MISMATCH;
  } catch (cause) {
    if (!(cause instanceof SurefootError)) throw cause;
    throw new Error(`cannot verify '${path}': ${cause.message} (${cause.code})`, { cause });
  }
}
