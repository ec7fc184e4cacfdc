import type { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import type { LevelContents } from './level.js';
import type { Source } from './source.js';
import { findStart } from './start.js';
import type { MeshOptions, MeshShape } from './types.js';

/** Fills a world with a model that has only triangles, which were read with the options `mesh`. */
export function addBareMesh(source: Source, world: World, shape: MeshShape, mesh: MeshOptions): LevelContents {
  try {
    world.add_body({ shape });
  } catch (error) {
    throw error instanceof SurefootError ? source.blame(error.code, error.message) : error;
  }
  const position = findStart(world, shape);
  if (!position) {
    const reason = `The mesh has no level ground with room to stand. It was read with up '${mesh.up}' and scale ${mesh.scale}`;
    throw source.blame('bad_shape', `${reason}; are those right?`);
  }
  world.add_character({ position });
  return {
    world,
    bodies: [{ id: 1, name: 'mesh', options: { id: 1, shape }, data: undefined }],
    characters: [{ id: 1, name: 'player', options: { id: 1, position }, data: undefined }],
    data: undefined,
  };
}
