// A level and its meshes, written with plain arithmetic so that every engine starts from the same bytes.
import { cos, sin } from 'surefoot';
import { Random } from '../../support/random.js';
import { times } from './scene.js';

/** In centimetres, with CRLF: a tilted star of 24 sides that no fan covers, and an L with negative indices. */
function yardObj(): string {
  const random = new Random(11);
  const star = times(24, (corner) => {
    const [reach, angle] = [
      corner % 2 ? random.between(700, 900) : random.between(1200, 1500),
      (corner * Math.PI) / 12,
    ];
    const [x, z] = [reach * cos(angle), -reach * sin(angle)];
    return `v ${x} ${x / 30 + z / 70} ${z}`;
  });
  const ledge = ['3e2 0', '3e2 -1e2', '1e2 -1e2', '1e2 -3e2', '0 -3e2', '0 0'].map(
    (pair) =>
      // More digits than a double holds.
      `v ${pair.replace(' ', ' 33.333333333333333333333337 ')}`,
  );
  const starFace = `f ${times(24, (corner) => `${corner + 1}/1/1`).join(' ')}`;
  return ['o Star', ...star, 'vt 0 0', 'vn 0 1 0', starFace, 'g Ledge', ...ledge, 'f -6 -5 -4 -3 -2 -1'].join('\r\n');
}

/** The corners and indices of a pyramid, then the quantized corners of a strip. */
function propBytes(): Uint8Array {
  const arrays = [
    new Float32Array([-1.1, 0, 1.3, 1.2, 0, 0.9, 1.4, 0, -1.1, -0.9, 0, -1.2, 0.1, 0.7, 0]),
    new Uint16Array([0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4]),
    new Int16Array([-30001, 900, 20011, 30011, 1700, 19997, -29989, 5003, -20021, 31013, 4001, -19991]),
  ];
  return Uint8Array.from(arrays.flatMap(({ buffer }) => [...new Uint8Array(buffer)]));
}

/** Nested nodes that turn, stretch, shear and mirror. */
function propScene(uri?: string): object {
  return {
    asset: { version: '2.0' },
    extensionsRequired: ['KHR_mesh_quantization'],
    scenes: [{ nodes: [0] }],
    nodes: [
      { children: [1, 2], translation: [0.3, 0.1, -0.7], rotation: [0.02, 0.38, -0.03, 0.92], scale: [1.3, 0.9, 1.1] },
      { name: 'Roof', mesh: 0, children: [3], rotation: [0, -0.6, 0.05, 0.8], scale: [-1.2, 1, 0.7] },
      { name: 'Ramp', mesh: 1, matrix: [2.1, 0.1, 0, 0, 0.3, 1, 0, 0, 0, 0.2, 1.9, 0, 3.3, 0.1, 0, 1] },
      { name: 'Annex', mesh: 0, translation: [0, 0, 2.9] },
    ],
    meshes: [
      { primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] },
      { primitives: [{ attributes: { POSITION: 2 }, mode: 5 }] },
    ],
    accessors: [
      { bufferView: 0, type: 'VEC3', componentType: 5126, count: 5 },
      { bufferView: 0, byteOffset: 60, type: 'SCALAR', componentType: 5123, count: 12 },
      { bufferView: 0, byteOffset: 84, type: 'VEC3', componentType: 5122, count: 4, normalized: true },
    ],
    bufferViews: [{ buffer: 0, byteLength: 108 }],
    buffers: [{ byteLength: 108, uri }],
  };
}

function propGltf(): string {
  return JSON.stringify(propScene(`data:application/octet-stream;base64,${btoa(String.fromCharCode(...propBytes()))}`));
}

function propGlb(): Uint8Array {
  const text = JSON.stringify(propScene());
  const [json, binary] = [new TextEncoder().encode(text.padEnd(4 * Math.ceil(text.length / 4))), propBytes()];
  const words = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);
  const head = words(0x4654_6c67, 2, 28 + json.length + binary.length, json.length, 0x4e4f_534a);
  return Uint8Array.from([...head, ...json, ...words(binary.length, 0x004e_4942), ...binary]);
}

const LEVEL = `{
  "version": 1, // with a comment, and a trailing comma
  "bodies": [
    { "shape": { "type": "mesh", "file": "yard.obj", "scale": 0.01 } },
    {
      "shape": { "type": "mesh", "file": "props.gltf", "scale": [1.1, 0.9, 0.7] },
      "position": [-4, 2, 0.1],
      "motion": { "type": "velocity", "angular": [0, 0, 0.3] },
    },
    {
      "shape": { "type": "hull", "file": "props.glb", "include": ["R*"], "exclude": ["Annex"] },
      "position": [1, -4, 0.1],
      "rotation": { "axis": [0.1, 0, 1], "angle": 0.4 },
    },
  ],
  "characters": [
    { "position": [-1, -1, 1.5], "inputs": [{ "tick": 10, "set_move": [1, 1] }, { "tick": 50, "jump": true }] },
    { "position": [-4, 2.5, 3] },
    { "position": [2, -3, 3] },
  ],
}`;

export function levelFiles(): Record<string, string | Uint8Array> {
  return { 'level.json': LEVEL, 'yard.obj': yardObj(), 'props.gltf': propGltf(), 'props.glb': propGlb() };
}
