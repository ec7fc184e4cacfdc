import { SurefootError } from '../../error.js';
import { MAX_COMPOUND_DEPTH, MAX_HULL_POINTS, MAX_PIECES, METRE, ONE, ShapeKind } from '../../generated/layout.js';
import type { FixedWriter } from '../writer.js';
import { checkChoice, checkObject, checkOptions, type Options, orDefault } from './options.js';
import { checkInteger, checkList, checkNumber, describe, isList, wrongType } from './values.js';
import { checkRotation, checkVector, EXTENT_LIMIT, isWithin, newVector, toCoreAxes } from './vectors.js';

// Writes a shape as the core's `ShapeSource`.

/** Metres. Anything smaller could round to nothing. */
const SMALLEST = 1e-6;
const LONG = 8;
const VECTOR = 3 * LONG;

interface Place {
  writer: FixedWriter;
  /** How error messages name this shape. */
  name: string;
  isYUp: boolean;
  depth: number;
}

export function writeHeader(
  { writer }: Pick<Place, 'writer'>,
  kind: number,
  first: number,
  second = 0,
  third = 0,
): void {
  const at = writer.extend(4 * LONG);
  for (const [index, value] of [kind, first, second, third].entries()) writer.setLong(at + index * LONG, value);
}

function checkSize(value: unknown, name: string, low = SMALLEST): number {
  return checkNumber(value, name, low, EXTENT_LIMIT, 'm') * METRE;
}

function checkCount(count: number, name: string, things: string, low: number, high: number): number {
  if (count < low) throw new SurefootError('bad_shape', `${name} has ${count} ${things}, and needs at least ${low}.`);
  if (count > high)
    throw new SurefootError('limit_exceeded', `${name} has ${count} ${things}, over the limit of ${high}.`);
  return count;
}

function countTriples(list: ArrayLike<unknown>, name: string): number {
  if (list.length % 3 === 0) return list.length / 3;
  throw new SurefootError('bad_shape', `${name} has ${list.length} numbers, which is not a multiple of three.`);
}

/** The name is only put together for a bad value: a list can have millions. */
function lengthAt(list: ArrayLike<unknown>, index: number, name: string): number {
  const value = list[index];
  return isWithin(value, EXTENT_LIMIT)
    ? value
    : checkNumber(value, `${name}[${index}]`, -EXTENT_LIMIT, EXTENT_LIMIT, 'm');
}

function indexAt(list: ArrayLike<unknown>, index: number, name: string, count: number, things: string): number {
  const value = list[index];
  if (typeof value !== 'number') throw wrongType(`${name}[${index}]`, 'a number', value);
  if (Number.isInteger(value) && value >= 0 && value < count) return value;
  const range = `there are ${count} ${things}, so it must be a whole number from 0 to ${count - 1}`;
  throw new SurefootError('bad_index', `${name}[${index}] is ${describe(value)}, but ${range}.`);
}

function writeFlatPoints({ writer, isYUp }: Place, list: ArrayLike<unknown>, name: string): void {
  const start = writer.extend(list.length * LONG);
  const point = newVector();
  for (let index = 0; index < list.length; index += 3) {
    toCoreAxes(
      point,
      lengthAt(list, index, name),
      lengthAt(list, index + 1, name),
      lengthAt(list, index + 2, name),
      isYUp,
    );
    writer.setVector(start + index * LONG, point, METRE);
  }
}

function writeBox(shape: Options, place: Place): void {
  const name = `${place.name}.half_extents`;
  const half = checkVector(shape.half_extents, name, Number.MAX_VALUE, false);
  const [x, y, z] = Object.entries(half).map(([key, value]) => checkSize(value, `${name}.${key}`));
  writeHeader(place, ShapeKind.Box, x, place.isYUp ? z : y, place.isYUp ? y : z);
}

function writeRound(kind: number, lowestHalfHeight: number): (shape: Options, place: Place) => void {
  return (shape, place) => {
    const radius = checkSize(shape.radius, `${place.name}.radius`);
    writeHeader(
      place,
      kind,
      radius,
      0,
      checkSize(orDefault(shape.half_height, 0), `${place.name}.half_height`, lowestHalfHeight),
    );
  };
}

function writeHull(shape: Options, place: Place): void {
  const name = `${place.name}.points`;
  const points = checkList(shape.points, name, 'an array of points');
  // By majority, so that a bad first point is not taken for a change of form.
  const isFlat = [0, 1, 2].filter((index) => typeof points[index] === 'number').length >= 2;
  const count = checkCount(isFlat ? countTriples(points, name) : points.length, name, 'points', 4, MAX_HULL_POINTS);
  writeHeader(place, ShapeKind.Hull, count);
  if (isFlat) writeFlatPoints(place, points, name);
  for (let index = 0; index < count && !isFlat; index++) {
    const point = checkVector(points[index], `${name}[${index}]`, EXTENT_LIMIT, place.isYUp);
    place.writer.setVector(place.writer.extend(VECTOR), point, METRE);
  }
}

function writeMesh(shape: Options, place: Place): void {
  const verticesName = `${place.name}.vertices`;
  const indicesName = `${place.name}.indices`;
  const vertices = checkList(shape.vertices, verticesName, 'a flat array of numbers');
  const indices = checkList(shape.indices, indicesName, 'a flat array of numbers');
  const vertexCount = checkCount(countTriples(vertices, verticesName), verticesName, 'vertices', 3, 3 * MAX_PIECES);
  const triangleCount = checkCount(countTriples(indices, indicesName), indicesName, 'triangles', 1, MAX_PIECES);
  writeHeader(place, ShapeKind.Mesh, vertexCount, triangleCount);
  writeFlatPoints(place, vertices, verticesName);
  const start = place.writer.extend(Math.ceil(indices.length / 2) * LONG);
  for (let index = 0; index < indices.length; index++) {
    place.writer.setWord(start + 4 * index, indexAt(indices, index, indicesName, vertexCount, 'vertices'));
  }
}

