import { IDENTITY } from '../../math/matrix.js';
import type { Shape } from '../../types.js';
import type { Note } from '../notes.js';
import type { BodyEntry } from '../schema.js';
import type { ShapeMaker } from './body-shape.js';
import type { Readers } from './describe.js';
import { poseOf, relativeTo, rigidPart, type Space, turnVector } from './frames.js';
import { toPath } from './path.js';
import type { Described, PlannedBody } from './plan.js';
import type { Poses } from './poses.js';
import { blameNode } from './properties.js';
import { type Filters, toDynamics, toMaterial } from './props.js';

// Words each planned body as a JSON level would.

/** For a body that only marks a place or carries others. It is on no layer, so nothing meets it. */
const POINT: Shape = { type: 'sphere', radius: 0.001 };

export interface Builders extends Readers {
  poses: Poses;
  shapes: ShapeMaker;
  filters: Filters;
  space: Space;
  tickRate: number;
}

type Settings = Partial<BodyEntry>;

function animate({ clips, poses, tickRate }: Builders, { parent }: PlannedBody, from: Described, note: Note): Settings {
  const { node, clip, animation, body } = from;
  if (!clip || clip.tracks.length === 0 || clip.duration === 0) return {};
  if (clip.isTurning && !poses.turnsRigidly(node))
    note('These turn inside a parent that is scaled unevenly, and keep their first shape; apply that scale');
  const spend = (): void => clips.tracks.spend(1, ['animations', clip.animation]);
  const keys = poses.sample(node, clip, poses.frameAt(parent?.from?.node), spend);
  const motion = toPath(keys, tickRate, animation?.repeat ?? (body?.lift ? 'once' : undefined), note);
  // A step is a change of place, and its speed would fling a rider who left in that tick.
  return { motion, ...(clip.tracks.every((track) => track.isStepped) && { transfer: 0 }) };
}

/** What the physics extensions say of its motion. */
function simulate({ poses }: Builders, body: PlannedBody, from: Described, shape: Shape, note: Note): Settings {
  const { node, motion } = from;
  if (!motion || motion.type === 'static') return {};
  const toWorld = poses.toWorld(node);
  const axes = rigidPart(relativeTo(poses.frameAt(body.parent?.from?.node), toWorld));
  const [linear, angular] = [motion.linearVelocity, motion.angularVelocity].map((velocity) =>
    velocity?.some(Boolean) ? turnVector(axes, velocity) : undefined,
  );
  const center_of_mass =
    motion.centerOfMass && turnVector(relativeTo(poses.frameAt(node), toWorld), motion.centerOfMass);
  if (body.isProp)
    return { center_of_mass, motion: { type: 'dynamic', linear, angular, ...toDynamics(motion, shape, note) } };
  return { center_of_mass, motion: linear || angular ? { type: 'velocity', linear, angular } : { type: 'driven' } };
}

function isOnProp({ parent }: PlannedBody): boolean {
  return !!parent && (parent.isProp || isOnProp(parent));
}

/** Without its `name`, `id` and `parent`. */
export async function toBodyEntry(builders: Builders, body: PlannedBody): Promise<BodyEntry> {
  const { data, poses, shapes, filters } = builders;
  const { from, parent, pieces, isTrigger, isProp, isSecond } = body;
  const note = (reason: string): void => data.file.source.note(reason, from?.node.label);
  const own = isSecond ? undefined : from?.body;
  const solid = await shapes.make(pieces, {
    frame: from ? poses.restFrame(from.node) : IDENTITY,
    isFilled: !!(isProp || isTrigger || own?.trigger || own?.water),
    isProp,
    blame: from ? blameNode(data.file, from.node) : data.file.source.blame,
  });
  const shape = solid ?? POINT;
  const entry = { shape } as BodyEntry;
  if (!from) return entry;

  Object.assign(entry, poseOf(relativeTo(poses.frameAt(parent?.from?.node), poses.frameAt(from.node))));
  if (!isSecond && !own?.motion)
    Object.assign(
      entry,
      from.clip?.tracks.length ? animate(builders, body, from, note) : simulate(builders, body, from, shape, note),
    );
  const { layers, mask } = solid ? filters.read(body, note) : { layers: 0, mask: undefined };
  if (entry.motion?.type === 'dynamic') entry.motion.mask = mask;
  // A prop's children must not be solid, even in name.
  const trigger = (isTrigger || (!solid && isOnProp(body))) && !own?.water ? true : undefined;
  Object.assign(entry, toMaterial(body, note), { layers, trigger }, own);
  if (isProp && !solid) {
    note('These props have nothing solid, so they stay where they are');
    entry.motion = undefined;
  }
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== undefined)) as BodyEntry;
}
