import { World } from '../api/world.js';
import type { ByteReader } from '../bytes/reader.js';
import type { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import type { Link } from '../host/link.js';
import {
  addKey,
  builtLevelOf,
  giveSupplies,
  hasSupply,
  type LevelMark,
  levelKeysOf,
  readKey,
  type Supply,
  suppliesHeldFor,
  takeSupplies,
} from '../storage/supplies.js';

// A snapshot only names its level and its geometry. With a state, the host lists those of them that it is willing to
// send. The client orders the ones that it lacks.

/** Static bodies. About so many fit a transfer, for a client that has built no level at all. */
const MAX_GIVEN_BODIES = 23_000;
/** An order has a bit for this many of the list, which fits a packet. All that come after them are sent. */
const MAX_ORDER_BITS = 8192;

export interface Order {
  /** The tick of the state whose list this is about. */
  readonly tick: number;
  /** Levels that the client has, to send another as its difference from. */
  readonly levels: readonly bigint[];
  readonly bits: Uint8Array;
}

export function writeList(writer: ByteWriter, list: readonly Supply[]): void {
  writer.addVarint(list.length);
  for (const { kind, key } of list) addKey(writer.addByte(Number(kind === 'level')), key);
}

export function readList(reader: ByteReader): Supply[] {
  const list: Supply[] = [];
  for (let left = reader.varint(); left > 0; left--)
    list.push({ kind: reader.byte() ? 'level' : 'geometry', key: readKey(reader) });
  return list;
}

export function writeOrder(packet: ByteWriter, { tick, levels, bits }: Order): ByteWriter {
  for (const key of levels) addKey(packet, key);
  return packet.addVarint(tick).append(bits);
}

/** It runs to the end of the packet. */
export function readOrder(reader: ByteReader): Order {
  return { levels: [readKey(reader), readKey(reader)], tick: reader.varint(), bits: reader.copy(reader.left) };
}

/** One machine's levels and geometry. Make it when the match begins: what the world has then is what the game built. */
export class Stock {
  private readonly link: Link;
  private readonly level: LevelMark;
  /** Every machine must have built these itself. */
  private readonly built: ReadonlySet<bigint>;

  /** A host gives `start`, the array that its world's `save` has just given. */
  constructor(world: World, start?: Uint8Array) {
    this.link = World.linkOf(world);
    this.level = builtLevelOf(this.link);
    const held = start ? suppliesHeldFor(this.link, start) : [];
    this.built = new Set(held.filter(({ kind }) => kind === 'geometry').map(({ key }) => key));
  }

  writeLevel(packet: ByteWriter): ByteWriter {
    return addKey(packet, this.level.key).addVarint(this.level.count);
  }

  /** On the host, for what a client's `writeLevel` wrote. */
  checkLevel(reader: ByteReader): void {
    const theirs = { key: readKey(reader), count: reader.varint() };
    const { count } = this.level;
    // Too few static bodies are no level, and go with every state.
    if (count === 0 || theirs.key === this.level.key || (theirs.count === 0 && count <= MAX_GIVEN_BODIES)) return;
    let found = theirs.count === 0 ? 'few static bodies or none' : `${theirs.count} static bodies`;
    found += theirs.count === count ? ", as the host's has, but not the same ones" : `, but the host's has ${count}`;
    throw new SurefootError(
      'level_differs',
      `The client's level has ${found}. Build both with the same code and files.`,
    );
  }

  /** What the host would send for one of its own snapshots. */
  list(snapshot: Uint8Array): Supply[] {
    return suppliesHeldFor(this.link, snapshot).filter(({ key }) => !this.built.has(key));
  }

  /** What a client lacks of a list, if anything. */
  order(list: readonly Supply[], tick: number): Order | undefined {
    const lacks = list.map((supply) => !hasSupply(this.link, supply));
    if (!lacks.includes(true)) return undefined;
    const bits = new Uint8Array(Math.ceil(Math.min(list.length, MAX_ORDER_BITS) / 8));
    for (let index = 0; index < 8 * bits.length; index++) if (lacks[index]) bits[index >> 3] |= 1 << (index & 7);
    return { tick, levels: [this.level.key, levelKeysOf(this.link)[0] ?? 0n], bits };
  }

  give(snapshot: Uint8Array, list: readonly Supply[], { levels, bits }: Order): Uint8Array {
    const ordered = list.filter((_, index) => index >= MAX_ORDER_BITS || (bits[index >> 3] >> (index & 7)) & 1);
    return giveSupplies(this.link, snapshot, ordered, levels);
  }

  take(bytes: Uint8Array): void {
    takeSupplies(this.link, bytes);
  }
}
