import type { Character } from '../api/character.js';
import { dot, scale, subtract } from '../math/vectors.js';
import { copyVector } from './copies.js';
import { armOf, type Force, mobilityOf, type Twist, twistOf, velocityAt } from './forces.js';
import type { Physics } from './physics.js';
import type { Touches } from './touches.js';

/** How a character pressed on its ground in the last tick, and how that moved before it. */
interface Load {
  readonly bodyId: number;
  readonly newtons: number;
  readonly twist: Twist;
}

/** By character id. */
export type Loads = ReadonlyMap<number, Load>;

/** Times its weight: the most that a rider presses with on ground that accelerates upwards. */
const HEAVIEST = 2;
/** Times a body's own mass: the most that one rider counts for. More would squeeze a pebble through the floor. */
const MASS_RATIO = 10;

/**
 * A rider presses with m(g - a), where a is its ground's acceleration, so it weighs nothing on a crate that falls.
 * That acceleration is known only from the last tick, and the force changes it. So the force moves towards its
 * value by the share that is exact for a free body, which keeps a light one from shaking.
 */
export function weightsOf(
  physics: Physics,
  all: readonly Touches[],
  former: Loads,
  massOf: (character: Character) => number,
  tickRate: number,
): [Force[], Loads] {
  const forces: Force[] = [];
  const loads = new Map<number, Load>();
  const gravity = copyVector(physics.system.GetGravity());
  const pull = Math.sqrt(dot(gravity, gravity));
  if (pull === 0) return [forces, loads];
  const down = scale(gravity, 1 / pull);
  const riders = all.flatMap(({ character, ground, riders: above }) =>
    ground ? [{ ...ground, character, mass: above.reduce((sum, one) => sum + massOf(one), massOf(character)) }] : [],
  );
  const massOn = new Map<number, number>();
  for (const { contact, mass } of riders) massOn.set(contact.body, (massOn.get(contact.body) ?? 0) + mass);

  for (const { character, contact, body, mass } of riders) {
    const last = former.get(character.id);
    const twist = twistOf(body);
    const { newtons: lastNewtons, twist: lastTwist } = last?.bodyId === contact.body ? last : { newtons: 0, twist };
    const arm = armOf(body, contact.point);
    const sinking = dot(subtract(velocityAt(twist, arm), velocityAt(lastTwist, arm)), down) * tickRate;
    const share = 1 / (1 + (massOn.get(contact.body) ?? 0) * mobilityOf(physics, body, arm, down));
    const most = pull * Math.min(HEAVIEST * mass, MASS_RATIO / body.GetMotionProperties().GetInverseMass());
    const newtons = Math.max(0, Math.min(lastNewtons + share * (mass * (pull - sinking) - lastNewtons), most));
    loads.set(character.id, { bodyId: contact.body, newtons, twist });
    if (newtons > 0) forces.push({ body, point: contact.point, force: scale(down, newtons) });
  }
  return [forces, loads];
}
