import { clamp, dotFlat, ONE } from '../math/fixed';
import { UP, Vector, ZERO } from '../math/vector';
import { measureGap } from './convex-gap';
import { Piece, PiecePair, Touch } from './piece-pair';
import { Corner, QuickSimplex } from './quick-simplex';
import { ShapeKind } from './shape';
import { Triangle } from './triangle';

// The normal of a contact. GJK is quick, but needs shapes that are apart, and props that rest overlap a little. So it
// first runs on pieces that are worn down, which shows on which side they overlap least. It then goes on from the same
// simplex with the true pieces, lifted just clear along that normal. Only a deep overlap needs the exact polytope.

/** Each piece is worn down by about this many bits less than the pair's thickness. */
const WEAR_BITS: i64 = 4;
/** The search ends this many bits below the slop. On a round side, that leaves the normal within a third of a degree. */
const PRECISION_BITS: i64 = 6;
/** On worn pieces it ends this many bits below the wear, since it only has to show a side. */
const WORN_PRECISION_BITS: i64 = 2;
/** Flat faces take under 10. Two rims take the most, since each round only halves an angle. */
const MAX_ROUNDS = 32;
/** Each lift starts from the normal that the one before has found. */
const MAX_LIFTS = 5;
/** A lift clears the plane by this many bits less than the slop. The less it is, the further the normal turns. */
const LIFT_BITS: i64 = 4;

enum Outcome {
  Near,
  Far,
  CoresMeet,
}

const simplex = QuickSimplex.reserve();
const lift = Vector.scratch();
const ownDirection = Vector.scratch();
const ownPoint = Vector.scratch();
const worn = Vector.scratch();
const middle = Vector.scratch();

/** Sets `worn` to how far a point of a piece moves when that is worn down by the length that has `zeros` leading zeros. */
function wear(piece: Piece, point: Vector, zeros: i64): void {
  worn.set(
    (piece.middleX - point.x) >> max<i64>(zeros - clz(piece.halfX), 1),
    (piece.middleY - point.y) >> max<i64>(zeros - clz(piece.halfY), 1),
    (piece.middleZ - point.z) >> max<i64>(zeros - clz(piece.halfZ), 1),
  );
}

/** Fills the spare corner for a direction, and takes that direction if the gap along it is the widest so far. */
function probe(touch: Touch, pair: PiecePair, direction: Vector, isWorn: bool): Corner {
  const corner = simplex.spare;
  const place = corner.truePlace;
  ownDirection.setMultiple(direction, -1);
  pair.unrotate(ownDirection, ownDirection);
  pair.own.findCorner(ownPoint, ownDirection);
  pair.other.findCorner(corner.onSecond, direction);
  pair.toOuter(place, ownPoint);
  place.subtract(corner.onSecond);
  const distance = place.along(direction) - pair.radii;
  if (distance > touch.distance) {
    touch.distance = distance;
    touch.normal.copy(direction);
  }
  if (isWorn) {
    const zeros = clz(pair.thickness) + WEAR_BITS;
    wear(pair.own, ownPoint, zeros);
    pair.rotate(lift, worn);
    wear(pair.other, corner.onSecond, zeros);
    lift.subtract(worn);
  }
  corner.setSum(place, lift);
  return corner;
}

function search(touch: Touch, pair: PiecePair, margin: i64, isWorn: bool): Outcome {
  const precision =
    pair.rounding + (isWorn ? pair.thickness >> (WEAR_BITS + WORN_PRECISION_BITS) : pair.slop >> PRECISION_BITS);
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    simplex.reduce();
    if (simplex.distance <= pair.rounding) return Outcome.CoresMeet;
    const corner = probe(touch, pair, simplex.direction, isWorn);
    if (touch.distance > margin) return Outcome.Far;
    if (simplex.distance - corner.along(simplex.direction) <= precision || round === MAX_ROUNDS) break;
    simplex.include();
  }
  return Outcome.Near;
}

