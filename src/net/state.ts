import { ByteWriter } from '../bytes/writer.js';
import { formatHash, hashOf } from '../storage/snapshot-header.js';
import type { Supply } from '../storage/supplies.js';
import { packetReader } from './packet.js';
import { readList, writeList } from './stock.js';

/** What a state holds of a player, with its input as it goes over the wire. */
export interface SavedSeat {
  readonly id: number;
  readonly character: number;
  readonly record: Uint8Array;
}

/** All of a match after one tick. */
export interface State {
  tick: number;
  /** 32 bits over the world, the game's own state, and which player has which character. */
  hash: number;
  world: Uint8Array;
  game: Uint8Array;
  seats: readonly SavedSeat[];
  /** A client is being sent it, and may yet order what `world` holds. So that array must not be saved into again. */
  isLent?: boolean;
}

/** A state that another machine saved. */
export type ReceivedState = Omit<State, 'hash'> & { player: number; supplies: readonly Supply[] };

export function worldHashOf({ world }: State): string {
  return formatHash(hashOf(world));
}

/** `player` tells the receiver who it is, and `supplies` what it may order. */
export function encodeState(state: State, player: number, supplies: readonly Supply[]): Uint8Array {
  const writer = new ByteWriter().addVarint(player).addSized(state.world).addSized(state.game);
  writeList(writer, supplies);
  for (const seat of state.seats) writer.addVarint(seat.id).addVarint(seat.character).append(seat.record);
  return writer.take();
}

export function decodeState(bytes: Uint8Array, tick: number, recordBytes: number): ReceivedState {
  const reader = packetReader(bytes);
  const player = reader.varint();
  const world = reader.sized();
  const game = reader.sized();
  const supplies = readList(reader);
  const seats: SavedSeat[] = [];
  while (reader.left > 0)
    seats.push({ id: reader.varint(), character: reader.varint(), record: reader.copy(recordBytes) });
  return { tick, world, game, seats, player, supplies };
}
