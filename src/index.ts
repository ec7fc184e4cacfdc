export type { Body } from './api/body.js';
export type { Character } from './api/character.js';
export { type InitOptions, init } from './api/init.js';
export type { Advance, InputArrays, PoseArrays } from './api/loop-types.js';
export type { CastHit, CastOptions, OverlapOptions, OverlapShape, Overlaps, QueryFilter } from './api/query-types.js';
export { sync_test } from './api/sync-test.js';
export { create_world, load_world, type World } from './api/world.js';
export { type ErrorCode, SurefootError } from './error.js';
export { load_replay } from './replay/playback.js';
export { recover_replay } from './replay/recover.js';
export type {
  LoadCore,
  Playback,
  Recorder,
  RecordOptions,
  Recovery,
  ReplayLimits,
  ReplayMismatch,
  ReplayOptions,
  ReplayVerdict,
  SyncMismatch,
  SyncTestOptions,
  SyncVerdict,
  VerifyOptions,
} from './replay/types.js';
export { verify_replay } from './replay/verify.js';
export { atan2, cos, rotation_about, sin } from './trigonometry.js';
export type {
  BodyOptions,
  BodySettings,
  CharacterOptions,
  CharacterSettings,
  CompoundChild,
  Contact,
  Crush,
  CrushResponse,
  GroundState,
  HeightfieldShape,
  Lift,
  LiftState,
  Motion,
  PathPoint,
  RenderPose,
  Rotation,
  RotationLike,
  Shape,
  Transfer,
  Vector,
  VectorLike,
  WorldEvent,
  WorldOptions,
} from './types.js';
