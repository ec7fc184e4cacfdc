import { SurefootError } from '../error.js';
import {
  BodyLayout,
  CharacterFlag,
  CharacterLayout,
  CommandKind,
  CommandLayout,
  ContactLayout,
  HealthCommandLayout,
  MAX_HEALTH,
  METRE,
  ONE,
  Reading,
  Stance,
  ValueCommandLayout,
  VectorCommandLayout,
} from '../generated/layout.js';
import { encodeConfigureCharacter } from '../host/encoding/character-options.js';
import { checkAngle, checkBoolean, checkNumber } from '../host/encoding/values.js';
import {
  COORDINATE_LIMIT,
  checkVector,
  checkVelocity,
  giveRotation,
  giveVector,
  SPEED_LIMIT,
} from '../host/encoding/vectors.js';
import { readLong, toRadians, toTurns, writeLong } from '../host/fixed.js';
import type { Identity } from '../host/identities.js';
import type { Link } from '../host/link.js';
import type {
  CharacterSettings,
  Contact,
  GroundState,
  JoltBody,
  JoltBodyId,
  RenderPose,
  Rotation,
  Vector,
  VectorLike,
} from '../types.js';
import { Body } from './body.js';
import { type Handles, Locator } from './handle.js';
import { queueMove } from './move-command.js';
import { checkAlpha, givePose } from './render-pose.js';

function compareContacts(a: Contact, b: Contact): number {
  const byPoint = a.point.x - b.point.x || a.point.y - b.point.y || a.point.z - b.point.z;
  return a.body - b.body || a.distance - b.distance || byPoint;
}

/** A capsule that walks and jumps. Every call throws `stale_handle` once it is gone. */
export class Character {
  readonly id: number;
  readonly #locator: Locator;
  readonly #bodies: Handles<Body>;

  /** @internal */
  constructor(link: Link, bodies: Handles<Body>, identity: Identity) {
    this.id = identity.id;
    this.#locator = new Locator(link, 'character', identity);
    this.#bodies = bodies;
  }

  /** @internal The id of a character that must be of the linked world. */
  static idIn(link: Link, character: Character): number {
    const locator = character.#locator;
    locator.find();
    if (locator.link === link) return locator.id;
    throw new SurefootError('foreign_handle', `Character ${locator.id} belongs to another world.`);
  }

