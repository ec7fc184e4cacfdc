export type { Body } from './body.js';
export type { Character } from './character.js';
export { type ErrorCode, SurefootError } from './error.js';
export type { Advance, InputArrays, PoseArrays } from './loop-types.js';
export type { CastHit, CastOptions, OverlapOptions, OverlapShape, Overlaps, QueryFilter } from './query-types.js';
export { verify_replay } from './replay/verify.js';
export { atan2, cos, rotation_about, sin } from './trigonometry.js';
export type * from './types.js';
export { create_world, load_world, type World } from './world.js';
