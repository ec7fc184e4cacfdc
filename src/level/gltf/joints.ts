import {
  MAX_FORCE,
  MAX_JOINT_LENGTH,
  MAX_SPIN,
  MAX_SPRING_DAMPING,
  MAX_SPRING_FREQUENCY,
  METRE,
} from '../../generated/layout.js';
import { SPEED_LIMIT } from '../../host/encoding/vectors.js';
import type { Matrix } from '../../math/matrix.js';
import { atan2 } from '../../math/trigonometry.js';
import { lengthOf } from '../../math/vectors.js';
import type { Note } from '../notes.js';
import type { JointEntry } from '../schema.js';
import type { GltfData } from './data.js';
import { columnOf, poseOf, relativeTo, rigidPart } from './frames.js';
import { type Freedoms, findKind, isLocked, type Range, toFreedoms } from './freedoms.js';
import type { NodePhysics } from './physics.js';
import type { PhysicsDrive } from './physics-schema.js';
import { clamp } from './props.js';

// Makes Surefoot's joints of those of the physics extensions.

/** One side of a joint. */
export interface End {
  /** From its node's space to the world's. */
  matrix: Matrix;
  /** Of its body. The world has none. */
  id?: number;
  isProp: boolean;
  mass?: number;
}

/** Metres or radians by which a joint may start off its mark with no note. */
const MISFIT = 0.005;
const LONGEST = MAX_JOINT_LENGTH / METRE;
const LEAST_FREQUENCY = 0.01;

/** How far the second frame is along each axis of the first, and how far it has turned about each. */
function measure(first: Matrix, second: Matrix): { linear: number[]; angular: number[] } {
  const { position, rotation } = poseOf(relativeTo(first, second));
  const sign = rotation[3] < 0 ? -1 : 1;
  return { linear: position, angular: [0, 1, 2].map((axis) => 2 * atan2(sign * rotation[axis], sign * rotation[3])) };
}

/** Surefoot's limits count from where the joint starts. */
function toLimits([lower, upper]: Range, start: number, isHinge: boolean, note: Note): number[] | undefined {
  const most = isHinge ? Math.PI : LONGEST;
  if (isLocked([lower, upper])) return [0, 0];
  if (isHinge ? upper - lower >= 2 * Math.PI - MISFIT : lower === -Infinity && upper === Infinity) return undefined;
  const limits = [lower - start, upper - start];
  if (isHinge && limits.some((limit) => Math.abs(limit) > most + MISFIT))
    note('These hinges turn at most half a turn from where they start');
  return limits.map((limit) => Math.min(Math.max(limit, -most), most));
}

/** A drive with a stiffness is a spring, and one with only damping is a motor. `mass` is what it moves, if known. */
function toDrive(drive: PhysicsDrive, start: number, mass: number | undefined, note: Note): object | undefined {
  const { stiffness, damping, velocityTarget, maxForce, mode } = drive;
  if (stiffness > 0) {
    const load = mode === 'acceleration' ? 1 : mass;
    if (load === undefined) return undefined;
    if (Math.abs(drive.positionTarget - start) > MISFIT || velocityTarget !== 0)
      note('The springs of these pull to where they start, and not to their targets');
    const rate = Math.sqrt(stiffness / load);
    const frequency = clamp(rate / (2 * Math.PI), LEAST_FREQUENCY, MAX_SPRING_FREQUENCY / METRE, 'frequency', note);
    return {
      spring: {
        frequency,
        damping: clamp(damping / (2 * load * rate), 0, MAX_SPRING_DAMPING / METRE, 'damping', note),
      },
    };
  }
  // At most what it gives when it is held still.
  const stall = mode === 'force' ? damping * Math.abs(velocityTarget) : Infinity;
  if (damping <= 0 || (velocityTarget === 0 && maxForce === undefined)) return undefined;
  const fastest = drive.type === 'angular' ? MAX_SPIN : SPEED_LIMIT;
  const max_force = Math.min(maxForce ?? Infinity, stall || Infinity, MAX_FORCE / METRE);
  return { motor: { speed: clamp(velocityTarget, -fastest, fastest, 'speed', note), max_force } };
}

function readSettings(data: GltfData, { library, joint, constraints, path }: NonNullable<NodePhysics['joint']>) {
  if (joint !== undefined) return data.pick(library.physicsJoints, 'physicsJoints', joint, path);
  return { limits: constraints.map((index) => data.pick(library.constraints, 'constraints', index, path)), drives: [] };
}

/** A limit is on where the second end is, as seen from the first. `fromFile` takes the file to the world. */
export function toJoint(
  data: GltfData,
  joint: NonNullable<NodePhysics['joint']>,
  [first, second]: readonly End[],
  fromFile: Matrix,
  note: Note,
): JointEntry | undefined {
  const { limits, drives } = readSettings(data, joint);
  // Any number of joints may share them.
  data.spend(100 * (limits.length + drives.length), joint.path);
  const scale = lengthOf(columnOf(fromFile, 0));
  const unscaled = toFreedoms(limits, joint.joint === undefined);
  const freedoms: Freedoms = {
    ...unscaled,
    linear: unscaled.linear.map(([lower, upper]) => [scale * lower, scale * upper]),
  };
  const kind = findKind(freedoms);
  if (!kind) {
    note('These joints are passed over, as they are no hinge, slider, ball or rope');
    return undefined;
  }
  if (!kind.isExact) note(`These joints have no equal, and are read as a ${kind.type}`);
  if (limits.some(({ stiffness = -1 }) => stiffness >= 0)) note('The soft limits of these joints are hard');

  const [from, to] = [rigidPart(first.matrix), rigidPart(second.matrix)];
  const start = measure(from, to);
  const isOff = (['linear', 'angular'] as const).some((way) =>
    freedoms[way].some((range, axis) => isLocked(range) && Math.abs(start[way][axis] - range[0]) > MISFIT),
  );
  if (isOff) note('These joints hold their bodies as they stand, and do not pull them into line');

  // The world cannot be the `body`, so then the ends change places, and the axis turns round.
  const isSwapped = second.id === undefined;
  const [body, other] = isSwapped ? [first, second] : [second, first];
  const common = {
    type: kind.type,
    body: body.id,
    to: other.id,
    collide: joint.enableCollision ?? false,
    anchor: to.slice(9),
  };
  const way = kind.type === 'hinge' ? 'angular' : kind.type === 'slider' ? 'linear' : undefined;
  const props = [first, second].filter(({ isProp }) => isProp);
  const mass = way === 'linear' && props.length === 1 ? props[0].mass : undefined;
  const driven = drives.map((drive) =>
    way === drive.type && drive.axis === kind.axis ? toDrive(drive, start[way][kind.axis], mass, note) : undefined,
  );
  if (driven.includes(undefined)) note('These joints have drives that are no motor or spring, and are passed over');

  if (freedoms.distance && kind.type === 'rope') {
    const [anchor, to_anchor] = (isSwapped ? [from, to] : [to, from]).map((frame) => frame.slice(9));
    return { ...common, anchor, to_anchor, length: Math.min(scale * freedoms.distance[1], LONGEST) } as JointEntry;
  }
  if (!way) return common as JointEntry;
  const axis = from.slice(3 * kind.axis, 3 * kind.axis + 3).map((part) => (isSwapped ? 0 - part : part));
  const range = toLimits(freedoms[way][kind.axis], start[way][kind.axis], way === 'angular', note);
  return Object.assign({ ...common, axis, limits: range }, ...driven);
}
