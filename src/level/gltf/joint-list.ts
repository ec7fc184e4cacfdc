import type { BodyEntry, JointEntry, VectorEntry } from '../schema.js';
import type { Builders } from './bodies.js';
import { toList, turnVector } from './frames.js';
import { type End, toJoint } from './joints.js';
import type { Described, Plan, PlannedBody } from './plan.js';
import { blameNode } from './properties.js';
import type { SceneNode } from './scene.js';

const partsOf = (vector: VectorEntry): number[] => (Array.isArray(vector) ? vector : toList(vector));

/** The joints that nodes have by their properties, or else by the physics extensions. `entries` has those of `bodies`. */
export function listJoints(
  { data, poses, space }: Builders,
  plan: Plan,
  nodes: readonly Described[],
  bodies: readonly PlannedBody[],
  entries: readonly BodyEntry[],
): [SceneNode, JointEntry][] {
  const places = new Map<PlannedBody | undefined, number>(bodies.map((body, at) => [body, at]));
  const byIndex = new Map<number | undefined, SceneNode>(nodes.map(({ node }) => [node.index, node]));

  /** On the body that `holder` is part of. What a prop carries stands for the prop. */
  function endAt(node: SceneNode, holder = node): End {
    let body: PlannedBody | undefined = plan.propOf(holder) ?? plan.bodyOf(holder);
    while (body && (!places.has(body) || !body.from)) body = body.parent;
    const place = places.get(body);
    const motion = place === undefined ? undefined : entries[place].motion;
    const id = place === undefined ? undefined : place + 1;
    return {
      matrix: poses.toWorld(node),
      id,
      isProp: motion?.type === 'dynamic',
      mass: motion?.type === 'dynamic' ? motion.mass : undefined,
    };
  }

  function read({ node, link, joint }: Described): JointEntry | undefined {
    if (link) {
      const body = link.body ?? endAt(node).id;
      if (body === undefined)
        throw blameNode(data.file, node)(
          'missing_option',
          'A joint belongs on a prop or inside one, or else needs joint.body.',
        );
      const frame = poses.frameAt(node);
      const hasAxis = link.type === 'hinge' || link.type === 'slider';
      const axis = hasAxis && {
        axis: turnVector(frame, link.axis ? partsOf(link.axis) : [0, 1, 2].map((at) => Number(at === space.up))),
      };
      return { ...link, body, anchor: frame.slice(9), ...axis } as JointEntry;
    }
    if (!joint) return undefined;
    const note = (reason: string): void => data.file.source.note(reason, node.label);
    const [connected, a, b] = [joint.connectedNode, joint.nodeA, joint.nodeB].map((index) => byIndex.get(index));
    const ends = connected ? [endAt(node), endAt(connected)] : a && b ? [endAt(node, a), endAt(node, b)] : [];
    if (ends.some(({ isProp }) => isProp) && ends[0].id !== ends[1].id)
      return toJoint(data, joint, ends, space.toWorld, note);
    note('These joints are passed over, as they do not join a prop to something else');
    return undefined;
  }

  return nodes.flatMap((from) => {
    const entry = read(from);
    return entry ? [[from.node, entry]] : [];
  });
}
