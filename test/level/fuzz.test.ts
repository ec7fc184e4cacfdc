import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { LevelError, load_level, load_mesh } from 'surefoot/level';
import { expect, test } from 'vitest';
import { LEVEL_FILE } from '../fixtures/level.js';
import { compressedSlope } from './compressed-files.js';
import { newScene, toGlb, triangleGltf } from './gltf-files.js';
import { FLOOR, makeGltf, type NodeSpec } from './scenes.js';
import { example } from './support.js';

/** For a longer hunt: `FUZZ_RUNS=50000 npx vitest run test/level/fuzz.test.ts --testTimeout=0`. */
const RUNS = Number(process.env.FUZZ_RUNS ?? 400);

const WORDS = [
  '0',
  '-1',
  '1',
  '2',
  '3',
  '1.5',
  '1e300',
  '1e-300',
  '4294967296',
  '5126',
  '""',
  '"deck"',
  '"VEC3"',
  'null',
  'true',
  '[]',
  '{}',
  '[0]',
  '\\',
  '\n',
  '/',
  'f',
  'g',
  '\u001b',
];
const edits = <Value>(value: fc.Arbitrary<Value>) =>
  fc.array(fc.tuple(fc.noBias(fc.nat()), value), { minLength: 1, maxLength: 3 });

/** Replaces values, so that most results are still well formed and get past the parser. */
function spoiled(text: string): fc.Arbitrary<string> {
  const values = [...text.matchAll(/"[^"]*"(?=[,\]}])|-?\d[\d.]*|true|\[[-\d., ]*\]/g)];
  return edits(fc.constantFrom(...WORDS)).map((changes) => {
    const chosen = new Map(changes.map(([at, word]) => [values[at % values.length], word]));
    return [...chosen]
      .sort(([a], [b]) => b.index - a.index)
      .reduce(
        (result, [{ index, 0: old }, word]) => result.slice(0, index) + word + result.slice(index + old.length),
        text,
      );
  });
}

function flipped(bytes: Uint8Array): fc.Arbitrary<Uint8Array> {
  return edits(fc.nat(255)).map((changes) => {
    const copy = Uint8Array.from(bytes);
    for (const [at, byte] of changes) copy[at % copy.length] = byte;
    return copy;
  });
}

/** Each file either loads and passes `use`, or gives a one-line LevelError. Both must happen. */
async function fuzz<File>(files: fc.Arbitrary<File>, use: (file: File) => Promise<void>, runs = RUNS): Promise<void> {
  const outcomes = new Set<string>();
  const property = fc.asyncProperty(files, async (file) => {
    try {
      await use(file);
      outcomes.add('loaded');
    } catch (error) {
      if (!(error instanceof LevelError)) throw error;
      expect(error.message).toMatch(/^\P{C}+$/u);
      expect(error.message).not.toMatch(/undefined|\[object|be {2}|or ,/);
      outcomes.add('refused');
    }
  });
  await fc.assert(property, { seed: 3, numRuns: Math.ceil(runs) });
  expect([...outcomes].sort()).toEqual(['loaded', 'refused']);
}

async function useMesh(contents: string | Uint8Array): Promise<void> {
  const { vertices, indices } = await load_mesh(contents);
  expect(vertices.every(Number.isFinite) && indices.every((index) => 3 * index < vertices.length)).toBe(true);
}

test('OBJ', () => fuzz(fc.oneof(spoiled(example('yard.obj')), flipped(Buffer.from(example('yard.obj')))), useMesh));

test('glTF', () => {
  const gltf = triangleGltf([new Uint8Array([2, 1, 0]), 'SCALAR'], [new Int16Array([1, 2, 3, 4]), 'VEC4']);
  const sparse = {
    count: 1,
    indices: { bufferView: 1, componentType: 5121 },
    values: { bufferView: 0, byteOffset: 12 },
  } as const;
  gltf.accessors.push({ type: 'VEC3', componentType: 5126, count: 3, bufferView: 0, byteOffset: 0, sparse });
  gltf.accessors[2].normalized = true;
  gltf.meshes[0] = {
    weights: [1],
    primitives: [{ attributes: { POSITION: 0 }, indices: 1, mode: 5, targets: [{ POSITION: 3 }] }],
  };
  gltf.nodes[0] = { children: [1], rotation: [0, 0, 0, 1], scale: [1, 2, 3] };
  gltf.nodes[1] = { mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { ROTATION: 2 } } } };
  return fuzz(spoiled(JSON.stringify(gltf)), useMesh);
});

