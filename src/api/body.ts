import { SurefootError } from '../error.js';
import {
  BODY_POLICIES,
  BODY_POSE,
  BodyLayout,
  CommandKind,
  CommandLayout,
  LiftPhase,
  LiftStart,
  METRE,
  MotionKind,
  PoliciesLayout,
  PoseLayout,
  VelocityCommandLayout,
} from '../generated/layout.js';
import { encodeConfigureBody } from '../host/encoding/body-options.js';
import { checkAngular, checkLinear, motionName, SPIN_UNIT } from '../host/encoding/motion.js';
import { wrongType } from '../host/encoding/values.js';
import { COORDINATE_LIMIT, checkVector, giveRotation, giveVector } from '../host/encoding/vectors.js';
import { writeVector } from '../host/fixed.js';
import type { Identity } from '../host/identities.js';
import type { Link } from '../host/link.js';
import type {
  BodySettings,
  JoltBody,
  LiftState,
  RenderPose,
  Rotation,
  RotationLike,
  Vector,
  VectorLike,
} from '../types.js';
import { findRecord, type Handles, Locator } from './handle.js';
import { queuePose } from './pose-command.js';
import { checkAlpha, givePose } from './render-pose.js';

const ORIGIN = BODY_POSE + PoseLayout.originX;

/** The id of the body that stands for a Jolt body. */
function foreignId(link: Link, value: unknown, name: string): number {
  const id = link.adapter?.bodyIdOf(value);
  if (id !== undefined) return id;
  if (link.adapter || typeof (value as Partial<JoltBody> | null)?.GetID !== 'function')
    throw wrongType(name, 'a Body', value);
  throw new SurefootError('not_connected', `${name} is a Jolt body, which a world takes only after connect_jolt.`);
}

/** A solid thing in a world. Every call throws `stale_handle` once it is gone. */
export class Body {
  readonly id: number;
  readonly #locator: Locator;
  readonly #handles: Handles<Body>;

  /** @internal */
  constructor(link: Link, handles: Handles<Body>, identity: Identity) {
    this.id = identity.id;
    this.#locator = new Locator(link, 'body', identity);
    this.#handles = handles;
  }

  /** @internal The id of a value that must be a body of the linked world. */
  static idIn(link: Link, value: unknown, name = 'body'): number {
    if (typeof value !== 'object' || value === null || !(#locator in value)) return foreignId(link, value, name);
    const locator = value.#locator;
    if (locator.link !== link)
      throw new SurefootError('foreign_handle', `Body ${locator.id} belongs to another world.`);
    locator.find();
    return locator.id;
  }

  /** Sets the pose, in its parent's space, that a `driven` body reaches at the end of the next step, pushing what is in the way. */
  move_to(position: VectorLike, rotation?: RotationLike): void {
    queuePose(this.#locator, this.#findWith(MotionKind.Driven, 'move_to'), CommandKind.MoveTo, position, rotation);
  }

  /** Puts the body there, in its parent's space, with its children and riders. It sweeps nothing and gives nobody speed. */
  teleport(position: VectorLike, rotation?: RotationLike): void {
    // Alone in the queue, since the core may refuse it, and at once, since `move_to` reads the position without flushing.
    queuePose(this.#locator, this.#locator.current(), CommandKind.TeleportBody, position, rotation);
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

  /** Makes a waiting lift run, from the next step on. Does nothing to one that is running or has arrived. */
  start(): void {
    this.#queueForLift(CommandKind.StartLift, 'start');
  }

  /** Puts a lift back at the start of its path, as `teleport` does, to wait again. */
  reset(): void {
    this.#queueForLift(CommandKind.ResetLift, 'reset');
  }

  /** `undefined` if the body is not a lift. */
  get_lift_state(): LiftState | undefined {
    if (this.#policy(PoliciesLayout.liftStart) === LiftStart.None) return undefined;
    const phase = this.#policy(PoliciesLayout.liftPhase);
    if (phase === LiftPhase.Waiting) return 'waiting';
    return phase === LiftPhase.Arrived ? 'arrived' : 'running';
  }

  /** `undefined` if it has none. */
  get_parent(): Body | undefined {
    const id = this.#policy(PoliciesLayout.parentId);
    return id === 0 ? undefined : this.#handles.get(id);
  }

  /** Whether the body held still in the last step, so as not to crush a character or leave the world. */
  is_held(): boolean {
    const address = this.#locator.current();
    return this.#locator.link.bytes[address + BodyLayout.isHeld] !== 0;
  }

  /** Of the body's origin in the world, which need not be its centre of mass. */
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

  /** Its pose in the world between the last tick, at an `alpha` of 0, and this one, at 1. */
  get_render_pose<Out extends RenderPose = RenderPose>(alpha: number, out?: Out): Out {
    const { link } = this.#locator;
    link.core.bodyRenderPose(this.#locator.current(), checkAlpha(alpha));
    return givePose(out, link, link.isYUp);
  }

  /** Changes the settings given, and keeps the others. A new motion starts from the present pose. */
  configure(options: BodySettings): void {
    const { link } = this.#locator;
    const address = this.#locator.current();
    const poseIn = (parentId = this.#policy(PoliciesLayout.parentId)): RenderPose => {
      link.core.poseIn(address, findRecord(link, 'body', parentId));
      return givePose<RenderPose>(undefined, link, false);
    };
    const command = encodeConfigureBody(link, this.#locator.id, options, poseIn);
    link.library.submitShape(() => link.submit(command));
  }

  /** Its riders leave it as if they had walked off, whoever has it as a frame loses that, and its children stay. */
  remove(): void {
    this.#locator.remove(CommandKind.RemoveBody);
  }

  #policy(offset: number): number {
    return this.#locator.link.field(this.#locator.current(), BODY_POLICIES + offset);
  }

  #queueForLift(kind: number, call: string): void {
    if (this.get_lift_state() === undefined)
      throw new SurefootError(
        'wrong_motion',
        `${call} needs a body with the option 'lift', which body ${this.id} lacks.`,
      );
    this.#locator.queue(kind, CommandLayout.BYTES);
  }

  #findWith(wanted: number, call: string): number {
    const address = this.#locator.find();
    const motion = this.#locator.link.field(address, BodyLayout.motion);
    if (motion === wanted) return address;
    const cause = `${call} needs a body with motion: { type: '${motionName(wanted)}' }`;
    throw new SurefootError('wrong_motion', `${cause}, but the motion of body ${this.id} is '${motionName(motion)}'.`);
  }
}
