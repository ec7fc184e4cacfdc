import { element } from '../base/storage';
import { Vector } from '../math/vector';
import { Face, Polytope } from './polytope';
import { Shape } from './shape';
import { Triangle } from './triangle';

const hull = Polytope.reserve();

/** Lists the points that the faces use. The bits of the edges are all zero by now, so their bytes serve as marks. */
function listCorners(shape: Shape): void {
  for (let at = 0; at < hull.faceCount; at++) {
    const face = hull.faceAt(at);
    store<u8>(hull.edges + face.a, 1);
    store<u8>(hull.edges + face.b, 1);
    store<u8>(hull.edges + face.c, 1);
  }
  for (let index = 0; index < hull.mostPoints; index++) {
    if (load<u8>(hull.edges + index)) element<Vector>(shape.corners, shape.cornerCount++).copy(hull.pointAt(index));
  }
}

/** Gives the shape the hull's triangles, facing out, and its corners. None if the points lie in one plane. */
export function buildHull(shape: Shape, points: usize, count: i32): void {
  hull.points = points;
  hull.mostPoints = count;
  hull.faces = heap.alloc(<usize>Polytope.mostFaces(count) * offsetof<Face>());
  const edgeBytes = <usize>(((count * count) >> 3) + count);
  hull.edges = heap.alloc(edgeBytes);
  memory.fill(hull.edges, 0, edgeBytes);
  if (hull.begin(count)) for (let index = 1; index < count; index++) hull.include(index);

  // By Euler's formula.
  const cornerCount = hull.faceCount / 2 + 2;
  shape.items = heap.alloc(<usize>hull.faceCount * offsetof<Triangle>() + <usize>cornerCount * offsetof<Vector>());
  for (let at = 0; at < hull.faceCount; at++) {
    const face = hull.faceAt(at);
    const triangle = element<Triangle>(shape.items, shape.itemCount);
    if (triangle.bake(hull.pointAt(face.a), hull.pointAt(face.b), hull.pointAt(face.c))) shape.itemCount++;
  }
  listCorners(shape);
  shape.setPoint(hull.pointAt(0));
  for (let index = 1; index < count; index++) shape.include(hull.pointAt(index));
  heap.free(hull.edges);
  heap.free(hull.faces);
}
