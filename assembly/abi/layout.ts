// What the facade must know of the core's memory and commands. The build turns these very definitions into
// `src/generated/layout.ts`: a record gives its fields' offsets, and an enum or a constant its value.

export {
  BODY_LAST_TARGET,
  BODY_LAST_TARGET_ROTATION,
  BODY_POLICIES,
  BODY_POSE,
  Body,
  BodySettings,
  BodyState,
  Ease,
  MotionKind,
  Repeat,
  SPIN_BITS,
} from '../body/body';
export { DURATION_BITS } from '../body/clock';
export { PathPoint } from '../body/path';
export {
  DEFAULT_CRUSH_TICKS,
  DEFAULT_DAMAGE,
  DEFAULT_FRICTION,
  DEFAULT_WATER_DRAG,
  DEFAULT_WEDGE_ANGLE,
  LiftExit,
  LiftPhase,
  LiftRiders,
  LiftStart,
  MAX_FRICTION,
  MAX_WARNING_TICKS,
  MAX_WATER_DRAG,
  Policies,
  PolicyState,
  Response,
  UpField,
} from '../body/policies';
export { Contact } from '../character/collide/contact';
export {
  CHARACTER_EXTRAS,
  CHARACTER_RARE,
  Character,
  CharacterFlag,
  CharacterState,
  Limit,
  Stance,
} from '../character/state/character';
export { EXTRAS_BYTES, Extras, MAX_THREATS, MAX_TRIGGERS, Threat } from '../character/state/extras';
export { Mode } from '../character/state/mode';
export { JumpOption, LockAxis, RareState } from '../character/state/rare';
export { CharacterSettings, RareSettings } from '../character/state/settings';
export { Geometry } from '../collision/library';
export { MAX_PROP_PIECES } from '../collision/pieces';
export { ChildSource, ShapeKind, ShapeSource } from '../collision/shape';
export { ContactPoint, PropContact } from '../dynamics/contact';
export {
  JOINT_BYTES,
  JointEnd,
  JointKind,
  JointSettings,
  JointState,
  MAX_JOINT_LENGTH,
  MAX_JOINTS,
  MAX_SPRING_DAMPING,
  MAX_SPRING_FREQUENCY,
} from '../dynamics/joint';
export {
  DEFAULT_GRAVITY,
  DynamicsState,
  MAX_DAMPING,
  MAX_DENSITY,
  MAX_GRAVITY,
  MAX_GRAVITY_SCALE,
  MAX_PROP_REACH,
  MAX_PROPS,
  PropState,
} from '../dynamics/prop';
export { METRE, ONE } from '../math/fixed';
export * from '../math/limits';
export { Pose } from '../math/pose';
export { StoredPose } from '../math/stored-pose';
export { OwedExit } from '../rules/owed-exits';
export { Section, SectionKind } from '../snapshot/sections';
export { RULES_VERSION, SNAPSHOT_FORMAT, SNAPSHOT_MAGIC, SnapshotHeader } from '../snapshot/snapshot';
export { LevelName, Scope, StaticsHeader } from '../snapshot/statics';
export { MAX_AMPLITUDE } from '../snapshot/validate';
export {
  DataField,
  DataOwner,
  DataType,
  MAX_DATA_FIELDS,
  MAX_DATA_NAME_LETTERS,
  MAX_DATA_NUMBER,
  MAX_OBJECT_DATA_BYTES,
  MAX_WORLD_DATA_BYTES,
} from '../world/data/field';
export { DataRow } from '../world/data/rows';
export { EventKind, EventRecord, HitPlace } from '../world/events';
export { Statics } from '../world/level';
export { POSES_PER_BATCH, PoseRecord } from '../world/poses';
export { Found, MAX_CAST_DISTANCE, MAX_IGNORED, Query } from '../world/queries';
export { RANDOM_BITS } from '../world/random';
export { Reading } from '../world/readings';
export { WorldState } from '../world/state';
export { Status } from '../world/status';
export {
  DEFAULT_ANGULAR_DAMPING,
  DEFAULT_DENSITY,
  DEFAULT_SPRING_DAMPING,
  DEFAULT_TICK_RATE,
  Defaults,
} from './defaults';
export {
  AttachCommand,
  BodyCommand,
  CENTER_WORDS,
  CharacterCommand,
  Command,
  CommandKind,
  DataCommand,
  DeclareCommand,
  DynamicMotion,
  GravityCommand,
  HealthCommand,
  ImpulseCommand,
  JointCommand,
  JumpCommand,
  KIND_BITS,
  MoveCommand,
  PoseCommand,
  RestoreKind,
  ValueCommand,
  VectorCommand,
  VelocityCommand,
  VelocityOption,
} from './protocol';
export { MAX_FREQUENCY, MAX_SECONDS } from './rates';
