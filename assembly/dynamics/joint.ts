import { allocate, List } from '../base/storage';
import { Identified, placeOf } from '../base/table';
import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { isWithin, METRE, ONE } from '../math/fixed';
import { MAX_COORDINATE, MAX_FORCE, MAX_SPEED, UNLIMITED } from '../math/limits';
import { Vector } from '../math/vector';
import { Prop, propOf, props } from './prop';
import { Softness } from './row';
import { MAX_JOINT_ROWS } from './step';

export enum JointKind {
  Hinge,
  Slider,
  Ball,
  Rope,
}

export const MAX_JOINTS: i32 = 20_000;
/** A rope's length, a slider's limits, and an anchor's distance from a prop's centre of mass. */
export const MAX_JOINT_LENGTH: i64 = 1000 * METRE;
export const MAX_SPRING_FREQUENCY: i64 = 30 * METRE;
export const MAX_SPRING_DAMPING: i64 = 100 * METRE;
/** π, rounded up, as a length. */
export const MAX_HINGE_LIMIT: i64 = 52707179;
/** Stored impulses are those of rows that have not been zoomed. */
export const MAX_JOINT_IMPULSE: i64 = 0x1000_0000_0000;

/** What `configure` sets. Angles are in radians, and all amounts have the fraction bits of a length. */
@unmanaged
export class JointSettings extends Identified {
  /** Whether its two bodies collide with each other. */
  collides: u32;
  /** They are minus and plus `UNLIMITED` where there is none. A rope's length is its upper limit. */
  lowerLimit: i64;
  upperLimit: i64;
  motorSpeed: i64;
  /** Zero for no motor, and for no spring. */
  motorForce: i64;
  springFrequency: i64;
  springDamping: i64;
}

/** One end of a joint, in the space of its body's shape, or in the world. It starts with the anchor. */
@unmanaged
export class JointEnd extends Vector {
  axisX: i64;
  axisY: i64;
  axisZ: i64;
  /** At right angles to the axis. A hinge's angle is that between the two. */
  spokeX: i64;
  spokeY: i64;
  spokeZ: i64;

  @inline static reserve(): JointEnd {
    return changetype<JointEnd>(memory.data(offsetof<JointEnd>(), 8));
  }

  @inline get anchor(): Vector {
    return this;
  }

  @inline get axis(): Vector {
    return Vector.inside(this, offsetof<JointEnd>('axisX'));
  }

  @inline get spoke(): Vector {
    return Vector.inside(this, offsetof<JointEnd>('spokeX'));
  }
}

/** Two `JointEnd` records follow it, and then an i64 impulse for each row. All that is saved as it is. */
@unmanaged
export class JointState extends JointSettings {
  kind: i64;
  bodyId: u32;
  /** Zero for the world. */
  toId: u32;

  @inline endAt(index: i32): JointEnd {
    return changetype<JointEnd>(changetype<usize>(this) + offsetof<JointState>() + <usize>index * offsetof<JointEnd>());
  }

  @inline get impulses(): usize {
    return changetype<usize>(this.endAt(2));
  }

  @inline get work(): JointWork {
    return changetype<JointWork>(changetype<usize>(this) + JOINT_BYTES);
  }
}

export const JOINT_IMPULSE_BYTES: usize = <usize>MAX_JOINT_ROWS * 8;
export const JOINT_BYTES: usize = offsetof<JointState>() + 2 * offsetof<JointEnd>() + JOINT_IMPULSE_BYTES;

/** What a tick works on. It starts with the spring's softness, and the step's impulses follow it. */
@unmanaged
export class JointWork extends Softness {
  body: Body;
  to: Body | null;
  /** The next joint of each of the two, if it is a prop. */
  nextOfBody: JointState | null;
  nextOfTo: JointState | null;
  unused: u32;

  @inline get impulses(): usize {
    return changetype<usize>(this) + offsetof<JointWork>();
  }
}

