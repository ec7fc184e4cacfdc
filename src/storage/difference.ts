import { areBytesEqual, viewOf } from '../bytes/bytes.js';
import {
  BodyStateLayout as Body,
  CharacterStateLayout as Character,
  CharacterFlag,
  EXTRAS_BYTES,
  ExtrasLayout,
  MAX_THREATS,
  MAX_TRIGGERS,
  METRE,
  MotionKind,
  OwedExitLayout,
  PathPointLayout,
  PolicyStateLayout as Policies,
  RareSettingsLayout,
  SectionKind,
  ShapeKind,
  SnapshotHeaderLayout,
  ThreatLayout,
  WorldStateLayout,
} from '../generated/layout.js';
import { damaged } from './container.js';
import { compareData } from './data.js';
import { defaultPolicies, defaultRareState } from './defaults.js';
import { type Field, flagName, readField, readHex, snapshotFields } from './fields.js';
import { findLevel, withLevelInside } from './level.js';
import { comparePropSections } from './prop-difference.js';
import { formatHash, hashOf } from './snapshot-header.js';
import { SnapshotIndex } from './snapshot-index.js';
import type { Difference, FieldValue } from './types.js';

type Parting = Omit<Difference, 'object' | 'id'>;
/** A record in one of the two snapshots. */
type Side = { index: SnapshotIndex; view: DataView; at: number };
type Pair = [first: Side, second: Side];

/** These only sum up others, or mark what has just happened, so the others tell more. */
const TOLD_LAST = ['hasPolicies', 'flags', 'highestBodyId', 'highestCharacterId', 'haveBodiesChanged', 'localEdits'];
const COUNTS = ['bodyCount', 'characterCount'];
const ORIGIN = { x: 0, y: 0, z: 0 };

function parting(field: string, pair: Pair, read: (side: Side) => FieldValue, unit?: string): Parting {
  return { field, first: read(pair[0]), second: read(pair[1]), ...(unit && { unit }) };
}

function differ([a, b]: Pair, offset: number, bytes: number): boolean {
  for (let at = offset; at < offset + bytes; at++) {
    if (a.view.getUint8(a.at + at) !== b.view.getUint8(b.at + at)) return true;
  }
  return false;
}

function firstField(pair: Pair, fields: Field[], isLast = false): Field | undefined {
  return fields.find(
    ({ key, offset, size, parts }) => TOLD_LAST.includes(key) === isLast && differ(pair, offset, size * parts),
  );
}

function tell(pair: Pair, field: Field | undefined, prefix = ''): Parting | undefined {
  return field && parting(prefix + field.name, pair, ({ view, at }) => readField(view, at, field), field.unit);
}

function moved(pair: Pair, offset: (side: Side) => number): Pair {
  return pair.map((side) => ({ ...side, at: side.at + offset(side) })) as Pair;
}

/** The records that follow an object's own, or the defaults that a snapshot leaves out. */
function attached(pair: Pair, bytes: number, isThere: (side: Side) => unknown, defaults: DataView): Pair {
  return pair.map((side) =>
    isThere(side) ? { ...side, at: side.at + bytes } : { ...side, view: defaults, at: 0 },
  ) as Pair;
}

/** For two shapes of one type, whose three numbers mean what that type says. */
function tellShape(pair: Pair, { offset }: Field): Parting {
  const kind = pair[0].index.long(pair[0].at + Body.shapeKind);
  if (kind >= ShapeKind.Hull) return parting('shape.content_hash', pair, ({ view, at }) => readHex(view, at + offset));
  if (kind === ShapeKind.Box)
    return parting('shape.half_extents', pair, ({ index, at }) => index.vector(at + Body.shapeFirst, METRE), 'm');
  const name = offset === Body.shapeFirst ? 'shape.radius' : 'shape.half_height';
  return parting(name, pair, ({ index, at }) => index.long(at + offset) / METRE, 'm');
}

function tellBodyField(pair: Pair, field: Field): Parting | undefined {
  if (field.key === 'center') return parting(field.name, pair, ({ index, at }) => index.toWorld(at, ORIGIN), 'm');
  if (field.offset >= Body.shapeFirst && field.offset <= Body.shapeThird) return tellShape(pair, field);
  if (pair[0].index.word(pair[0].at + Body.motion) !== MotionKind.Oscillate) return tell(pair, field);
  if (field.key === 'linear') return tell(pair, { ...field, name: 'motion.offset', unit: 'm' });
  return tell(pair, field.key === 'angular' ? { ...field, name: 'motion.axis', unit: undefined } : field);
}

