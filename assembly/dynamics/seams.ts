import { Body } from '../body/body';
import { poseAt } from '../body/delta';
import { Cast, castAt } from '../collision/cast';
import { Sweep } from '../collision/sweep';
import { METRE } from '../math/fixed';
import { Vector, ZERO } from '../math/vector';
import { PropContact } from './contact';
import { LIKE_NORMAL } from './refresh';
import { CONTACT_MARGIN, Constraint, Step } from './step';

// Where two bodies lie flush, a prop on one would catch on the edge of the other. The narrow phase sees one body at a
// time, so those contacts are dropped here: the ones that lie in the plane of another, on a body that does not rise from it.

/** Surfaces are flush within this (1 mm). */
const FLUSH: i64 = METRE >> 10;
/** How far past an edge a rise is looked for (6 cm). It finds a ramp of 2°. */
const LOOK_AHEAD: i64 = METRE >> 4;
/** The cosine of a quarter of a degree. */
const PARALLEL: i64 = 1073731603;
/** Of a prop's contacts, this many are tried as its floor. */
const MAX_FLOORS: i32 = 16;

const cast = Cast.reserve();
const ray = Sweep.create();
const onPlane = Vector.scratch();
const point = Vector.scratch();

/** Where one of a contact's points meets the other body, in the world. */
function findSurface(out: Vector, step: Step, constraint: Constraint, index: i32): void {
  changetype<PropContact>(constraint.source).pointAt(index).position.read(out);
  constraint.prop.axes.toOuter(out, out);
  out.add(constraint.lead);
  const gap = constraint.rowAt(index).gap / step.substepRate + constraint.lead.along(constraint.normal);
  out.advance(constraint.normal, -gap);
}

function leastGapOf(step: Step, constraint: Constraint): i64 {
  let least = constraint.rowAt(0).gap;
  for (let index = 1; index < constraint.count; index++) least = min(least, constraint.rowAt(index).gap);
  return least / step.substepRate;
}

/** Sets `point` to one of the edge's, and returns how far that is above the floor. */
function heightOf(step: Step, edge: Constraint, index: i32, floor: Constraint): i64 {
  findSurface(point, step, edge, index);
  return point.along(floor.normal) - onPlane.along(floor.normal);
}

/** Whether the edge's body stands above the floor's plane just past any of its points, as a wall or a ramp does. */
function rises(step: Step, edge: Constraint, floor: Constraint): bool {
  const body = changetype<Body>(edge.other);
  ray.direction.setAdvanced(ZERO, floor.normal, edge.normal.along(floor.normal));
  ray.direction.subtract(edge.normal);
  if (ray.direction.setDirection(ray.direction) === 0) return true;
  for (let index = 0; index < edge.count; index++) {
    const height = heightOf(step, edge, index, floor);
    ray.start.setAdvanced(point, floor.normal, 2 * FLUSH - height);
    ray.start.advance(ray.direction, -4 * FLUSH);
    ray.setSphere(FLUSH >> 1);
    cast.begin(ray, LOOK_AHEAD, 0, true);
    castAt(cast, body.shape, poseAt(body, step.from), body.id);
    if (cast.owner) return true;
  }
  return false;
}

function isSeam(step: Step, edge: Constraint, floor: Constraint): bool {
  if (edge.other === floor.other) return false;
  const gap = leastGapOf(step, edge);
  const floorGap = leastGapOf(step, floor);
  const likeness = edge.normal.along(floor.normal);
  // A ball in a groove touches both edges, and needs them both. Nor is the next tile's top an edge.
  const isLike = likeness > LIKE_NORMAL;
  if (isLike ? gap <= max<i64>(floorGap, 0) || likeness > PARALLEL : floorGap > max<i64>(gap, 0) + FLUSH) return false;
  if (likeness < -LIKE_NORMAL) return false;
  findSurface(onPlane, step, floor, 0);
  for (let index = 0; index < edge.count; index++) {
    const height = heightOf(step, edge, index, floor);
    if (height > FLUSH || height < -CONTACT_MARGIN) return false;
  }
  return !rises(step, edge, floor);
}

/** Among the `fixedContacts` of one prop, which start at `first`. */
export function dropSeams(step: Step, first: i32): void {
  const contacts = step.fixedContacts;
  for (let at = contacts.count - 1; at >= first; at--) {
    const edge = contacts.at(at);
    let index = first;
    const end = min(contacts.count, first + MAX_FLOORS);
    while (index < end && !isSeam(step, edge, contacts.at(index))) index++;
    if (index === end) continue;
    const contact = changetype<PropContact>(edge.source);
    for (let place = 0; place < edge.count; place++) contact.pointAt(place).impulse = 0;
    contact.friction.write(ZERO);
    contact.twist = 0;
    for (let place = at + 1; place < contacts.count; place++) contacts.put(place - 1, contacts.at(place));
    contacts.count--;
  }
}
