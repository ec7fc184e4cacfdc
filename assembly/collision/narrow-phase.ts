import { DEBUG } from '../base/debug';
import { METRE, ONE } from '../math/fixed';
import { Pose } from '../math/pose';
import { Vector } from '../math/vector';
import { Candidate, Candidates, FIRST_PIECE_BIT, MAX_CANDIDATES, SCATTER } from './candidates';
import { findPoints, MAX_CLIPPED_POINTS } from './clipping';
import { Support } from './convex';
import {
  MANIFOLD_BYTES,
  MAX_MANIFOLD_POINTS,
  MAX_MANIFOLDS,
  Manifold,
  ManifoldPoint,
  Manifolds,
  pointListAt,
} from './manifold';
import { Piece, PiecePair, Touch } from './piece-pair';
import { reducePoints } from './reduction';
import { Shape, ShapeKind } from './shape';
import { findTouch } from './touch';

// The manifolds of a prop against any shape. Pieces are taken deepest first, as a character takes them. The whole of a
// convex piece is in front of the plane of its contact, so an edge that lies behind that plane is a seam, and must not
// stop the prop. That needs no adjacency, and so holds for unwelded meshes and for the children of a compound too.

export const MAX_MARGIN: i64 = 16 * METRE;
/** Contacts whose normals are within 2° share a manifold. */
const MERGING_COSINE: i64 = 1073087729;
/** A triangle within 45° of a deeper contact goes on from the same ground. A steeper one is a wall. */
const RAMP_COSINE: i64 = 759250125;
/** What a direction can gain from being turned into another space and back. */
const UNIT_ROUNDING: i64 = 64;
/** Two contacts push against each other once the product of their leans is past this: 4° each. */
const OPPOSING_SHARE: i64 = ONE >> 8;
/** A normal is good to this many bits, which counts at the far end of a large piece. */
const NORMAL_BITS: i64 = 16;

/** The edges round a tip that has only just sunk in are within this (8 mm) of each other. */
const TIP_REACH: i64 = METRE >> 7;

const pair = PiecePair.reservePair();
pair.first = Piece.create();
pair.second = Piece.create();
const candidates = Candidates.reserveList();
candidates.pair = pair;
const touch = Touch.create();
const clipped = pointListAt(
  memory.data((MAX_CLIPPED_POINTS + 2) * offsetof<ManifoldPoint>(), 8),
  MAX_CLIPPED_POINTS + 1,
);
const MAX_POOLED: i32 = MAX_CANDIDATES * MAX_MANIFOLD_POINTS;
const pool = pointListAt(memory.data((MAX_POOLED + 1) * offsetof<ManifoldPoint>(), 8), MAX_POOLED);
const single = changetype<Manifold>(memory.data(<i32>MANIFOLD_BYTES, 8));
const support = Support.reserve();
const planeNormal = Vector.scratch();
const faceNormal = Vector.scratch();
const planePoint = Vector.scratch();
const offset = Vector.scratch();

/** Fills a manifold from `clipped`. */
function takeClipped(out: Manifold): void {
  for (let index = 0; index < clipped.count; index++) clipped.at(index).tag = 0;
  out.normal.copy(touch.normal);
  reducePoints(out, clipped, 0, pair.slop, candidates.margin);
}

function isBehindPlane(point: Vector, slack: i64): bool {
  offset.setDifference(point, planePoint);
  return offset.along(planeNormal) <= slack + (offset.span() >> NORMAL_BITS);
}

/** Sets `touch` along a normal that is not the pair's own. */
function turnTouch(normal: Vector): void {
  touch.normal.copy(normal);
  touch.distance = pair.findSupport(support, normal) - pair.radii;
  touch.witness.setSum(support, support.onSecond);
  touch.witness.advance(normal, -touch.distance - pair.radii);
}

function isSamePiece(a: Candidate, b: Candidate): bool {
  return (a.key ^ b.key) >> FIRST_PIECE_BIT === 0;
}

/** Whether `touch` is with an edge or a corner of a triangle. Sets `faceNormal` to the side that the prop is on. */
function isOnEdge(): bool {
  pair.toOuter(offset, pair.own.middle);
  faceNormal.set(0, 0, offset.z < 0 ? -ONE : ONE);
  return pair.other.triangle !== null && abs(touch.normal.x) + abs(touch.normal.y) > UNIT_ROUNDING;
}

/** Whether the loaded candidate, whose own `touch` is set, only meets a seam behind a deeper one. If so, turns `touch`. */
function turnAtSeam(deeper: Candidate): bool {
  candidates.unrotate(planeNormal, deeper.normal);
  candidates.toInner(planePoint, deeper.witness);
  pair.second.findSupport(offset, planeNormal);
  if (deeper.isOwn && isBehindPlane(offset, pair.slop - pair.second.radius)) {
    turnTouch(planeNormal);
    return true;
  }
  // What is left is a triangle that rises from the seam. Its face counts, and its lower edge does not.
  if (!isOnEdge()) return false;
  candidates.unrotate(offset, deeper.taken);
  if (offset.along(faceNormal) < RAMP_COSINE) return false;
  findPoints(clipped, pair, touch, candidates.margin, true);
  for (let index = 0; index < clipped.count; index++) {
    const point = clipped.at(index);
    if (point.gap <= touch.distance + pair.slop && !isBehindPlane(point, pair.slop)) return false;
  }
  turnTouch(faceNormal);
  return true;
}

/**
 * A sharp tip that has sunk in at a seam is nearer to the edges than to the surface, and the triangles would squeeze it
 * through. Whether another candidate pushes back from the same place. If so, turns `touch` to the face.
 */
