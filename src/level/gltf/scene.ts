import { describe } from '../../host/encoding/values.js';
import { compose, IDENTITY, type Matrix, multiply } from '../../math/matrix.js';
import { JsonFile, type Path } from '../json.js';
import { MAX_NODE_DEPTH, MAX_PARTS } from '../limits.js';
import type { Part, Triangles } from '../part.js';
import type { Source } from '../source.js';
import { validate } from '../validate.js';
import { GltfData } from './data.js';
import { splitGlb } from './glb.js';
import { countTriangles, readPrimitive } from './primitive.js';
import { GLTF, GLTF_HEAD, type GltfNode } from './schema.js';

/** Required extensions that are read here, or that change only how things look. */
const HARMLESS_EXTENSION = /^(?:KHR_mesh_quantization|EXT_mesh_gpu_instancing)$|^[A-Z]+_(?:materials|texture|lights)_/;

function checkHead(file: JsonFile): void {
  const { asset, extensionsRequired } = validate(file, GLTF_HEAD);
  if (!/^2(?:\.|$)/.test(asset.version))
    throw file.blame('asset', 'version')('unsupported_version', `It is ${describe(asset.version)}; export glTF 2.0.`);
  for (const [at, name] of extensionsRequired.entries()) {
    if (HARMLESS_EXTENSION.test(name)) continue;
    const advice = name.endsWith('_compression') ? 'with compression turned off' : 'without it';
    const reason = `Surefoot does not read ${describe(name)}; export again ${advice}.`;
    throw file.blame('extensionsRequired', at)('wrong_format', reason);
  }
}

function matrixOf({ matrix, translation, rotation, scale }: GltfNode): Matrix {
  return matrix ? matrix.filter((_, at) => at % 4 !== 3) : compose(translation, rotation, scale);
}

/** Where the copies of a node's mesh stand within it. Most nodes have one. */
async function readInstances(data: GltfData, { extensions }: GltfNode, nodePath: Path): Promise<Matrix[]> {
  const attributes = extensions?.EXT_mesh_gpu_instancing?.attributes;
  if (!attributes) return [IDENTITY];
  const path = [...nodePath, 'extensions', 'EXT_mesh_gpu_instancing'];
  const [count = 0, ...others] = Object.values(attributes).map((index) => data.item('accessors', index, path).count);
  if (others.some((other) => other !== count))
    throw data.file.blame(...path)('damaged_data', 'Its attributes differ in length.');
  if (count > MAX_PARTS) throw data.file.blame(...path)('limit_exceeded', `It has more than ${MAX_PARTS} instances.`);
  const column = async (name: string, width: 3 | 4): Promise<(instance: number) => number[] | undefined> => {
    const array = name in attributes ? await data.read(attributes[name], `VEC${width}`, path) : undefined;
    return (instance) => array && Array.from({ length: width }, (_, part) => array[width * instance + part]);
  };
  const [translation, rotation, scale] = [
    await column('TRANSLATION', 3),
    await column('ROTATION', 4),
    await column('SCALE', 3),
  ];
  return Array.from({ length: count }, (_, at) => compose(translation(at), rotation(at), scale(at)));
}

class SceneWalker {
  readonly parts: Part[] = [];
  readonly #data: GltfData;
  readonly #visited = new Set<number>();
  /** Counts points and lines too, which cost time and give no part. */
  #placedCount = 0;

  constructor(data: GltfData) {
    this.#data = data;
  }

  /** `from` is the field that refers to the node. */
  async visit(index: number, from: Path, outer: Matrix, outerNames: readonly string[], depth: number): Promise<void> {
    const node = this.#data.item('nodes', index, from);
    const blame = this.#data.file.blame(...from);
    if (this.#visited.has(index))
      throw blame('damaged_data', `nodes[${index}] is in the scene twice, or inside itself.`);
    if (depth > MAX_NODE_DEPTH) throw blame('limit_exceeded', `Nodes nest more than ${MAX_NODE_DEPTH} deep.`);
    this.#visited.add(index);
    const matrix = multiply(outer, matrixOf(node));
    const names = node.name ? [...outerNames, node.name] : outerNames;
    if (node.mesh !== undefined) await this.#place(node, node.mesh, ['nodes', index], matrix, names);
    for (const [at, child] of node.children.entries())
      await this.visit(child, ['nodes', index, 'children', at], matrix, names, depth + 1);
  }

  async #place(
    node: GltfNode,
    meshIndex: number,
    nodePath: Path,
    matrix: Matrix,
    names: readonly string[],
  ): Promise<void> {
    const data = this.#data;
    const blame = data.file.blame(...nodePath);
    const { primitives, weights = [] } = data.item('meshes', meshIndex, [...nodePath, 'mesh']);
    const instances = await readInstances(data, node, nodePath);
    this.#placedCount += Math.max(primitives.length, 1) * Math.max(instances.length, 1);
    if (this.#placedCount > MAX_PARTS)
      throw blame('limit_exceeded', `The scene has more than ${MAX_PARTS} primitives.`);
    for (const [at, primitive] of primitives.entries()) {
      const path = ['meshes', meshIndex, 'primitives', at];
      const triangleCount = countTriangles(data, primitive, path);
      if (triangleCount === 0) continue;
      let triangles: Triangles | undefined;
      const read = async (): Promise<Triangles> => {
        if (node.skin !== undefined)
          throw blame('wrong_format', `${describe(node.name ?? 'It')} is skinned, so it has no one shape; exclude it.`);
        triangles ??= await readPrimitive(data, primitive, node.weights ?? weights, path);
        return triangles;
      };
      for (const instance of instances)
        this.parts.push({ names, triangleCount, matrix: multiply(matrix, instance), read });
    }
  }
}

/** The nodes at the top of the file's scene, or of a file that has no scenes. */
function findRoots(data: GltfData): [node: number, from: Path][] {
  const { scene, scenes, nodes } = data.gltf;
  if (scene === undefined && scenes.length > 1)
    throw data.file.blame('scenes')('missing_option', `There are ${scenes.length}, and no field 'scene' says which.`);
  if (scene !== undefined || scenes.length === 1)
    return data
      .item('scenes', scene ?? 0, ['scene'])
      .nodes.map((node, at) => [node, ['scenes', scene ?? 0, 'nodes', at]]);
  const children = new Set(nodes.flatMap((node) => node.children));
  return [...nodes.keys()].filter((node) => !children.has(node)).map((node) => [node, ['nodes', node]]);
}

export async function readGltf(file: JsonFile, binary?: Uint8Array): Promise<Part[]> {
  checkHead(file);
  const data = new GltfData(file, validate(file, GLTF), binary);
  const walker = new SceneWalker(data);
  for (const [node, from] of findRoots(data)) await walker.visit(node, from, IDENTITY, [], 1);
  return walker.parts;
}

export function readGlb(source: Source): Promise<Part[]> {
  const { json, binary } = splitGlb(source);
  return readGltf(new JsonFile({ ...source, bytes: json }, false), binary);
}
