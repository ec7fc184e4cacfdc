import type { Body } from '../api/body.js';
import type { Character } from '../api/character.js';
import type { World } from '../api/world.js';
import type { LevelTerms } from '../replay/conditions.js';
import type { BodyOptions, CharacterOptions, WorldOptions } from '../types.js';

export type Contents = Uint8Array | ArrayBuffer | string;

/** Gives the file at `path`, or `undefined` if there is none. It may also throw, and its message is passed on. */
export type ReadFile = (path: string) => Contents | undefined | Promise<Contents | undefined>;

export interface FileOptions {
  /** The file's path. It appears in messages, and the files that it names are looked for from its folder. */
  name?: string;
  /** The only way in which another file is read: a level's meshes, or the `.bin` of a `.gltf`. */
  read_file?: ReadFile;
  /** The folder that those files must be under, written as `name` is. By default the folder of `name`. */
  root?: string;
}

/** How to read a mesh file. */
export interface MeshOptions {
  /** The axis that points up in the file. Default `'y'`, as glTF requires and most OBJ exporters write. */
  up?: 'y' | 'z';
  /** Metres to one unit of the file: one number, or one for each axis of the world. Default 1. */
  scale?: number | readonly [number, number, number];
  /** Only these objects, groups or nodes, with their children. `*` stands for any text. Default all. */
  include?: readonly string[];
  /** Not these, nor their children. */
  exclude?: readonly string[];
}

export interface LoadMeshOptions extends FileOptions, MeshOptions {
  /** The `up` of the world that the shape is for. Default `'z'`. */
  world_up?: 'y' | 'z';
}

export interface LoadLevelOptions extends FileOptions {
  /** For a bare mesh. A level file has its own. */
  world?: WorldOptions;
  /** For a bare mesh. A level file has its own. */
  mesh?: MeshOptions;
}

/** A shape for `add_body`. Triangles run anticlockwise as seen from the side that the file calls the front. */
export interface MeshShape {
  type: 'mesh';
  vertices: Float64Array;
  indices: Uint32Array;
}

export interface LevelBody {
  readonly id: number;
  readonly name: string | undefined;
  /** What `add_body` was given: meshes are read, and `parent` is an id. */
  readonly options: BodyOptions;
  /** Whatever the file holds under `data`. */
  readonly data: unknown;
}

export interface LevelCharacter {
  readonly id: number;
  readonly name: string | undefined;
  /** What `add_character` was given. */
  readonly options: CharacterOptions;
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
  /** Whatever the file holds under `data`. */
  readonly data: unknown;
  /** Whether it was made from a mesh file, and not from a level file. */
  readonly is_bare_mesh: boolean;
  /** The highest `tick` of any scripted input, or `undefined` if there is none. */
  readonly last_input_tick: number | undefined;
  /** @internal */
  readonly terms: LevelTerms;
  get_body(name: string): Body;
  get_character(name: string): Character;
  /**
   * Gives the scripted inputs for the present tick of `world`, which is the level's own or a copy of it. Call it
   * before each step. It keeps no state, so it works after a `restore`, and it passes over what has been removed.
   */
  apply_inputs(world?: World): void;
}
