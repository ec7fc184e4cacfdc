// The ground state does not flicker, and every fall ends in one `landed`.
import { MAX_HOVER } from '../../support/tolerances.js';
import { dot } from '../../support/vectors.js';
import { isUndisturbed, PASSED, type Stride, UNJUDGED, type Verdict } from './stride.js';
import { SURE_SHARE } from './terrain.js';

/** Seconds. A spell in the air that is no longer than this, or than one tick, is a blink. */
const BLINK_SECONDS = 0.05;
/** This many blinks, each within so many seconds of the last, are a flicker. One may be a crack in the floor. */
const BLINKS = 3;
const BLINK_GAP = 0.25;

/** Whether it stood on ground so near its steepest slope that the next step may rightly have been onto too steep a face. */
function isAtSlopeLimit({ terrain, start, up, build }: Stride): boolean {
  const slope = Math.acos(Math.max(0, ...terrain.touches(start, MAX_HOVER).map(({ normal }) => dot(normal, up))));
  return slope >= SURE_SHARE * build.maxSlope && slope <= build.maxSlope;
}

export class Flicker {
  private blinks = 0;
  private sinceBlink = 0;
  /** Of the present spell in the air, if it began with no cause. */
  private spell?: { seconds: number; drop: number };

  judge(stride: Stride): Verdict {
    const { events, seconds, build } = stride;
    const isPlain = isUndisturbed(stride) && stride.isUpright && stride.thrown === 0 && !events.includes('jumped');
    if (!isPlain || !stride.isSteady) {
      [this.blinks, this.spell] = [0, undefined];
      return UNJUDGED;
    }
    this.sinceBlink += seconds;
    if (this.spell) this.spell.seconds += seconds;
    else if (events.includes('left_ground') && !isAtSlopeLimit(stride)) this.spell = { seconds: 0, drop: 0 };
    const { spell } = this;
    if (spell) spell.drop -= stride.rise;
    if (!spell || stride.end.ground === undefined) return PASSED;
    this.spell = undefined;
    // A drop that it is not set to follow is a true fall, however short.
    if (spell.seconds > Math.max(BLINK_SECONDS, seconds) || Math.abs(spell.drop) >= build.snapDistance / 2)
      return PASSED;
    this.blinks = this.sinceBlink > BLINK_GAP ? 1 : this.blinks + 1;
    this.sinceBlink = 0;
    return this.blinks < BLINKS ? PASSED : `it has left the ground and landed at once ${this.blinks} times in a row`;
  }
}

export class Landing {
  private wasMoved = false;

  /** One that is let out of a body, or put back by the edge of the world, is then put down, and does not land. */
  judge(stride: Stride): Verdict {
    const { wasMoved } = this;
    this.wasMoved = stride.events.includes('overlap') || stride.events.includes('limit_reached');
    return stride.isUpset || wasMoved || this.wasMoved ? UNJUDGED : judgeEvents(stride);
  }
}

/** `left_ground` and `landed` take turns, and lead from the state that a tick began in to the one that it ends in. */
function judgeEvents({ start, end, events }: Stride): Verdict {
  let isGrounded = (start.ground ?? start.bearer) !== undefined;
  for (const type of events) {
    if (type !== 'landed' && type !== 'left_ground') continue;
    if (isGrounded === (type === 'landed')) return `${type} came while it was ${isGrounded ? 'on' : 'off'} the ground`;
    isGrounded = !isGrounded;
  }
  if (isGrounded === ((end.ground ?? end.bearer) !== undefined)) return PASSED;
  return isGrounded ? 'it is in the air with no left_ground' : 'it is on the ground with no landed';
}
