// Under steady input, speed does not oscillate, and a fall does not lose speed to nothing.
import { MAX_HOVER, POSITION_TOLERANCE } from '../../support/tolerances.js';
import { across, dot, length, normalize, radians, subtract } from '../../support/vectors.js';
import { figure, isUndisturbed, isWalking, PASSED, type Stride, UNJUDGED, type Verdict } from './stride.js';

/** A swing of speed is felt from this share of what the input asks for. */
const FELT_SWING = 0.15;
/** This many needless dips, each within so many seconds of the last, are an oscillation. One may be a grazed corner. */
const DIPS = 3;
const DIP_SECONDS = 0.5;
/** Metres a second that a fall may lose in a tick: what the default gravity gives it at 60 Hz. */
const FELT_HITCH = 0.3;
/** Round an edge, a descent of over this many times its pace is a snap to the ground, and no speed that it keeps. */
const STEEPEST_ROLL = 4;
/** Radians within which the top of a ledge is level. */
const LEVEL = radians(1);

const speedOf = ({ level, seconds }: Stride) => length(level) / seconds;

export class Judder {
  private last?: Stride;
  private dips = 0;
  private sinceDip = 0;
  /** The speed at the bottom of the last dip, until it has risen from that. */
  private trough?: number;

  judge(stride: Stride): Verdict {
    const { last } = this;
    const isPlain =
      isWalking(stride) && stride.thrown === 0 && stride.crowd.length === 1 && stride.isPushSteady && stride.isUpright;
    this.last = isPlain ? stride : undefined;
    if (!isPlain || !last || !stride.isSteady || length(stride.wish) === 0) {
      [this.dips, this.trough] = [0, undefined];
      return UNJUDGED;
    }
    const [speed, swing] = [speedOf(stride), FELT_SWING * length(stride.wish)];
    this.sinceDip += stride.seconds;
    if (this.trough !== undefined && speed > this.trough + swing) this.trough = undefined;
    if (this.trough !== undefined || speed > speedOf(last) - swing) return PASSED;
    // A dip is needless if it could have gone on as it was going, faster than it did.
    const { terrain, start, up, build, seconds } = stride;
    const isAsked = dot(last.level, stride.wish) >= length(last.level) * (speed + swing);
    if (!isAsked || !terrain.walk(start, normalize(last.level), (speed + swing) * seconds, up, build)) return PASSED;
    this.dips = this.sinceDip > DIP_SECONDS ? 1 : this.dips + 1;
    [this.sinceDip, this.trough] = [0, speed];
    return this.dips < DIPS ? PASSED : `its speed dips again, from ${figure(speedOf(last))} to ${figure(speed)} m/s`;
  }
}

/** Whether all that the tick began on, and the next came near, is the edge of one level top. */
function isOffLedge(last: Stride, { terrain, start, end, up }: Stride): boolean {
  const [edge] = terrain.touches(last.start, MAX_HOVER);
  if (!edge || dot(edge.normal, up) > Math.cos(LEVEL)) return false;
  if (dot(terrain.treadBehind(start, edge, up) ?? edge.normal, up) < Math.cos(LEVEL)) return false;
  const near = [start, end].flatMap((capsule) =>
    terrain.touches(capsule, length(subtract(end.axis[0], start.axis[0]))),
  );
  return near.every(
    ({ point }) =>
      dot(subtract(point, edge.point), edge.normal) < MAX_HOVER && dot(subtract(point, edge.point), up) > -MAX_HOVER,
  );
}

/** Whether it sank faster than a roll round the edge goes, by its pace away from that. */
function isSnap({ level, rise, end, up }: Stride, { terrain }: Stride): boolean {
  const [edge] = terrain.touches(end, MAX_HOVER);
  return edge !== undefined && -rise > STEEPEST_ROLL * Math.max(0, dot(level, normalize(across(edge.normal, up))));
}

/** Whether air control has turned it, so that the edge which it was leaving bears it again. */
function hasTurnedBackOnto(last: Stride, { terrain, level, end }: Stride): boolean {
  const hasTurned = length(subtract(level, last.level)) > FELT_SWING * length(last.level);
  return hasTurned && terrain.touches(end, POSITION_TOLERANCE).length > 0;
}

/** A slow `acceleration` takes it over the edge against its input, and it goes round that more slowly as it stops. */
function isBraking(last: Stride, { wish, level, build }: Stride): boolean {
  return build.acceleration < Infinity && dot(wish, last.level) <= 0 && length(level) < length(last.level);
}

export class Hitch {
  private last?: Stride;

  judge(stride: Stride): Verdict {
    const { last } = this;
    const { events, seconds, rise } = stride;
    const isPlain = isUndisturbed(stride) && stride.isUpright && stride.thrown === 0 && !events.includes('jumped');
    this.last = isPlain ? stride : undefined;
    if (!isPlain || !last?.isSteady || !stride.isSteady) return UNJUDGED;
    const isLeaving = last.start.ground !== undefined && stride.end.ground === undefined && !events.includes('landed');
    if (!isLeaving || last.rise >= 0 || rise - last.rise <= FELT_HITCH * seconds) return PASSED;
    if (isBraking(last, stride)) return UNJUDGED;
    if (!isOffLedge(last, stride) || isSnap(last, stride) || hasTurnedBackOnto(last, stride)) return UNJUDGED;
    return `off a ledge it sinks at ${figure(-last.rise / seconds)} m/s, and then at ${figure(-rise / seconds)}`;
  }
}
