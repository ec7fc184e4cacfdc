// Rewrites a level in other axes. Only signs and order change, so nothing is rounded.
import type { Motion, RotationLike, Shape, VectorLike } from 'surefoot';
import type { Level } from './fairground.js';
import type { Quaternion } from './poses.js';
import { to_points, to_vec, type Vec } from './vectors.js';

export interface AxisChange {
  point(value: Vec): Vec;
  /** An axis of rotation, which a mirror also reverses. */
  axis(value: Vec): Vec;
}

const z_up_to_y_up = ([x, y, z]: Vec): Vec => [x, z, -y];

export const TO_Y_UP: AxisChange = { point: z_up_to_y_up, axis: z_up_to_y_up };
export const MIRROR_X: AxisChange = { point: ([x, y, z]) => [-x, y, z], axis: ([x, y, z]) => [x, -y, -z] };

export function change_rotation(change: AxisChange, q: RotationLike): Quaternion {
  return [...change.axis(to_vec(q)), 'w' in q ? q.w : q[3]];
}

const POINT_FIELDS = ['position', 'center_of_mass', 'linear', 'offset'];
const AXIS_FIELDS = ['angular', 'axis'];

/** Changes whichever vectors and rotations the options have at their top level. */
function change_fields<Options extends object>(change: AxisChange, options: Options): Options {
  const entries = Object.entries(options).map(([name, value]) => {
    if (POINT_FIELDS.includes(name)) return [name, change.point(to_vec(value))];
    if (AXIS_FIELDS.includes(name)) return [name, change.axis(to_vec(value))];
    return [name, name === 'rotation' ? change_rotation(change, value) : value];
  });
  return Object.fromEntries(entries);
}

function change_shape(change: AxisChange, shape: Shape): Shape {
  switch (shape.type) {
    case 'box':
      return { ...shape, half_extents: change.point(to_vec(shape.half_extents)).map(Math.abs) };
    case 'hull':
      return { ...shape, points: (shape.points as VectorLike[]).map((point) => change.point(to_vec(point))) };
    case 'mesh':
      return { ...shape, vertices: to_points(shape.vertices).flatMap(change.point) };
    case 'compound': {
      const children = shape.children.map((child) => ({ ...child, shape: change_shape(change, child.shape) }));
      return { ...shape, children: children.map((child) => change_fields(change, child)) };
    }
    case 'heightfield':
      throw new Error('A heightfield has no exact twin, because its rows would run the other way.');
    default:
      return shape;
  }
}

function change_motion(change: AxisChange, motion: Motion): Motion {
  if (motion.type !== 'path') return change_fields(change, motion);
  return { ...motion, points: motion.points.map((point) => change_fields(change, point)) };
}

export function change_level(change: AxisChange, { bodies, characters }: Level): Level {
  return {
    bodies: bodies.map((body) => ({
      ...change_fields(change, body),
      shape: change_shape(change, body.shape),
      ...(body.motion && { motion: change_motion(change, body.motion) }),
    })),
    characters: characters.map((character) => change_fields(change, character)),
  };
}
