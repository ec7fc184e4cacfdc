import { copyRecord } from '../base/storage';
import { setCrossBearing } from '../math/bearing';
import { Vector } from '../math/vector';
import { MAX_MANIFOLD_POINTS, Manifold, ManifoldPoint, PointList } from './manifold';

/** Among points that are about as deep, a lean of this many bits picks one at the rim, and the same one each tick. */
const LEAN_BITS: i64 = 12;
/** A later point must be better by one part in this many bits, so that rounding does not pick between equals. */
const LEAD_BITS: i64 = 5;

const offset = Vector.scratch();
const across = Vector.scratch();

function keep(out: Manifold, point: ManifoldPoint): void {
  copyRecord(out.pointAt(out.count++), point);
}

/** The point that is furthest from the first that was kept: in any direction for the second, and then along `across`. */
function findFurthest(out: Manifold, points: PointList, tag: u32, slop: i64, margin: i64): ManifoldPoint | null {
  const first = out.pointAt(0);
  // A point at the margin counts for half. With less, a disc that tilts would get points on its low side alone.
  const halving = margin + slop - min<i64>(first.gap, 0);
  let furthest: ManifoldPoint | null = null;
  let best: i64 = 0;
  for (let index = 0; index < points.count; index++) {
    const point = points.at(index);
    if (point.tag !== tag) continue;
    offset.setDifference(point, first);
    const distance = out.count === 1 ? offset.length() : offset.along(across);
    if (distance <= 2 * slop) continue;
    const score = 1 + (distance * halving) / (halving + max<i64>(point.gap - first.gap, 0));
    if (score <= best + (best >> LEAD_BITS)) continue;
    best = score;
    furthest = point;
  }
  return furthest;
}

/** Gives a manifold that has its normal the points with this tag, or else the deepest and three that span the rest. */
export function reducePoints(out: Manifold, points: PointList, tag: u32, slop: i64, margin: i64): void {
  let total = 0;
  out.count = 0;
  for (let index = 0; index < points.count; index++) {
    const point = points.at(index);
    if (point.tag === tag && total++ < MAX_MANIFOLD_POINTS) keep(out, point);
  }
  if (total <= MAX_MANIFOLD_POINTS) return;

  let deepest = points.at(0);
  let least = i64.MAX_VALUE;
  for (let index = 0; index < points.count; index++) {
    const point = points.at(index);
    // No face of a level is likely to be at right angles to this lean.
    const depth = point.gap + ((7 * point.x + 3 * point.y + 5 * point.z) >> (LEAN_BITS + 3));
    if (point.tag !== tag || depth >= least) continue;
    least = depth;
    deepest = point;
  }
  out.count = 0;
  keep(out, deepest);
  for (let turn = 0; turn < 3; turn++) {
    const furthest = findFurthest(out, points, tag, slop, margin);
    if (furthest) keep(out, furthest);
    if (out.count === 1) return;
    offset.setDifference(out.pointAt(turn === 0 ? 1 : 0), out.pointAt(turn === 0 ? 0 : 1));
    setCrossBearing(across, out.normal, offset);
  }
}
