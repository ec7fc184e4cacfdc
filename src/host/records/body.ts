import {
  BODY_LAST_TARGET,
  BODY_LAST_TARGET_ROTATION,
  BODY_POLICIES,
  BODY_POSE,
  BodyLayout,
  LiftPhase,
  LiftStart,
  METRE,
  MotionKind,
  PoliciesLayout,
  PoseLayout,
  PropStateLayout,
} from '../../generated/layout.js';
import { rotate, subtract } from '../../math/vectors.js';
import type { LiftState, RenderPose, Rotation, Vector } from '../../types.js';
import { giveRotation, giveVector } from '../encoding/vectors.js';
import { writeVector } from '../fixed.js';
import type { Link } from '../link.js';
import { findRecord } from './memory.js';
import { checkAlpha, givePose } from './render-pose.js';

// A `record` is a body's address in the core, with every command applied. Answers are in the user's units and axes.

const ORIGIN = BODY_POSE + PoseLayout.originX;

function policy(link: Link, record: number, offset: number): number {
  return link.field(record, BODY_POLICIES + offset);
}

/** A `MotionKind`. No queued command changes it. */
export function motionOf(link: Link, record: number): number {
  return link.field(record, BodyLayout.motion);
}

/** Zero with no parent. */
export function parentIdOf(link: Link, record: number): number {
  return policy(link, record, PoliciesLayout.parentId);
}

/** Whether only a teleport can move it. */
export function isStill(link: Link, record: number): boolean {
  return motionOf(link, record) === MotionKind.Static && parentIdOf(link, record) === 0;
}

export function isWater(link: Link, record: number): boolean {
  return policy(link, record, PoliciesLayout.isWater) !== 0;
}

export function isClimbable(link: Link, record: number): boolean {
  return policy(link, record, PoliciesLayout.isClimbable) !== 0;
}

export function isTrigger(link: Link, record: number): boolean {
  return policy(link, record, PoliciesLayout.isTrigger) !== 0;
}

export function isHeld(link: Link, record: number): boolean {
  return link.bytes[record + BodyLayout.isHeld] !== 0;
}

/** Where the last `move_to` put the origin of a body that has fallen behind its targets, in the core's axes. */
export function missedTargetOf(link: Link, record: number): Vector | undefined {
  const { words } = link;
  const rotation = giveRotation(undefined, words, (record + BODY_LAST_TARGET_ROTATION) >>> 2, false);
  if (Object.values(rotation).every((part) => part === 0)) return undefined;
  const vectorAt = (offset: number): Vector => giveVector(undefined, words, (record + offset) >>> 2, METRE, false);
  return subtract(vectorAt(BODY_LAST_TARGET), rotate(rotation, vectorAt(BodyLayout.centerOfMassX)));
}

/** `undefined` if the body is not a lift. */
export function liftStateOf(link: Link, record: number): LiftState | undefined {
  if (policy(link, record, PoliciesLayout.liftStart) === LiftStart.None) return undefined;
  const phase = policy(link, record, PoliciesLayout.liftPhase);
  if (phase === LiftPhase.Waiting) return 'waiting';
  return phase === LiftPhase.Arrived ? 'arrived' : 'running';
}

export function positionOf<Out extends Vector>(link: Link, record: number, out: Out | undefined): Out {
  return giveVector(out, link.words, (record + ORIGIN) >>> 2, METRE, link.isYUp);
}

export function rotationOf<Out extends Rotation>(link: Link, record: number, out: Out | undefined): Out {
  return giveRotation(out, link.words, (record + BodyLayout.rotationX) >>> 2, link.isYUp);
}

/** `point` is in the core's axes. */
export function velocityAt<Out extends Vector>(link: Link, record: number, point: Vector, out: Out | undefined): Out {
  writeVector(link.words, link.answer, point, METRE);
  link.core.pointVelocity(record);
  return giveVector(out, link.words, link.answer, METRE, link.isYUp);
}

/** Of its centre of mass, or about it. */
export function velocityOf<Out extends Vector>(
  link: Link,
  record: number,
  isAngular: boolean,
  out: Out | undefined,
): Out {
  link.core.bodyVelocity(record, Number(isAngular));
  return giveVector(out, link.words, link.answer, METRE, link.isYUp);
}

export function isDynamic(link: Link, record: number): boolean {
  return link.field(record, BodyLayout.prop) !== 0;
}

/** False for a body that is no prop. */
export function isAsleep(link: Link, record: number): boolean {
  const prop = link.field(record, BodyLayout.prop);
  return prop !== 0 && link.field(prop, PropStateLayout.isAsleep) !== 0;
}

/** From the world to the body's space, or back. `point` is in the core's axes. */
export function convertPoint<Out extends Vector>(
  link: Link,
  record: number,
  point: Vector,
  isToWorld: boolean,
  out: Out | undefined,
): Out {
  writeVector(link.words, link.answer, point, METRE);
  link.core.convertPoint(record, Number(isToWorld));
  return giveVector(out, link.words, link.answer, METRE, link.isYUp);
}

export function renderPoseOf<Out extends RenderPose>(
  link: Link,
  record: number,
  alpha: number,
  out: Out | undefined,
): Out {
  link.core.bodyRenderPose(record, checkAlpha(alpha));
  return givePose(out, link, link.isYUp);
}

/** In the space of another body, or of the world for zero, and in the core's axes. By default in its parent's. */
export function poseIn(link: Link, record: number, parentId: number = parentIdOf(link, record)): RenderPose {
  link.core.poseIn(record, findRecord(link, 'body', parentId));
  return givePose<RenderPose>(undefined, link, false);
}
