import { MAX_PATH_POINTS, MAX_SPIN } from '../../generated/layout.js';
import { SPEED_LIMIT } from '../../host/encoding/vectors.js';
import type { Note } from '../notes.js';
import { angleBetween, distanceBetween, lerp, type Pose, slerp } from './frames.js';

// Makes a `path` of an animation's poses. A leg of a path is straight and turns evenly, as between two LINEAR keys.

type Repeat = 'once' | 'loop' | 'ping_pong';

export interface Key extends Pose {
  /** In ticks. */
  time: number;
}

interface PathMotion {
  type: 'path';
  points: (Pose & { seconds: number })[];
  repeat: Repeat;
}

/** Metres, and radians, by which a path may leave its animation: half a millimetre, at 5 m from the axis too. */
const [SHIFT_TOLERANCE, TURN_TOLERANCE] = [0.0005, 0.0001];
/** Multiples of those that are tried in turn, until the path has few enough points. */
const COARSENESS = [1, 4, 16, 64];
/** Radians in one leg: well short of half a turn, which could go either way. */
const MAX_LEG_ANGLE = 2.5;
/** Seconds. A loop that was exported without its last frame or two ends this far short of its start. */
const MAX_SEAM_SECONDS = 0.1;
/** The share of the top speeds that is used, so that rounding cannot pass them. */
const SPEED_SHARE = 0.999;

/** How many times the tolerance two poses are apart. */
function gapBetween(a: Pose, b: Pose): number {
  const shift = distanceBetween(a.position, b.position) / SHIFT_TOLERANCE;
  return Math.max(shift, angleBetween(a.rotation, b.rotation) / TURN_TOLERANCE);
}

function isOneLeg(keys: readonly Key[], first: number, last: number, coarseness: number): boolean {
  const [from, to] = [keys[first], keys[last]];
  if (angleBetween(from.rotation, to.rotation) > MAX_LEG_ANGLE) return false;
  const turn = slerp(from.rotation, to.rotation);
  for (let at = first + 1; at < last; at++) {
    const share = (keys[at].time - from.time) / (to.time - from.time);
    const pose = { position: lerp(from.position, to.position, share), rotation: turn(share) };
    if (gapBetween(pose, keys[at]) > coarseness) return false;
  }
  return true;
}

/** Drops the keys that a longer leg passes near enough. A hold keeps its ends, so that the body is truly still in it. */
function simplify(keys: readonly Key[], coarseness: number): Key[] {
  const holds = keys.map((key, at) => at > 0 && gapBetween(keys[at - 1], key) === 0);
  const kept = [keys[0]];
  for (let first = 0, end = 0; first < keys.length - 1; ) {
    if (end === first) for (end++; holds[end + 1] === holds[first + 1]; ) end++;
    let last = holds[end] ? end : first + 1;
    const reaches = (stride: number): boolean =>
      last + stride <= end && isOneLeg(keys, first, last + stride, coarseness);
    let stride = 1;
    for (; reaches(stride); stride *= 2) last += stride;
    for (stride /= 2; stride >= 1; stride /= 2) if (reaches(stride)) last += stride;
    kept.push(keys[last]);
    first = last;
  }
  return kept;
}

/** Gives each leg the time that a body needs for it, out of the legs beside it, or else by a longer run. */
function limitSpeeds(keys: readonly Key[], tickRate: number): number[] {
  const needs = keys.slice(1).map((key, leg) => {
    const shift = distanceBetween(keys[leg].position, key.position) / SPEED_LIMIT;
    return (Math.max(shift, angleBetween(keys[leg].rotation, key.rotation) / MAX_SPIN) * tickRate) / SPEED_SHARE;
  });
  const late = keys.map(({ time }) => time);
  for (const [leg, need] of needs.entries()) late[leg + 1] = Math.max(late[leg + 1], late[leg] + need);
  const timely = [...late.slice(0, -1), keys[keys.length - 1].time];
  for (let leg = needs.length - 1; leg >= 0; leg--) timely[leg] = Math.min(timely[leg], timely[leg + 1] - needs[leg]);
  return timely[0] === 0 ? timely : late;
}

/** The keys with an end that is their start, if they come back to it or all but. */
function closeLoop(keys: readonly Key[], tickRate: number): Key[] | undefined {
  const [start, before, end] = [keys[0], keys[keys.length - 2], keys[keys.length - 1]];
  const gap = gapBetween(end, start);
  if (gap <= 2) return [...keys.slice(0, -1), { ...start, time: end.time }];
  const isNearing = gapBetween(before, start) > gap;
  const ticks = (gap / gapBetween(before, end)) * (end.time - before.time);
  return isNearing && ticks <= MAX_SEAM_SECONDS * tickRate
    ? [...keys, { ...start, time: end.time + ticks }]
    : undefined;
}

/** The keys with their last tick spent on the way back to the start. */
function withJumpBack(keys: readonly Key[]): Key[] {
  const { time: end } = keys[keys.length - 1];
  const time = Math.max(end - 1, end / 2);
  const kept = keys.filter((key) => key.time < time);
  const [from, to] = [kept[kept.length - 1], keys[kept.length]];
  const share = (time - from.time) / (to.time - from.time);
  const last = {
    time,
    position: lerp(from.position, to.position, share),
    rotation: slerp(from.rotation, to.rotation)(share),
  };
  return [...kept, last, { ...keys[0], time: end }];
}

/** A motion from the first of two or more poses, or nothing if they are too many. `note` is told what had to change. */
export function toPath(
  poses: readonly Key[],
  tickRate: number,
  wanted: Repeat | undefined,
  note: Note,
): PathMotion | undefined {
  const loop = wanted === undefined || wanted === 'loop' ? closeLoop(poses, tickRate) : undefined;
  const repeat = wanted ?? (loop ? 'loop' : 'ping_pong');
  if (!wanted && !loop)
    note('These animations do not end where they start, so they run back; surefoot.animation.repeat can change that');
  const whole = loop ?? (repeat === 'loop' ? withJumpBack(poses) : poses);

  for (const coarseness of COARSENESS) {
    const keys = simplify(whole, coarseness);
    if (keys.length - 1 > MAX_PATH_POINTS) continue;
    if (coarseness > 1) note(`These animations are followed only to ${1000 * SHIFT_TOLERANCE * coarseness} mm`);
    const times = limitSpeeds(keys, tickRate);
    if (times.some((time, at) => time !== keys[at].time))
      note(`These animations are slowed where they pass ${SPEED_LIMIT} m/s or ${MAX_SPIN} rad/s`);
    const points = keys.slice(1).map(({ position, rotation }, leg) => ({
      position,
      rotation,
      seconds: (times[leg + 1] - times[leg]) / tickRate,
    }));
    return { type: 'path', points, repeat };
  }
  note(`These animations are passed over, as they need more than ${MAX_PATH_POINTS} points`);
  return undefined;
}
