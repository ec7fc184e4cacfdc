// No speed from nowhere. The parts of a velocity can cancel and are stopped apart, so each has its own allowance.
import type { JumpOptions } from 'surefoot';
import { GRAVITY, JUMP_SPEED, WALK_SPEED } from '../../support/formulas.js';
import { POSITION_TOLERANCE, SPEED_TOLERANCE } from '../../support/tolerances.js';
import { across, distance, dot, length, scale, toVec, type Vec, ZERO } from '../../support/vectors.js';
import type { Command } from '../case.js';
import { Terrain } from '../feel/terrain.js';
import { judgeHits, reboundOf, withTraction } from './contacts.js';
import type { Course } from './course.js';
import { bearersOf } from './heads.js';
import {
  carrierOf,
  countJostlers,
  type Finding,
  fastestJump,
  type Gait,
  isAgainstSteepFace,
  isLoose,
  LEANING_SHARE,
  MAX_SLOPE,
  mayBePushed,
  mayTouch,
  ownMove,
  SINKING_SHARE,
  STEEPEST_DESCENT,
  slideOf,
  TURN_ROUNDING,
  type Turn,
  upAfterCarry,
} from './turn.js';

/** The defaults, in m/s and m/s². */
const CROUCH_SPEED = 2;
const KNOCKBACK_FRICTION = 20;
/** The share of its gravity that moves a character sideways off each head that it comes down on. */
const HEAD_SLIP_SHARE = 0.5;
/** The most that keeping to a log's surface adds, in multiples of the steering. */
const LOG_SHARE = 4;
/** Radians by which a normal that is found in floats may differ on one flat face. */
const FLAT = 0.01;
/** A share. Directions have 30 bits, and a speed goes through several. */
const SPEED_ROUNDING = 1e-6;

const MAX_TOWER_LEVELS = 16;

/** The most speed, in m/s, that a body's surface has under a character, seen from its frame. */
export function surfaceSpeed({ tick, from, to, frame }: Turn, id: number, courses: Map<number, Course>): number {
  const belt = length(toVec(tick.bodySettings.get(id)?.surface_velocity ?? ZERO));
  if (id === frame?.id) return belt;
  const size = to.radius + distance(from.axis[0], to.axis[0]);
  const travelOf = (course?: Course) => course?.travel(to.axis[0], size) ?? 0;
  return belt + (travelOf(courses.get(id)) + travelOf(frame && courses.get(frame.id))) / tick.seconds;
}

/** The most m/s at which it slips over loose ground. The way back to the plane of a locked axis goes along the slope. */
function slipSpeed(turn: Turn, ground: Course): number {
  const flatness = turn.settings.lock_axis ? dot(toVec(turn.character.get_ground_normal()), turn.gait.up) : 1;
  return surfaceSpeed(turn, ground.id, turn.tick.courses) / flatness;
}

/** The most m/s of a character's head, seen from the frame of one who stands on it. */
function headSpeed(turn: Turn, id: number, levelsLeft = MAX_TOWER_LEVELS): number {
  const { tick, frame } = turn;
  const [from, to] = [tick.before, tick.after].map(({ characters }) => characters.get(id));
  if (!from || !to || levelsLeft === 0) return 0;
  const travel = distance(from.axis[0], to.axis[0]) + (frame?.travel(to.axis[1], to.radius) ?? 0);
  const grounds = [from.ground, to.ground].map((ground) => (ground ? surfaceSpeed(turn, ground, tick.courses) : 0));
  const below = [...new Set([from.bearer, to.bearer])].map((one) => (one ? headSpeed(turn, one, levelsLeft - 1) : 0));
  const own = Math.max(
    tick.startSpeeds.get(id) ?? 0,
    length(toVec(tick.world.get_character(id)?.get_relative_velocity() ?? ZERO)),
  );
  return travel / tick.seconds + own + Math.max(...grounds, ...below);
}

/** The most m/s at which other characters can push it: two can meet head on. */
function shoveSpeed(turn: Turn): number {
  const { tick, to } = turn;
  let speed = 0;
  if (!to.blocksOthers) return speed;
  for (const {
    pushes_characters,
    walk_speed = WALK_SPEED,
    crouch_speed = CROUCH_SPEED,
  } of tick.characterSettings.values())
    if (pushes_characters) speed = Math.max(speed, 2 * walk_speed, 2 * crouch_speed);
  return speed > 0 && countJostlers(turn, 0) > 0 ? speed : 0;
}

