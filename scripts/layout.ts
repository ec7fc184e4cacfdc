import type { Class, ClassPrototype, Program, PropertyPrototype } from 'assemblyscript';
import { compile } from './compile.js';

const ENTRY = 'assembly/layout';

type Table = Record<string, number>;

function fieldsOf(record: Class): Table {
  const fields: Table = {};
  for (const [name, member] of record.members ?? []) {
    const property = (member as Partial<PropertyPrototype>).instance;
    if (property?.isField) fields[name] = property.memoryOffset;
  }
  return { ...fields, BYTES: record.nextMemoryOffset };
}

function readRecords(program: Program, into: Map<string, Table | number>): void {
  for (const [name, element] of program.filesByName.get(ENTRY)?.exports ?? []) {
    if (!('instanceMembers' in element)) continue;
    const record = program.resolver.resolveClass(element as ClassPrototype, null);
    if (record) into.set(`${name}Layout`, fieldsOf(record));
    // A class cannot be a WebAssembly export, and the compiler would say so.
    program.filesByName.get(ENTRY)?.exports?.delete(name);
  }
}

/** The TypeScript that tells the facade the core's offsets, enums and constants. */
export async function generateLayout(): Promise<string> {
  const definitions = new Map<string, Table | number>();
  const transform = { afterInitialize: (program: Program): void => readRecords(program, definitions) };
  const binary = await compile(`${ENTRY}.ts`, { target: 'debug', transforms: [transform as never] });
  const { instance } = await WebAssembly.instantiate(binary);
  for (const [path, item] of Object.entries(instance.exports)) {
    if (!(item instanceof WebAssembly.Global)) continue;
    const [name, member] = path.split('.');
    const value = Number(item.value);
    definitions.set(name, member ? { ...(definitions.get(name) as Table), [member]: value } : value);
  }
  const lines = [...definitions].map(([name, value]) => `export const ${name} = ${JSON.stringify(value)} as const;`);
  return `// Generated from ${ENTRY}.ts by the build.\n${lines.join('\n')}\n`;
}
