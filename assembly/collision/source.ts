import { isWithin, ONE } from '../math/fixed';
import { MAX_COMPOUND_DEPTH, MAX_EXTENT, MAX_HULL_POINTS, MAX_PIECES } from '../math/limits';
import { ChildSource, ShapeKind, ShapeSource } from './shape';

// Checks shape sources, which may come from a stranger's file, before anything is built from them.

/** How far from 1 the squared length of a given rotation may be: a tenth, and its rounding. It is normalized before use. */
export const ROTATION_SLACK: i64 = ONE / 10 + 8;

export const MALFORMED_SOURCE: i64 = -1;

/** What the source that is being checked would add to the world, so far. */
let checkedPieces: i64 = 0;
let hasMetSheet = false;

export function isValidPrimitive(source: ShapeSource): bool {
  if (!isWithin(source.first, 1, MAX_EXTENT)) return false;
  if (source.kind === ShapeKind.Box)
    return isWithin(source.second, 1, MAX_EXTENT) && isWithin(source.third, 1, MAX_EXTENT);
  if (source.second !== 0) return false;
  if (source.kind === ShapeKind.Sphere) return source.third === 0;
  return isWithin(source.third, <i64>(source.kind === ShapeKind.Cylinder), MAX_EXTENT);
}

function areLengths(start: usize, count: i64): bool {
  for (let index: usize = 0; index < <usize>count; index++) {
    if (!isWithin(load<i64>(start + index * 8), -MAX_EXTENT, MAX_EXTENT)) return false;
  }
  return true;
}

/** The bytes after the header of a hull, mesh or heightfield whose counts are in range. */
export function payloadBytes(source: ShapeSource): i64 {
  if (source.kind === ShapeKind.Hull) return source.first * 24;
  if (source.kind === ShapeKind.Mesh) return source.first * 24 + ((source.second * 12 + 7) & ~7);
  return (2 + source.first * source.second + source.third) * 8;
}

function isValidHull(source: ShapeSource, room: i64): bool {
  if (!isWithin(source.first, 4, MAX_HULL_POINTS) || payloadBytes(source) > room) return false;
  checkedPieces += 2 * source.first;
  return areLengths(source.payload, 3 * source.first);
}

function isValidMesh(source: ShapeSource, room: i64): bool {
  if (!isWithin(source.first, 1, 3 * MAX_PIECES) || !isWithin(source.second, 1, MAX_PIECES)) return false;
  if (payloadBytes(source) > room || !areLengths(source.payload, 3 * source.first)) return false;
  const indices = source.payload + <usize>source.first * 24;
  for (let index: usize = 0; index < <usize>source.second * 3; index++) {
    if (<i64>load<u32>(indices + index * 4) >= source.first) return false;
  }
  checkedPieces += max(source.second, source.first / 3);
  return true;
}

function isValidHeightfield(source: ShapeSource, room: i64): bool {
  const columns = source.first;
  const rows = source.second;
  if (!isWithin(columns, 2, MAX_PIECES) || !isWithin(rows, 2, MAX_PIECES)) return false;
  const cells = (columns - 1) * (rows - 1);
  if (!isWithin(source.third, 0, cells) || payloadBytes(source) > room) return false;
  if (!areLengths(source.payload, 2 + columns * rows)) return false;
  if (abs(load<i64>(source.payload)) * (columns - 1) > MAX_EXTENT) return false;
  if (abs(load<i64>(source.payload, 8)) * (rows - 1) > MAX_EXTENT) return false;
  const holes = source.payload + <usize>(2 + columns * rows) * 8;
  let previous: i64 = -1;
  for (let index: usize = 0; index < <usize>source.third; index++) {
    const hole = load<i64>(holes + index * 8);
    if (!isWithin(hole, previous + 1, cells - 1)) return false;
    previous = hole;
  }
  checkedPieces += 2 * cells;
  return true;
}

/** A child's records take the room of this many triangles. */
const PIECES_PER_CHILD: i64 = 2;

function checkCompound(source: ShapeSource, end: usize, depth: i32): usize {
  if (depth >= MAX_COMPOUND_DEPTH || !isWithin(source.first, 1, MAX_PIECES)) return 0;
  let at = source.payload;
  for (let index: i64 = 0; index < source.first && at; index++) {
    const child = changetype<ChildSource>(at);
    if (end - at < offsetof<ChildSource>()) return 0;
    if (!child.position.isWithin(MAX_EXTENT) || !child.rotation.isNearUnit(ROTATION_SLACK)) return 0;
    checkedPieces += PIECES_PER_CHILD;
    at = checkNested(child.shape, end, depth + 1);
  }
  return at;
}

function checkNested(source: ShapeSource, end: usize, depth: i32): usize {
  if (end - changetype<usize>(source) < offsetof<ShapeSource>()) return 0;
  if (source.isPrimitive) return isValidPrimitive(source) ? source.payload : 0;
  if (source.kind === ShapeKind.Compound) return checkCompound(source, end, depth);
  const room = <i64>(end - source.payload);
  let isValid = false;
  hasMetSheet = hasMetSheet || source.kind !== ShapeKind.Hull;
  if (source.kind === ShapeKind.Hull) isValid = isValidHull(source, room);
  else if (source.kind === ShapeKind.Mesh) isValid = isValidMesh(source, room);
  else if (source.kind === ShapeKind.Heightfield) isValid = isValidHeightfield(source, room);
  return isValid ? source.payload + <usize>payloadBytes(source) : 0;
}

/** The pieces that a source would add to the world, or `MALFORMED_SOURCE` if it is unsound or does not end at `end`. */
export function checkSource(source: ShapeSource, end: usize): i64 {
  checkedPieces = 0;
  return checkNested(source, end, 0) === end ? checkedPieces : MALFORMED_SOURCE;
}

/** Whether a sound source is or holds a mesh or a heightfield, which have no inside. */
export function holdsSheet(source: ShapeSource, end: usize): bool {
  hasMetSheet = false;
  return checkNested(source, end, 0) === end && hasMetSheet;
}