/** The most m/s at which a mover or a throw can bring another character against it, and so shove it on. */
function blowSpeed(turn: Turn): number {
  const { tick, to, settings } = turn;
  const matters =
    settings.hit_speed !== undefined || tick.rebounders.some(({ id }) => tick.bodySettings.get(id)?.bounce);
  if (!matters || !to.blocksOthers || countJostlers(turn, 0) === 0) return 0;
  tick.fastestBlow ??= Math.max(
    ...[...tick.after.characters].map(([id, { axis, radius }]) => {
      const travels = tick.movers.map((body) => body.travel(axis[0], radius) / tick.seconds);
      return (tick.startSpeeds.get(id) ?? 0) + Math.max(0, ...travels);
    }),
  );
  // Two can meet head on.
  return 2 * tick.fastestBlow;
}

/** Upper bounds, in m/s, on what one character has been given. */
export class Allowance {
  /** The length of its last `set_move`, up to 1. */
  wish = 0;
  private steering = 0;
  private knock = 0;
  /** From jumps, gravity and the ground that it left. */
  private flight = 0;
  /** The part of `flight` that is from the ground that it left. */
  private inherited = 0;
  private wasCalled = false;
  /** Of the head that it stood on in the last tick. */
  private borne = 0;
  /** The speed of the last jump with a velocity that it was asked for. It may still be waiting. */
  private leap = 0;
  /** The most metres that it can have moved by itself in the last tick. */
  reach = 0;
  /** The most m/s that it had in the last tick from knocks and the ground that it left. */
  thrown = 0;

  /** What it has from input and knocks. */
  get driven(): number {
    return this.steering + this.knock;
  }

  get total(): number {
    return this.steering + this.knock + this.flight;
  }

  /** Whether it has nothing to move by. */
  get isSpent(): boolean {
    return this.steering + this.knock + this.flight === 0;
  }

  /** After a call that may change its velocity. The change is taken on trust. */
  grant(before: Gait, after: Gait): void {
    const change = distance(before.velocity, after.velocity);
    // With a new up, some of its steering becomes a fall, and it can steer again.
    if (distance(before.up, after.up) > 0) {
      this.flight += this.steering;
      this.inherited = this.flight;
    }
    // All of a velocity that was set is a knock, however little it differs from the last.
    if (change > 0) this.knock += Math.max(change, length(after.velocity)) + this.steering;
    this.wasCalled = true;
  }

  /** For a call that gives it a velocity of its own. */
  notice([, , , call, first, second]: Command, after: Gait): void {
    if (call === 'jump') this.leap = length(toVec((first as JumpOptions | undefined)?.velocity ?? ZERO));
    if (call !== 'set_velocity' || !second) return;
    this.steering = Math.max(this.steering, length(after.velocity) + length(toVec(first as Vec)));
    this.flight += length(after.velocity) + length(toVec(first as Vec));
  }

  /** For a tick that was not all walked. The parts of its velocity are not seen, so each may be the whole and `own` more. */
  followMode({ gait, tick }: Turn, own: number): void {
    const most = length(gait.velocity) + own;
    this.steering = Math.max(this.steering, most);
    this.knock = Math.max(this.knock, most);
    this.flight = Math.max(this.flight, most);
    this.inherited = this.flight;
    [this.reach, this.thrown] = [this.total * tick.seconds, this.total];
  }

