import { ONE } from '../math/fixed';
import { UP, Vector } from '../math/vector';
import { ExactCross } from '../math/wide';
import { ConvexPair, Support } from './convex';
import { Face, Polytope } from './polytope';
import { Simplex } from './simplex';

// The signed distance between two convex shapes: by Gilbert, Johnson and Keerthi's search (GJK) while their cores are
// apart, and by an expanding polytope (EPA) once they meet. Both close in on it from two sides. The answer is always
// the lower bound, which is the gap along a real plane, so it is safe to move by even if the rounds run out.

/** Shapes with flat faces take under 20. Two rims take the most, since each round only halves an angle. */
const MAX_SEARCH_ROUNDS = 64;
/** Each round of the expansion adds one. A deep overlap of two cylinders can use them up, and is then overstated. */
const MAX_POLYTOPE_POINTS = 48;

/** How two shapes lie along one normal, which points from the second to the first. It starts with that normal. */
@unmanaged
export class Gap extends Vector {
  /** Negative if they overlap along it. */
  distance: i64;

  @inline static reserve(): Gap {
    return changetype<Gap>(memory.data(offsetof<Gap>(), 8));
  }

  @inline get normal(): Vector {
    return this;
  }
}

const simplex = Simplex.reserve();
const support = Support.reserve();
const cross = ExactCross.reserve();
const normal = Vector.scratch();
const edge = Vector.scratch();
const otherEdge = Vector.scratch();

const polytope = Polytope.reserve();
polytope.mostPoints = MAX_POLYTOPE_POINTS;
polytope.points = memory.data(MAX_POLYTOPE_POINTS * offsetof<Vector>(), 8);
polytope.faces = memory.data((3 * MAX_POLYTOPE_POINTS + 4) * offsetof<Face>(), 8);
polytope.edges = memory.data((MAX_POLYTOPE_POINTS * MAX_POLYTOPE_POINTS) / 8, 8);

/** Sets `support` for a normal, and takes that normal if the gap along it is the widest so far. */
function offer(gap: Gap, pair: ConvexPair, along: Vector): void {
  const distance = pair.findSupport(support, along) - pair.radii;
  if (distance <= gap.distance) return;
  gap.distance = distance;
  gap.normal.copy(along);
}

/** Sets the distance along the normal that `gap` has. */
export function measureAlong(gap: Gap, pair: ConvexPair): void {
  gap.distance = pair.findSupport(support, gap.normal) - pair.radii;
}

/** False if the cores meet, so that `simplex` holds the origin or comes within the tolerance of it. */
function searchApart(gap: Gap, pair: ConvexPair, tolerance: i64): bool {
  measureAlong(gap, pair);
  simplex.count = 0;
  for (let round = 0; round < MAX_SEARCH_ROUNDS; round++) {
    simplex.include(support, tolerance);
    if (simplex.distance <= tolerance) return false;
    offer(gap, pair, simplex.direction);
    if (gap.distance + pair.radii >= simplex.distance - tolerance) break;
  }
  return true;
}

/** Sets `normal` at right angles to the polytope's first points, of which there are one to three. */
function aimAcross(count: i32): void {
  normal.copy(UP);
  if (count === 1) return;
  edge.setDifference(polytope.pointAt(1), polytope.pointAt(0));
  if (count === 3) otherEdge.setDifference(polytope.pointAt(2), polytope.pointAt(0));
  else if (abs(edge.x) < abs(edge.y)) otherEdge.set(ONE, 0, 0);
  else otherEdge.set(0, ONE, 0);
  cross.set(edge, otherEdge);
  cross.toDirection(normal);
}

/** Makes the simplex a tetrahedron. False if a plane turns up on the way along which the cores only touch. */
function inflate(gap: Gap, pair: ConvexPair, tolerance: i64): bool {
  for (let count = 0; count < 4; count++) {
    if (count < simplex.count) {
      polytope.pointAt(count).copy(simplex.at(count));
      continue;
    }
    aimAcross(count);
    offer(gap, pair, normal);
    if (gap.distance + pair.radii >= -2 * tolerance) return false;
    polytope.pointAt(count).copy(support);
  }
  return polytope.begin(4);
}

/** Sets `normal` to point in from the face that is nearest to the origin, and returns how far off that is. */
function findNearestFace(): i64 {
  let least = i64.MAX_VALUE;
  for (let index = 0; index < polytope.faceCount; index++) {
    const face = polytope.faceAt(index);
    face.toDirection(edge);
    const depth = polytope.pointAt(face.a).along(edge);
    if (depth >= least) continue;
    least = depth;
    normal.setMultiple(edge, -1);
  }
  return least;
}

/**
 * Finds the normal along which the gap is widest, to within twice the pair's tolerance. `gap` comes with a guess, which
 * is kept if no other is better. The search ends early once the overlap is known to be more than `deepest`.
 */
export function measureGap(gap: Gap, pair: ConvexPair, deepest: i64): void {
  const tolerance = pair.tolerance;
  if (searchApart(gap, pair, tolerance) || pair.radii - tolerance > deepest || !inflate(gap, pair, tolerance)) return;
  for (let count = 4; count < MAX_POLYTOPE_POINTS; count++) {
    const depth = findNearestFace() + pair.radii;
    if (depth > deepest) return;
    offer(gap, pair, normal);
    if (gap.distance >= -depth - tolerance) return;
    polytope.pointAt(count).copy(support);
    polytope.include(count);
  }
}

/** As `measureGap` for a pair that is apart, and finds the point of the second shape that is nearest to the first. */
export function findNearestPoint(out: Vector, gap: Gap, pair: ConvexPair): void {
  searchApart(gap, pair, pair.tolerance);
  simplex.findWitness(out);
  out.advance(simplex.direction, pair.second.radius);
}
