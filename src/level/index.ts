export { LevelError } from './error.js';
export { load_level, load_mesh } from './load.js';
export type {
  Level,
  LevelBody,
  LevelCharacter,
  LoadLevelOptions,
  LoadMeshOptions,
  MeshOptions,
  MeshShape,
  ReadFile,
} from './types.js';
