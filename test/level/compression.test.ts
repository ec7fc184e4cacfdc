import { load_level, load_mesh } from 'surefoot/level';
import { expect, test } from 'vitest';
import { compressedSlope, edited } from './compressed-files.js';
import { FLOOR, heightAt, makeGltf, stepTo } from './scenes.js';
import { areaVector, cornersOf, expectNear, refusal } from './support.js';

test.each(['draco', 'draco in order', 'meshopt', 'meshopt with filters'] as const)('%s is unpacked', async (kind) => {
  const glb = await compressedSlope(kind);
  const triangles = cornersOf(await load_mesh(glb, { world_up: 'y' }));
  expectNear(triangles.map(areaVector), Array(128).fill([-0.125, 0.5, 0]), 2);
  const level = await load_level(glb, { world: { up: 'y' } });
  stepTo(level, 30);
  expect(heightAt(level, 3, 1)).toBeCloseTo(3 / 4 + 1, 2);
});

test('Draco that unpacks to more than its accessors say is refused', async () => {
  const glb = edited(await compressedSlope('draco'), (json) => {
    json.accessors[json.meshes[0].primitives[0].indices].count = 3;
  });
  expect((await refusal(load_mesh(glb))).message).toContain('unpacks to 128 triangles, and its accessors say 1');
});

test('Draco that claims 100 million faces gets no memory for them', async () => {
  const glb = edited(await compressedSlope('draco in order'), (_, binary) => {
    // After the header come the counts of faces and points, seven bits to a byte, and how the indices are coded.
    binary.set([0x80, 0xc2, 0xd7, 0x2f, 81, 0], binary.indexOf('DRACO') + 11);
  });
  const before = process.memoryUsage().rss;
  expect((await refusal(load_mesh(glb))).code).toBe('damaged_data');
  expect(process.memoryUsage().rss - before).toBeLessThan(200e6);
});

test.each<[object, string]>([
  [{ count: 2e9 }, 'unpacks to more than'],
  [{ count: 1 }, 'damaged'],
  [{ byteLength: 9 }, 'damaged'],
  [{ byteOffset: 1e6 }, 'past the end'],
  [{ byteStride: 6 }, 'do not go together'],
  [{ filter: 'QUATERNION' }, 'do not go together'],
])('meshopt with %j is refused', async (fields, reason) => {
  const glb = edited(await compressedSlope('meshopt'), ({ accessors, bufferViews, meshes }) => {
    const view = bufferViews[accessors[meshes[0].primitives[0].attributes.POSITION].bufferView];
    Object.assign(view.extensions.EXT_meshopt_compression, fields);
  });
  expect((await refusal(load_mesh(glb))).message).toContain(reason);
});

test('a file that has its data uncompressed too is read from that', async () => {
  const { glb } = makeGltf([FLOOR]);
  const both = edited(glb, ({ meshes, bufferViews }) => {
    meshes[0].primitives[0].extensions = { KHR_draco_mesh_compression: { bufferView: 0, attributes: { POSITION: 0 } } };
    const packed = { buffer: 0, byteLength: 1, byteStride: 12, count: 24, mode: 'ATTRIBUTES' };
    bufferViews[0].extensions = { EXT_meshopt_compression: packed };
  });
  expect(await load_mesh(both)).toEqual(await load_mesh(glb));
});
