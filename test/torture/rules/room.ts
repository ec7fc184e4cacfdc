// No crush where there was room: the tick is played again in floats, with a fatter capsule that gives way.
import { boundsOf } from '../../support/bounds.js';
import { compose, isSamePose, type Pose, poseWithin, toLocal, toWorld } from '../../support/poses.js';
import { add, addScaled, dot, length, subtract, type Vec } from '../../support/vectors.js';
import { type BodyView, type CharacterView, existsFor, moved } from '../../support/view.js';
import type { Witness } from '../../support/witness.js';
import { Terrain } from '../feel/terrain.js';
import { type Bodies, type Course, carriedTo, coursesBetween, PROBE } from './course.js';
import { withinPlane } from './plane.js';
import { isContained, isLoose, lengthOf, leverageOf, mayDetach, type Turn } from './turn.js';

/** How one playing of the tick is done. */
interface Trial {
  /** The share of the radius by which the capsule is fattened. */
  spareShare: number;
  /** The share of the radius that anything moves between two moments. */
  momentShare: number;
  /** Pushing a little past each surface gets out of a corner in a few rounds, not in the limit. */
  overshoot: number;
  pushRounds: number;
}

/** Fat enough that a close call is no fault. */
const ROOMY: Trial = { spareShare: 0.02, momentShare: 1 / 8, overshoot: 1.5, pushRounds: 40 };
/** A fatter capsule can be turned aside from a pocket that the real one is pushed into. This one follows the real one. */
const FAITHFUL: Trial = { spareShare: 0.002, momentShare: 1 / 32, overshoot: 1.01, pushRounds: 400 };
/** Radii. A tick in which something goes further is not judged. */
const MOST_TRAVEL = 25;
/** The share of the leverage at which a wedge grips that still counts as room: 34° for one that grips at 30°. */
const SURE_LEVERAGE = 0.9;
/** Every choice among the bodies that held is tried, so their number is bounded. */
const MOST_HOLDERS = 3;

/** Takes from a direction what a locked axis forbids. */
type Confine = (way: Vec) => Vec;

/** The push that frees a capsule at a time, if one is found that is at most `leverage` times its depth. */
function findPush(
  capsule: CharacterView,
  obstacles: Course[],
  time: number,
  leverage: number,
  trial: Trial,
  confine: Confine,
): Vec | undefined {
  let push: Vec = [0, 0, 0];
  const depth = -Math.min(0, ...obstacles.map((body) => body.gapAt(time, capsule, 0)));
  const longest = depth * leverage * trial.overshoot;
  for (let round = 0; round < trial.pushRounds && length(push) <= longest; round++) {
    const pushed = moved(capsule, push);
    const gaps = obstacles.map((body) => body.gapAt(time, pushed, 0));
    const gap = Math.min(...gaps);
    if (gap >= -PROBE) return push;
    const deepest = obstacles[gaps.indexOf(gap)];
    const way = confine(deepest.normalAt(time, pushed));
    if (length(way) * Math.max(leverage, 2) < 1) return undefined;
    push = addScaled(push, way, (-gap * trial.overshoot) / dot(way, way));
  }
  return undefined;
}

/** Whether one of the surfaces that a capsule touches would drive it over `leverage` times as far as it advanced. */
function isInWedge(
  capsule: CharacterView,
  obstacles: Course[],
  time: number,
  leverage: number,
  confine: Confine,
  isSwung: boolean,
): boolean {
  const reach = ROOMY.spareShare * capsule.radius;
  // Two pieces of one mesh can make a wedge.
  const touched = obstacles.flatMap((body) => {
    const terrain = new Terrain(new Map([[body.id, { ...body.to, pose: body.poseAt(time), bounds: undefined }]]));
    return terrain.touches(capsule, reach / 2).map(({ normal }) => ({ normal, isMoving: body.isMoving || isSwung }));
  });
  const normals = touched.map(({ normal }) => normal);
  return normals.some((closer, index) => {
    let way = confine(closer);
    for (let round = 0; touched[index].isMoving && round < ROOMY.pushRounds; round++) {
      for (const normal of normals)
        way = confine(addScaled(way, normal, Math.max(0, Number(normal === closer) - dot(way, normal))));
    }
    return length(way) > leverage;
  });
}

