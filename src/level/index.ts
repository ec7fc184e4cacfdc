export type { LevelBody, LevelCharacter, LevelJoint } from '../api/level-types.js';
export { LevelError } from './error.js';
export { load_level, load_mesh } from './load.js';
export type { Level, LoadLevelOptions, LoadMeshOptions, MeshOptions, MeshShape, ReadFile } from './types.js';
