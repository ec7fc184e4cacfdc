import type { Outcome } from './observe.js';

/** Share of all character-ticks. Landing a tick earlier or later on every jump is worth 0.004. */
const GROUNDED_TOLERANCE = 0.015;
/** Share of the longer distance. The peers lose about 2% of their speed on the slopes of the terrain. */
const WALKED_TOLERANCE = 0.04;
/** Metres. A floor under the tolerance above, for the creep of riders that stand still. */
const CREEP_TOLERANCE = 0.1;
/** Share of the larger count. A press is lost if it comes just as a character skips over a bump. */
const JUMPS_TOLERANCE = 0.02;

export interface LabelledOutcome extends Outcome {
  label: string;
}

/** The greatest distance between the two places where one character ended, in metres. */
export function widestGap(first: Outcome, second: Outcome): number {
  return first.finalPositions.reduce((widest, [x, y, z], walker) => {
    const other = second.finalPositions[walker];
    return Math.max(widest, Math.hypot(x - other[0], y - other[1], z - other[2]));
  }, 0);
}

/** Says in what ways two contenders did different jobs. Each test is written so that NaN fails it. */
export function compareJobs(first: LabelledOutcome, second: LabelledOutcome, positionTolerance: number): string[] {
  const problems: string[] = [];
  function expectNear(what: string, one: number, other: number, tolerance: number): void {
    if (Math.abs(one - other) <= tolerance) return;
    const values = `${brief(one)} for ${first.label} and ${brief(other)} for ${second.label}`;
    problems.push(`${what}: ${values}, which differ by more than ${brief(tolerance)}`);
  }

  for (const { label, fallen } of [first, second]) {
    if (fallen !== 0) problems.push(`fallen characters: ${fallen} for ${label}`);
  }
  expectNear('grounded share', first.groundedShare, second.groundedShare, GROUNDED_TOLERANCE);
  const walkedTolerance = Math.max(
    CREEP_TOLERANCE,
    WALKED_TOLERANCE * Math.max(first.metresWalked, second.metresWalked),
  );
  expectNear('metres walked', first.metresWalked, second.metresWalked, walkedTolerance);
  expectNear('jumps', first.jumps, second.jumps, JUMPS_TOLERANCE * Math.max(first.jumps, second.jumps));
  const gap = widestGap(first, second);
  if (!(gap <= positionTolerance)) {
    const pair = `${first.label} and ${second.label}`;
    problems.push(`final positions: ${pair} are up to ${brief(gap)} m apart, more than ${positionTolerance} m`);
  }
  return problems;
}

/** Throws unless every contender did the same job as every other, since times would mean nothing otherwise. */
export function assertSameJob(outcomes: readonly LabelledOutcome[], positionTolerance: number): void {
  const problems = outcomes.flatMap((first, index) =>
    outcomes.slice(index + 1).flatMap((second) => compareJobs(first, second, positionTolerance)),
  );
  if (problems.length > 0) throw new DifferentJobsError([...new Set(problems)]);
}

export class DifferentJobsError extends Error {
  constructor(problems: readonly string[]) {
    super(['The contenders did not do the same job:', ...problems].join('\n  '));
  }
}

function brief(value: number): number {
  return Number(value.toPrecision(4));
}
