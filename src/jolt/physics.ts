import { SurefootError } from '../error.js';
import { wrongType } from '../host/encoding/values.js';
import type { Rotation, Vector } from '../types.js';
import type { Jolt, Module } from './module.js';

/** A `BodyID` is one word: a slot of the body table in these bits, and above them a count of the slot's uses. */
const SLOT_MASK = 0x7f_ffff;

export const slotOf = (joltId: number): number => joltId & SLOT_MASK;
/** Only the low 8 bits of `use` count. */
export const idInSlot = (slot: number, use: number): number => slot + (use & 0xff) * (SLOT_MASK + 1);
export const bySlot = (first: number, second: number): number => slotOf(first) - slotOf(second) || first - second;

export function checkModule(jolt: unknown, runtime: unknown): [Module, Jolt.JoltInterface] {
  const module = jolt as Module | null | undefined;
  if (typeof module?.JoltInterface !== 'function')
    throw wrongType('Jolt', 'the started module, which `await initJolt()` gives', jolt);
  if (!(runtime instanceof module.JoltInterface))
    throw wrongType('jolt_interface', 'a JoltInterface of the same Jolt module', runtime);
  return [module, runtime];
}

/**
 * The way into one Jolt world. Bodies are known by the number of their id: Jolt gives a new body the wrapper
 * and the address of a destroyed one, so neither can be kept.
 */
export class Physics {
  readonly jolt: Module;
  readonly runtime: Jolt.JoltInterface;
  /** This and `bodies` are wrappers of the adapter's own, so that its calls are not watched as the game's are. */
  readonly system: Jolt.PhysicsSystem;
  readonly bodies: Jolt.BodyInterface;
  readonly scratchPosition: Jolt.RVec3;
  readonly scratchRotation: Jolt.Quat;
  private readonly table: Jolt.BodyLockInterface;
  private readonly owned: object[] = [];
  private readonly scratchId: Jolt.BodyID;
  private readonly scratchIdWord: number;
  private readonly scratchIds: Jolt.BodyIDVector;
  private readonly scratchVectors: readonly Jolt.Vec3[];

  constructor(jolt: Module, runtime: Jolt.JoltInterface) {
    this.jolt = jolt;
    this.runtime = runtime;
    this.system = Object.assign(Object.create(jolt.PhysicsSystem.prototype), runtime.GetPhysicsSystem());
    this.bodies = Object.assign(Object.create(jolt.BodyInterface.prototype), this.system.GetBodyInterfaceNoLock());
    this.table = this.system.GetBodyLockInterfaceNoLock();
    this.scratchId = this.own(new jolt.BodyID());
    this.scratchIdWord = jolt.getPointer(this.scratchId) >>> 2;
    this.scratchIds = this.own(new jolt.BodyIDVector());
    this.scratchPosition = this.own(new jolt.RVec3());
    this.scratchRotation = this.own(new jolt.Quat());
    this.scratchVectors = [this.own(new jolt.Vec3()), this.own(new jolt.Vec3())];
  }

  // Each of these four is an argument for one call to Jolt.

  id(joltId: number): Jolt.BodyID {
    this.jolt.HEAPU32[this.scratchIdWord] = joltId;
    return this.scratchId;
  }

  position({ x, y, z }: Vector): Jolt.RVec3 {
    this.scratchPosition.Set(x, y, z);
    return this.scratchPosition;
  }

  rotation({ x, y, z, w }: Rotation): Jolt.Quat {
    this.scratchRotation.Set(x, y, z, w);
    return this.scratchRotation;
  }

  /** A call that takes two vectors needs both slots. */
  vector({ x, y, z }: Vector, slot: 0 | 1 = 0): Jolt.Vec3 {
    this.scratchVectors[slot].Set(x, y, z);
    return this.scratchVectors[slot];
  }

  /** Jolt's null is a wrapper around address zero. */
  orNone(body: Jolt.Body): Jolt.Body | undefined {
    return this.jolt.getPointer(body) === 0 ? undefined : body;
  }

  find(joltId: number): Jolt.Body | undefined {
    return this.orNone(this.table.TryGetBody(this.id(joltId)));
  }

  /** Takes a body out of Jolt, if it is there. */
  destroy(joltId: number): void {
    const body = this.find(joltId);
    if (body?.IsInBroadPhase()) this.bodies.RemoveBody(this.id(joltId));
    if (body) this.bodies.DestroyBody(this.id(joltId));
  }

  /** The slots that no body has now, from the highest down, where a game's own ids are least likely to come. */
  *freeSlots(): Generator<number, undefined> {
    const taken = new Set(this.allIds().map(slotOf));
    for (let slot = this.system.GetMaxBodies() - 1; slot >= 0; slot--) if (!taken.has(slot)) yield slot;
  }

  /** The id of a user's `Body` or `BodyID`, or `undefined` for anything else. A `Body` must still exist. */
  idOf(value: unknown): number | undefined {
    const { jolt } = this;
    if (value instanceof jolt.BodyID) return value.GetIndexAndSequenceNumber() >>> 0;
    if (!(value instanceof jolt.Body)) return undefined;
    const joltId = this.orNone(value)?.GetID().GetIndexAndSequenceNumber();
    if (joltId !== undefined && this.find(joltId) === value) return joltId;
    throw new SurefootError('stale_handle', 'The Jolt body has been destroyed, or belongs to another JoltInterface.');
  }

  /** Every body, added or not, in order of slot. */
  allIds(): Uint32Array {
    this.system.GetBodies(this.scratchIds);
    return this.copyIds();
  }

  /** In order of id, since Jolt's own order may differ from run to run. */
  activeIds(): Uint32Array {
    this.system.GetActiveBodies(this.jolt.EBodyType_RigidBody, this.scratchIds);
    return this.copyIds().sort();
  }

  dispose(): void {
    for (const object of this.owned.splice(0)) this.jolt.destroy(object);
  }

  private own<Owned extends object>(object: Owned): Owned {
    this.owned.push(object);
    return object;
  }

  private copyIds(): Uint32Array {
    const count = this.scratchIds.size();
    const start = count === 0 ? 0 : this.jolt.getPointer(this.scratchIds.at(0)) >>> 2;
    return this.jolt.HEAPU32.slice(start, start + count);
  }
}
