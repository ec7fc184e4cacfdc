import type { BufferGeometry, Mesh, Object3D } from 'three';
import type { Body } from '../api/body.js';
import type { Character } from '../api/character.js';
import type { ObjectReference } from '../api/query-types.js';
import type { World } from '../api/world.js';
import type { RenderPose, Rotation, Shape, Vector } from '../types.js';

export interface ColliderOptions {
  /**
   * `auto` (default) keeps three.js's boxes, spheres, capsules and cylinders as true solids, and the rest as triangles.
   * `mesh` makes triangles of all. `hull` and `box` are one solid around all.
   */
  fit?: 'auto' | 'mesh' | 'hull' | 'box';
  /** Which meshes count. Default all, the invisible too. Of an `LOD`, the finest level that passes counts. */
  filter?: (mesh: Mesh) => boolean;
}

/** Options for `add_body`: the object's pose in the world, and a shape with its scale baked in. */
export interface Collider {
  shape: Shape;
  position: Vector;
  rotation: Rotation;
}

/** A world, and where to draw what is in it: a client or a host of `surefoot/net`. */
export interface PoseSource {
  readonly world: World;
  get_render_pose<Out extends RenderPose>(object: Body | Character, alpha: number, out: Out): Out;
}

export interface PoseSync {
  /**
   * From the next `update` on, the object's origin is at the body's origin, or at the centre of the capsule. An id
   * needs a sync that was given a source, and a bare one is a character's.
   */
  bind(object: Object3D, target: ObjectReference | number): void;
  unbind(object: Object3D): void;
  /** Puts every object at its target's render pose. One whose target is gone stays where it is. */
  update(alpha: number): void;
}

export interface BodyLook {
  body: Body;
  /** Its shape, with normals. The view disposes of it. */
  geometry: BufferGeometry;
  is_static: boolean;
  is_trigger: boolean;
  is_water: boolean;
  is_climbable: boolean;
}

export interface CharacterLook {
  character: Character;
  /** Its capsule as it is now, crouched or not. The view disposes of it. */
  geometry: BufferGeometry;
  radius: number;
  half_height: number;
}

/** Each is called again when something in its look changes. `undefined` draws nothing. */
export interface WorldViewOptions {
  make_body?: (look: BodyLook) => Object3D | undefined;
  make_character?: (look: CharacterLook) => Object3D | undefined;
}

export interface WorldView {
  /** Add it to a scene. Its `up` is the world's. */
  readonly object: Object3D;
  /** Makes and removes objects to match the world, and puts them at their render poses. */
  update(alpha: number): void;
  /** Takes `object` out of its scene, and frees the geometries and materials that the view made. */
  dispose(): void;
}

/** Each part is drawn while it is `visible`. */
export interface DebugView extends WorldView {
  readonly shapes: Object3D;
  readonly contacts: Object3D;
  readonly joints: Object3D;
  readonly velocities: Object3D;
  readonly hits: Object3D;
  /** Give it the events of each step or `advance`. It draws each `hit` among them for a second of the world's time. */
  add_events(events: Iterable<{ readonly type: string }>): void;
}

export interface FollowCameraOptions {
  /** Metres from the point looked at, with nothing in the way. Default 6. */
  distance?: number;
  /** Of the point looked at, in metres above the top of the capsule. Default 0. */
  height?: number;
  /** Metres kept clear around the camera, up to the character's radius. It must cover the near plane. Default 0.3. */
  radius?: number;
  /** Radians about up, as `set_move` takes them. Default 0. */
  yaw?: number;
  /** Radians above the level; it is kept just short of straight up and down. Default -0.3. */
  pitch?: number;
  /** Seconds in which it covers about two thirds of a change of up or of height, or of the way back out. Default 0.2. */
  smoothing?: number;
  /** A 32-bit set: the layers that are in its way. Default all. */
  mask?: number;
}

export interface FollowCamera {
  /** Looks left and up by these radians. */
  turn(yaw: number, pitch: number): void;
  /** For `set_move(right, forward, yaw)`. */
  get_yaw(): number;
  /** Changes the options given, and keeps the others. */
  configure(options: FollowCameraOptions): void;
  /** Places the camera. Call it once a frame, after `advance`, with the frame's length and the `alpha` drawn. */
  update(seconds: number, alpha: number): void;
}
