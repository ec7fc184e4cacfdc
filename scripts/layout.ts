import type { Class, ClassPrototype, Program, PropertyPrototype } from 'assemblyscript';
import { compile } from './compile.js';
import type { Field, LayoutTable, RecordLayout } from './layout-table.js';

const ENTRY = 'assembly/abi/layout';

/**
 * A class cannot declare an array in place, so these are stated here: the arrays that follow a record's own fields in a
 * snapshot. `count` and `size` name constants of the core, and `size` must agree with the sum.
 */
const TRAILING_ARRAYS = [
  {
    record: 'Extras',
    size: 'EXTRAS_BYTES',
    arrays: [
      { name: 'threats', type: 'Threat', count: 'MAX_THREATS' },
      { name: 'triggers', type: 'u32', count: 'MAX_TRIGGERS' },
    ],
  },
];

function layoutOf(record: Class): RecordLayout {
  const fields: Record<string, Field> = {};
  for (const [name, member] of record.members ?? []) {
    const property = (member as Partial<PropertyPrototype>).instance;
    if (!property?.isField) continue;
    const { type, memoryOffset: offset } = property;
    const declared = property.prototype.typeNode?.range.toString();
    fields[name] = { offset, size: type.byteSize, type: type.isReference ? 'usize' : type.toString() };
    if (fields[name].type === 'i32' && declared !== 'i32') fields[name].enum = declared;
  }
  return { size: record.nextMemoryOffset, fields };
}

function readRecords(program: Program, into: LayoutTable['records']): void {
  for (const [name, element] of program.filesByName.get(ENTRY)?.exports ?? []) {
    if (!('instanceMembers' in element)) continue;
    const record = program.resolver.resolveClass(element as ClassPrototype, null);
    if (record) into[name] = layoutOf(record);
    // A class cannot be a WebAssembly export, and the compiler would say so.
    program.filesByName.get(ENTRY)?.exports?.delete(name);
  }
}

/** The records, enums and constants that `assembly/abi/layout.ts` exports, as they are declared. */
export async function readLayout(): Promise<LayoutTable> {
  const table: LayoutTable = { records: {}, enums: {}, constants: {} };
  const transform = { afterInitialize: (program: Program): void => readRecords(program, table.records) };
  const binary = await compile(`${ENTRY}.ts`, { target: 'debug', transforms: [transform as never] });
  const { instance } = await WebAssembly.instantiate(binary);
  for (const [path, item] of Object.entries(instance.exports)) {
    if (!(item instanceof WebAssembly.Global)) continue;
    const [name, member] = path.split('.');
    if (member) table.enums[name] = { ...table.enums[name], [member]: Number(item.value) };
    else table.constants[name] = Number(item.value);
  }
  return table;
}

/** The table with every saved byte under a name, so that a snapshot can be read field by field. */
export function withTrailingArrays(declared: LayoutTable): LayoutTable {
  const table = structuredClone(declared);
  for (const { record, size, arrays } of TRAILING_ARRAYS) {
    const layout = table.records[record] ?? { size: Number.NaN, fields: {} };
    for (const { name, type, count: constant } of arrays) {
      const count = table.constants[constant];
      const elementSize = table.records[type]?.size ?? Number(type.slice(1)) / 8;
      layout.fields[name] = { offset: layout.size, size: count * elementSize, type, count };
      layout.size += count * elementSize;
    }
    if (layout.size !== table.constants[size])
      throw new Error(`TRAILING_ARRAYS in scripts/layout.ts no longer describes ${record}, whose size is ${size}.`);
  }
  return table;
}

/** The TypeScript that tells the facade the core's offsets, enums and constants. */
export function layoutModule({ records, enums, constants }: LayoutTable): string {
  const offsets = Object.entries(records).map(([name, { size, fields }]) => [
    `${name}Layout`,
    { ...Object.fromEntries(Object.entries(fields).map(([field, { offset }]) => [field, offset])), BYTES: size },
  ]);
  const lines = [...offsets, ...Object.entries({ ...enums, ...constants })].map(
    ([name, value]) => `export const ${name} = ${JSON.stringify(value)} as const;`,
  );
  return `// Generated from ${ENTRY}.ts by the build.\n${lines.join('\n')}\n`;
}
