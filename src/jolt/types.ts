import type { Body, BodySettings } from '../api/body.js';
import type { Character } from '../api/character.js';
import type { Advance } from '../api/loop-types.js';
import type { JoltBody, JoltBodyId, WorldEvent } from '../types.js';

// Structural, because jolt-physics is optional, and its own typings do not load under `nodenext` resolution.

/** What `await initJolt()` gives. */
export interface JoltModule {
  Body: { prototype: JoltBody };
  JoltInterface: object;
}

/** A `Jolt.JoltInterface`. */
export interface JoltInterface {
  Step(seconds: number, collision_steps: number): void;
  GetPhysicsSystem(): object;
}

/** A mirror's policies. Its shape and motion are Jolt's. */
export type MirrorSettings = Omit<BodySettings, 'shape' | 'center_of_mass' | 'motion' | 'parent' | 'lift'>;

export interface JoltOptions<Native extends JoltBody = JoltBody> {
  /** Whether to mirror a body; by default all are. Asked again when the body changes. */
  filter?: (jolt_body: Native) => boolean;
  /** Policies for each new mirror. By default `crush` is `report`, and a sensor is a `trigger`. */
  settings?: MirrorSettings | ((jolt_body: Native) => MirrorSettings | undefined);
  /** The second argument of Jolt's `Step` in `jolt_update`. Default 1. */
  collision_steps?: number;
  /** Whether each living character has a sensor capsule in Jolt, for rays and sensors to see. Default true. */
  proxies?: boolean;
  /** The proxies' object layer. By default that of the first dynamic body, or else kinematic, sensor or static. */
  proxy_layer?: number;
  /** The number for a proxy's `BodyID`, for games that choose their ids. By default Jolt chooses. */
  proxy_id?: (character: Character) => number;
  /** Kilograms with which a character weighs on a dynamic body, in Jolt's gravity. By default its own `mass`. */
  mass?: number | ((character: Character) => number);
  /** The most newtons with which a character pushes dynamic bodies. By default its own `strength`. */
  strength?: number | ((character: Character) => number);
  /**
   * Makes a body that `restore_bytes` finds missing, with `CreateBodyWithID` and this number for its `BodyID`. With it,
   * `restore_bytes` also destroys the bodies that the state does not have.
   */
  make_body?: (id: number, user_data: number) => unknown;
}

/** Both engines at one tick. It is valid in the connection that made it, until `disconnect`. */
export interface JoltSnapshot {
  readonly tick: number;
}

/** Its functions need no `this`, so they can be destructured. */
export interface JoltConnection<Native extends JoltBody = JoltBody> {
  /** Steps Jolt and the world by one tick, and returns the world's events. */
  jolt_update(): WorldEvent[];
  /** `World.advance`, with `jolt_update` as the step. */
  jolt_advance(seconds: number, before_tick?: (tick: number) => void): Advance;
  /** The half of `jolt_update` before Jolt's `Step`: takes in what the game changed, and applies pushes and weights. */
  before_jolt_step(): void;
  /** The other half: samples Jolt's poses, steps the world, and moves proxies and driven bodies. */
  after_jolt_step(): WorldEvent[];

  /** A Jolt body's mirror, or the platform that drives it. `undefined` if it has neither. */
  get_body(jolt_body: JoltBody | JoltBodyId): Body | undefined;
  /** The Jolt body that a body, or a body's id, mirrors or drives. It passes `undefined` on, as from an event with no body. */
  get_jolt_body(body: Body | number | undefined): Native | undefined;
  /** The character whose proxy this is. */
  get_character(jolt_body: JoltBody | JoltBodyId): Character | undefined;
  /** The proxy of a character, or of a character's id. The dead have none. */
  get_proxy(character: Character | number): Native | undefined;

  /** Makes a kinematic Jolt body follow a body of the world, in place of being mirrored. */
  drive(body: Body | number, jolt_body: JoltBody | JoltBodyId): void;
  /** Leaves a driven Jolt body at rest, and mirrors it again. */
  stop_driving(jolt_body: JoltBody | JoltBodyId): void;
  /** Reads a body again now, or all of them, after a change that the adapter cannot see. */
  refresh(jolt_body?: JoltBody | JoltBodyId): void;

  /** Saves the world and Jolt together. It is written over `into`, if that is given. */
  save(into?: JoltSnapshot): JoltSnapshot;
  /** Takes both back, or forward. Jolt must have the bodies and constraints that it had then. */
  restore(snapshot: JoltSnapshot): void;
  /** Jolt and the adapter, without the world, as bytes for any machine with the same scene: a game's `save`. */
  save_bytes(): Uint8Array;
  /** Takes them to what `save_bytes` gave, once the world is back at that tick: a game's `restore`. */
  restore_bytes(bytes: Uint8Array | ArrayBuffer): void;

  /** Removes mirrors and proxies, and frees all that the adapter made in Jolt. Destroying Jolt calls it. */
  disconnect(): void;
}
