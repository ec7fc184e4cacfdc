import { encodeConfigureBody, writeCommandRotation } from './arguments/body-options.js';
import { checkAngular, checkLinear, motionName, SPIN_UNIT } from './arguments/motion.js';
import { wrongType } from './arguments/values.js';
import {
  COORDINATE_LIMIT,
  checkRotation,
  checkVector,
  giveRotation,
  giveVector,
  newRotation,
  newVector,
  SPEED_LIMIT,
} from './arguments/vectors.js';
import { readLong, writeVector } from './core/fixed.js';
import type { Link } from './core/link.js';
import { SurefootError } from './error.js';
import {
  BODY_POSE,
  BodyLayout,
  CommandKind,
  MAX_TICK_RATE,
  METRE,
  MotionKind,
  PoseCommandLayout,
  PoseLayout,
  VelocityCommandLayout,
} from './generated/layout.js';
import { type Handles, Locator } from './handle.js';
import type { BodySettings, Rotation, RotationLike, Vector, VectorLike } from './types.js';

const ORIGIN = BODY_POSE + PoseLayout.originX;
/** Metres a second. The present position is rounded, so a move at exactly the limit can seem this much faster. */
const FASTEST_MOVE = SPEED_LIMIT + MAX_TICK_RATE / METRE;

// Checked arguments, on their way into a command.
const givenPosition = newVector();
const givenRotation = newRotation();

/** A solid thing in a world. Every call throws `stale_handle` once it is gone. */
export class Body {
  readonly id: number;
  readonly #locator: Locator;
  readonly #handles: Handles<Body>;

  /** @internal */
  constructor(link: Link, handles: Handles<Body>, id: number) {
    this.id = id;
    this.#locator = new Locator(link, 'body', id);
    this.#handles = handles;
  }

  /** @internal The id of a value that must be a body of the linked world. */
  static idIn(link: Link, value: unknown): number {
    if (typeof value !== 'object' || value === null || !(#locator in value)) throw wrongType('body', 'a Body', value);
    const locator = value.#locator;
    if (locator.link !== link)
      throw new SurefootError('foreign_handle', `Body ${locator.id} belongs to another world.`);
    locator.find();
    return locator.id;
  }

  /** Sets the pose that a `driven` body reaches at the end of the next step, pushing what is in the way. */
  move_to(position: VectorLike, rotation?: RotationLike): void {
    const { link } = this.#locator;
    const origin = (this.#findWith(MotionKind.Driven, 'move_to') + ORIGIN) >>> 2;
    checkVector(position, 'position', COORDINATE_LIMIT, link.isYUp, givenPosition);
    const x = givenPosition.x - readLong(link.words, origin) / METRE;
    const y = givenPosition.y - readLong(link.words, origin + 2) / METRE;
    const z = givenPosition.z - readLong(link.words, origin + 4) / METRE;
    const speed = Math.sqrt(x * x + y * y + z * z) * link.tickRate;
    if (speed > FASTEST_MOVE) {
      const cause = `move_to would move body ${this.id} at ${speed} m/s, over the limit of ${SPEED_LIMIT} m/s`;
      throw new SurefootError('out_of_range', `${cause}; use teleport for a jump.`);
    }
    this.#queuePose(CommandKind.MoveTo, rotation);
  }

  /** Puts the body there at once, with its riders. It sweeps nothing and gives nobody speed. */
  teleport(position: VectorLike, rotation?: RotationLike): void {
    const { link } = this.#locator;
    checkVector(position, 'position', COORDINATE_LIMIT, link.isYUp, givenPosition);
    this.#queuePose(CommandKind.TeleportBody, rotation);
    // `move_to` reads the position without flushing.
    link.flush();
  }

  /** For a `velocity` body, in m/s and rad/s. An `angular` left out is zero. */
  set_velocity(linear: VectorLike, angular?: VectorLike): void {
    const { link } = this.#locator;
    this.#findWith(MotionKind.Velocity, 'set_velocity');
    const spin = checkAngular(angular, 'angular', link.isYUp);
    const velocity = checkLinear(linear, 'linear', link.isYUp);
    const command = this.#locator.queueVector(CommandKind.SetBodyVelocity, VelocityCommandLayout.BYTES, velocity);
    writeVector(link.words, command + VelocityCommandLayout.angularX / 4, spin, SPIN_UNIT);
  }

  /** Whether the body held still in the last step, so as not to crush a character or leave the world. */
  is_held(): boolean {
    return this.#locator.link.field(this.#locator.current(), BodyLayout.isHeld) !== 0;
  }

  /** Of the body's origin, which need not be its centre of mass. */
  get_position<Out extends Vector = Vector>(out?: Out): Out {
    const { link } = this.#locator;
    const at = (this.#locator.current() + ORIGIN) >>> 2;
    return giveVector(out, link.words, at, METRE, link.isYUp);
  }

  get_rotation<Out extends Rotation = Rotation>(out?: Out): Out {
    const { link } = this.#locator;
    const at = (this.#locator.current() + BodyLayout.rotationX) >>> 2;
    return giveRotation(out, link.words, at, link.isYUp);
  }

  /** The body's velocity at a point of the world, from the last step's change of pose. */
  get_point_velocity<Out extends Vector = Vector>(point: VectorLike, out?: Out): Out {
    const { link } = this.#locator;
    checkVector(point, 'point', COORDINATE_LIMIT, link.isYUp, givenPosition);
    const address = this.#locator.current();
    writeVector(link.words, link.answer, givenPosition, METRE);
    link.core.pointVelocity(address);
    return giveVector(out, link.words, link.answer, METRE, link.isYUp);
  }

  /** Changes the settings given, and keeps the others. A new motion starts from the present pose. */
  configure(options: BodySettings): void {
    const { link } = this.#locator;
    const address = this.#locator.current();
    const position = giveVector<Vector>(undefined, link.words, (address + ORIGIN) >>> 2, METRE, false);
    const rotation = giveRotation<Rotation>(undefined, link.words, (address + BodyLayout.rotationX) >>> 2, false);
    link.submit(encodeConfigureBody(link, this.#locator.id, options, { position, rotation }));
  }

  /** Its riders leave it as if they had walked off, and whoever has it as a frame loses the frame. */
  remove(): void {
    this.#locator.remove(CommandKind.RemoveBody);
    this.#handles.retire(this.#locator.id);
  }

  #findWith(wanted: number, call: string): number {
    const address = this.#locator.find();
    const motion = this.#locator.link.field(address, BodyLayout.motion);
    if (motion === wanted) return address;
    const cause = `${call} needs a body with motion: { type: '${motionName(wanted)}' }`;
    throw new SurefootError('wrong_motion', `${cause}, but the motion of body ${this.id} is '${motionName(motion)}'.`);
  }

  /** With the position that is in `givenPosition`. */
  #queuePose(kind: number, rotation: RotationLike | undefined): void {
    const { link } = this.#locator;
    const checked = rotation === undefined ? undefined : checkRotation(rotation, 'rotation', link.isYUp, givenRotation);
    const command = this.#locator.queueVector(kind, PoseCommandLayout.BYTES, givenPosition);
    writeCommandRotation(link.words, command, checked);
  }
}
