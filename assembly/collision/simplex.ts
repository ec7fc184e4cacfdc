import { DEBUG } from '../base/debug';
import { copyRecord, element } from '../base/storage';
import { clamp, ONE, ratio } from '../math/fixed';
import { Vector } from '../math/vector';
import { ExactCross } from '../math/wide';
import { Support } from './convex';

// A length is never multiplied by a length and rounded. Each direction comes from an exact cross product, so it has
// its 30 bits however thin the simplex is, and however near the origin.

const MOST_CORNERS = 4;

const area = ExactCross.reserve();
const part = ExactCross.reserve();
const edge = Vector.scratch();
const otherEdge = Vector.scratch();
const candidate = Vector.scratch();

/**
 * These set `candidate` to the direction of a feature from the origin, where `a` is the newest corner. False if a
 * smaller feature of it is as near. The part without `a` has just been found wanting, so if the feature `isWhole`
 * simplex that part is not tested: its lead could only be rounding, and to go back to it would never end.
 */
function aimAtEdge(a: Vector, b: Vector, isWhole: bool): bool {
  edge.setDifference(b, a);
  edge.setDirection(edge);
  if (a.along(edge) >= 0 || (!isWhole && b.along(edge) < 0)) return false;
  part.set(a, b);
  part.toDirection(candidate);
  candidate.setCross(edge, candidate);
  return true;
}

function aimAtTriangle(a: Vector, b: Vector, c: Vector, isWhole: bool): bool {
  setArea(a, b, c);
  if (!area.toDirection(candidate) || !isWithinEdge(a, b) || !isWithinEdge(c, a)) return false;
  if (!isWhole && !isWithinEdge(b, c)) return false;
  if (area.side(a) < 0) candidate.setMultiple(candidate, -1);
  return true;
}

function setArea(a: Vector, b: Vector, c: Vector): void {
  edge.setDifference(b, a);
  otherEdge.setDifference(c, a);
  area.set(edge, otherEdge);
}

function isWithinEdge(from: Vector, to: Vector): bool {
  part.set(from, to);
  return part.side(candidate) >= 0;
}

/** The sign of the volume between a triangle and the origin. */
function windingOf(a: Vector, b: Vector, c: Vector): i32 {
  part.set(a, b);
  return part.side(c);
}

/** Up to four points of a Minkowski difference, which follow it. It starts with the direction of its nearest point. */
@unmanaged
export class Simplex extends Vector {
  /** From the origin to its nearest point. */
  distance: i64;
  count: i32;
  unused: i32;

  @inline static reserve(): Simplex {
    return changetype<Simplex>(memory.data(offsetof<Simplex>() + MOST_CORNERS * offsetof<Support>(), 8));
  }

  @inline get direction(): Vector {
    return this;
  }

  @inline at(index: i32): Support {
    if (DEBUG) assert(index < MOST_CORNERS, 'A simplex has too many corners');
    return element<Support>(changetype<usize>(this) + offsetof<Simplex>(), index);
  }

  /**
   * Adds a corner, and keeps only the feature that is nearest to the origin, which has that corner. All four stay if
   * they enclose the origin. Any feature within `tolerance` of the origin is near enough.
   */
  include(corner: Support, tolerance: i64): void {
    const newest = this.count++;
    copyRecord(this.at(newest), corner);
    this.distance = 0;
    if (this.count === MOST_CORNERS && this.enclosesOrigin()) return;
    // Neighbouring features can be equally near to the last bit. Their planes differ far more: the right one is that
    // which keeps the whole simplex furthest off.
    let bestGap = i64.MIN_VALUE;
    let kept = 0;
    for (let others = 0; others < 1 << newest && bestGap < this.distance; others++) {
      if (!this.aimAt(corner, others)) continue;
      const distance = corner.along(candidate);
      // The plane of a face that holds the origin may have the rest of the simplex on either side.
      const gap = distance <= tolerance ? i64.MAX_VALUE : this.gapAlong(candidate);
      if (gap <= bestGap) continue;
      bestGap = gap;
      kept = others;
      this.direction.copy(candidate);
      this.distance = distance;
    }
    this.count = 0;
    for (kept |= 1 << newest; kept; kept &= kept - 1) copyRecord(this.at(this.count++), this.at(ctz(kept)));
  }

  /** The point of the second shape that goes with the nearest point. It must not enclose the origin. */
  findWitness(out: Vector): void {
    const a = this.at(0);
    const b = this.at(1);
    const c = this.at(2);
    out.copy(a.onSecond);
    if (this.count === 2) {
      edge.setDifference(b, a);
      const length = edge.setDirection(edge);
      addShare(out, a, b, ratio(-a.along(edge), length));
    } else if (this.count === 3) {
      setArea(a, b, c);
      part.set(c, a);
      addShare(out, a, b, part.shareOf(area));
      part.set(a, b);
      addShare(out, a, c, part.shareOf(area));
    }
  }

  /** For the feature of a corner and some others, which have a bit each. */
  private aimAt(corner: Vector, others: i32): bool {
    const count = popcnt(others);
    const isWhole = count === this.count - 1;
    if (count === 0) candidate.setDirection(corner);
    if (count === 1) return aimAtEdge(corner, this.at(ctz(others)), isWhole);
    if (count === 2) return aimAtTriangle(corner, this.at(ctz(others)), this.at(31 - clz(others)), isWhole);
    return count === 0;
  }

  private gapAlong(direction: Vector): i64 {
    let gap = i64.MAX_VALUE;
    for (let index = 0; index < this.count; index++) gap = min(gap, this.at(index).along(direction));
    return gap;
  }

  private enclosesOrigin(): bool {
    const a = this.at(0);
    const b = this.at(1);
    const c = this.at(2);
    const d = this.at(3);
    const winding = windingOf(a, b, c);
    return (
      winding !== 0 &&
      winding === windingOf(b, a, d) &&
      winding === windingOf(c, b, d) &&
      winding === windingOf(a, c, d)
    );
  }
}

function addShare(out: Vector, from: Support, to: Support, share: i64): void {
  edge.setDifference(to.onSecond, from.onSecond);
  edge.setScaled(edge, clamp(share, 0, ONE));
  out.add(edge);
}
