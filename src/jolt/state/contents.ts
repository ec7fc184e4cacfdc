import type { Traits } from '../census.js';
import type { Twist } from '../forces.js';
import { slotOf } from '../physics.js';
import type { ProxiesState } from '../proxies.js';
import type { Loads } from '../weights.js';
import { damagedState, StateReader, StateWriter } from './format.js';
import { readSettings, type Settings, writeSettings } from './settings.js';

// A connection's state with ids in place of handles and addresses. A match hashes its bytes, so every list is in order
// of id, and equal states give equal bytes on every machine.

/** One of the game's bodies, as it is in Jolt. */
export interface BodyRecord {
  joltId: number;
  settings: Settings;
  /** Jolt's own state leaves out a body that is not added. For one that is, this is empty. */
  spareMotion: Uint8Array;
}

/** A Jolt body as the adapter last saw it, which may have changed or gone since. */
export interface EntryRecord extends Omit<Traits, 'shapeAddress'> {
  joltId: number;
  isProxy: boolean;
  isAwake: boolean;
  isEmpty: boolean;
  /** 0 for none. */
  mirrorId: number;
  fingerprint: string;
}

interface DriveRecord {
  joltId: number;
  /** 0 if the platform has gone. */
  platformId: number;
  velocity: Twist;
  change: Twist;
}

/** Jolt's own state, in the three parts that it can give. */
export interface Streams {
  motion: Uint8Array;
  contacts: Uint8Array;
  constraints: Uint8Array;
}

export interface Contents {
  tick: number;
  bodies: BodyRecord[];
  entries: EntryRecord[];
  pending: Map<number, number>;
  orphanIds: number[];
  proxies: ProxiesState;
  drives: DriveRecord[];
  loads: Loads;
  streams: Streams;
}

const ENTRY_FLAGS = ['isAdded', 'isStatic', 'isDynamic', 'isSensor', 'isProxy', 'isAwake', 'isEmpty'] as const;
type EntryFlags = Record<(typeof ENTRY_FLAGS)[number], boolean>;

export const isAdded = ({ spareMotion }: BodyRecord): boolean => spareMotion.length === 0;

function sorted<Value>(map: ReadonlyMap<number, Value>): [number, Value][] {
  return [...map].sort(([first], [second]) => first - second);
}

function writeEntry(writer: StateWriter, entry: EntryRecord): void {
  const flags = ENTRY_FLAGS.reduce((bits, name, bit) => bits | (Number(entry[name]) << bit), 0);
  writer.addWord(entry.joltId).addByte(flags).addVarint(entry.layer).addWord(entry.mirrorId);
  // It is ASCII.
  writer.addVarint(entry.fingerprint.length);
  for (let at = 0; at < entry.fingerprint.length; at++) writer.addByte(entry.fingerprint.charCodeAt(at));
}

function readEntry(reader: StateReader, decoder: TextDecoder): EntryRecord {
  const [joltId, bits, layer, mirrorId] = [reader.joltId(), reader.byte(), reader.varint(), reader.word()];
  const flags = Object.fromEntries(ENTRY_FLAGS.map((name, bit) => [name, (bits & (1 << bit)) !== 0])) as EntryFlags;
  return { joltId, ...flags, layer, mirrorId, fingerprint: decoder.decode(reader.view(reader.varint())) };
}

export function writeContents(contents: Contents): Uint8Array {
  const { proxies, streams } = contents;
  const writer = new StateWriter().addVarint(contents.tick);
  writer.addList(contents.bodies, ({ joltId, settings, spareMotion }) => {
    writeSettings(writer.addWord(joltId), settings);
    writer.addSized(spareMotion);
  });
  writer.addList(contents.entries, (entry) => writeEntry(writer, entry));
  writer.addList(sorted(contents.pending), ([joltId, change]) => writer.addWord(joltId).addByte(change));
  writer.addList(contents.orphanIds, (id) => writer.addWord(id));
  writer.addList(sorted(proxies.standIns), ([owner, { joltId, radius, halfHeight }]) =>
    writer.addWord(owner).addWord(joltId).addDouble(radius).addDouble(halfHeight),
  );
  writer.addWord(proxies.choice.layer).addByte(proxies.choice.rank);
  writer.addList(contents.drives, ({ joltId, platformId, velocity, change }) =>
    writer.addWord(joltId).addWord(platformId).addTwist(velocity).addTwist(change),
  );
  writer.addList(sorted(contents.loads), ([rider, { bodyId, newtons, twist }]) =>
    writer.addWord(rider).addWord(bodyId).addDouble(newtons).addTwist(twist),
  );
  return writer.addSized(streams.motion).addSized(streams.contacts).addSized(streams.constraints).finish();
}

function checkOrder<Item extends { joltId: number }>(items: Item[]): Item[] {
  if (items.some(({ joltId }, index) => index > 0 && slotOf(joltId) <= slotOf(items[index - 1].joltId)))
    throw damagedState('its bodies are out of order');
  return items;
}

/** Checks what can be checked without a Jolt world. */
export function readContents(bytes: Uint8Array): Contents {
  const reader = new StateReader(bytes);
  const decoder = new TextDecoder();
  const sized = (): Uint8Array => reader.view(reader.varint());
  const tick = reader.varint();
  const bodies = reader.list(() => ({ joltId: reader.joltId(), settings: readSettings(reader), spareMotion: sized() }));
  const entries = reader.list(() => readEntry(reader, decoder));
  // A game may name any id at all in a call that Jolt ignores.
  const pending = new Map(reader.list(() => [reader.word(), reader.byte()] as const));
  const orphanIds = reader.list(() => reader.word());
  const standIns = new Map(
    reader.list(
      () => [reader.word(), { joltId: reader.joltId(), radius: reader.double(), halfHeight: reader.double() }] as const,
    ),
  );
  const choice = { layer: reader.word(), rank: reader.byte() };
  const drives = reader.list(() => ({
    joltId: reader.joltId(),
    platformId: reader.word(),
    velocity: reader.twist(),
    change: reader.twist(),
  }));
  const loads = new Map(
    reader.list(
      () => [reader.word(), { bodyId: reader.word(), newtons: reader.double(), twist: reader.twist() }] as const,
    ),
  );
  const streams = { motion: sized(), contacts: sized(), constraints: sized() };
  reader.end();
  return {
    tick,
    bodies: checkOrder(bodies),
    entries: checkOrder(entries),
    pending,
    orphanIds,
    proxies: { standIns, choice },
    drives,
    loads,
    streams,
  };
}
