// A driven body that was held rejoins its targets at no more than twice their speed, and nobody inherits that.
import { angleBetween, type Pose, toWorld } from '../../support/poses.js';
import { POSITION_TOLERANCE } from '../../support/tolerances.js';
import { distance, length, type Vec } from '../../support/vectors.js';
import { figure, PASSED, type Verdict } from './stride.js';

const CATCH_UP = 2;

/** Follows one driven body and its targets, in its parent's space. */
export class Chase {
  /** Whether it was held, and had not rejoined its targets when the last tick began. */
  isBehind = false;
  /** The longest move and turn of its target in one tick, from the tick before it was held. */
  private shift = 0;
  private turn = 0;
  private lastShift = 0;
  private lastTurn = 0;
  private wasHeld = false;
  /** Seconds since its last target. */
  private waited = 0;
  /** Until it has been seen at a target, it may be behind faster ones that came before. */
  private hasKeptUp = false;
  private from: Pose;
  private target: Pose;

  constructor(
    private pose: Pose,
    private readonly centre: Vec,
  ) {
    this.from = pose;
    this.target = pose;
  }

  /** After a second with no target, the next one starts a new move. */
  waitForTarget(seconds: number): void {
    this.waited += seconds;
    if (this.waited >= 1) this.hasKeptUp = false;
  }

  /** `given` is left out of a tick with no `move_to`. */
  follow(pose: Pose, isHeld: boolean, given?: Pose): void {
    const target = given ?? this.target;
    if (given) this.waited = 0;
    const lag = this.shiftBetween(this.pose, this.target) + angleBetween(this.pose.rotation, this.target.rotation);
    this.isBehind = this.hasKeptUp && (this.wasHeld || (this.isBehind && lag > POSITION_TOLERANCE));
    this.hasKeptUp ||=
      given !== undefined &&
      !isHeld &&
      this.shiftBetween(pose, target) + angleBetween(pose.rotation, target.rotation) <= POSITION_TOLERANCE;
    const [shift, turn] = [this.shiftBetween(this.target, target), angleBetween(this.target.rotation, target.rotation)];
    this.shift = Math.max(shift, this.isBehind ? this.shift : this.lastShift);
    this.turn = Math.max(turn, this.isBehind ? this.turn : this.lastTurn);
    [this.lastShift, this.lastTurn] = [shift, turn];
    [this.from, this.pose, this.target, this.wasHeld] = [this.pose, pose, target, isHeld];
  }

  /** For a rider, at a point of the body's own space. */
  judgeCarry(point: Vec, seconds: number): Verdict {
    const [carried, pace] = [distance(toWorld(this.from, point), toWorld(this.pose, point)), this.paceAt(point)];
    if (carried <= CATCH_UP * pace + POSITION_TOLERANCE) return PASSED;
    return `carried at ${figure(carried / seconds)} m/s after targets that go at ${figure(pace / seconds)}`;
  }

  /** For one who has just left it with a velocity, of which `own` m/s may be its own. */
  judgeLeaving(point: Vec, velocity: Vec, own: number, seconds: number): Verdict {
    const most = own + (this.paceAt(point) + POSITION_TOLERANCE) / seconds;
    return length(velocity) <= most
      ? PASSED
      : `it leaves at ${figure(length(velocity))} m/s where ${figure(most)} is due`;
  }

  private paceAt(point: Vec): number {
    return this.shift + this.turn * distance(point, this.centre);
  }

  private shiftBetween(from: Pose, to: Pose): number {
    return distance(toWorld(from, this.centre), toWorld(to, this.centre));
  }
}
