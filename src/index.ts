export type { Body, BodyOptions, BodySettings } from './api/body.js';
export type { Character } from './api/character.js';
export { type InitOptions, init } from './api/init.js';
export type { Joint, JointOptions } from './api/joint.js';
export type { Advance, InputArrays, PoseArrays } from './api/loop-types.js';
export type {
  CastOptions,
  ObjectReference,
  OverlapOptions,
  OverlapShape,
  QueryFilter,
  ShapeCastOptions,
} from './api/query-types.js';
export type {
  Playback,
  ReplayOptions,
  SyncMismatch,
  SyncTestOptions,
  SyncVerdict,
  VerifyOptions,
} from './api/replay-types.js';
export { load_replay, verify_replay } from './api/replays.js';
export { sync_test } from './api/sync-test.js';
export { atan2, cos, rotation_about, sin } from './api/trigonometry.js';
export { create_world, load_world, type World } from './api/world.js';
export type {
  DataDeclaration,
  DataFields,
  DataOf,
  DataType,
  DataValue,
  DataValues,
  DataValueType,
  GameData,
  InitialData,
} from './data-types.js';
export { type ErrorCode, SurefootError } from './error.js';
export type { JointAnchors, JointMotor, JointSettings, JointSpring, JointType } from './joint-types.js';
export { recover_replay } from './replay/recover.js';
export type {
  LoadCore,
  Recorder,
  RecordOptions,
  Recovery,
  ReplayLimits,
  ReplayMismatch,
  ReplayVerdict,
} from './replay/types.js';
export type {
  AllBodySettings,
  CastHit,
  CharacterOptions,
  CharacterSettings,
  CompoundChild,
  Contact,
  ConvexShape,
  Crush,
  CrushResponse,
  DynamicMotion,
  GroundState,
  HeightfieldShape,
  JumpOptions,
  Knock,
  Lift,
  LiftState,
  Motion,
  MovementMode,
  Overlaps,
  PathPoint,
  RenderPose,
  ResumedMotion,
  Rotation,
  RotationLike,
  SetVelocityOptions,
  Shape,
  Transfer,
  Vector,
  VectorLike,
  Water,
  WorldEvent,
  WorldOptions,
} from './types.js';