  judge(turn: Turn): Finding | undefined {
    const { tick, from, to, gait, events } = turn;
    const formerly = this.steering + this.knock;
    this.earn(turn);
    this.followHeads(turn);
    const ground = tick.courses.get(to.ground ?? 0);
    const slip = ground && isLoose(turn, ground) ? slipSpeed(turn, ground) : 0;
    // On a slope, it is the speed across the up axis that is kept.
    const speed = length(ground ? across(gait.velocity, gait.up) : gait.velocity);
    if (speed > this.steering + this.knock + this.flight + slip) this.slipOffHeads(turn, speed);
    const own = Math.max(formerly, this.driven) + this.flight + slip + this.borne;
    const fastest = own + shoveSpeed(turn) + blowSpeed(turn);
    const hit = judgeHits(turn, fastest);
    // A rebound comes after the move. No more of it is kept than shows, with the parts that it may cancel.
    const rebound = reboundOf(turn, fastest);
    if (rebound > 0)
      this.knock = Math.max(this.knock, Math.min(this.knock + rebound, speed + this.steering + this.flight));
    const allowed = (this.steering + this.knock + this.flight + slip) * (1 + SPEED_ROUNDING);
    // One who walks on a log keeps to its surface, which is slower than the capsule that it carries round.
    const roll = Math.min(LOG_SHARE * this.steering * tick.seconds, (turn.ground?.angle ?? 0) * to.radius);
    const stride = Math.max(allowed, formerly + slip) * tick.seconds + roll;
    [this.reach, this.thrown] = [stride, this.knock + this.inherited];
    if (ground && this.flight > 0) this.land(speed);
    // A velocity is the true one, so it has pushes and sidesteps in it. `surge` bounds those.
    if (speed > allowed + SPEED_TOLERANCE && !mayBePushed(turn, stride)) {
      this.knock += speed;
      return { rule: 'speed', detail: `${speed} m/s where ${allowed} was given` };
    }
    if (hit || events.length > 0 || from.ground !== to.ground) return hit;
    // A lift hands over its speed after the move, so none of that has faded yet.
    if (ground && rebound === 0 && !tick.events.some(({ type }) => type === 'lift_arrived')) this.fade(turn);
    return judgeMove(turn, stride);
  }

  private earn(turn: Turn): void {
    const { tick, settings, from, to, events } = turn;
    const { walk_speed = WALK_SPEED, crouch_speed = CROUCH_SPEED } = settings;
    const acceleration = withTraction(turn, from.ground, settings.acceleration ?? Infinity);
    const wished = this.wish * Math.max(walk_speed, crouch_speed);
    const isBorne =
      from.bearer !== undefined && to.bearer !== undefined && tick.after.characters.get(to.bearer)?.ground;
    const isWalking = (from.ground !== undefined || isBorne) && events.length === 0;
    if (isWalking && (acceleration === Infinity || wished === 0)) {
      this.steering = Math.max(wished, this.steering - acceleration * tick.seconds * (1 - SPEED_ROUNDING));
    } else {
      this.steering = Math.max(wished, this.steering);
    }
    if (!isWalking || to.ground === undefined) this.flight += (settings.gravity ?? GRAVITY) * tick.seconds;
    for (const event of events) {
      if (event.type === 'jumped') {
        this.steering = Math.max(this.steering, this.leap);
        this.flight += this.leap;
        this.leap = 0;
        this.flight += fastestJump(settings.jump_speed ?? JUMP_SPEED, settings.max_slope ?? MAX_SLOPE, this.driven);
      }
      if (event.type !== 'left_ground') continue;
      // One who walks off a slope goes on down it.
      const hasJumped = events.some(({ type }) => type === 'jumped');
      if (!hasJumped)
        this.flight += this.driven * Math.max(STEEPEST_DESCENT, Math.tan(settings.max_slope ?? MAX_SLOPE));
      // A floor that drops away leaves it with the velocity of the tick before.
      const speeds = [tick.courses, tick.formerCourses].map((courses) => surfaceSpeed(turn, event.body, courses));
      // A velocity that was set is kept as a knock relative to that ground, which a landing does not end.
      if (this.wasCalled) this.knock += Math.max(...speeds);
      this.flight += Math.max(...speeds);
      this.inherited += Math.max(...speeds);
    }
    this.wasCalled = false;
    for (const event of tick.events) {
      if (
        event.type !== 'lift_arrived' ||
        (from.ground === undefined && to.ground === undefined && events.length === 0)
      )
        continue;
      const exit = tick.bodySettings.get(event.body)?.lift?.exit ?? 'stay';
      if (exit === 'stay') continue;
      const ridden = [from.ground, to.ground, event.body, tick.courses.get(event.body)?.parent?.id];
      for (const id of ridden) this.knock += id ? surfaceSpeed(turn, id, tick.courses) : 0;
      // A frame that is the lift stops with it, so its speed is handed over too.
      this.knock += (turn.frame?.travel(to.axis[0], to.radius) ?? 0) / tick.seconds;
      this.knock += exit === 'inherit' ? 0 : length(toVec(exit.launch));
    }
  }

