// Turns a shape description into convex pieces, in the shape's own space.
import type { HeightfieldShape, Shape, VectorLike } from 'surefoot';
import { type Bounds, boundsOf } from './bounds.js';
import {
  boxDistance,
  cylinderDistance,
  type PointDistance,
  type SegmentDistance,
  segmentToConvex,
  segmentToSegment,
  type Triangle,
  triangleDistance,
} from './distances.js';
import { hasArea, hullDistance } from './hull.js';
import { type Pose, toLocal, toPose } from './poses.js';
import { addScaled, scale, toPoints, toVec, type Vec, Y, Z } from './vectors.js';

export type UpAxis = 'z' | 'y';

export interface Piece {
  bounds: Bounds;
  distance: SegmentDistance;
}

export const upVector = (up: UpAxis): Vec => (up === 'z' ? Z : Y);

const centred = (half_extents: Vec): Bounds => boundsOf([scale(half_extents, -1), half_extents]);

export function meshTriangles(vertices: ArrayLike<number>, indices: ArrayLike<number>): Triangle[] {
  const points = toPoints(vertices);
  return toPoints(indices)
    .map(([a, b, c]): Triangle => [points[a], points[b], points[c]])
    .filter(hasArea);
}

/** Each cell is split along the diagonal from its first sample. */
export function heightfieldTriangles(
  { heights, columns, spacing, holes = [] }: HeightfieldShape,
  up: UpAxis,
): Triangle[] {
  const [columnSpacing, rowSpacing] = typeof spacing === 'number' ? [spacing, spacing] : spacing;
  const open = new Set(Array.from(holes));
  const sample = (row: number, column: number): Vec => {
    const [x, along, height] = [column * columnSpacing, row * rowSpacing, heights[row * columns + column]];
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

function trianglePiece(triangle: Triangle): Piece {
  return { bounds: boundsOf(triangle), distance: triangleDistance(triangle) };
}

function convexPiece(half_extents: Vec, measure: PointDistance): Piece {
  return { bounds: centred(half_extents), distance: (segment, reach) => segmentToConvex(segment, measure, reach) };
}

function capsulePiece(radius: number, half_height: number, axis: Vec): Piece {
  const [bottom, top] = [scale(axis, -half_height), scale(axis, half_height)];
  return {
    bounds: centred(addScaled([radius, radius, radius], axis, half_height)),
    distance: ([p, q]) => segmentToSegment(p, q, bottom, top) - radius,
  };
}

function hullPiece(given: readonly VectorLike[] | ArrayLike<number>): Piece {
  const isFlat = typeof given[0] === 'number';
  const points = isFlat ? toPoints(given as ArrayLike<number>) : (given as VectorLike[]).map(toVec);
  return { bounds: boundsOf(points), distance: hullDistance(points) };
}

function placed(piece: Piece, pose: Pose): Piece {
  return {
    bounds: piece.bounds.placed(pose),
    distance: ([p, q], reach) => piece.distance([toLocal(pose, p), toLocal(pose, q)], reach),
  };
}

export function piecesOf(shape: Shape, up: UpAxis): Piece[] {
  const axis = upVector(up);
  switch (shape.type) {
    case 'box': {
      const half_extents = toVec(shape.half_extents);
      return [convexPiece(half_extents, boxDistance(half_extents))];
    }
    case 'sphere':
      return [capsulePiece(shape.radius, 0, axis)];
    case 'capsule':
      return [capsulePiece(shape.radius, shape.half_height, axis)];
    case 'cylinder': {
      const { radius, half_height } = shape;
      const half_extents = addScaled([radius, radius, radius], axis, half_height - radius);
      return [convexPiece(half_extents, cylinderDistance(axis, radius, half_height))];
    }
    case 'hull':
      return [hullPiece(shape.points)];
    case 'mesh':
      return meshTriangles(shape.vertices, shape.indices).map(trianglePiece);
    case 'heightfield':
      return heightfieldTriangles(shape, up).map(trianglePiece);
    case 'compound':
      return shape.children.flatMap((child) => {
        const pose = toPose(child.position, child.rotation);
        return piecesOf(child.shape, up).map((piece) => placed(piece, pose));
      });
  }
}
