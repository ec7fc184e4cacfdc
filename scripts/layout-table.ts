// The form of build/layout.json and of cores/rules-N.json. It does not load the compiler.

export interface Field {
  /** In bytes, from the start of its record. */
  offset: number;
  /** In bytes: of all the elements, for an array. */
  size: number;
  /** An integer type such as `i64`, `bool`, or the name of a record that lies here. A pointer is a `usize`. */
  type: string;
  /** The enum that it was declared as. */
  enum?: string;
  /** Only for an array. */
  count?: number;
}

export interface RecordLayout {
  size: number;
  /** In order of offset, inherited ones included. */
  fields: Record<string, Field>;
}

export interface LayoutTable {
  records: Record<string, RecordLayout>;
  enums: Record<string, Record<string, number>>;
  constants: Record<string, number>;
}

/** JSON, with a line for each field. */
export function formatTable(table: LayoutTable): string {
  const text = JSON.stringify(table, null, 2);
  return `${text.replace(/\{\s+"offset": \d[^}]*\}/g, (field) => field.replace(/\s+/g, ' '))}\n`;
}
