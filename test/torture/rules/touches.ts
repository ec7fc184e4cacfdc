// One `hit` for each contact: none is missing, and none is repeated. Only contacts that leave no doubt are judged.
import type { WorldEvent } from 'surefoot';
import { rotate } from '../../support/poses.js';
import { MAX_OVERLAP } from '../../support/tolerances.js';
import { across, distance, dot, radians, scale, subtract, toVec, type Vec } from '../../support/vectors.js';
import {
  blockEachOther,
  type CharacterView,
  gapBetween,
  gapBetweenCharacters,
  localAxis,
  moved,
} from '../../support/view.js';
import type { Course } from './course.js';
import { carrierOf, countJostlers, type Finding, MAX_SLOPE, ownMove, STEP_HEIGHT, type Turn } from './turn.js';

type Hit = Extract<WorldEvent, { type: 'hit' }>;

/** Metres. A contact lasts within 5 mm, so one within the first surely does, and one beyond the second surely not. */
const [SURELY_NEAR, SURELY_APART] = [0.004, 0.006];
/** Metres within which a move has been stopped by a surface, or has gone where its velocity led. */
const TOUCHING = MAX_OVERLAP / 10;
/** Normals within 40° are one contact, so these surely are. */
const SAME_NORMAL = Math.cos(radians(15));
const MOST_TURN = radians(10);
/** The cosine to up beyond which a surface may be a floor or a step, as a margin on `max_slope`. */
const STEEP_MARGIN = 0.02;
/** A closing speed that is seen over a whole tick must be this many times `hit_speed`, and so many m/s more. */
const SURELY_FAST = { times: 1.25, more: 0.2 };
/** The share by which the gap that was closed may differ from the way along the normal, on a face that is flat. */
const FLAT_SHARE = 0.02;
/** For one character in a tick. */
const MOST_HITS = 8;

interface Wall {
  body: number;
  normal: Vec;
  gap: number;
}

const hitsOf = ({ tick }: Turn, id: number): Hit[] =>
  tick.events.filter((event): event is Hit => event.type === 'hit' && event.character === id);

const isSurelyFast = ({ settings, tick }: Turn, metres: number): boolean =>
  metres / tick.seconds > (settings.hit_speed ?? Infinity) * SURELY_FAST.times + SURELY_FAST.more;

/** Whether something other than its own move and the bodies' may have brought it to a surface, or ended a contact. */
function isDisturbed(turn: Turn): boolean {
  const { from, to, events } = turn;
  if (turn.isUpset || from.mode !== to.mode || to.mode === 'attached' || to.mode === 'climb') return true;
  // A normal turns in the character's own axes.
  if ((turn.frame?.angle ?? 0) > MOST_TURN) return true;
  if (Math.abs(distance(...from.axis) - distance(...to.axis)) > TOUCHING) return true;
  return events.some(({ type }) => /overlap|limit_reached|crush|mode_changed/.test(type));
}

/** What it has within 5 mm that it could not stand on. To a flyer or a swimmer, that may be anything. */
function wallsOf({ character, settings, gait, to }: Turn): Wall[] {
  const flattest = to.mode ? Infinity : Math.cos(settings.max_slope ?? MAX_SLOPE) + STEEP_MARGIN;
  return character
    .get_contacts()
    .flatMap(({ body, normal, distance: gap }) => (body ? { body, normal: toVec(normal), gap } : []))
    .filter(({ normal }) => dot(normal, gait.up) < flattest);
}

