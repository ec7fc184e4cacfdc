import type { Module } from './module.js';

type Method = (...values: unknown[]) => unknown;
type Implementation = Record<string, unknown>;

/** The bindings keep each class's objects by address, and call a JavaScript one's own methods. The typings omit this. */
interface Bindings {
  getCache(type: unknown): Record<string, Implementation>;
}

/** The classes through which Jolt calls the game while it steps, or while bodies are added, woken or removed. */
const CLASS_NAMES: readonly (keyof Module)[] = [
  'BodyActivationListenerJS',
  'BroadPhaseLayerInterfaceJS',
  'ContactListenerJS',
  'GroupFilterJS',
  'ObjectLayerPairFilterJS',
  'ObjectVsBroadPhaseLayerFilterJS',
  'PathConstraintPathJS',
  'PhysicsStepListenerJS',
  'SimShapeFilterJS',
  'SoftBodyContactListenerJS',
  'VehicleConstraintCallbacksJS',
  'WheeledVehicleControllerCallbacksJS',
];

/** Those that the game has made of a class, by address. It stays up to date. A custom build may leave classes out. */
export function objectsOf(jolt: Module, className: keyof Module): Record<string, Implementation> {
  return jolt[className] ? (jolt as Module & Bindings).getCache(jolt[className]) : {};
}

/**
 * Keeps what the game's listeners throw from passing through Jolt. It would leave a job unfinished, and Jolt's next
 * `Step` would wait for that for ever.
 */
export class Callbacks {
  private readonly caches: Record<string, Implementation>[];
  private failure: { error: unknown } | undefined;

  constructor(jolt: Module) {
    this.caches = CLASS_NAMES.map((name) => objectsOf(jolt, name));
  }

  /** Runs `work` to its end whatever they throw, and keeps the first error for `rethrow`. */
  shield<Result>(work: () => Result): Result {
    const uncover = this.cover();
    try {
      return work();
    } finally {
      uncover();
    }
  }

  /** The same, until the result is called. */
  cover(): () => void {
    const undos: (() => void)[] = [];
    for (const cache of this.caches) {
      for (const owner of Object.values(cache)) {
        for (const name of Object.keys(owner))
          if (typeof owner[name] === 'function') undos.push(this.wrap(owner, name));
      }
    }
    return () => {
      for (const undo of undos) undo();
    };
  }

  rethrow(): void {
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure.error;
  }

  private wrap(owner: Implementation, name: string): () => void {
    const method = owner[name] as Method;
    const shielded: Method = (...values) => {
      try {
        return method.apply(owner, values);
      } catch (error) {
        this.failure ??= { error };
        // Every result may be zero: a contact is accepted, and a filter says no.
        return 0;
      }
    };
    owner[name] = shielded;
    return () => {
      if (owner[name] === shielded) owner[name] = method;
    };
  }
}
