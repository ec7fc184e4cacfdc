import { DEBUG } from '../base/debug';
import { Block, element, List } from '../base/storage';
import { Body } from '../body/body';
import { tickRate } from '../body/clock';
import { poseAt } from '../body/delta';
import { divide, METRE, ONE } from '../math/fixed';
import { IDENTITY, Pose } from '../math/pose';
import { Vector } from '../math/vector';
import { activePropOf, Prop } from './prop';
import { BoundedRow, Coupling, Row, Softness } from './row';
import { SPEEDS_BYTES, Speeds } from './speeds';

// A step finds contacts once, and then solves them in substeps. A tick is one step, or several at a low tick rate.

const LEAST_STEP_RATE: i64 = 45;
const LEAST_SUBSTEP_RATE: i64 = 240;

/** Shapes this near (2 cm) have a contact, and so have those that may meet within the step. */
export const CONTACT_MARGIN: i64 = METRE / 50;

export enum ConstraintKind {
  Contact,
  Joint,
  /** Between a prop and a character that it touches. The other body is the character's carrier. */
  Capsule,
  /** Between a prop and the weight of a character on it. */
  Rider,
}

/** Its rows follow it: `Row` records for a contact, and else `BoundedRow` records. */
@unmanaged
export class Constraint extends Coupling {
  /** In the world: the way that it pushes the prop, and where. */
  normalX: i64;
  normalY: i64;
  normalZ: i64;
  pointX: i64;
  pointY: i64;
  pointZ: i64;
  /** Of a contact with what the solver does not move: how far the prop goes, in the world, before they meet. */
  leadX: i64;
  leadY: i64;
  leadZ: i64;
  /** Of a contact, a unit value. */
  friction: i64;
  /** Of a contact: its points' mean distance from their middle. */
  spread: i64;
  /** Of a capsule: the impulse that it can give in every substep. */
  strength: i64;
  /** Once it is solved: its impulse in an unhalved substep, in newton-seconds, and how far it has been forced in. */
  force: i64;
  depth: i64;
  kind: ConstraintKind;
  /** Of its rows, apart from those of friction. */
  count: i32;
  prop: Prop;
  /** Null for the world. */
  other: Body | null;
  /** The same, if the solver moves it. */
  otherProp: Prop | null;
  /** Its `Contact` or its `Joint`. */
  source: usize;
  /** Of a contact: if it may bounce or give a `hit`, how fast each of its new points closes. */
  firstApproach: i64;
  secondApproach: i64;
  thirdApproach: i64;
  fourthApproach: i64;

  @inline get normal(): Vector {
    return Vector.inside(this, offsetof<Constraint>('normalX'));
  }

  @inline get point(): Vector {
    return Vector.inside(this, offsetof<Constraint>('pointX'));
  }

  @inline get lead(): Vector {
    return Vector.inside(this, offsetof<Constraint>('leadX'));
  }

  /** Of a contact, with those of friction. */
  @inline get contactRowCount(): i32 {
    return this.count + (this.count > 1 ? 3 : 2);
  }

  @inline rowAt(index: i32): Row {
    return element<Row>(changetype<usize>(this) + offsetof<Constraint>(), index);
  }

  @inline boundedRowAt(index: i32): BoundedRow {
    return element<BoundedRow>(changetype<usize>(this) + offsetof<Constraint>(), index);
  }

  @inline approachAt(index: i32): i64 {
    return load<i64>(changetype<usize>(this) + <usize>index * 8, offsetof<Constraint>('firstApproach'));
  }

  @inline setApproach(index: i32, speed: i64): void {
    store<i64>(changetype<usize>(this) + <usize>index * 8, speed, offsetof<Constraint>('firstApproach'));
  }
}

/** The context of one step. It starts with the memory of its constraints. */
@unmanaged
export class Step extends Block {
  /** The moments of the tick between which it runs. */
  from: i64;
  to: i64;
  /** Steps in a tick, steps in a second, substeps in a step, and substeps in a second. */
  count: i64;
  rate: i64;
  substeps: i64;
  substepRate: i64;
  /** Since the world began. */
  substepsBefore: i64;
  /** How often the substeps are halved, for the islands that are being solved, and their movers and constraints. */
  halvings: i64;
  movers: List<Speeds>;
  batch: List<Constraint>;
  next: usize;
  /** In the order in which they are solved: joints and characters, contacts between props, and the other contacts. */
  constraints: List<Constraint>;
  /** Those last ones, until all are found. They have the last word, so that a load does not press a prop into a wall. */
  fixedContacts: List<Constraint>;
  propSoftness: Softness;
  fixedSoftness: Softness;
  jointSoftness: Softness;
  /** A prop that slept must wake, or one that is struck must look further, so the tick must begin again. */
  hasStirred: bool;
  hasBounces: bool;