/** Whether a flat face, too tall to be a step, has come from well clear of it at over its `hit_speed`. */
function hasRunInto(turn: Turn, { body: id, normal, gap }: Wall): boolean {
  const { from, to, gait, settings, tick } = turn;
  const body = tick.courses.get(id) as Course;
  const lean = dot(normal, gait.up);
  if (gap > TOUCHING || body.to.kind !== 'solid' || lean > STEEP_MARGIN) return false;
  // A blade may sweep far in a tick, and only graze it at the end.
  if (body.angle > MOST_TURN) return false;
  // A landing or a jump changes its velocity at a moment that is not seen.
  if (turn.events.length > 0) return false;
  // An up field turns its head after the move, perhaps up to a surface that it then meets in the next tick.
  if (turn.frame && tick.bodySettings.get(turn.frame.id)?.up_field) return false;
  const raised = moved(to, scale(gait.up, (settings.step_height ?? STEP_HEIGHT) + to.radius));
  const [headAt, headFrom] = [to, from].map((one): CharacterView => ({ ...one, axis: [one.axis[1], one.axis[1]] }));
  if (gapBetween({ ...raised, axis: [raised.axis[0], raised.axis[0]] }, body.to) > TOUCHING && lean > -STEEP_MARGIN)
    return false;
  const way = rotate(body.to.pose.rotation, subtract(localAxis(from, body.from)[1], localAxis(to, body.to)[1]));
  const [closed, formerGap] = [dot(way, normal), gapBetween(headFrom, body.from)];
  if (gapBetween(headAt, body.to) > TOUCHING || Math.abs(formerGap - closed) > FLAT_SHARE * closed) return false;
  // One that has only just reached it, with its velocity whole, meets it in the next tick.
  if (Math.abs(dot(subtract(ownMove(turn), scale(gait.velocity, tick.seconds)), normal)) < TOUCHING) return false;
  // Slopes and steps add height for nothing.
  const isOnFoot = from.ground !== undefined || to.ground !== undefined;
  const level = isOnFoot ? Math.min(closed, dot(across(way, gait.up), normal)) : closed;
  return closed > SURELY_APART && isSurelyFast(turn, level);
}

/** Whether it went where its velocity led, so that nothing can have pressed on it. */
function wasUnhindered(turn: Turn): boolean {
  const { from, to, gait, tick, events, character } = turn;
  if (events.length > 0 || from.ground !== to.ground || from.bearer !== undefined) return false;
  const error = subtract(ownMove(turn), scale(gait.velocity, tick.seconds));
  const isSteady = Math.abs(Math.hypot(...gait.velocity) - (tick.startSpeeds.get(turn.id) ?? 0)) < TOUCHING;
  // One who slides past a corner may keep its speed and end clear of it, but has not gone where its input led.
  const isAsAsked = distance(across(gait.velocity, gait.up), toVec(character.get_world_move_velocity())) < TOUCHING;
  if (to.ground !== undefined) return isSteady && isAsAsked && Math.hypot(...across(error, gait.up)) < TOUCHING / 10;
  return Math.hypot(...error) < TOUCHING / 10;
}

/** Two who meet are both told, at one speed, and not while they already touch. */
function judgeMeeting(turn: Turn, { other = 0, speed }: Hit): string | undefined {
  const { tick, id, from } = turn;
  const [former, theirs] = [tick.before.characters.get(other), hitsOf(turn, other)];
  const isTold = theirs.some((hit) => hit.other === id && hit.speed === speed);
  const isOwed = speed >= (tick.characterSettings.get(other)?.hit_speed ?? Infinity) && theirs.length < MOST_HITS;
  if (isOwed && !isTold) return `character ${other} is not told of it`;
  const later = tick.after.characters.get(other);
  if (!former || !later || isDisturbed(turn) || tick.upset.has(other) || turn.frame) return undefined;
  const isSameShape = distance(subtract(...former.axis), subtract(...later.axis)) < TOUCHING;
  const wasTouching = Math.abs(gapBetweenCharacters(from, former)) < TOUCHING;
  return isSameShape && wasTouching ? `again with character ${other}` : undefined;
}

