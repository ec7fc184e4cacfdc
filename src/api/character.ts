import type { DataValues, GameData } from '../data-types.js';
import { SurefootError } from '../error.js';
import { CommandKind, MAX_EXTENT, MAX_HEALTH, METRE, Mode, ONE, Reading, VelocityOption } from '../generated/layout.js';
import { queueMove } from '../host/commands/move.js';
import {
  queueAttach,
  queueHealth,
  queueJump,
  queueRise,
  queueValue,
  queueWithOptions,
} from '../host/commands/values.js';
import { characterSettingsOf } from '../host/decoding/settings.js';
import { encodeConfigureCharacter } from '../host/encoding/character-options.js';
import { checkChoice, checkOptions } from '../host/encoding/options.js';
import { checkAngle, checkBoolean, checkNumber } from '../host/encoding/values.js';
import { COORDINATE_LIMIT, checkVector, checkVelocity, SPEED_LIMIT } from '../host/encoding/vectors.js';
import { toTurns } from '../host/fixed.js';
import type { Identity } from '../host/identities.js';
import type { Link } from '../host/link.js';
import { Locator } from '../host/locator.js';
import * as records from '../host/records/character.js';
import { findRecord } from '../host/records/memory.js';
import type {
  CharacterSettings,
  Contact,
  GroundState,
  JoltBody,
  JoltBodyId,
  JumpOptions,
  MovementMode,
  RenderPose,
  Rotation,
  SetVelocityOptions,
  Vector,
  VectorLike,
} from '../types.js';
import { Body } from './body.js';
import { cannotReplaceData, viewData } from './data.js';
import type { Handles } from './handle.js';

/** A capsule that walks and jumps. Every call throws `stale_handle` once it is gone. */
export class Character<Data extends GameData = GameData> {
  readonly id: number;
  readonly #locator: Locator;
  readonly #bodies: Handles<Body<Data>>;
  readonly #characters: Handles<Character<Data>>;
  #data: DataValues | undefined;

  /** @internal */
  constructor(link: Link, bodies: Handles<Body<Data>>, characters: Handles<Character<Data>>, identity: Identity) {
    this.id = identity.id;
    this.#locator = new Locator(link, 'character', identity);
    this.#bodies = bodies;
    this.#characters = characters;
  }

  /** @internal The id of a character that must be of the linked world. */
  static idIn(link: Link, character: Character): number {
    const locator = character.#locator;
    locator.find();
    if (locator.link === link) return locator.id;
    throw new SurefootError('foreign_handle', `Character ${locator.id} belongs to another world.`);
  }

  /** Its values of the fields that `create_world` declared under `data.character`. */
  get data(): Data['character'] {
    this.#locator.find();
    this.#data ??= viewData(this.#locator, 'character');
    return this.#data;
  }

  /** @internal */
  set data(_: never) {
    throw cannotReplaceData('character');
  }

