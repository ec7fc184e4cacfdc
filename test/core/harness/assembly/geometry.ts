import { allocate, element, List } from '../../../../assembly/base/storage';
import { Bounds, Leaf } from '../../../../assembly/collision/bounds';
import { buildShape as fillShape, freeShape, ShapeFault } from '../../../../assembly/collision/build';
import { findClusters, makeRoomForClusters, SPARE_ROOM, sift } from '../../../../assembly/collision/clusters';
import { Nearest } from '../../../../assembly/collision/nearest';
import { siftByPrisms } from '../../../../assembly/collision/prism';
import { SHAPE_CELL_BITS, Shape, ShapeSource } from '../../../../assembly/collision/shape';
import { Tree } from '../../../../assembly/collision/tree';
import { Triangle } from '../../../../assembly/collision/triangle';
import { Vector } from '../../../../assembly/math/vector';

export { freeShape } from '../../../../assembly/collision/build';
export { closestToSolid, closestToTriangle } from '../../../../assembly/collision/closest';

const triangle = changetype<Triangle>(memory.data(offsetof<Triangle>(), 8));
const nearest = changetype<Nearest>(memory.data(offsetof<Nearest>(), 8));
const tree = Tree.create();
const found = List.create<usize>();

/** Null if the source makes no shape. */
export function buildShape(source: ShapeSource): Shape | null {
  const shape = allocate<Shape>();
  if (fillShape(shape, source) === ShapeFault.None) return shape;
  freeShape(shape);
  return null;
}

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

const clusters = List.create<usize>();
const region = Bounds.scratch();
const cells = Leaf.scratch();
const end = Vector.scratch();
let sifted = List.create<Triangle>();

export function triangleAt(mesh: Shape, index: i32): Triangle {
  return element<Triangle>(mesh.items, index);
}

/** Searches `margin` further than it then sifts, as a move does. Returns how many triangles are left. */
export function siftMesh(mesh: Shape, start: Vector, axis: Vector, length: i64, reach: i64, margin: i64): i32 {
  makeRoomForClusters(mesh.itemCount);
  clusters.makeRoom(mesh.itemCount + SPARE_ROOM);
  clusters.count = 0;
  end.setAdvanced(start, axis, length);
  region.setPoint(start);
  region.include(end);
  region.grow(reach + margin);
  cells.setBounds(region, SHAPE_CELL_BITS);
  findClusters(mesh.tree, cells, clusters, mesh.itemCount, mesh.itemCount);
  sifted = sift(clusters.start, clusters.count, start, end, reach);
  siftByPrisms(sifted, start, end, length, reach);
  return sifted.count;
}

export function siftedAt(index: i32): Triangle {
  return sifted.at(index);
}