/** Another that stood still on the same ground, and that it has walked into from well clear. */
function findBystanderMet(turn: Turn): number | undefined {
  const { tick, id, from, to } = turn;
  if (from.ground === undefined || to.ground !== from.ground || carrierOf(turn)?.isMoving || turn.frame)
    return undefined;
  for (const [otherId, other] of tick.after.characters) {
    if (otherId === id || other.ground !== to.ground || !blockEachOther(to, other)) continue;
    const former = tick.before.characters.get(otherId) as CharacterView;
    if (gapBetweenCharacters(to, other) > TOUCHING || tick.upset.has(otherId)) continue;
    const [gap, way] = [gapBetweenCharacters(from, former), distance(from.axis[0], to.axis[0])];
    const isStill = other.axis.every((end, index) => distance(end, former.axis[index]) === 0);
    const isHeadOn = gap > SURELY_APART + way ** 2 / to.radius && gap > (1 - FLAT_SHARE) * way;
    const isLevel = Math.abs(dot(subtract(to.axis[0], from.axis[0]), turn.gait.up)) < TOUCHING;
    if (isStill && isHeadOn && isLevel && isSurelyFast(turn, gap) && countJostlers(turn, way) === 1) return otherId;
  }
  return undefined;
}

/** Follows the contacts of one character that has a `hit_speed`. */
export class Touches {
  /** The one wall that it was told of, and has been against ever since. */
  private told: Wall | undefined;
  /** Whether the last tick surely ended every contact. */
  private wasClear = false;
  private hadWalls = false;

  judge(turn: Turn): Finding | undefined {
    if ((turn.settings.hit_speed ?? Infinity) === Infinity) {
      [this.told, this.wasClear] = [undefined, false];
      return undefined;
    }
    const [hits, walls, isPlain] = [hitsOf(turn, turn.id), wallsOf(turn), !isDisturbed(turn)];
    const finding = isPlain ? (this.findRepeat(turn, hits) ?? this.findMissing(turn, hits, walls)) : undefined;
    const [wall] = walls;
    const isOneWall = walls.every(({ body, normal }) => body === wall.body && dot(normal, wall.normal) > SAME_NORMAL);
    const isSteep = wall && dot(wall.normal, turn.gait.up) < STEEP_MARGIN && wall.gap < SURELY_NEAR;
    const known = [this.told, ...hits.map(({ body, normal }) => ({ body, normal: toVec(normal) }))];
    const isKnown = known.some((one) => wall && one?.body === wall.body && dot(one.normal, wall.normal) > SAME_NORMAL);
    this.told = isPlain && isOneWall && isSteep && isKnown ? wall : undefined;
    // A flight that begins at a corner may slide along its plane, and so go where its clipped velocity led.
    const maySlide = this.hadWalls && turn.to.ground === undefined;
    this.wasClear = isPlain && walls.length === 0 && hits.length === 0 && !maySlide && wasUnhindered(turn);
    this.hadWalls = walls.length > 0;
    const detail = hits.map((hit) => hit.other && judgeMeeting(turn, hit)).find(Boolean);
    return finding ?? (detail ? { rule: 'hit_count', detail } : undefined);
  }

  private findRepeat({ tick }: Turn, hits: Hit[]): Finding | undefined {
    const earlier = this.told ? [this.told] : [];
    for (const hit of hits) {
      // Its normal is given as the body ends the tick.
      if ((tick.courses.get(hit.body ?? 0)?.angle ?? 0) > MOST_TURN) continue;
      const wall = { body: hit.body ?? -(hit.other ?? 0), normal: toVec(hit.normal), gap: 0 };
      if (earlier.some(({ body, normal }) => body === wall.body && dot(normal, wall.normal) > SAME_NORMAL))
        return { rule: 'hit_count', body: hit.body, detail: 'a second hit for one contact' };
      earlier.push(wall);
    }
    return undefined;
  }

  private findMissing(turn: Turn, hits: Hit[], walls: Wall[]): Finding | undefined {
    if (!this.wasClear || hits.length > 0 || turn.from.bearer !== undefined) return undefined;
    const other = findBystanderMet(turn);
    if (other) return { rule: 'hit_count', detail: `no hit as it walked into character ${other}` };
    const [wall] = walls;
    if (!wall || walls.some(({ normal }) => dot(normal, wall.normal) < SAME_NORMAL)) return undefined;
    const isMissing = hasRunInto(turn, wall) && countJostlers(turn, distance(turn.from.axis[0], turn.to.axis[0])) === 0;
    return isMissing ? { rule: 'hit_count', body: wall.body, detail: 'no hit as it met a wall' } : undefined;
  }
}
