import { List } from '../base/storage';
import { Body } from '../body/body';
import { findBodies } from '../body/broadphase';
import { pointVelocity, poseAt } from '../body/delta';
import { Bounds } from '../collision/bounds';
import { Cast, castAt } from '../collision/cast';
import { Manifolds } from '../collision/manifold';
import { findManifolds } from '../collision/narrow-phase';
import { Placement, placePiece } from '../collision/pieces';
import { Shape, ShapeKind, ShapeSource } from '../collision/shape';
import { Sweep } from '../collision/sweep';
import { ratio, scale } from '../math/fixed';
import { IDENTITY, Pose } from '../math/pose';
import { Quaternion } from '../math/quaternion';
import { Vector, ZERO } from '../math/vector';
import { PropContact } from './contact';
import { measureShape } from './inertia';
import { findPoseAfter, poseProp } from './integrate';
import { collidesWith } from './joint';
import { sortById } from './pairs';
import { Prop } from './prop';
import { FINE_BITS, MAX_GAIN, setCoarse } from './speeds';
import { Constraint, Step } from './step';

// Contacts stop a prop that goes the way that was foreseen. One that is struck within the step, or that a great load
// presses on, could still cross a thin wall. So could one that skims a mesh, whose contacts show no slope ahead until it
// is over that. So the centre of each piece is kept on its own side of all that is no prop.

const cast = Cast.reserve();
const ray = Sweep.create();
const region = Bounds.scratch();
const stop = Vector.scratch();
/** The normal of what it is stopped at, and the velocity of that. */
const stopNormal = Vector.scratch();
const stopVelocity = Vector.scratch();
const start = Vector.scratch();
const end = Vector.scratch();
/** Where the step began. */
const departure = Pose.reserve();
const formerRotation = Quaternion.scratch();
const turn = Quaternion.scratch();
const manifolds = Manifolds.reserve();
const ball = changetype<Shape>(memory.data(offsetof<Shape>(), 8));
const ballSource = changetype<ShapeSource>(memory.data(offsetof<ShapeSource>(), 8));
const placement = Placement.create();
const center = Vector.scratch();
const normal = Vector.scratch();
const inProp = Vector.scratch();
const point = Vector.scratch();

/** Casts a point's way between two moments of the tick, as a body sees it. Valid until the next call. */
export function castWay(body: Body, first: Vector, from: i64, last: Vector, to: i64): Cast {
  poseAt(body, from).toInner(ray.start, first);
  const pose = poseAt(body, to);
  pose.toOuter(ray.start, ray.start);
  ray.direction.setDifference(last, ray.start);
  const length = ray.direction.setDirection(ray.direction);
  ray.setSphere(0);
  cast.begin(ray, length, 0, false);
  if (length > 0) castAt(cast, body.shape, pose, body.id);
  return cast;
}

/** Were a piece's centre nearer to a triangle than this, the narrow phase might push the piece out at the back. */
function clearanceOf(prop: Prop): i64 {
  return (3 * prop.leastExtent) >> 2;
}

/** Sets `start` and `end` for the centre of a piece. */
function findWay(prop: Prop, piece: i32): void {
  end.copy(measureShape(placePiece(placement, prop.body.shape, IDENTITY, piece)).center);
  placement.toOuter(end, end);
  departure.toOuter(start, end);
  prop.pose.toOuter(end, end);
}

/** Near that way, in order of id. */
function findWalls(prop: Prop): List<Body> {
  region.setPoint(start);
  region.include(end);
  region.grow(prop.leastExtent);
  const found = findBodies(region, true, null, prop.mask);
  let kept = 0;
  for (let index = 0; index < found.count; index++) {
    const body = found.at(index);
    if (!body.prop && !body.policies.isOneWay && collidesWith(prop, body)) found.put(kept++, body);
  }
  found.count = kept;
  return sortById(found);
}

/** Moves a prop until `end` has its clearance, on whichever side of a surface it is. */
function makeClearance(step: Step, prop: Prop): void {
  const found = findWalls(prop);
  ballSource.kind = ShapeKind.Sphere;
  ballSource.size.set(clearanceOf(prop), 0, 0);
  ball.setPrimitive(ballSource);
  for (let index = 0; index < found.count; index++) {
    const space = poseAt(found.at(index), step.to);
    placement.copyPose(IDENTITY);
    space.toInner(placement.origin, end);
    findManifolds(manifolds, ball, found.at(index).shape, placement, 0);
    let deepest = manifolds.at(0);
    for (let at = 1; at < manifolds.count; at++)
      if (manifolds.at(at).pointAt(0).gap < deepest.pointAt(0).gap) deepest = manifolds.at(at);
    if (manifolds.count === 0) continue;
    space.rotate(normal, deepest);
    normal.setAdvanced(ZERO, normal, -deepest.pointAt(0).gap);
    center.add(normal);
    end.add(normal);
  }
  poseProp(prop, center);
}

