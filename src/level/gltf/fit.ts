import { MAX_HULL_POINTS } from '../../generated/layout.js';
import { IDENTITY, type Matrix } from '../../math/matrix.js';
import { cross, dot, lengthOf, subtract, vector } from '../../math/vectors.js';
import type { Shape, Vector } from '../../types.js';
import type { Fit } from '../collider-names.js';
import { distinctPoints } from '../mesh.js';
import type { MeshShape } from '../types.js';
import { distanceBetween, dotParts, normalize, rigidPart } from './frames.js';

// Makes solids of meshes.

/** A shape, and its frame in the space of what it was made from. */
export interface Placed {
  shape: Shape;
  frame: Matrix;
}

/** Metres. Half the thickness that a box or cylinder around a flat mesh gets. */
const LEAST_HALF_SIZE = 0.0005;
/** The share of a mesh's size by which its vertices may be off, as 32-bit floats that have been turned. */
const ROUNDING = 1e-5;
/** Cells along each side of a cube, whose middles give the directions in which a large hull is probed. */
const PROBE_CELLS = 8;
export const PROBE_COUNT: number = 6 * PROBE_CELLS * PROBE_CELLS;

export function boundsOf({ vertices }: Pick<MeshShape, 'vertices'>): { center: number[]; half: number[] } {
  const [low, high] = [[...vertices.subarray(0, 3)], [...vertices.subarray(0, 3)]];
  vertices.forEach((value, at) => {
    low[at % 3] = Math.min(low[at % 3], value);
    high[at % 3] = Math.max(high[at % 3], value);
  });
  return { center: low.map((part, at) => (part + high[at]) / 2), half: low.map((part, at) => (high[at] - part) / 2) };
}

/** The vertex that is highest by some measure, and that height. */
function findHighest(
  { vertices }: MeshShape,
  measure: (x: number, y: number, z: number) => number,
): [number[], number] {
  let [best, most] = [0, -Infinity];
  for (let at = 0; at < vertices.length; at += 3) {
    const height = measure(vertices[at], vertices[at + 1], vertices[at + 2]);
    if (height > most) [best, most] = [at, height];
  }
  return [[...vertices.subarray(best, best + 3)], most];
}

function isFlat(mesh: MeshShape): boolean {
  const first = vector(mesh.vertices[0], mesh.vertices[1], mesh.vertices[2]);
  const furthest = (measure: (arm: Vector) => number): [Vector, number] => {
    const [[x, y, z], most] = findHighest(mesh, (x, y, z) => measure(subtract(vector(x, y, z), first)));
    return [subtract(vector(x, y, z), first), most];
  };
  const [along, size] = furthest(lengthOf);
  const normal = cross(along, furthest((arm) => lengthOf(cross(along, arm)))[0]);
  return furthest((arm) => Math.abs(dot(normal, arm)))[1] <= ROUNDING * size * lengthOf(normal);
}

/** The vertices that reach furthest in directions all round. */
function probe(mesh: MeshShape): number[][] {
  const middle = (cell: number): number => (2 * (Math.floor(cell) % PROBE_CELLS) + 1) / PROBE_CELLS - 1;
  const { half } = boundsOf(mesh);
  return Array.from({ length: PROBE_COUNT }, (_, at) => {
    const [side, cell] = [at % 6, Math.floor(at / 6)];
    const parts = [side < 3 ? 1 : -1, middle(cell), middle(cell / PROBE_CELLS)];
    const [a, b, c] = half.map((size, axis) => parts[(axis + side) % 3] / size);
    return findHighest(mesh, (x, y, z) => a * x + b * y + c * z)[0];
  });
}

function isBox(points: readonly number[][], center: readonly number[], half: readonly number[]): boolean {
  const slack = ROUNDING * Math.max(...half);
  const corners = new Set(points.map((point) => point.map((part, axis) => part > center[axis]).join()));
  const isCorner = (point: number[]): boolean =>
    point.every((part, axis) => half[axis] - Math.abs(part - center[axis]) <= slack);
  return corners.size === 8 && points.every(isCorner);
}

/** A frame at `origin` whose axis number `up` lies along `direction`. */
export function frameAlong(direction: readonly number[], origin: readonly number[], up: number): Matrix {
  if (direction.every((part, axis) => axis === up || part === 0)) return [...IDENTITY.slice(0, 9), ...origin];
  const frame = rigidPart([...direction, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
  return [...[0, 1, 2].flatMap((axis) => frame.slice(3 * ((axis + 3 - up) % 3)).slice(0, 3)), ...origin];
}

/** The smallest about an axis of the mesh, or about the line through its tips, which a turned capsule has. */
function fitRound(mesh: MeshShape, type: 'capsule' | 'cylinder', center: number[], up: number): Placed {
  const [tip, reach] = findHighest(mesh, (...point) => distanceBetween(point, center));
  const axes = [0, 1, 2].map((turn) => [0, 1, 2].map((axis) => Number(axis === (up + turn) % 3)));
  if (reach > 0) axes.push(normalize(tip.map((part, axis) => part - center[axis])));
  const fits = axes.map((axis) => {
    const most = (measure: (along: number, squareAcross: number) => number): number =>
      findHighest(mesh, (x, y, z) => {
        const arm = [x - center[0], y - center[1], z - center[2]];
        const along = Math.abs(dotParts(arm, axis));
        return measure(along, Math.max(dotParts(arm, arm) - along * along, 0));
      })[1];
    const radius = Math.max(Math.sqrt(most((_, squareAcross) => squareAcross)), LEAST_HALF_SIZE);
    const length = most((along) => along);
    const half_height = type === 'capsule' ? Math.max(length - radius, 0) : Math.max(length, LEAST_HALF_SIZE);
    return { axis, shape: { type, radius, half_height }, bulk: radius * radius * Math.max(length, LEAST_HALF_SIZE) };
  });
  const { axis, shape } = fits.reduce((best, fit) => (fit.bulk < best.bulk * (1 - ROUNDING) ? fit : best));
  return { shape, frame: frameAlong(axis, center, up) };
}

/** `up` is the index of the world's up axis. `onProbe` is told before a hull of too many points is thinned out. */
export function fitMesh(mesh: MeshShape, fit: Exclude<Fit, 'mesh'>, up: number, onProbe: () => void): Placed {
  const { center, half } = boundsOf(mesh);
  const frame = [...IDENTITY.slice(0, 9), ...center];
  const box: Shape = { type: 'box', half_extents: half.map((size) => Math.max(size, LEAST_HALF_SIZE)) };
  if (fit === 'box') return { shape: box, frame };
  if (fit === 'capsule' || fit === 'cylinder') return fitRound(mesh, fit, center, up);
  if (fit === 'sphere') {
    const [, radius] = findHighest(mesh, (...point) => distanceBetween(point, center));
    return { shape: { type: 'sphere', radius: Math.max(radius, LEAST_HALF_SIZE) }, frame };
  }
  if (isFlat(mesh)) return { shape: mesh, frame: IDENTITY };
  const points = distinctPoints(mesh, MAX_HULL_POINTS + 1);
  if (points.length > MAX_HULL_POINTS) {
    onProbe();
    return { shape: { type: 'hull', points: probe(mesh) }, frame: IDENTITY };
  }
  return fit === 'convex' && isBox(points, center, half)
    ? { shape: box, frame }
    : { shape: { type: 'hull', points }, frame: IDENTITY };
}
