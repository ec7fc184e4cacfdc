// What differs between the debug core, which the tests run, and the release core. Both give the same bits.

/** Write `if (DEBUG) assert(...)`: a bare `assert` still evaluates its condition in the release core. */
export const DEBUG: bool = !ASC_NO_ASSERT;

/** The debug core takes no short cut, so comparing the two builds shows that each short cut is exact. */
export const TAKES_SHORT_CUTS: bool = !DEBUG;

/** The stages of a tick, in order. `step/tick.ts` says what each does. */
export enum Stage {
  BetweenTicks,
  Settle,
  LookAhead,
  MoveBodies,
  PlanCarry,
  MoveCharacters,
}

let stage = Stage.BetweenTicks;

/** Only the debug core keeps track, and only assertions read it. */
export function enterStage(next: Stage): void {
  if (DEBUG) {
    assert(next === (stage + 1) % (Stage.MoveCharacters + 1), 'The stages of a tick are out of order');
    stage = next;
  }
}

export function assertStage(expected: Stage): void {
  if (DEBUG) assert(stage === expected, 'Called in the wrong stage of a tick');
}
