import type { CharacterSettings } from './character-types.js';
import type { DataDeclaration, GameData, InitialData } from './data-types.js';
import type { RenderPose, Rotation, RotationLike, Vector, VectorLike } from './vector-types.js';

export type { RenderPose, Rotation, RotationLike, Vector, VectorLike };

export interface WorldOptions<Declaration extends DataDeclaration = DataDeclaration> {
  /** Steps a second, a whole number from 10 to 360. Default 60. */
  tick_rate?: number;
  /** The axis that points up. Default `'z'`. */
  up?: 'z' | 'y';
  /** The fields of `world.data`, and of every body's and character's `data`. Default none. */
  data?: Declaration;
  /** Of `world.random()`: any safe integer. Default 0. */
  seed?: number;
  /** What props fall by, in m/s². Characters have their own. Default 18. */
  gravity?: number;
}

export type ConvexShape =
  | { type: 'box'; half_extents: VectorLike }
  | { type: 'sphere'; radius: number }
  /** Along the body's up axis. `half_height` is that of the straight part. */
  | { type: 'capsule' | 'cylinder'; radius: number; half_height: number }
  /** The convex hull of vectors, or of a flat array of coordinates. */
  | { type: 'hull'; points: readonly VectorLike[] | ArrayLike<number> };

export type Shape =
  | ConvexShape
  /** Two-sided triangles: three numbers a vertex, three indices a triangle. */
  | { type: 'mesh'; vertices: ArrayLike<number>; indices: ArrayLike<number> }
  | HeightfieldShape
  | { type: 'compound'; children: readonly CompoundChild[] };

/** A two-sided surface over a grid whose first sample is at the body's origin. */
export interface HeightfieldShape {
  type: 'heightfield';
  /** Row after row. Columns run along +X, and rows along +Y (+Z with `up: 'y'`). */
  heights: ArrayLike<number>;
  /** Samples in one row. */
  columns: number;
  /** Metres between samples: one number, or `[between columns, between rows]`. */
  spacing: number | readonly [number, number];
  /** Cells left open, each as `row * (columns - 1) + column`. */
  holes?: ArrayLike<number>;
}

export interface CompoundChild {
  shape: Shape;
  position?: VectorLike;
  rotation?: RotationLike;
}

export interface PathPoint {
  position: VectorLike;
  /** Left out, the rotation of the point before. */
  rotation?: RotationLike;
  /** Time to get here from the point before. */
  seconds: number;
  /** Seconds to stay here. Default 0. */
  wait?: number;
}

export type Motion =
  | { type: 'static' }
  /** Goes where `move_to` says. */
  | { type: 'driven' }
  /** Metres and radians a second, about the centre of mass. */
  | { type: 'velocity'; linear?: VectorLike; angular?: VectorLike }
  /** From the body's own pose through the points. A loop goes on from the last point to the first. */
  | { type: 'path'; points: readonly PathPoint[]; ease?: 'linear' | 'smooth'; repeat?: 'once' | 'loop' | 'ping_pong' }
  /** The body's own pose, plus `offset` and `angle` times `sin(2π · time / period + phase)`. */
  | { type: 'oscillate'; offset?: VectorLike; axis?: VectorLike; angle?: number; period: number; phase?: number }
  | DynamicMotion;

/** Makes the body a prop, which falls, collides and is pushed. */
export interface DynamicMotion {
  type: 'dynamic';
  /** Kilograms, from 0.01 to 100,000. */
  mass?: number;
  /** In place of `mass`, in kg/m³. Water has 1000. Default 500. */
  density?: number;
  /** In m/s and rad/s. Left out, the body goes on as it was going. */
  linear?: VectorLike;
  angular?: VectorLike;
  /** How fast its velocity fades, per second. Default 0. */
  linear_damping?: number;
  /** The same for its angular velocity. Default 0.05. */
  angular_damping?: number;
  /** Times the world's `gravity`. Default 1. */
  gravity_scale?: number;
  /** The `layers` that it meets. Default all. */
  mask?: number;
  /** A body, or its id, whose own down or `up_field` it falls by. Default none. */
  frame?: Readonly<{ id: number }> | number | null;
  /** Default true. */
  can_sleep?: boolean;
}

