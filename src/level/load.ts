import type { Level } from '../api/level-types.js';
import { create_world, WORLD_OPTIONS } from '../api/world.js';
import { SurefootError } from '../error.js';
import { checkOptions, type Options, orDefault } from '../host/encoding/options.js';
import type { WorldOptions } from '../types.js';
import { buildLevel } from './build.js';
import { type Format, findFormat } from './format.js';
import { JsonFile, valueAt } from './json.js';
import { makeLevel } from './level.js';
import { MAX_LEVEL_BYTES } from './limits.js';
import { assembleMesh, readParts } from './mesh.js';
import { checkMeshOptions, checkSource, checkUp, FILE_OPTION_NAMES } from './options.js';
import { checkSize, type Source } from './source.js';
import { findStart } from './start.js';
import type { Contents, LoadLevelOptions, LoadMeshOptions, MeshOptions, MeshShape } from './types.js';

async function readMesh(source: Source, format: Format, options: MeshOptions, worldUp: 'y' | 'z'): Promise<MeshShape> {
  return assembleMesh(await readParts(source, format), options, worldUp, () => source.blame);
}

async function buildBareLevel(source: Source, format: Format, mesh: MeshOptions, given: WorldOptions): Promise<Level> {
  const world = await create_world(given);
  const shape = await readMesh(source, format, mesh, world.up);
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
  return makeLevel({
    world,
    bodies: [{ id: 1, name: 'mesh', options: { id: 1, shape }, data: undefined }],
    characters: [{ id: 1, name: 'player', options: { id: 1, position }, data: undefined }],
    data: undefined,
    is_bare_mesh: true,
  });
}

/**
 * Builds a new world from a JSON level. A bare OBJ, glTF or GLB gives one static body, `mesh`, and one character,
 * `player`, on its main floor.
 */
export async function load_level(contents: Contents, options: LoadLevelOptions = {}): Promise<Level> {
  const given = checkOptions(options, 'load_level', [...FILE_OPTION_NAMES, 'world', 'mesh']);
  const mesh = checkMeshOptions(orDefault(given.mesh, {}), 'mesh');
  const world = checkOptions(orDefault(given.world, {}), 'world', WORLD_OPTIONS);
  const source = checkSource(contents, given, 'level');
  const format = findFormat(source);
  if (format === 'json') {
    checkSize(source.bytes.length, MAX_LEVEL_BYTES, source.blame);
    const file = new JsonFile(source);
    const isGltf = valueAt(file.value, ['asset', 'version']) !== undefined;
    if (!isGltf) return buildLevel(file);
  }
  return buildBareLevel(source, format, mesh, world);
}

/** Reads an OBJ, glTF or GLB as one shape for `add_body`. */
export async function load_mesh(contents: Contents, options: LoadMeshOptions = {}): Promise<MeshShape> {
  const mesh = checkMeshOptions(options, 'load_mesh', [...FILE_OPTION_NAMES, 'world_up']);
  const worldUp = checkUp(options.world_up, 'world_up', 'z');
  const source = checkSource(contents, options as Options, 'mesh');
  return readMesh(source, findFormat(source), mesh, worldUp);
}
