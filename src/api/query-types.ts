import type { RotationLike, Vector } from '../types.js';
import type { Body } from './body.js';
import type { Character } from './character.js';

/** What a query can meet. */
export interface QueryFilter {
  /** A 32-bit set: it meets only what has one of these `layers`. Default all. */
  mask?: number;
  /** Up to 1,024 bodies and characters that it passes through. */
  ignore?: readonly (Body | Character)[];
  /** Whether it meets living characters. Default false for a cast, and true for `overlap`. */
  characters?: boolean;
  /** Whether it meets triggers. Default false. */
  triggers?: boolean;
}

export interface CastOptions extends QueryFilter {
  /** Metres. Default Infinity. */
  max_distance?: number;
}

/** It has the id of a `body` or of a `character`, never both. */
export interface CastHit {
  body?: number;
  character?: number;
  /** Metres that the ray, or the sphere's centre, went. 0 if it started inside, or touching and heading in. */
  distance: number;
  /** On the surface that was met. After a start inside, the origin. */
  point: Vector;
  /** Of length 1, out of that surface. After a start inside, against the direction. */
  normal: Vector;
}

export type OverlapShape =
  | { type: 'sphere'; radius: number }
  /** Along the up axis. `half_height` is that of the straight part. */
  | { type: 'capsule'; radius: number; half_height: number };

export interface OverlapOptions extends QueryFilter {
  /** Turns a capsule about its centre. */
  rotation?: RotationLike;
}

/** Ids, in rising order. */
export interface Overlaps {
  bodies: number[];
  characters: number[];
}
