// What the rules know of one character's tick, and what may have moved it other than itself.
import type { BodySettings, Character, CharacterSettings, World, WorldEvent } from 'surefoot';
import { GRAVITY, WALK_SPEED } from '../../support/formulas.js';
import { DIRECTIONS } from '../../support/passage.js';
import { toLocal } from '../../support/poses.js';
import { MAX_OVERLAP } from '../../support/tolerances.js';
import { add, distance, dot, radians, scale, subtract, toVec, type Vec } from '../../support/vectors.js';
import {
  blockEachOther,
  type CharacterView,
  existsFor,
  gapBetween,
  gapBetweenCharacters,
  isWithin,
  localAxis,
  moved,
  type View,
} from '../../support/view.js';
import type { Failure } from '../case.js';
import type { Course } from './course.js';

/** The defaults, in radians and metres. */
export const MAX_SLOPE = radians(50);
export const SNAP_DISTANCE = 0.5;
export const STEP_HEIGHT = 0.4;
/** Metres for each metre from a body's origin: a rotation has 30 bits, and its matrix rounds again. */
export const TURN_ROUNDING = 1e-8;
/** The share of its radius that a character which steep faces hold up can sink between them in one move. */
export const SINKING_SHARE = 1 / 32;
/** The share of a move that a wall which leans back may add to it, as it pushes out one who steps down. */
export const LEANING_SHARE = 1 / 16;
/** One who walks round an edge goes on down at up to so many times its pace. */
export const STEEPEST_DESCENT = 4;
/** Metres that staying on a step is allowed beyond getting onto it. */
export const PERCH_SLACK = 0.05;
/** The default of `crush.wedge_angle`. */
const WEDGE_ANGLE = radians(30);

/** How many times as far as it closes a body can squeeze a character, before the wedge is so thin that it grips. */
export function leverageOf(settings: BodySettings | undefined): number {
  return 1 / Math.sin(settings?.crush?.wedge_angle ?? WEDGE_ANGLE);
}

/** The most m/s upwards of a jump at a speed across. It may leave the steepest slope at half of `jump_speed`. */
export function fastestJump(jumpSpeed: number, maxSlope: number, speed: number): number {
  return Math.max(jumpSpeed, speed * Math.tan(maxSlope) + jumpSpeed / 2 / Math.cos(maxSlope));
}

/**
 * The most metres across its up that one slides by dropping `drop` metres against a steep face, within a tick in which it
 * walks `stride` metres. It may go off an edge and land again with no event. To one who is not upright, any face may be steep.
 */
export function slideOf(drop: number, stride: number, maxSlope: number, isUpright: boolean): number {
  return Math.max(0, isUpright ? drop / Math.tan(maxSlope) - stride : Math.min(drop, 2 * stride));
}

export type Finding = Omit<Failure, 'tick' | 'character'>;

/** What a view leaves out. */
export interface Gait {
  /** Relative to what carries it. */
  velocity: Vec;
  up: Vec;
  /** An id, or 0. */
  frame: number;
}

export function gaitOf(character: Character): Gait {
  const frame = character.get_reference_frame()?.id ?? 0;
  return { velocity: toVec(character.get_relative_velocity()), up: toVec(character.get_up()), frame };
}

/** A character as the others see it. Lengths are in metres. */
interface Jostler {
  id: number;
  from: CharacterView;
  size: number;
  move: Vec;
  /** How much nearer than its move shows it may have come. */
  sway: number;
  /** It claims a share of a gap by how far it means to come, even if something else then stops it or turns it back. */
  intent: number;
  hasFrame: boolean;
}

export interface Tick {
  world: World;
  seconds: number;
  before: View;
  after: View;
  events: readonly WorldEvent[];
  courses: Map<number, Course>;
  /** Those of the tick before. */
  formerCourses: Map<number, Course>;
  /** The courses of the solid and one-way bodies that moved. */
  movers: Course[];
  /** Those of the bodies that knock or bounce. */
  rebounders: Course[];
  /** Each character's, in m/s relative to what carries it, as the tick began. */
  startSpeeds: ReadonlyMap<number, number>;
  /** The characters that a call other than input has named since the last step. */
  upset: ReadonlySet<number>;
  bodySettings: ReadonlyMap<number, BodySettings>;
  characterSettings: ReadonlyMap<number, CharacterSettings>;
  /** Filled in when first needed. */
  jostlers?: Jostler[];
  fastestBlow?: number;
}