  /** One who leaves a head takes the speed that it had in this tick or the last. */
  private followHeads(turn: Turn): void {
    const speeds = bearersOf(turn).map((id) => headSpeed(turn, id));
    const borne = Math.max(0, ...speeds);
    if (turn.to.bearer !== undefined) this.land(this.steering);
    else if (speeds.length > 0) {
      const gain = Math.max(borne, this.borne);
      this.flight += gain;
      this.inherited += gain;
    }
    this.borne = borne;
  }

  private slipOffHeads(turn: Turn, speed: number): void {
    const { tick, settings, from, to } = turn;
    if (from.ground !== undefined && to.ground !== undefined && turn.events.length === 0) return;
    const heads = countJostlers(turn, speed * tick.seconds);
    this.flight += heads * HEAD_SLIP_SHARE * (settings.gravity ?? GRAVITY) * tick.seconds;
  }

  /** An overhang can turn a rise into steering, which a slow `acceleration` then keeps. */
  private land(speed: number): void {
    this.steering = Math.max(this.steering, speed);
    this.flight = 0;
    this.inherited = 0;
  }

  private fade(turn: Turn): void {
    const { settings, tick, to } = turn;
    const friction =
      withTraction(turn, to.ground, settings.knockback_friction ?? KNOCKBACK_FRICTION) * (1 - SPEED_ROUNDING);
    this.knock = Math.max(0, this.knock - friction * tick.seconds);
  }
}

/** Metres. It grows with the lever that the carrier's turn has on the character. */
function toleranceOf(turn: Turn): number {
  const carrier = carrierOf(turn);
  const lever = carrier?.angle ? distance(carrier.to.pose.position, turn.to.axis[0]) : 0;
  return Math.max(POSITION_TOLERANCE, TURN_ROUNDING * lever);
}

/** With nothing near, a flight is its velocity times the tick. */
function judgeFlight(turn: Turn, move: Vec, stride: number): Finding | undefined {
  const { tick, gait, frame } = turn;
  // An up field turns the velocity after the move.
  if (frame && tick.bodySettings.get(frame.id)?.up_field) return undefined;
  const error = distance(move, scale(gait.velocity, tick.seconds));
  if (error <= toleranceOf(turn) + stride * SPEED_ROUNDING || countJostlers(turn, stride) > 0) return undefined;
  for (const body of tick.courses.values()) if (mayTouch(turn, body, stride)) return undefined;
  return { rule: 'flight', detail: `${error} m from where its velocity led` };
}

/** Loose ground that is not flat pushes a rider aside as it slides under it. */
function slipsOverBump(turn: Turn): boolean {
  const { ground, from, to } = turn;
  if (!ground || !isLoose(turn, ground)) return false;
  return distance(ground.normalAt(0, from), ground.normalAt(1, to)) > ground.angle + FLAT;
}

function judgeMove(turn: Turn, stride: number): Finding | undefined {
  const move = ownMove(turn);
  // Steps and slopes add height for nothing.
  // An up field turns up after the move.
  const metres = Math.min(length(across(move, turn.gait.up)), length(across(move, upAfterCarry(turn))));
  const excess = metres - stride - toleranceOf(turn);
  const isUpright = !turn.frame || turn.character.get_reference_frame_gravity();
  const drop = turn.ground ? -dot(move, turn.gait.up) : 0;
  const slide = slideOf(drop, stride, turn.settings.max_slope ?? MAX_SLOPE, isUpright);
  const isSinking = () =>
    excess <= SINKING_SHARE * turn.to.radius + LEANING_SHARE * stride + slide && isAgainstSteepFace(turn);
  // An overhang pushes out one who steps up under it, and the step may then end clear of it.
  const isUnderOverhang = () =>
    excess <= LEANING_SHARE * stride &&
    new Terrain(turn.tick.after.bodies).touches(turn.to, stride).some(({ normal }) => dot(normal, turn.gait.up) < 0);
  if (excess > 0 && !isSinking() && !isUnderOverhang() && !slipsOverBump(turn) && !mayBePushed(turn, stride)) {
    return { rule: 'leap', detail: `${metres} m where its speed allows ${stride}` };
  }
  return turn.ground ? undefined : judgeFlight(turn, move, stride);
}
