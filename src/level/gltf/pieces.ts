import { pairColliders, readColliderName } from '../collider-names.js';
import type { Note } from '../notes.js';
import type { Implicit } from './implicit.js';
import type { Described, Plan, PlannedBody } from './plan.js';
import { objectOf, type SceneNode } from './scene.js';

// Decides which of the drawn meshes are solid, and in which body.

/** What an object with no mesh stands for. Blender draws an empty's cube or sphere at these sizes. */
const EMPTY_SHAPES: Readonly<Record<string, Implicit>> = {
  box: { type: 'box', size: [2, 2, 2] },
  sphere: { type: 'capsule', height: 0, radiusTop: 1, radiusBottom: 1 },
  capsule: { type: 'capsule', height: 2, radiusTop: 1, radiusBottom: 1 },
  cylinder: { type: 'cylinder', height: 2, radiusTop: 1, radiusBottom: 1 },
};

/** Returns the nodes whose meshes are only colliders. */
export function addMeshes(plan: Plan, nodes: readonly Described[], note: Note): SceneNode[] {
  const described = new Map(nodes.map((each) => [each.node, each]));
  const drawn = nodes.filter(({ parts }) => parts.length > 0);
  const pairs = pairColliders(new Set(drawn.map(({ node }) => objectOf(node))), note) as Map<
    SceneNode,
    SceneNode | undefined
  >;
  const replaced = new Set(pairs.values());
  const withVolumes = new Set(plan.bodies.filter(({ pieces }) => pieces.length > 0));
  const colliders = nodes.filter(({ collider }) => collider?.geometry);
  const aboveColliders = new Set(colliders.map(({ node }) => node.parent));

  /** Whether the physics extensions have the say on a mesh that nothing else speaks of. */
  function isOnlyDrawn(node: SceneNode, body: PlannedBody): boolean {
    if (withVolumes.has(body)) return true;
    if (colliders.length === 0 || body.from?.body) return false;
    if (!aboveColliders.has(node))
      note('The file has colliders, so these meshes, which have none, are not solid', node.label);
    return true;
  }

  /** The nodes that have a solid mesh, their own or a child's. */
  const filled = new Set<SceneNode>();
  for (const from of drawn) {
    const { node, parts } = from;
    const object = objectOf(node);
    const own = from.shape ?? described.get(object)?.shape;
    const shape = own ?? readColliderName(object.name)?.fit ?? plan.shapeOf(node);
    if (shape === 'none' || (!own && replaced.has(object))) continue;
    const bodyNode = [node, object].find((each) => plan.bodyOf(each).from?.node === each);
    // A collider goes with what it replaces, unless it is a body itself.
    const holder = described.get(bodyNode ?? pairs.get(object) ?? object) as Described;
    if (!shape && isOnlyDrawn(node, plan.bodyOf(node))) continue;
    const body = shape && shape !== 'mesh' ? plan.solidBodyOf(holder) : plan.bodyOf(holder.node);
    body.pieces.push({ node, parts, fit: shape });
    for (let above: SceneNode | undefined = node; above; above = above.parent) {
      filled.add(above);
      if (above === body.from?.node && body.isHolder) break;
    }
  }

  for (const from of nodes) {
    const { node, body: options } = from;
    const geometry = EMPTY_SHAPES[from.shape ?? (options?.trigger || options?.water ? 'box' : 'none')];
    const isEmpty = node.isGroup && !filled.has(node) && (from.shape || plan.bodyOf(node).pieces.length === 0);
    if (geometry && isEmpty) plan.solidBodyOf(from).pieces.push({ node, geometry });
  }
  return drawn.map(({ node }) => node).filter((node) => pairs.has(objectOf(node)));
}

/** Without those that have nothing solid, say nothing, and carry no other. */
export function keptBodies({ bodies }: Plan): PlannedBody[] {
  const kept = new Set<PlannedBody | undefined>();
  for (const body of [...bodies].reverse())
    if (kept.has(body) || body.pieces.length > 0 || body.from?.body || body.isProp) kept.add(body).add(body.parent);
  return bodies.filter((body) => kept.has(body));
}