/** To the middle of the first piece, from the nearest point of the second, or from the middle of a hull. */
function guessNormal(out: Vector, pair: PiecePair): void {
  const other = pair.other;
  pair.toOuter(middle, pair.own.middle);
  middle.subtract(other.middle);
  out.copy(middle);
  if (other.triangle) {
    out.set(0, 0, middle.z < 0 ? -ONE : ONE);
    return;
  }
  if (other.shape.kind !== ShapeKind.Hull) {
    ownPoint.set(middle.x, middle.y, 0);
    if (other.shape.kind === ShapeKind.Cylinder) ownPoint.limitLength(other.x);
    out.x -= clamp(ownPoint.x, -other.x, other.x);
    out.y -= clamp(ownPoint.y, -other.y, other.y);
    out.z -= clamp(middle.z, -other.z, other.z);
  }
  if (out.setDirection(out) === 0 && out.setDirection(middle) === 0) out.copy(UP);
}

/** Whether a point is on the face of a box or triangle that has this normal, and at least `depth` from its edges. */
function isWellOnFace(piece: Piece, normal: Vector, point: Vector, depth: i64): bool {
  const triangle = piece.triangle;
  if (triangle) {
    const fromNear = dotFlat(point.x, point.y, triangle.nearY, -triangle.nearX);
    const fromFar = dotFlat(point.x - triangle.base, point.y, -triangle.farY, triangle.farX);
    return min(min(fromNear, fromFar), point.y) > depth;
  }
  return (
    piece.shape.kind === ShapeKind.Box &&
    normal.span() === ONE &&
    depth < piece.thickness &&
    (normal.x !== 0 || abs(point.x) + depth < piece.x) &&
    (normal.y !== 0 || abs(point.y) + depth < piece.y) &&
    (normal.z !== 0 || abs(point.z) + depth < piece.z)
  );
}

/** A prop that has sunk just past a triangle's edge may be nearer to leaving over that, and the search can miss it by a hair. */
function probeEdges(touch: Touch, pair: PiecePair, triangle: Triangle): void {
  middle.set(0, -ONE, 0);
  probe(touch, pair, middle, false);
  middle.set(-triangle.nearY, triangle.nearX, 0);
  probe(touch, pair, middle, false);
  middle.set(triangle.farY, -triangle.farX, 0);
  probe(touch, pair, middle, false);
}

/** Finds the normal along which the gap between two pieces is widest. False if that gap is over `margin`. */
export function findTouch(touch: Touch, pair: PiecePair, margin: i64): bool {
  const isWorn = pair.radii === 0;
  const witness = touch.witness;
  simplex.used = 0;
  lift.clear();
  touch.distance = i64.MIN_VALUE;
  guessNormal(simplex.direction, pair);
  const first = probe(touch, pair, simplex.direction, isWorn);
  if (touch.distance > margin) return false;
  // Most contacts with a floor or a wall end here.
  const coreGap = touch.distance + pair.radii;
  witness.setSum(first.truePlace, first.onSecond);
  witness.advance(touch.normal, -coreGap);
  if (isWellOnFace(pair.other, touch.normal, witness, max<i64>(-coreGap, 0))) return true;

  simplex.include();
  let outcome = search(touch, pair, margin, isWorn);
  if (outcome === Outcome.CoresMeet) measureGap(touch, pair, i64.MAX_VALUE >> 1);
  let isSettled = outcome === Outcome.Near && !isWorn;
  for (let lifts = 0; lifts < MAX_LIFTS && !isSettled && outcome !== Outcome.Far; lifts++) {
    // The widest gap so far may be on another side than the worn pieces have shown.
    const followsWear = lifts === 0 && outcome === Outcome.Near;
    const normal = followsWear ? simplex.direction : touch.normal;
    const before = followsWear ? simplex.spare.truePlace.along(normal) : touch.distance;
    const height = max<i64>((pair.slop >> LIFT_BITS) + 3 * pair.rounding - before - pair.radii, 0);
    lift.setAdvanced(ZERO, normal, height);
    for (let left = simplex.used; left; left &= left - 1) {
      const corner = simplex.at(ctz(left));
      corner.setSum(corner.truePlace, lift);
    }
    outcome = search(touch, pair, margin, false);
    isSettled = height === 0 || touch.distance - before <= (pair.hasRim ? pair.slop >> PRECISION_BITS : 1);
  }
  if (touch.distance > margin) return false;
  simplex.findWitness(witness);
  witness.advance(simplex.direction, pair.second.radius);
  const triangle = pair.other.triangle;
  if (triangle && isWorn && touch.distance < 0) probeEdges(touch, pair, triangle);
  return true;
}
