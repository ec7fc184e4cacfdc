import { List } from '../base/storage';
import { perTick, tickRate } from '../body/clock';
import { addLockPlanes } from '../character/collide/contact-planes';
import { ContactQuery } from '../character/collide/contact-query';
import { probeSegment } from '../character/collide/find-contacts';
import { MAX_EXTRA_PLANES, PlaneSet } from '../character/collide/plane-solver';
import { Constraints, MAX_CONSTRAINTS } from '../character/move/constraints';
import { Character, CharacterFlag } from '../character/state/character';
import { WALL_LEAN } from '../character/state/tolerances';
import { withTraction } from '../character/state/traction';
import { clamp, METRE, ONE, ratio } from '../math/fixed';
import { UNLIMITED } from '../math/limits';
import { Vector } from '../math/vector';
import { gapBetween, isSurelyOver } from './capsule-pair';
import { Member } from './member';
import { findOthers, GIVE_WAY_STEPS, memberAt, memberCount } from './members';
import { isWalking, Precedence, precedenceOf, speedOf, UNKNOWN_SPEED } from './right-of-way';

// Walkers that press into a door or a crossing can wedge each other, as the stones of an arch do, and no sliding frees
// them. So each that is hindered plans a velocity as if those behind it were not there, and those behind steer clear of
// that. Where the front has nowhere to go, it plans nothing, and all stand still. Plans are made in rounds, each from
// the plans of the round before, so order cannot matter. A gap is given as the speed that closes it in one tick.

/** Each round makes room one character further back in a queue. */
const MAX_PLAN_ROUNDS: i16 = 16;
/** A slower plan (1 mm/s) is rounding, and nobody gives way to it. */
const LEAST_SPEED: i64 = METRE >> 10;

const hindered = List.create<Member>();
const query = ContactQuery.create();
const constraints = Constraints.reserve();
const planes = PlaneSet.reserve();
const heading = Vector.scratch();
const away = Vector.scratch();
const normal = Vector.scratch();
const offset = Vector.scratch();
const velocity = Vector.scratch();

function accelerationOf(character: Character): i64 {
  return withTraction(character, character.acceleration);
}

function isHindered(member: Member): bool {
  return !member.isAlone && member.character.has(CharacterFlag.Hindered) && isWalking(member.character);
}

/** The same from either side. Sets `away`. */
function gapTo(other: Member, member: Member): i64 {
  const first = member.id < other.id ? member : other;
  const second = first === member ? other : member;
  offset.setDifference(first.start, second.start);
  const gap = gapBetween(away, first, second, offset);
  if (first !== member) away.setMultiple(away, -1);
  return max<i64>(gap, 0) * tickRate;
}

function findObstruction(member: Member): void {
  const range = GIVE_WAY_STEPS * speedOf(member);
  const others = findOthers(member);
  let count = 0;
  for (let index = 0; index < others.count; index++) {
    if (isSurelyOver(perTick(range) + 1, others.at(index), member) || gapTo(others.at(index), member) >= range)
      continue;
    member.obstruction = max(member.obstruction, -away.along(member.heading));
    count++;
  }
  member.isInThrong = count > 1;
}

/** Asks that a level velocity be at least `least` along a direction in the character's axes. */
function constrain(direction: Vector, least: i64): void {
  normal.set(direction.x, direction.y, 0);
  const level = normal.setDirection(normal);
  if (level < WALL_LEAN) return;
  constraints.add(normal, 0);
  constraints.at(constraints.count - 1).minShift = ratio(least, level);
}

/**
 * Keeps a walk at up to `speed` off all who are not behind, and clear of the plans of those ahead. One that `isCornered`
 * plans through those ahead who stand, and they then give way to it. True if a plan bears on it.
 */
function constrainByOthers(member: Member, others: List<Member>, speed: i64, isCornered: bool): bool {
  let mustGiveWay = false;
  for (let index = 0; index < others.count; index++) {
    const other = others.at(index);
    if (isSurelyOver(perTick(GIVE_WAY_STEPS * speed) + 1, other, member)) continue;
    const gap = gapTo(other, member);
    if (gap >= GIVE_WAY_STEPS * speed) continue;
    const precedence = precedenceOf(other, member, away);
    const approach = precedence === Precedence.None ? 0 : clamp(other.plan.along(away), 0, speed);
    if (precedence === Precedence.Behind && !(isHindered(other) && approach > gap + LEAST_SPEED)) continue;
    if (precedence === Precedence.Ahead && isCornered && approach <= LEAST_SPEED) continue;
    // Nobody can use room in the tick that it is made, so it is left for the next, with more for one that gathers speed.
    const room = accelerationOf(other.character) === UNLIMITED ? approach : min(2 * approach, speed);
    const least = room + min(approach, gap) - gap;
    if (approach > LEAST_SPEED && least > -speed) mustGiveWay = true;
    if (member.character.frame) member.character.basis.unrotate(away, away);
    constrain(away, least);
  }
  return mustGiveWay;
}

