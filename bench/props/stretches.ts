// Every round of a contender does the same work, and a busy machine or code that is not yet optimised only ever adds
// time. So each short stretch counts with its best round. CPU time would not do: it takes in the compiler's threads.

export interface Round {
  /** In order, and as many for every contender. */
  stretches: readonly (() => void)[];
  dispose(): void;
}

/** A contender has this many stretches in a row, so that most find its code and data in the caches. */
const TURN = 20;

/** Microseconds for all of each contender's stretches. They take turns, so that a slow spell falls on all of them. */
export async function timeStretches(contenders: readonly (() => Promise<Round>)[], rounds: number): Promise<number[]> {
  const best = contenders.map((): number[] => []);
  for (let count = 0; count < rounds; count++) {
    const played: Round[] = [];
    for (const begin of contenders) played.push(await begin());
    for (let first = 0; first < played[0].stretches.length; first += TURN) {
      for (const [index, { stretches }] of played.entries()) {
        for (const [offset, stretch] of stretches.slice(first, first + TURN).entries()) {
          const start = performance.now();
          stretch();
          best[index][first + offset] = Math.min(performance.now() - start, best[index][first + offset] ?? Infinity);
        }
      }
    }
    for (const round of played) round.dispose();
  }
  return best.map((times) => 1000 * times.reduce((sum, time) => sum + time, 0));
}