function compareBodies(pair: Pair): Parting | undefined {
  const fields = snapshotFields();
  const field = firstField(pair, fields.body);
  if (field) return tellBodyField(pair, field);
  const policies = attached(pair, Body.BYTES, ({ index, at }) => index.policyBytes(at), viewOf(defaultPolicies()));
  const policy = firstField(policies, fields.policies);
  let found = tell(policies, policy, policy && policy.offset >= Policies.centerX ? 'local_' : '');
  const count = pair[0].index.word(pair[0].at + Body.pointCount);
  // The first point is the pose that the path starts from, which the user did not list.
  for (let number = 0; !found && number < count; number++) {
    const points = moved(pair, ({ index, at }) => Body.BYTES + index.policyBytes(at) + number * PathPointLayout.BYTES);
    found = tell(points, firstField(points, fields.point), number ? `motion.points[${number - 1}].` : 'motion.start.');
  }
  return found ?? tell(pair, firstField(pair, fields.body, true));
}

function compareExtras(owners: Pair): Parting | undefined {
  const fields = snapshotFields();
  const hasExtras = ({ index, at }: Side): boolean => index.has(at, CharacterFlag.HasExtras);
  if (!owners.some(hasExtras)) return undefined;
  const pair = attached(owners, Character.BYTES, hasExtras, new DataView(new ArrayBuffer(EXTRAS_BYTES)));
  let found = tell(pair, firstField(pair, fields.extras));
  let offset: number = ExtrasLayout.BYTES;
  for (let number = 0; !found && number < MAX_THREATS; number++, offset += ThreatLayout.BYTES) {
    const threats = moved(pair, () => offset);
    found = tell(threats, firstField(threats, fields.threat), `crush_warnings[${number}].`);
  }
  for (let number = 0; !found && number < MAX_TRIGGERS; number++, offset += 4) {
    if (differ(pair, offset, 4))
      found = parting(`triggers[${number}]`, pair, ({ view, at }) => view.getUint32(at + offset, true) || null);
  }
  return found;
}

/** Of a rare state's fields: a setting, or input. */
const isCause = ({ key, offset }: Field): boolean => offset < RareSettingsLayout.BYTES || key === 'rise';

function compareRareStates(owners: Pair, ofCauses: boolean): Parting | undefined {
  const hasRareState = ({ index, at }: Side): boolean => index.has(at, CharacterFlag.HasRareState);
  if (!owners.some(hasRareState)) return undefined;
  const pair = owners.map((side) =>
    hasRareState(side)
      ? { ...side, at: side.at + Character.BYTES + side.index.extrasBytes(side.at) }
      : { ...side, view: viewOf(defaultRareState()), at: 0 },
  ) as Pair;
  const fields = snapshotFields().rare.filter((field) => isCause(field) === ofCauses);
  return tell(pair, firstField(pair, fields));
}

function compareFlags(pair: Pair): Parting | undefined {
  const [first, second] = pair.map(({ index, at }) => index.word(at + Character.flags));
  const bit = (first ^ second) & -(first ^ second);
  return bit === 0 ? undefined : parting(flagName(bit), pair, ({ index, at }) => index.has(at, bit));
}

function compareCharacters(pair: Pair): Parting | undefined {
  const { character } = snapshotFields();
  const setting = compareRareStates(pair, true);
  if (setting) return setting;
  // Other input moves a character within the same tick, and is the cause.
  const inputs = character.filter(({ key }) => key.startsWith('move'));
  const field = firstField(pair, inputs) ?? firstField(pair, character);
  if (field?.key !== 'anchor')
    return tell(pair, field) ?? compareExtras(pair) ?? compareRareStates(pair, false) ?? compareFlags(pair);
  const position = parting(field.name, pair, ({ index, at }) => index.centerOf(at), 'm');
  const isKnown = pair.every(({ index, at }) => index.hasCarriersOf(at));
  if (isKnown && JSON.stringify(position.first) !== JSON.stringify(position.second)) return position;
  // The same place, held relative to different bodies; or a place on a body of a level that is not at hand.
  const rest = character.filter((other) => other !== field);
  return tell(pair, firstField(pair, rest)) ?? tell(pair, field, 'local_');
}

function compareObjects(worlds: Pair, object: 'body' | 'character'): Difference | undefined {
  const places = worlds.map(({ index }) => (object === 'body' ? index.bodies : index.characters));
  const levels = worlds.map(({ index }) => (object === 'body' ? index.level : undefined));
  const removed = levels.map((level) => new Set(level?.removed));
  const ids = [...new Set([...places[0].keys(), ...places[1].keys(), ...removed[0], ...removed[1]])];
  for (const id of ids.sort((a, b) => a - b)) {
    const [first, second] = places.map((place) => place.has(id));
    const [isKept, isOtherKept] = removed.map((gone) => !gone.has(id));
    // Of a level that is not at hand, only this much is known.
    if (levels[0]?.key === levels[1]?.key) {
      if (isKept !== isOtherKept) return { object, id, field: 'is_as_in_level', first: isKept, second: isOtherKept };
    } else if ((levels[0] && isKept && !first) || (levels[1] && isOtherKept && !second)) continue;
    if (!first && !second) continue;
    if (first !== second) return { object, id, field: 'exists', first, second };
    const pair = worlds.map((side, which) => ({ ...side, at: places[which].get(id) })) as Pair;
    const found = object === 'body' ? compareBodies(pair) : compareCharacters(pair);
    if (found) return { object, id, ...found };
  }
  return undefined;
}

