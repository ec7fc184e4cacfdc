import { viewOf } from '../bytes/bytes.js';
import { ByteReader } from '../bytes/reader.js';
import { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { BodyStateLayout, MAX_BODIES, PolicyStateLayout, ShapeKind } from '../generated/layout.js';
import { IdMap } from '../host/id-map.js';
import { changesBetween, type Level, NO_LEVEL } from '../host/levels.js';
import type { Link } from '../host/link.js';
import { idOfRecord, readStatics } from '../host/records/statics.js';
import { findLevel } from './level.js';

// A snapshot only names what never changes: its level, and its hulls, meshes, heightfields and compounds. This takes
// those from a world that has them to one that lacks them. `docs/internals/formats.md` has the bytes.

export interface Supply {
  readonly kind: 'level' | 'geometry';
  /** An unsigned 64-bit number. */
  readonly key: bigint;
}

/** All that it takes to tell two levels apart. Zeros stand for none. */
export type LevelMark = Pick<Level, 'key' | 'count'>;

const GEOMETRY = 0;
const LEVEL = 1;
const KEY_BYTES = 8;
/** Five bytes hold an id. */
const MAX_VARINT_BYTES = 5;

function malformed(cause: string): SurefootError {
  return new SurefootError('damaged_data', `The level and geometry that came with a state are damaged: ${cause}.`);
}

/** The library knows a geometry by the number that is nearest to its key. */
function toGeometrySupply(key: number): Supply {
  return { kind: 'geometry', key: BigInt.asUintN(64, BigInt(key)) };
}

function libraryKeyOf({ key }: Supply): number {
  return Number(BigInt.asIntN(64, key));
}

/** Makes the static bodies, as they are now, the level that the game has built. It is the same whenever it was saved. */
export function builtLevelOf(link: Link): LevelMark {
  link.flush();
  const { key, count } = link.levels.finishBuilding();
  return { key, count };
}

/** The keys of the levels that a world is sure to keep until it next steps or restores, for `giveSupplies`. */
export function levelKeysOf({ levels }: Link): bigint[] {
  return [...new Set([levels.present.key, levels.built.key])].filter((key) => key !== NO_LEVEL.key);
}

/** For the array that this world's `save` gave: all that it names, and perhaps more geometry. It reads no level. */
export function suppliesHeldFor(link: Link, snapshot: Uint8Array): Supply[] {
  const name = readStatics(snapshot).level;
  const keys = new Set(link.tracker.saves.geometryFor(snapshot).map(({ key }) => key));
  const geometry = Array.from(keys, toGeometrySupply);
  return name ? [{ kind: 'level', key: name.key }, ...geometry] : geometry;
}

export function hasSupply(link: Link, supply: Supply): boolean {
  if (supply.kind === 'geometry') return link.library.find(libraryKeyOf(supply)) !== undefined;
  return findLevel(supply.key, link) !== undefined;
}

export function addKey(writer: ByteWriter, key: bigint): ByteWriter {
  const at = writer.extend(KEY_BYTES);
  writer.view.setBigUint64(at, key, true);
  return writer;
}

function addLevel(writer: ByteWriter, level: Level, bases: readonly Level[]): void {
  const [{ base, leaving, coming }] = [NO_LEVEL, ...bases]
    .map((other) => ({ base: other, ...changesBetween(other, level) }))
    .sort((a, b) => a.coming.length - b.coming.length);
  writer.addByte(LEVEL);
  addKey(writer, level.key);
  addKey(writer, base.key);
  writer.addVarint(leaving.length);
  for (const record of leaving) writer.addVarint(idOfRecord(record));
  writer.addVarint(coming.length);
  for (const record of coming) writer.append(record);
}

/**
 * The bytes of supplies, for `takeSupplies`. `snapshot` is the array that `save` gave, which holds all that it names.
 * A level goes as its difference from the nearest of `theirLevels`. What this world lacks is left out.
 */
export function giveSupplies(
  link: Link,
  snapshot: Uint8Array,
  supplies: readonly Supply[],
  theirLevels: readonly bigint[],
): Uint8Array {
  const writer = new ByteWriter();
  const bases = theirLevels.flatMap((key) => findLevel(key, link, snapshot) ?? []);
  for (const key of new Set(supplies.filter(({ kind }) => kind === 'level').map((supply) => supply.key))) {
    const level = findLevel(key, link, snapshot);
    if (level && level.count > 0) addLevel(writer, level, bases);
  }
  const keys = new Set(supplies.filter(({ kind }) => kind === 'geometry').map(libraryKeyOf));
  for (const source of link.library.sourcesOf(keys, link.tracker.saves.geometryFor(snapshot)))
    writer.addByte(GEOMETRY).addSized(source);
  return writer.take();
}

export function readKey(reader: ByteReader): bigint {
  return viewOf(reader.view(KEY_BYTES)).getBigUint64(0, true);
}

function readRecord(reader: ByteReader): Uint8Array {
  const start = reader.skip(BodyStateLayout.BYTES);
  const more = reader.source[start + BodyStateLayout.hasPolicies] ? PolicyStateLayout.BYTES : 0;
  reader.skip(more);
  return new Uint8Array(reader.source.subarray(start, start + BodyStateLayout.BYTES + more));
}

/** What its records say is checked by the restore that makes bodies of them. */
function takeLevel(link: Link, reader: ByteReader): void {
  const [key, baseKey] = [readKey(reader), readKey(reader)];
  const base = baseKey === NO_LEVEL.key ? NO_LEVEL : findLevel(baseKey, link);
  if (!base) throw new SurefootError('missing_level', 'A level came as its difference from one that this world lacks.');
  const records = new IdMap(base.records);
  const [leaving, coming]: Uint8Array[][] = [[], []];
  for (let left = reader.varint(); left > 0; left--) {
    const id = reader.varint();
    const record = id === id >>> 0 && records.get(id);
    if (!record) throw malformed(`a level loses a body ${id} that it does not have`);
    leaving.push(record);
    records.set(id, undefined);
  }
  const count = base.count - leaving.length + reader.varint();
  if (count === 0 || count > MAX_BODIES) throw malformed(`a level has ${count} bodies`);
  while (base.count - leaving.length + coming.length < count) {
    const record = readRecord(reader);
    if (records.get(idOfRecord(record))) throw malformed(`a level has body ${idOfRecord(record)} twice`);
    coming.push(record);
    records.set(idOfRecord(record), record);
  }
  if (BigInt.asUintN(64, base.key - link.sumOfDigests(leaving) + link.sumOfDigests(coming)) !== key)
    throw malformed("a level's digest is wrong");
  link.levels.shelve({ key, count, records: records.share() }, base);
}

function takeGeometry(link: Link, source: Uint8Array): void {
  if (source.length % 8 !== 0 || !(source[0] >= ShapeKind.Hull)) throw malformed('a shape is not geometry');
  try {
    link.library.receive(Number(BigInt.asIntN(64, link.digest(source))), source);
  } catch (error) {
    const isShapesFault = error instanceof SurefootError && error.code !== 'limit_exceeded';
    throw isShapesFault ? malformed('a shape is not one that a world can have') : error;
  }
}

/** Checks what may be a stranger's bytes, and keeps it for a restore that follows. The world's state is not changed. */
export function takeSupplies(link: Link, bytes: Uint8Array): void {
  const reader = new ByteReader(bytes, { maxVarintBytes: MAX_VARINT_BYTES, malformed });
  while (reader.left > 0) {
    const kind = reader.byte();
    if (kind === LEVEL) takeLevel(link, reader);
    else if (kind === GEOMETRY) takeGeometry(link, reader.view(reader.varint()));
    else throw malformed(`one of them is of the unknown kind ${kind}`);
  }
}
