import { Leaf } from '../../../assembly/geometry/bounds';
import { Nearest } from '../../../assembly/geometry/nearest';
import { Shape } from '../../../assembly/geometry/shape';
import { Tree } from '../../../assembly/geometry/tree';
import { Triangle } from '../../../assembly/geometry/triangle';
import { element, List } from '../../../assembly/math/storage';
import { Vector } from '../../../assembly/math/vector';

export { buildShape, freeShape } from '../../../assembly/geometry/build';
export { closestToSolid, closestToTriangle } from '../../../assembly/geometry/closest';

const triangle = changetype<Triangle>(memory.data(offsetof<Triangle>(), 8));
const nearest = changetype<Nearest>(memory.data(offsetof<Nearest>(), 8));
const tree = Tree.create();
const found = List.create<usize>();

export function nearestRecord(): Nearest {
  return nearest;
}

export function nearestDistance(): i64 {
  return nearest.distance;
}

export function nearestHeight(): i64 {
  return nearest.height;
}

export function bakeTriangle(a: Vector, b: Vector, c: Vector): Triangle | null {
  return triangle.bake(a, b, c) ? triangle : null;
}

export function countFaces(hull: Shape): i32 {
  return hull.itemCount;
}

/** How far a point is in front of the face that it is furthest in front of. */
export function heightOverHull(hull: Shape, point: Vector): i64 {
  let highest = i64.MIN_VALUE;
  for (let index = 0; index < hull.itemCount; index++) {
    highest = max(highest, element<Triangle>(hull.items, index).heightOf(point));
  }
  return highest;
}

/** Returns the bytes that `makeRoom` gave and the build left over. */
export function buildTree(leaves: usize, count: i32): i32 {
  tree.release();
  tree.makeRoom(count);
  const room = tree.capacity;
  // With room to spare, a shortage fails its test and does not spoil the heap for the others.
  tree.makeRoom(4 * count);
  tree.build(leaves, count);
  found.makeRoom(count);
  return <i32>(tree.start + room - changetype<usize>(tree.lane(tree.laneCount)));
}

/** The number of items found, or -1 if there are more than `limit`. */
export function searchTree(box: Leaf, limit: i32): i32 {
  found.count = 0;
  return tree.search(box, found, limit) ? found.count : -1;
}

export function foundAt(index: i32): usize {
  return found.at(index);
}
