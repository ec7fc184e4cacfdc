import { element } from '../base/storage';
import { Bounds } from '../collision/bounds';
import { Convex, ConvexPair } from '../collision/convex';
import { Gap, measureGap } from '../collision/convex-gap';
import { ShapeKind, ShapeSource } from '../collision/shape';
import { IDENTITY } from '../math/pose';
import { UP, Vector } from '../math/vector';

const bounds = Bounds.scratch();
const extents = Vector.scratch();
const pair = ConvexPair.create();
const gap = Gap.reserve();

/** A hull needs no faces to be cast, so nothing is built or kept. Its points are moved to lie about their middle. */
function takePoints(convex: Convex, middle: Vector, points: usize, count: i32): void {
  bounds.setPoint(element<Vector>(points, 0));
  for (let index = 1; index < count; index++) bounds.include(element<Vector>(points, index));
  middle.setSum(bounds.low, bounds.high);
  middle.set(middle.x >> 1, middle.y >> 1, middle.z >> 1);
  for (let index = 0; index < count; index++) element<Vector>(points, index).subtract(middle);
  extents.setDifference(bounds.high, middle);
  convex.setPoints(points, count, extents);
}

/** A shape's least width is how deep it lies in itself. Beyond `enough`, the answer may be too large. */
function measureWidth(convex: Convex, enough: i64): i64 {
  pair.copyPose(IDENTITY);
  pair.first = convex;
  pair.second = convex;
  gap.normal.copy(UP);
  measureGap(gap, pair, enough);
  return -gap.distance;
}

/**
 * Makes `convex` the shape of a primitive's or a hull's source, which is spoilt, and sets `middle` to where its origin
 * lies in the source's space. A shape that is thinner than `leastWidth` is rounded out to that.
 */
export function readQueryShape(convex: Convex, middle: Vector, source: ShapeSource, leastWidth: i64): void {
  middle.clear();
  if (source.isPrimitive) convex.setPrimitive(<ShapeKind>source.kind, source.size);
  else takePoints(convex, middle, source.payload, <i32>source.first);
  const width = source.isPrimitive
    ? 2 * (min(min(convex.x, convex.y), convex.z) + convex.radius)
    : measureWidth(convex, leastWidth);
  convex.radius += max<i64>(leastWidth - width, 0) >> 1;
}
