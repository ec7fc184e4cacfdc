import { describe } from '../../host/encoding/values.js';
import type { Format } from '../format.js';
import { type JsonFile, readJson } from '../json.js';
import type { Source } from '../source.js';
import { validate } from '../validate.js';
import { GltfData } from './data.js';
import { splitGlb } from './glb.js';
import { GLTF, GLTF_HEAD } from './schema.js';

const READ_EXTENSIONS = new Set([
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'KHR_animation_pointer',
  'KHR_collision_shapes',
  'KHR_draco_mesh_compression',
  'KHR_implicit_shapes',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  'KHR_physics_rigid_bodies',
  'OMI_physics_body',
  'OMI_physics_gravity',
  'OMI_physics_joint',
  'OMI_physics_shape',
]);
/** Extensions that change only how things look or sound. */
const COSMETIC_EXTENSION = /^[A-Z]+_(?:materials|texture|lights|audio|environment)(?:_|$)|^KHR_node_visibility$/;
/** Extensions that may make something solid, or move it. */
const PHYSICAL_EXTENSION = /physics|rigid|colli|vehicle|interactivity/i;

function checkHead(file: JsonFile): void {
  const { asset, extensionsRequired } = validate(file, GLTF_HEAD);
  if (!/^2(?:\.|$)/.test(asset.version))
    throw file.blame('asset', 'version')('unsupported_version', `It is ${describe(asset.version)}; export glTF 2.0.`);
  if (asset.minVersion !== undefined && !/^(?:[01](?:\.\d+)*|2(?:\.0+)*)$/.test(asset.minVersion)) {
    const reason = `The file needs a reader of glTF ${describe(asset.minVersion)}; export glTF 2.0.`;
    throw file.blame('asset', 'minVersion')('unsupported_version', reason);
  }
  for (const [at, name] of extensionsRequired.entries()) {
    if (READ_EXTENSIONS.has(name) || COSMETIC_EXTENSION.test(name)) continue;
    const advice = name.endsWith('_compression') ? 'with Draco, meshopt or no compression' : 'without it';
    const reason = `Surefoot does not read ${describe(name)}; export again ${advice}.`;
    throw file.blame('extensionsRequired', at)('wrong_format', reason);
  }
}

export function openGltf(source: Source, format: Format): GltfData {
  const { json, binary } = format === 'glb' ? splitGlb(source) : { json: source.bytes, binary: undefined };
  const file = readJson({ ...source, bytes: json }, format !== 'glb');
  checkHead(file);
  const gltf = validate(file, GLTF);
  for (const name of gltf.extensionsUsed)
    if (!READ_EXTENSIONS.has(name) && PHYSICAL_EXTENSION.test(name))
      source.note('These extensions are passed over', describe(name));
  return new GltfData(file, gltf, binary);
}
