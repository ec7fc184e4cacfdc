import { clamp, METRE, ONE, roundProduct, scale } from '../math/fixed';
import { Vector } from '../math/vector';
import {
  addMultiple,
  correctionFor,
  HARD_BLOW,
  limitSpeeds,
  partOf,
  Row,
  Softness,
  setImpulse,
  speedOf,
  sumOfProducts,
} from './row';
import { FINE_BITS, MAX_GAIN, MOVED, SixSpeeds } from './speeds';
import { Constraint } from './step';

// Where a step spends most of its time. The points of a contact share a direction, so the bodies' linear speeds are read
// and written once for them all.

/** One pass over a face's points favours the first, and would tip a box that lands flat. So a blow gets a few more. */
const MAX_SWEEPS = 5;
/** A blow is a pass that changes an impulse by more than this (3 cm/s). */
const BLOW: i64 = METRE >> 5;
const HALF: i64 = METRE >> 1;

const sliding = Vector.scratch();

/** Of the linear speeds along the contact's normal, with `FINE_BITS` more fraction bits. */
function linearSpeedOf(constraint: Constraint, offset: usize): i64 {
  const row = constraint.rowAt(0);
  const speed = HALF + sumOfProducts(row, changetype<SixSpeeds>(constraint.first + offset));
  return constraint.secondShare ? speed - sumOfProducts(row, changetype<SixSpeeds>(constraint.second + offset)) : speed;
}

function pointSpeedOf(constraint: Constraint, row: Row, linear: i64, offset: usize): i64 {
  let sum = linear + sumOfProducts(row.firstArm, changetype<SixSpeeds>(constraint.first + offset).spin);
  if (constraint.secondShare)
    sum += sumOfProducts(row.secondArm, changetype<SixSpeeds>(constraint.second + offset).spin);
  return (sum >> FINE_BITS) + row.drive;
}

/** With no `softness` it relaxes. Returns the sum of the impulses. */
export function solvePoints(constraint: Constraint, softness: Softness | null, isBackward: bool): i64 {
  const first = changetype<SixSpeeds>(constraint.first);
  const second = changetype<SixSpeeds>(constraint.second);
  const stride = isBackward ? -offsetof<Row>() : offsetof<Row>();
  const start = changetype<usize>(constraint.rowAt(isBackward ? constraint.count - 1 : 0));
  const end = start + <usize>constraint.count * stride;
  let linear = linearSpeedOf(constraint, 0);
  let firstSum: i64 = 0;
  let secondSum: i64 = 0;
  let load: i64 = 0;
  for (let sweeps = constraint.count > 1 ? MAX_SWEEPS : 1; sweeps > 0; sweeps--) {
    let changes: i64 = 0;
    load = 0;
    for (let at = start; at !== end; at += stride) {
      const row = changetype<Row>(at);
      const gap = row.gap;
      const former = row.impulse;
      // A point that is still on its way keeps its speed, for the bounce.
      if (!softness && gap > 0 && former === 0) continue;
      let error = pointSpeedOf(constraint, row, linear, 0);
      let impulse = former;
      if (gap > 0) {
        error += gap;
      } else if (softness) {
        const bias = max((max(gap, -MAX_GAIN) * softness.gapShare) >> 30, -softness.mostBias);
        error = ((clamp(error, -MAX_GAIN, MAX_GAIN) * softness.speedShare + (ONE >> 1)) >> 30) + bias;
        impulse -= (former * softness.leak) >> 30;
      }
      impulse = clamp(impulse + correctionFor(row, error), 0, MAX_GAIN);
      load += impulse;
      if (softness && impulse > 0) row.hasPushed = true;
      if (impulse === former) continue;
      row.impulse = impulse;
      changes |= abs(impulse - former);
      let part = partOf(impulse - former, constraint.firstShare);
      addMultiple(first.spin, row.firstArm, part);
      firstSum += part;
      linear += part << FINE_BITS;
      if (constraint.secondShare) {
        part = partOf(impulse - former, constraint.secondShare);
        addMultiple(second.spin, row.secondArm, part);
        secondSum -= part;
        linear += part << FINE_BITS;
      }
      if (changes > HARD_BLOW) limitSpeeds(constraint);
    }
    if (changes < BLOW) break;
  }
  if (firstSum) addMultiple(first, constraint.rowAt(0), firstSum);
  if (secondSum) addMultiple(second, constraint.rowAt(0), secondSum);
  return load;
}

function wantedImpulse(constraint: Constraint, row: Row): i64 {
  return clamp(row.impulse + correctionFor(row, speedOf(constraint, row, 0)), -MAX_GAIN, MAX_GAIN);
}

function solveFriction(constraint: Constraint, load: i64): void {
  const count = constraint.count;
  const limit = min(scale(load, constraint.friction), MAX_GAIN);
  if (count > 1) {
    const twist = constraint.rowAt(count + 2);
    setImpulse(constraint, twist, limit ? clamp(wantedImpulse(constraint, twist), -limit, limit) : 0);
  }
  const first = constraint.rowAt(count);
  const second = constraint.rowAt(count + 1);
  let along = limit ? wantedImpulse(constraint, first) : 0;
  let across = limit ? wantedImpulse(constraint, second) : 0;
  if (abs(along) + abs(across) > limit) {
    sliding.set(along, across, 0);
    if (sliding.setDirection(sliding) > limit) {
      along = roundProduct(sliding.x * limit);
      across = roundProduct(sliding.y * limit);
    }
  }
  setImpulse(constraint, first, along);
  setImpulse(constraint, second, across);
}

/** After a substep's move. */
export function relaxContact(constraint: Constraint, isBackward: bool): void {
  const linear = linearSpeedOf(constraint, MOVED);
  for (let index = 0; index < constraint.count; index++) {
    const row = constraint.rowAt(index);
    row.gap += pointSpeedOf(constraint, row, linear, MOVED);
  }
  solveFriction(constraint, solvePoints(constraint, null, isBackward));
}
