import { List } from '../base/storage';
import { freeShape } from './build';
import { forgetMemos } from './memo';
import { Shape, ShapeSource } from './shape';

/** A hull, mesh, heightfield or compound: immutable, shared, and named by its content. Its source follows it. */
@unmanaged
export class Geometry {
  key: u64;
  shape: Shape;
  sourceBytes: usize;
  /** Its share of `MAX_PIECES`. */
  cost: i32;
  /** The bodies that have it. */
  userCount: i32;

  @inline get source(): usize {
    return changetype<usize>(this) + offsetof<Geometry>();
  }
}

/** In order of key. */
export const library = List.create<Geometry>();
export let libraryCost = 0;

function placeOfKey(key: u64): i32 {
  let low = 0;
  let high = library.count;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (library.at(middle).key < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function findGeometry(key: u64): Geometry | null {
  const place = placeOfKey(key);
  return place < library.count && library.at(place).key === key ? library.at(place) : null;
}

/** The geometry that a body's state names. Null for a primitive, and for one that is not here. */
export function geometryNamed(name: ShapeSource): Geometry | null {
  if (name.isPrimitive) return null;
  return findGeometry(name.first);
}

export function addGeometry(key: u64, shape: Shape, source: usize, bytes: usize, cost: i32): void {
  const geometry = changetype<Geometry>(heap.alloc(offsetof<Geometry>() + bytes));
  geometry.key = key;
  geometry.shape = shape;
  geometry.sourceBytes = bytes;
  geometry.cost = cost;
  geometry.userCount = 0;
  memory.copy(geometry.source, source, bytes);
  library.insert(placeOfKey(key), geometry);
  libraryCost += cost;
}

function freeGeometry(geometry: Geometry): void {
  libraryCost -= geometry.cost;
  freeShape(geometry.shape);
  forgetMemos();
  heap.free(changetype<usize>(geometry));
}

/** For what was built for a command that is then refused. */
export function withdrawGeometry(key: u64): void {
  const place = placeOfKey(key);
  freeGeometry(library.at(place));
  library.removeAt(place);
}

/** Frees whatever no body has. */
export function pruneLibrary(): void {
  let kept = 0;
  for (let index = 0; index < library.count; index++) {
    const geometry = library.at(index);
    if (geometry.userCount > 0) library.put(kept++, geometry);
    else freeGeometry(geometry);
  }
  library.count = kept;
}
