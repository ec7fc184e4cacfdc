import { type Sampler, startStopwatch, type Timing, takeTurns } from './timing.js';

function samplerOf(work: () => unknown): Sampler {
  return async (microseconds) => {
    const elapsed = startStopwatch();
    for (let calls = 1; ; calls++) {
      await work();
      const spent = elapsed();
      if (spent >= microseconds) return [spent, calls];
    }
  };
}

/** Microseconds for one call of `work`, which should take a tenth of a millisecond or more. */
export async function timeCalls(work: () => unknown, rounds: number): Promise<Timing> {
  const [timing] = await timeCallsInTurns([work], rounds);
  return timing;
}

/** As `timeCalls`, for several that take turns, so that a slow spell of the machine falls on all of them. */
export function timeCallsInTurns(works: readonly (() => unknown)[], rounds: number): Promise<Timing[]> {
  return takeTurns(works.map(samplerOf), rounds);
}
