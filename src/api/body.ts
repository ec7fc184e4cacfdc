import type { DataValues, GameData, InitialData } from '../data-types.js';
import { SurefootError } from '../error.js';
import { CommandKind, MAX_FORCE, METRE, MotionKind } from '../generated/layout.js';
import { queuePose } from '../host/commands/pose.js';
import { queueBodyVelocity, queueImpulse } from '../host/commands/values.js';
import { isPresentMotion } from '../host/decoding/motion.js';
import { bodySettingsOf, readerOf } from '../host/decoding/settings.js';
import { checkBodyId, encodeConfigureBody } from '../host/encoding/body-options.js';
import { checkAngular, checkLinear, motionName } from '../host/encoding/motion.js';
import { wrongType } from '../host/encoding/values.js';
import { COORDINATE_LIMIT, checkVector, checkVelocity } from '../host/encoding/vectors.js';
import type { Identity } from '../host/identities.js';
import type { Link } from '../host/link.js';
import { Locator } from '../host/locator.js';
import * as records from '../host/records/body.js';
import { occupantsOf } from '../host/records/queries.js';
import type {
  AllBodySettings,
  Crush,
  JoltBody,
  JoltBodyId,
  Knock,
  Lift,
  LiftState,
  Motion,
  Overlaps,
  RenderPose,
  ResumedMotion,
  Rotation,
  RotationLike,
  Shape,
  Transfer,
  Vector,
  VectorLike,
  Water,
} from '../types.js';
import { cannotReplaceData, viewData } from './data.js';
import type { Handles } from './handle.js';

/** What `Body.configure` can change. An object given replaces the whole of that setting. */
export interface BodySettings {
  shape?: Shape;
  /** The point that the body turns about, in its own space. Default its origin, or a dynamic body's own centre. */
  center_of_mass?: VectorLike;
  /** Left out of `add_body`, the body is static. */
  motion?: Motion | ResumedMotion;
  /** A body, or its id, in whose space the poses and motion are given. `configure` keeps the pose in the world. */
  parent?: Body | JoltBody | JoltBodyId | number | null;
  /** `stick` (default) for the whole change of pose, or the share, from 0 to 1, of the motion along the surface. */
  carry?: 'stick' | number;
  /** One share for all directions, or one for each. Default 1. */
  transfer?: number | Transfer;
  /** Riders are left in the air when it drops away faster than this, and than their gravity, in m/s². Default Infinity. */
  detach_acceleration?: number;
  /** Needs a `path` that is run `once`. */
  lift?: Lift | null;
  crush?: Crush;
  /** Makes it a conveyor: m/s in its own space. */
  surface_velocity?: VectorLike;
  /** One whom it pushes keeps this share of the push as a knock. Default 0. */
  knock?: number | Knock;
  /** One who lands on it or hits it leaves with this share of the closing speed, or at `speed` m/s. Default 0. */
  bounce?: number | { speed: number };
  /** Scales a rider's `acceleration` and `knockback_friction`, from 0 to 4. Default 1. */
  traction?: number;
  /** Against props, from 0 to 4. A pair has the geometric mean of its two. Default 0.6. */
  friction?: number;
  /** The share of its closing speed that a prop bounces off with. A pair has the greater of its two. Default 0. */
  restitution?: number;
  /** A prop that hits it, or that it is, gives a `hit` event from this closing speed on, in m/s. Default Infinity. */
  hit_speed?: number;
  /** Solid only as ground, to a character that comes from above. Default false. */
  one_way?: boolean;
  /** Not solid: it gives `trigger_enter` and `trigger_exit`. Default false. */
  trigger?: boolean;
  /** Not solid: a character swims once its centre is inside. `{}` has the defaults, and `null` makes it no water. */
  water?: Water | null;
  /** A character that walks into it climbs it. Default false. */
  climbable?: boolean;
  /** Up for characters that have it as their frame: away from its centre of mass, or towards its own up axis. */
  up_field?: 'radial' | 'axial' | null;
  /** A 32-bit set. It exists for the characters whose `mask` shares a bit with it. Default 1. */
  layers?: number;
}

export interface BodyOptions<Data extends GameData = GameData> extends BodySettings {
  /** Left out, one more than the highest body id ever used. */
  id?: number;
  shape: Shape;
  position?: VectorLike;
  rotation?: RotationLike;
  /** The first values of its declared fields. */
  data?: InitialData<Data['body']>;
}

