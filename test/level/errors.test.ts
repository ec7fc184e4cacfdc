import { SurefootError } from 'surefoot';
import { load_level, load_mesh } from 'surefoot/level';
import { describe, expect, test } from 'vitest';
import { triangleGltf } from './gltf-files.js';
import { BOX, load, refusal, SQUARE } from './support.js';

const SHAPE = `"shape": ${JSON.stringify(BOX)}`;
const PATH = '"motion": { "type": "path", "points": [{ "position": [0, 0, 1], "seconds": 1 }] }';

/** `§` marks where the error must point. */
async function expectFault(marked: string, field: string | undefined, code: string, reason: string): Promise<void> {
  const lines = marked.slice(0, marked.indexOf('§')).split('\n');
  const [line, column] = [lines.length, lines[lines.length - 1].length + 1];
  const read_file = (path: string) => (path === 'floor.obj' ? SQUARE : undefined);
  const error = await refusal(load_level(marked.replace('§', ''), { name: 'a.json', read_file }));
  expect(error).toBeInstanceOf(SurefootError);
  expect(error.message).toContain(reason);
  expect({ ...error }).toMatchObject({ file: 'a.json', line, column, field, code });
  expect(error.message.startsWith(`a.json:${line}:${column}: `)).toBe(true);
}

test.each([
  ['§"shap": {}', 'shap', 'unknown_option', "Did you mean 'shape'?"],
  ['"shape": { §"type": "cube" }', 'shape.type', 'invalid_value', 'It takes: box, sphere'],
  ['"shape": { "type": "box", §"halfExtents": [] }', 'shape.halfExtents', 'unknown_option', "'half_extents'?"],
  ['§"shape": { "type": "sphere" }', 'shape.radius', 'missing_option', "bodies[1].shape needs the field 'radius'."],
  ['§"shape": {}', 'shape.type', 'missing_option', "needs the field 'type'."],
  ['"shape": { "type": "sphere", §"radius": "2" }', 'shape.radius', 'wrong_type', "must be a number, not '2'."],
  ['"shape": { "type": "sphere", §"radius": 1e999 }', 'shape.radius', 'not_finite', 'too large'],
  ['"shape": { "type": "box", "half_extents": [1, §-1, 1] }', 'shape.half_extents[1]', 'out_of_range', 'not -1.'],
  ['§"shape": { "type": "mesh" }', 'shape', 'missing_option', "needs the field 'file', or else"],
  ['"shape": { "type": "mesh", §"file": "hall.obj" }', 'shape.file', 'missing_file', 'no such file'],
  ['"shape": { "type": "mesh", §"file": "hall.fbx" }', 'shape.file', 'wrong_format', 'must end in .obj'],
  ['"shape": { "type": "mesh", §"file": "C:/hall.obj" }', 'shape.file', 'invalid_value', 'no root, drive or URL'],
  ['"shape": { "type": "mesh", §"file": "/hall.obj" }', 'shape.file', 'invalid_value', 'no root, drive or URL'],
  [
    '"shape": { "type": "mesh", "file": "floor.obj", §"indices": [] }',
    'shape.indices',
    'conflicting_options',
    'cannot go',
  ],
  ['"shape": { "type": "mesh", "file": "floor.obj", §"scale": 0 }', 'shape.scale', 'out_of_range', 'flatten'],
  ['"shape": { "type": "mesh", §"file": "floor.obj", "scale": 1e4 }', 'shape.file', 'out_of_range', 'reaches 20000 m'],
  ['"shape": { "type": "mesh", "file": "floor.obj", §"exclude": ["a"] }', 'shape.exclude', 'invalid_value', 'no names'],
  ['§"shape": { "type": "hull", "file": "floor.obj" }', 'shape', 'bad_shape', 'one plane'],
  [`${SHAPE}, §"scale": 2`, 'scale', 'unknown_option', 'belongs in a "shape" that reads a mesh file.'],
  [`${SHAPE}, §"rotation": [0, 0, 90]`, 'rotation', 'invalid_value', 'needs 4. Give a quaternion, or { "axis"'],
  [`${SHAPE}, §"position": [1, 2]`, 'position', 'invalid_value', 'has 2 items, and needs 3.'],
  [`${SHAPE}, "position": [1, 2, §null]`, 'position[2]', 'wrong_type', 'must be a number, not null.'],
  [`${SHAPE}, §"rotation": [0, 0, 1, 90]`, 'rotation', 'invalid_value', '{ "axis": [x, y, z], "angle": radians }'],
  [`${SHAPE}, "rotation": { "axis": [0, 0, 1], §"angel": 1 }`, 'rotation.angel', 'unknown_option', "'angle'?"],
  [`${SHAPE}, "rotation": { §"axis": [0, 0, 0], "angle": 1 }`, 'rotation.axis', 'invalid_value', 'not be zero'],
  [`${SHAPE}, §"carry": "ice"`, 'carry', 'wrong_type', "must be 'stick' or a number, not 'ice'."],
  [`${SHAPE}, "crush": { §"response": "kil" }`, 'crush.response', 'invalid_value', "Did you mean 'kill'?"],
  [`${SHAPE}, §"lift": {}`, 'lift', 'conflicting_options', 'A lift needs motion'],
  [
    `${SHAPE}, ${PATH.replace('"seconds": 1', '§"seconds": -1')}`,
    'motion.points[0].seconds',
    'out_of_range',
    'not -1.',
  ],
  [`${SHAPE}, §"name": "floor"`, 'name', 'duplicate_id', "bodies[0] already has the name 'floor'."],
  [`${SHAPE}, §"id": 1`, 'id', 'duplicate_id', 'bodies[0] already has the id 1.'],
  [`${SHAPE}, §"parent": "flor"`, 'parent', 'invalid_value', "Did you mean 'floor'?"],
  [`${SHAPE}, §"parent": 2`, 'parent', 'parent_cycle', 'its own ancestor'],
  [`${SHAPE}, "inputs": [{ "tick": 900, §"start": true }]`, 'inputs[0].start', 'wrong_motion', 'lift'],
])('a body with %s', (fields, field, code, reason) => {
  const text = `{ "version": 1, // of the format\n"bodies": [\n{ "name": "floor", ${SHAPE} },\n{\n  ${fields} }] }`;
  return expectFault(text, `bodies[1].${field}`, code, reason);
});

