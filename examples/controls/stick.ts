import type { Stick } from './types.js';

/** A stick at rest reads up to about this. */
const DEAD_ZONE = 0.15;

/** Takes a tilt with Y towards the player. It grows from zero at the edge of the dead zone, so that slow walks are possible. */
export function readStick(x = 0, y = 0): Stick {
  const length = Math.hypot(x, y);
  const scale = length > DEAD_ZONE ? (Math.min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length : 0;
  return [x * scale, -y * scale];
}
