// Reads a core's snapshot and events by a layout table alone, so that it owes nothing to the facade.
import type { Field, LayoutTable } from '../../scripts/layout-table.js';
import type { Exports } from './cores.js';

/** A value under a name such as `character 3 fallZ`. */
export type Entry = [name: string, value: bigint | string];

export function readInteger(view: DataView, record: number, { offset, size, type }: Field): bigint {
  let value = 0n;
  for (let byte = size - 1; byte >= 0; byte--) value = (value << 8n) | BigInt(view.getUint8(record + offset + byte));
  return type.startsWith('i') ? BigInt.asIntN(8 * size, value) : value;
}

function* entriesOf(layout: LayoutTable, view: DataView, at: number, type: string, label: string): Generator<Entry> {
  for (const [name, field] of Object.entries(layout.records[type].fields)) {
    const size = field.size / (field.count ?? 1);
    for (let index = 0; index * size < field.size; index++) {
      const [path, start] = [`${label} ${name}${field.count ? `[${index}]` : ''}`, at + index * size];
      if (field.type in layout.records) yield* entriesOf(layout, view, start + field.offset, field.type, path);
      else yield [path, readInteger(view, start, { ...field, size })];
    }
  }
}

/** Every field after the header, in order. */
export function* snapshotEntries(layout: LayoutTable, view: DataView): Generator<Entry> {
  const { records, enums } = layout;
  let at = records.SnapshotHeader.size;
  const peek = (type: string, name: string): number => Number(readInteger(view, at, records[type].fields[name]));
  function* take(type: string, label: string): Generator<Entry> {
    yield* entriesOf(layout, view, at, type, label);
    at += records[type].size;
  }
  const [bodies, characters] = ['bodyCount', 'characterCount'].map((name) => peek('WorldState', name));
  yield* take('WorldState', 'world');
  // A whole snapshot names no level, and the static bodies follow at once.
  at += records.StaticsHeader?.size ?? 0;
  for (let index = 0; index < bodies; index++) {
    const [id, hasPolicies, points] = ['id', 'hasPolicies', 'pointCount'].map((name) => peek('BodyState', name));
    yield* take('BodyState', `body ${id}`);
    if (hasPolicies) yield* take('PolicyState', `body ${id} policies`);
    for (let point = 0; point < points; point++) yield* take('PathPoint', `body ${id} path[${point}]`);
  }
  for (let index = 0; index < characters; index++) {
    const [id, flags] = ['id', 'flags'].map((name) => peek('CharacterState', name));
    yield* take('CharacterState', `character ${id}`);
    if (flags & enums.CharacterFlag.HasExtras) yield* take('Extras', `character ${id} extras`);
    if (flags & enums.CharacterFlag.HasRareState) yield* take('RareState', `character ${id} rare`);
  }
}

/** The events of the last step, as a game gets them: by character, and then in the order they happened. */
export function* eventEntries({ records, enums }: LayoutTable, core: Exports, count: number): Generator<Entry> {
  const view = new DataView(core.memory.buffer);
  const { size, fields } = records.EventRecord;
  const events = Array.from({ length: count }, (_, index) => {
    const read = (name: string): bigint => readInteger(view, core.eventsAddress() + index * size, fields[name]);
    const kind = Object.keys(enums.EventKind).find((name) => enums.EventKind[name] === Number(read('kind')));
    const [character, body, detail, value] = ['character', 'body', 'detail', 'value'].map(read);
    let rest = `value ${value}`;
    // A crush's value is an address, and only damage sets the health.
    if (kind === 'Crush') rest = `bodies ${new Uint32Array(view.buffer, Number(value), Number(detail)).toSorted()}`;
    if (kind === 'Damage') rest += `, health ${read('health')}`;
    return { character, text: `${kind} (character ${character}, body ${body}, detail ${detail}, ${rest})` };
  });
  events.sort((a, b) => Number(a.character - b.character));
  for (const [index, { text }] of events.entries()) yield [`event ${index}`, text];
}
