import { isMirror, type Matrix, multiply } from '../../math/matrix.js';
import { atan2, cos, sin } from '../../math/trigonometry.js';
import { cross, dot, lengthOf, scale, vector } from '../../math/vectors.js';
import type { Vector } from '../../types.js';

// A glTF node may be scaled, sheared and mirrored. A body has only a frame: a position and a rotation.

export interface Pose {
  position: number[];
  /** Of length 1. */
  rotation: number[];
}

export function columnOf(matrix: Matrix, column: number): Vector {
  return vector(matrix[3 * column], matrix[3 * column + 1], matrix[3 * column + 2]);
}

/** Adding zero turns -0 into 0. */
export function toList({ x, y, z }: Vector): number[] {
  return [x + 0, y + 0, z + 0];
}

export function turnVector(matrix: Matrix, [x, y, z]: readonly number[]): number[] {
  return [0, 1, 2].map((row) => matrix[row] * x + matrix[3 + row] * y + matrix[6 + row] * z + 0);
}

export function movePoint(matrix: Matrix, point: readonly number[]): number[] {
  return turnVector(matrix, point).map((part, row) => part + matrix[9 + row]);
}

/** The first of the directions that has a length, with a length of 1. */
function firstUnit(...directions: Vector[]): Vector {
  const direction = directions.find((each) => lengthOf(each) > 1e-100) ?? directions[0];
  const length = lengthOf(direction);
  return vector(direction.x / length, direction.y / length, direction.z / length);
}

/** The frame that has a matrix's origin and follows its axes. A mirror is taken to be along X, as in three.js. */
export function rigidPart(matrix: Matrix): Matrix {
  const [first, second, third, origin] = [0, 1, 2, 3].map((column) => columnOf(matrix, column));
  const x = firstUnit(scale(first, isMirror(matrix) ? -1 : 1), cross(second, third), vector(1, 0, 0));
  const across = (direction: Vector): Vector => cross(cross(x, direction), x);
  const y = firstUnit(across(second), cross(third, x), across(vector(0, 1, 0)), across(vector(0, 0, 1)));
  return [x, y, cross(x, y), origin].flatMap(toList);
}

function invertFrame(frame: Matrix): Matrix {
  const turned = [0, 3, 6, 1, 4, 7, 2, 5, 8].map((at) => frame[at]);
  return [...turned, ...turnVector(turned, frame.slice(9)).map((part) => 0 - part)];
}

/** `inner` as seen from `frame`. */
export function relativeTo(frame: Matrix, inner: Matrix): Matrix {
  return multiply(invertFrame(frame), inner);
}

export function dotParts(a: readonly number[], b: readonly number[]): number {
  return a.reduce((total, part, at) => total + part * b[at], 0);
}

export function normalize(parts: readonly number[]): number[] {
  const length = Math.sqrt(dotParts(parts, parts));
  return parts.map((part) => part / length + 0);
}

export function poseOf([a, b, c, d, e, f, g, h, i, ...position]: Matrix): Pose {
  // Each row is the quaternion times four times one of its parts. The largest of those loses least.
  const rows = [
    [1 + a - e - i, b + d, c + g, f - h],
    [b + d, 1 - a + e - i, f + h, g - c],
    [c + g, f + h, 1 - a - e + i, b - d],
    [f - h, g - c, b - d, 1 + a + e + i],
  ];
  const sizes = rows.map((row, at) => row[at]);
  return { position, rotation: normalize(rows[sizes.indexOf(Math.max(...sizes))]) };
}

export function distanceBetween(a: readonly number[], b: readonly number[]): number {
  return Math.sqrt(a.reduce((total, part, at) => total + (part - b[at]) * (part - b[at]), 0));
}

/** Of the two quaternions for the rotation `to`, the one that is nearer to `from`. */
function nearer(from: readonly number[], to: readonly number[]): readonly number[] {
  return dotParts(from, to) < 0 ? to.map((part) => -part) : to;
}

/** Radians, the short way round. */
export function angleBetween(from: readonly number[], to: readonly number[]): number {
  const chord = distanceBetween(from, nearer(from, to));
  return 4 * atan2(chord, Math.sqrt(4 - chord * chord));
}

export function lerp(from: readonly number[], to: readonly number[], share: number): number[] {
  return from.map((part, at) => part + (to[at] - part) * share);
}

/** The rotation at each share of the short way round, at an even pace. */
export function slerp(from: readonly number[], to: readonly number[]): (share: number) => number[] {
  const goal = nearer(from, to);
  const half = angleBetween(from, to) / 2;
  const [along, across] = [cos(half), sin(half)];
  if (across < 1e-6) return (share) => normalize(lerp(from, goal, share));
  const side = goal.map((part, at) => (part - along * from[at]) / across);
  return (share) => {
    const [first, second] = [cos(share * half), sin(share * half)];
    return from.map((part, at) => first * part + second * side[at]);
  };
}

/** Whether a matrix keeps shapes alike, to within a share of `slack`. */
export function isSimilarity(matrix: Matrix, slack: number): boolean {
  const columns = [0, 1, 2].map((column) => columnOf(matrix, column));
  const square = dot(columns[0], columns[0]);
  return columns.every((column, at) => {
    const [stretch, shear] = [dot(column, column) - square, dot(column, columns[(at + 1) % 3])];
    return Math.max(Math.abs(stretch), Math.abs(shear)) <= 2 * slack * square;
  });
}

/** How the file's space lies in the world's. */
export class Space {
  readonly toWorld: Matrix;
  /** The index of the world's up axis. */
  readonly up: number;
  readonly #turnBack: Matrix;

  /** `turn` is the part of `toWorld` that changes which axis is up. */
  constructor(toWorld: Matrix, turn: Matrix, worldUp: 'y' | 'z') {
    this.toWorld = toWorld;
    this.up = worldUp === 'y' ? 1 : 2;
    this.#turnBack = invertFrame(turn);
  }

  /** A node's own axes turn as the file's do, so that what was up in the node is up in its body. */
  convert(matrix: Matrix): Matrix {
    return multiply(multiply(this.toWorld, matrix), this.#turnBack);
  }

  frameOf(matrix: Matrix): Matrix {
    return rigidPart(this.convert(matrix));
  }
}