test.each([
  ['§"max_slope": 45', 'max_slope', 'out_of_range', 'characters[0].max_slope is in radians'],
  ['"reference_frame": { §"body": "ship" }', 'reference_frame.body', 'invalid_value', "no body named 'ship'"],
  ['"inputs": [{ §"tick": 1.5 }]', 'inputs[0].tick', 'wrong_type', 'a whole number'],
  ['"inputs": [{ "tick": 1, §"move": [1, 0] }]', 'inputs[0].move', 'unknown_option', "Did you mean 'set_move'?"],
  [
    '"inputs": [{ "tick": 900, §"add_velocity": [0, 0, 1e6] }]',
    'inputs[0].add_velocity',
    'out_of_range',
    'over the limit',
  ],
])('a character with %s', (fields, field, code, reason) =>
  expectFault(`{ "version": 1, "characters": [{\n${fields} }] }`, `characters[0].${field}`, code, reason),
);

test.each([
  ['{ §"version": 2, "portals": [] }', 'version', 'unsupported_version', 'update surefoot'],
  ['§{ "bodies": [] }', 'version', 'missing_option', '"version": 1'],
  ['{ "version": 1, §"tick_rate": 30 }', 'tick_rate', 'unknown_option', 'tick_rate belongs in "world".'],
  ['{ "version": 1, §"inputs": [] }', 'inputs', 'unknown_option', 'belongs in a character or a body.'],
  ['{ "version": 1, §"gravity": 9.8 }', 'gravity', 'unknown_option', 'belongs in each character, and for props in'],
  ['§[]', undefined, 'wrong_type', 'The file must be an object'],
  ['{ "version": 1, "world": { §"tick_rate": 5 } }', 'world.tick_rate', 'out_of_range', 'from 10 to 360'],
  ['{ "version": 1,\n §"version": 1 }', undefined, 'conflicting_options', 'given twice'],
  ['{ "version": 1\n §"bodies": [] }', undefined, 'wrong_format', 'a comma'],
  ['{ "version": 1, "bodies": [§', undefined, 'wrong_format', 'cut short'],
  ['{ §“version”: 1 }', undefined, 'wrong_format', 'straight double quotes'],
  ['{ "data": §.5 }', undefined, 'wrong_format', 'such as -0.5'],
  ['{ "data": §NaN }', undefined, 'wrong_format', 'may have gone wrong.'],
  ['{ "data": §Infinity }', undefined, 'wrong_format', 'needs double quotes'],
  ['{ "data": §"art\\hall.obj" }', undefined, 'wrong_format', 'write paths with /'],
])('the level %s', expectFault);

test('a fault in a mesh is placed in the mesh', async () => {
  const loading = load(
    { bodies: [{ shape: { type: 'mesh', file: 'art/a.obj' } }] },
    { 'art/a.obj': `${SQUARE}f 1 2 9` },
  );
  expect(await refusal(loading)).toMatchObject({ file: 'art/a.obj', line: 6, code: 'bad_index' });
});

