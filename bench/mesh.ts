import { readFile } from 'node:fs/promises';
import { MeasurementFailure } from './failure.js';
import type { SceneSettings } from './measure-scene.js';
import { sceneNamed } from './named-scenes.js';
import type { Mesh, Scene } from './scene.js';

export interface MeshSettings extends SceneSettings {
  /** The path of a file. Left out, the level is generated. */
  obj?: string;
  up: 'y' | 'z';
  /** Metres to one unit of the file. */
  scale: number;
}

/** The peers keep vertices as 32-bit floats, so all are given those. */
export async function readMesh(path: string, up: 'y' | 'z', scale: number): Promise<Mesh> {
  const { LevelError, load_mesh } = await import('surefoot/level');
  try {
    const { vertices, indices } = await load_mesh(await readFile(path), { name: path, up, scale });
    return { vertices: new Float32Array(vertices), indices };
  } catch (error) {
    throw error instanceof LevelError ? new MeasurementFailure(error.message) : error;
  }
}

export async function levelOf({ obj, up, scale }: MeshSettings): Promise<Mesh | undefined> {
  return obj === undefined ? undefined : readMesh(obj, up, scale);
}

export async function wanderersOf(settings: MeshSettings): Promise<Scene> {
  return sceneNamed('mesh', await levelOf(settings));
}