function checkSpacing(value: unknown, name: string, samples: number): number {
  const spacing = checkSize(value, name);
  const widest = (EXTENT_LIMIT * METRE) / (samples - 1);
  // Rounding up must not take a field that just fits over the limit.
  if (spacing <= widest) return Math.min(Math.round(spacing), Math.floor(widest));
  throw new SurefootError(
    'out_of_range',
    `${name} of ${value} m over ${samples} samples reaches beyond the limit of ${EXTENT_LIMIT} m.`,
  );
}

function writeHeightfield(shape: Options, place: Place): void {
  const { writer, name } = place;
  const heights = checkList(shape.heights, `${name}.heights`, 'a flat array of numbers');
  const columns = checkInteger(shape.columns, `${name}.columns`, 2, MAX_PIECES);
  if (heights.length % columns !== 0) {
    throw new SurefootError(
      'bad_shape',
      `${name}.heights has ${heights.length} numbers, which do not fill rows of ${columns}.`,
    );
  }
  const rows = checkCount(heights.length / columns, `${name}.heights`, 'rows', 2, MAX_PIECES);
  const cells = checkCount(2 * (columns - 1) * (rows - 1), name, 'triangles', 2, MAX_PIECES) / 2;
  const spacing = isList(shape.spacing) ? shape.spacing : [shape.spacing, shape.spacing];
  if (spacing.length !== 2) throw wrongType(`${name}.spacing`, 'one number or two', spacing);
  const given = checkList(orDefault(shape.holes, []), `${name}.holes`, 'an array of cell numbers');
  const holes = new Set(Array.from(given, (_, index) => indexAt(given, index, `${name}.holes`, cells, 'cells')));

  writeHeader(place, ShapeKind.Heightfield, columns, rows, holes.size);
  writer.setLong(writer.extend(LONG), checkSpacing(spacing[0], `${name}.spacing`, columns));
  // With Y up, rows run along the user's +Z, which is the core's -Y.
  writer.setLong(writer.extend(LONG), checkSpacing(spacing[1], `${name}.spacing`, rows) * (place.isYUp ? -1 : 1));
  const heightsName = `${name}.heights`;
  for (let index = 0; index < heights.length; index++) {
    writer.setLong(writer.extend(LONG), lengthAt(heights, index, heightsName) * METRE);
  }
  for (const hole of Uint32Array.from(holes).sort()) writer.setLong(writer.extend(LONG), hole);
}

function writeCompound(shape: Options, place: Place): void {
  const { writer, isYUp, depth } = place;
  if (depth >= MAX_COMPOUND_DEPTH) {
    throw new SurefootError('limit_exceeded', `${place.name} nests compounds more than ${MAX_COMPOUND_DEPTH} deep.`);
  }
  const children = checkList(shape.children, `${place.name}.children`, 'an array');
  writeHeader(place, ShapeKind.Compound, checkCount(children.length, place.name, 'children', 1, MAX_PIECES));
  for (let index = 0; index < children.length; index++) {
    const name = `${place.name}.children[${index}]`;
    const child = checkOptions(children[index], name, ['shape', 'position', 'rotation'], ['shape']);
    const position = checkVector(orDefault(child.position, [0, 0, 0]), `${name}.position`, EXTENT_LIMIT, isYUp);
    const rotation = checkRotation(orDefault(child.rotation, [0, 0, 0, 1]), `${name}.rotation`, isYUp);
    writer.setVector(writer.extend(VECTOR), position, METRE);
    writer.setRotation(writer.extend(4 * LONG), rotation, ONE);
    writeNested(child.shape, { writer, name: `${name}.shape`, isYUp, depth: depth + 1 });
  }
}

interface ShapeType {
  required: readonly string[];
  optional?: readonly string[];
  write(shape: Options, place: Place): void;
}

const SHAPE_TYPES: Readonly<Record<string, ShapeType>> = {
  box: { required: ['half_extents'], write: writeBox },
  sphere: { required: ['radius'], write: writeRound(ShapeKind.Sphere, 0) },
  capsule: { required: ['radius', 'half_height'], write: writeRound(ShapeKind.Capsule, 0) },
  cylinder: { required: ['radius', 'half_height'], write: writeRound(ShapeKind.Cylinder, SMALLEST) },
  hull: { required: ['points'], write: writeHull },
  mesh: { required: ['vertices', 'indices'], write: writeMesh },
  heightfield: { required: ['heights', 'columns', 'spacing'], optional: ['holes'], write: writeHeightfield },
  compound: { required: ['children'], write: writeCompound },
};

function writeNested(value: unknown, place: Place): void {
  const {
    required,
    optional = [],
    write,
  } = checkChoice(checkObject(value, place.name).type, `${place.name}.type`, SHAPE_TYPES);
  write(checkOptions(value, place.name, ['type', ...required, ...optional], required), place);
}

export function writeShape(writer: FixedWriter, shape: unknown, isYUp: boolean): void {
  writeNested(shape, { writer, name: 'shape', isYUp, depth: 0 });
}
