// Rewrites a level in other axes. Only signs and order change, so nothing is rounded.
import type { BodySettings, Motion, RotationLike, Shape, VectorLike } from 'surefoot';
import type { Level } from './fairground.js';
import type { Quaternion } from './poses.js';
import { toPoints, toVec, type Vec } from './vectors.js';

interface AxisChange {
  point(value: Vec): Vec;
  /** An axis of rotation, which a mirror also reverses. */
  axis(value: Vec): Vec;
}

const zUpToYUp = ([x, y, z]: Vec): Vec => [x, z, -y];

export const TO_Y_UP: AxisChange = { point: zUpToYUp, axis: zUpToYUp };
export const MIRROR_X: AxisChange = { point: ([x, y, z]) => [-x, y, z], axis: ([x, y, z]) => [x, -y, -z] };

export function changeRotation(change: AxisChange, q: RotationLike): Quaternion {
  return [...change.axis(toVec(q)), 'w' in q ? q.w : q[3]];
}

const POINT_FIELDS = [
  'position',
  'center_of_mass',
  'linear',
  'offset',
  'surface_velocity',
  'launch',
  'velocity',
  'flow',
  'anchor',
  'to_anchor',
];
const AXIS_FIELDS = ['angular', 'axis'];

/** Changes whichever vectors and rotations the options have at their top level. */
function changeFields<Options extends object>(change: AxisChange, options: Options): Options {
  const entries = Object.entries(options).map(([name, value]) => {
    if (POINT_FIELDS.includes(name)) return [name, change.point(toVec(value))];
    if (AXIS_FIELDS.includes(name)) return [name, change.axis(toVec(value))];
    if (name === 'lock_axis' && value === 'y') return [name, change.point([0, 1, 0])[1] ? 'y' : 'z'];
    return [name, name === 'rotation' ? changeRotation(change, value) : value];
  });
  return Object.fromEntries(entries);
}

function changeShape(change: AxisChange, shape: Shape): Shape {
  switch (shape.type) {
    case 'box':
      return { ...shape, half_extents: change.point(toVec(shape.half_extents)).map(Math.abs) };
    case 'hull':
      return { ...shape, points: (shape.points as VectorLike[]).map((point) => change.point(toVec(point))) };
    case 'mesh':
      return { ...shape, vertices: toPoints(shape.vertices).flatMap(change.point) };
    case 'compound': {
      const children = shape.children.map((child) => ({ ...child, shape: changeShape(change, child.shape) }));
      return { ...shape, children: children.map((child) => changeFields(change, child)) };
    }
    case 'heightfield':
      throw new Error('A heightfield has no exact twin, because its rows would run the other way.');
    default:
      return shape;
  }
}

function changeMotion(change: AxisChange, motion: Motion): Motion {
  if (motion.type !== 'path') return changeFields(change, motion);
  return { ...motion, points: motion.points.map((point) => changeFields(change, point)) };
}

/** For the options of a body or a character, or any part of them. */
export function changeSettings<Settings extends BodySettings>(change: AxisChange, settings: Settings): Settings {
  const { shape, motion, lift, water } = settings;
  return {
    ...changeFields(change, settings),
    ...(shape && { shape: changeShape(change, shape) }),
    ...(water && { water: changeFields(change, water) }),
    ...(motion && { motion: changeMotion(change, motion) }),
    ...(typeof lift?.exit === 'object' && { lift: { ...lift, exit: changeFields(change, lift.exit) } }),
  };
}

export function changeLevel(change: AxisChange, { bodies, characters }: Level): Level {
  return {
    bodies: bodies.map((body) => changeSettings(change, body)),
    characters: characters.map((character) => changeFields(change, character)),
  };
}