test("what read_file throws is the error's cause, and control characters stay text", async () => {
  const cause = new Error('no \u001b[2J access');
  const text = JSON.stringify({ version: 1, bodies: [{ shape: { type: 'mesh', file: 'a.obj' } }] });
  const error = await refusal(load_level(text, { name: 'a\n.json', read_file: () => Promise.reject(cause) }));
  expect(error.cause).toBe(cause);
  expect(error.message).toMatch(/^a\\u\{a\}\.json:1:.*cannot be read: no \\u\{1b\}\[2J access\.$/);
});

test.each<[() => Promise<unknown>, string]>([
  [() => load_level('castle.json'), "must be a file's contents, not 'castle.json'"],
  [() => load_level({ version: 1 } as never), 'must be a Uint8Array or an ArrayBuffer'],
  [() => load_level(SQUARE, { readFile: () => '' } as never), "Did you mean 'read_file'?"],
  [() => load_level(SQUARE, { mesh: { scale: Number.NaN } }), 'scale must be a finite number'],
  [() => load_mesh(SQUARE, { include: 'Floor' as never }), 'include must be an array of names'],
  [() => load_mesh(SQUARE, { up: 'x' as never }), "up cannot be 'x'"],
  [() => load_mesh('{ "version": 1 }'), "needs the field 'asset'"],
])('bad call %# is refused', (call, reason) => expect(call()).rejects.toThrow(reason));

describe('oversized input is refused', () => {
  const withAccessor = (count: number): string =>
    JSON.stringify({ ...triangleGltf(), accessors: [{ type: 'VEC3', componentType: 5126, count }] });
  function withManyMorphs(): string {
    const primitives = [{ attributes: { POSITION: 0 }, targets: Array(1000).fill({ POSITION: 0 }) }];
    return JSON.stringify({
      ...JSON.parse(withAccessor(90_000)),
      meshes: [{ primitives, weights: Array(1000).fill(1) }],
    });
  }
  const chain = Array.from({ length: 200 }, (_, at) => ({ children: [at + 1] }));

  test.each<[string, () => Uint8Array | string]>([
    ['over the limit of 500000000', () => new Uint8Array(500_000_001)],
    ['over the limit of 32000000', () => new Uint8Array(32_000_001).fill('['.charCodeAt(0))],
    ['nests more than 100 deep', () => '['.repeat(1e6)],
    ['There are 200001, over the limit', () => `{ "version": 1, "bodies": [${'0,'.repeat(200_001)}] }`],
    ['JSON has more than 4000000 values', () => `[${'0,'.repeat(4_000_000)}]`],
    ['10000 corners in one face', () => `${SQUARE}f${' 1'.repeat(10_001)}`],
    ['letters in one statement', () => `${SQUARE}f ${'1 2 3 4 5 6 7 8 9 \\\n'.repeat(60_000)}`],
    ['The mesh has 1000000000 triangles', () => withAccessor(3e9)],
    ['unpacks to more than', withManyMorphs],
    ['Nodes nest more than 128 deep', () => JSON.stringify({ ...triangleGltf(), nodes: chain })],
  ])('%s', async (reason, contents) => {
    const message = expect.stringContaining(reason);
    expect(await refusal(load_level(contents()))).toMatchObject({ code: 'limit_exceeded', message });
  });

  test('an OBJ with too many triangles, before any line of it is read', async () => {
    const withFaces = (count: number): string => `broken!\n${'f 1/1 -1//2  3 4 # 5 6\r\n'.repeat(count)}`;
    expect(await refusal(load_mesh(withFaces(2_100_001)))).toMatchObject({ code: 'limit_exceeded' });
    expect(await refusal(load_mesh(withFaces(2_100_000)))).toMatchObject({ code: 'wrong_format', line: 1 });
  });

  test('too many patterns for too many names, though as many plain names are taken', async () => {
    const names = Array.from({ length: 8000 }, (_, at) => `Rock${at}`);
    const obj = SQUARE + names.map((name) => `o ${name}\nf 1 2 3\n`).join('');
    expect((await load_mesh(obj, { include: names })).indices.length).toBe(3 * names.length);
    const error = await refusal(load_mesh(obj, { include: names.map((name) => `${name}*`) }));
    expect(error).toMatchObject({ code: 'limit_exceeded', message: expect.stringContaining('matches of names') });
  });

  test.each([
    ['', 'bodies[0].shape.points[0]'],
    [[1, 2], 'bodies[0].shape.points[0]'],
    [{ x: 0, y: 0, z: 0, w: 0 }, 'bodies[0].shape.points[0].w'],
  ])('and a long list of %j stops at the first', async (point, field) => {
    const text = JSON.stringify({
      version: 1,
      bodies: [{ shape: { type: 'hull', points: Array(150_000).fill(point) } }],
    });
    expect((await refusal(load_level(text))).field).toBe(field);
  });
});
