import { List } from '../base/storage';
import { Body } from '../body/body';
import { boundRegion, findBodies } from '../body/broadphase';
import { poseAt } from '../body/delta';
import { Bounds } from '../collision/bounds';
import { Manifold } from '../collision/manifold';
import { ONE, scale } from '../math/fixed';
import { Vector } from '../math/vector';
import { contactRoomFor, PropContact, pairOf, Records } from './contact';
import { addContactRows } from './contact-rows';
import { depthIn, float } from './forces';
import { grip } from './grip';
import { divideByRadii, isRound } from './inertia';
import { collidesWith } from './joint';
import { Pair } from './pair';
import { activePropOf, Prop, propOf, props } from './prop';
import { areContactsKept, collidePair, recordManifold } from './refresh';
import { dropSeams } from './seams';
import { CONTACT_MARGIN, Step } from './step';

// Finds a step's contacts. Props are taken in order of id, and so is what is near each, so the new list comes out in
// order, is merged with the old one in a single pass, and depends on no tree.

/** Each prop that is still to come keeps room for this many contacts, so that a heap cannot push one through the floor. */
const RESERVED_CONTACTS: i32 = 2;
/** Lengths lose this many fraction bits, so that their squares fit. */
const SQUARED_BITS: i64 = 8;

const pair = Pair.create();
const swept = Bounds.scratch();
const travel = Vector.scratch();
/** What is left of the old list, and of the room in the new. */
let cursor: usize = 0;
let formerEnd: usize = 0;
let room: i32 = 0;
let crowded: Prop | null = null;

/** Lets searches find a prop wherever it may get to in the step. */
export function boundStep(step: Step, prop: Prop): void {
  const bounds = prop.bounds;
  divideByRadii(travel, prop.stepSpin, prop);
  const angle = isRound(prop) ? 0 : min((travel.length() << 6) / step.rate, ONE);
  prop.swing = scale(prop.reach, angle) + prop.fall.span() / (2 * step.rate * step.rate);
  step.setTravel(travel, prop.stepVelocity);
  bounds.setOuter(prop.pose, prop.body.shape);
  swept.low.setSum(bounds.low, travel);
  swept.high.setSum(bounds.high, travel);
  bounds.mergeAndGrow(swept, max(prop.swing + prop.shove, CONTACT_MARGIN));
  boundRegion(prop.body, bounds);
}

export function sortById(found: List<Body>): List<Body> {
  // Shell's sort: most lists are short, and a barge may touch thousands.
  for (let stride = found.count >> 1; stride > 0; stride >>= 1) {
    for (let index = stride; index < found.count; index++) {
      const body = found.at(index);
      let place = index;
      for (; place >= stride && found.at(place - stride).id > body.id; place -= stride)
        found.put(place, found.at(place - stride));
      found.put(place, body);
    }
  }
  return found;
}

/** Moves the cursor to the first record that is not before this pair. */
function seek(wanted: u64): usize {
  while (cursor < formerEnd && changetype<PropContact>(cursor).pair < wanted)
    cursor = changetype<PropContact>(cursor).end;
  return cursor;
}

/** A one-way body bears only what comes down on it from above. */
function bearsOneWay(manifold: Manifold, hadContact: bool): bool {
  pair.space.rotate(travel, manifold.normal);
  if (-pair.prop.fall.along(travel) <= pair.prop.fall.length() >> 1) return false;
  for (let index = 0; index < manifold.count && !hadContact; index++)
    if (manifold.pointAt(index).gap < -CONTACT_MARGIN) return false;
  return true;
}

function hasRoom(reserved: i32): bool {
  if (room > (pair.otherProp ? reserved : 0)) {
    room--;
    return true;
  }
  if (!crowded) crowded = pair.prop;
  return false;
}

