import type { DataDeclaration, DataOf, DataValues, GameData } from '../data-types.js';
import { DEFAULT_TICK_RATE, MAX_TICK_RATE, MIN_TICK_RATE } from '../generated/layout.js';
import { InputQueue } from '../host/commands/input-arrays.js';
import { encodeDeclaration } from '../host/data/declaration.js';
import { drawRandom, type Holder, prepareData, worldHolder } from '../host/data/values.js';
import { encodeAddBody } from '../host/encoding/body-options.js';
import { encodeAddCharacter } from '../host/encoding/character-options.js';
import { encodeGravity } from '../host/encoding/dynamic.js';
import { encodeAddJoint } from '../host/encoding/joint.js';
import { checkChoice, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkBytes, checkId, checkInteger, isBuiltIn, wrongType } from '../host/encoding/values.js';
import { instantiateCore } from '../host/instance.js';
import { pruneCommand } from '../host/library.js';
import { Link } from '../host/link.js';
import { readEvents } from '../host/records/events.js';
import { findRecord, highestId, idsOf, type Noun } from '../host/records/memory.js';
import { fillPoses } from '../host/records/pose-arrays.js';
import { gravityOf } from '../host/records/props.js';
import { Queries } from '../host/records/queries.js';
import { startRecording } from '../replay/recorder.js';
import type { Recorder, RecordOptions } from '../replay/types.js';
import { restoreSnapshot, saveSnapshot } from '../storage/snapshot.js';
import { openWorld, readWorldFile, serializeWorld } from '../storage/stored-world.js';
import type {
  CastHit,
  CharacterOptions,
  ConvexShape,
  Overlaps,
  VectorLike,
  WorldEvent,
  WorldOptions,
} from '../types.js';
import { Accumulator } from './advance.js';
import type { BodyOptions } from './body.js';
import { Body } from './body.js';
import { Character } from './character.js';
import { cannotReplaceData, viewData } from './data.js';
import { Handles } from './handle.js';
import { Joint, type JointOptions } from './joint.js';
import type { Advance, InputArrays, PoseArrays } from './loop-types.js';
import type { CastOptions, OverlapOptions, ShapeCastOptions } from './query-types.js';
import { findObject } from './references.js';

/** No object has the id 0. It stands for none, in a field of `data` and as a player's `character`. */
const checkIdOrZero = (id: number): number => (id === 0 ? id : checkId(id));

/** Bodies and characters, stepped together. Make one with `create_world` or `load_world`. */
export class World<Data extends GameData = GameData> {
  readonly #link: Link;
  readonly #bodies: Handles<Body<Data>>;
  readonly #characters: Handles<Character<Data>>;
  readonly #joints: Handles<Joint>;
  readonly #queries: Queries;
  readonly #accumulator: Accumulator;
  readonly #inputs: InputQueue;
  readonly #holder: Holder;
  #data: DataValues | undefined;

  /** @internal */
  constructor(link: Link) {
    this.#link = link;
    this.#bodies = new Handles(link.registry.body, (identity) => new Body(link, this.#bodies, identity));
    this.#characters = new Handles(
      link.registry.character,
      (identity) => new Character(link, this.#bodies, this.#characters, identity),
    );
    this.#joints = new Handles(link.registry.joint, (identity) => new Joint(link, identity));
    this.#queries = new Queries(link, (handle, index) => this.#recordOf(handle, index));
    this.#accumulator = new Accumulator(link.tickRate);
    this.#inputs = new InputQueue(link);
    this.#holder = worldHolder(link);
  }

