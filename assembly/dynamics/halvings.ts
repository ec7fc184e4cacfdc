import { clamp, METRE } from '../math/fixed';
import { leaderOf, NOMINAL_GRAVITY } from './islands';
import { JOINT_IMPULSE_BYTES, JointState, MAX_JOINT_IMPULSE } from './joint';
import { addJointRows } from './joint-rows';
import { props } from './prop';
import { zoomed } from './row';
import { MAX_GAIN, Speeds } from './speeds';
import { Constraint, ConstraintKind, Step } from './step';

// A constraint gives by about as much as its impulse, which is a speed of its lighter body, covers in a substep. That
// is too much for a crate on a matchbox, a tower of dice or a wrecking ball on a chain. Substeps that are half as long
// make it four times as stiff. So each island has its substeps halved as often as its load asks, and its size allows.

export const MOST_HALVINGS: i64 = 6;
/** A constraint may give by this (4 mm), and a contact by no more than this many bits less than its props' least extent. */
const MOST_GIVE: i64 = METRE >> 8;
const GIVE_BITS: i64 = 5;
const LEAST_GIVE: i64 = METRE >> 13;
/** An island's work doubles with each halving, and stays under this. A contact counts for one. */
const MOST_WORK: i64 = 512;
const JOINT_WORK: i64 = 8;
/** A load counts up to this many times its island's weight. A mover that pinches would ask for ever more. */
const MOST_WEIGHTS: i64 = 4;
/** A greater ratio of masses asks for no more halvings than this one. */
const MOST_MASS_RATIO: i64 = 1 << 20;
/** Halvings are kept with this many fraction bits, which count down the steps since the load last asked for so many. */
export const LASTING_BITS: i64 = 5;

/** Of the last step, for an unhalved substep. A heavy prop that is about to come down on a light one counts already. */
function loadOf(step: Step, constraint: Constraint): i64 {
  const prop = constraint.prop;
  const otherProp = constraint.otherProp;
  let impulse: i64 = 0;
  if (constraint.kind === ConstraintKind.Joint) {
    const impulses = changetype<JointState>(constraint.source).work.impulses;
    for (let at: usize = 0; at < JOINT_IMPULSE_BYTES; at += 8) impulse = max(impulse, abs(load<i64>(impulses + at)));
  } else {
    for (let index = 0; index < constraint.count; index++) impulse += constraint.rowAt(index).impulse;
  }
  impulse <<= prop.stepHalvings >> LASTING_BITS;
  if (!otherProp || constraint.firstShare === constraint.secondShare || constraint.kind === ConstraintKind.Joint)
    return impulse;
  const heavier = constraint.firstShare < constraint.secondShare ? prop : otherProp;
  const fall = (heavier === prop ? -1 : 1) * heavier.fall.along(constraint.normal);
  return max(impulse, (fall / step.substepRate) * min(heavier.stepKilograms / constraint.kilograms, MOST_MASS_RATIO));
}

/** An island's `strain` is the most that any constraint would give by with no halving, over what it may. */
function measureStrain(step: Step, constraint: Constraint): void {
  const prop = constraint.prop;
  const otherProp = constraint.otherProp;
  const leader = leaderOf(prop);
  const isJoint = constraint.kind === ConstraintKind.Joint;
  leader.islandWork += isJoint ? JOINT_WORK : 1;
  const extent = min(prop.leastExtent, (otherProp ? otherProp : prop).leastExtent);
  const give = isJoint ? MOST_GIVE : clamp(extent >> GIVE_BITS, LEAST_GIVE, MOST_GIVE);
  const borne = give * step.substepRate;
  const impulse = loadOf(step, constraint);
  if (impulse <= borne) return;
  const weights = MOST_WEIGHTS * min(leader.islandKilograms / constraint.kilograms, MOST_MASS_RATIO);
  leader.strain = max(leader.strain, min(impulse, (weights * NOMINAL_GRAVITY * METRE) / step.substepRate) / borne + 1);
}

/** With the step's islands: sets each leader's `islandHalvings`, and returns a bit for each number that is in use. */
export function chooseHalvings(step: Step): i32 {
  let used = 0;
  for (let index = 0; index < step.constraints.count; index++)
    if (step.constraints.at(index).kind <= ConstraintKind.Joint) measureStrain(step, step.constraints.at(index));
  for (let index = 0; index < props.count; index++) {
    const leader = props.at(index);
    if (!leader.isActive || leader.link !== leader) continue;
    const wanted = (65 - clz(max<i64>(leader.strain, 1) - 1)) >> 1;
    const allowed = max<i64>(min(clz(leader.islandWork) - clz(MOST_WORK - 1), MOST_HALVINGS), 0);
    const lasting = max(((wanted + 1) << LASTING_BITS) - 1, leader.islandHalvings - 1);
    leader.islandHalvings = min(lasting, ((allowed + 1) << LASTING_BITS) - 1);
    used |= 1 << (<i32>(leader.islandHalvings >> LASTING_BITS));
  }
  return used;
}

/** Its rows were made for an unhalved substep, and with the impulses of the last step's. */
function adaptRows(step: Step, constraint: Constraint): void {
  const halvings = step.halvings;
  const change = (constraint.prop.stepHalvings >> LASTING_BITS) - halvings;
  if (constraint.kind === ConstraintKind.Joint) {
    const impulses = changetype<JointState>(constraint.source).work.impulses;
    for (let at = impulses; at < impulses + JOINT_IMPULSE_BYTES; at += 8)
      store<i64>(at, clamp(zoomed(load<i64>(at), change), -MAX_JOINT_IMPULSE, MAX_JOINT_IMPULSE));
    addJointRows(step, constraint);
  } else if (constraint.kind === ConstraintKind.Contact) {
    for (let index = 0; (halvings | change) !== 0 && index < constraint.contactRowCount; index++) {
      const row = constraint.rowAt(index);
      row.gap <<= halvings;
      row.impulse = clamp(zoomed(row.impulse, change), -MAX_GAIN, MAX_GAIN);
    }
  } else {
    const row = constraint.boundedRowAt(0);
    row.gap <<= halvings;
    row.impulse >>= halvings;
    if (constraint.kind === ConstraintKind.Rider) {
      step.movers.push(changetype<Speeds>(constraint.second));
    } else if (constraint.strength < MAX_GAIN) {
      row.high -= constraint.strength - (constraint.strength >> halvings);
      constraint.strength >>= halvings;
    }
  }
}

/** Lists the constraints and the movers of the islands that have the step's present `halvings`. */
export function gatherBatch(step: Step): void {
  step.batch.count = step.movers.count = 0;
  for (let index = 0; index < step.constraints.count; index++) {
    const constraint = step.constraints.at(index);
    if (leaderOf(constraint.prop).islandHalvings >> LASTING_BITS !== step.halvings) continue;
    adaptRows(step, constraint);
    step.batch.push(constraint);
  }
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    if (!prop.isActive || leaderOf(prop).islandHalvings >> LASTING_BITS !== step.halvings) continue;
    prop.stepHalvings = leaderOf(prop).islandHalvings;
    step.movers.push(prop.speeds);
  }
}
