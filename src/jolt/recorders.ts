import type { Jolt } from './module.js';
import type { Physics } from './physics.js';
import { readStream, writeStream } from './streams.js';

/** Of what is free in Jolt's fixed heap at the first save. The rest is the game's. */
const HEAP_SHARE = 0.25;
/** Bytes: generous guesses, since a recorder does not tell its size. An awake body brings its contacts. */
const RECORDER_BYTES = 4096;
const BODY_BYTES = 256;
const AWAKE_BODY_BYTES = 1024;

/** A state in Jolt's heap. */
interface Resident {
  readonly recorder: Jolt.StateRecorderImpl;
  size: number;
}

/**
 * Jolt's saved states. They stay in Jolt's own heap while that has room, since passing one through JavaScript takes ten
 * times as long. One there is freed when its holder has been collected, or else by `dispose`.
 */
export class Recorders {
  private readonly physics: Physics;
  private readonly byHolder = new WeakMap<object, Resident | Uint8Array>();
  private readonly residents = new Set<Resident>();
  private readonly cleaner = new FinalizationRegistry<Resident>((resident) => this.free(resident));
  /** Bytes that residents may still take. */
  private room: number | undefined;

  constructor(physics: Physics) {
    this.physics = physics;
  }

  save(holder: object): void {
    const { jolt, runtime, system } = this.physics;
    this.room ??= HEAP_SHARE * runtime.sGetFreeMemory();
    const awake = system.GetNumActiveBodies(jolt.EBodyType_RigidBody);
    const size = RECORDER_BYTES + BODY_BYTES * system.GetNumBodies() + AWAKE_BODY_BYTES * awake;
    const former = this.byHolder.get(holder);
    let resident = former instanceof Uint8Array ? undefined : former;
    // A recorder that is cleared keeps its memory.
    const growth = Math.max(size - (resident?.size ?? 0), 0);
    if (growth > this.room) {
      if (resident) this.free(resident);
      this.byHolder.set(
        holder,
        writeStream(jolt, (stream) => system.SaveState(stream)),
      );
      return;
    }
    if (!resident) {
      resident = { recorder: new jolt.StateRecorderImpl(), size: 0 };
      this.byHolder.set(holder, resident);
      this.residents.add(resident);
      this.cleaner.register(holder, resident, resident);
    }
    resident.size += growth;
    this.room -= growth;
    resident.recorder.Clear();
    system.SaveState(resident.recorder);
  }

  /** False if Jolt gave up, part of the way through. */
  restore(holder: object): boolean {
    const state = this.byHolder.get(holder);
    const { jolt, system } = this.physics;
    if (state instanceof Uint8Array) return readStream(jolt, state, (stream) => system.RestoreState(stream));
    state?.recorder.Rewind();
    return state !== undefined && system.RestoreState(state.recorder);
  }

  dispose(): void {
    for (const resident of this.residents) this.free(resident);
  }

  private free(resident: Resident): void {
    if (!this.residents.delete(resident)) return;
    this.cleaner.unregister(resident);
    this.physics.jolt.destroy(resident.recorder);
    this.room = (this.room ?? 0) + resident.size;
  }
}