  begin(tick: i64, index: i64): void {
    this.substepsBefore = (tick * this.count + index) * this.substeps;
    this.from = (ONE * index) / this.count;
    this.to = (ONE * (index + 1)) / this.count;
    this.next = this.start;
    this.constraints.count = 0;
    this.fixedContacts.count = 0;
    this.hasBounces = false;
  }

  /** Also for the solver to undo, with zero. */
  halve(halvings: i64): void {
    this.substeps = (this.substeps >> this.halvings) << halvings;
    this.substepRate = this.substeps * this.rate;
    this.halvings = halvings;
  }

  take(bytes: usize): usize {
    const at = this.next;
    this.next += bytes;
    if (DEBUG) assert(this.next <= this.start + this.capacity, 'No room was made for a constraint');
    return at;
  }

  /** The caller lists it, and fills its rows. */
  newConstraint(kind: ConstraintKind, prop: Prop, other: Body | null, rowBytes: usize): Constraint {
    const constraint = changetype<Constraint>(this.take(offsetof<Constraint>() + rowBytes));
    const otherProp = activePropOf(other);
    constraint.kind = kind;
    constraint.prop = prop;
    constraint.other = other;
    constraint.otherProp = otherProp;
    constraint.first = changetype<usize>(prop.speeds);
    constraint.second = otherProp ? changetype<usize>(otherProp.speeds) : 0;
    constraint.setMasses(prop.stepKilograms, otherProp ? otherProp.stepKilograms : 0);
    return constraint;
  }

  /** How far a velocity goes in this step. */
  setTravel(out: Vector, velocity: Vector): void {
    setQuotient(out, velocity, this.rate);
  }

  stir(prop: Prop): void {
    prop.isStirred = true;
    this.hasStirred = true;
  }
}

export function setQuotient(out: Vector, source: Vector, divisor: i64): void {
  out.set(divide(source.x, divisor), divide(source.y, divisor), divide(source.z, divisor));
}

/** The pose of a body's shape at a moment of the tick; for one that the solver moves, where the step begins. */
export function poseOf(body: Body | null, time: i64): Pose {
  const prop = activePropOf(body);
  return prop ? prop.pose : body ? poseAt(body, time) : IDENTITY;
}

/** Hertz, and damping ratios. Stiffer contacts sag less under a stack, up to about a sixth of the substep rate. */
const PROP_FREQUENCY: i64 = 40 * METRE;
const PROP_DAMPING: i64 = 10 * METRE;
const FIXED_FREQUENCY: i64 = 60 * METRE;
const FIXED_DAMPING: i64 = 5 * METRE;
const JOINT_FREQUENCY: i64 = 60 * METRE;
const JOINT_DAMPING: i64 = 2 * METRE;
/** The speeds at which an overlap is pushed out, and at which a joint that is torn apart is pulled together. */
const PUSH_OUT_SPEED: i64 = 3 * METRE;
const PULL_BACK_SPEED: i64 = 32 * METRE;

const step = changetype<Step>(memory.data(offsetof<Step>(), 8));
step.movers = List.create<Speeds>();
step.batch = List.create<Constraint>();
step.constraints = List.create<Constraint>();
step.fixedContacts = List.create<Constraint>();
step.propSoftness = Softness.reserve();
step.fixedSoftness = Softness.reserve();
step.jointSoftness = Softness.reserve();

/** Once the props have moved, it has the constraints of the tick's last step. */
export function latestStep(): Step {
  return step;
}

export const MAX_JOINT_ROWS: i32 = 9;

/** The rows with which one character pushes props in a step. Other props pass as any mover does. */
export const MAX_TOUCHES: i32 = 8;

export function makeRoomForConstraints(props: i32, contacts: i32, joints: i32, characters: i32): void {
  const ofCharacters = characters * (MAX_TOUCHES + 1);
  const count = contacts + joints + ofCharacters;
  step.ensure(
    <usize>count * offsetof<Constraint>() +
      <usize>contacts * 7 * offsetof<Row>() +
      <usize>(joints * MAX_JOINT_ROWS + ofCharacters) * offsetof<BoundedRow>() +
      <usize>characters * SPEEDS_BYTES,
  );
  step.movers.makeRoom(props + characters);
  step.constraints.makeRoom(count);
  step.batch.makeRoom(count);
  step.fixedContacts.makeRoom(contacts);
  if (step.count) return;
  step.count = (LEAST_STEP_RATE + tickRate - 1) / tickRate;
  step.rate = step.count * tickRate;
  step.substeps = (LEAST_SUBSTEP_RATE + step.rate - 1) / step.rate;
  step.substepRate = step.substeps * step.rate;
  step.propSoftness.set(PROP_FREQUENCY, PROP_DAMPING, PUSH_OUT_SPEED, step.substepRate);
  step.fixedSoftness.set(FIXED_FREQUENCY, FIXED_DAMPING, PUSH_OUT_SPEED, step.substepRate);
  step.jointSoftness.set(JOINT_FREQUENCY, JOINT_DAMPING, PULL_BACK_SPEED, step.substepRate);
}
