import { load_level } from 'surefoot/level';
import { Random } from '../../support/random.js';
import { DRACO, MESHOPT } from './gltf-packed.js';
import { type Scene, times, wander } from './scene.js';

/** A chain of colliders under scaled parents, each animated with another interpolation. */
function animatedGltf(): string {
  const random = new Random(5);
  const interpolations = ['CUBICSPLINE', 'LINEAR', 'STEP'];
  const keys = (count: number, width: number): Float32Array =>
    Float32Array.from(times(count * width, (at) => (at % width === 3 ? 3 : random.between(-1, 1))));
  const arrays = [
    Float32Array.of(0, 0.7, 1.9),
    ...interpolations.flatMap((kind) => [3, 4].map((width) => keys(kind === 'CUBICSPLINE' ? 9 : 3, width))),
  ];
  const types = arrays.map((_, at) => (at === 0 ? 'SCALAR' : at % 2 ? 'VEC3' : 'VEC4'));
  const shapes = [
    { type: 'cylinder', cylinder: { height: 0.4, radiusTop: 3, radiusBottom: 2 } },
    { type: 'box', box: { size: [2, 0.3, 1] } },
    { type: 'sphere' },
  ];
  return JSON.stringify({
    asset: { version: '2.0' },
    extensions: { KHR_implicit_shapes: { shapes } },
    nodes: times(3, (shape) => ({
      children: shape < 2 ? [shape + 1] : [],
      scale: shape < 2 ? [1.3, 1.3, 1.3] : [1, 0.5, -0.8],
      extensions: { KHR_physics_rigid_bodies: { collider: { geometry: { shape } } } },
    })),
    animations: interpolations.map((interpolation, node) => ({
      channels: ['translation', 'rotation'].map((path, sampler) => ({ sampler, target: { node, path } })),
      samplers: [1, 2].map((output) => ({ input: 0, output: 2 * node + output, interpolation })),
    })),
    accessors: arrays.map(({ length }, at) => ({
      bufferView: at,
      componentType: 5126,
      type: types[at],
      count: length / (Number(types[at][3]) || 1),
    })),
    bufferViews: arrays.map(({ byteLength }, buffer) => ({ buffer, byteLength })),
    buffers: arrays.map(({ buffer, byteLength }) => ({
      byteLength,
      uri: `data:;base64,${btoa(String.fromCharCode(...new Uint8Array(buffer)))}`,
    })),
  });
}

/** Each engine unpacks the meshes and samples the animations itself. Every point of a path is noted to the last bit. */
export const gltf: Scene = {
  name: 'gltf',
  options: {},
  ticks: 150,
  build(world, note) {
    async function load(): Promise<void> {
      for (const packed of [DRACO, MESHOPT]) {
        const level = await load_level(Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0)));
        note(level.bodies, level.world.hash());
      }
      const { bodies } = await load_level(animatedGltf());
      note(bodies);
      for (const { options } of bodies) world.add_body(options);
      world.add_character({ position: [1.5, 0, 4] });
    }
    return async (tick) => {
      if (tick === 0) await load();
      wander(world.get_characters(), tick);
    };
  },
};