/** The `trigger_exit` events that the next step owes for removed characters. */
function compareOwedExits(pair: Pair): Difference | undefined {
  const [first, second] = pair.map(({ index }) => {
    const view = viewOf(index.section(SectionKind.OwedExits));
    const word = (number: number, offset: number) => view.getUint32(number * OwedExitLayout.BYTES + offset, true);
    return Array.from({ length: view.byteLength / OwedExitLayout.BYTES }, (_, number) => {
      return `character ${word(number, OwedExitLayout.character)} from body ${word(number, OwedExitLayout.trigger)}`;
    });
  });
  const at = (first.length > second.length ? first : second).findIndex((_, index) => first[index] !== second[index]);
  if (at < 0) return undefined;
  return { object: 'world', field: `owed_trigger_exits[${at}]`, first: first[at] ?? null, second: second[at] ?? null };
}

function compareWorlds(pair: Pair, isLast: boolean): Difference | undefined {
  const fields = snapshotFields().world.filter(({ key }) => !COUNTS.includes(key));
  const found = tell(pair, firstField(pair, fields, isLast));
  return found && { object: 'world', ...found };
}

function compareLevels(pair: Pair): Difference | undefined {
  if (pair[0].index.level?.key === pair[1].index.level?.key) return undefined;
  const describe = ({ index: { level } }: Side): FieldValue =>
    level ? `${level.count} static bodies with the digest ${formatHash(level.key)}` : null;
  return { object: 'world', ...parting('level', pair, describe) };
}

function withYUp(value: FieldValue, field: string): FieldValue {
  if (field === 'lock_axis' && value === 'y') return 'z';
  if (typeof value !== 'object' || value === null) return value;
  // A size has no direction.
  return { ...value, y: value.z, z: field === 'shape.half_extents' ? value.y : 0 - value.y };
}

/**
 * Where two snapshots first part, or `undefined` if they do not. The game's data comes before the objects that
 * the game moves by it, and bodies before the characters that they move.
 * A level is read if either array holds it.
 */
export function findDifference(first: Uint8Array, second: Uint8Array): Difference | undefined {
  let indices = [first, second].map((snapshot) => new SnapshotIndex(snapshot));
  if (indices.some(({ level }) => level)) {
    if (hashOf(first) === hashOf(second)) return undefined;
    indices = indices.map((index) => {
      const level = index.level && findLevel(index.level.key, undefined, first, second);
      return level ? new SnapshotIndex(withLevelInside(index.snapshot, level)) : index;
    });
  }
  const pair = indices.map((index) => ({ index, view: index.view, at: SnapshotHeaderLayout.BYTES })) as Pair;
  if (areBytesEqual(pair[0].index.contents, pair[1].index.contents)) return undefined;
  const found =
    compareWorlds(pair, false) ??
    compareData([pair[0].index, pair[1].index]) ??
    comparePropSections(indices, [SectionKind.Dynamics]) ??
    compareObjects(pair, 'body') ??
    comparePropSections(indices, [SectionKind.Props, SectionKind.Joints]) ??
    compareObjects(pair, 'character') ??
    comparePropSections(indices, [SectionKind.PropContacts, SectionKind.PropVisits]) ??
    compareOwedExits(pair) ??
    compareWorlds(pair, true) ??
    compareLevels(pair);
  if (!found) throw damaged('snapshot', 'it differs from the other outside the fields of any object');
  if (!pair[0].index.word(SnapshotHeaderLayout.BYTES + WorldStateLayout.isYUp)) return found;
  return { ...found, first: withYUp(found.first, found.field), second: withYUp(found.second, found.field) };
}

/** Decimals: enough for a millimetre's fractions, and enough for the last bit of any field. */
const FEWEST_DECIMALS = 6;
const MOST_DECIMALS = 16;

function show(value: FieldValue, decimals: number): string {
  if (typeof value === 'number') return String(Number(value.toFixed(decimals)));
  if (value === null) return 'none';
  if (typeof value !== 'object') return String(value);
  const parts = Object.values(value).map((part) => show(part, decimals));
  return `(${parts.join(', ')})`;
}

/**
 * Such as "character 3: health is 90, not 100", with no more decimals than it takes to tell the two apart. Given the
 * names of the two sides, it says which value is whose.
 */
export function describeDifference({ object, id, field, first, second, unit }: Difference, sides?: string[]): string {
  let decimals = FEWEST_DECIMALS;
  while (decimals < MOST_DECIMALS && show(first, decimals) === show(second, decimals)) decimals++;
  const [is, isNot] = [first, second].map((value) => show(value, decimals) + (unit ? ` ${unit}` : ''));
  const values = sides ? `${is} in '${sides[0]}' and ${isNot} in '${sides[1]}'` : `${is}, not ${isNot}`;
  return `${object}${id === undefined ? '' : ` ${id}`}: ${field} is ${values}`;
}
