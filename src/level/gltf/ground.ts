import type { Body } from '../../api/body.js';
import type { LevelBody } from '../../api/level-types.js';
import type { World } from '../../api/world.js';
import { compose, type Matrix, multiply } from '../../math/matrix.js';
import type { Shape } from '../../types.js';
import type { MeshShape } from '../types.js';
import { boundsOf } from './fit.js';
import { movePoint, toList } from './frames.js';

/** Of a box whose corner number has a bit for each axis, wound outwards. */
const BOX_FACES = [
  0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
];

/** As a `ShapeMaker` gives it. */
export function boundsOfSolid(shape: Shape, up: number): { center: number[]; half: number[] } {
  if (shape.type === 'hull') return boundsOf({ vertices: Float64Array.from((shape.points as number[][]).flat()) });
  const center = [0, 0, 0];
  if (shape.type === 'box') return { center, half: shape.half_extents as number[] };
  const { radius, half_height = 0 } = shape as { radius: number; half_height?: number };
  const height = half_height + (shape.type === 'cylinder' ? 0 : radius);
  return { center, half: center.map((_, axis) => (axis === up ? height : radius)) };
}

/** Triangles on which to look for a place to start. A solid counts as the box around it. */
export function groundOf(world: World, bodies: readonly LevelBody[]): MeshShape {
  const vertices: number[] = [];
  const indices: number[] = [];
  function add(shape: Shape, frame: Matrix): void {
    const first = vertices.length / 3;
    if (shape.type === 'compound') {
      for (const child of shape.children)
        add(child.shape, multiply(frame, compose(child.position as number[], child.rotation as number[])));
    } else if (shape.type === 'mesh') {
      const from = shape.vertices;
      for (let at = 0; at < from.length; at += 3)
        vertices.push(...movePoint(frame, [from[at], from[at + 1], from[at + 2]]));
      for (let at = 0; at < shape.indices.length; at++) indices.push(first + shape.indices[at]);
    } else {
      const { center, half } = boundsOfSolid(shape, world.up === 'y' ? 1 : 2);
      for (let corner = 0; corner < 8; corner++)
        vertices.push(
          ...movePoint(
            frame,
            half.map((size, axis) => center[axis] + ((corner >> axis) & 1 ? size : -size)),
          ),
        );
      indices.push(...BOX_FACES.map((corner) => first + corner));
    }
  }
  for (const { id, options } of bodies) {
    const body = world.get_body(id) as Body;
    const { x, y, z, w } = body.get_rotation();
    add(options.shape, compose(toList(body.get_position()), [x, y, z, w]));
  }
  return { type: 'mesh', vertices: Float64Array.from(vertices), indices: Uint32Array.from(indices) };
}
