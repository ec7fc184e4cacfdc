// Turns a shape description into convex pieces, in the shape's own space.
import type { HeightfieldShape, Shape, VectorLike } from 'surefoot';
import { type Bounds, bounds_of, corners_of } from './bounds.js';
import {
  point_to_box,
  point_to_cylinder,
  type Segment,
  segment_to_convex,
  segment_to_segment,
  segment_to_triangle,
  type Triangle,
} from './distances.js';
import { has_area, hull_distance } from './hull.js';
import { type Pose, to_local, to_pose, to_world } from './poses.js';
import { add_scaled, scale, to_points, to_vec, type Vec, Y, Z } from './vectors.js';

export type UpAxis = 'z' | 'y';

export interface Piece {
  bounds: Bounds;
  /** The least signed distance of any point of the segment. */
  distance(segment: Segment): number;
}

export const up_vector = (up: UpAxis): Vec => (up === 'z' ? Z : Y);

const centred = (half_extents: Vec): Bounds => ({ low: scale(half_extents, -1), high: half_extents });

export function mesh_triangles(vertices: ArrayLike<number>, indices: ArrayLike<number>): Triangle[] {
  const points = to_points(vertices);
  return to_points(indices)
    .map(([a, b, c]): Triangle => [points[a], points[b], points[c]])
    .filter(has_area);
}

/** Each cell is split along the diagonal from its first sample. */
function heightfield_triangles({ heights, columns, spacing, holes = [] }: HeightfieldShape, up: UpAxis): Triangle[] {
  const [column_spacing, row_spacing] = typeof spacing === 'number' ? [spacing, spacing] : spacing;
  const open = new Set(Array.from(holes));
  const sample = (row: number, column: number): Vec => {
    const [x, along, height] = [column * column_spacing, row * row_spacing, heights[row * columns + column]];
    return up === 'z' ? [x, along, height] : [x, height, along];
  };
  const triangles: Triangle[] = [];
  for (let row = 0; row < heights.length / columns - 1; row++) {
    for (let column = 0; column < columns - 1; column++) {
      if (open.has(row * (columns - 1) + column)) continue;
      const [first, opposite] = [sample(row, column), sample(row + 1, column + 1)];
      triangles.push([first, sample(row, column + 1), opposite], [first, opposite, sample(row + 1, column)]);
    }
  }
  return triangles;
}

function triangle_piece(triangle: Triangle): Piece {
  return { bounds: bounds_of(triangle), distance: (segment) => segment_to_triangle(segment, triangle) };
}

function convex_piece(half_extents: Vec, signed_distance: (point: Vec) => number): Piece {
  return { bounds: centred(half_extents), distance: (segment) => segment_to_convex(segment, signed_distance) };
}

function capsule_piece(radius: number, half_height: number, axis: Vec): Piece {
  const [bottom, top] = [scale(axis, -half_height), scale(axis, half_height)];
  return {
    bounds: centred(add_scaled([radius, radius, radius], axis, half_height)),
    distance: ([p, q]) => segment_to_segment(p, q, bottom, top) - radius,
  };
}

function hull_piece(given: readonly VectorLike[] | ArrayLike<number>): Piece {
  const is_flat = typeof given[0] === 'number';
  const points = is_flat ? to_points(given as ArrayLike<number>) : (given as VectorLike[]).map(to_vec);
  return { bounds: bounds_of(points), distance: hull_distance(points) };
}

function placed(piece: Piece, pose: Pose): Piece {
  return {
    bounds: bounds_of(corners_of(piece.bounds).map((corner) => to_world(pose, corner))),
    distance: ([p, q]) => piece.distance([to_local(pose, p), to_local(pose, q)]),
  };
}

export function pieces_of(shape: Shape, up: UpAxis): Piece[] {
  const axis = up_vector(up);
  switch (shape.type) {
    case 'box': {
      const half_extents = to_vec(shape.half_extents);
      return [convex_piece(half_extents, (point) => point_to_box(point, half_extents))];
    }
    case 'sphere':
      return [capsule_piece(shape.radius, 0, axis)];
    case 'capsule':
      return [capsule_piece(shape.radius, shape.half_height, axis)];
    case 'cylinder': {
      const { radius, half_height } = shape;
      const half_extents = add_scaled([radius, radius, radius], axis, half_height - radius);
      return [convex_piece(half_extents, (point) => point_to_cylinder(point, axis, radius, half_height))];
    }
    case 'hull':
      return [hull_piece(shape.points)];
    case 'mesh':
      return mesh_triangles(shape.vertices, shape.indices).map(triangle_piece);
    case 'heightfield':
      return heightfield_triangles(shape, up).map(triangle_piece);
    case 'compound':
      return shape.children.flatMap((child) => {
        const pose = to_pose(child.position, child.rotation);
        return pieces_of(child.shape, up).map((piece) => placed(piece, pose));
      });
  }
}