function meet(step: Step, list: Records, prop: Prop, other: Body, reserved: i32): void {
  const start = seek(pairOf(prop.id, other.id));
  const end = seek(pairOf(prop.id, other.id) + 1);
  const otherProp = propOf(other);
  const isSleeper = otherProp !== null && !otherProp.isActive && otherProp.holds === 0;
  pair.begin(step, prop, other);
  if (start < end && !isSleeper && areContactsKept(pair, start, end)) {
    const first = changetype<PropContact>(list.end);
    for (let at = start; at < end && hasRoom(reserved); at = changetype<PropContact>(at).end) {
      const contact = changetype<PropContact>(list.append(at, changetype<PropContact>(at).end));
      if (!grip(pair, addContactRows(step, pair, contact))) first.expire();
    }
    return;
  }
  const manifolds = collidePair(step, pair);
  if (otherProp && isSleeper) {
    if (manifolds.count > 0) step.stir(otherProp);
    return;
  }
  for (let index = 0; index < manifolds.count; index++) {
    const manifold = manifolds.at(index);
    if (other.policies.isOneWay && !bearsOneWay(manifold, start < end)) continue;
    if (hasRoom(reserved)) addContactRows(step, pair, recordManifold(list, pair, manifold, start, end));
  }
}

/** By their bounds, and by the spheres that hold them. */
function mayMeet(step: Step, prop: Prop, other: Prop): bool {
  if (!prop.bounds.overlaps(other.bounds)) return false;
  travel.setDifference(prop.stepVelocity, other.stepVelocity);
  const reach = (prop.reach + other.reach + CONTACT_MARGIN + travel.span() / step.rate) >> SQUARED_BITS;
  travel.setDifference(prop.axes.origin, other.axes.origin);
  travel.set(travel.x >> SQUARED_BITS, travel.y >> SQUARED_BITS, travel.z >> SQUARED_BITS);
  return travel.x * travel.x + travel.y * travel.y + travel.z * travel.z <= reach * reach;
}

function meetAll(step: Step, list: Records, prop: Prop, reserved: i32): void {
  const found = findBodies(prop.bounds, true, null, prop.mask);
  let kept = 0;
  for (let index = 0; index < found.count; index++) {
    const otherProp = activePropOf(found.at(index));
    if (!otherProp || (otherProp.id > prop.id && mayMeet(step, prop, otherProp))) found.put(kept++, found.at(index));
  }
  found.count = kept;
  sortById(found);
  const first = step.fixedContacts.count;
  for (let index = 0; index < found.count; index++)
    if (collidesWith(prop, found.at(index))) meet(step, list, prop, found.at(index), reserved);
  if (step.fixedContacts.count > first + 1) dropSeams(step, first);
}

/** Before any row is made, since water changes what a row takes for the prop's mass. */
export function meetWater(step: Step, prop: Prop): void {
  const found = sortById(findBodies(prop.bounds, true, null, (<u64>prop.mask) << 32));
  let water: Body | null = null;
  let depth = -prop.reach;
  for (let index = 0; index < found.count; index++) {
    const other = found.at(index);
    if (!other.policies.isWater || other.isOnProp) continue;
    // Where waters overlap the deepest surface counts, and then the smaller water, as a current does in a lake.
    const under = depthIn(other, poseAt(other, step.from), prop, prop.axes.origin);
    if (under > depth || (water && under === depth && other.radius < water.radius)) {
      water = other;
      depth = under;
    }
  }
  if (water) float(step, prop, water, depth);
}

/** Fills `list` and adds the rows. Returns the first prop that had no room for a contact. */
export function findContacts(step: Step, list: Records, former: Records): Prop | null {
  cursor = former.start;
  formerEnd = former.end;
  list.bytes = 0;
  room = contactRoomFor(props.count);
  crowded = null;
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    if (prop.isActive) {
      meetAll(step, list, prop, RESERVED_CONTACTS * (props.count - index));
    } else if (prop.holds === 0) {
      for (seek(pairOf(prop.id, 0)); cursor < formerEnd && changetype<PropContact>(cursor).propId === prop.id; ) {
        const start = cursor;
        cursor = changetype<PropContact>(start).end;
        if (room-- > 0) list.append(start, cursor);
      }
    }
  }
  return crowded;
}