  /**
   * Where to walk, until changed: along X and Y (X and -Z with `up: 'y'`) of the reference frame, or else of
   * the world. Its length is capped at 1, it is turned by `yaw`, and scaled by `walk_speed`.
   */
  set_move(x: number, y: number, yaw = 0): void {
    queueMove(this.#locator, x, y, yaw);
  }

  /** A press. It fires once: in the next step if it can, or else within `jump_buffer_ticks`. */
  jump(): void {
    this.#locator.queue(CommandKind.Jump, CommandLayout.BYTES);
  }

  /** Multiplies a jump's upward speed by `jump_cut`, once. A press that is still waiting is cut when it fires. */
  release_jump(): void {
    this.#locator.queue(CommandKind.ReleaseJump, CommandLayout.BYTES);
  }

  /** Holds until changed, from the next step on. It stands up only once there is headroom. */
  set_crouch(on: boolean): void {
    this.#queueValue(CommandKind.SetCrouch, 0, checkBoolean(on, 'on'));
  }

  /** Lets go of `one_way` ground in the next step. Does nothing on other ground. */
  drop_through(): void {
    this.#locator.queue(CommandKind.DropThrough, CommandLayout.BYTES);
  }

  /** Radians about up, from the X axis of the reference frame or the world. It does not steer. */
  set_facing(yaw: number): void {
    this.#queueValue(CommandKind.SetFacing, toTurns(checkAngle(yaw, 'yaw')), false);
  }

  /** A knock in world axes. It lifts the character off if it points up, and fades on the ground. */
  add_velocity(velocity: VectorLike): void {
    this.#queueVelocity(CommandKind.AddVelocity, velocity);
  }

  /** Replaces the whole velocity, relative to the world. It then behaves as a knock does. */
  set_velocity(velocity: VectorLike): void {
    this.#queueVelocity(CommandKind.SetCharacterVelocity, velocity);
  }

  /** Puts the capsule's centre there, at rest in its reference frame, which it keeps. */
  teleport(position: VectorLike): void {
    this.#queuePosition(CommandKind.TeleportCharacter, position);
  }

  /** 0 kills it at once, with a `killed` event in the next step. Does nothing to the dead. */
  set_health(health: number): void {
    // Only a true zero kills.
    const scaled = checkNumber(health, 'health', 0, MAX_HEALTH / METRE) && Math.max(health * METRE, 1);
    const command = this.#locator.queue(CommandKind.SetHealth, HealthCommandLayout.BYTES);
    writeLong(this.#locator.link.words, command + HealthCommandLayout.health / 4, scaled);
  }

  /** A `teleport` that leaves it alive, standing, and with its full `health`. */
  revive(position: VectorLike): void {
    this.#queuePosition(CommandKind.Revive, position);
  }

  /** Changes the settings given, and keeps the others. A new size keeps the soles where they are. */
  configure(options: CharacterSettings): void {
    this.#locator.find();
    this.#locator.link.submit(encodeConfigureCharacter(this.#locator.id, options));
  }

  remove(): void {
    this.#locator.remove(CommandKind.RemoveCharacter);
  }

  /** The centre of the capsule. */
  get_position<Out extends Vector = Vector>(out?: Out): Out {
    return this.#read(Reading.Position, METRE, out);
  }

  /** Takes up to `get_up()`, and +X to the facing. */
  get_rotation<Out extends Rotation = Rotation>(out?: Out): Out {
    const { link } = this.#locator;
    link.core.read(this.#locator.current(), Reading.Rotation);
    return giveRotation(out, link.words, link.answer, link.isYUp);
  }

  /** As `set_facing` takes it, from -π to π. Ground that turns changes it, with `turn_with_ground`. */
  get_facing(): number {
    return toRadians(this.#field(CharacterLayout.facing) | 0);
  }

  /** Relative to the world, with the motion of whatever carries it. */
  get_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return this.#read(Reading.Velocity, METRE, out);
  }

  /** Relative to its ground, or in the air to its reference frame or else the world. In world axes. */
  get_relative_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return this.#read(Reading.RelativeVelocity, METRE, out);
  }

  is_grounded(): boolean {
    return this.#field(CharacterLayout.stance) >= Stance.Ground;
  }

  is_alive(): boolean {
    return !this.#has(CharacterFlag.Dead);
  }

  /** 0 when it is dead. */
  get_health(): number {
    return this.#length(CharacterLayout.health);
  }

  /** Whether it has its `crouch_half_height` now, whatever `set_crouch` last asked for. */
  is_crouching(): boolean {
    return this.#has(CharacterFlag.Crouching);
  }

  get_ground_state(): GroundState {
    const stance = this.#field(CharacterLayout.stance);
    if (stance === Stance.Air) return 'air';
    return stance === Stance.Steep ? 'steep' : 'ground';
  }

  /** What it stands on or slides down; `undefined` in the air. */
  get_ground_body(): Body | undefined {
    return this.#body(CharacterLayout.groundId);
  }

  /** Zero in the air. */
  get_ground_normal<Out extends Vector = Vector>(out?: Out): Out {
    return this.#read(Reading.GroundNormal, ONE, out);
  }

  /** Of the ground's surface at the point of contact, a conveyor's included. Zero in the air. */
  get_ground_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return this.#read(Reading.GroundVelocity, METRE, out);
  }

  /** One for each convex piece or triangle within 5 mm, in order of body id and distance. */
  get_contacts(): Contact[] {
    const { link } = this.#locator;
    const address = this.#locator.current();
    const contacts = Array.from({ length: link.core.countContacts(address) }, (_, index): Contact => {
      link.core.contact(address, index, 1);
      const point = giveVector<Vector>(undefined, link.words, link.answer, METRE, link.isYUp);
      const record = link.core.contact(address, index, 0);
      return {
        body: link.field(link.field(record, ContactLayout.body), BodyLayout.id),
        point,
        normal: giveVector<Vector>(undefined, link.words, link.answer, ONE, link.isYUp),
        distance: readLong(link.words, (record + ContactLayout.gap) >>> 2) / METRE,
      };
    });
    return contacts.sort(compareContacts);
  }

  /**
   * Where to draw the capsule's centre between the last tick, at an `alpha` of 0, and this one, at 1. A rider keeps
   * to its deck, and the height gained or lost on steps is drawn over a few ticks.
   */
  get_render_pose<Out extends RenderPose = RenderPose>(alpha: number, out?: Out): Out {
    const { link } = this.#locator;
    link.core.characterRenderPose(this.#locator.current(), checkAlpha(alpha));
    return givePose(out, link, link.isYUp);
  }

  /** The magnitude, in m/s². */
  get_gravity(): number {
    return this.#length(CharacterLayout.gravity);
  }

  set_gravity(gravity: number): void {
    this.configure({ gravity: checkNumber(gravity, 'gravity') });
  }

  /**
   * Makes the character follow a body's pose, in the air too, with the body's up and its axes for input.
   * With `local_gravity`, gravity acts against that up. The world velocity is kept.
   */
  set_reference_frame(body: Body | JoltBody | JoltBodyId, local_gravity = false): void {
    this.#queueValue(
      CommandKind.SetFrame,
      Body.idIn(this.#locator.link, body),
      checkBoolean(local_gravity, 'local_gravity'),
    );
  }

  /** Stands the character upright, turns local gravity off, and hands over the frame's motion by its `transfer`. */
  clear_reference_frame(): void {
    this.#queueValue(CommandKind.SetFrame, 0, false);
  }

  get_reference_frame(): Body | undefined {
    return this.#body(CharacterLayout.frameId);
  }

  /** Of the frame's centre of mass over the last step. Zero with no frame. */
  get_reference_frame_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return this.#read(Reading.FrameVelocity, METRE, out);
  }

  /** In rad/s over the last step. Zero with no frame. */
  get_reference_frame_angular_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return this.#read(Reading.FrameAngularVelocity, METRE, out);
  }

