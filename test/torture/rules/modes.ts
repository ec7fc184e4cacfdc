// A mode fits where the character is, and is no faster than it should be.
import { WALK_SPEED } from '../../support/formulas.js';
import { toLocal } from '../../support/poses.js';
import { MAX_OVERLAP, SPEED_TOLERANCE } from '../../support/tolerances.js';
import { addScaled, length, mix, toVec, type Vec, ZERO } from '../../support/vectors.js';
import { existsFor } from '../../support/view.js';
import type { Allowance } from './speed.js';
import { type Finding, isContained, type Turn } from './turn.js';

/** The defaults, and how fast an idle swimmer comes up, in m/s. */
export const SWIM_SPEED = 2;
const CLIMB_SPEED = 2;
const FLY_SPEED = 6;
export const FLOAT_SPEED = 1;
/** The share of its radius by which a swimmer's centre may be over the surface. */
const SURFACE_SLACK = 1 / 8;

/** Whether any part of a tick was spent in a mode other than `walk`. One that is put in water may be out by its end. */
export function isInMode(turn: Turn): boolean {
  const { from, to, events } = turn;
  if ((from.mode ?? to.mode) || events.some(({ type }) => type === 'mode_changed')) return true;
  return turn.isUpset && distanceToWater(turn, mix(...from.axis, 0.5)) < 0;
}

/** The most m/s that its own input and any current give it in any mode. A climber also closes the gap to its grip. */
export function topSpeedInModes({ settings, tick }: Turn): number {
  const { swim_speed = SWIM_SPEED, climb_speed = CLIMB_SPEED, fly_speed = FLY_SPEED } = settings;
  const flows = [...tick.bodySettings.values()].map(({ water }) => length(toVec(water?.flow ?? ZERO)));
  return Math.max(
    swim_speed + FLOAT_SPEED + Math.max(0, ...flows),
    2 * climb_speed,
    fly_speed,
    settings.walk_speed ?? WALK_SPEED,
  );
}

/** The id of each water that exists for the character, and the metres to it from a point; negative inside. */
export function distanceToWaters({ tick, to }: Turn, point = mix(...to.axis, 0.5)): [number, number][] {
  const found: [number, number][] = [];
  for (const [id, body] of tick.after.bodies) {
    if (!tick.bodySettings.get(id)?.water || !existsFor(to, body)) continue;
    const local = toLocal(body.pose, point);
    found.push([id, body.solid.distance([local, local])]);
  }
  return found;
}

const distanceToWater = (turn: Turn, point: Vec): number =>
  Math.min(...distanceToWaters(turn, point).map(([, metres]) => metres));

/** A swimmer's centre is in water, and a walker is not wholly under. */
export function judgeWater(turn: Turn): Finding | undefined {
  const { to, gait, events } = turn;
  if ((to.mode && to.mode !== 'swim') || events.some(({ type }) => type === 'overlap' || type === 'limit_reached'))
    return undefined;
  const centre = mix(...to.axis, 0.5);
  const metres = distanceToWater(turn, centre);
  if (to.mode === 'swim')
    return metres > SURFACE_SLACK * to.radius + MAX_OVERLAP
      ? { rule: 'mode', detail: `it swims ${metres} m from water` }
      : undefined;
  if (metres > -MAX_OVERLAP || isContained(turn)) return undefined;
  const isUnder = distanceToWater(turn, addScaled(to.axis[1], gait.up, to.radius)) < -MAX_OVERLAP;
  return isUnder ? { rule: 'mode', detail: 'it walks under water' } : undefined;
}

/** Whether any body gives a knock or a bounce. Those of a walker alone are followed. */
function mayBeKnocked({ tick }: Turn): boolean {
  return [...tick.bodySettings.values()].some(({ knock, bounce }) => knock || bounce);
}

/** A sitter has no speed of its own, a climber only that of its input, and the game alone gives more to the rest. */
export function judgeSpeedInMode(turn: Turn, allowance: Allowance): Finding | undefined {
  const { from, to, gait, settings } = turn;
  let most = Infinity;
  if (to.mode === 'attached') most = 0;
  else if (to.mode === 'climb' && !mayBeKnocked(turn)) most = Math.SQRT2 * (settings.climb_speed ?? CLIMB_SPEED);
  else if (to.mode === 'fly' && from.mode === 'fly' && !mayBeKnocked(turn))
    most = allowance.total + topSpeedInModes(turn);
  const speed = length(gait.velocity);
  return speed > most + SPEED_TOLERANCE
    ? { rule: 'mode', detail: `${speed} m/s in ${to.mode}, where ${most} is the most` }
    : undefined;
}
