import { copyWords } from '../base/storage';
import { hasModeBodies, movers } from '../body/bodies';
import { Body } from '../body/body';
import { boundSweep, refreshTrees } from '../body/broadphase';
import { clearDelta, moveBody, moveBodyBack } from '../body/delta';
import { followParent, rideSupport } from '../body/motion';
import { characters, Limit } from '../character/state/character';
import { arrive } from '../dynamics/backstop';
import { contacts, draftFor } from '../dynamics/contact';
import { applyForces } from '../dynamics/forces';
import { blockIntruders } from '../dynamics/held';
import { findMotionFor, limitMotion } from '../dynamics/inertia';
import { poseProp } from '../dynamics/integrate';
import { findSupports, spreadStirring } from '../dynamics/islands';
import { JOINT_IMPULSE_BYTES, joints, linkJoints } from '../dynamics/joint';
import { addJoints } from '../dynamics/joint-rows';
import { boundStep, findContacts, meetWater } from '../dynamics/pairs';
import { blockPinchers, noteShoves } from '../dynamics/pinch';
import { Prop, props } from '../dynamics/prop';
import { updateSleep } from '../dynamics/sleep';
import { followSupport, sleeperOf, stirSleepers } from '../dynamics/sleepers';
import { solve } from '../dynamics/solver';
import { setCoarse } from '../dynamics/speeds';
import { latestStep, Step } from '../dynamics/step';
import { MAX_COORDINATE } from '../math/limits';
import { Vector } from '../math/vector';
import { holdBlocked, planAllCarries, resolveCarries } from '../rules/holds';
import { announceHits } from '../rules/prop-events';
import { addCharacterRows } from '../rules/prop-loads';
import { dropEventsFrom, EventKind, emit, eventCount, forgetHitPlaces } from '../world/events';
import { world } from '../world/state';
import { expectRest } from './prop-edits';

// The props' part of a tick. They are solved against the movers' new poses, and are then movers to the characters. If
// anything must hold, they are solved again from where the tick began, so nothing is written to their state until the end.

/** Past this many solves, whatever holds does so without the props knowing. */
const MAX_SOLVES = 16;

const gain = Vector.scratch();
/** Whether the last solve has moved any prop, and so has a list of contacts. */
let hasStepped = false;

function beginTick(): void {
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    const body = prop.body;
    prop.formerTravel.copy(body.travel);
    prop.formerTurn.copy(body.turn);
    prop.isStirred = false;
    prop.holds = 0;
    prop.shove = 0;
    body.isHeld = 0;
    clearDelta(body);
  }
  linkJoints();
}

function activate(prop: Prop): void {
  prop.rotation.copy(prop.body.rotation);
  poseProp(prop, prop.body.center);
  prop.stepVelocity.copy(prop.velocity);
  prop.stepSpin.copy(prop.spin);
  prop.stepHalvings = prop.halvings;
  if (prop.isAsleep) findMotionFor(prop.stepVelocity, prop.stepSpin, prop, prop.formerTravel, prop.formerTurn);
}

/** Takes each prop back to where the tick began, and moves those that sleep or hold. Returns how many are active. */
function placeProps(step: Step): i32 {
  let activeCount = 0;
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    const body = prop.body;
    moveBodyBack(body);
    prop.isActive = prop.holds === 0 && (!prop.isAsleep || prop.isStirred);
    prop.isSheltered = false;
    prop.isBusy = false;
    prop.nextCompany = 0;
    prop.hitCount = 0;
    prop.water = null;
    activeCount += <i32>prop.isActive;
    if (prop.isActive) activate(prop);
  }
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    if (prop.isActive) continue;
    // A prop holds first on its support, so that it does not stop dead on a ship, and then in the world.
    if (prop.holds === 0) followSupport(step, prop);
    else if (prop.holds === 1) rideSupport(prop.body);
    boundSweep(prop.body);
  }
  for (let index = 0; index < joints.count; index++)
    copyWords(joints.at(index).work.impulses, joints.at(index).impulses, JOINT_IMPULSE_BYTES);
  return activeCount;
}

function beginStep(step: Step, index: i64): void {
  step.begin(world.tick, index);
  for (let at = 0; at < props.count; at++) {
    const prop = props.at(at);
    if (!prop.isActive) continue;
    prop.touchesProp = false;
    prop.isSkimming = false;
    prop.islandShove = 0;
    prop.speeds.begin(prop.stepSpin);
    applyForces(step, prop);
    boundStep(step, prop);
  }
  refreshTrees();
  for (let at = 0; hasModeBodies && at < props.count; at++) if (props.at(at).isActive) meetWater(step, props.at(at));
}

