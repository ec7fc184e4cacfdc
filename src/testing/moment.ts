import { findDataDifference } from '../replay/data-difference.js';
import { describeDifference, findDifference } from '../storage/difference.js';
import { hashOf } from '../storage/snapshot-header.js';
import type { Difference } from '../storage/types.js';
import type { CheckFailure } from './types.js';

/** All that a tick has left behind on one machine. */
export interface Moment {
  tick: number;
  world: Uint8Array;
  game: Uint8Array;
  /** Each player's character. */
  characters: ReadonlyMap<number, number>;
  /** What the game emitted, as JSON. */
  events: string[];
}

export interface Parting extends Pick<CheckFailure, 'object' | 'id' | 'field'> {
  /** Such as "character 3: data.coins is 1, not 0". */
  text: string;
}

/** As a difference between worlds, which has fewer kinds of object. */
export function partingOf(object: CheckFailure['object'], found: Omit<Difference, 'object'>): Parting {
  const { id, field } = found;
  const text = describeDifference({ ...found, object: object as Difference['object'] });
  return { object, ...(id !== undefined && { id }), field, text };
}

function compareGames(own: Uint8Array, other: Uint8Array): Parting | undefined {
  if (own.length !== other.length)
    return partingOf('game', { field: 'length', first: own.length, second: other.length });
  const at = own.findIndex((byte, index) => byte !== other[index]);
  return at < 0 ? undefined : partingOf('game', { field: `byte ${at}`, first: own[at], second: other[at] });
}

function compareCharacters(own: Moment['characters'], other: Moment['characters']): Parting | undefined {
  for (const [id, first] of own) {
    const second = other.get(id) ?? null;
    if (first !== second) return partingOf('player', { id, field: 'character', first, second });
  }
  return undefined;
}

function compareEvents(own: string[], other: string[]): Parting | undefined {
  if (own.join() === other.join()) return undefined;
  const [first, second] = [own, other].map((events) => events.map((event): { type: string } => JSON.parse(event)));
  const [types, otherTypes] = [first, second].map((events) => `[${events.map(({ type }) => type).join(', ')}]`);
  const found =
    types === otherTypes
      ? findDataDifference('events', first, second)
      : { field: 'type', first: types, second: otherTypes };
  return found && partingOf('events', found);
}

export function compareMoments(own: Moment, other: Moment): Parting | undefined {
  const found = hashOf(own.world) === hashOf(other.world) ? undefined : findDifference(own.world, other.world);
  if (found) return partingOf(found.object, found);
  return (
    compareGames(own.game, other.game) ??
    compareCharacters(own.characters, other.characters) ??
    compareEvents(own.events, other.events)
  );
}
