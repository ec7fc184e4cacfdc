import { DEBUG } from '../base/debug';
import { element } from '../base/storage';
import { Vector } from '../math/vector';
import { ExactCross } from '../math/wide';
import { Shape } from './shape';
import { Triangle } from './triangle';

/** A face while the hull grows: the exact outward normal, then the corners, counter-clockwise. */
@unmanaged
class Face extends ExactCross {
  a: i32;
  b: i32;
  c: i32;
  isVisible: i32;
}

const toSecond = Vector.scratch();
const toThird = Vector.scratch();
const offset = Vector.scratch();

let points: usize = 0;
let faces: usize = 0;
let faceCount = 0;
let mostFaces = 0;

function pointAt(index: i32): Vector {
  return element<Vector>(points, index);
}

function setFace(face: Face, a: i32, b: i32, c: i32): void {
  toSecond.setDifference(pointAt(b), pointAt(a));
  toThird.setDifference(pointAt(c), pointAt(a));
  face.set(toSecond, toThird);
  face.a = a;
  face.b = b;
  face.c = c;
  face.isVisible = 0;
}

function addFace(a: i32, b: i32, c: i32): void {
  if (DEBUG) assert(faceCount < mostFaces, 'A hull has too many faces');
  setFace(element<Face>(faces, faceCount++), a, b, c);
}

function sideOf(face: Face, index: i32): i32 {
  offset.setDifference(pointAt(index), pointAt(face.a));
  return face.side(offset);
}

/** Starts with four points that enclose a volume. False if there are none. */
function addTetrahedron(count: i32): bool {
  let b = 1;
  while (b < count && pointAt(b).equals(pointAt(0))) b++;
  const base = element<Face>(faces, 0);
  let c = b + 1;
  for (; c < count; c++) {
    setFace(base, 0, b, c);
    if (base.toDirection(offset)) break;
  }
  let d = c + 1;
  while (d < count && sideOf(base, d) === 0) d++;
  if (d >= count) return false;
  const isAbove = sideOf(base, d) > 0;
  const second = isAbove ? c : b;
  const third = isAbove ? b : c;
  addFace(0, second, third);
  addFace(second, 0, d);
  addFace(third, second, d);
  addFace(0, third, d);
  return true;
}

/** One bit for each ordered pair of points: set while that edge belongs to a visible face. */
let edges: usize = 0;
let edgeStride = 0;

function toggleEdge(from: i32, to: i32): void {
  const bit = from * edgeStride + to;
  store<u8>(edges + (bit >> 3), <i32>load<u8>(edges + (bit >> 3)) ^ (1 << (bit & 7)));
}

function toggleEdges(face: Face): void {
  toggleEdge(face.a, face.b);
  toggleEdge(face.b, face.c);
  toggleEdge(face.c, face.a);
}

/** Joins an edge of a visible face to the new point, if the face beyond the edge is hidden. */
function bridge(from: i32, to: i32, index: i32): void {
  const reverse = to * edgeStride + from;
  if (!((<i32>load<u8>(edges + (reverse >> 3)) >> (reverse & 7)) & 1)) addFace(from, to, index);
}

function addPoint(index: i32): void {
  const known = faceCount;
  for (let at = 0; at < known; at++) {
    const face = element<Face>(faces, at);
    face.isVisible = <i32>(sideOf(face, index) > 0);
    if (face.isVisible) toggleEdges(face);
  }
  for (let at = 0; at < known; at++) {
    const face = element<Face>(faces, at);
    if (!face.isVisible) continue;
    bridge(face.a, face.b, index);
    bridge(face.b, face.c, index);
    bridge(face.c, face.a, index);
  }
  for (let at = known - 1; at >= 0; at--) {
    const face = element<Face>(faces, at);
    if (!face.isVisible) continue;
    toggleEdges(face);
    faceCount--;
    memory.copy(changetype<usize>(face), changetype<usize>(element<Face>(faces, faceCount)), offsetof<Face>());
  }
}

/** Gives the shape the hull's triangles, facing out. None if the points lie in one plane. */
export function buildHull(shape: Shape, source: usize, count: i32): void {
  points = source;
  // A hull has under two faces a point, and one new point adds under one more each.
  mostFaces = 3 * count + 4;
  faces = heap.alloc(<usize>mostFaces * offsetof<Face>());
  faceCount = 0;
  edgeStride = count;
  const edgeBytes = <usize>((count * count) >> 3) + 1;
  edges = heap.alloc(edgeBytes);
  memory.fill(edges, 0, edgeBytes);
  if (addTetrahedron(count)) for (let index = 1; index < count; index++) addPoint(index);

  shape.items = heap.alloc(<usize>faceCount * offsetof<Triangle>());
  for (let at = 0; at < faceCount; at++) {
    const face = element<Face>(faces, at);
    const triangle = element<Triangle>(shape.items, shape.itemCount);
    if (triangle.bake(pointAt(face.a), pointAt(face.b), pointAt(face.c))) shape.itemCount++;
  }
  shape.setPoint(pointAt(0));
  for (let index = 1; index < count; index++) shape.include(pointAt(index));
  heap.free(edges);
  heap.free(faces);
}
