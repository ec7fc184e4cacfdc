import { MeasurementFailure } from './failure.js';
import type { Outcome } from './observe.js';
import type { Tolerances } from './scene.js';

const OPEN_GROUND_TOLERANCES: Tolerances = {
  // Landing a tick earlier or later on every jump is worth 0.004.
  grounded: 0.015,
  // The peers lose about 2% of their speed on the slopes of the terrain.
  walked: 0.04,
  // A press is lost if it comes just as a character skips over a bump.
  jumps: 0.02,
};
/** Metres. A floor under the tolerance of the distance walked, for the creep of riders that stand still. */
const CREEP_TOLERANCE = 0.1;
/** Share of all character-ticks. Characters that pass through each other have several times as many in every scene. */
const MOST_SUNK = 0.005;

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
export function compareJobs(
  first: LabelledOutcome,
  second: LabelledOutcome,
  positionTolerance: number,
  tolerances: Tolerances = OPEN_GROUND_TOLERANCES,
): string[] {
  const problems: string[] = [];
  function expectNear(what: string, one: number, other: number, tolerance: number): void {
    if (Math.abs(one - other) <= tolerance) return;
    const values = `${brief(one)} for ${first.label} and ${brief(other)} for ${second.label}`;
    problems.push(`${what}: ${values}, which differ by more than ${brief(tolerance)}`);
  }

  for (const { label, fallen, sunkShare } of [first, second]) {
    if (fallen !== 0) problems.push(`fallen characters: ${fallen} for ${label}`);
    if (!(sunkShare <= MOST_SUNK)) problems.push(`share sunk in each other: ${brief(sunkShare)} for ${label}`);
  }
  expectNear('grounded share', first.groundedShare, second.groundedShare, tolerances.grounded);
  const walkedTolerance = Math.max(
    CREEP_TOLERANCE,
    tolerances.walked * Math.max(first.metresWalked, second.metresWalked),
  );
  expectNear('metres walked', first.metresWalked, second.metresWalked, walkedTolerance);
  expectNear('jumps', first.jumps, second.jumps, tolerances.jumps * Math.max(first.jumps, second.jumps));
  const gap = widestGap(first, second);
  if (!(gap <= positionTolerance)) {
    const pair = `${first.label} and ${second.label}`;
    problems.push(`final positions: ${pair} are up to ${brief(gap)} m apart, more than ${positionTolerance} m`);
  }
  return problems;
}

/** Throws unless every contender did the same job as every other, since times would mean nothing otherwise. */
export function assertSameJob(
  outcomes: readonly LabelledOutcome[],
  positionTolerance: number,
  tolerances: Tolerances = OPEN_GROUND_TOLERANCES,
): void {
  const problems = outcomes.flatMap((first, index) =>
    outcomes.slice(index + 1).flatMap((second) => compareJobs(first, second, positionTolerance, tolerances)),
  );
  if (problems.length > 0) throw new DifferentJobsError([...new Set(problems)]);
}

export class DifferentJobsError extends MeasurementFailure {
  constructor(problems: readonly string[]) {
    super(['The contenders did not do the same job:', ...problems].join('\n  '));
  }
}

function brief(value: number): number {
  return Number(value.toPrecision(4));
}
