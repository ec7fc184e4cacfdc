import { viewOf } from '../bytes/bytes.js';
import {
  ContactPointLayout,
  DEFAULT_GRAVITY,
  DynamicsStateLayout,
  JOINT_BYTES,
  JointEndLayout,
  JointStateLayout,
  PropContactLayout,
  PropStateLayout,
  SectionKind,
} from '../generated/layout.js';
import { damaged } from './container.js';
import { type Field, readField, snapshotFields } from './fields.js';
import type { SnapshotIndex } from './snapshot-index.js';
import type { Difference, FieldValue } from './types.js';

// The sections of props and joints, as lists of named values.

/** Something in a section, which is known by `key`, and its fields in the order in which they are told. */
interface Entry extends Pick<Difference, 'object' | 'id'> {
  key: string;
  /** The field that says it is there. */
  presence: string;
  fields: () => [name: string, value: FieldValue, unit: string | undefined][];
}

/** Where a record of some fields starts in a section, and what goes before their names. */
type Part = [fields: Field[], at: number, prefix?: string];

function entriesOf(index: SnapshotIndex, kind: number): Entry[] {
  const fields = snapshotFields();
  let view = viewOf(index.section(kind));
  if (kind === SectionKind.Dynamics && view.byteLength === 0) {
    view = new DataView(new ArrayBuffer(DynamicsStateLayout.BYTES));
    view.setInt32(DynamicsStateLayout.gravity, DEFAULT_GRAVITY, true);
  }
  const entries: Entry[] = [];
  for (let at = 0, end = 0; at < view.byteLength; at = end) {
    const word = (offset: number): number => (at + offset < view.byteLength ? view.getUint32(at + offset, true) : 0);
    const add = (object: Entry['object'], id: number, presence: string, bytes: number, ...parts: Part[]): void => {
      end = at + bytes;
      if (end > view.byteLength) throw damaged('snapshot', 'a record of its props is cut short');
      const read: Entry['fields'] = () =>
        parts.flatMap(([list, start, prefix = '']) =>
          list.map((field): ReturnType<Entry['fields']>[number] => [
            prefix + field.name,
            readField(view, start, field),
            field.unit,
          ]),
        );
      entries.push({ object, ...(id && { id }), key: `${id} ${presence}`, presence, fields: read });
    };
    if (kind === SectionKind.Dynamics) add('world', 0, 'gravity', DynamicsStateLayout.BYTES, [fields.dynamics, at]);
    else if (kind === SectionKind.Props) add('body', word(0), 'is_prop', PropStateLayout.BYTES, [fields.prop, at]);
    else if (kind === SectionKind.PropVisits) add('body', word(4), `is_in_trigger_${word(0)}`, 8);
    else if (kind === SectionKind.Joints) {
      const ends = at + JointStateLayout.BYTES;
      const impulses = ends + 2 * JointEndLayout.BYTES;
      const impulseFields = Array.from({ length: (at + JOINT_BYTES - impulses) / 8 }, (_, slot) => ({
        key: '',
        name: `impulses[${slot}]`,
        offset: 8 * slot,
        size: 8,
        parts: 1,
      }));
      const parts: Part[] = [
        [fields.joint, at],
        [fields.jointEnd, ends, 'local_'],
        [fields.jointEnd, ends + JointEndLayout.BYTES, 'local_to_'],
        [impulseFields, impulses],
      ];
      add('joint', word(0), 'exists', JOINT_BYTES, ...parts);
    } else {
      const name = `contacts[body ${word(PropContactLayout.otherId)}, ${word(PropContactLayout.key)}]`;
      const count = word(PropContactLayout.pointCount);
      const offsetOf = (number: number): number => PropContactLayout.BYTES + number * ContactPointLayout.BYTES;
      const points = Array.from(
        { length: Math.min(count, 4) },
        (_, number): Part => [fields.contactPoint, at + offsetOf(number), `${name}.points[${number}].`],
      );
      add('body', word(0), `${name}.exists`, offsetOf(count), [fields.contact, at, `${name}.`], ...points);
    }
  }
  return entries;
}

/** The first difference in sections of these kinds. */
export function comparePropSections(pair: SnapshotIndex[], kinds: number[]): Difference | undefined {
  for (const kind of kinds) {
    const [first, second] = pair.map((index) => new Map(entriesOf(index, kind).map((entry) => [entry.key, entry])));
    for (const [key, { object, id, presence }] of new Map([...first, ...second])) {
      const [own, other] = [first.get(key)?.fields(), second.get(key)?.fields()];
      const subject = { object, ...(id && { id }) };
      if (!own || !other) return { ...subject, field: presence, first: Boolean(own), second: Boolean(other) };
      const at = own.findIndex(([, value], place) => JSON.stringify(value) !== JSON.stringify(other[place][1]));
      if (at < 0) continue;
      const [field, value, unit] = own[at];
      return { ...subject, field, first: value, second: other[at][1], ...(unit && { unit }) };
    }
  }
  return undefined;
}