test('GLB', async () => {
  const { document, mesh } = newScene();
  document.getRoot().listScenes()[0].addChild(document.createNode().setMesh(mesh));
  await fuzz(flipped(await toGlb(document)), useMesh);
});

test.each(['draco', 'meshopt'] as const)('%s', async (kind) => {
  await fuzz(flipped(await compressedSlope(kind)), useMesh, RUNS / 8);
});

test('a glTF level', () => {
  const physics = (body: object) => ({ extensions: { KHR_physics_rigid_bodies: body } });
  const slopes = [
    [0, 0, 0, 0],
    [0, 0, 0, 1],
    [0, 1, 0, 0],
    [0, 0, 0, 0],
    [0, 1, 0, 0],
    [0, 0, 0, 0],
  ];
  const keys = [
    {
      path: 'translation',
      times: [0, 0.2],
      values: [
        [0, 1, 0],
        [0, 2, 0],
      ],
      interpolation: 'STEP',
    },
    { path: 'rotation', times: [0, 0.2], values: slopes, interpolation: 'CUBICSPLINE' },
  ];
  const children: NodeSpec[] = [
    { name: 'UCP_Lift', mesh: 'cube', scale: [1, 2, 1] },
    { ...physics({ trigger: { geometry: { node: 2, convexHull: true } } }), rotation: [0, 0, 0, 1] },
    physics({ motion: { isKinematic: true, angularVelocity: [0, 1, 0] }, collider: { geometry: { shape: 0 } } }),
  ];
  const nodes = [
    { ...FLOOR, extras: { 'surefoot.shape': 'box', 'surefoot.surface_velocity': [1, 0, 0] } },
    { name: 'Lift', mesh: 'cube', keys, children, scale: [2, 2, 2], extras: { 'surefoot.crush': 'kill' } },
    physics({
      motion: { mass: 2, centerOfMass: [0, 0, 0] },
      collider: { geometry: { shape: 0 }, physicsMaterial: 0 },
      joint: { joint: 0, connectedNode: 1 },
    }),
    { translation: [5, 0, 0], extras: { surefoot: { character: 1, radius: 0.5 } } },
  ];
  const shapes = [{ type: 'capsule', capsule: { height: 1, radiusTop: 0.2, radiusBottom: 0.2 } }];
  const limits = [
    { linearAxes: [0, 1, 2], angularAxes: [0, 1], max: 0 },
    { angularAxes: [2], min: -1, max: 1 },
  ];
  const drives = [{ type: 'angular', mode: 'acceleration', axis: 2, stiffness: 4, damping: 1 }];
  const KHR_physics_rigid_bodies = { physicsJoints: [{ limits, drives }], physicsMaterials: [{ restitution: 0.5 }] };
  const extensions = { KHR_implicit_shapes: { shapes }, KHR_physics_rigid_bodies };
  const { text } = makeGltf(nodes as NodeSpec[], { extensions });
  return fuzz(spoiled(text), play, RUNS / 4);
});

async function play(contents: string | Uint8Array): Promise<void> {
  const level = await load_level(contents, { read_file: () => example('yard.obj').replace('Raft', 'Tip') });
  while (level.world.tick < 24) {
    level.apply_inputs();
    level.world.step();
  }
  level.world.dispose();
}

test('a level that loads also plays', () => {
  const text = JSON.stringify(JSON.parse(readFileSync(LEVEL_FILE, 'utf8')));
  return fuzz(fc.oneof(spoiled(text), spoiled(text), flipped(Buffer.from(text))), play);
});
