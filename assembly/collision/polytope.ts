import { DEBUG } from '../base/debug';
import { element } from '../base/storage';
import { Vector } from '../math/vector';
import { ExactCross } from '../math/wide';

/** The exact outward normal, then the numbers of the corners, counter-clockwise. */
@unmanaged
export class Face extends ExactCross {
  a: i32;
  b: i32;
  c: i32;
  isVisible: i32;
}

const toSecond = Vector.scratch();
const toThird = Vector.scratch();
const offset = Vector.scratch();

/**
 * A convex hull that grows by one point at a time. Every test is exact, so it stays closed and convex however flat
 * its faces meet. Its owner lends it the memory.
 */
@unmanaged
export class Polytope {
  points: usize;
  mostPoints: i32;
  /** Room for `mostFaces(mostPoints)`. */
  faces: usize;
  faceCount: i32;
  /** One bit for each ordered pair of points: set while that edge belongs to a visible face, and else zero. */
  edges: usize;

  @inline static reserve(): Polytope {
    return changetype<Polytope>(memory.data(offsetof<Polytope>(), 8));
  }

  /** A hull has under two faces a point, and one new point adds under one more each. */
  @inline static mostFaces(pointCount: i32): i32 {
    return 3 * pointCount + 4;
  }

  @inline pointAt(index: i32): Vector {
    return element<Vector>(this.points, index);
  }

  @inline faceAt(index: i32): Face {
    return element<Face>(this.faces, index);
  }

  /** Starts anew, with four of the first `count` points that enclose a volume. False if there are none. */
  begin(count: i32): bool {
    this.faceCount = 0;
    let b = 1;
    while (b < count && this.pointAt(b).equals(this.pointAt(0))) b++;
    const base = this.faceAt(0);
    let c = b + 1;
    for (; c < count; c++) {
      this.setFace(base, 0, b, c);
      if (base.toDirection(offset)) break;
    }
    let d = c + 1;
    while (d < count && this.sideOf(base, d) === 0) d++;
    if (d >= count) return false;
    const isAbove = this.sideOf(base, d) > 0;
    const second = isAbove ? c : b;
    const third = isAbove ? b : c;
    this.addFace(0, second, third);
    this.addFace(second, 0, d);
    this.addFace(third, second, d);
    this.addFace(0, third, d);
    return true;
  }

  /** Grows to take in one of the points. */
  include(index: i32): void {
    const known = this.faceCount;
    for (let at = 0; at < known; at++) {
      const face = this.faceAt(at);
      face.isVisible = <i32>(this.sideOf(face, index) > 0);
      if (face.isVisible) this.toggleEdges(face);
    }
    for (let at = 0; at < known; at++) {
      const face = this.faceAt(at);
      if (!face.isVisible) continue;
      this.bridge(face.a, face.b, index);
      this.bridge(face.b, face.c, index);
      this.bridge(face.c, face.a, index);
    }
    for (let at = known - 1; at >= 0; at--) {
      const face = this.faceAt(at);
      if (!face.isVisible) continue;
      this.toggleEdges(face);
      this.faceCount--;
      memory.copy(changetype<usize>(face), changetype<usize>(this.faceAt(this.faceCount)), offsetof<Face>());
    }
  }

  private setFace(face: Face, a: i32, b: i32, c: i32): void {
    toSecond.setDifference(this.pointAt(b), this.pointAt(a));
    toThird.setDifference(this.pointAt(c), this.pointAt(a));
    face.set(toSecond, toThird);
    face.a = a;
    face.b = b;
    face.c = c;
    face.isVisible = 0;
  }

  private addFace(a: i32, b: i32, c: i32): void {
    if (DEBUG) assert(this.faceCount < Polytope.mostFaces(this.mostPoints), 'A hull has too many faces');
    this.setFace(this.faceAt(this.faceCount++), a, b, c);
  }

  private sideOf(face: Face, index: i32): i32 {
    offset.setDifference(this.pointAt(index), this.pointAt(face.a));
    return face.side(offset);
  }

  private toggleEdge(from: i32, to: i32): void {
    const bit = from * this.mostPoints + to;
    store<u8>(this.edges + (bit >> 3), <i32>load<u8>(this.edges + (bit >> 3)) ^ (1 << (bit & 7)));
  }

  private toggleEdges(face: Face): void {
    this.toggleEdge(face.a, face.b);
    this.toggleEdge(face.b, face.c);
    this.toggleEdge(face.c, face.a);
  }

  /** Joins an edge of a visible face to the new point, if the face beyond the edge is hidden. */
  private bridge(from: i32, to: i32, index: i32): void {
    const reverse = to * this.mostPoints + from;
    if (!((<i32>load<u8>(this.edges + (reverse >> 3)) >> (reverse & 7)) & 1)) this.addFace(from, to, index);
  }
}
