import { RULES_VERSION } from '../generated/layout.js';
import type { GameEvent, HostCommand, MatchPlayer, MatchVerdict } from '../net/index.js';
import { formatCount, formatTally } from './terminal.js';

type InHex<Item> = Omit<Item, 'data'> & { data: string };

/** Who was in a match and what its host put in, as `--json` prints them. */
export interface Attendance {
  players: InHex<MatchPlayer>[];
  commands: InHex<HostCommand>[];
}

export interface MatchReport extends Omit<MatchVerdict<GameEvent>, 'ok' | keyof Attendance>, Attendance {
  past_rules?: number;
}

function inHex<Item extends { data: Uint8Array }>(item: Item): InHex<Item> {
  return { ...item, data: Buffer.from(item.data).toString('hex') };
}

export function attendanceOf({ players, commands }: Pick<MatchVerdict, keyof Attendance>): Attendance {
  return { players: players.map(inHex), commands: commands.map(inHex) };
}

export function reportOn({ ok: _, ...verdict }: MatchVerdict<GameEvent>, rules: number): MatchReport {
  return { ...verdict, ...attendanceOf(verdict), ...(rules !== RULES_VERSION && { past_rules: rules }) };
}

const counted = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** What "verified" rests on, and what came of it. */
export function describeMatch({ players, commands, events }: MatchReport): string {
  const tally = new Map<string, number>();
  for (const { type } of events) tally.set(type, (tally.get(type) ?? 0) + 1);
  const withData = players.filter(({ data }) => data !== '').length;
  const word = [
    ...(withData > 0 ? [`the join data of ${counted(withData, 'player')}`] : []),
    ...(commands.length > 0 ? [counted(commands.length, 'command')] : []),
  ];
  const trusted = word.length > 0 ? `, trusting the host for ${word.join(' and ')}` : '';
  return `by the game's own rules, with ${counted(players.length, 'player')}${trusted}; events: ${formatTally(tally)}`;
}
