/** A solver that put everything to sleep, or a checker that excused everything, would break no rule. */
export interface PropTally {
  /** Prop-ticks: all, those asleep, and those that were not judged. */
  ticks: number;
  asleep: number;
  trapped: number;
  /** How often a pair was measured, a joint, and the energy of a level. */
  pairs: number;
  joints: number;
  energies: number;
}

export const newPropTally = (): PropTally => ({ ticks: 0, asleep: 0, trapped: 0, pairs: 0, joints: 0, energies: 0 });

export function addPropTally(total: PropTally, part: PropTally): void {
  for (const name of Object.keys(total) as (keyof PropTally)[]) total[name] += part[name];
}

export const PROP_COLUMNS = [
  'prop-ticks',
  'asleep',
  'trapped',
  'pairs measured',
  'joints measured',
  'energies measured',
];

export function propCells({ ticks, asleep, trapped, pairs, joints, energies }: PropTally): string[] {
  const shares = [asleep, trapped].map((count) => `${((100 * count) / ticks).toFixed(1)}%`);
  return [
    ticks.toLocaleString('en'),
    ...shares,
    ...[pairs, joints, energies].map((count) => count.toLocaleString('en')),
  ];
}
