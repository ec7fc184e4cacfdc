import type { Jolt, Module } from './module.js';

// Jolt has no callback for a body that is added, removed, moved or re-shaped, and asking each of 10,000 bodies
// would take milliseconds a tick. A game does all of that through a `BodyInterface`, so the methods of those
// two objects are wrapped, and unwrapped again when the last watcher goes. No class is touched.

/** Bits, so that the changes of one tick add up. */
export const Change = { Touched: 1, Moved: 2, Reshaped: 4, Destroyed: 8 } as const;

export type Watcher = (joltId: number, change: number) => void;

/** Where a method has its ids: its first argument, an array there with a count after it, or its result. */
type Place = 'first' | 'array' | 'result';
type Method = (this: unknown, ...values: unknown[]) => unknown;

const WATCHED: readonly (readonly [change: number, place: Place, methods: readonly (keyof Jolt.BodyInterface)[]])[] = [
  [Change.Touched, 'first', ['AddBody', 'RemoveBody', 'SetObjectLayer', 'SetMotionType', 'SetIsSensor', 'SetUserData']],
  [Change.Touched, 'array', ['AddBodiesFinalize', 'RemoveBodies']],
  [Change.Touched, 'result', ['CreateAndAddBody', 'CreateAndAddSoftBody']],
  [Change.Moved, 'first', ['SetPosition', 'SetRotation', 'SetPositionRotationAndVelocity']],
  [Change.Moved, 'first', ['SetPositionAndRotation', 'SetPositionAndRotationWhenChanged']],
  [Change.Reshaped, 'first', ['SetShape', 'NotifyShapeChanged']],
  [Change.Destroyed, 'first', ['DestroyBody', 'UnassignBodyID']],
  [Change.Destroyed, 'array', ['DestroyBodies', 'UnassignBodyIDs']],
];

const watchersOf = new WeakMap<Jolt.BodyInterface, Set<Watcher>>();

/** The bindings take an address wherever they take a wrapper. */
function readIds(jolt: Module, source: unknown, count: number): number[] {
  const start = (typeof source === 'number' ? source : source ? jolt.getPointer(source) : 0) >>> 2;
  const ids: number[] = [];
  for (let index = 0; index < count && start !== 0; index++) ids.push(jolt.HEAPU32[start + index]);
  return ids;
}

function wrap(jolt: Module, bodies: Jolt.BodyInterface, watchers: ReadonlySet<Watcher>): void {
  for (const [change, place, methods] of WATCHED) {
    for (const name of methods) {
      const original = bodies[name] as Method | undefined;
      if (!original) continue;
      const value: Method = function (...values) {
        // An id may point into the body that the call destroys.
        const given = place === 'result' ? [] : readIds(jolt, values[0], place === 'array' ? Number(values[1]) : 1);
        const result = original.apply(this, values);
        for (const joltId of place === 'result' ? readIds(jolt, result, 1) : given) {
          for (const watcher of watchers) watcher(joltId, change);
        }
        return result;
      };
      Object.defineProperty(bodies, name, { value, configurable: true, writable: true });
    }
  }
}

function unwrap(bodies: Jolt.BodyInterface): void {
  for (const [, , methods] of WATCHED) for (const name of methods) Reflect.deleteProperty(bodies, name);
}

/** Tells the watcher after each call that changes a body. Returns the function that ends that. */
export function watchBodies(jolt: Module, system: Jolt.PhysicsSystem, watcher: Watcher): () => void {
  const interfaces = [system.GetBodyInterface(), system.GetBodyInterfaceNoLock()];
  for (const bodies of interfaces) {
    const watchers = watchersOf.get(bodies) ?? new Set();
    if (watchers.size === 0) wrap(jolt, bodies, watchers);
    watchersOf.set(bodies, watchers.add(watcher));
  }
  return () => {
    for (const bodies of interfaces) {
      const watchers = watchersOf.get(bodies);
      if (watchers?.delete(watcher) && watchers.size === 0) unwrap(bodies);
    }
  };
}