function canGiveWay(turn: Turn, courses: Map<number, Course>, trial: Trial): boolean {
  const { tick, from, ground, frame } = turn;
  const [carrier, turner] = [courses.get(ground?.id ?? 0), courses.get(frame?.id ?? 0)];
  const size = lengthOf(from);
  const carried = (carrier?.travel(from.axis[0], 0) ?? 0) + (turner?.angle ?? 0) * size;
  const obstacles = [...courses.values()].filter(
    (body) =>
      (body.to.kind === 'solid' || body.to.kind === 'report') &&
      existsFor(from, body.to) &&
      body.mayReach(boundsOf(from.axis), 4 * size + carried),
  );
  const travel = carried + Math.max(0, ...obstacles.map((body) => body.travel(from.axis[0], size)));
  const moments = Math.ceil(travel / (trial.momentShare * from.radius));
  if (travel > MOST_TRAVEL * from.radius) return false;
  const leverage = SURE_LEVERAGE * Math.min(...obstacles.map(({ id }) => leverageOf(tick.bodySettings.get(id))));
  // To a capsule that its frame swings, surfaces that stand still advance too.
  const isSwung = (turner?.angle ?? 0) > 0;
  const spare = trial.spareShare * from.radius;
  let start = { ...from, radius: from.radius + spare };
  for (let moment = 0; moment <= moments; moment++) {
    const time = moment / Math.max(moments, 1);
    const capsule = carriedTo(time, start, carrier, turner);
    const confine = (way: Vec) => withinPlane(turn, way, turner, time);
    const push = findPush(capsule, obstacles, time, leverage, trial, confine);
    // Pushed further than this, it may meet bodies that are not among the obstacles.
    if (!push || length(subtract(start.axis[0], from.axis[0])) > 2 * size) return false;
    if (length(push) > 0 && isInWedge(moved(capsule, push), obstacles, time, leverage, confine, isSwung)) return false;
    const end = add(capsule.axis[0], push);
    const origin = carrier ? toWorld(carrier.from.pose, toLocal(carrier.poseAt(time), end)) : end;
    start = moved(start, subtract(origin, start.axis[0]));
  }
  return true;
}

function ownPose(poses: (id: number) => Pose, { id, parent }: Course): Pose {
  return parent ? poseWithin(poses(parent.id), poses(id)) : poses(id);
}

/** A scripted child backs up from one that it pinches. That may be into another, at a pose that no getter shows. */
function mayHaveBackedUp({ tick, id }: Turn, body: Course): boolean {
  const { type = 'driven' } = tick.bodySettings.get(body.id)?.motion ?? {};
  if (!body.parent || type === 'driven') return false;
  return tick.events.some((event) => event.type === 'crush' && event.character !== id && event.body === body.id);
}

/**
 * Whether a crushed character had room, however many of the bodies that held had gone on. `unhindered` are the poses
 * that the tick would have ended with if there had been no characters.
 */
export function hadRoom(turn: Turn, unhindered: Map<number, Pose>, witness: Witness): boolean {
  const { tick, ground } = turn;
  // What moves a capsule in the air, or on loose ground, during the carry cannot be told from outside.
  if (!ground || isLoose(turn, ground) || mayDetach(turn) || turn.events.some((event) => event.type === 'left_ground'))
    return false;
  // A prop moves otherwise under a rider than it would with no characters.
  if (tick.bodySettings.get(ground.id)?.motion?.type === 'dynamic') return false;
  // The rim of a lift is a wall to one that it contains.
  if (isContained(turn)) return false;
  const actual = (id: number) => (tick.after.bodies.get(id) as BodyView).pose;
  const wished = (id: number) => unhindered.get(id) as Pose;
  const holders = [...tick.courses.values()].filter((body) => {
    const isParentHeld = body.parent && !isSamePose(actual(body.parent.id), wished(body.parent.id));
    return isParentHeld ? witness.bodySettings.get(body.id)?.motion : !isSamePose(actual(body.id), wished(body.id));
  });
  if (holders.length > MOST_HOLDERS || holders.some((body) => mayHaveBackedUp(turn, body))) return false;
  for (let choice = 0; choice < 2 ** holders.length; choice++) {
    const poseOf = (body: Course): Pose => {
      const index = holders.indexOf(body);
      const own = ownPose(index >= 0 && (choice >> index) & 1 ? actual : wished, body);
      const outer = body.parent && poseOf(body.parent);
      return outer ? { position: toWorld(outer, own.position), rotation: compose(outer.rotation, own.rotation) } : own;
    };
    const ends: Bodies = new Map(
      [...tick.courses].map(([id, body]) => [id, { ...body.to, pose: poseOf(body), bounds: undefined }]),
    );
    const courses = coursesBetween(tick.before.bodies, ends, witness);
    // Loose ground, or a frame, that has held shows no motion in the tick itself.
    const frame = turn.frame && courses.get(turn.frame.id);
    if (isLoose({ ...turn, frame }, courses.get(ground.id) as Course)) return false;
    if (![ROOMY, FAITHFUL].every((trial) => canGiveWay(turn, courses, trial))) return false;
  }
  return true;
}
