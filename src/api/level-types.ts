import type { LevelTerms } from '../replay/conditions.js';
import type { CharacterOptions } from '../types.js';
import type { Body, BodyOptions } from './body.js';
import type { Character } from './character.js';
import type { Joint, JointOptions } from './joint.js';
import type { World } from './world.js';

// `surefoot/level` makes levels. Their type is here because `verify_replay` and `load_replay` take one.

export interface LevelBody {
  readonly id: number;
  readonly name: string | undefined;
  /** The index of the glTF node that it came from, if it came from one. */
  readonly node?: number;
  /** What `add_body` was given: meshes are read, and `parent` is an id. */
  readonly options: BodyOptions;
  /** Whatever the file holds under `data`. */
  readonly data: unknown;
}

export interface LevelCharacter {
  readonly id: number;
  readonly name: string | undefined;
  /** The index of the glTF node that it came from, if it came from one. */
  readonly node?: number;
  /** What `add_character` was given. */
  readonly options: CharacterOptions;
  /** Whatever the file holds under `data`. */
  readonly data: unknown;
}

export interface LevelJoint {
  readonly id: number;
  readonly name: string | undefined;
  /** What `add_joint` was given: `body` and `to` are ids. */
  readonly options: JointOptions;
  /** Whatever the file holds under `data`. */
  readonly data: unknown;
}

export interface Level {
  /** A new world with everything added, before its first step. */
  readonly world: World;
  /** In the order of the file. */
  readonly bodies: readonly LevelBody[];
  /** In the order of the file. */
  readonly characters: readonly LevelCharacter[];
  /** In the order of the file. */
  readonly joints: readonly LevelJoint[];
  /** Whatever the file holds under `data`. */
  readonly data: unknown;
  /** A line for each kind of thing that was passed over, and could have been solid or moving. */
  readonly notes: readonly string[];
  /** The indices of the glTF nodes whose meshes are not meant to be drawn: colliders, and marks for characters. */
  readonly hidden_nodes: readonly number[];
  /** Whether it was made from an OBJ, glTF or GLB, and not from a JSON level. */
  readonly is_model: boolean;
  /** Whether it was made from a model with nothing but static triangles. */
  readonly is_bare_mesh: boolean;
  /** The highest `tick` of any scripted input, or `undefined` if there is none. */
  readonly last_input_tick: number | undefined;
  /** @internal */
  readonly terms: LevelTerms;
  get_body(name: string): Body;
  get_joint(name: string): Joint;
  get_character(name: string): Character;
  /**
   * Gives the scripted inputs for the present tick of `world`, which is the level's own or a copy of it. Call it
   * before each step. It keeps no state, so it works after a `restore`, and it passes over what has been removed.
   */
  apply_inputs(world?: World): void;
}
