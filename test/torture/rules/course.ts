// Where bodies are between two ticks: the centre of mass goes straight in the parent's space, and the turn is even.
import { Bounds } from '../../support/bounds.js';
import {
  about,
  angleBetween,
  compose,
  inverse,
  isSamePose,
  type Pose,
  type Quaternion,
  rotate,
  toLocal,
  toWorld,
} from '../../support/poses.js';
import {
  add,
  distance,
  length,
  mix,
  normalize,
  scale,
  subtract,
  toVec,
  type Vec,
  X,
  Y,
  Z,
  ZERO,
} from '../../support/vectors.js';
import { type BodyView, boundsIn, type CharacterView, moved, withAxis } from '../../support/view.js';
import type { Witness } from '../../support/witness.js';

/** Metres: the step that finds which way a gap widens. */
export const PROBE = 1e-5;

function turnPartly(from: Quaternion, to: Quaternion, share: number): Quaternion {
  const [x, y, z, w] = compose(to, inverse(from));
  if (length([x, y, z]) === 0) return from;
  return compose(about(scale([x, y, z], w < 0 ? -1 : 1), share * angleBetween(from, to)), from);
}

/** One body's motion through one tick, in which time runs from 0 to 1. */
export class Course {
  readonly isMoving: boolean;
  /** Radians. */
  readonly angle: number;
  private readonly start: Vec;
  private readonly end: Vec;
  /** Metres that the centre of mass strays from a straight line, on its parent's arc. */
  private readonly stray: number;
  private sweep?: Bounds;

  constructor(
    readonly id: number,
    readonly from: BodyView,
    readonly to: BodyView,
    private readonly centreOfMass: Vec,
    readonly parent: Course | undefined,
  ) {
    this.isMoving = from !== to && !isSamePose(from.pose, to.pose);
    this.angle = this.isMoving ? angleBetween(from.pose.rotation, to.pose.rotation) : 0;
    this.start = toWorld(from.pose, centreOfMass);
    this.end = toWorld(to.pose, centreOfMass);
    this.stray = parent && this.isMoving ? parent.bulge(this.start, this.end, 0) : 0;
  }

  poseAt(time: number): Pose {
    const { parent, start, end } = this;
    if (!this.isMoving) return this.to.pose;
    const centre = parent
      ? toWorld(parent.poseAt(time), mix(toLocal(parent.from.pose, start), toLocal(parent.to.pose, end), time))
      : mix(start, end, time);
    const rotation = turnPartly(this.from.pose.rotation, this.to.pose.rotation, time);
    return { position: subtract(centre, rotate(rotation, this.centreOfMass)), rotation };
  }

  /** Where a point that began the tick on the body is at a time. */
  carry(point: Vec, time = 1): Vec {
    return this.isMoving
      ? toWorld(time === 1 ? this.to.pose : this.poseAt(time), toLocal(this.from.pose, point))
      : point;
  }

  /** The most metres that the body moves within `size` of a point. */
  travel(point: Vec, size: number): number {
    const arm = Math.max(distance(point, this.start), distance(point, this.end)) + size;
    return distance(this.start, this.end) + 4 * this.stray + this.angle * arm;
  }

  /** The most metres by which a point's travel, within `size` of one given, differs from that of the tick before. */
  joltSince(former: Course | undefined, point: Vec, size: number): number {
    if (!former) return this.travel(point, size);
    const [then, now] = [subtract(former.end, former.start), subtract(this.end, this.start)];
    return distance(then, now) + (this.angle + former.angle) * (distance(point, this.start) + size);
  }

  /** The most metres that the body's turn bends a straight way between two points, or one within `size` of it. */
  bulge(from: Vec, to: Vec, size: number): number {
    if (this.angle === 0) return this.stray;
    const [first, last] = [subtract(from, this.start), subtract(to, this.end)];
    const arm = Math.max(length(first), length(last)) + size;
    const slip = distance(toLocal(this.from.pose, from), toLocal(this.to.pose, to));
    return this.stray + (arm * this.angle ** 2) / 8 + (this.angle * Math.min(slip, 2 * arm)) / 4;
  }

  /** False if the body stays over `margin` from some bounds. */
  mayReach(around: Bounds, margin: number): boolean {
    if (!this.sweep) {
      const [first, last] = [boundsIn(this.from), boundsIn(this.to)];
      const bulge = this.stray + (last.farthestFrom(this.end) * this.angle ** 2) / 8;
      this.sweep = new Bounds();
      for (const corner of [first.low, first.high, last.low, last.high]) this.sweep.include(corner, bulge);
    }
    return this.sweep.isNear(around, margin);
  }

  /** The gap to a capsule at a time, or `reach` if that is less. */
  gapAt(time: number, { axis, radius }: CharacterView, reach: number): number {
    const pose = this.poseAt(time);
    return this.to.solid.distance([toLocal(pose, axis[0]), toLocal(pose, axis[1])], radius + reach) - radius;
  }

  /** The direction in which the gap to a capsule that touches the body widens fastest. */
  normalAt(time: number, capsule: CharacterView): Vec {
    const gap = this.gapAt(time, capsule, capsule.radius);
    const slope = (axis: Vec) => this.gapAt(time, moved(capsule, scale(axis, PROBE)), capsule.radius) - gap;
    return normalize([slope(X), slope(Y), slope(Z)]);
  }
}

export type Bodies = ReadonlyMap<number, BodyView>;

/** By id. A course that `former` has, and that has stood still since, is used again. */
export function coursesBetween(from: Bodies, to: Bodies, witness: Witness, former?: Map<number, Course>) {
  const courses = new Map<number, Course>();
  const find = (id: number): Course => {
    const [first, last, old] = [from.get(id) as BodyView, to.get(id) as BodyView, former?.get(id)];
    // A parent may have been removed since.
    const isStill = first === last && old?.from === last && old.to === last && !old.parent;
    let course = courses.get(id) ?? (isStill ? old : undefined);
    if (!course) {
      const parent = witness.world.get_body(id)?.get_parent();
      const centreOfMass = toVec(witness.bodySettings.get(id)?.center_of_mass ?? ZERO);
      course = new Course(id, first, last, centreOfMass, parent && find(parent.id));
    }
    courses.set(id, course);
    return course;
  };
  for (const id of to.keys()) find(id);
  return courses;
}

/** A capsule at a time, if nothing but its carrier moves it, and nothing but its frame turns it. */
export function carriedTo(time: number, capsule: CharacterView, carrier?: Course, frame?: Course): CharacterView {
  const [bottom, top] = capsule.axis;
  const along = frame ? subtract(frame.carry(top, time), frame.carry(bottom, time)) : subtract(top, bottom);
  const moved = carrier?.carry(bottom, time) ?? bottom;
  return withAxis(capsule, [moved, add(moved, along)]);
}