  /** @internal */
  static linkOf(value: unknown): Link {
    if (typeof value !== 'object' || value === null || !(#link in value)) throw wrongType('world', 'a World', value);
    return value.#link;
  }

  /** The steps taken so far. */
  get tick(): number {
    return this.#link.tick;
  }

  /** Steps a second, as given to `create_world`. */
  get tick_rate(): number {
    return this.#link.tickRate;
  }

  /** The axis that points up, as given to `create_world`. */
  get up(): 'z' | 'y' {
    return this.#link.isYUp ? 'y' : 'z';
  }

  /** What props fall by, in m/s², as given to `create_world`. */
  get gravity(): number {
    return gravityOf(this.#link);
  }

  /** The values of the fields that `create_world` declared under `data.world`. */
  get data(): Data['world'] {
    this.#holder.find();
    this.#data ??= viewData(this.#holder, 'world');
    return this.#data;
  }

  /** @internal */
  set data(_: never) {
    throw cannotReplaceData('world');
  }

  /** The next number of the sequence that `seed` began, from 0 up to but not including 1. A restore rewinds it. */
  random(): number {
    return drawRandom(this.#link);
  }

  add_body(options: BodyOptions<Data>): Body<Data> {
    return this.#bodies.get(this.#add('body', encodeAddBody(this.#link, options, Body.idIn), options.data));
  }

  add_character(options: CharacterOptions<Data> = {}): Character<Data> {
    return this.#characters.get(this.#add('character', encodeAddCharacter(options, this.#link.isYUp), options.data));
  }

  /** Anchors and axes are in the world, with the bodies as they are now. */
  add_joint(options: JointOptions): Joint {
    const link = this.#link;
    link.flush();
    const [command, id] = encodeAddJoint(options, {
      isYUp: link.isYUp,
      idOf: (body, name) => Body.idIn(link, body, name),
    });
    link.submit(command, { noun: 'joint', id });
    return this.#joints.get(id || highestId(link, 'joint'));
  }

  /** `undefined` if there is none with that id. */
  get_joint(id: number): Joint | undefined {
    return findRecord(this.#link, 'joint', checkIdOrZero(id)) ? this.#joints.get(id) : undefined;
  }

  /** In order of id. */
  get_joints(): Joint[] {
    return idsOf(this.#link, 'joint').map((id) => this.#joints.get(id));
  }

  /** `undefined` if there is none with that id. */
  get_body(id: number): Body<Data> | undefined {
    return findRecord(this.#link, 'body', checkIdOrZero(id)) ? this.#bodies.get(id) : undefined;
  }

  /** `undefined` if there is none with that id. */
  get_character(id: number): Character<Data> | undefined {
    return findRecord(this.#link, 'character', checkIdOrZero(id)) ? this.#characters.get(id) : undefined;
  }

  /** In order of id. */
  get_bodies(): Body<Data>[] {
    return idsOf(this.#link, 'body').map((id) => this.#bodies.get(id));
  }

  /** In order of id. */
  get_characters(): Character<Data>[] {
    return idsOf(this.#link, 'character').map((id) => this.#characters.get(id));
  }

  /** Runs one tick, and returns its events: those of bodies, then each character's by id, as they happened. */
  step(): WorldEvent[] {
    return readEvents(this.#link, this.#link.step());
  }

  /**
   * Lets `seconds` of real time pass, and takes the steps that they add up to: at most a quarter of a second's worth.
   * `before_tick` is called ahead of each with the world's `tick`. It may do anything but `advance`.
   */
  advance(seconds: number, before_tick?: (tick: number) => void): Advance {
    this.#link.flush();
    return this.#accumulator.advance(this, seconds, before_tick);
  }

  /** `set_move` and `jump` for many characters at once. If any element is refused, none is applied. */
  set_inputs(inputs: InputArrays): void {
    this.#inputs.queue(inputs);
  }

  /**
   * Fills the arrays given with every character's present pose, or its render pose at `alpha`, and returns how many
   * characters there are. An array that is too short is refused; `{}` only counts.
   */
  get_character_poses(out: PoseArrays, alpha?: number): number {
    return fillPoses(this.#link, 'character', out, alpha);
  }

  /** As `get_character_poses`, for every body. */
  get_body_poses(out: PoseArrays, alpha?: number): number {
    return fillPoses(this.#link, 'body', out, alpha);
  }

  /**
   * The first thing along a ray, or `undefined` if there is none. `direction` may have any length but zero. A ray
   * that starts inside a solid hits it at distance 0.
   */
  raycast(origin: VectorLike, direction: VectorLike, options?: CastOptions): CastHit | undefined {
    return this.#queries.cast('raycast', origin, direction, 0, options);
  }

  /** As `raycast`, for a sphere of `radius` metres whose centre starts at `origin`. It passes what it only touches. */
  sphere_cast(origin: VectorLike, direction: VectorLike, radius: number, options?: CastOptions): CastHit | undefined {
    return this.#queries.cast('sphere_cast', origin, direction, radius, options);
  }

  /** As `sphere_cast`, for any convex shape whose origin starts at `position`. It keeps its `rotation` on the way. */
  shape_cast(
    shape: ConvexShape,
    position: VectorLike,
    direction: VectorLike,
    options?: ShapeCastOptions,
  ): CastHit | undefined {
    return this.#queries.castShape(shape, position, direction, options);
  }

  /** The ids of all that reaches into a convex shape whose origin is at `position`. Touching does not count. */
  overlap(shape: ConvexShape, position: VectorLike, options?: OverlapOptions): Overlaps {
    return this.#queries.overlap(shape, position, options);
  }

  /** Sixteen hex digits over everything that shapes the future. */
  hash(): string {
    return this.#link.hash();
  }

  /** The changing state, for `restore`. It is written over `into` if it fits there; use the array returned. */
  save(into?: Uint8Array): Uint8Array {
    if (into !== undefined && !(into instanceof Uint8Array) && !isBuiltIn(into, 'Uint8Array'))
      throw wrongType('into', 'a Uint8Array', into);
    return saveSnapshot(this.#link, into);
  }

  /** Goes back, or forward, to what `save` gave, in this world or one with the same options and geometry. */
  restore(bytes: Uint8Array | ArrayBuffer): void {
    restoreSnapshot(this.#link, checkBytes(bytes, 'bytes'));
  }

  /** The whole world, geometry included, for `load_world`. */
  serialize(): Uint8Array {
    return serializeWorld(this.#link);
  }

  /** Starts a replay from the world as it is now. */
  record(options: RecordOptions = {}): Recorder {
    return startRecording(this.#link, options);
  }

  /** Frees at once the geometry that no body has, and gives up the snapshots that name it. No game has to call it. */
  prune_geometry(): void {
    this.#link.submit(pruneCommand());
  }

  /** Lets go of the world's memory now, not when the last handle is collected. Any other call then throws. */
  dispose(): void {
    this.#link.dispose();
  }

  #add(noun: Noun, [command, id]: [Uint8Array, number], data: unknown): number {
    const writeData = data === undefined ? undefined : prepareData(this.#link, noun, data);
    this.#link.library.submitShape(() => this.#link.submit(command, { noun, id }));
    const added = id || highestId(this.#link, noun);
    writeData?.(added);
    return added;
  }

  #recordOf(value: unknown, index: number): number {
    const object = findObject(this, this.#link, value, `ignore[${index}]`);
    return findRecord(this.#link, object instanceof Body ? 'body' : 'character', object.id);
  }
}

/** @internal */
export const WORLD_OPTIONS: readonly string[] = ['tick_rate', 'up', 'data', 'seed', 'gravity'];

/** An empty world. */
export function create_world<const Declaration extends DataDeclaration>(
  options: WorldOptions<Declaration> & { data: Declaration },
): Promise<World<DataOf<Declaration>>>;
export function create_world(options?: WorldOptions): Promise<World>;
export async function create_world(options: WorldOptions = {}): Promise<World> {
  const given = checkOptions(options, 'create_world', WORLD_OPTIONS);
  const tickRate = checkInteger(
    orDefault(given.tick_rate, DEFAULT_TICK_RATE),
    'tick_rate',
    MIN_TICK_RATE,
    MAX_TICK_RATE,
  );
  const isYUp = checkChoice(orDefault(given.up, 'z'), 'up', { z: false, y: true });
  const declaration = encodeDeclaration(given.data, given.seed);
  const gravity = encodeGravity(given.gravity);
  const link = new Link(await instantiateCore(), tickRate, isYUp);
  link.submitUnheard(declaration);
  link.submitUnheard(gravity);
  return new World(link);
}

/** A new world from what `World.serialize` gave, in this release or an earlier one. The file has the declaration of its data. */
export async function load_world<Data extends GameData = GameData>(
  bytes: Uint8Array | ArrayBuffer,
): Promise<World<Data>> {
  return new World(await openWorld(readWorldFile(checkBytes(bytes, 'bytes'))));
}
