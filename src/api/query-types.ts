import type { ConvexShape, RotationLike } from '../types.js';
import type { Body } from './body.js';
import type { Character } from './character.js';

/** A body or a character, or its id. The two count their ids apart, so the key says which it is. A `CastHit` fits. */
export type ObjectReference = Body | Character | { body?: number; character?: number };

/** What a query can meet. */
export interface QueryFilter {
  /** A 32-bit set: it meets only what has one of these `layers`. Default all. */
  mask?: number;
  /** Up to 1,024 bodies and characters that it passes through. */
  ignore?: readonly ObjectReference[];
  /** Whether it meets living characters. Default false for a cast, and true for `overlap`. */
  characters?: boolean;
  /** Whether it meets triggers and water. Default false. */
  triggers?: boolean;
}

export interface CastOptions extends QueryFilter {
  /** Metres. Default Infinity. */
  max_distance?: number;
}

/** The shape of a query. */
export type OverlapShape = ConvexShape;

export interface OverlapOptions extends QueryFilter {
  /** Turns the shape about its origin. */
  rotation?: RotationLike;
}

export interface ShapeCastOptions extends CastOptions, OverlapOptions {}
