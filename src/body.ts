import { encodeConfigureBody } from './arguments/body-options.js';
import { checkAngular, checkLinear, motionName, SPIN_UNIT } from './arguments/motion.js';
import { wrongType } from './arguments/values.js';
import { COORDINATE_LIMIT, checkVector, giveRotation, giveVector } from './arguments/vectors.js';
import { writeVector } from './core/fixed.js';
import type { Link } from './core/link.js';
import { SurefootError } from './error.js';
import { BodyLayout, CommandKind, METRE, MotionKind, VelocityCommandLayout } from './generated/layout.js';
import { type Handles, Locator } from './handle.js';
import { ORIGIN, queuePose } from './pose-command.js';
import type { BodySettings, Rotation, RotationLike, Vector, VectorLike } from './types.js';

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
    queuePose(this.#locator, this.#findWith(MotionKind.Driven, 'move_to'), CommandKind.MoveTo, position, rotation);
  }

  /** Puts the body there at once, with its riders. It sweeps nothing and gives nobody speed. */
  teleport(position: VectorLike, rotation?: RotationLike): void {
    queuePose(this.#locator, this.#locator.find(), CommandKind.TeleportBody, position, rotation);
    // `move_to` reads the position without flushing.
    this.#locator.link.flush();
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
    const checked = checkVector(point, 'point', COORDINATE_LIMIT, link.isYUp);
    const address = this.#locator.current();
    writeVector(link.words, link.answer, checked, METRE);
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
}
