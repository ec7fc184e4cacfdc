import { World } from '../api/world.js';
import { wrongType } from '../host/encoding/values.js';
import type { PoseSource } from './types.js';

/** A host or a client as it is, or a world as one that has nothing to correct. */
export function checkPoseSource(value: unknown, name = 'world'): PoseSource {
  if (value instanceof World)
    return { world: value, get_render_pose: (object, alpha, out) => object.get_render_pose(alpha, out) };
  const source = value as Partial<PoseSource> | undefined;
  if (source?.world instanceof World && typeof source.get_render_pose === 'function') return source as PoseSource;
  throw wrongType(name, 'a World, or a client or host of surefoot/net', value);
}