  /**
   * Where to walk, until changed: along X and Y (X and -Z with `up: 'y'`) of the reference frame, or else of
   * the world. Its length is capped at 1, it is turned by `yaw`, and scaled by `walk_speed`.
   */
  set_move(x: number, y: number, yaw = 0): void {
    queueMove(this.#locator, x, y, yaw);
  }

  /** Input along up, from -1 to 1, until changed. It counts only while it swims, climbs or flies. */
  set_rise(amount: number): void {
    queueRise(this.#locator, checkNumber(amount, 'amount'));
  }

  /** A press. It fires once: in the next step if it can, or else within `jump_buffer_ticks`. */
  jump(options?: JumpOptions): void {
    if (options === undefined) {
      this.#locator.queue(CommandKind.Jump);
      return;
    }
    const { velocity, force = false } = checkOptions(options, 'jump', ['velocity', 'force']);
    queueJump(
      this.#locator,
      velocity === undefined ? undefined : this.#checkVelocity(velocity),
      checkBoolean(force, 'force'),
    );
  }

  /** Multiplies a jump's upward speed by `jump_cut`, once. A press that is still waiting is cut when it fires. */
  release_jump(): void {
    this.#locator.queue(CommandKind.ReleaseJump);
  }

  /** Holds until changed, from the next step on. It stands up only once there is headroom. */
  set_crouch(on: boolean): void {
    queueValue(this.#locator, CommandKind.SetCrouch, 0, checkBoolean(on, 'on'));
  }

  /** Lets go of `one_way` ground in the next step. Does nothing on other ground. */
  drop_through(): void {
    this.#locator.queue(CommandKind.DropThrough);
  }

  /** Radians about up, from the X axis of the reference frame or the world. It does not steer. */
  set_facing(yaw: number): void {
    queueValue(this.#locator, CommandKind.SetFacing, toTurns(checkAngle(yaw, 'yaw')), false);
  }

  /** A knock in world axes. It lifts the character off if it points up, and fades on the ground. */
  add_velocity(velocity: VectorLike): void {
    this.#queueVelocity(CommandKind.AddVelocity, velocity);
  }

  /** Replaces the whole velocity. Unless it is `steerable`, it then behaves as a knock does. */
  set_velocity(velocity: VectorLike, options?: SetVelocityOptions): void {
    if (options === undefined) {
      this.#queueVelocity(CommandKind.SetCharacterVelocity, velocity);
      return;
    }
    const { steerable = false, relative_to } = checkOptions(options, 'set_velocity', ['steerable', 'relative_to']);
    const bases = { world: VelocityOption.ToWorld, ground: VelocityOption.ToGround, frame: VelocityOption.ToFrame };
    const base = relative_to === undefined ? 0 : checkChoice<number>(relative_to, 'relative_to', bases);
    const bits = base | (checkBoolean(steerable, 'steerable') ? VelocityOption.Steerable : 0);
    queueWithOptions(this.#locator, CommandKind.SetVelocityWith, this.#checkVelocity(velocity), bits);
  }

  /** Puts the capsule's centre there, at rest in its reference frame, which it keeps. */
  teleport(position: VectorLike): void {
    this.#queuePosition(CommandKind.TeleportCharacter, position);
  }

  /**
   * In `fly` it goes where `set_move` and `set_rise` say. In `custom` it keeps the velocity that `set_velocity` gives
   * it. Neither has gravity. One who is attached is detached first.
   */
  set_mode(mode: 'walk' | 'fly' | 'custom'): void {
    const modes = { walk: Mode.Walk, fly: Mode.Fly, custom: Mode.Custom };
    queueValue(this.#locator, CommandKind.SetMode, checkChoice<number>(mode, 'mode', modes), false);
  }

  /** Puts the capsule's centre at a position in the body's space, and keeps it there: a seat, or a ledge. */
  attach(body: Body | JoltBody | JoltBodyId | number, position: VectorLike): void {
    const { link } = this.#locator;
    this.#locator.find();
    const seat = Body.idIn(link, body);
    queueAttach(this.#locator, seat, checkVector(position, 'position', MAX_EXTENT / METRE, link.isYUp));
  }

  /** Lets go of what it is attached to, if anything, and keeps the share of its velocity that its `transfer` gives. */
  detach(): void {
    this.#locator.queue(CommandKind.Detach);
  }

  /** 0 kills it at once, with a `killed` event in the next step. Does nothing to the dead. */
  set_health(health: number): void {
    queueHealth(this.#locator, checkNumber(health, 'health', 0, MAX_HEALTH / METRE));
  }

  /** A `teleport` that leaves it alive, standing, and with its full `health`. */
  revive(position: VectorLike): void {
    this.#queuePosition(CommandKind.Revive, position);
  }

  /** Changes the settings given, and keeps the others. A new size keeps the soles where they are. */
  configure(options: CharacterSettings): void {
    this.#locator.find();
    this.#locator.link.submit(encodeConfigureCharacter(this.#locator.id, options, this.#locator.link.isYUp));
  }

  /** Every setting, as `configure` and `add_character` take it. Given back to `configure`, they change nothing. */
  get_settings(): Required<CharacterSettings> {
    return characterSettingsOf(this.#locator.link, this.#locator.current());
  }

  remove(): void {
    this.#locator.remove(CommandKind.RemoveCharacter);
  }

  /** The centre of the capsule. */
  get_position<Out extends Vector = Vector>(out?: Out): Out {
    return records.readVector(this.#locator.link, this.#locator.current(), Reading.Position, METRE, out);
  }

  /** Takes up to `get_up()`, and +X to the facing. */
  get_rotation<Out extends Rotation = Rotation>(out?: Out): Out {
    return records.rotationOf(this.#locator.link, this.#locator.current(), out);
  }

  /** As `set_facing` takes it, from -π to π. Ground that turns changes it, with `turn_with_ground`. */
  get_facing(): number {
    return records.facingOf(this.#locator.link, this.#locator.current());
  }

  /** Relative to the world, with the motion of whatever carries or pushes it. */
  get_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return records.readVector(this.#locator.link, this.#locator.current(), Reading.Velocity, METRE, out);
  }

  /** Relative to its ground, or in the air to its reference frame or else the world, without pushes. In world axes. */
  get_relative_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return records.readVector(this.#locator.link, this.#locator.current(), Reading.RelativeVelocity, METRE, out);
  }

  is_grounded(): boolean {
    return records.isGrounded(this.#locator.link, this.#locator.current());
  }

  get_mode(): MovementMode {
    return records.modeOf(this.#locator.link, this.#locator.current());
  }

  is_alive(): boolean {
    return records.isAlive(this.#locator.link, this.#locator.current());
  }

  /** 0 when it is dead. */
  get_health(): number {
    return records.healthOf(this.#locator.link, this.#locator.current());
  }

  /** The ids of the bodies whose `crush_warning` still stands, in rising order. One lapses once the danger is over. */
  get_crush_warnings(): number[] {
    return records.warningsOf(this.#locator.link, this.#locator.current());
  }

  /** Whether it has its `crouch_half_height` now, whatever `set_crouch` last asked for. */
  is_crouching(): boolean {
    return records.isCrouching(this.#locator.link, this.#locator.current());
  }

  get_ground_state(): GroundState {
    return records.groundStateOf(this.#locator.link, this.#locator.current());
  }

  /** What it stands on or slides down; `undefined` in the air, and on a head. */
  get_ground_body(): Body<Data> | undefined {
    return this.#body(records.groundIdOf(this.#locator.link, this.#locator.current()));
  }

  /** The `standable` character whose head it stands on, if any. */
  get_ground_character(): Character<Data> | undefined {
    const { link } = this.#locator;
    const id = records.bearerIdOf(link, this.#locator.current());
    return id !== 0 && findRecord(link, 'character', id) ? this.#characters.get(id) : undefined;
  }

  /** Zero in the air. */
  get_ground_normal<Out extends Vector = Vector>(out?: Out): Out {
    return records.readVector(this.#locator.link, this.#locator.current(), Reading.GroundNormal, ONE, out);
  }

  /** Of the ground's surface at the point of contact, a conveyor's included. Zero in the air. */
  get_ground_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return records.readVector(this.#locator.link, this.#locator.current(), Reading.GroundVelocity, METRE, out);
  }

  /** One for each convex piece or triangle within 5 mm, in order of body id and distance; then one for each character. */
  get_contacts(): Contact[] {
    const [{ link }, record] = [this.#locator, this.#locator.current()];
    return [...records.bodyContactsOf(link, record), ...records.characterContactsOf(link, record)];
  }

  /**
   * Where to draw the capsule's centre between the last tick, at an `alpha` of 0, and this one, at 1. A rider keeps
   * to its deck, and the height gained or lost on steps is drawn over a few ticks.
   */
  get_render_pose<Out extends RenderPose = RenderPose>(alpha: number, out?: Out): Out {
    return records.renderPoseOf(this.#locator.link, this.#locator.current(), alpha, out);
  }

  /** The magnitude, in m/s². */
  get_gravity(): number {
    return records.gravityOf(this.#locator.link, this.#locator.current());
  }

  set_gravity(gravity: number): void {
    this.configure({ gravity: checkNumber(gravity, 'gravity') });
  }

  /**
   * Makes the character follow a body's pose, in the air too, with the body's up and its axes for input.
   * With `local_gravity`, gravity acts against that up. The world velocity is kept.
   */
  set_reference_frame(body: Body | number | JoltBody | JoltBodyId, local_gravity = false): void {
    queueValue(
      this.#locator,
      CommandKind.SetFrame,
      Body.idIn(this.#locator.link, body),
      checkBoolean(local_gravity, 'local_gravity'),
    );
  }

  /** Stands the character upright, turns local gravity off, and hands over the frame's motion by its `transfer`. */
  clear_reference_frame(): void {
    queueValue(this.#locator, CommandKind.SetFrame, 0, false);
  }

  get_reference_frame(): Body<Data> | undefined {
    return this.#body(records.frameIdOf(this.#locator.link, this.#locator.current()));
  }

  /** Of the frame's centre of mass over the last step. Zero with no frame. */
  get_reference_frame_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return records.readVector(this.#locator.link, this.#locator.current(), Reading.FrameVelocity, METRE, out);
  }

  /** In rad/s over the last step. Zero with no frame. */
  get_reference_frame_angular_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return records.readVector(this.#locator.link, this.#locator.current(), Reading.FrameAngularVelocity, METRE, out);
  }

  /** Whether gravity acts against `get_up()`, or else down the world's up axis. */
  set_reference_frame_gravity(on: boolean): void {
    queueValue(this.#locator, CommandKind.SetLocalGravity, 0, checkBoolean(on, 'on'));
  }

  get_reference_frame_gravity(): boolean {
    return records.hasLocalGravity(this.#locator.link, this.#locator.current());
  }

  /** The reference frame's up axis or `up_field`, or else the world's. */
  get_up<Out extends Vector = Vector>(out?: Out): Out {
    return records.readVector(this.#locator.link, this.#locator.current(), Reading.Up, ONE, out);
  }

  /** The velocity that `set_move` asks for, in world axes, with no platform motion in it. */
  get_world_move_velocity<Out extends Vector = Vector>(out?: Out): Out {
    return records.readVector(this.#locator.link, this.#locator.current(), Reading.MoveVelocity, METRE, out);
  }

  #queuePosition(kind: number, position: VectorLike): void {
    const center = checkVector(position, 'position', COORDINATE_LIMIT, this.#locator.link.isYUp);
    this.#locator.queueVector(kind, center);
  }

  #queueVelocity(kind: number, velocity: VectorLike): void {
    this.#locator.queueVector(kind, this.#checkVelocity(velocity));
  }

  #checkVelocity(velocity: unknown): Vector {
    return checkVelocity(velocity, 'velocity', SPEED_LIMIT, 'm/s', this.#locator.link.isYUp);
  }

  #body(id: number): Body<Data> | undefined {
    return id === 0 ? undefined : this.#bodies.get(id);
  }
}