/** Whether a point of a prop crosses something between `start` and `end`. If so, sets `stop` in front of the first. */
function stopInFront(step: Step, prop: Prop): bool {
  const found = findWalls(prop);
  let nearest = i64.MAX_VALUE;
  for (let index = 0; index < found.count; index++) {
    const body = found.at(index);
    castWay(body, start, step.from, end, step.to);
    if (!cast.owner || cast.isInside || cast.distance >= nearest) continue;
    nearest = cast.distance;
    stopNormal.copy(cast.normal);
    pointVelocity(stopVelocity, body, end);
    // Back along its way, which is known to be free, until it is clear of the surface.
    const height = scale(nearest, abs(ray.direction.along(cast.normal)));
    const spare = height - clearanceOf(prop);
    stop.setAdvanced(ray.start, ray.direction, spare > 0 ? scale(nearest, ratio(spare, height)) : 0);
  }
  return nearest < i64.MAX_VALUE;
}

/** With the speed that took it there, it would be stopped in the same place on every step. */
function stopClosing(prop: Prop): void {
  setCoarse(point, prop.speeds.present.linear);
  point.add(prop.stepVelocity);
  point.subtract(stopVelocity);
  prop.stepVelocity.advance(stopNormal, max<i64>(-point.along(stopNormal), 0));
}

function hasCrossed(step: Step, prop: Prop, piece: i32): bool {
  findWay(prop, piece);
  return stopInFront(step, prop);
}

/** Takes back as much of the step's move as keeps the centre of each piece in front of what it would cross. */
function keepInFront(step: Step, prop: Prop): void {
  const pieceCount = prop.body.shape.pieceCount;
  for (let index = 0; index < pieceCount; index++) {
    findWay(prop, index);
    makeClearance(step, prop);
  }
  if (pieceCount > 1) {
    let piece = 0;
    while (piece < pieceCount && !hasCrossed(step, prop, piece)) piece++;
    if (piece === pieceCount) return;
    // With no turn all pieces go the same way, so stopping one cannot push another through something.
    prop.rotation.copy(formerRotation);
    poseProp(prop, center);
  }
  for (let index = 0; index < pieceCount; index++) {
    if (!hasCrossed(step, prop, index)) continue;
    center.add(stop);
    center.subtract(end);
    poseProp(prop, center);
    stopClosing(prop);
  }
}

/** A blow may ask more turn or more gain of a prop than a step allows. The whole prop must then give way instead. */
function liftOut(step: Step, constraint: Constraint): void {
  const contact = changetype<PropContact>(constraint.source);
  const prop = constraint.prop;
  const space = poseAt(changetype<Body>(constraint.other), step.to);
  contact.normal.read(normal);
  space.toInner(point, center);
  contact.getShift(point, point);
  const shift = point.along(normal) + min(constraint.depth, prop.leastExtent >> 2);
  space.rotate(normal, normal);
  prop.axes.unrotate(inProp, normal);
  let depth: i64 = 0;
  for (let index = 0; index < constraint.count; index++) {
    contact.pointAt(index).position.read(point);
    depth = max(depth, -(contact.pointAt(index).height + point.along(inProp) + shift));
  }
  center.advance(normal, depth);
  poseProp(prop, center);
}

/** Poses a prop where the solve has taken it. Its `fixedContacts` start at `first`. Returns where the next prop's do. */
export function arrive(step: Step, prop: Prop, first: i32): i32 {
  const contacts = step.fixedContacts;
  departure.copyPose(prop.pose);
  formerRotation.copy(prop.rotation);
  const isTurnCut = findPoseAfter(center, prop.rotation, step, prop, step.substeps);
  const isLagging = isTurnCut || prop.speeds.present.linear.span() >> FINE_BITS > MAX_GAIN >> 1;
  poseProp(prop, center);
  let mayCross =
    isLagging || prop.isSkimming || prop.speeds.sum.linear.span() > (prop.leastExtent >> 1) * step.substepRate;
  if (prop.isOffset || prop.body.shape.pieceCount > 1) {
    // A turn alone can take a piece that is off the centre of mass through a wall.
    turn.setChange(formerRotation, prop.rotation);
    mayCross = mayCross || scale(prop.reach, turn.vector.span()) > prop.leastExtent >> 2;
  }
  let index = first;
  for (; index < contacts.count && contacts.at(index).prop === prop; index++) {
    const contact = contacts.at(index);
    mayCross = mayCross || contact.depth > prop.leastExtent >> 2;
    if (isLagging && contact.force > 0 && !changetype<Body>(contact.other).prop) liftOut(step, contact);
  }
  if (mayCross) keepInFront(step, prop);
  return index;
}
