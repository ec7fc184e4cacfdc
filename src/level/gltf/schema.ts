import * as z from 'zod';
import { listOf } from '../list.js';

// The fields of glTF 2.0 that place and move triangles. All others are dropped unread.

export const index = z.int().min(0);
export const numbers = z.array(z.number());
export const list = <Item extends z.ZodType>(item: Item) => listOf(item).default([]);
const offset = index.default(0);
const attributes = z.record(z.string(), z.int().min(0, { abort: true }));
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
  extensions: z
    .object({ KHR_draco_mesh_compression: z.object({ bufferView: index, attributes }).optional() })
    .optional(),
});

const meshopt = z.object({
  buffer: index,
  byteOffset: offset,
  byteLength: index,
  byteStride: z.int().min(2).max(256),
  count: index,
  mode: z.enum(['ATTRIBUTES', 'TRIANGLES', 'INDICES']),
  filter: z.enum(['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR']).default('NONE'),
});

const bufferView = z.object({
  buffer: index,
  byteOffset: offset,
  byteLength: index,
  byteStride: z.int().min(4).max(252).optional(),
  extensions: z
    .object({ EXT_meshopt_compression: meshopt.optional(), KHR_meshopt_compression: meshopt.optional() })
    .optional(),
});

const target = z.object({
  node: index.optional(),
  path: z.string(),
  extensions: z.object({ KHR_animation_pointer: z.object({ pointer: z.string() }).optional() }).optional(),
});

const animation = z.object({
  name: z.string().optional(),
  channels: list(z.object({ sampler: index, target })),
  samplers: list(
    z.object({
      input: index,
      output: index,
      interpolation: z.enum(['LINEAR', 'STEP', 'CUBICSPLINE']).default('LINEAR'),
    }),
  ),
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
export const GLTF_HEAD = z.object({
  asset: z.object({ version: z.string(), minVersion: z.string().optional() }),
  extensionsRequired: list(z.string()),
});

export const GLTF = z.object({
  scene: index.optional(),
  scenes: list(z.object({ nodes: list(index) })),
  nodes: list(node),
  meshes: list(z.object({ primitives: listOf(primitive), weights: numbers.optional() })),
  accessors: list(accessor),
  bufferViews: list(bufferView),
  buffers: list(z.object({ uri: z.string().optional(), byteLength: index })),
  animations: list(animation),
  extensionsUsed: list(z.string()),
  extensionsRequired: list(z.string()),
});

export type Gltf = z.output<typeof GLTF>;
export type GltfNode = z.output<typeof node>;
export type GltfPrimitive = z.output<typeof primitive>;
export type MeshoptView = z.output<typeof meshopt>;
