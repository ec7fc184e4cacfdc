import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { surefoot } from './contenders/surefoot.js';
import { MeasurementFailure } from './failure.js';
import { describeFalls, dropFallers } from './falls.js';
import { measureScene, type SceneSettings } from './measure-scene.js';
import { fastestPeers } from './peers.js';
import { rooms } from './rooms.js';
import type { Mesh, Scene } from './scene.js';
import { wanderersIn } from './wanderers.js';

/** Enough for averages to agree, and few enough for the slowest peer to be checked in seconds. */
const WANDERERS = 400;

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

export async function wanderersOf({ obj, up, scale }: MeshSettings): Promise<Scene> {
  return wanderersIn(obj === undefined ? rooms() : await readMesh(obj, up, scale), WANDERERS);
}

export async function printMesh(settings: MeshSettings): Promise<void> {
  const { obj } = settings;
  const everyone = await wanderersOf(settings);
  console.log(`mesh: ${everyone.summary} of ${obj === undefined ? 'generated rooms' : basename(obj)}`);
  const { scene, falls } = await dropFallers([surefoot, ...fastestPeers(everyone)], everyone);
  console.log(`Left the level: ${describeFalls(falls)}. The ${scene.walkers.length} that never did are timed.\n`);
  console.log(await measureScene(scene, settings));
}
