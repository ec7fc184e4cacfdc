// The checker sees a tick's two ends, and tries routes that are nearly straight. In a violent tick there are others.

import { BLOCKED_SHARE, isOpen, passedThrough } from '../../support/passage.js';
import { scale } from '../../support/vectors.js';
import { localAxis, moved } from '../../support/view.js';
import { type Course, carriedTo } from './course.js';
import { bendSeenFrom, carrierOf, longestTravelSeenFrom, mayTouch, STEP_HEIGHT, type Turn } from './turn.js';

/** A way that bends by more than this share of the radius is not the straight one. */
const BENT_SHARE = 0.25;

/** Whether a character whose straight way through the tick crosses a body may have gone another way. */
export function hasDetour(turn: Turn, body: Course): boolean {
  const { tick, from, to, frame } = turn;
  const isBent = (course: Course) => bendSeenFrom(turn, course) > BENT_SHARE * to.radius;
  // Turns bend the way, and so does a blade that carries the capsule round with it.
  if (isBent(body) || tick.movers.some((mover) => isBent(mover) && mayTouch(turn, mover, 0))) return true;
  // It is carried first, and moves by itself once the bodies stand still.
  const midway = localAxis(carriedTo(1, from, carrierOf(turn), frame), body.to);
  const [{ solid }, start, end] = [body.to, localAxis(from, body.from), localAxis(to, body.to)];
  if (isOpen(solid, start, midway, to.radius) && isOpen(solid, midway, end, to.radius)) return true;
  // It can step onto what is no taller than a step, and be snapped down behind it.
  const shave = (1 - BLOCKED_SHARE) * to.radius;
  const step = scale(turn.gait.up, Math.max(0, (turn.settings.step_height ?? STEP_HEIGHT) - shave));
  const [risen, sinking] = [localAxis(moved(from, step), body.from), localAxis(moved(to, step), body.to)];
  const hasHeadroom = isOpen(solid, start, risen, to.radius) && isOpen(solid, sinking, end, to.radius);
  if (to.ground !== undefined && hasHeadroom && !passedThrough(solid, risen, sinking, to.radius)) return true;
  // Between the body and another, it is squeezed along them, and can come out round the body's end.
  const stray = longestTravelSeenFrom(turn, body);
  const isSqueezing = (other: Course) => other !== body && other !== turn.ground && mayTouch(turn, other, 0);
  return [...tick.courses.values()].some(isSqueezing) && !passedThrough(solid, start, end, to.radius, stray);
}
