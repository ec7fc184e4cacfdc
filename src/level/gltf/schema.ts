import * as z from 'zod';
import { listOf } from '../list.js';

// The fields of glTF 2.0 that place triangles. All others are dropped unread.

const index = z.int().min(0);
const offset = index.default(0);
const numbers = z.array(z.number());
const attributes = z.record(z.string(), z.int().min(0, { abort: true }));
const list = <Item extends z.ZodType>(item: Item) => listOf(item).default([]);
const componentType = z.literal([5120, 5121, 5122, 5123, 5125, 5126]);

const accessor = z.object({
  bufferView: index.optional(),
  byteOffset: offset,
  componentType,
  normalized: z.boolean().default(false),
  count: index,
  type: z.string(),
  sparse: z
    .object({
      count: index,
      indices: z.object({ bufferView: index, byteOffset: offset, componentType: z.literal([5121, 5123, 5125]) }),
      values: z.object({ bufferView: index, byteOffset: offset }),
    })
    .optional(),
});

const primitive = z.object({
  attributes,
  indices: index.optional(),
  mode: index.max(6).default(4),
  targets: list(attributes),
});

const node = z.object({
  name: z.string().optional(),
  children: list(index),
  mesh: index.optional(),
  skin: index.optional(),
  weights: numbers.optional(),
  matrix: numbers.length(16).optional(),
  translation: numbers.length(3).optional(),
  rotation: numbers.length(4).optional(),
  scale: numbers.length(3).optional(),
  extensions: z.object({ EXT_mesh_gpu_instancing: z.object({ attributes }).optional() }).optional(),
});

/** Checked first, since another version has other fields. */
export const GLTF_HEAD = z.object({ asset: z.object({ version: z.string() }), extensionsRequired: list(z.string()) });

export const GLTF = z.object({
  scene: index.optional(),
  scenes: list(z.object({ nodes: list(index) })),
  nodes: list(node),
  meshes: list(z.object({ primitives: listOf(primitive), weights: numbers.optional() })),
  accessors: list(accessor),
  bufferViews: list(
    z.object({ buffer: index, byteOffset: offset, byteLength: index, byteStride: z.int().min(4).max(252).optional() }),
  ),
  buffers: list(z.object({ uri: z.string().optional(), byteLength: index })),
});

export type Gltf = z.output<typeof GLTF>;
export type GltfNode = z.output<typeof node>;
export type GltfPrimitive = z.output<typeof primitive>;
