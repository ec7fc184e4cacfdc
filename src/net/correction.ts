import { add, compose, IDENTITY, lengthOf, normalizeRotation, rotate, scale, subtract, ZERO } from '../math/vectors.js';
import type { RenderPose, Rotation, Vector } from '../types.js';

/** Metres, or half radians. Less than this is the rounding of poses, and no eye sees it. */
const UNSEEN = 1e-5;
/** Seconds. Frames that add up to the whole fade but for the rounding of their sum do end it. */
const TIME_SLACK = 1e-9;

/** Where the carrier of an object is, and where it is drawn. */
interface Space {
  readonly actual: RenderPose;
  readonly drawn: RenderPose;
}

const ORIGIN: RenderPose = { position: ZERO, rotation: IDENTITY };
const WORLD: Space = { actual: ORIGIN, drawn: ORIGIN };

function inverse({ x, y, z, w }: Rotation): Rotation {
  return { x: -x, y: -y, z: -z, w };
}

function toInner({ position, rotation }: RenderPose, point: Vector): Vector {
  return rotate(inverse(rotation), subtract(point, position));
}

/** A share of a rotation, the short way round. */
function partOf(turn: Rotation, share: number): Rotation {
  const sine = lengthOf(turn);
  if (sine < UNSEEN) return IDENTITY;
  const half = share * Math.atan2(sine, Math.abs(turn.w));
  return { ...scale(turn, ((turn.w < 0 ? -1 : 1) * Math.sin(half)) / sine), w: Math.cos(half) };
}

/**
 * How far one object is drawn from where it is. That shrinks at a steady rate: a decay would take its longest step
 * first and never end.
 */
export class Correction {
  private secondsLeft = 0;
  /** In its carrier's axes, and in its own. */
  private offset: Vector = ZERO;
  private turn: Rotation = IDENTITY;
  /** In the world's axes, with what the carrier's own correction adds. */
  private shift: Vector = ZERO;

  get isIdle(): boolean {
    return this.secondsLeft === 0 && this.shift === ZERO;
  }

  reset(): void {
    this.secondsLeft = 0;
    this.offset = this.shift = ZERO;
    this.turn = IDENTITY;
  }

  /** Becomes what draws an object at `wanted` that is at `actual`. If that is more than it was, it lasts `seconds`. */
  aim(actual: RenderPose, wanted: RenderPose, seconds: number, space: Space = WORLD): void {
    const offset = subtract(toInner(space.drawn, wanted.position), toInner(space.actual, actual.position));
    const turn = normalizeRotation(compose(inverse(actual.rotation), wanted.rotation));
    // Most rollbacks are about somebody else, and must not put off the end.
    if (lengthOf(offset) > lengthOf(this.offset) + UNSEEN || lengthOf(turn) > lengthOf(this.turn) + UNSEEN)
      this.secondsLeft = seconds;
    if (this.secondsLeft === 0) return;
    this.offset = offset;
    this.turn = turn;
  }

  /** `locate` must follow. */
  fade(seconds: number): void {
    const { secondsLeft } = this;
    if (secondsLeft === 0) return;
    this.secondsLeft = secondsLeft - seconds > TIME_SLACK ? secondsLeft - seconds : 0;
    this.offset = scale(this.offset, this.secondsLeft / secondsLeft);
    this.turn = this.secondsLeft > 0 ? partOf(this.turn, this.secondsLeft / secondsLeft) : IDENTITY;
  }

  /** Works out, once for a frame, what `apply` adds. */
  locate(actual: RenderPose, space: Space = WORLD): void {
    const inner = add(toInner(space.actual, actual.position), this.offset);
    const shift = subtract(add(space.drawn.position, rotate(space.drawn.rotation, inner)), actual.position);
    this.shift = lengthOf(shift) < UNSEEN ? ZERO : shift;
  }

  /** It is written out, so as to allocate nothing. */
  apply<Pose extends RenderPose>(pose: Pose): Pose {
    const { shift, turn } = this;
    const { position, rotation } = pose;
    if (shift !== ZERO) {
      position.x += shift.x;
      position.y += shift.y;
      position.z += shift.z;
    }
    if (turn === IDENTITY) return pose;
    const { x, y, z, w } = rotation;
    rotation.x = w * turn.x + x * turn.w + y * turn.z - z * turn.y;
    rotation.y = w * turn.y + y * turn.w + z * turn.x - x * turn.z;
    rotation.z = w * turn.z + z * turn.w + x * turn.y - y * turn.x;
    rotation.w = w * turn.w - x * turn.x - y * turn.y - z * turn.z;
    return pose;
  }
}
