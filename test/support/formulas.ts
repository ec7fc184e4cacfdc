// The default settings, and the answers that follow from them.
import { HALF_HEIGHT, RADIUS } from './readings.js';

/** Seconds. */
export const TICK = 1 / 60;
/** Metres from the floor to the centre of a standing capsule. */
export const STANDING = RADIUS + HALF_HEIGHT;
export const HEAD_HEIGHT = 2 * STANDING;
export const WALK_SPEED = 4;
export const JUMP_SPEED = 5.5;
export const GRAVITY = 18;
export const HEALTH = 100;
/** The step, counted from the jump's own, on which a default jump lands where it began. */
export const LANDING_TICK = 36;

/** How far something falls from rest, when each tick changes its speed first and its position second. */
export function fallDepth(ticks: number, gravity = GRAVITY, tick = TICK): number {
  return (gravity * tick * tick * ticks * (ticks + 1)) / 2;
}

/** The height over level ground after `ticks` steps of a jump; zero once it has landed. */
export function jumpHeight(ticks: number, speed = JUMP_SPEED, gravity = GRAVITY, tick = TICK): number {
  return Math.max(0, speed * tick * ticks - fallDepth(ticks, gravity, tick));
}

/** How far before the foot of a slope a capsule on the floor first touches it. */
export function distanceFromFoot(slope: number): number {
  return RADIUS * Math.tan(slope / 2);
}

/** The height of a resting capsule's centre over the point of a slope straight below it. */
export function standingOnSlope(slope: number): number {
  return RADIUS / Math.cos(slope) + HALF_HEIGHT;
}
