import { describe } from '../../host/encoding/values.js';
import { compose, IDENTITY, type Matrix, multiply } from '../../math/matrix.js';
import type { Path } from '../json.js';
import { MAX_NODE_DEPTH, MAX_PARTS } from '../limits.js';
import type { ModelObject, Part, Triangles } from '../part.js';
import type { GltfData } from './data.js';
import { countTriangles, readPrimitive } from './primitive.js';
import type { GltfNode } from './schema.js';

export interface SceneNode extends ModelObject {
  readonly index: number;
  readonly fields: GltfNode;
  readonly parent?: SceneNode;
  /** Its own name, and those of its ancestors. */
  readonly names: readonly string[];
  /** To the file's space, with no animation. */
  readonly matrix: Matrix;
  /** Of its own mesh. */
  readonly parts: Part[];
}

/** Where a node is put in a tree. */
interface Place {
  /** The field that refers to it. */
  from: Path;
  parent?: SceneNode;
  outer: Matrix;
  depth: number;
}

function matrixOf({ matrix, translation, rotation, scale }: GltfNode): Matrix {
  return matrix ? matrix.filter((_, at) => at % 4 !== 3) : compose(translation, rotation, scale);
}

/** Optimisers move a mesh to a child with no name, which is then still its parent's. */
export function objectOf(node: SceneNode): SceneNode {
  return !node.name && node.parent?.name && node.parent.isGroup ? node.parent : node;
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

/** Places the nodes and meshes of one file. */
export class SceneWalker {
  readonly #data: GltfData;
  /** By mesh and primitive, and by node where that has morph weights of its own. */
  readonly #triangles = new Map<string, Triangles>();
  /** Counts points and lines too, which cost time and give no part. */
  #placedCount = 0;

  constructor(data: GltfData) {
    this.#data = data;
  }

  /** The nodes of the file's scene, each ahead of its children. */
  async walkScene(): Promise<SceneNode[]> {
    const nodes = new Map<number, SceneNode>();
    for (const [index, from] of findRoots(this.#data))
      await this.#visit(index, { from, outer: IDENTITY, depth: 1 }, nodes);
    return [...nodes.values()];
  }

  /** The meshes of a node and its descendants, which the field at `from` puts in the space of `holder`. */
  async placeTree(index: number, holder: SceneNode, from: Path): Promise<Part[]> {
    const nodes = new Map<number, SceneNode>();
    const outer = index === holder.index ? (holder.parent?.matrix ?? IDENTITY) : holder.matrix;
    await this.#visit(index, { from, outer, depth: 1 }, nodes);
    this.#count(nodes.size, from);
    return [...nodes.values()].flatMap(({ parts }) => parts);
  }

  /** The mesh that the field at `from` puts in the space of `node`. */
  placeMesh(meshIndex: number, node: SceneNode, from: Path, copies = [node.matrix], ownWeights?: number[]): Part[] {
    const data = this.#data;
    const { primitives, weights = [] } = data.item('meshes', meshIndex, from);
    this.#count(Math.max(primitives.length, 1) * Math.max(copies.length, 1), from.slice(0, 2));
    return primitives.flatMap((primitive, at) => {
      const path = ['meshes', meshIndex, 'primitives', at];
      const triangleCount = countTriangles(data, primitive, path);
      if (triangleCount === 0) return [];
      const key = `${meshIndex} ${at} ${ownWeights ? node.index : ''}`;
      const read = async (): Promise<Triangles> => {
        const triangles =
          this.#triangles.get(key) ?? (await readPrimitive(data, primitive, ownWeights ?? weights, path));
        this.#triangles.set(key, triangles);
        return triangles;
      };
      return copies.map((matrix) => ({ names: node.names, object: objectOf(node), triangleCount, matrix, read }));
    });
  }

  async #visit(index: number, { from, parent, outer, depth }: Place, nodes: Map<number, SceneNode>): Promise<void> {
    const fields = this.#data.item('nodes', index, from);
    const blame = this.#data.file.blame(...from);
    if (nodes.has(index)) throw blame('damaged_data', `nodes[${index}] is in the scene twice, or inside itself.`);
    if (depth > MAX_NODE_DEPTH) throw blame('limit_exceeded', `Nodes nest more than ${MAX_NODE_DEPTH} deep.`);
    const { name, mesh, weights, children } = fields;
    const path = ['nodes', index];
    const matrix = multiply(outer, matrixOf(fields));
    const outerNames = parent?.names ?? [];
    const names = name ? [...outerNames, name] : outerNames;
    const label = name ? describe(name) : `nodes[${index}]`;
    const node = {
      index,
      fields,
      name,
      label,
      names,
      parent,
      matrix,
      isGroup: mesh === undefined,
      parts: [] as Part[],
    };
    nodes.set(index, node);
    if (mesh !== undefined) {
      const copies = (await readInstances(this.#data, fields, path)).map((instance) => multiply(matrix, instance));
      node.parts = this.placeMesh(mesh, node, [...path, 'mesh'], copies, weights);
    }
    for (const [at, child] of children.entries())
      await this.#visit(
        child,
        { from: [...path, 'children', at], parent: node, outer: matrix, depth: depth + 1 },
        nodes,
      );
  }

  #count(count: number, path: Path): void {
    this.#placedCount += count;
    if (this.#placedCount > MAX_PARTS)
      throw this.#data.file.blame(...path)('limit_exceeded', `The scene has more than ${MAX_PARTS} primitives.`);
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