/** In order of id. */
export const joints = List.create<JointState>();

/** One of zeros, which the caller lists. */
export function newJoint(): JointState {
  return allocate<JointState>(JOINT_BYTES + offsetof<JointWork>() + JOINT_IMPULSE_BYTES);
}

export function freeJoint(joint: JointState): void {
  joints.removeAt(placeOf(joints, joint.id));
  heap.free(changetype<usize>(joint));
}

export function isValidJointSettings(settings: JointSettings, kind: i64): bool {
  const most = kind === JointKind.Hinge ? MAX_HINGE_LIMIT : MAX_JOINT_LENGTH;
  const hasAxis = <i64>(kind <= JointKind.Slider);
  const isFree = settings.lowerLimit === -UNLIMITED;
  const hasSoundLimits = isFree
    ? kind === JointKind.Rope
      ? isWithin(settings.upperLimit, 0, most)
      : settings.upperLimit === UNLIMITED
    : hasAxis !== 0 &&
      isWithin(settings.lowerLimit, -most, most) &&
      isWithin(settings.upperLimit, settings.lowerLimit, most);
  return (
    <u64>kind <= <u64>JointKind.Rope &&
    settings.collides <= 1 &&
    hasSoundLimits &&
    isWithin(settings.motorSpeed, -MAX_SPEED * hasAxis, MAX_SPEED * hasAxis) &&
    isWithin(settings.motorForce, 0, MAX_FORCE * hasAxis) &&
    isWithin(settings.springFrequency, 0, MAX_SPRING_FREQUENCY * hasAxis) &&
    isWithin(settings.springDamping, 0, MAX_SPRING_DAMPING * hasAxis)
  );
}

/** Apart from the bodies that it names. */
export function isValidJointState(joint: JointState): bool {
  for (let index = 0; index < 2; index++) {
    const end = joint.endAt(index);
    if (!end.anchor.isWithin(4 * MAX_COORDINATE) || !end.axis.isWithin(ONE + 64) || !end.spoke.isWithin(ONE + 64))
      return false;
  }
  for (let at: usize = 0; at < JOINT_IMPULSE_BYTES; at += 8)
    if (!isWithin(load<i64>(joint.impulses + at), -MAX_JOINT_IMPULSE, MAX_JOINT_IMPULSE)) return false;
  return joint.bodyId !== joint.toId && isValidJointSettings(joint, joint.kind);
}

function chain(joint: JointState, body: Body | null): JointState | null {
  const prop = propOf(body);
  if (!prop) return null;
  const next = changetype<JointState | null>(prop.firstJoint);
  prop.firstJoint = changetype<usize>(joint);
  return next;
}

/** At the start of a tick: finds the joints' bodies, and lists each prop's joints. */
export function linkJoints(): void {
  for (let index = 0; index < props.count; index++) props.at(index).firstJoint = 0;
  for (let index = 0; index < joints.count; index++) {
    const joint = joints.at(index);
    const work = joint.work;
    work.body = changetype<Body>(bodies.find(joint.bodyId));
    work.to = bodies.find(joint.toId);
    work.nextOfBody = chain(joint, work.body);
    work.nextOfTo = chain(joint, work.to);
  }
}

/** Whether a prop is stopped by a solid body. */
export function collidesWith(prop: Prop, other: Body): bool {
  const otherProp = propOf(other);
  if ((other.presence & prop.mask) === 0 || other === prop.body || other.isOnProp) return false;
  if (otherProp && (prop.body.presence & otherProp.mask) === 0) return false;
  for (let joint = changetype<JointState | null>(prop.firstJoint); joint; ) {
    const isOwn = joint.bodyId === prop.id;
    if (!joint.collides && (isOwn ? joint.toId : joint.bodyId) === other.id) return false;
    joint = isOwn ? joint.work.nextOfBody : joint.work.nextOfTo;
  }
  return true;
}