  /** Whether gravity acts against `get_up()`, or else down the world's up axis. */
  set_reference_frame_gravity(on: boolean): void {
    this.#queueValue(CommandKind.SetLocalGravity, 0, checkBoolean(on, 'on'));
  }

  get_reference_frame_gravity(): boolean {
    return this.#has(CharacterFlag.LocalGravity);
  }

  /** The reference frame's up axis or `up_field`, or else the world's. */
  get_up<Out extends Vector = Vector>(out?: Out): Out {
    return this.#read(Reading.Up, ONE, out);
  }

  /** The velocity that `set_move` asks for, in world axes, with no platform motion in it. */
  get_world_move_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return this.#read(Reading.MoveVelocity, METRE, out);
  }

  #queueValue(kind: number, value: number, isOn: boolean): void {
    const command = this.#locator.queue(kind, ValueCommandLayout.BYTES);
    const { words } = this.#locator.link;
    words[command + ValueCommandLayout.value / 4] = value;
    words[command + ValueCommandLayout.isOn / 4] = Number(isOn);
  }

  #queuePosition(kind: number, position: VectorLike): void {
    const center = checkVector(position, 'position', COORDINATE_LIMIT, this.#locator.link.isYUp);
    this.#locator.queueVector(kind, VectorCommandLayout.BYTES, center);
  }

  #queueVelocity(kind: number, velocity: VectorLike): void {
    const checked = checkVelocity(velocity, 'velocity', SPEED_LIMIT, 'm/s', this.#locator.link.isYUp);
    this.#locator.queueVector(kind, VectorCommandLayout.BYTES, checked);
  }

  #read<Out extends Vector>(reading: number, unit: number, out: Out | undefined): Out {
    const { link } = this.#locator;
    link.core.read(this.#locator.current(), reading);
    return giveVector(out, link.words, link.answer, unit, link.isYUp);
  }

  #field(offset: number): number {
    return this.#locator.link.field(this.#locator.current(), offset);
  }

  #has(flag: number): boolean {
    return (this.#field(CharacterLayout.flags) & flag) !== 0;
  }

  /** A field with the fraction bits of a length. */
  #length(offset: number): number {
    const at = (this.#locator.current() + offset) >>> 2;
    return readLong(this.#locator.link.words, at) / METRE;
  }

  #body(offset: number): Body | undefined {
    const id = this.#field(offset);
    return id === 0 ? undefined : this.#bodies.get(id);
  }
}
