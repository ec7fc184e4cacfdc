import { intercept } from './intercept.js';
import type { Jolt, Module } from './module.js';
import type { Physics } from './physics.js';

// Jolt has no callback for a body that is added, removed, moved or re-shaped, and asking each of 10,000 bodies
// would take milliseconds a tick. So the methods that make such changes are wrapped: on the objects where a Jolt
// world has only one or two, and on the class for bodies, ragdolls and shapes.

/** Bits, so that the changes of one tick add up. `Possible` only has the body compared with what is known of it. */
export const Change = { Possible: 0, Touched: 1, Moved: 2, Reshaped: 4, Destroyed: 8 } as const;

type Watcher = (joltId: number, change: number) => void;

/** Where a method has its ids: its first argument, an array there with a count after it, or its result. */
type Place = 'first' | 'array' | 'result';
type Stop = () => void;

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

const BODY_METHODS: readonly (readonly [change: number, method: keyof Jolt.Body])[] = [
  [Change.Touched, 'SetIsSensor'],
  [Change.Touched, 'SetUserData'],
  [Change.Reshaped, 'ApplyBodyCreationSettings'],
  [Change.Possible, 'RestoreState'],
];
const RAGDOLL_METHODS: readonly (keyof Jolt.Ragdoll)[] = ['AddToPhysicsSystem', 'RemoveFromPhysicsSystem', 'SetPose'];
const COMPOUND_METHODS: readonly (keyof Jolt.MutableCompoundShape)[] = [
  'AddShape',
  'RemoveShape',
  'ModifyShape',
  'ModifyShapes',
  'AdjustCenterOfMass',
];

/** The bindings take an address wherever they take a wrapper. */
function readIds(jolt: Module, source: unknown, count: number): number[] {
  const start = (typeof source === 'number' ? source : source ? jolt.getPointer(source) : 0) >>> 2;
  const ids: number[] = [];
  for (let index = 0; index < count && start !== 0; index++) ids.push(jolt.HEAPU32[start + index]);
  return ids;
}

function watchInterface(jolt: Module, bodies: Jolt.BodyInterface, watcher: Watcher): Stop[] {
  return WATCHED.flatMap(([change, place, methods]) =>
    methods.map((name) =>
      intercept(bodies, name, (_, values) => {
        // An id may point into the body that the call destroys.
        const given = place === 'result' ? [] : readIds(jolt, values[0], place === 'array' ? Number(values[1]) : 1);
        return (result) => {
          for (const joltId of place === 'result' ? readIds(jolt, result, 1) : given) watcher(joltId, change);
        };
      }),
    ),
  );
}

function watchBodyClass(physics: Physics, watcher: Watcher): Stop[] {
  return BODY_METHODS.map(([change, name]) =>
    intercept(physics.jolt.Body.prototype, name, (body) => () => {
      const joltId = body.GetID().GetIndexAndSequenceNumber();
      // Another Jolt world of the module has the same ids.
      if (physics.find(joltId) === body) watcher(joltId, change);
    }),
  );
}

/** A ragdoll does not tell which Jolt world it is in, so its changes are only possible ones. */
function watchRagdollClass(jolt: Module, watcher: Watcher): Stop[] {
  return RAGDOLL_METHODS.map((name) =>
    intercept(jolt.Ragdoll.prototype, name, (ragdoll) => () => {
      for (let index = 0; index < ragdoll.GetBodyCount(); index++)
        watcher(ragdoll.GetBodyID(index).GetIndexAndSequenceNumber(), Change.Possible);
    }),
  );
}

/** A shape does not know its bodies, and the game need not name them for Jolt to see the edit. */
function watchShapeClasses(jolt: Module, onEdit: (shapeAddress: number) => void): Stop[] {
  const observer = (shape: Jolt.Shape) => () => onEdit(jolt.getPointer(shape));
  return [
    intercept(jolt.HeightFieldShape.prototype, 'SetHeights', observer),
    ...COMPOUND_METHODS.map((name) => intercept(jolt.MutableCompoundShape.prototype, name, observer)),
  ];
}

/** Tells of each call of the game's that has changed a body or a shape. Returns the function that ends that. */
export function watchBodies(physics: Physics, watcher: Watcher, onShapeEdit: (shapeAddress: number) => void): Stop {
  const { jolt } = physics;
  const system = physics.runtime.GetPhysicsSystem();
  const stops = [
    ...watchInterface(jolt, system.GetBodyInterface(), watcher),
    ...watchInterface(jolt, system.GetBodyInterfaceNoLock(), watcher),
    ...watchBodyClass(physics, watcher),
    ...watchRagdollClass(jolt, watcher),
    ...watchShapeClasses(jolt, onShapeEdit),
    intercept(system, 'RestoreState', () => () => {
      for (const joltId of physics.allIds()) watcher(joltId, Change.Possible);
    }),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
