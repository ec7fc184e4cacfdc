import type { Body } from '../api/body.js';
import type { Character } from '../api/character.js';
import type { Level as UntypedLevel } from '../api/level-types.js';
import type { World } from '../api/world.js';
import type { GameData } from '../data-types.js';
import type { WorldOptions } from '../types.js';

/** `Data` follows from the `world.data` that `load_level` was given. */
export interface Level<Data extends GameData = GameData> extends UntypedLevel {
  readonly world: World<Data>;
  get_body(name: string): Body<Data>;
  get_character(name: string): Character<Data>;
}

export type Contents = Uint8Array | ArrayBuffer | string;

/** Gives the file at `path`, or `undefined` if there is none. It may also throw, and its message is passed on. */
export type ReadFile = (path: string) => Contents | undefined | Promise<Contents | undefined>;

interface FileOptions {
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
  /** Is given each line that a level's `notes` would have. */
  on_note?: (note: string) => void;
}

export interface LoadLevelOptions extends FileOptions {
  /** For a model, over any that it has itself. A JSON level takes only `data` from here. */
  world?: WorldOptions;
  /** For a model. A JSON level has its own. */
  mesh?: MeshOptions;
}

/** A shape for `add_body`. Triangles run anticlockwise as seen from the side that the file calls the front. */
export interface MeshShape {
  type: 'mesh';
  vertices: Float64Array;
  indices: Uint32Array;
}
