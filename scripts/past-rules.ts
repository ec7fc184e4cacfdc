// Compares each released core's layout table with today's, by name, and writes down how to get from one to the other.
// It refuses a change that would lose something stored, so such a change does not build.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { LayoutTable } from './layout-table.js';
import { ROOT } from './root.js';

type Copy = [from: number, to: number, bytes: number];

const SAVED = ['WorldState', 'BodyState', 'PolicyState', 'PathPoint', 'CharacterState', 'Extras', 'RareState'];
/** These are read, or compared with today's, as they were stored: input, a level's script, and shapes. */
const FIXED_RECORDS = ['SnapshotHeader', 'Command', 'MoveCommand', 'ValueCommand', 'HealthCommand', 'VectorCommand'];
/** The migration copies a snapshot's sections as they are. */
const SECTION_RECORDS = [
  ...['Section', 'StaticsHeader', 'LevelName', 'DataField', 'DataRow', 'OwedExit'],
  ...['DynamicsState', 'PropState', 'JointState', 'JointEnd', 'PropContact', 'ContactPoint'],
];
const FIXED_CONSTANTS = ['METRE', 'ONE', 'UNLIMITED', 'SPIN_BITS', 'DURATION_BITS', 'KIND_BITS'];
/** Unions of flags, which grow with them, and enums that no file holds. */
const FREE_MEMBERS = /^CharacterFlag\.(All|HasExtras)$|^Reading\./;
const PADDING = /^unused/;

interface Place {
  offset: number;
  size: number;
  type: string;
}

/** Every integer of a record, under a name such as `threats[2].age`. */
function placesOf(table: LayoutTable, record: string, start = 0, prefix = ''): [string, Place][] {
  return Object.entries(table.records[record]?.fields ?? {}).flatMap(([name, { offset, size: whole, type, count }]) => {
    const size = whole / (count ?? 1);
    return Array.from({ length: PADDING.test(name) ? 0 : (count ?? 1) }, (_, index): [string, Place][] => {
      const [path, at] = [prefix + name + (count ? `[${index}]` : ''), start + offset + index * size];
      return type in table.records ? placesOf(table, type, at, `${path}.`) : [[path, { offset: at, size, type }]];
    }).flat();
  });
}

function copiesFor(past: LayoutTable, today: LayoutTable, record: string): Copy[] {
  const places = new Map(placesOf(today, record));
  const copies: Copy[] = [];
  for (const [name, { offset, size, type }] of placesOf(past, record)) {
    const place = places.get(name);
    if (place?.type !== type) throw new Error(`${record}.${name} must stay, as ${type}`);
    const last = copies.at(-1);
    if (last && last[0] + last[2] === offset && last[1] + last[2] === place.offset) last[2] += size;
    else copies.push([offset, place.offset, size]);
  }
  return copies;
}

function checkMeanings(past: LayoutTable, today: LayoutTable): void {
  for (const name of [...FIXED_RECORDS, ...SECTION_RECORDS.filter((one) => one in past.records)])
    if (!isDeepStrictEqual(past.records[name], today.records[name])) throw new Error(`${name} must stay as it is`);
  for (const name of FIXED_CONSTANTS)
    if (past.constants[name] !== today.constants[name]) throw new Error(`${name} must stay ${past.constants[name]}`);
  for (const [name, members] of Object.entries(past.enums)) {
    for (const [member, value] of Object.entries(members)) {
      if (today.enums[name]?.[member] !== value && !FREE_MEMBERS.test(`${name}.${member}`))
        throw new Error(`${name}.${member} must stay ${value}; add new members at the end`);
    }
  }
  const isSameFormat = [...SAVED, 'Threat'].every((name) => isDeepStrictEqual(past.records[name], today.records[name]));
  if (!isSameFormat && today.constants.SNAPSHOT_FORMAT <= past.constants.SNAPSHOT_FORMAT)
    throw new Error('a saved record has changed, so SNAPSHOT_FORMAT must rise');
}

/** A `PastRules` of `src/host/past-rules.ts`. Throws if today's core has no place, or another meaning, for anything that the past one stored. */
export function comparePastRules(past: LayoutTable, today: LayoutTable): object {
  const { records, enums, constants } = past;
  const offsetOf = (record: string, field: string): number => records[record].fields[field].offset;
  const offsets = (record: string, ...fields: string[]): Record<string, number> =>
    Object.fromEntries([
      ...fields.map((field) => [field, offsetOf(record, field)]),
      ['BYTES', records[record]?.size ?? 0],
    ]);
  try {
    const copies = Object.fromEntries(SAVED.map((name) => [name, copiesFor(past, today, name)]));
    checkMeanings(past, today);
    return {
      format: constants.SNAPSHOT_FORMAT,
      hasExtras: enums.CharacterFlag.HasExtras,
      hasRareState: enums.CharacterFlag.HasRareState ?? 0,
      copies,
      layouts: {
        WorldState: offsets('WorldState', 'highestBodyId', 'highestCharacterId', 'bodyCount', 'characterCount'),
        BodyState: offsets('BodyState', 'hasPolicies', 'pointCount'),
        PolicyState: offsets('PolicyState'),
        PathPoint: offsets('PathPoint'),
        CharacterState: offsets('CharacterState', 'flags'),
        Extras: offsets('Extras'),
        RareState: offsets('RareState'),
        EventRecord: offsets('EventRecord', ...Object.keys(records.EventRecord.fields)),
        Geometry: offsets('Geometry', 'key', 'sourceBytes'),
      },
    };
  } catch (error) {
    throw new Error(`Files of rules ${constants.RULES_VERSION} would no longer open: ${(error as Error).message}.`);
  }
}

/** The source of `src/generated/past-rules.ts`. */
export function pastRulesModule(today: LayoutTable): string {
  const folder = join(ROOT, 'cores');
  const entries = readdirSync(folder)
    .filter((name) => /^rules-\d+\.json$/.test(name))
    .map((name): LayoutTable => JSON.parse(readFileSync(join(folder, name), 'utf8')))
    .map((past) => [past.constants.RULES_VERSION, comparePastRules(past, today)] as const)
    .filter(([rules]) => rules < today.constants.RULES_VERSION);
  const table = JSON.stringify(Object.fromEntries(entries));
  return `// Generated from cores/ by the build.\nexport const PAST_RULES = ${table} as const;\n`;
}
