import { areBytesEqual } from '../bytes/bytes.js';
import { describeDifference, findDifference } from '../storage/difference.js';
import { tickOf } from '../storage/snapshot-header.js';
import type { Difference } from '../storage/types.js';
import { EXIT_MISMATCH, EXIT_OK } from './exit.js';
import { printJson, printLine } from './terminal.js';
import { openTimeline, type Timeline } from './timeline.js';
import { describeMismatch } from './verdict.js';
import { type LimitOptions, limitsOf } from './verify.js';

export interface DiffOptions extends LimitOptions {
  json?: boolean;
}

interface Outcome {
  /** Where they part, or else the last tick that was compared. */
  tick: number;
  difference?: Difference;
  /** The replay that ends while the other goes on. */
  ended?: string;
}

function differenceNow(first: Timeline, second: Timeline): Difference | undefined {
  return areBytesEqual(first.snapshot, second.snapshot) ? undefined : findDifference(first.snapshot, second.snapshot);
}

function compare(first: Timeline, second: Timeline): Outcome {
  // One who joined late has recorded from a later tick.
  for (const [behind, ahead] of [
    [first, second],
    [second, first],
  ]) {
    while (behind.hasMore && tickOf(behind.snapshot) < tickOf(ahead.snapshot)) behind.advance();
  }
  let difference = differenceNow(first, second);
  if (first.isReplay && second.isReplay) {
    // When both are out of steps there is one more round, for the commands that follow them.
    for (let isLast = false; !difference && !isLast && first.hasMore === second.hasMore; ) {
      isLast = !first.hasMore;
      first.advance();
      second.advance();
      difference = differenceNow(first, second);
    }
    if (!difference && first.hasMore !== second.hasMore)
      return { tick: tickOf(first.snapshot), ended: (first.hasMore ? second : first).path };
  }
  return { tick: tickOf(first.snapshot), difference };
}

function describeOutcome({ tick, difference, ended }: Outcome, first: string, second: string): string {
  if (difference) return `they part at tick ${tick}: ${describeDifference(difference, [first, second])}`;
  return ended === undefined ? `the same at tick ${tick}` : `the same up to tick ${tick}, where '${ended}' ends`;
}

function describeRules(first: Timeline, second: Timeline): string {
  const rules = `'${first.path}' has rules ${first.rules} and '${second.path}' has rules ${second.rules}`;
  return `the rules differ: ${rules}, so the same input can give different states with no desync`;
}

/** Prints where two replays or saved worlds part, and returns the exit status. */
export async function diff(firstPath: string, secondPath: string, options: DiffOptions): Promise<number> {
  const first = await openTimeline(firstPath, limitsOf(options));
  const second = await openTimeline(secondPath, limitsOf(options));
  const outcome = compare(first, second);
  // The simulations are what is compared. A replay that is not true to its own hashes is no match for any.
  const mismatches = [first, second].flatMap(({ path, mismatch }) => (mismatch ? { file: path, ...mismatch } : []));
  const isSame = !outcome.difference && outcome.ended === undefined && mismatches.length === 0;
  const rules = first.rules === second.rules ? undefined : { first: first.rules, second: second.rules };
  if (options.json) printJson({ same: isSame, ...outcome, different_rules: rules, mismatches });
  else {
    printLine(describeOutcome(outcome, firstPath, secondPath));
    if (rules) printLine(describeRules(first, second));
    for (const mismatch of mismatches) printLine(`${mismatch.file}: ${describeMismatch(mismatch)}`);
  }
  return isSame ? EXIT_OK : EXIT_MISMATCH;
}
