import { List } from '../base/storage';
import { METRE, ONE, shiftDown } from '../math/fixed';
import { Vector } from '../math/vector';
import { Triangle } from './triangle';

// A triangle's prism is its plane, and the three planes that stand upright on it through its edges. The way to the
// triangle is no shorter than to the first plane and any other together. All four are tested at once, in 16 bits.

/** A prism's unit of length is 1/1024 m. Coordinates wrap at 64 m, and their differences hold within 32 m. */
const COARSE_BITS: i64 = 14;
/** The fraction bits of its normals. */
const NORMAL_BITS: i32 = 14;
/** Within these two, a triangle that its bounds have let through is under 32 m from the segment's middle. */
const LONGEST_BASE: i64 = 28 * METRE;
const LONGEST_QUERY: i64 = 7 * METRE;
/** In those units, the rounding of a gap: 3 for normals at 32 m, and 3 for the segment and the planes' places. */
const ROUNDING: i32 = 6;
/** Two squares of this add up in 31 bits. */
const WIDEST_GAP: i32 = 1 << 14;

const normal = Vector.scratch();
const point = Vector.scratch();

function toCoarse(length: i64): i32 {
  return <i32>shiftDown(length, COARSE_BITS);
}

/** Stores the plane through `(x, 0, 0)` with `normal`, both in the triangle's space. */
function storePlane(triangle: Triangle, lane: usize, x: i64): void {
  point.set(x, 0, 0);
  triangle.pointFromOwnSpace(point);
  triangle.fromOwnSpace(normal);
  const middle = triangle.middle;
  point.set(
    (shiftDown(middle.x, COARSE_BITS) << COARSE_BITS) - point.x,
    (shiftDown(middle.y, COARSE_BITS) << COARSE_BITS) - point.y,
    (shiftDown(middle.z, COARSE_BITS) << COARSE_BITS) - point.z,
  );
  const at = triangle.prism + 4 * lane;
  store<i16>(at, shiftDown(normal.x, 30 - NORMAL_BITS));
  store<i16>(at, shiftDown(normal.y, 30 - NORMAL_BITS), 2);
  store<i16>(at, shiftDown(normal.z, 30 - NORMAL_BITS), 16);
  store<i16>(at, toCoarse(point.along(normal)), 18);
}

/** A triangle that is too large gets planes of zeros, from which nothing is far. */
export function bakePrism(triangle: Triangle): void {
  memory.fill(triangle.prism, 0, 32);
  triangle.coarseXY = pairOf(toCoarse(triangle.middleX), toCoarse(triangle.middleY));
  triangle.coarseZ = pairOf(toCoarse(triangle.middleZ), 0);
  if (triangle.base > LONGEST_BASE) return;
  normal.set(0, 0, ONE);
  storePlane(triangle, 0, 0);
  normal.set(0, -ONE, 0);
  storePlane(triangle, 1, 0);
  normal.set(-triangle.nearY, triangle.nearX, 0);
  storePlane(triangle, 2, 0);
  normal.set(triangle.farY, -triangle.farX, 0);
  storePlane(triangle, 3, triangle.base);
}

function pairOf(low: i32, high: i32): i32 {
  return (low & 0xffff) | (high << 16);
}

/** Keeps those triangles whose prism comes within `reach` of a segment. Their bounds must do so. */
export function siftByPrisms(triangles: List<Triangle>, from: Vector, to: Vector, length: i64, reach: i64): void {
  if (length + reach > LONGEST_QUERY) return;
  const middleXY = i32x4.splat(pairOf(toCoarse((from.x + to.x) >> 1), toCoarse((from.y + to.y) >> 1)));
  // The fourth coordinate is one, which takes in each plane's offset.
  const middleZ = i32x4.splat(pairOf(toCoarse((from.z + to.z) >> 1), 1 << NORMAL_BITS));
  const halfXY = i32x4.splat(pairOf(toCoarse((to.x - from.x) >> 1), toCoarse((to.y - from.y) >> 1)));
  const halfZ = i32x4.splat(pairOf(toCoarse((to.z - from.z) >> 1), 0));
  const coarse = <i32>(reach >> COARSE_BITS) + 2;
  const limits = i32x4.replace_lane(i32x4.splat(coarse * coarse), 0, 2 * coarse * coarse);
  const faceLane = i32x4(-1, 0, 0, 0);
  const first = triangles.start;
  const last = first + <usize>triangles.count * 4;
  let kept = first;
  for (let at = first; at < last; at += 4) {
    const triangle = load<Triangle>(at);
    const rowXY = v128.load(triangle.prism);
    const rowZ = v128.load(triangle.prism, 16);
    const offsetXY = i16x8.sub(middleXY, i32x4.splat(triangle.coarseXY));
    const offsetZ = i16x8.sub(middleZ, i32x4.splat(triangle.coarseZ));
    const heights = i32x4.add(i32x4.dot_i16x8_s(offsetXY, rowXY), i32x4.dot_i16x8_s(offsetZ, rowZ));
    const rises = i32x4.abs(i32x4.add(i32x4.dot_i16x8_s(halfXY, rowXY), i32x4.dot_i16x8_s(halfZ, rowZ)));
    // Either side of the face is outside it.
    const outside = i32x4.max_s(heights, v128.and(i32x4.neg(heights), faceLane));
    const signedGaps = i32x4.sub(i32x4.shr_s(i32x4.sub(outside, rises), NORMAL_BITS), i32x4.splat(ROUNDING));
    const gaps = i32x4.min_s(i32x4.max_s(signedGaps, i32x4.splat(0)), i32x4.splat(WIDEST_GAP));
    const squares = i32x4.dot_i16x8_s(gaps, gaps);
    const isFar = i32x4.gt_s(i32x4.add(squares, i32x4.shuffle(squares, squares, 0, 0, 0, 0)), limits);
    store<Triangle>(kept, triangle);
    kept += <usize>(i32x4.bitmask(isFar) === 0) * 4;
  }
  triangles.count = <i32>((kept - first) >> 2);
}