function turnInCrack(candidate: Candidate): bool {
  if (touch.distance >= 0 || !isOnEdge()) return false;
  planeNormal.set(touch.normal.x, touch.normal.y, 0);
  candidates.rotate(planeNormal, planeNormal);
  for (let index = 0; index < candidates.count; index++) {
    const other = candidates.at(index);
    if (!isSamePiece(other, candidate) || other.normal.along(planeNormal) > -OPPOSING_SHARE) continue;
    candidates.toInner(offset, other.witness);
    offset.subtract(touch.witness);
    if (
      max(abs(offset.z), abs(offset.along(touch.normal))) >
      pair.slop - 2 * (touch.distance + min<i64>(other.distance, 0))
    )
      continue;
    turnTouch(faceNormal);
    return true;
  }
  return false;
}

/** For a candidate at `offset` from a deeper one. Whether it is one more edge of that one's crack. If so, turns `touch`. */
function turnAtSameTip(deeper: Candidate): bool {
  if (!deeper.isInCrack || offset.span() - deeper.distance > TIP_REACH || abs(offset.along(deeper.taken)) > pair.slop)
    return false;
  candidates.unrotate(planeNormal, deeper.taken);
  candidates.toInner(planePoint, deeper.witness);
  pair.second.findSupport(faceNormal, planeNormal);
  // Only a triangle that goes down from the surface, as the side of a block does, has nothing to add.
  if (!isBehindPlane(faceNormal, pair.slop) || !pair.other.triangle || abs(planeNormal.z) > RAMP_COSINE) return false;
  turnTouch(planeNormal);
  return true;
}

/** Loads the next deepest candidate, and fills `single` for it, in the space of its second piece. */
function takeCandidate(index: i32): Candidate {
  const candidate = candidates.bringDeepest(index);
  candidates.load(candidate.key);
  candidates.unrotate(touch.normal, candidate.normal);
  candidates.toInner(touch.witness, candidate.witness);
  touch.distance = candidate.distance;
  let isOwn = true;
  for (let earlier = 0; earlier < index && isOwn; earlier++) {
    const deeper = candidates.at(earlier);
    if (!isSamePiece(deeper, candidate)) continue;
    offset.setDifference(candidate.witness, deeper.witness);
    const isBehind = offset.along(deeper.normal) <= pair.slop + (offset.span() >> NORMAL_BITS);
    isOwn = !turnAtSameTip(deeper) && !(isBehind && turnAtSeam(deeper));
  }
  candidate.isInCrack = isOwn && turnInCrack(candidate);
  isOwn = isOwn && !candidate.isInCrack;
  candidate.isOwn = isOwn;
  candidates.rotate(candidate.taken, touch.normal);
  findPoints(clipped, pair, touch, candidates.margin, isOwn);
  takeClipped(single);
  if (single.count === 0) candidate.isInCrack = false;
  return candidate;
}

/** Puts the points of `single` in the pool, for the manifold that has about their normal. */
function pour(out: Manifolds, candidate: Candidate): void {
  let group = 0;
  while (group < out.count && out.at(group).normal.along(candidate.taken) < MERGING_COSINE) group++;
  if (group === MAX_MANIFOLDS) return;
  const manifold = out.at(group);
  if (group === out.count) {
    out.count++;
    manifold.normal.copy(candidate.taken);
    manifold.key = candidate.key;
  }
  manifold.key = min(manifold.key, candidate.key);
  for (let index = 0; index < single.count; index++) {
    const point = single.pointAt(index);
    const pooled = pool.add(point, point.id ^ (candidate.key * SCATTER));
    candidates.toOuter(pooled, pooled);
    pooled.gap = point.gap;
    pooled.tag = group;
  }
}

function moveManifold(to: Manifold, from: Manifold): void {
  memory.copy(changetype<usize>(to), changetype<usize>(from), MANIFOLD_BYTES);
}

function findAmongPieces(out: Manifolds): void {
  candidates.gather();
  pool.count = 0;
  let slop: i64 = 0;
  for (let index = 0; index < candidates.count; index++) {
    const candidate = takeCandidate(index);
    slop = max(slop, pair.slop);
    if (single.count > 0) pour(out, candidate);
  }
  for (let group = 0; group < out.count; group++) {
    moveManifold(single, out.at(group));
    reducePoints(single, pool, group, slop, candidates.margin);
    let place = group;
    for (; place > 0 && out.at(place - 1).key > single.key; place--) moveManifold(out.at(place), out.at(place - 1));
    moveManifold(out.at(place), single);
  }
}

/**
 * Finds where a prop's shape comes within `margin` of any other. `pose` is that of the first in the space of the second,
 * and the manifolds are in that space too.
 */
export function findManifolds(out: Manifolds, first: Shape, second: Shape, pose: Pose, margin: i64): void {
  if (DEBUG) assert(<u64>margin <= <u64>MAX_MARGIN, 'The margin of a contact is out of range');
  out.count = 0;
  candidates.margin = margin;
  if (first.kind > ShapeKind.Hull || second.kind > ShapeKind.Hull) {
    candidates.first = first;
    candidates.second = second;
    candidates.pose = pose;
    findAmongPieces(out);
    return;
  }
  pair.copyPose(pose);
  pair.own.setPiece(first, null);
  pair.other.setPiece(second, null);
  pair.prepare();
  if (!findTouch(touch, pair, margin)) return;
  findPoints(clipped, pair, touch, margin, true);
  out.count = 1;
  out.at(0).key = 0;
  takeClipped(out.at(0));
}