/** A path or an oscillation from `get_settings`. Given back unchanged to a body that still has it, it does not start again. */
export type ResumedMotion = Extract<Motion, { type: 'path' | 'oscillate' }> & { resume: true };

/** Shares, from 0 to 1 and 1 by default, of the ground's velocity that a rider keeps on leaving it. */
export interface Transfer {
  horizontal?: number;
  upward?: number;
  downward?: number;
  /** A cap on what is kept, in m/s. Default Infinity. */
  max_speed?: number;
}

/** A body that runs its `path` once, until `reset()`. */
export interface Lift {
  /** `on_board` (default) starts in the step after a character stands on its deck. `start()` works with either. */
  start?: 'on_board' | 'manual';
  /** While it runs, `contained` riders walk but cannot leave the deck, and `locked` ones ignore input. Default `free`. */
  riders?: 'free' | 'contained' | 'locked';
  /** What riders get at arrival, times `transfer`: nothing (default), the lift's last velocity, or one in world axes. */
  exit?: 'stay' | 'inherit' | { launch: VectorLike };
}

/** A volume that characters swim in. */
export interface Water {
  /** How fast a fall or a knock fades, per second. Default 4. */
  drag?: number;
  /** The current, in m/s in the body's own space. Default none. */
  flow?: VectorLike;
}

export type LiftState = 'waiting' | 'running' | 'arrived';

export type CrushResponse = 'stop' | 'yield' | 'damage' | 'kill' | 'report';

/** What a body does when it leaves a character no room. */
export interface Crush {
  /** Default `stop`. It must be given if anything else is. */
  response?: CrushResponse;
  /** For `damage` and `kill`: the fewest ticks from `crush_warning` to harm. Default 30. */
  warning_ticks?: number;
  /** For `yield`: how long the body backs away. Default 30. */
  yield_ticks?: number;
  /** For `damage`: the health taken each time. Default 10. */
  damage?: number;
  /** For `damage`: the ticks from one time to the next. Default 30. */
  interval_ticks?: number;
  /** Surfaces that close within this many radians of parallel grip a character. Wider ones push it out. Default 30°. */
  wedge_angle?: number;
}

/** What `Body.get_settings` gives: each of the `BodySettings`, in one form. */
export interface AllBodySettings {
  shape: Shape;
  center_of_mass: Vector;
  motion: Motion | ResumedMotion;
  parent: number | null;
  carry: 'stick' | number;
  transfer: Required<Transfer>;
  detach_acceleration: number;
  lift: Required<Lift> | null;
  crush: Required<Crush>;
  surface_velocity: Vector;
  knock: Required<Knock>;
  bounce: number | { speed: number };
  traction: number;
  friction: number;
  restitution: number;
  hit_speed: number;
  one_way: boolean;
  water: { drag: number; flow: Vector } | null;
  climbable: boolean;
  trigger: boolean;
  up_field: 'radial' | 'axial' | null;
  layers: number;
}

/** What a character keeps of a body's push. */
export interface Knock {
  /** Of the push's speed, from 0 to 1. Default 1. */
  share?: number;
  /** The speed upwards that it gets too, in m/s. Default 0. */
  upward?: number;
}

export interface JumpOptions {
  /** In place of `jump_speed` and its pace: m/s in world axes, relative to its ground. */
  velocity?: VectorLike;
  /** Whether it jumps in the air too, without using one of its `air_jumps`. Default false. */
  force?: boolean;
}

export interface SetVelocityOptions {
  /** Whether the velocity is the character's own, which input then changes, and not a knock. Default false. */
  steerable?: boolean;
  /**
   * `ground` is what carries the character, or in the air the motion that it took from the ground that it left.
   * `frame` is its reference frame, or else the world. Default `world`, and in the mode `custom` `ground`.
   */
  relative_to?: 'world' | 'ground' | 'frame';
}

export type { CharacterSettings };

export interface CharacterOptions<Data extends GameData = GameData> extends CharacterSettings {
  /** Left out, one more than the highest character id ever used. */
  id?: number;
  /** The centre of the capsule. Default the origin. */
  position?: VectorLike;
  /** The first values of its declared fields. */
  data?: InitialData<Data['character']>;
}

