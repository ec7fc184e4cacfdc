// The totals of a run. A controller that froze everyone would break no rule, so they show what went on.

export const SHARES = ['grounded', 'riding', 'moving', 'crushed', 'inside', 'dead'] as const;

/** Each of `SHARES` is a number of character-ticks. */
export interface Tally extends Record<(typeof SHARES)[number], number> {
  cases: number;
  characterTicks: number;
  /** Calls that the facade turned down. */
  refusals: number;
  /** `limit_reached` events, by bound. */
  limits: Record<string, number>;
}

export function newTally(): Tally {
  const shares = { grounded: 0, riding: 0, moving: 0, crushed: 0, inside: 0, dead: 0 };
  return { cases: 0, characterTicks: 0, refusals: 0, ...shares, limits: {} };
}

export function addTally(total: Tally, part: Tally): void {
  for (const name of ['cases', 'characterTicks', 'refusals', ...SHARES] as const) total[name] += part[name];
  for (const [limit, count] of Object.entries(part.limits)) total.limits[limit] = (total.limits[limit] ?? 0) + count;
}

export function formatTallies(tallies: Map<string, Tally>): string {
  const header = ['family', 'cases', 'character-ticks', ...SHARES, 'refusals', 'bounds reached'];
  const rows = [...tallies].map(([family, tally]) => [
    family,
    String(tally.cases),
    tally.characterTicks.toLocaleString('en'),
    ...SHARES.map((share) => `${((100 * tally[share]) / Math.max(tally.characterTicks, 1)).toFixed(1)}%`),
    String(tally.refusals),
    Object.entries(tally.limits)
      .map((entry) => entry.join(' '))
      .join(', ') || 'none',
  ]);
  const table = [header, ...rows];
  const pad = (cell: string, column: number) => {
    const width = Math.max(...table.map((row) => row[column].length));
    return column === header.length - 1 ? cell : column === 0 ? cell.padEnd(width) : cell.padStart(width);
  };
  return table.map((row) => row.map(pad).join('  ')).join('\n');
}
