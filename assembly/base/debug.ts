// What differs between the debug core, which the tests run, and the release core. Both give the same bits.

/** Write `if (DEBUG) assert(...)`: a bare `assert` still evaluates its condition in the release core. */
export const DEBUG: bool = !ASC_NO_ASSERT;

/** The debug core takes no short cut, so comparing the two builds shows that each short cut is exact. */
export const TAKES_SHORT_CUTS: bool = !DEBUG;

/**
 * In the debug core, fills a part of a scratch record with junk. What an earlier use left there is in no snapshot, so a
 * read of it would desync a rollback. This makes such a read differ from the release core's.
 */
export function spoil<T>(record: T, bytes: usize): void {
  if (DEBUG) memory.fill(changetype<usize>(record), 0x55, bytes);
}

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
