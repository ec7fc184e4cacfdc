import { List } from '../base/storage';
import { bitOf } from '../body/bodies';
import { Body } from '../body/body';
import { boundSweep, refitTrees } from '../body/broadphase';
import { moveBodyBack } from '../body/delta';
import { holderOf } from '../body/hierarchy';
import { backUp, followParent, holdOwnMotion } from '../body/motion';
import { Response } from '../body/policies';
import { planCarry } from '../character/carry/carry';
import { Character, Limit } from '../character/state/character';
import { EventKind, emit } from '../world/events';

// A body that a character blocks holds: it stays where it was for this tick.

/** Each round holds at least one more body, so only a chain of this many holds, each causing the next, gets here. */
const MAX_HOLD_ROUNDS = 64;
/** In place of a set of bodies: poses have changed in ways that anyone may meet. */
const EVERYONE: u64 = u64.MAX_VALUE;

/** Finds, for each blocked body, the motion that must hold for it. All are chosen before any holds. */
function chooseHolders(movers: List<Body>): void {
  for (let index = 0; index < movers.count; index++) {
    const body = movers.at(index);
    if (!body.isBlocked) continue;
    const holder = body.mayBackUp ? body : holderOf(body);
    body.isBlocked = false;
    body.isHeld = 1;
    holder.mustHold = true;
    if (body.policies.response === Response.Yield && holder.clockStep > 0)
      holder.yieldLeft = <u16>max<i32>(holder.yieldLeft, body.policies.yieldTicks);
  }
}

/** Holds the chosen bodies, and returns them as a set. Their children follow. */
function holdChosen(movers: List<Body>): u64 {
  let held: u64 = 0;
  for (let index = 0; index < movers.count; index++) {
    const body = movers.at(index);
    const parent = body.parent;
    if (body.mustHold) {
      if (body.mayBackUp) backUp(body);
      else holdOwnMotion(body);
      body.mayBackUp = false;
      held |= bitOf(body);
    }
    if (!parent || !(body.mustHold || parent.mustHold)) continue;
    body.mustHold = true;
    moveBodyBack(body);
    followParent(body, parent);
    boundSweep(body);
    held = EVERYONE;
  }
  for (let index = 0; index < movers.count; index++) movers.at(index).mustHold = false;
  if (held === EVERYONE) refitTrees();
  return held;
}

/** With every body held, the world is as the last tick left it, which was sound. */
function holdAll(movers: List<Body>, isForecast: bool): void {
  for (let index = 0; index < movers.count; index++) {
    const body = movers.at(index);
    if (body.isMoving && !body.isBlocked && !isForecast) emit(EventKind.LimitReached, 0, body.id, Limit.Holds);
    if (body.isSelfMoving || body.isBlocked) holdOwnMotion(body);
    body.isBlocked = false;
    body.mayBackUp = false;
    moveBodyBack(body);
  }
}

/** Plans for those whom a set of bodies may have moved. True if any of them blocks a body. */
function planCarries(characters: List<Character>, changed: u64, isForecast: bool): bool {
  let isAnyBlocked = false;
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    if (changed !== EVERYONE && (character.dependencies & changed) === 0) continue;
    if (planCarry(character, isForecast)) isAnyBlocked = true;
  }
  return isAnyBlocked;
}

/** Holds the bodies that are blocked, or what moves them. */
export function holdBlocked(movers: List<Body>): u64 {
  chooseHolders(movers);
  return holdChosen(movers);
}

/** True if any of them blocks a body. */
export function planAllCarries(characters: List<Character>): bool {
  return planCarries(characters, EVERYONE, false);
}

/**
 * Plans every character's carry, holding bodies until nobody is pinched by one that holds. All characters of a
 * round see the same poses, and the holds come after it, so their order cannot matter.
 */
export function resolveCarries(movers: List<Body>, characters: List<Character>, isForecast: bool): void {
  let isAnyBlocked = planCarries(characters, EVERYONE, isForecast);
  for (let round = 1; isAnyBlocked; round++) {
    let held = EVERYONE;
    if (round < MAX_HOLD_ROUNDS) held = holdBlocked(movers);
    else holdAll(movers, isForecast);
    isAnyBlocked = planCarries(characters, held, isForecast);
  }
}