/** A `Jolt.Body`. A world takes one once `connect_jolt` has joined it to Jolt. */
export interface JoltBody {
  GetID(): JoltBodyId;
}

/** A `Jolt.BodyID`. */
export interface JoltBodyId {
  GetIndexAndSequenceNumber(): number;
}

/** How a character moves. `walk` includes jumping and falling. */
export type MovementMode = 'walk' | 'swim' | 'climb' | 'fly' | 'custom' | 'attached';

export type GroundState = 'ground' | 'steep' | 'air';

/** It has the id of the `body` that is touched, or of the `other` character, never both. */
export interface Contact {
  body?: number;
  other?: number;
  /** On the surface that is touched. */
  point: Vector;
  /** From that surface towards the character. */
  normal: Vector;
  /** The gap in metres; negative inside. */
  distance: number;
}

/** A bound of the solver, or the edge of the world. */
export type Limit =
  'substeps' | 'rounds' | 'pieces' | 'holds' | 'coordinates' | 'triggers' | 'crowd' | 'work' | 'contacts';

/** What happened in one step. `tick` is the world's tick after it; `character` and `body` are ids. */
export type WorldEvent =
  /** In these three, `other` is the character whose head was the ground. `body` is then left out, or 0. */
  | { type: 'jumped'; tick: number; character: number; body?: number; other?: number }
  | { type: 'left_ground'; tick: number; character: number; body: number; other?: number }
  /** `speed` is how fast the character met the ground, along its normal and relative to it. */
  | { type: 'landed'; tick: number; character: number; body: number; other?: number; speed: number }
  /** It has met `body`, or the character `other`, at `point`. `normal` is towards it, and `speed` is how fast they closed. */
  | {
      type: 'hit';
      tick: number;
      /** It is 0 if a dynamic body has met `body`. `prop` is then the id of that one. */
      character: number;
      prop?: number;
      body?: number;
      other?: number;
      point: Vector;
      normal: Vector;
      speed: number;
    }
  /** `body` closed the gap; `bodies` are all that left no room, in order of id. */
  | { type: 'crush'; tick: number; character: number; body: number; bodies: number[] }
  /** `body` may harm the character in `ticks` ticks, as things are going, and never sooner than its `warning_ticks`. */
  | { type: 'crush_warning'; tick: number; character: number; body: number; ticks: number }
  /** `health` is what is left. */
  | { type: 'damage'; tick: number; character: number; body: number; amount: number; health: number }
  /** There is no `body` after `set_health(0)`. */
  | { type: 'killed'; tick: number; character: number; body?: number }
  /** The character is, or began the step, `depth` metres inside `body`, or inside the character `other`. */
  | { type: 'overlap'; tick: number; character: number; body?: number; other?: number; depth: number }
  /** It ends the step in another mode than the step before. `body` is its seat, ladder or water. */
  | { type: 'mode_changed'; tick: number; character: number; mode: MovementMode; previous: MovementMode; body?: number }
  | { type: 'lift_started'; tick: number; character?: undefined; body: number }
  | { type: 'lift_arrived'; tick: number; character?: undefined; body: number }
  /** In these two, `character` is 0 if a dynamic body has come or gone. `prop` is then its id. */
  | { type: 'trigger_enter'; tick: number; character: number; prop?: number; body: number }
  | { type: 'trigger_exit'; tick: number; character: number; prop?: number; body: number }
  /** The character or body stopped short, somewhere safe, because a limit was reached. */
  | { type: 'limit_reached'; tick: number; character?: number; body?: number; limit: Limit };

/** It has the id of a `body` or of a `character`, never both. */
export interface CastHit {
  body?: number;
  character?: number;
  /** Metres that the ray, or the shape, went. 0 if it started inside, or touching and heading in. */
  distance: number;
  /** On the surface that was met. After a start inside, the origin. */
  point: Vector;
  /** Of length 1, out of that surface. After a start inside, against the direction. */
  normal: Vector;
}

/** Ids, in rising order. */
export interface Overlaps {
  bodies: number[];
  characters: number[];
}
