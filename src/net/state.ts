import { formatHash, hashOf } from '../storage/snapshot-header.js';
import { ByteReader, ByteWriter } from './bytes.js';
import { decodeInput, isSilenced } from './input.js';
import type { Input, Player } from './types.js';

/** A player, with its input as it goes over the wire. */
export interface Seat extends Player {
  readonly record: Uint8Array;
}

/** All of a match after one tick. */
export interface State {
  tick: number;
  /** 32 bits over the world and the game's own state. */
  hash: number;
  world: Uint8Array;
  game: Uint8Array;
  seats: readonly Seat[];
}

/** A state that another machine saved. */
export type ReceivedState = Omit<State, 'hash'> & { player: number };

export function makeSeat(id: number, character: number, record: Uint8Array, previous?: Input): Seat {
  const input = decodeInput(record);
  return { id, character, input, previous: previous ?? input, is_silent: isSilenced(record), record };
}

export function worldHashOf({ world }: State): string {
  return formatHash(hashOf(world));
}

/** `player` tells the receiver who it is. */
export function encodeState(state: State, player: number): Uint8Array {
  const writer = new ByteWriter().number(player).sized(state.world).sized(state.game);
  for (const seat of state.seats) writer.number(seat.id).number(seat.character).bytes(seat.record);
  return writer.take();
}

export function decodeState(bytes: Uint8Array, tick: number, recordBytes: number): ReceivedState {
  const reader = new ByteReader(bytes);
  const player = reader.number();
  const world = reader.sized();
  const game = reader.sized();
  const seats: Seat[] = [];
  while (reader.left > 0) seats.push(makeSeat(reader.number(), reader.number(), reader.bytes(recordBytes)));
  return { tick, world, game, seats, player };
}
