import { Document, NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco3d from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { PlaneGeometry } from 'three';
import { packGlb } from './scenes.js';

export type Compression = 'draco' | 'draco in order' | 'meshopt' | 'meshopt with filters';

const io = Promise.all([draco3d.createEncoderModule(), MeshoptEncoder.ready]).then(([encoder]) =>
  new NodeIO()
    .registerExtensions([KHRDracoMeshCompression, EXTMeshoptCompression])
    .registerDependencies({ 'draco3d.encoder': encoder, 'meshopt.encoder': MeshoptEncoder }),
);

/** A slope of 8 by 8 m in 128 triangles, whose height is x / 4. It rises by 2 m and comes back in two seconds. */
export async function compressedSlope(compression: Compression): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type: 'VEC3' | 'SCALAR', array: Float32Array<ArrayBuffer> | Uint16Array<ArrayBuffer>) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const { attributes, index } = new PlaneGeometry(8, 8, 8, 8).rotateX(-Math.PI / 2);
  const positions = Float32Array.from(attributes.position.array).map((part, at, all) =>
    at % 3 === 1 ? all[at - 1] / 4 : part,
  );
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', positions))
    .setIndices(accessor('SCALAR', Uint16Array.from(index?.array ?? [])));
  const node = document.createNode('Slope').setMesh(document.createMesh().addPrimitive(primitive));
  document.createScene().addChild(node);
  const sampler = document
    .createAnimationSampler()
    .setInput(accessor('SCALAR', Float32Array.of(0, 1, 2)))
    .setOutput(accessor('VEC3', Float32Array.of(0, 0, 0, 0, 2, 0, 0, 0, 0)));
  const channel = document
    .createAnimationChannel()
    .setTargetNode(node)
    .setTargetPath('translation')
    .setSampler(sampler);
  document.createAnimation().addSampler(sampler).addChannel(channel);
  if (compression.startsWith('draco')) {
    const method = KHRDracoMeshCompression.EncoderMethod[compression === 'draco' ? 'EDGEBREAKER' : 'SEQUENTIAL'];
    document.createExtension(KHRDracoMeshCompression).setRequired(true).setEncoderOptions({ method });
  } else {
    const method = EXTMeshoptCompression.EncoderMethod[compression === 'meshopt' ? 'QUANTIZE' : 'FILTER'];
    document.createExtension(EXTMeshoptCompression).setRequired(true).setEncoderOptions({ method });
  }
  return (await io).writeBinary(document);
}

/** The GLB with its JSON, or its binary chunk, changed in place. */
// biome-ignore lint/suspicious/noExplicitAny: tests reach anywhere into the JSON
export function edited(glb: Uint8Array, edit: (json: any, binary: Buffer) => unknown): Uint8Array {
  const bytes = Buffer.from(glb);
  const end = 20 + bytes.readUInt32LE(12);
  const [json, binary] = [JSON.parse(bytes.toString('utf8', 20, end)), bytes.subarray(end + 8)];
  edit(json, binary);
  return packGlb(json, binary);
}
