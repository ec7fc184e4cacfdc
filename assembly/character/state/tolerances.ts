import { METRE, ONE } from '../../math/fixed';

// A character rests at a gap of exactly zero: there is no skin. Changing any of these changes the rules.

/** Gaps within ±61 µm count as touching. Three times the rounding at the far end of the largest shape. */
export const TOUCH: i64 = METRE >> 14;
/** 1 µm: the rounding of a few products. Smaller differences decide nothing. */
export const NOISE: i64 = 16;
/** A character squeezed by up to half a millimetre is treated as that much thinner, so that it can still move. */
export const MAX_SQUEEZE: i64 = METRE >> 11;
/** Deeper than this (0.73 mm) is an overlap: under the millimetre that is promised, and above any squeeze. */
export const OVERLAP: i64 = MAX_SQUEEZE + 4 * TOUCH;
/** A character placed this near to ground (5 mm) stands on it. */
export const PLACEMENT_SNAP: i64 = METRE / 200;
/** A velocity that rises slower than this (1 mm/s) is level, rounded. */
export const LEAST_RISE: i64 = METRE / 1000;
/** The sine of about 1°. A surface nearer than this to vertical is a wall, not a slope or an overhang. */
export const WALL_LEAN: i64 = ONE >> 6;

/** Rounds of finding a contact and solving for it, in one substep. Corners take three or four. */
export const MAX_ROUNDS: i32 = 32;
/** Substeps of one move: 1.6 km in one tick for the default radius, with something near all the way. */
export const MAX_SUBSTEPS: i32 = 16_384;

/** No part of a character's velocity exceeds this, whatever flung it. It keeps the arithmetic in range. */
export const MAX_CHARACTER_SPEED: i64 = 1_000_000 * METRE;
