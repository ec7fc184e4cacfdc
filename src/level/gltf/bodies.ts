import { IDENTITY } from '../../math/matrix.js';
import type { Shape } from '../../types.js';
import type { BodyEntry } from '../schema.js';
import type { ShapeMaker } from './body-shape.js';
import type { Readers } from './describe.js';
import { normalize, poseOf, relativeTo, turnVector } from './frames.js';
import { toPath } from './path.js';
import type { Described, PlannedBody } from './plan.js';
import type { Poses } from './poses.js';
import { blameNode } from './properties.js';

// Words each planned body as a JSON level would.

/** For a body that only marks a place or carries others. It is on no layer, so nothing meets it. */
const POINT: Shape = { type: 'sphere', radius: 0.001 };

export interface Builders extends Readers {
  poses: Poses;
  shapes: ShapeMaker;
  tickRate: number;
}

type Settings = Partial<BodyEntry>;

function animate({ data, clips, poses, tickRate }: Builders, { parent }: PlannedBody, from: Described): Settings {
  const { node, clip, animation, body } = from;
  if (!clip || clip.tracks.length === 0 || clip.duration === 0) return {};
  const note = (reason: string): void => data.file.source.note(reason, node.label);
  if (clip.isTurning && !poses.turnsRigidly(node))
    note('These turn inside a parent that is scaled unevenly, and keep their first shape; apply that scale');
  const spend = (): void => clips.tracks.spend(1, ['animations', clip.animation]);
  const keys = poses.sample(node, clip, poses.frameAt(parent?.from?.node), spend);
  const motion = toPath(keys, tickRate, animation?.repeat ?? (body?.lift ? 'once' : undefined), note);
  // A step is a change of place, and its speed would fling a rider who left in that tick.
  return { motion, ...(clip.tracks.every((track) => track.isStepped) && { transfer: 0 }) };
}

/** What the physics extensions say of its motion. */
function simulate({ poses }: Builders, { parent }: PlannedBody, { node, motion }: Described): Settings {
  if (!motion || motion.type === 'static') return {};
  const toParent = relativeTo(poses.frameAt(parent?.from?.node), poses.toWorld(node));
  const axes = [0, 3, 6].flatMap((at) => normalize(toParent.slice(at, at + 3)));
  const [linear, angular] = [motion.linearVelocity, motion.angularVelocity].map((velocity) =>
    velocity?.some(Boolean) ? turnVector(axes, velocity) : undefined,
  );
  if (motion.type === 'dynamic') return {};
  return { motion: linear || angular ? { type: 'velocity', linear, angular } : { type: 'driven' } };
}

/** Without its `name`, `id` and `parent`. */
export async function toBodyEntry(builders: Builders, body: PlannedBody): Promise<BodyEntry> {
  const { data, poses, shapes } = builders;
  const { from, parent, pieces, isTrigger, isSecond } = body;
  const own = from && !isSecond ? { ...(from.clip ? animate : simulate)(builders, body, from), ...from.body } : {};
  const shape = await shapes.make(pieces, {
    frame: from ? poses.restFrame(from.node) : IDENTITY,
    isFilled: !!(isTrigger || own.trigger || own.water),
    isProp: false,
    blame: from ? blameNode(data.file, from.node) : data.file.source.blame,
  });
  return {
    shape: (shape ?? POINT) as BodyEntry['shape'],
    ...(from && poseOf(relativeTo(poses.frameAt(parent?.from?.node), poses.frameAt(from.node)))),
    ...(!shape && { layers: 0 }),
    ...(isTrigger && !own.water && { trigger: true }),
    ...own,
  };
}
