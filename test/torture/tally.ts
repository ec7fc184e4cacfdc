// The totals of a run. A controller that froze everyone would break no rule, so they show what went on.
import { FEEL_RULES, type FeelRule } from './feel/stride.js';
import { addPropTally, newPropTally, PROP_COLUMNS, type PropTally, propCells } from './props/tally.js';

export const SHARES = ['grounded', 'riding', 'moving', 'crushed', 'inside', 'dead'] as const;

/** Each of `SHARES` is a number of character-ticks. */
export interface Tally extends Record<(typeof SHARES)[number], number> {
  cases: number;
  characterTicks: number;
  /** Calls that the facade turned down. */
  refusals: number;
  /** `limit_reached` events, by bound. */
  limits: Record<string, number>;
  /** The character-ticks that each rule of feel could judge. */
  judged: Record<FeelRule, number>;
  props: PropTally;
}

export function newTally(): Tally {
  const shares = { grounded: 0, riding: 0, moving: 0, crushed: 0, inside: 0, dead: 0 };
  const judged = Object.fromEntries(FEEL_RULES.map((rule) => [rule, 0])) as Tally['judged'];
  return { cases: 0, characterTicks: 0, refusals: 0, ...shares, limits: {}, judged, props: newPropTally() };
}

export function addTally(total: Tally, part: Tally): void {
  for (const name of ['cases', 'characterTicks', 'refusals', ...SHARES] as const) total[name] += part[name];
  addPropTally(total.props, part.props);
  for (const rule of FEEL_RULES) total.judged[rule] += part.judged[rule];
  for (const [limit, count] of Object.entries(part.limits)) total.limits[limit] = (total.limits[limit] ?? 0) + count;
}

const percent = (count: number, { characterTicks }: Tally) =>
  `${((100 * count) / Math.max(characterTicks, 1)).toFixed(1)}%`;

export function formatTallies(tallies: Map<string, Tally>): string {
  const header = ['family', 'cases', 'character-ticks', ...SHARES, 'refusals', 'bounds reached'];
  const rows = [...tallies].map(([family, tally]) => [
    family,
    String(tally.cases),
    tally.characterTicks.toLocaleString('en'),
    ...SHARES.map((share) => percent(tally[share], tally)),
    String(tally.refusals),
    Object.entries(tally.limits)
      .map((entry) => entry.join(' '))
      .join(', ') || 'none',
  ]);
  const judged = [...tallies].map(([family, tally]) => [
    family,
    ...FEEL_RULES.map((rule) => percent(tally.judged[rule], tally)),
  ]);
  const props = [...tallies].flatMap(([family, tally]) =>
    tally.props.ticks > 0 ? [[family, ...propCells(tally.props)]] : [],
  );
  return [
    formatTable([header, ...rows], header.length - 1),
    formatTable([['judged by', ...FEEL_RULES], ...judged]),
    ...(props.length > 0 ? [formatTable([['family', ...PROP_COLUMNS], ...props])] : []),
  ].join('\n\n');
}

/** The first column and the one of text are flush left. */
function formatTable(table: string[][], textColumn?: number): string {
  const pad = (cell: string, column: number) => {
    const width = Math.max(...table.map((row) => row[column].length));
    return column === textColumn ? cell : column === 0 ? cell.padEnd(width) : cell.padStart(width);
  };
  return table.map((row) => row.map(pad).join('  ')).join('\n');
}
