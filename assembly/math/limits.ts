import { METRE, ONE } from './fixed';

// The range in which the arithmetic of the core cannot overflow. Anything beyond it is refused.

/** Positions. With the largest shape on top, bounds still fit the world tree's 32-bit cells. */
export const MAX_COORDINATE: i64 = 120_000_000 * METRE;
/** Any point of a shape from its origin. Differences stay below 2^40, as the exact predicates need. */
export const MAX_EXTENT: i64 = 16_000 * METRE;
/** A child's position in its parent's space. The deepest child of a body at the edge still fits the cells. */
export const MAX_CHILD_OFFSET: i64 = 100_000 * METRE;
/** Ancestors of one body. */
export const MAX_NESTING: i32 = 16;
/** Per second. */
export const MAX_SPEED: i64 = 2_000 * METRE;
/** Radians a second: just under half a turn a tick at the lowest tick rate. */
export const MAX_SPIN: i64 = 31;
/** Per second squared. */
export const MAX_ACCELERATION: i64 = 1_000_000 * METRE;
/** Stands for Infinity in a setting. */
export const UNLIMITED: i64 = 0x10_0000_0000_0000;

export const MIN_TICK_RATE: i32 = 10;
export const MAX_TICK_RATE: i32 = 360;
/** Clocks count this far: 96 years at the highest tick rate. */
export const MAX_TICK: i64 = 0x100_0000_0000;

export const MIN_RADIUS: i64 = METRE / 100;
/** A character's radius, half height, step height and snap distance: their sums can be squared. */
export const MAX_CHARACTER_SIZE: i64 = 16 * METRE;

/** 89°, in turns: on anything steeper, a step across the up axis has no bounded height. */
export const MAX_SLOPE: i64 = 1061811360;

/** A body's `traction` is a factor that `scale` takes. */
export const MAX_TRACTION: i64 = 4 * ONE;

/** Health has the fraction bits of a length. */
export const MAX_HEALTH: i64 = 100_000_000 * METRE;
/** Counts of ticks that settings give. They fit 16 bits. */
export const MAX_COUNTDOWN: i32 = 60_000;

export const MAX_BODIES: i32 = 200_000;
export const MAX_CHARACTERS: i32 = 200_000;
/** Triangles and compound children kept by one world. With their sources, about 1 GB. */
export const MAX_PIECES: i32 = 4_200_000;
/** Building a hull takes time that grows with the square of this. */
export const MAX_HULL_POINTS: i32 = 2048;
export const MAX_COMPOUND_DEPTH: i32 = 8;
export const MAX_PATH_POINTS: i32 = 4096;
/** Of all paths together. With the most bodies and characters, a snapshot still fits one command. */
export const MAX_WORLD_PATH_POINTS: i32 = 2_000_000;

/** Kilograms and newtons are stored as metres are: from 10 g to 100 t, and up to 100 MN. */
export const MIN_MASS: i64 = METRE / 100;
export const MAX_MASS: i64 = 100_000 * METRE;
export const MAX_FORCE: i64 = 100_000_000 * METRE;
