import { Body } from '../body/body';
import { clamp, METRE, ONE, scale } from '../math/fixed';
import { Vector } from '../math/vector';
import { restitutionOf, storeContact } from './contact-rows';
import { relaxContact, solvePoints } from './contact-solver';
import { chooseHalvings, gatherBatch } from './halvings';
import { allowedShareOf } from './inertia';
import { findIslands } from './islands';
import { renewJointRows, storeJoint } from './joint-rows';
import { Prop } from './prop';
import { correctionFor, limitSpeeds, push, setImpulse, solveRow, speedOf } from './row';
import { MAX_GAIN, MOVED, setCoarse } from './speeds';
import { Constraint, ConstraintKind, Step } from './step';

// The soft step of Box2D and Box3D. Each substep warm starts, solves with soft rows that push overlaps out, moves, and
// then relaxes: it solves again with no bias, so that the push leaves no speed behind.

/** What closes slower than this does not bounce, so that it comes to rest. */
const LEAST_BOUNCE: i64 = METRE;
/** A box that lands flat needs more than one round to leave flat. */
const BOUNCE_ROUNDS = 3;

const spin = Vector.scratch();

/** A joint that counted on more spin than a prop may have would tear, and pulling it together again would make energy. */
function limitSpin(prop: Prop | null): void {
  if (!prop) return;
  setCoarse(spin, prop.speeds.present.spin);
  const share = allowedShareOf(spin, prop);
  if (share === ONE) return;
  spin.setScaled(spin, share - ONE);
  prop.speeds.addSpinOnce(spin);
}

function warmStart(constraint: Constraint): void {
  const isContact = constraint.kind === ConstraintKind.Contact;
  for (let index = (isContact ? constraint.contactRowCount : constraint.count) - 1; index >= 0; index--) {
    const row = isContact ? constraint.rowAt(index) : constraint.boundedRowAt(index);
    push(constraint, row, row.impulse, 0);
  }
}

function solveBounded(constraint: Constraint, isRelaxing: bool): void {
  for (let index = 0; index < constraint.count; index++) {
    const row = constraint.boundedRowAt(index);
    const softness = row.softness;
    if (isRelaxing && constraint.kind !== ConstraintKind.Joint) row.gap += speedOf(constraint, row, MOVED);
    solveRow(constraint, row, isRelaxing && softness && !softness.isSpring ? null : softness, row.low, row.high);
    row.hasPushed = row.hasPushed || row.impulse > 0;
    // What a character takes beyond its strength, by its mass, it can take only once.
    if (isRelaxing && constraint.kind === ConstraintKind.Capsule)
      row.high = max(row.high - max<i64>(row.impulse - constraint.strength, 0), constraint.strength);
  }
}

function solveAll(step: Step, substep: i64, isRelaxing: bool): void {
  // Taken always in one order, a face's points would drive a wobble round it, and shake a stack of flat things apart.
  // A lone prop keeps one order, since it creeps less on a deck then.
  const isOdd = ((step.substepsBefore + substep) & 1) !== 0;
  for (let index = 0; index < step.batch.count; index++) {
    const constraint = step.batch.at(index);
    const isBackward = isOdd && constraint.prop.touchesProp;
    if (constraint.kind !== ConstraintKind.Contact) solveBounded(constraint, isRelaxing);
    else if (isRelaxing) relaxContact(constraint, isBackward);
    else solvePoints(constraint, constraint.otherProp ? step.propSoftness : step.fixedSoftness, isBackward);
  }
}

function addToTotals(constraint: Constraint): void {
  for (let index = 0; index < constraint.count; index++)
    constraint.rowAt(index).total += constraint.rowAt(index).impulse;
}

/**
 * A point that another's bounce lifts off gives back what it has pushed in the step, or the two would make energy. So
 * would one that is left too fast, and a round after the last only takes back.
 */
function bounce(constraint: Constraint, mayAdd: bool): void {
  const restitution = restitutionOf(constraint.prop.body, changetype<Body>(constraint.other));
  for (let index = 0; restitution > 0 && index < constraint.count; index++) {
    const row = constraint.rowAt(index);
    const approach = constraint.approachAt(index);
    if (approach < LEAST_BOUNCE || !row.hasPushed) continue;
    const error = speedOf(constraint, row, 0) - scale(approach, restitution);
    const change = clamp(correctionFor(row, error), max(-row.total, -MAX_GAIN), mayAdd ? MAX_GAIN : 0);
    row.total += change;
    setImpulse(constraint, row, row.impulse + change);
  }
}

function solveBatch(step: Step): void {
  const movers = step.movers;
  const constraints = step.batch;
  for (let index = 0; index < movers.count; index++) movers.at(index).accelerate(step.substepRate);
  for (let index = 0; index < constraints.count; index++) warmStart(constraints.at(index));
  for (let index = 0; index < movers.count; index++) movers.at(index).limit();
  for (let substep: i64 = 1; substep <= step.substeps; substep++) {
    for (let index = 0; substep > 1 && index < movers.count; index++) movers.at(index).repeat();
    solveAll(step, substep, false);
    for (let index = 0; index < constraints.count && constraints.at(index).kind === ConstraintKind.Joint; index++) {
      limitSpin(constraints.at(index).prop);
      limitSpin(constraints.at(index).otherProp);
    }
    for (let index = 0; index < movers.count; index++) movers.at(index).move();
    for (let index = 0; index < constraints.count && constraints.at(index).kind === ConstraintKind.Joint; index++) {
      renewJointRows(step, constraints.at(index), substep);
      limitSpeeds(constraints.at(index));
    }
    solveAll(step, substep, true);
    for (let index = 0; step.hasBounces && index < constraints.count; index++)
      if (constraints.at(index).kind === ConstraintKind.Contact) addToTotals(constraints.at(index));
  }
  // Before the bounces, which must not start the next step.
  for (let index = 0; index < constraints.count; index++) {
    const constraint = constraints.at(index);
    if (constraint.kind === ConstraintKind.Contact) storeContact(step, constraint);
    else if (constraint.kind === ConstraintKind.Joint) storeJoint(step, constraint);
  }
  for (let round = 0; step.hasBounces && round <= BOUNCE_ROUNDS; round++) {
    for (let index = 0; index < constraints.count; index++)
      if (constraints.at(index).kind === ConstraintKind.Contact) bounce(constraints.at(index), round < BOUNCE_ROUNDS);
  }
}

/** Leaves each mover's speeds, and their sum over the substeps. */
export function solve(step: Step): void {
  for (let index = 0; index < step.fixedContacts.count; index++) step.constraints.push(step.fixedContacts.at(index));
  findIslands(step);
  for (let left = chooseHalvings(step); left; left &= left - 1) {
    step.halve(ctz(left));
    gatherBatch(step);
    solveBatch(step);
    for (let index = 0; step.halvings && index < step.movers.count; index++)
      step.movers.at(index).unhalve(step.halvings);
  }
  step.halve(0);
}