function advance(step: Step): void {
  let contact = 0;
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    if (!prop.isActive) continue;
    const speeds = prop.speeds;
    contact = arrive(step, prop, contact);
    setCoarse(gain, speeds.present.linear);
    prop.stepVelocity.add(gain);
    setCoarse(prop.stepSpin, speeds.present.spin);
    limitMotion(prop.stepVelocity, prop.stepSpin, prop);
  }
}

function stirForCompany(step: Step): void {
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    if (sleeperOf(prop.body) && prop.company !== prop.nextCompany) step.stir(prop);
  }
}

/** Runs the tick's steps. It gives up as soon as a sleeper is stirred, or a mover strikes hard. True if a mover pinches a prop, and is blocked. */
function runSteps(step: Step): bool {
  const activeCount = placeProps(step);
  let hasBlocked = false;
  hasStepped = activeCount > 0;
  for (let index: i64 = 0; index < step.count; index++) {
    beginStep(step, index);
    if (index === 0 && activeCount < props.count) stirSleepers(step);
    addJoints(step);
    addCharacterRows(step);
    if (index === 0 && activeCount < props.count) stirForCompany(step);
    if (!hasStepped || step.hasStirred) break;
    const crowded = findContacts(step, draftFor(index), index === 0 ? contacts : draftFor(index - 1));
    if (step.hasStirred) break;
    if (crowded && index === 0) emit(EventKind.LimitReached, 0, crowded.id, Limit.Contacts);
    solve(step);
    step.hasStirred = noteShoves(step);
    if (step.hasStirred) break;
    announceHits(step);
    findSupports(step);
    hasBlocked = blockPinchers(step) || hasBlocked;
    advance(step);
  }
  return hasBlocked;
}

/** Takes the bodies of the active props to where the steps have left them, and their children along. */
function moveBodies(): void {
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    const body = prop.body;
    if (prop.isActive) {
      body.isHeld = <u8>!prop.pose.origin.isWithin(MAX_COORDINATE);
      if (body.isHeld) emit(EventKind.LimitReached, 0, body.id, Limit.Coordinates);
      else moveBody(body, prop.axes.origin, prop.rotation);
      boundSweep(body);
    }
    body.isSelfMoving = body.isMoving;
  }
  for (let index = 0; index < movers.count; index++) {
    const body = movers.at(index);
    if (!body.isOnProp) continue;
    moveBodyBack(body);
    followParent(body, changetype<Body>(body.parent));
    boundSweep(body);
  }
  refreshTrees();
}

/** True if a body is blocked. */
function solveProps(step: Step, firstEvent: i32): bool {
  let hasBlocked = false;
  do {
    if (step.hasStirred) spreadStirring();
    step.hasStirred = false;
    dropEventsFrom(firstEvent);
    forgetHitPlaces();
    hasBlocked = runSteps(step) || hasBlocked;
  } while (step.hasStirred);
  moveBodies();
  for (let index = 0; index < props.count; index++)
    if (props.at(index).holds > 0 && blockIntruders(props.at(index))) hasBlocked = true;
  return hasBlocked;
}

/** A sleeper that blocks a character is only woken, since it may then slide, or show what drives it. */
function holdProps(step: Step): void {
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    if (!prop.body.isBlocked) continue;
    prop.body.isBlocked = false;
    if (sleeperOf(prop.body)) {
      step.stir(prop);
    } else {
      prop.holds++;
      prop.body.isHeld = 1;
    }
  }
}

function commit(step: Step): void {
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    const body = prop.body;
    if (sleeperOf(body)) continue;
    prop.velocity.copy(prop.stepVelocity);
    prop.spin.copy(prop.stepSpin);
    if (body.isHeld) findMotionFor(prop.velocity, prop.spin, prop, body.travel, body.turn);
    if (prop.isActive) prop.halvings = prop.stepHalvings;
    else prop.link = prop;
  }
  if (hasStepped) contacts.swap(draftFor(step.count - 1));
  for (let index = 0; index < joints.count; index++)
    copyWords(joints.at(index).impulses, joints.at(index).work.impulses, JOINT_IMPULSE_BYTES);
  updateSleep(step);
  expectRest();
}

/** In place of `resolveCarries`, for a world that has props. */
export function movePropsAndCarry(): void {
  const step = latestStep();
  const firstEvent = eventCount;
  beginTick();
  for (let solves = 1; solveProps(step, firstEvent) || planAllCarries(characters); solves++) {
    if (solves < MAX_SOLVES) holdProps(step);
    holdBlocked(movers);
    if (solves < MAX_SOLVES) continue;
    resolveCarries(movers, characters, false);
    break;
  }
  commit(step);
}
