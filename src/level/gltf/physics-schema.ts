import * as z from 'zod';
import { index, list, numbers } from './schema.js';

// KHR_physics_rigid_bodies with KHR_implicit_shapes, and the OMI_physics extensions. The two families have grown alike,
// so one schema serves both. It takes the forms of their earlier drafts too, which exporters have written.

const vector = numbers.length(3);
const number = z.number().optional();
const size = z.number().min(0).optional();
/** OMI writes -1 for none. */
const reference = z
  .int()
  .min(-1)
  .optional()
  .transform((value) => (value === -1 ? undefined : value));

const sizes = z.object({
  size: vector.optional(),
  radius: size,
  height: size,
  radiusTop: size,
  radiusBottom: size,
  sizeX: size,
  sizeZ: size,
  mesh: reference,
});
const someSizes = sizes.optional();

/** Its sizes are under the name of its type, or in OMI's first draft beside it. */
const shape = sizes.extend({
  type: z.string(),
  box: someSizes,
  sphere: someSizes,
  capsule: someSizes,
  cylinder: someSizes,
  plane: someSizes,
  convex: someSizes,
  trimesh: someSizes,
  mesh: z.union([sizes, reference]).optional(),
  isTrigger: z.boolean().optional(),
  extensions: z
    .object({ KHR_physics_rigid_bodies: z.object({ convexHull: z.boolean().optional() }).optional() })
    .optional(),
});

const geometry = z.object({ shape: reference, mesh: reference, node: reference, convexHull: z.boolean().optional() });
const volume = z.object({
  geometry: geometry.optional(),
  shape: reference,
  nodes: list(index),
  physicsMaterial: reference,
  collisionFilter: reference,
});

const motion = z.object({
  type: z.string().optional(),
  isKinematic: z.boolean().optional(),
  mass: size,
  centerOfMass: vector.optional(),
  inertiaDiagonal: vector.optional(),
  linearVelocity: vector.optional(),
  angularVelocity: vector.optional(),
  gravityFactor: number,
});

const axes = list(index.max(2));
const limit = z.object({
  linearAxes: axes,
  angularAxes: axes,
  min: number,
  max: number,
  lowerLimit: number,
  upperLimit: number,
  stiffness: number,
});
const drive = z.object({
  type: z.enum(['linear', 'angular']),
  mode: z.enum(['force', 'acceleration']).default('force'),
  axis: index.max(2),
  maxForce: size,
  positionTarget: z.number().default(0),
  velocityTarget: z.number().default(0),
  stiffness: z.number().default(0),
  damping: z.number().default(0),
});
const joint = z.object({
  joint: reference,
  connectedNode: reference,
  enableCollision: z.boolean().optional(),
  constraints: list(index),
  nodeA: reference,
  nodeB: reference,
});

/** OMI's first draft has the fields of the motion in the body itself. */
const body = motion.extend({
  motion: motion.optional(),
  collider: volume.optional(),
  trigger: volume.optional(),
  joint: joint.optional(),
});

const systems = z.array(z.string()).optional();
const library = z
  .object({
    shapes: list(shape),
    physicsMaterials: list(
      z.object({
        staticFriction: size,
        dynamicFriction: size,
        restitution: size,
        frictionCombine: z.string().optional(),
        restitutionCombine: z.string().optional(),
      }),
    ),
    collisionFilters: list(
      z.object({ collisionSystems: systems, collideWithSystems: systems, notCollideWithSystems: systems }),
    ),
    physicsJoints: list(z.object({ limits: list(limit), drives: list(drive) })),
    constraints: list(limit),
  })
  .prefault({});

export const PHYSICS = z.object({
  extensions: z
    .object({
      KHR_physics_rigid_bodies: library,
      KHR_implicit_shapes: library,
      KHR_collision_shapes: library,
      OMI_physics_body: library,
      OMI_physics_shape: library,
      OMI_physics_joint: library,
      OMI_physics_gravity: z.object({ gravity: z.number(), direction: vector.default([0, -1, 0]) }).optional(),
    })
    .prefault({}),
  nodes: list(
    z.object({
      extensions: z
        .object({
          KHR_physics_rigid_bodies: body.optional(),
          OMI_physics_body: body.optional(),
          OMI_physics_shape: z.object({ shape: reference }).optional(),
          OMI_physics_joint: joint.optional(),
          OMI_physics_gravity: z.unknown().optional(),
        })
        .optional(),
    }),
  ),
});

export type PhysicsFile = z.output<typeof PHYSICS>;
export type Library = z.output<typeof library>;
export type PhysicsShape = z.output<typeof shape>;
export type PhysicsVolume = z.output<typeof volume>;
export type PhysicsMotion = z.output<typeof motion>;
export type PhysicsJoint = z.output<typeof joint>;
export type PhysicsLimit = z.output<typeof limit>;
export type PhysicsDrive = z.output<typeof drive>;
