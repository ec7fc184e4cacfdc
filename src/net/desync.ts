import { describeDifference, findDifference } from '../storage/difference.js';
import type { ReceivedState, State } from './state.js';
import type { Desync } from './types.js';

function compareGames(own: Uint8Array, hosts: Uint8Array): [field: string, text: string] | undefined {
  const at = own.findIndex((byte, index) => index < hosts.length && byte !== hosts[index]);
  if (at >= 0) return [`byte ${at}`, `byte ${at} of its saved state is ${own[at]}, not ${hosts[at]}`];
  if (own.length === hosts.length) return undefined;
  return ['length', `its saved state has ${own.length} bytes, not ${hosts.length}`];
}

function compareSeats(own: State, hosts: ReceivedState): [field: string, text: string] | undefined {
  for (const { id, character } of hosts.seats) {
    const found = own.seats.find((seat) => seat.id === id)?.character;
    if (found !== character) return [`player ${id}`, `player ${id} has character ${found}, not ${character}`];
  }
  return undefined;
}

/** From the client's first state with a wrong hash, and the one that the host sent to replace it, if it came. */
export function describeDesync(own: State, hosts?: ReceivedState): Desync {
  const { tick } = own;
  const say = (text: string): string => `This client parted from the host at tick ${tick}: ${text}.`;
  const unknown = (text: string): Desync => ({ tick, object: 'unknown', field: '', message: say(text) });
  if (!hosts) return unknown('the connection closed before the two could be compared');
  if (hosts.tick !== tick) return unknown('the host no longer had that tick to compare');
  const difference = findDifference(own.world, hosts.world);
  if (difference) {
    const { object, id, field } = difference;
    const message = say(describeDifference(difference));
    return { tick, object: object as Desync['object'], ...(id !== undefined && { id }), field, message };
  }
  const inGame = compareGames(own.game, hosts.game) ?? compareSeats(own, hosts);
  if (inGame) return { tick, object: 'game', field: inGame[0], message: say(`game: ${inGame[1]}`) };
  return unknown('the states agree, so a packet was altered on its way');
}
