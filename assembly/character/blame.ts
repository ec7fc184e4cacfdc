import { Body } from '../body/body';
import { poseAt } from '../body/delta';
import { IDENTITY } from '../math/pose';
import { Vector } from '../math/vector';
import { Character, MAX_CRUSHERS } from './character';
import { Moment } from './course';
import { Plane } from './planes';
import { pushers } from './push';

/** A surface that advances less than this (0.25 µm) in a substep is only rounding. */
const STILL: i64 = 4;

const point = Vector.scratch();
const earlier = Vector.scratch();
const normal = Vector.scratch();

/** Whether any body has been blamed since this was last cleared. */
export let hasBlamed = false;

export function clearBlame(): void {
  hasBlamed = false;
}

/** Asks a body to answer for a crush, once every character has been tried. False if it is not moving. */
export function blame(body: Body | null): bool {
  if (!body || !body.isMoving) return false;
  body.isBlamed = true;
  hasBlamed = true;
  return true;
}

/** Adds a body to those that the character's `crush` event names. */
function name(character: Character, body: Body): void {
  const ids = character.crushers;
  const count = <usize>character.crusherCount;
  for (let index: usize = 0; index < count; index++) if (load<u32>(ids + index * 4) === body.id) return;
  if (count === <usize>MAX_CRUSHERS) return;
  store<u32>(ids + count * 4, body.id);
  character.crusherCount++;
}

function blameCloser(character: Character, body: Body): bool {
  if (!blame(body)) return false;
  name(character, body);
  if (character.closerId === 0) character.closerId = body.id;
  return true;
}

/** Whether the body's surface advances on the capsule. A floor that slides sideways under it does not. */
function isClosing(character: Character, plane: Plane, body: Body, from: Moment, to: Moment): bool {
  if (!body.isMoving) return false;
  const frame = character.frame;
  const basis = frame ? poseAt(frame, to.time) : IDENTITY;
  point.set(0, 0, plane.height);
  point.advance(plane, -character.radius);
  basis.rotate(point, point);
  basis.rotate(normal, plane);
  point.add(to);
  poseAt(body, to.time).toInner(earlier, point);
  poseAt(body, from.time).toOuter(earlier, earlier);
  point.subtract(earlier);
  return point.along(normal) > STILL;
}

/** After a push has failed between two moments, blames whoever took the room. False if nobody did. */
export function blamePinch(character: Character, from: Moment, to: Moment): bool {
  let isBlamed = false;
  // If no surface advances, the capsule was turned or dragged into the pinch, and whatever moves answers.
  for (let pass = 0; pass < 2 && !isBlamed; pass++) {
    for (let index = 0; index < pushers.count; index++) {
      const body = pushers.at(index).body;
      if (!body || !pushers.isBinding(index)) continue;
      if (pass === 1 || isClosing(character, pushers.at(index), body, from, to)) {
        isBlamed = blameCloser(character, body) || isBlamed;
      }
    }
    const frame = character.frame;
    if (!isBlamed && frame && frame.isTurning) isBlamed = blameCloser(character, frame);
  }
  for (let index = 0; index < pushers.count && isBlamed; index++) {
    const body = pushers.at(index).body;
    if (body && pushers.isBinding(index)) name(character, body);
  }
  return isBlamed;
}
