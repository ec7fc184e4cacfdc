// What to say of the slips that newcomers make, where the schema's own finding would not help or would mislead.

export const AXIS_AND_ANGLE: string = '{ "axis": [x, y, z], "angle": radians }';

/** By the field's name. */
const HOMES: readonly [RegExp, string][] = [
  [/^(?:tick_rate|up|seed)$/, 'in "world"'],
  [/^world\.initial_data$/, 'beside "world"'],
  [/^inputs$/, 'in a character or a body'],
  [/^gravity$/, 'in each character, and for props in "world"'],
  [/^bodies\[\d+\]\.(?:file|scale|up|include|exclude)$/, 'in a "shape" that reads a mesh file'],
];

/** Where a field of a level belongs that is unknown where it stands. */
export function findHome(field: string): string | undefined {
  return HOMES.find(([name]) => name.test(field))?.[1];
}