export interface Turn {
  tick: Tick;
  id: number;
  /** As the tick has left it. */
  character: Character;
  settings: CharacterSettings;
  from: CharacterView;
  to: CharacterView;
  gait: Gait;
  /** Where the last tick left it. */
  formerUp: Vec;
  events: readonly WorldEvent[];
  /** What it began the tick standing on. */
  ground: Course | undefined;
  frame: Course | undefined;
  /** Where carrying alone would have put it. */
  carried: CharacterView;
  /** Whether a call since the last step, other than input, may have put it or a body somewhere new. */
  isUpset: boolean;
}

export const carrierOf = (turn: Turn): Course | undefined => turn.ground ?? turn.frame;

export const lengthOf = ({ axis, radius }: CharacterView): number => distance(axis[0], axis[1]) + radius;

/** How far the lower cap ends from where carrying alone would have put it. */
export function ownMove(turn: Turn): Vec {
  const start = turn.from.axis[0];
  return subtract(turn.to.axis[0], carrierOf(turn)?.carry(start) ?? start);
}

/** Its up while it makes its own move: the frame has turned it, and an up field has not yet. */
export function upAfterCarry({ from, frame, formerUp }: Turn): Vec {
  const start = from.axis[0];
  return frame ? subtract(frame.carry(add(start, formerUp)), frame.carry(start)) : formerUp;
}

/** Whether a rider slides over this ground, or can be left behind by it. */
export function isLoose({ tick, frame, settings }: Turn, ground: Course): boolean {
  const { carry = 'stick', surface_velocity } = tick.bodySettings.get(ground.id) ?? {};
  const isBelt = surface_velocity !== undefined && toVec(surface_velocity).some((part) => part !== 0);
  // Ground that moves across a locked axis slides under its rider.
  const maySlide = carry !== 'stick' || Boolean(settings.lock_axis);
  return isBelt || (maySlide && ground !== frame && (ground.isMoving || frame?.isMoving === true));
}

/** Metres by which the capsule's way, seen from a body, can stray from a straight one, pushes apart. */
export function bendSeenFrom(turn: Turn, body: Course): number {
  const [start, end, size] = [turn.from.axis[0], turn.to.axis[0], lengthOf(turn.to)];
  const carrier = carrierOf(turn);
  const tipping = ((turn.frame?.angle ?? 0) ** 2 * size) / 8;
  return tipping + (body === carrier ? 0 : body.bulge(start, end, size) + (carrier?.bulge(start, end, 0) ?? 0));
}

/** The most metres that the capsule moves, seen from a body, if it goes straight from its start to an end. */
export function travelSeenFrom(turn: Turn, body: Course, end = turn.to): number {
  const [first, last] = [localAxis(turn.from, body.from), localAxis(end, body.to)];
  return Math.max(distance(first[0], last[0]), distance(first[1], last[1])) + 4 * bendSeenFrom(turn, body);
}

/** The same, or what it would have moved if nothing had pushed it: one that a body pushes goes along with that. */
export function longestTravelSeenFrom(turn: Turn, body: Course): number {
  return Math.max(travelSeenFrom(turn, body), travelSeenFrom(turn, body, turn.carried));
}

/** Whether a body can have come within `margin` of the capsule during the tick. */
export function mayTouch(turn: Turn, body: Course, margin: number): boolean {
  if (body.to.kind === 'trigger' || !existsFor(turn.to, body.to)) return false;
  return isWithin(turn.from, body.from, longestTravelSeenFrom(turn, body) + margin + MAX_OVERLAP);
}

/** Whether the capsule's axis turned in its ground's space, so that the ground itself can push it. */
export function isTipped({ ground, from, to }: Turn): boolean {
  if (!ground) return false;
  const top = toLocal(ground.to.pose, subtract(to.axis[1], subtract(to.axis[0], ground.carry(from.axis[0]))));
  return distance(top, toLocal(ground.from.pose, from.axis[1])) > TIPPING_NOISE;
}

/** Metres: the rounding of two poses. */
const TIPPING_NOISE = 3e-7;

function jostlersIn(tick: Tick): Jostler[] {
  return [...tick.after.characters].map(([id, to]) => {
    const from = tick.before.characters.get(id) as CharacterView;
    const tipping = distance(subtract(to.axis[0], to.axis[1]), subtract(from.axis[0], from.axis[1]));
    const swing = tick.courses.get(from.ground ?? 0)?.travel(from.axis[0], 0) ?? 0;
    const walkSpeed = tick.characterSettings.get(id)?.walk_speed ?? WALK_SPEED;
    return {
      id,
      from,
      size: lengthOf(from),
      move: subtract(to.axis[0], from.axis[0]),
      sway: tipping + swing + to.radius,
      intent: Math.max(walkSpeed, tick.startSpeeds.get(id) ?? 0) * tick.seconds,
      hasFrame: Boolean(tick.world.get_character(id)?.get_reference_frame()),
    };
  });
}

