import { create_world, WORLD_OPTIONS } from '../api/world.js';
import type { DataDeclaration, DataOf } from '../data-types.js';
import { checkOptions, type Options, orDefault } from '../host/encoding/options.js';
import { checkCallback } from '../host/encoding/values.js';
import type { WorldOptions } from '../types.js';
import { addBareMesh } from './bare.js';
import { buildLevel } from './build.js';
import { type Format, findFormat } from './format.js';
import { readJson, valueAt } from './json.js';
import { makeLevel } from './level.js';
import { MAX_LEVEL_BYTES } from './limits.js';
import { assembleMesh } from './mesh.js';
import { checkMeshOptions, checkSource, checkUp, FILE_OPTION_NAMES } from './options.js';
import { readModel } from './read-model.js';
import { checkSize, type Source } from './source.js';
import type { Contents, Level, LoadLevelOptions, LoadMeshOptions, MeshOptions, MeshShape } from './types.js';

async function readMesh(source: Source, format: Format, options: MeshOptions, worldUp: 'y' | 'z'): Promise<MeshShape> {
  return assembleMesh(await readModel(source, format), options, worldUp, () => source.blame);
}

/**
 * Builds a new world from a JSON level, or from an OBJ, glTF or GLB. A model's static triangles become the body `mesh`.
 * Unless it marks characters itself, it gets one, `player`, on its main floor.
 */
export function load_level<const Declaration extends DataDeclaration>(
  contents: Contents,
  options: LoadLevelOptions & { world: { data: Declaration } },
): Promise<Level<DataOf<Declaration>>>;
export function load_level(contents: Contents, options?: LoadLevelOptions): Promise<Level>;
export async function load_level(contents: Contents, options: LoadLevelOptions = {}): Promise<Level> {
  const given = checkOptions(options, 'load_level', [...FILE_OPTION_NAMES, 'world', 'mesh']);
  const mesh = checkMeshOptions(orDefault(given.mesh, {}), 'mesh');
  const worldOptions: WorldOptions = checkOptions(orDefault(given.world, {}), 'world', WORLD_OPTIONS);
  const source = checkSource(contents, given, 'level');
  const format = findFormat(source);
  if (format === 'obj') {
    const world = await create_world(worldOptions);
    const shape = await readMesh(source, format, mesh, world.up);
    return makeLevel(addBareMesh(source, world, shape, mesh), source.notes, { is_model: true, is_bare_mesh: true });
  }
  if (format === 'json') {
    checkSize(source.bytes.length, MAX_LEVEL_BYTES, source.blame);
    const file = readJson(source);
    const isGltf = valueAt(file.value, ['asset', 'version']) !== undefined;
    if (!isGltf) return buildLevel(file, worldOptions.data);
  }
  // Loaded on demand: it brings glTF-Transform, which many levels never need.
  const { buildGltfLevel } = await import('./gltf/level.js');
  return buildGltfLevel(source, format, mesh, worldOptions);
}

/** Reads an OBJ, glTF or GLB as one shape for `add_body`. */
export async function load_mesh(contents: Contents, options: LoadMeshOptions = {}): Promise<MeshShape> {
  const mesh = checkMeshOptions(options, 'load_mesh', [...FILE_OPTION_NAMES, 'world_up', 'on_note']);
  const onNote = checkCallback(options.on_note, 'on_note');
  const worldUp = checkUp(options.world_up, 'world_up', 'z');
  const source = checkSource(contents, options as Options, 'mesh');
  const shape = await readMesh(source, findFormat(source), mesh, worldUp);
  for (const note of source.notes.list()) onNote?.(note);
  return shape;
}