function constrainByWalls(character: Character, speed: i64): void {
  query.begin(character);
  // With the lower cap's centre above the highest step, whatever is nearest at a lower point can be stepped on.
  const stepTop = character.stepHeight - character.radius;
  offset.set(0, 0, clamp(stepTop + (character.radius >> 2), 0, query.length));
  const reach = character.radius + min(perTick(speed), character.radius);
  const contacts = probeSegment(query, offset, query.length - offset.z, reach);
  // They come in no set order, so it takes all or none.
  if (constraints.count + contacts.count > MAX_CONSTRAINTS) return;
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    const isLowEdge = !contact.isFace && offset.z + contact.pointHeight <= stepTop;
    if (isLowEdge || query.isWalkable(contact.normal)) continue;
    constrain(contact.normal, -max<i64>(contact.gap, 0) * tickRate);
  }
}

/** Sets `velocity` to the nearest to its steering that keeps to the constraints. False, and zero, if there is none. */
function solveVelocity(character: Character): bool {
  const steering = character.steering;
  planes.count = 0;
  if (character.isInPlane) addLockPlanes(planes, character);
  velocity.copy(steering);
  for (let plane = constraints.crossedAt(velocity); plane; plane = constraints.crossedAt(velocity)) {
    planes.add(plane, plane.shortfall(steering), null);
    if (planes.count === MAX_EXTRA_PLANES || !planes.solve(velocity)) {
      velocity.clear();
      return false;
    }
    velocity.add(steering);
  }
  return true;
}

/** Sets `velocity`, and whether the member gives way. False if there is no way. */
function findWay(member: Member, others: List<Member>, speed: i64, isCornered: bool): bool {
  const character = member.character;
  constraints.count = 0;
  member.isGivingWay = constrainByOthers(member, others, speed, isCornered);
  if (!solveVelocity(character)) return false;
  if (velocity.span() <= LEAST_SPEED) return true;
  constrainByWalls(character, speed);
  return solveVelocity(character);
}

/** Giving way is no faster than the input asks. Steering has just spent a tick's acceleration against it, which is given back. */
function topSpeedOf(character: Character, speed: i64): i64 {
  if (accelerationOf(character) === UNLIMITED) return speed;
  const present = character.steering.length();
  return clamp(speed, present, present + 2 * perTick(accelerationOf(character)));
}

/** Sets `nextPlan`. If that differs from `plan`, those in the way of either plan again in the next round, and it returns true. */
function replan(member: Member, round: i16): bool {
  const character = member.character;
  const speed = speedOf(member);
  const others = findOthers(member);
  if (!findWay(member, others, speed, false)) findWay(member, others, speed, true);
  if (velocity.span() <= LEAST_SPEED) velocity.clear();
  velocity.limitLength(topSpeedOf(character, speed));
  if (character.frame) character.basis.rotate(velocity, velocity);
  member.nextPlan.copy(velocity);
  if (velocity.equals(member.plan)) return false;
  for (let index = 0; index < others.count; index++) {
    const other = others.at(index);
    if (!isHindered(other)) continue;
    gapTo(other, member);
    if (velocity.along(away) < 0 || member.plan.along(away) < 0) other.lastPlanRound = round + 1;
  }
  return true;
}

/** True if any plan has changed. */
function planRound(round: i16): bool {
  let hasChanged = false;
  for (let index = 0; index < hindered.count; index++) {
    const member = hindered.at(index);
    if (round <= member.lastPlanRound && replan(member, round)) hasChanged = true;
  }
  for (let index = 0; index < hindered.count; index++) hindered.at(index).plan.copy(hindered.at(index).nextPlan);
  return hasChanged;
}

/** One that is not hindered plans to go as it steers. */
function beginPlan(member: Member): void {
  const character = member.character;
  member.lastPlanRound = 0;
  member.obstruction = -ONE;
  member.isInThrong = false;
  if (isHindered(member)) {
    hindered.push(member);
    findObstruction(member);
    member.plan.clear();
  } else {
    if (character.frame) character.basis.rotate(member.plan, character.steering);
    else member.plan.copy(character.steering);
  }
}

export function makeRoomForPlans(count: i32): void {
  hindered.makeRoom(count);
}

/** Changes the steering of those who must give way. It comes after all have steered, and before they declare their intents. */
export function giveRightOfWay(): void {
  hindered.count = 0;
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    member.isGivingWay = false;
    member.speed = UNKNOWN_SPEED;
    if (!member.isAlone) beginPlan(member);
  }
  for (let round: i16 = 0; round < MAX_PLAN_ROUNDS; round++) if (!planRound(round)) break;
  for (let index = 0; index < hindered.count; index++) {
    const member = hindered.at(index);
    if (!member.isGivingWay) continue;
    const character = member.character;
    velocity.copy(member.plan);
    if (character.frame) character.basis.unrotate(velocity, velocity);
    character.steering.set(velocity.x, velocity.y, 0);
  }
}

/** After its own move, a walker is hindered if it gave way, or got under half as far along its input as it meant to. */
export function noteHindrance(member: Member): void {
  const character = member.character;
  let isHeldBack = member.isGivingWay;
  if (!isHeldBack && !member.isAlone && isWalking(character)) {
    heading.set(character.moveX, character.moveY, 0);
    if (character.frame) character.basis.rotate(heading, heading);
    offset.setDifference(character.position, member.start);
    isHeldBack = 2 * offset.along(heading) < member.intent.along(heading);
  }
  character.mark(CharacterFlag.Hindered, isHeldBack);
}
