// Height is gained only on walkable ground, by real steps, by jumps or by being carried.
import { length } from '../../support/vectors.js';
import { fastestJump, PERCH_SLACK } from '../rules/turn.js';
import { figure, isWalking, mayBeShoved, PASSED, type Stride, UNJUDGED, type Verdict } from './stride.js';

/** One ledge is a step, and two can meet by chance. More are a run, which must be stairs or no steeper than `max_slope`. */
const FREE_STEPS = 2;
/** The metres, or for a small character the radii, of tread that make a stair. */
const LEAST_TREAD = { metres: 0.1, radii: 0.5 };

/** The metres that real stairs explain in a tick: a step for each tread. */
export function stairGain({ terrain, end, up, level, build }: Stride): number {
  const tread = Math.min(LEAST_TREAD.metres, LEAST_TREAD.radii * end.radius);
  return terrain.isOnStair(end, up, tread) ? (length(level) * build.stepHeight) / tread : 0;
}

export class Climb {
  /** Metres gained beyond the steepest walkable slope and its flights, over the stretch that makes this largest. */
  private excess = 0;

  /** `jump` is the most m/s that is left of its jumps. */
  constructor(private jump = 0) {}

  judge(stride: Stride): Verdict {
    const { build, seconds, events } = stride;
    if (isWalking(stride)) this.jump = 0;
    if (events.includes('jumped')) this.jump += fastestJump(build.jumpSpeed, build.maxSlope, stride.reach / seconds);
    const flight = isWalking(stride) ? 0 : (this.jump + stride.thrown) * seconds;
    if (stride.isUpright) this.jump = Math.max(0, this.jump - build.gravity * seconds);
    // Gravity that is not along its up can give it a rise, which it keeps when that changes.
    else if (!isWalking(stride)) this.jump = Math.max(this.jump, stride.rise / seconds + build.gravity * seconds);
    if (stride.push > 0 || mayBeShoved(stride) || !(stride.isUpright || isWalking(stride))) {
      this.excess = 0;
      return UNJUDGED;
    }
    const gain = stride.rise - flight - length(stride.level) * Math.tan(build.maxSlope);
    this.excess = Math.max(
      0,
      this.excess + gain - (gain > 0 && this.excess > build.stepHeight ? stairGain(stride) : 0),
    );
    // One that hangs on the edge of a drop can roll back over it.
    const roll = Math.min(stride.end.radius, build.snapDistance);
    if (this.excess <= FREE_STEPS * build.stepHeight + roll + PERCH_SLACK) return PASSED;
    return `${figure(this.excess)} m higher than slopes and jumps explain`;
  }
}
