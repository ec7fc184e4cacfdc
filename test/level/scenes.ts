// Makes small glTF scenes. They have Y up, as glTF does, and so do the worlds that they are loaded in by default.
import type { Vector } from 'surefoot';
import { type Level, type LoadLevelOptions, load_level } from 'surefoot/level';
import { BoxGeometry, type BufferGeometry } from 'three';

export interface NodeSpec {
  name?: string;
  /** A cube is 1 m. */
  mesh?: 'cube' | BufferGeometry;
  children?: NodeSpec[];
  /** Each goes in the animation that it names, or in one of the node's own. */
  keys?: { path: string; times: number[]; values: number[][]; interpolation?: string; animation?: string }[];
  [field: string]: unknown;
}

/** Its top is at height 0. */
export const FLOOR: NodeSpec = { name: 'Floor', mesh: 'cube', translation: [0, -0.5, 0], scale: [40, 1, 40] };

const CUBE = new BoxGeometry();

/** Nodes are numbered as they are listed, each ahead of its children. Meshes are numbered by first use. */
export function makeGltf(roots: NodeSpec[], fields: object = {}, sceneFields: object = {}) {
  const [nodes, accessors, bufferViews, meshes] = [[], [], [], []] as object[][];
  const animations = new Map<string, { name: string; channels: object[]; samplers: object[] }>();
  const geometries: BufferGeometry[] = [];
  let binary = Buffer.alloc(0);
  function store(array: Float32Array | Uint32Array, width: number): number {
    bufferViews.push({ buffer: 0, byteOffset: binary.length, byteLength: array.byteLength });
    binary = Buffer.concat([binary, new Uint8Array(array.buffer)]);
    const [componentType, type] = [array instanceof Float32Array ? 5126 : 5125, width > 1 ? `VEC${width}` : 'SCALAR'];
    // three.js warns of positions that have none.
    const bounds = width === 3 && { min: [-99, -99, -99], max: [99, 99, 99] };
    return (
      accessors.push({ bufferView: accessors.length, componentType, type, count: array.length / width, ...bounds }) - 1
    );
  }
  function addMesh(geometry: BufferGeometry): number {
    if (geometries.includes(geometry)) return geometries.indexOf(geometry);
    const POSITION = store(Float32Array.from(geometry.attributes.position.array), 3);
    const indices = geometry.index ? store(Uint32Array.from(geometry.index.array), 1) : undefined;
    meshes.push({ primitives: [{ attributes: { POSITION }, indices }] });
    return geometries.push(geometry) - 1;
  }
  function add({ mesh, children, keys = [], ...own }: NodeSpec): number {
    const node = nodes.push(own) - 1;
    for (const { path, times, values, interpolation, animation: name = `Action${node}` } of keys) {
      const animation = animations.get(name) ?? { name, channels: [], samplers: [] };
      const [input, output] = [
        store(Float32Array.from(times), 1),
        store(Float32Array.from(values.flat()), values[0].length),
      ];
      animation.channels.push({
        sampler: animation.samplers.push({ input, output, interpolation }) - 1,
        target: { node, path },
      });
      animations.set(name, animation);
    }
    Object.assign(own, { mesh: mesh && addMesh(mesh === 'cube' ? CUBE : mesh) }, { children: children?.map(add) });
    return node;
  }
  const scenes = [{ nodes: roots.map(add), ...sceneFields }];
  const lists = { nodes, meshes, accessors, bufferViews, animations: [...animations.values()] };
  const json = {
    asset: { version: '2.0' },
    scene: 0,
    scenes,
    ...lists,
    buffers: [{ byteLength: binary.length }],
    ...fields,
  };
  const uri = `data:application/octet-stream;base64,${binary.toString('base64')}`;
  return { glb: packGlb(json, binary), text: JSON.stringify({ ...json, buffers: [{ ...json.buffers[0], uri }] }) };
}

export function packGlb(json: object, binary: Uint8Array): Uint8Array<ArrayBuffer> {
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
  const words = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);
  const head = words(0x4654_6c67, 2, 28 + padded.length + binary.length, padded.length, 0x4e4f_534a);
  return new Uint8Array(Buffer.concat([head, padded, words(binary.length, 0x004e_4942), binary]));
}

export function loadScene(roots: NodeSpec[], fields?: object, options?: LoadLevelOptions): Promise<Level> {
  return load_level(makeGltf(roots, fields).glb, { name: 'a.glb', world: { up: 'y' }, ...options });
}

export function listOf({ x, y, z }: Vector): number[] {
  return [x, y, z];
}

/** The height of the highest solid over a point, to a tenth of a millimetre. */
export function heightAt({ world }: Level, x: number, z: number, triggers = false): number | undefined {
  const hit = world.raycast([x, 50, z], [0, -1, 0], { triggers });
  return hit && Math.round(1e4 * hit.point.y) / 1e4 + 0;
}

export function stepTo({ world }: Level, tick: number): string[] {
  const types: string[] = [];
  while (world.tick < tick) types.push(...world.step().map(({ type }) => type));
  return types;
}

export function about(axis: number[], angle: number): number[] {
  return [...axis.map((part) => (part * Math.sin(angle / 2)) / Math.hypot(...axis)), Math.cos(angle / 2)];
}

export function noted(...pieces: string[]): unknown {
  return {
    asymmetricMatch: (note: string) => pieces.every((piece) => note.includes(piece)),
    toString: () => pieces.join(),
  };
}
