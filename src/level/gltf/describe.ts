import { readColliderName } from '../collider-names.js';
import { PartList } from '../selection.js';
import type { MeshOptions } from '../types.js';
import type { ClipReader } from './clips.js';
import type { GltfData } from './data.js';
import { SKINNED } from './model.js';
import type { PhysicsReader } from './physics.js';
import type { Described } from './plan.js';
import { blameNode, type PropertyReader } from './properties.js';
import { objectOf, type SceneNode } from './scene.js';

export interface Readers {
  data: GltfData;
  properties: PropertyReader;
  physics: PhysicsReader;
  clips: ClipReader;
}

/**
 * Gathers what the file says of each node. One that `include` or `exclude` leaves out says nothing, but its animation
 * still moves those below it.
 */
export async function describeNodes(
  { data, properties, physics, clips }: Readers,
  nodes: readonly SceneNode[],
  options: MeshOptions,
  worldUp: 'y' | 'z',
  isHollowByDefault: boolean,
): Promise<Described[]> {
  const { file } = data;
  const chosen = new Set(new PartList(nodes).select(options, () => file.source.blame));
  /** Those that a `shape` of none covers. */
  const hollow = new Set<SceneNode | undefined>(isHollowByDefault ? [undefined] : []);
  const described = nodes.map((node): Described => {
    if (!chosen.has(node)) return { node, parts: [] };
    const said = { ...physics.read(node), ...properties.readNode(node, worldUp) };
    if (said.character || said.shape === 'none' || (!said.shape && !said.body && hollow.has(node.parent)))
      hollow.add(node);
    const isSkinned = node.fields.skin !== undefined && node.parts.length > 0;
    if (isSkinned && !hollow.has(node)) file.source.note(SKINNED, node.label);
    return { node, parts: isSkinned ? [] : node.parts, ...said };
  });

  // The animations of cameras, lights, bones and ornaments are never read.
  const carriers = new Set<SceneNode | undefined>();
  for (const { node, parts, body, collider, trigger, shape } of [...described].reverse()) {
    const isSolid = (parts.length > 0 || shape) && (!hollow.has(node) || readColliderName(objectOf(node).name));
    if (carriers.has(node) || isSolid || body || collider || trigger) carriers.add(node).add(node.parent);
  }
  for (const each of described) {
    const { node, animation, body, character } = each;
    if (carriers.has(node) && !body?.motion && !character)
      each.clip = await clips.read(node, animation?.name, blameNode(file, node));
  }
  return described;
}