/** The id of the body that stands for a Jolt body. */
function foreignId(link: Link, value: unknown, name: string): number {
  const id = link.adapter?.bodyIdOf(value);
  if (id !== undefined) return id;
  if (link.adapter || typeof (value as Partial<JoltBody> | null)?.GetID !== 'function')
    throw wrongType(name, 'a Body or its id', value);
  throw new SurefootError('not_connected', `${name} is a Jolt body, which a world takes only after connect_jolt.`);
}

/** A solid thing in a world. Every call throws `stale_handle` once it is gone. */
export class Body<Data extends GameData = GameData> {
  readonly id: number;
  readonly #locator: Locator;
  readonly #handles: Handles<Body<Data>>;
  #data: DataValues | undefined;

  /** @internal */
  constructor(link: Link, handles: Handles<Body<Data>>, identity: Identity) {
    this.id = identity.id;
    this.#locator = new Locator(link, 'body', identity);
    this.#handles = handles;
  }

  /** @internal The id of a value that must be a body of the linked world, or the id of one. */
  static idIn(link: Link, value: unknown, name = 'body'): number {
    if (typeof value === 'number') return checkBodyId(link, value, name);
    if (typeof value !== 'object' || value === null || !(#locator in value)) return foreignId(link, value, name);
    const locator = value.#locator;
    if (locator.link !== link)
      throw new SurefootError('foreign_handle', `Body ${locator.id} belongs to another world.`);
    locator.find();
    return locator.id;
  }

  /** Its values of the fields that `create_world` declared under `data.body`. */
  get data(): Data['body'] {
    this.#locator.find();
    this.#data ??= viewData(this.#locator, 'body');
    return this.#data;
  }

  /** @internal */
  set data(_: never) {
    throw cannotReplaceData('body');
  }

  /** Sets the pose, in its parent's space, that a `driven` body reaches at the end of the next step, pushing what is in the way. */
  move_to(position: VectorLike, rotation?: RotationLike): void {
    queuePose(this.#locator, this.#findWith(MotionKind.Driven, 'move_to'), CommandKind.MoveTo, position, rotation);
  }

  /** Puts the body there, in its parent's space, with its children, riders and cargo. It sweeps nothing and gives nobody speed. */
  teleport(position: VectorLike, rotation?: RotationLike): void {
    // Alone in the queue, since the core may refuse it, and at once, since `move_to` reads the position without flushing.
    queuePose(this.#locator, this.#locator.current(), CommandKind.TeleportBody, position, rotation);
    this.#locator.link.flush();
  }

  /** For a `velocity` or `dynamic` body, in m/s and rad/s. An `angular` left out is zero. */
  set_velocity(linear: VectorLike, angular?: VectorLike): void {
    const { link } = this.#locator;
    if (records.motionOf(link, this.#locator.find()) !== MotionKind.Dynamic)
      this.#findWith(MotionKind.Velocity, 'set_velocity');
    const spin = checkAngular(angular, 'angular', link.isYUp);
    queueBodyVelocity(this.#locator, checkLinear(linear, 'linear', link.isYUp), spin);
  }

  /** Strikes a `dynamic` body, in newton-seconds, at a point of the world or else at its centre of mass. */
  add_impulse(impulse: VectorLike, point?: VectorLike): void {
    const { link } = this.#locator;
    this.#findWith(MotionKind.Dynamic, 'add_impulse');
    const checked = checkVelocity(impulse, 'impulse', MAX_FORCE / METRE, 'N·s', link.isYUp);
    queueImpulse(
      this.#locator,
      checked,
      point === undefined ? point : checkVector(point, 'point', COORDINATE_LIMIT, link.isYUp),
    );
  }

  /** Of its centre of mass, in m/s. For a body that is not `dynamic`, that of the last step. */
  get_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return records.velocityOf(this.#locator.link, this.#locator.current(), false, out);
  }

  /** As `get_velocity`, in rad/s about the world's axes. */
  get_angular_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return records.velocityOf(this.#locator.link, this.#locator.current(), true, out);
  }

  /** Whether it is `dynamic`, and at rest on what it lies on. It then cannot drift, and costs next to nothing. */
  is_asleep(): boolean {
    return records.isAsleep(this.#locator.link, this.#locator.current());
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
    return records.liftStateOf(this.#locator.link, this.#locator.current());
  }

  /** `undefined` if it has none. */
  get_parent(): Body<Data> | undefined {
    const id = records.parentIdOf(this.#locator.link, this.#locator.current());
    return id === 0 ? undefined : this.#handles.get(id);
  }

  /** Whether the body held still in the last step, so as not to crush a character or leave the world. */
  is_held(): boolean {
    return records.isHeld(this.#locator.link, this.#locator.current());
  }

  /** Of the body's origin in the world, which need not be its centre of mass. */
  get_position<Out extends Vector = Vector>(out?: Out): Out {
    return records.positionOf(this.#locator.link, this.#locator.current(), out);
  }

  get_rotation<Out extends Rotation = Rotation>(out?: Out): Out {
    return records.rotationOf(this.#locator.link, this.#locator.current(), out);
  }

  /** A point of the world in the body's own space, as `attach` takes it. */
  get_local_point<Out extends Vector = Vector>(point: VectorLike, out?: Out): Out {
    return this.#convertPoint(point, false, out);
  }

  /** Where a point of the body's own space is in the world. */
  get_world_point<Out extends Vector = Vector>(point: VectorLike, out?: Out): Out {
    return this.#convertPoint(point, true, out);
  }

  /** The body's velocity at a point of the world, from the last step's change of pose. */
  get_point_velocity<Out extends Vector = Vector>(point: VectorLike, out?: Out): Out {
    const { link } = this.#locator;
    const checked = checkVector(point, 'point', COORDINATE_LIMIT, link.isYUp);
    return records.velocityAt(link, this.#locator.current(), checked, out);
  }

  /** Its pose in the world between the last tick, at an `alpha` of 0, and this one, at 1. */
  get_render_pose<Out extends RenderPose = RenderPose>(alpha: number, out?: Out): Out {
    return records.renderPoseOf(this.#locator.link, this.#locator.current(), alpha, out);
  }

  /** The ids of those that the last step left in this trigger. One that has since been removed is left out. */
  get_occupants(): Overlaps {
    const { link } = this.#locator;
    const address = this.#locator.current();
    if (records.isTrigger(link, address)) return occupantsOf(link, address);
    const cause = `get_occupants needs a body with trigger: true, which body ${this.id} is not`;
    throw new SurefootError('invalid_value', `${cause}; world.overlap finds what is in a shape.`);
  }

  /** Every setting, as `configure` and `add_body` take it. Given back to `configure`, they change nothing. */
  get_settings(): AllBodySettings {
    return bodySettingsOf(this.#locator.link, this.#locator.current()) satisfies Required<BodySettings>;
  }

  /** Changes the settings given, and keeps the others. A new motion starts from the present pose. */
  configure(options: BodySettings): void {
    const { link } = this.#locator;
    const address = this.#locator.current();
    const poseIn = (parentId?: number): RenderPose => records.poseIn(link, address, parentId);
    const goesOn = isPresentMotion(options?.motion, readerOf(link, address), link.tickRate);
    const changes = goesOn ? { ...options, motion: undefined } : options;
    const command = encodeConfigureBody(link, this.#locator.id, changes, Body.idIn, poseIn);
    link.library.submitShape(() => link.submit(command));
  }

  /** Its riders leave it as if they had walked off, whoever has it as a frame loses that, its joints go, and its children stay. */
  remove(): void {
    this.#locator.remove(CommandKind.RemoveBody);
  }

  #convertPoint<Out extends Vector>(point: VectorLike, isToWorld: boolean, out: Out | undefined): Out {
    const { link } = this.#locator;
    const checked = checkVector(point, 'point', COORDINATE_LIMIT, link.isYUp);
    return records.convertPoint(link, this.#locator.current(), checked, isToWorld, out);
  }

  #queueForLift(kind: number, call: string): void {
    if (this.get_lift_state() === undefined)
      throw new SurefootError(
        'wrong_motion',
        `${call} needs a body with the option 'lift', which body ${this.id} lacks.`,
      );
    this.#locator.queue(kind);
  }

  #findWith(wanted: number, call: string): number {
    const address = this.#locator.find();
    const motion = records.motionOf(this.#locator.link, address);
    if (motion === wanted) return address;
    const cause = `${call} needs a body with motion: { type: '${motionName(wanted)}' }`;
    throw new SurefootError('wrong_motion', `${cause}, but the motion of body ${this.id} is '${motionName(motion)}'.`);
  }
}
