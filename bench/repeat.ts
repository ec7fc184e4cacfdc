import { summarize, type Timing } from './timing.js';

/** CPU microseconds that a sample lasts at least, and that pass before the first, for the code to be optimised. */
const SAMPLE_MICROSECONDS = 250_000;
const WARM_UP_MICROSECONDS = 1_000_000;

async function sample(work: () => unknown, microseconds: number): Promise<number> {
  const start = process.cpuUsage();
  for (let calls = 1; ; calls++) {
    await work();
    const { user, system } = process.cpuUsage(start);
    if (user + system >= microseconds) return (user + system) / calls;
  }
}

/** CPU microseconds for one call of `work`, which should take a millisecond or more. */
export async function timeCalls(work: () => unknown, rounds: number): Promise<Timing> {
  const [timing] = await timeCallsInTurns([work], rounds);
  return timing;
}

/** As `timeCalls`, for several that take turns, so that a slow spell of the machine falls on all of them. */
export async function timeCallsInTurns(works: readonly (() => unknown)[], rounds: number): Promise<Timing[]> {
  for (const work of works) await sample(work, WARM_UP_MICROSECONDS);
  const samples = works.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of works.entries()) samples[index].push(await sample(work, SAMPLE_MICROSECONDS));
  }
  return samples.map(summarize);
}
