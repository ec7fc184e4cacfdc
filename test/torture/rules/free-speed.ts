// No speed from nowhere in `swim` and `custom`, which have no gravity to account for any.
import type { SetVelocityOptions } from 'surefoot';
import { SPEED_TOLERANCE } from '../../support/tolerances.js';
import { across, length, toVec, type Vec, ZERO } from '../../support/vectors.js';
import type { Command } from '../case.js';
import { reboundOf } from './contacts.js';
import { distanceToWaters, FLOAT_SPEED, SWIM_SPEED } from './modes.js';
import { type Allowance, surfaceSpeed } from './speed.js';
import { type Finding, isLoose, mayBePushed, type Turn } from './turn.js';

/** The default, per second. */
const WATER_DRAG = 4;
/** A share. Directions have 30 bits, and a speed goes through several. */
const SPEED_ROUNDING = 1e-5;

/**
 * A velocity has two parts that may cancel: its own, and what it was thrown with. Each has a bound, in m/s. A tick that
 * may add to either by an amount that is not seen is not judged, and the bounds are then taken from its speed.
 */
export class FreeSpeed {
  private own = 0;
  private thrown = 0;
  /** The ids of the waters that it was near. */
  private waters = '';

  /** `calls` are those on this character since the last step. `walked` has not yet followed this tick. */
  judge(turn: Turn, calls: readonly Command[], walked: Allowance): Finding | undefined {
    const { from, to, gait, tick, settings } = turn;
    if (to.mode !== 'swim' && to.mode !== 'custom') return undefined;
    const speed = length(to.ground === undefined ? gait.velocity : across(gait.velocity, gait.up));
    const startSpeed = tick.startSpeeds.get(turn.id) ?? 0;
    const near =
      to.mode === 'swim' ? distanceToWaters(turn).filter(([, gap]) => gap < to.radius + 2 * speed * tick.seconds) : [];
    const waters = near.flatMap(([id]) => tick.bodySettings.get(id)?.water ?? []);
    const ids = near.map(([id]) => id).join();
    const isInOneWater =
      to.mode === 'custom' ||
      (ids === this.waters && (near.length === 1 || near.every(([id]) => !tick.courses.get(id)?.isMoving)));
    this.waters = ids;
    const flow = Math.max(0, ...waters.map((water) => length(toVec(water.flow ?? ZERO))));
    const strokes = to.mode === 'swim' ? (settings.swim_speed ?? SWIM_SPEED) + FLOAT_SPEED + flow : 0;
    if (from.mode !== to.mode || turn.events.some(({ type }) => type === 'mode_changed')) {
      this.own = to.mode === 'swim' ? strokes : walked.total + Math.max(speed, startSpeed);
      this.thrown = Math.max(speed, startSpeed) + this.own;
      return undefined;
    }
    this.own = Math.max(this.own, strokes);
    for (const call of calls) this.notice(call, turn, startSpeed);
    const isStill = from.ground === to.ground && turn.events.length === 0 && isInOneWater;
    const isTouchedByCall = turn.isUpset && calls.every(([, , , call]) => call !== 'set_velocity');
    const isChanged = isTouchedByCall || calls.length > 1 || tick.events.some(({ type }) => type === 'lift_arrived');
    if (!isStill || isChanged || reboundOf(turn, this.own + this.thrown) > 0) {
      // It keeps the motion of ground that it leaves, though a velocity that was set in the world may cancel that.
      const leaving = turn.events.find((event) => event.type === 'left_ground');
      const left = leaving ? surfaceSpeed(turn, leaving.body, tick.courses) : 0;
      this.thrown = Math.max(this.thrown, Math.max(speed, startSpeed) + this.own, left);
      this.own += left;
      return undefined;
    }
    const slip = turn.ground && isLoose(turn, turn.ground) ? surfaceSpeed(turn, turn.ground.id, tick.courses) : 0;
    const most = (this.own + this.thrown + slip) * (1 + SPEED_ROUNDING) + SPEED_TOLERANCE;
    if (waters.length > 0) this.thrown /= 1 + Math.min(...waters.map(({ drag = WATER_DRAG }) => drag)) * tick.seconds;
    if (speed <= most || mayBePushed(turn, most * tick.seconds)) return undefined;
    this.thrown += speed;
    return { rule: 'mode_speed', detail: `${speed} m/s in ${to.mode}, where ${most} was given` };
  }

  private notice([, , , call, velocity, options]: Command, { to }: Turn, startSpeed: number): void {
    if (call !== 'set_velocity') return;
    const isCustom = to.mode === 'custom';
    const { relative_to = isCustom ? 'ground' : 'world' } = (options ?? {}) as SetVelocityOptions;
    // Whatever carries it is taken out of a velocity in the world, which leaves the speed that the tick begins with.
    const given = relative_to === 'ground' ? length(velocity as Vec) : startSpeed;
    this.own = isCustom ? given : Math.max(this.own, given);
    if (relative_to !== 'ground' || to.ground !== undefined) this.thrown = 0;
    if (!isCustom) this.thrown = given;
    else this.thrown = Math.min(this.thrown, startSpeed + given);
  }
}
