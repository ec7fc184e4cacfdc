import { List } from '../base/storage';
import { Table } from '../base/table';
import { UNLIMITED } from '../math/limits';
import { Body, MotionKind } from './body';

export const bodies = Table.create<Body>();
/** Those that have a motion, or an ancestor with one. The others are static. */
export const mobileBodies = Table.create<Body>();

// Derived from `mobileBodies` by `listBodies`, which runs at the start of each tick.

/** All of them: props and their children last, parents before children, and otherwise in order of id. */
export const movers = List.create<Body>();
export const lifts = List.create<Body>();
/** Those that harm, and whose motion is known ahead. */
export const hazards = List.create<Body>();

export let hasTriggers = false;
/** Whether any body can leave its riders behind. */
export let hasDetachers = false;
/** Whether any body has a `knock`, a `bounce` or a `traction`. */
export let hasContactRules = false;
let contactRuleCount = 0;
/** Whether any body is water or climbable, and so can change the mode of a character. */
export let hasModeBodies = false;
let modeBodyCount = 0;
let triggerCount = 0;
let detacherCount = 0;

export function makeRoomInLists(): void {
  movers.makeRoom(mobileBodies.count);
  lifts.makeRoom(mobileBodies.count);
  hazards.makeRoom(mobileBodies.count);
}

/** For a body whose policies have been set, or that is going. */
export function countPolicies(body: Body, exists: bool): void {
  const isTrigger = exists && body.isTrigger;
  const isDetacher = exists && body.policies.detachAcceleration !== UNLIMITED;
  const isModeBody = exists && (body.policies.isWater | body.policies.isClimbable) !== 0;
  modeBodyCount += <i32>isModeBody - <i32>body.countsAsModeBody;
  body.countsAsModeBody = isModeBody;
  hasModeBodies = modeBodyCount > 0;
  triggerCount += <i32>isTrigger - <i32>body.countsAsTrigger;
  detacherCount += <i32>isDetacher - <i32>body.countsAsDetacher;
  body.countsAsTrigger = isTrigger;
  body.countsAsDetacher = isDetacher;
  hasTriggers = triggerCount > 0;
  hasDetachers = detacherCount > 0;
  const hasContactRule = exists && body.policies.hasContactRule;
  contactRuleCount += <i32>hasContactRule - <i32>body.countsAsContactRule;
  body.countsAsContactRule = hasContactRule;
  hasContactRules = contactRuleCount > 0;
}

/** Those of one kind and depth. Returns whether any of that kind is deeper. */
function listMovers(depth: u8, ofProps: bool): bool {
  const byId = mobileBodies.list();
  let hasDeeper = false;
  for (let index = 0; index < byId.count; index++) {
    const body = byId.at(index);
    if ((body.motion === MotionKind.Dynamic || body.isOnProp) !== ofProps) continue;
    hasDeeper = hasDeeper || body.depth > depth;
    if (body.depth !== depth) continue;
    movers.push(body);
    if (!body.hasPolicies) continue;
    if (body.lift === body) lifts.push(body);
    if (body.isScripted && body.policies.isHarmful && body.isSolid) hazards.push(body);
  }
  return hasDeeper;
}

export function sortMovers(): void {
  movers.count = 0;
  lifts.count = 0;
  hazards.count = 0;
  for (let depth: u8 = 0; listMovers(depth, false); ) depth++;
  for (let depth: u8 = 0; movers.count < mobileBodies.count; depth++) listMovers(depth, true);
}

/** One of 64 bits. A set of bodies is the union of their bits, and may hold others by chance. */
export function bitOf(body: Body): u64 {
  return (<u64>1) << (<u64>body.id & 63);
}
