import { IDENTITY, type Matrix } from '../../math/matrix.js';
import { cos, sin } from '../../math/trigonometry.js';
import { lengthOf } from '../../math/vectors.js';
import type { Shape } from '../../types.js';
import { frameAlong, type Placed } from './fit.js';
import { columnOf, toList, turnVector } from './frames.js';

/** A shape that a file gives by its sizes, about its node's origin. The round ones lie along Y. */
export type Implicit =
  | { type: 'box'; size: readonly number[] }
  /** A size that is left out is endless. */
  | { type: 'plane'; sizeX?: number; sizeZ?: number }
  /** `height` is between the middles of the ends. A sphere is a capsule with none. */
  | { type: 'capsule' | 'cylinder'; height: number; radiusTop: number; radiusBottom: number };

/** Shares by which scales may differ, and axes lean, in a shape that is still taken to be true. */
const ROUNDING = 1e-4;
/** Of a hull that stands for a round shape. With 32, its faces are within 0.5% of the radius. */
const SIDES = 32;
/** Metres to each side that an endless plane reaches. Its corners are then well within a shape's limit. */
export const PLANE_REACH: number = 5000;

const CORNERS = [-1, 1].flatMap((x) => [-1, 1].flatMap((y) => [-1, 1].map((z) => [x, y, z])));

function ring(radius: number, height: number): number[][] {
  if (radius === 0) return [[0, height, 0]];
  const angles = Array.from({ length: SIDES }, (_, side) => (2 * Math.PI * side) / SIDES);
  return angles.map((angle) => [radius * cos(angle), height, radius * sin(angle)]);
}

function ball(radius: number, height: number): number[][] {
  const angles = Array.from({ length: SIDES / 2 - 1 }, (_, at) => (2 * Math.PI * (at + 1)) / SIDES);
  const rings = angles.flatMap((angle) => ring(radius * sin(angle), height + radius * cos(angle)));
  return [[0, height + radius, 0], ...rings, [0, height - radius, 0]];
}

/** `stretch` takes the node's space to the frame that the shape is wanted in. `up` is the index of the world's up axis. */
export function makeImplicit(implicit: Implicit, stretch: Matrix, up: number): Placed {
  const columns = [0, 1, 2].map((column) => columnOf(stretch, column));
  const scales = columns.map(lengthOf);
  const axes = columns.map((column, at) =>
    toList(column).map((part) => (Math.abs(part) > ROUNDING * scales[at] ? 1 : 0)),
  );
  const isSquare = axes.every((axis) => axis.filter(Boolean).length === 1);
  const isAlike = (a: number, b: number): boolean => Math.abs(a - b) <= ROUNDING * a;
  const placed = (shape: Shape, frame = IDENTITY): Placed => ({ shape, frame });
  const hull = (points: number[][]): Placed =>
    placed({ type: 'hull', points: points.map((point) => turnVector(stretch, point)) });

  if (implicit.type === 'plane') {
    const [x, z] = [implicit.sizeX, implicit.sizeZ].map((size, at) => (size ? size / 2 : PLANE_REACH / scales[2 * at]));
    const corners = [-x, x].flatMap((across) => [-z, z].flatMap((along) => turnVector(stretch, [across, 0, along])));
    return placed({ type: 'mesh', vertices: Float64Array.from(corners), indices: Uint32Array.of(0, 1, 3, 0, 3, 2) });
  }
  if (implicit.type === 'box') {
    const half = implicit.size.map((size) => size / 2);
    if (!isSquare) return hull(CORNERS.map((corner) => corner.map((sign, axis) => sign * half[axis])));
    const sizes = half.map((size, axis) => size * scales[axis]);
    return placed({ type: 'box', half_extents: turnVector(axes.flat(), sizes) });
  }
  const { type, height, radiusTop, radiusBottom } = implicit;
  const isRound = isAlike(scales[0], scales[2]) && (type === 'cylinder' || isAlike(scales[0], scales[1]));
  if (isSquare && isRound && isAlike(radiusTop, radiusBottom)) {
    const [radius, half_height] = [radiusTop * scales[0], (height * scales[1]) / 2];
    if (type === 'capsule' && height === 0) return placed({ type: 'sphere', radius });
    return placed({ type, radius, half_height }, frameAlong(axes[1], [0, 0, 0], up));
  }
  const end = type === 'capsule' ? ball : ring;
  return hull([...end(radiusTop, height / 2), ...end(radiusBottom, -height / 2)]);
}
