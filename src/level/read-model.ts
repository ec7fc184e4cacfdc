import type { Format } from './format.js';
import { type MeshFile, NO_FACES } from './mesh.js';
import { readObj } from './obj.js';
import type { Model } from './part.js';
import { PartList } from './selection.js';
import type { Source } from './source.js';

export async function readModel(source: Source, format: Format): Promise<MeshFile> {
  // Loaded on demand: it brings glTF-Transform, which many levels never need.
  const { parts, sift }: Model =
    format === 'obj' ? { parts: readObj(source) } : await (await import('./gltf/model.js')).readGltf(source, format);
  if (parts.length === 0) throw source.blame('bad_shape', NO_FACES);
  return { parts: new PartList(parts), sift, note: source.note };
}
