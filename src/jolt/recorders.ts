import type { Jolt } from './module.js';
import type { Physics } from './physics.js';

/**
 * Jolt's saved states, each in Jolt's own memory: passing one through JavaScript takes ten times as long.
 * One is freed when its holder has been collected, or else by `dispose`.
 */
export class Recorders {
  private readonly physics: Physics;
  private readonly byHolder = new WeakMap<object, Jolt.StateRecorderImpl>();
  private readonly live = new Set<Jolt.StateRecorderImpl>();
  private readonly cleaner = new FinalizationRegistry<Jolt.StateRecorderImpl>((recorder) => this.free(recorder));

  constructor(physics: Physics) {
    this.physics = physics;
  }

  save(holder: object): void {
    let recorder = this.byHolder.get(holder);
    if (!recorder) {
      recorder = new this.physics.jolt.StateRecorderImpl();
      this.byHolder.set(holder, recorder);
      this.live.add(recorder);
      this.cleaner.register(holder, recorder);
    }
    recorder.Clear();
    this.physics.system.SaveState(recorder);
  }

  /** False if Jolt gave up, part of the way through. */
  restore(holder: object): boolean {
    const recorder = this.byHolder.get(holder);
    recorder?.Rewind();
    return recorder !== undefined && this.physics.system.RestoreState(recorder);
  }

  dispose(): void {
    for (const recorder of this.live) this.free(recorder);
  }

  private free(recorder: Jolt.StateRecorderImpl): void {
    if (this.live.delete(recorder)) this.physics.jolt.destroy(recorder);
  }
}
