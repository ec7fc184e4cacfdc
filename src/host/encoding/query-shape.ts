import { SurefootError } from '../../error.js';
import { METRE, ShapeKind } from '../../generated/layout.js';
import { FixedWriter } from '../writer.js';
import { checkChoice, checkObject, checkOptions, orDefault } from './options.js';
import { writeHeader, writeShape } from './shape.js';
import { checkNumber } from './values.js';
import { EXTENT_LIMIT } from './vectors.js';

/** A capsule, or with no height a sphere, in the core's unit. Unlike a body's, its radius may be zero. */
interface Round {
  radius: number;
  halfHeight: number;
}

const ROUND_FIELDS = { sphere: ['type', 'radius'], capsule: ['type', 'radius', 'half_height'] };
const CONVEX_TYPES: Readonly<Record<string, string[] | null>> = {
  ...ROUND_FIELDS,
  box: null,
  cylinder: null,
  hull: null,
};
const OTHER_TYPES: readonly unknown[] = ['mesh', 'heightfield', 'compound'];

/** One for all queries, since a new array takes longer than many a query. The core has its copy before the next. */
const writer = new FixedWriter();

export function checkSize(value: unknown, name: string): number {
  return checkNumber(value, name, 0, EXTENT_LIMIT, 'm') * METRE;
}

/** A shape that is not round is given as its `ShapeSource`, which is valid until the next call. */
export function checkShape(shape: unknown, isYUp: boolean): Round | Uint8Array {
  const { type } = checkObject(shape, 'shape');
  if (OTHER_TYPES.includes(type)) {
    const cure = `use one of ${Object.keys(CONVEX_TYPES).join(', ')}`;
    throw new SurefootError('invalid_value', `shape.type cannot be '${type}', since a query is convex; ${cure}.`);
  }
  const fields = checkChoice(type, 'shape.type', CONVEX_TYPES);
  if (fields) {
    const { radius, half_height } = checkOptions(shape, 'shape', fields, fields);
    return {
      radius: checkSize(radius, 'shape.radius'),
      halfHeight: checkSize(orDefault(half_height, 0), 'shape.half_height'),
    };
  }
  writer.length = 0;
  writeShape(writer, shape, isYUp);
  return writer.bytes;
}

/** Valid until the next call, as that of `checkShape` is. */
export function capsuleSource({ radius, halfHeight }: Round): Uint8Array {
  writer.length = 0;
  writeHeader({ writer }, ShapeKind.Capsule, radius, 0, halfHeight);
  return writer.bytes;
}