/** How many other characters came within `margin`. Carry, pushes and knocks of either can then shove it. */
export function countJostlers({ tick, id, from, to }: Turn, margin: number): number {
  if (!from.blocksOthers) return 0;
  tick.jostlers ??= jostlersIn(tick);
  const [move, size] = [subtract(to.axis[0], from.axis[0]), lengthOf(from)];
  let count = 0;
  for (const other of tick.jostlers) {
    if (other.id === id || !blockEachOther(from, other.from)) continue;
    const travel = distance(other.move, move);
    // A frame can take it further than it ends, before its own move brings it back.
    const reach = margin + other.sway + (other.hasFrame ? travel + other.intent : Math.max(travel, other.intent));
    const isFar = distance(from.axis[0], other.from.axis[0]) > reach + size + other.size;
    if (!isFar && gapBetweenCharacters(from, other.from) < reach) count++;
  }
  return count;
}

/** Whether it began the tick inside a `report` body. */
export function isPinned({ tick, from }: Turn): boolean {
  for (const body of tick.courses.values())
    if (body.to.kind === 'report' && gapBetween(from, body.from, 0) < 0) return true;
  return false;
}

/** Whether its ground may have dropped away. One that then catches it again within the tick gives no event. */
export function mayDetach({ tick, from, ground, frame, settings }: Turn): boolean {
  const most = (ground && tick.bodySettings.get(ground.id)?.detach_acceleration) ?? Infinity;
  if (!ground || most === Infinity) return false;
  // The most that the velocity of a point under the feet has changed by, as a length in a tick.
  const jolt = (course?: Course) =>
    course ? course.joltSince(tick.formerCourses.get(course.id), from.axis[0], from.radius) : 0;
  return jolt(ground) + jolt(frame) > Math.max(most, settings.gravity ?? GRAVITY) * tick.seconds ** 2;
}

/** Whether it begins the tick on, or ends it against, a face that is too steep to stand on. */
export function isAgainstSteepFace({ character, settings, gait, from, ground }: Turn): boolean {
  const walkable = Math.cos(settings.max_slope ?? MAX_SLOPE);
  const normals = character.get_contacts().map(({ normal }) => toVec(normal));
  // Of several faces that it began on, each is the nearest to a capsule that is nudged towards it.
  if (ground) normals.push(...DIRECTIONS.map((way) => ground.normalAt(0, moved(from, scale(way, MAX_OVERLAP)))));
  // The plane of a locked axis is such a face to one whose ground falls away across it.
  const steepest = settings.lock_axis ? 1 - TURN_ROUNDING : walkable;
  return normals.some((normal) => dot(normal, gait.up) < steepest);
}

/** A lift that keeps its riders aboard moves in one that juts out. */
export function isContained({ tick, ground }: Turn): boolean {
  for (let link = ground; link; link = link.parent) {
    if ((tick.bodySettings.get(link.id)?.lift?.riders ?? 'free') !== 'free') return true;
  }
  return false;
}

/** Whether the plane of a locked axis moves over its ground, and holds it against a wall there. The two are a wedge. */
function isWedgedByPlane(turn: Turn): boolean {
  const { settings, ground, character, gait } = turn;
  if (!settings.lock_axis || !ground || !isLoose(turn, ground)) return false;
  const walkable = Math.cos(settings.max_slope ?? MAX_SLOPE);
  return character.get_contacts().some(({ normal }) => dot(toVec(normal), gait.up) < walkable);
}

/** Whether anything but itself and its carrier can have moved a character that goes `stride` metres by itself. */
export function mayBePushed(turn: Turn, stride: number): boolean {
  const carrier = carrierOf(turn);
  // One that is inside a `report` body is eased out, and what stands still pushes one that is carried into it.
  if (isPinned(turn)) return true;
  for (const body of turn.tick.courses.values()) {
    const isPassing =
      body === carrier
        ? isTipped(turn) || isWedgedByPlane(turn)
        : body.isMoving || carrier?.isMoving || turn.frame?.isMoving;
    if ((isPassing || turn.isUpset) && mayTouch(turn, body, stride)) return true;
  }
  return isContained(turn) || mayDetach(turn) || countJostlers(turn, stride) > 0;
}
