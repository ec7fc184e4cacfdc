import { readFile } from 'node:fs/promises';
import { load_mesh } from '../../src/level/index.js';
import { floorsOf, type Mesh } from './draw/given-mesh.js';

export async function readMesh(file: string, up: 'y' | 'z', scale: number): Promise<Mesh> {
  const { vertices, indices } = await load_mesh(await readFile(file), { up, scale });
  const mesh: Mesh = { type: 'mesh', vertices: [...vertices], indices: [...indices] };
  if (floorsOf(mesh).length === 0)
    throw new Error(`${file} has no face to stand on with ${up} up. Try the other --up.`);
  return mesh;
}
