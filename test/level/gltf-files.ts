import { Document, type GLTF, type Mesh, NodeIO } from '@gltf-transform/core';

export const TRIANGLE = [
  [1, 0, 0],
  [0, 2, 0],
  [0, 0, 3],
];

export function newScene(): { document: Document; mesh: Mesh } {
  const document = new Document();
  const buffer = document.createBuffer();
  const vectors = (values: number[]) =>
    document.createAccessor().setType('VEC3').setArray(new Float32Array(values)).setBuffer(buffer);
  // With a second attribute, the writer interleaves them.
  const primitive = document
    .createPrimitive()
    .setAttribute('NORMAL', vectors([0, 1, 0, 0, 1, 0, 0, 1, 0]))
    .setAttribute('POSITION', vectors(TRIANGLE.flat()))
    .setIndices(
      document
        .createAccessor()
        .setArray(new Uint16Array([0, 1, 2]))
        .setBuffer(buffer),
    );
  document.getRoot().setDefaultScene(document.createScene());
  return { document, mesh: document.createMesh().addPrimitive(primitive) };
}

export function toGlb(document: Document): Promise<Uint8Array> {
  return new NodeIO().writeBinary(document);
}

const COMPONENT_TYPES = { Float32Array: 5126, Uint16Array: 5123, Int16Array: 5122, Uint8Array: 5121 };

/** One node with one primitive, whose positions are the first array. Each array has its own accessor, view and buffer. */
export function rawGltf(
  ...arrays: [Float32Array | Uint16Array | Int16Array | Uint8Array, string][]
): Required<GLTF.IGLTF> {
  const gltf = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'Thing', mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: arrays.map(([array, type], at) => ({
      bufferView: at,
      type,
      componentType: COMPONENT_TYPES[array.constructor.name as keyof typeof COMPONENT_TYPES],
      count: array.length / (Number(type[3]) || 1),
    })),
    bufferViews: arrays.map(([{ byteLength }], at) => ({ buffer: at, byteLength })),
    buffers: arrays.map(([{ buffer, byteLength }]) => ({
      byteLength,
      uri: `data:application/octet-stream;base64,${Buffer.from(buffer).toString('base64')}`,
    })),
  };
  return gltf as unknown as Required<GLTF.IGLTF>;
}

export function triangleGltf(...others: Parameters<typeof rawGltf>): Required<GLTF.IGLTF> {
  return rawGltf([new Float32Array(TRIANGLE.flat()), 'VEC3'], ...others);
}
