import { assertStage, Stage } from '../base/debug';
import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { poseAt } from '../body/delta';
import { ContactQuery } from '../character/collide/contact-query';
import { probeCapsule } from '../character/collide/find-contacts';
import { findBodiesNear } from '../character/collide/near-bodies';
import { MAX_WORK } from '../character/collide/work';
import { Character, CharacterFlag, Limit } from '../character/state/character';
import { MAX_TRIGGERS } from '../character/state/extras';
import { MAX_SUBSTEPS, TOUCH } from '../character/state/tolerances';
import { Bounds } from '../collision/bounds';
import { ONE } from '../math/fixed';
import { Vector, ZERO } from '../math/vector';
import { EventKind, emit } from '../world/events';

/** A turning trigger is followed in parts of at most this angle (a quarter of a radian). */
const LONGEST_TURN: i64 = ONE >> 2;

/** The triggers that the character has met in this tick, in order of id. One more place takes what falls off the end. */
const met = memory.data((MAX_TRIGGERS + 1) * 4, 4);
let metCount = 0;

const query = ContactQuery.create();
const region = Bounds.scratch();
const from = Vector.scratch();
const to = Vector.scratch();
const heading = Vector.scratch();
const probe = Vector.scratch();

/** The gap to a trigger from a capsule at a point of the world, or `range` if that is less. */
function gapTo(trigger: Body, character: Character, position: Vector, range: i64): i64 {
  query.beginAt(character, position, ZERO, ONE);
  query.testOnly(trigger);
  const nearest = probeCapsule(query, ZERO, range).deepest();
  return nearest ? nearest.gap : range;
}

/** Whether the straight way from `from` to `to` enters a trigger. It can miss a graze of a few millimetres. */
function crosses(trigger: Body, character: Character): bool {
  heading.setDifference(to, from);
  const length = heading.setDirection(heading);
  let gone: i64 = 0;
  for (let substep = 0; substep < MAX_SUBSTEPS; substep++) {
    if (gone >= length) return false;
    if (query.isSpent) break;
    probe.setAdvanced(from, heading, gone);
    const gap = gapTo(trigger, character, probe, min(length - gone, 8 * character.radius));
    if (gap < -TOUCH) return true;
    gone += max(gap, character.radius >> 2);
  }
  character.limit = query.isSpent ? Limit.Work : Limit.Substeps;
  return false;
}

/** Sets `to` to where the character was at a moment of the platforms' part, had the trigger been where it is now. */
function placeAt(trigger: Body, character: Character, time: i64): void {
  to.setBetween(character.former, character.midway, time);
  if (time === ONE || !trigger.isMoving) return;
  poseAt(trigger, time).toInner(to, to);
  trigger.pose.toOuter(to, to);
}

function hasCrossed(trigger: Body, character: Character): bool {
  const parts: i64 = trigger.isTurning ? trigger.angleBound / LONGEST_TURN + 1 : 1;
  placeAt(trigger, character, 0);
  for (let part: i64 = 1; part <= parts + 1; part++) {
    from.copy(to);
    if (part <= parts) placeAt(trigger, character, (ONE * part) / parts);
    else to.copy(character.position);
    if (crosses(trigger, character)) return true;
  }
  return false;
}

/** Keeps the lowest ids. */
function noteMet(character: Character, id: u32): void {
  let at = met + <usize>metCount * 4;
  for (; at > met && load<u32>(at - 4) > id; at -= 4) store<u32>(at, load<u32>(at - 4));
  store<u32>(at, id);
  if (metCount < MAX_TRIGGERS) metCount++;
  else character.limit = Limit.Triggers;
}

function isEntered(trigger: Body, character: Character): bool {
  return gapTo(trigger, character, character.position, 0) < -TOUCH;
}

function findNewTriggers(character: Character): void {
  region.setPoint(character.former);
  region.include(character.midway);
  region.include(character.position);
  if (character.frame) region.grow(2 * character.halfHeight);
  else region.highZ += 2 * character.halfHeight;
  region.grow(character.radius);
  // A query of one body makes no search of its own, so this list lasts.
  const nearby = findBodiesNear(character, region, true, character.mask << 32);
  // They come in no set order, so each has an equal share of the budget, and of several limits the highest is told.
  let limit = Limit.None;
  const earlierLimit = character.limit;
  for (let index = 0; index < nearby.count; index++) {
    const trigger = nearby.at(index);
    if (!trigger.isTrigger || character.extras.isInTrigger(trigger.id)) continue;
    query.workLeft = MAX_WORK / nearby.count;
    character.limit = Limit.None;
    if (isEntered(trigger, character) || hasCrossed(trigger, character)) noteMet(character, trigger.id);
    limit = max(limit, character.limit);
  }
  character.limit = limit === Limit.None ? earlierLimit : limit;
}

/** It leaves a little further out than it enters, so that rounding at the surface gives no events. */
function isStillIn(character: Character, id: u32): bool {
  const trigger = bodies.find(id);
  if (!trigger || !trigger.isTrigger || !character.isAlive || (trigger.presence & (character.mask << 32)) === 0)
    return false;
  query.workLeft = MAX_WORK;
  return gapTo(trigger, character, character.position, 2 * TOUCH) <= TOUCH;
}

/** Tells of the triggers that it has entered and left on its way through this tick. */
export function updateTriggers(character: Character, mayMeetNew: bool): void {
  assertStage(Stage.MoveCharacters);
  const extras = character.extras;
  metCount = 0;
  if (mayMeetNew && character.isAlive) findNewTriggers(character);
  if (metCount === 0 && !character.has(CharacterFlag.InTrigger)) return;
  let count = 0;
  for (let index = 0; index < MAX_TRIGGERS; index++) {
    const id = extras.triggerAt(index);
    if (id === 0) break;
    extras.putTrigger(index, 0);
    if (isStillIn(character, id)) extras.putTrigger(count++, id);
    else emit(EventKind.TriggerExit, character.id, id);
  }
  for (let index = 0; index < metCount; index++) {
    const id = load<u32>(met + <usize>index * 4);
    const isIn = isStillIn(character, id);
    if (isIn && count === MAX_TRIGGERS) {
      character.limit = Limit.Triggers;
      continue;
    }
    emit(EventKind.TriggerEnter, character.id, id);
    if (isIn) extras.putTrigger(count++, id);
    else emit(EventKind.TriggerExit, character.id, id);
  }
  character.mark(CharacterFlag.InTrigger, count > 0);
}
