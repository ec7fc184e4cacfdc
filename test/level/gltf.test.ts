import { type GLTF, NodeIO } from '@gltf-transform/core';
import fc from 'fast-check';
import { type LoadMeshOptions, load_mesh } from 'surefoot/level';
import { describe, expect, test } from 'vitest';
import { newScene, rawGltf, TRIANGLE, toGlb, triangleGltf } from './gltf-files.js';
import { areaVector, cornersOf, expectNear, refusal } from './support.js';

type Gltf = Required<GLTF.IGLTF>;

async function read(gltf: object, options: LoadMeshOptions = {}): Promise<number[][][]> {
  const text = JSON.stringify(gltf, undefined, 1);
  return cornersOf(await load_mesh(text, { name: 'a.gltf', world_up: 'y', ...options }));
}

describe('node transforms', () => {
  const part = fc.integer({ min: -40, max: 40 }).map((tenths) => tenths / 10);
  const size = part.filter((value) => value !== 0);
  const pose = fc.tuple(fc.tuple(part, part, part), fc.tuple(part, part, part, size), fc.tuple(size, size, size));

  test("agree with glTF-Transform's world matrix, and a mirror keeps the front of a face", async () => {
    const property = fc.asyncProperty(fc.array(pose, { minLength: 1, maxLength: 4 }), async (poses) => {
      const { document, mesh } = newScene();
      const nodes = poses.map(([translation, turn, scale]) =>
        document
          .createNode()
          .setTranslation(translation)
          .setRotation(turn.map((value) => value / Math.hypot(...turn)) as typeof turn)
          .setScale(scale),
      );
      for (const [at, node] of nodes.entries()) (nodes[at - 1] ?? document.getRoot().listScenes()[0]).addChild(node);
      const matrix = nodes[nodes.length - 1].setMesh(mesh).getWorldMatrix();
      const [a, b, c] = TRIANGLE.map(([x, y, z]) =>
        [0, 1, 2].map((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]),
      );
      const isMirrored = poses.flatMap(([, , scale]) => scale).filter((value) => value < 0).length % 2 === 1;
      const loaded = await load_mesh(await toGlb(document), { world_up: 'y' });
      expectNear(cornersOf(loaded), [isMirrored ? [a, c, b] : [a, b, c]], 8);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('keep the shear of a matrix, exactly', async () => {
    const gltf = triangleGltf();
    gltf.nodes[0].matrix = [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 2, 0, 10, 20, 30, 1];
    expect(await read(gltf)).toEqual([TRIANGLE.map(([x, y, z]) => [x + y / 2 + 10, y + 20, 2 * z + 30])]);
  });

  test('come before the turn to Z up, and the scale after it', async () => {
    const gltf = triangleGltf();
    gltf.nodes[0].translation = [0, 5, 0];
    const expected = TRIANGLE.map(([x, y, z]) => [x, 0 - 10 * z, 100 * (y + 5)]);
    expect(await read(gltf, { world_up: 'z', scale: [1, 10, 100] })).toEqual([expected]);
  });

  test('place each instance of EXT_mesh_gpu_instancing within its node', async () => {
    const gltf = triangleGltf([new Float32Array([0, 0, 0, 7, 0, 0]), 'VEC3']);
    gltf.nodes[0].scale = [2, 2, 2];
    gltf.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1 } } };
    const expected = [0, 7].map((shift) => TRIANGLE.map(([x, y, z]) => [2 * (x + shift), 2 * y, 2 * z]));
    expect(await read(gltf)).toEqual(expected);
  });
});

describe('primitives', () => {
  test.each([
    ['strip', 5, [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0]],
    ['fan', 6, [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]],
  ] as const)('a %s faces one way', async (_, mode, corners) => {
    const gltf = rawGltf([new Float32Array(corners), 'VEC3']);
    gltf.meshes[0].primitives[0].mode = mode;
    expectNear((await read(gltf)).map(areaVector), Array(2).fill([0, 0, 0.5]));
  });

  test('points and lines are passed over', async () => {
    const gltf = triangleGltf();
    gltf.meshes[0].primitives.push(...([0, 1, 2, 3] as const).map((mode) => ({ attributes: { POSITION: 0 }, mode })));
    expect(await read(gltf)).toEqual([TRIANGLE]);
  });

  test('quantized positions are scaled', async () => {
    const gltf = rawGltf([new Int16Array([32767, 0, 0, 0, -32768, 0, 0, 0, 100]), 'VEC3']);
    gltf.extensionsRequired = ['KHR_mesh_quantization', 'KHR_texture_basisu'];
    gltf.accessors[0].normalized = true;
    expect((await read(gltf)).flat(2)).toEqual([1, 0, 0, 0, -1, 0, 0, 0, 100 / 32767]);
  });

  test("a sparse morph target counts at the node's weight", async () => {
    const gltf = triangleGltf([new Uint8Array([2]), 'SCALAR'], [new Float32Array([0, 8, 0]), 'VEC3']);
    const sparse = { count: 1, indices: { bufferView: 1, componentType: 5121 }, values: { bufferView: 2 } } as const;
    gltf.accessors.push({ type: 'VEC3', componentType: 5126, count: 3, sparse });
    gltf.meshes[0].primitives[0].targets = [{ POSITION: 3 }];
    gltf.meshes[0].weights = [1];
    gltf.nodes[0].weights = [0.25];
    expect(await read(gltf)).toEqual([[TRIANGLE[0], TRIANGLE[1], [0, 2, 3]]]);
  });
});

describe('files', () => {
  test('a .gltf asks for its buffer beside it, and for no texture', async () => {
    const { document, mesh } = newScene();
    document.getRoot().listScenes()[0].addChild(document.createNode().setMesh(mesh));
    const { json, resources } = await new NodeIO().writeJSON(document);
    const buffers = [{ ...json.buffers?.[0], uri: 'my%20level.bin' }];
    const asked: string[] = [];
    const read_file = (path: string) => asked.push(path) && Object.values(resources)[0];
    const options = { name: 'art/a.GLTF', read_file } as LoadMeshOptions;
    expect(await read({ ...json, buffers, images: [{ uri: 'wall.png' }] }, options)).toEqual([TRIANGLE]);
    expect(asked).toEqual(['art/my level.bin']);
  });

  test('only the chosen scene counts, and a node is taken or left with its children', async () => {
    const gltf = triangleGltf();
    const at = (x: number) => ({ mesh: 0, translation: [x, 0, 0] });
    gltf.nodes = [
      at(100),
      { name: 'House', children: [2, 3] },
      { name: 'Wall', ...at(10) },
      { name: 'Rig', skin: 0, ...at(20) },
    ];
    Object.assign(gltf, { scene: 1, scenes: [{ nodes: [0] }, { nodes: [1] }] });
    const wall = [TRIANGLE.map(([x, y, z]) => [x + 10, y, z])];
    expect(await read(gltf, { include: ['House'], exclude: ['Rig'] })).toEqual(wall);
    const notes: string[] = [];
    expect(await read(gltf, { on_note: (note) => notes.push(note) })).toEqual(wall);
    expect(notes).toEqual(["a.gltf: Skinned meshes are passed over: 'Rig'."]);
    expect((await refusal(read(gltf, { include: ['Rig'] }))).message).toContain('skinned');
  });

  test('a later minor version is read, unless it says that it may not be', async () => {
    expect(await read({ ...triangleGltf(), asset: { version: '2.3', minVersion: '2.0' } })).toEqual([TRIANGLE]);
  });

  test('a GLB that is cut anywhere is refused', async () => {
    const { document, mesh } = newScene();
    document.getRoot().listScenes()[0].addChild(document.createNode().setMesh(mesh));
    const glb = await toGlb(document);
    for (let length = 4; length < glb.length; length += 7)
      expect((await refusal(load_mesh(glb.subarray(0, length)))).message).toContain('cut short');
  });

  test.each<[string, string, (gltf: Gltf) => unknown]>([
    [
      'extensionsRequired[0]',
      'Draco, meshopt or no compression',
      (gltf) => (gltf.extensionsRequired = ['ACME_mesh_compression']),
    ],
    ['asset.version', 'export glTF 2.0', (gltf) => Object.assign(gltf, { asset: { version: '1.0' }, nodes: {} })],
    ['asset.minVersion', "a reader of glTF '2.1'", (gltf) => (gltf.asset = { version: '2.1', minVersion: '2.1' })],
    ['scenes', 'says which', (gltf) => gltf.scenes.push({ nodes: [] })],
    ['nodes[0].children[0]', 'inside itself', (gltf) => (gltf.nodes[0].children = [0])],
    ['nodes[0].mesh', 'There is no meshes[4]', (gltf) => (gltf.nodes[0].mesh = 4)],
    ['nodes[0].scale', 'has 2 items, and needs 3', (gltf) => (gltf.nodes[0].scale = [1, 1])],
    [
      'meshes[0].primitives[0].indices',
      'vertex 3, but there are 3',
      (gltf) => (gltf.meshes[0].primitives[0].indices = 1),
    ],
    ['meshes[0].primitives[0]', 'not a multiple of three', (gltf) => (gltf.accessors[0].count = 2)],
    ['accessors[0]', 'past the end of bufferViews[0]', (gltf) => (gltf.accessors[0].byteOffset = 4)],
    ['bufferViews[0]', 'past the end of buffers[0]', (gltf) => (gltf.bufferViews[0].byteOffset = 4)],
    ['buffers[0]', '36 of its 40 bytes', (gltf) => (gltf.buffers[0].byteLength = 40)],
    ['buffers[0].uri', 'not base64', (gltf) => (gltf.buffers[0].uri += '!')],
    ['buffers[0].uri', 'no read_file option', (gltf) => (gltf.buffers[0].uri = 'a.bin')],
    ['buffers[0].uri', 'no root, drive or URL', (gltf) => (gltf.buffers[0].uri = '%2Fa.bin')],
  ])('a fault in %s: %s', async (field, reason, spoil) => {
    const gltf = triangleGltf([new Uint16Array([0, 1, 3]), 'SCALAR']);
    spoil(gltf);
    const message = expect.stringContaining(reason);
    expect(await refusal(read(gltf))).toMatchObject({ file: 'a.gltf', line: expect.any(Number), field, message });
  });
});
