import { element } from '../base/storage';
import { areOpposed, setBearing, setCrossBearing } from '../math/bearing';
import { clamp, ONE, ratio } from '../math/fixed';
import { Vector } from '../math/vector';
import { Support } from './convex';

// The simplex of the search that props make many times a tick. Unlike `simplex.ts` it is only asked about an origin
// that lies well clear of it, so bearings do in place of exact products, and it takes one root a round.

const MOST_CORNERS = 4;

/** A point of the Minkowski difference. It starts with where the search takes it to be, which may be a little off. */
@unmanaged
export class Corner extends Support {
  trueX: i64;
  trueY: i64;
  trueZ: i64;
  unused: i64;

  @inline get truePlace(): Vector {
    return Vector.inside(this, offsetof<Corner>('trueX'));
  }
}

const aim = Vector.scratch();
const face = Vector.scratch();
const edge = Vector.scratch();
const otherEdge = Vector.scratch();

/** Its corners follow it. It starts with the direction of its nearest point from the origin. */
@unmanaged
export class QuickSimplex extends Vector {
  distance: i64;
  /** A bit for each corner that is in use. */
  used: i32;
  newest: i32;

  @inline static reserve(): QuickSimplex {
    return changetype<QuickSimplex>(memory.data(offsetof<QuickSimplex>() + MOST_CORNERS * offsetof<Corner>(), 8));
  }

  @inline get direction(): Vector {
    return this;
  }

  @inline at(index: i32): Corner {
    return element<Corner>(changetype<usize>(this) + offsetof<QuickSimplex>(), index);
  }

  /** The corner that `include` will take in. */
  @inline get spare(): Corner {
    return this.at(ctz(~this.used));
  }

  @inline include(): void {
    this.newest = ctz(~this.used);
    this.used |= 1 << this.newest;
  }

  /** Keeps only the feature that is nearest to the origin. The distance is zero if the corners enclose the origin. */
  reduce(): void {
    const used = this.used;
    const a = ctz(used);
    const b = 31 - clz(used);
    const count = popcnt(used);
    if (count === MOST_CORNERS) {
      this.reduceTetrahedron();
      return;
    }
    if (count === 1) {
      aim.copy(this.at(a));
    } else if (count === 2) {
      this.used = this.aimAtEdge(a, b);
    } else {
      const c = ctz(used & (used - 1));
      this.setFace(a, b, c);
      this.used = this.aimAtTriangle(a, b, c);
    }
    this.direction.setDirection(aim);
    this.distance = this.at(ctz(this.used)).along(this.direction);
  }

  /** The point of the second shape that goes with the nearest point. */
  findWitness(out: Vector): void {
    const first = this.at(ctz(this.used));
    out.copy(first.onSecond);
    face.copy(first);
    // Each edge from the first corner takes what the one before has left, so the errors of a thin triangle cancel.
    for (let left = this.used & (this.used - 1); left; ) {
      const corner = this.at(ctz(left));
      left &= left - 1;
      edge.setDifference(corner, first);
      setBearing(aim, edge.x, edge.y, edge.z);
      if (left) {
        otherEdge.setDifference(this.at(ctz(left)), first);
        setCrossBearing(aim, this.direction, otherEdge);
      }
      const whole = edge.along(aim);
      const part = face.along(aim);
      const share = clamp(ratio(whole < 0 ? part : -part, abs(whole)), 0, ONE);
      edge.setScaled(edge, share);
      face.add(edge);
      edge.setDifference(corner.onSecond, first.onSecond);
      edge.setScaled(edge, share);
      out.add(edge);
    }
  }

  private reduceTetrahedron(): void {
    const a = this.newest;
    let widest = i64.MIN_VALUE;
    this.distance = 0;
    this.used = 1 << a;
    for (let turn = 0; turn < 3; turn++) {
      const b = (a + 1 + turn) & 3;
      const c = (a + (turn === 2 ? 1 : 2 + turn)) & 3;
      this.setFace(a, b, c);
      const height = this.at(a).along(face);
      const rise = this.at(6 - a - b - c).along(face) - height;
      if (rise !== 0 && (height ^ rise) < 0) continue;
      const kept = this.aimAtTriangle(a, b, c);
      aim.setDirection(aim);
      // Of two faces that the origin sees, the right one keeps the whole simplex further off.
      let gap = i64.MAX_VALUE;
      for (let index = 0; index < MOST_CORNERS; index++) gap = min(gap, this.at(index).along(aim));
      if (gap <= widest) continue;
      widest = gap;
      this.used = kept;
      this.direction.copy(aim);
      this.distance = this.at(ctz(kept)).along(aim);
      if (gap >= this.distance - 1) return;
    }
  }

  private setFace(a: i32, b: i32, c: i32): void {
    edge.setDifference(this.at(b), this.at(a));
    otherEdge.setDifference(this.at(c), this.at(a));
    setCrossBearing(face, edge, otherEdge);
  }

  /** These set `aim` towards the nearest point of a feature, and return the corners that it lies between. */
  private aimAtEdge(a: i32, b: i32): i32 {
    const from = this.at(a);
    const to = this.at(b);
    setBearing(edge, to.x - from.x, to.y - from.y, to.z - from.z);
    const end = from.along(edge) >= 0 ? a : to.along(edge) <= 0 ? b : -1;
    if (end >= 0) {
      aim.copy(this.at(end));
      return 1 << end;
    }
    setCrossBearing(aim, from, to);
    setCrossBearing(aim, edge, aim);
    return (1 << a) | (1 << b);
  }

  private aimAtTriangle(a: i32, b: i32, c: i32): i32 {
    let kept = 0;
    for (let turn = 0; turn < 3; turn++) {
      // A second edge can only be nearer if the first was nearest at the corner that they share.
      if ((kept & (1 << c)) === 0) {
        setCrossBearing(otherEdge, this.at(a), this.at(b));
        if (areOpposed(otherEdge, face) || face.isZero()) kept = this.aimAtEdge(a, b);
      }
      const former = a;
      a = b;
      b = c;
      c = former;
    }
    if (kept) return kept;
    aim.setMultiple(face, this.at(a).along(face) < 0 ? -1 : 1);
    return (1 << a) | (1 << b) | (1 << c);
  }
}
