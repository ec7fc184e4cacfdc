import type { Format } from '../format.js';
import type { Model, Part } from '../part.js';
import type { Source } from '../source.js';
import { indexChannels } from './clips.js';
import { openGltf } from './open.js';
import { PhysicsReader } from './physics.js';
import { PropertyReader } from './properties.js';
import { type SceneNode, SceneWalker } from './scene.js';

export const SKINNED: string = 'Skinned meshes are passed over';

/** What a node, or one above it, says that a mesh cannot hold. */
interface Traits {
  isSolid: boolean;
  /** The nearest node that has an animation, and that has physics or properties. */
  animated?: SceneNode;
  described?: SceneNode;
}

/** A glTF or GLB, for its drawn triangles alone. */
export async function readGltf(source: Source, format: Format): Promise<Model> {
  const data = openGltf(source, format);
  const nodes = await new SceneWalker(data).walkScene();
  const [channels, physics, properties] = [indexChannels(data), new PhysicsReader(data), new PropertyReader(data)];
  const owners = new Map(nodes.flatMap((node) => node.parts.map((part) => [part, node])));
  const known = new Map<SceneNode, Traits>();

  function traitsOf(node: SceneNode | undefined): Traits {
    if (!node) return { isSolid: true };
    let traits = known.get(node);
    if (traits) return traits;
    traits = { ...traitsOf(node.parent) };
    const { motion, collider, trigger } = physics.read(node);
    const { body, shape, character } = properties.readNode(node, properties.up);
    if (channels.has(node.index)) traits.animated = node;
    if (motion || collider || body || (shape && shape !== 'mesh')) traits.described = node;
    if (collider || body || shape) traits.isSolid = true;
    if ((trigger && !collider) || body?.trigger || body?.water || character || shape === 'none') traits.isSolid = false;
    known.set(node, traits);
    return traits;
  }

  function isKept(part: Part, isNamed: boolean): boolean {
    const node = owners.get(part) as SceneNode;
    const { isSolid, animated, described } = traitsOf(node);
    const omission =
      node.fields.skin !== undefined ? SKINNED : !isSolid && !isNamed && 'These are not solid, so they are left out';
    if (omission) source.note(omission, node.label);
    else {
      if (animated) source.note('Animations play only where the file is the level itself', animated.label);
      if (described)
        source.note('Colliders and properties count only where the file is the level itself', described.label);
    }
    return !omission;
  }

  return { parts: [...owners.keys()], sift: (chosen, isNamed) => chosen.filter((part) => isKept(part, isNamed)) };
}
