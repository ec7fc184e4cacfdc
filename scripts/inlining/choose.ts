// Weighs the calls that inlining would save against the code that it would add.
import { type Caller, shortName } from './calls.js';

/** Of all of some workload's calls, the share that each added operation must save. Lower is quicker and larger. */
const LEAST_SHARE_PER_OPERATION = 5e-6;
/** A call this rare stays a call, even if that saves no room: its callee would only crowd the caller's registers. */
const LEAST_SHARE = 1e-5;
/** The operations of a call with a few arguments, which inlining takes away. */
const CALL_SIZE = 4;

/** The largest share of any workload's calls that go from one function to another. */
type ShareOf = (caller: string, callee: string) => number;

/** The lines of hot-calls.txt. */
export function chooseHotCalls(graph: ReadonlyMap<string, Caller>, shareOf: ShareOf): string[] {
  const siteCounts = new Map<string, number>();
  for (const [callee, calls] of [...graph.values()].flatMap(({ sites }) => [...sites]))
    siteCounts.set(callee, (siteCounts.get(callee) ?? 0) + calls.length);
  const sizes = new Map<string, number>();
  const chosen = new Map<string, Set<string>>();

  /** Chooses for a function's callees first. One that is still being sized is recursive, and never inlined. */
  function inlinedSize(name: string): number {
    const known = sizes.get(name);
    if (known !== undefined) return known;
    sizes.set(name, Infinity);
    let { size, sites } = graph.get(name) as Caller;
    for (const [callee, calls] of sites) {
      const growth = calls.length * (inlinedSize(callee) - CALL_SIZE);
      const added = siteCounts.get(callee) === 1 && growth < Infinity ? 0 : growth;
      if (shareOf(name, callee) < Math.max(LEAST_SHARE, added * LEAST_SHARE_PER_OPERATION)) continue;
      size += growth;
      chosen.set(shortName(name), (chosen.get(shortName(name)) ?? new Set<string>()).add(shortName(callee)));
    }
    sizes.set(name, size);
    return size;
  }

  for (const name of graph.keys()) inlinedSize(name);
  return [...chosen].map(([caller, callees]) => [caller, ...[...callees].sort()].join(' ')).sort();
}
