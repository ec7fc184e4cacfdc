import { bodies } from '../body/bodies';
import { buildShape, fault, ShapeFault } from '../collision/build';
import { addGeometry, findGeometry, geometryNamed, libraryCost, pruneLibrary } from '../collision/library';
import { ShapeSource } from '../collision/shape';
import { checkedPieces, checkSource } from '../collision/source';
import { digest } from '../base/digest';
import { MAX_PIECES } from '../math/limits';
import { areWordsEqual, copyRecord } from '../base/storage';
import { Status } from '../world/status';

/** How a body's state names the shape that `internShape` took last. */
export const internedName = changetype<ShapeSource>(memory.data(offsetof<ShapeSource>(), 8));

/** Checks a source that fills the bytes up to `end`, and builds it unless it is a primitive or known. */
export function internShape(source: ShapeSource, end: usize): Status {
  const start = changetype<usize>(source);
  if (checkSource(source, end) !== end) return Status.Malformed;
  copyRecord(internedName, source);
  if (source.isPrimitive) return Status.Ok;
  const bytes = end - start;
  const key = digest(start, bytes);
  internedName.size.set(<i64>key, 0, 0);
  const known = findGeometry(key);
  if (known)
    return known.sourceBytes === bytes && areWordsEqual(known.source, start, bytes) ? Status.Ok : Status.HashCollision;
  if (libraryCost + checkedPieces > MAX_PIECES) return Status.TooManyPieces;
  const shape = buildShape(source);
  if (shape) addGeometry(key, shape, start, bytes, <i32>checkedPieces);
  else if (fault === ShapeFault.FlatHull) return Status.FlatHull;
  else return fault === ShapeFault.NoTriangles ? Status.NoTriangles : Status.ShapeTooLarge;
  return Status.Ok;
}

export function pruneGeometry(): void {
  for (let index = 0; index < bodies.count; index++) {
    const body = bodies.at(index);
    const geometry = geometryNamed(body.shapeName);
    if (geometry) geometry.isKept = 1;
  }
  pruneLibrary();
}
