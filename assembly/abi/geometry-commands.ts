import { digest } from '../base/digest';
import { allocate, areWordsEqual, copyRecord } from '../base/storage';
import { buildShape, freeShape, ShapeFault } from '../collision/build';
import { addGeometry, findGeometry, libraryCost } from '../collision/library';
import { Shape, ShapeSource } from '../collision/shape';
import { checkSource, MALFORMED_SOURCE } from '../collision/source';
import { MAX_PIECES } from '../math/limits';
import { Status } from '../world/status';
import { Command } from './protocol';

const unwantedName = changetype<ShapeSource>(memory.data(offsetof<ShapeSource>(), 8));

function statusOf(fault: ShapeFault): Status {
  if (fault === ShapeFault.FlatHull) return Status.FlatHull;
  return fault === ShapeFault.NoTriangles ? Status.NoTriangles : Status.ShapeTooLarge;
}

/**
 * Checks a source that fills the bytes up to `end`, and builds it unless it is a primitive or known. Sets `name` to how
 * a body's state names it.
 */
export function internShape(name: ShapeSource, source: ShapeSource, end: usize): Status {
  const pieces = checkSource(source, end);
  if (pieces === MALFORMED_SOURCE) return Status.Malformed;
  copyRecord(name, source);
  if (source.isPrimitive) return Status.Ok;
  const start = changetype<usize>(source);
  const bytes = end - start;
  const key = digest(start, bytes);
  name.size.set(<i64>key, 0, 0);
  const known = findGeometry(key);
  if (known)
    return known.sourceBytes === bytes && areWordsEqual(known.source, start, bytes) ? Status.Ok : Status.HashCollision;
  if (libraryCost + pieces > MAX_PIECES) return Status.TooManyPieces;
  const shape = allocate<Shape>();
  const fault = buildShape(shape, source);
  if (fault !== ShapeFault.None) {
    freeShape(shape);
    return statusOf(fault);
  }
  addGeometry(key, shape, start, bytes, <i32>pieces);
  return Status.Ok;
}

export function applyAddGeometry(command: Command): Status {
  return internShape(unwantedName, changetype<ShapeSource>(command.payload), command.end);
}
