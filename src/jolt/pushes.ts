import { add, addScaled, dot, scale, subtract, ZERO } from '../math/vectors.js';
import type { Vector } from '../types.js';
import { copyVector } from './copies.js';
import { armOf, type Force, mobilityOf, twistOf, velocityAt } from './forces.js';
import type { Physics } from './physics.js';
import type { Touch, Touches } from './touches.js';

/** The share of an overlap that one tick's push undoes, as Jolt's default `mBaumgarte`. */
const RECOVERY = 0.2;
/** Of a unit normal. With less across the up axis, the body is underfoot and is not pushed. */
const LEAST_SIDEWAYS = 0.1;
/** Metres. Pushed by its top edge, a low crate would tumble, so the push goes this much nearer its centre's height. */
const MOST_STOOP = 0.5;

/** Away from the character, but never down into the floor: that is the weight's part. */
function directionOf({ contact: { normal } }: Touch, up: Vector): Vector | undefined {
  const away = addScaled(scale(normal, -1), up, Math.max(0, dot(normal, up)));
  const length = Math.sqrt(dot(away, away));
  return length < LEAST_SIDEWAYS ? undefined : scale(away, 1 / length);
}

function carriedVelocityOf({ character, mountVelocity }: Touches): Vector {
  if (character.is_grounded()) return character.get_ground_velocity();
  if (mountVelocity) return mountVelocity;
  return character.get_reference_frame()?.get_point_velocity(character.get_position()) ?? ZERO;
}

/**
 * The forces that bring what a character touches to the speed that it wants to go at, or stop what comes at it.
 * Together they are at most `strength`. A character stops at a body, so its wish counts and not its velocity.
 */
export function pushesOf(physics: Physics, touches: Touches, strength: number, tickRate: number): Force[] {
  const { character, ground, others } = touches;
  const up = character.get_up();
  const gravity = copyVector(physics.system.GetGravity());
  const wanted = add(carriedVelocityOf(touches), character.get_world_move_velocity());
  const pushes = others.flatMap((touch) => {
    const { body, contact } = touch;
    const direction = directionOf(touch, up);
    if (!direction) return [];
    const stoop = Math.max(0, Math.min(dot(armOf(body, contact.point), up), MOST_STOOP));
    const point = addScaled(contact.point, up, -stoop);
    const arm = armOf(body, point);
    const recovery = Math.max(0, -contact.distance) * RECOVERY * tickRate;
    // What lies on a head will have fallen for another tick.
    const fall = -dot(gravity, up) * Math.max(0, dot(direction, up)) * body.GetMotionProperties().GetGravityFactor();
    const closing = dot(subtract(wanted, velocityAt(twistOf(body), arm)), direction) + fall / tickRate + recovery;
    const sharers = others.filter((other) => other.contact.body === contact.body).length;
    const newtons = (closing * tickRate) / (mobilityOf(physics, body, arm, direction) * sharers);
    return closing > 0 && Number.isFinite(newtons) ? [{ body, point, direction, newtons }] : [];
  });
  const total = pushes.reduce((sum, { newtons }) => sum + newtons, 0);
  return pushes.flatMap(({ body, point, direction, newtons }) => {
    const force = scale(direction, newtons * Math.min(1, strength / total));
    // Without the reaction, pushing a crate would propel the raft under both.
    const reaction = ground ? [{ body: ground.body, point, force: scale(force, -1) }] : [];
    return [{ body, point, force }, ...reaction];
  });
}
