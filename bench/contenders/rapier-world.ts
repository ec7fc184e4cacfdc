import type * as Rapier from '@dimforge/rapier3d-compat';
import { CHARACTER, type Scene, TICK_SECONDS } from '../scene.js';
import { PADDING, type Tuning } from './tuning.js';

export type { Rapier };
export type RapierModule = typeof Rapier;

const ENTRIES = { plain: '@dimforge/rapier3d-compat', simd: '@dimforge/rapier3d-simd-compat' } as const;

export type RapierBuild = keyof typeof ENTRIES;

/** The upper half says what a collider is, and the lower what it meets. Characters meet only the level. */
const LEVEL_GROUPS = (1 << 16) | 2;
export const CHARACTER_GROUPS: number = (2 << 16) | 1;
/** The same for characters that also meet each other. */
export const CROWD_GROUPS: number = CHARACTER_GROUPS | 2;
/** Metres of tread that a step needs on top. */
const NARROWEST_STEP = 0.1;

const modules = new Map<RapierBuild, RapierModule>();

/** Each build is started once, so that new worlds run on code that is already optimised. */
export async function loadRapier(build: RapierBuild): Promise<RapierModule> {
  let module = modules.get(build);
  if (!module) {
    const entry: { default: RapierModule } = await import(ENTRIES[build]);
    module = entry.default;
    await module.init();
    modules.set(build, module);
  }
  return module;
}

interface RapierLevel {
  world: Rapier.World;
  /** Each has its index as its `userData`. */
  decks: Rapier.RigidBody[];
  /** One for each character, or one for all. */
  capsules: Rapier.Collider[];
}

export function buildLevel(rapier: RapierModule, scene: Scene, tuning: Tuning): RapierLevel {
  const { ColliderDesc, RigidBodyDesc } = rapier;
  const world = new rapier.World({ x: 0, y: 0, z: -CHARACTER.gravity });
  world.timestep = TICK_SECONDS;
  const decks = scene.decks.map((deck, index) => {
    const pose = deck.poseAt(0);
    const [x, y, z, w] = pose.slice(3);
    const description = tuning.carryInScript ? RigidBodyDesc.fixed() : RigidBodyDesc.kinematicPositionBased();
    description.setTranslation(pose[0], pose[1], pose[2]).setRotation({ x, y, z, w }).setUserData(index);
    const body = world.createRigidBody(description);
    world.createCollider(ColliderDesc.cuboid(...deck.halfExtents).setCollisionGroups(LEVEL_GROUPS), body);
    return body;
  });
  if (scene.mesh) {
    const flags = tuning.fixInternalEdges ? rapier.TriMeshFlags.FIX_INTERNAL_EDGES : undefined;
    const { vertices, indices } = scene.mesh;
    world.createCollider(ColliderDesc.trimesh(vertices, indices, flags).setCollisionGroups(LEVEL_GROUPS));
  }
  const capsule = ColliderDesc.capsule(CHARACTER.halfHeight, CHARACTER.radius)
    .setRotation({ x: Math.SQRT1_2, y: 0, z: 0, w: Math.SQRT1_2 })
    .setCollisionGroups(tuning.blocking ? CROWD_GROUPS : CHARACTER_GROUPS)
    .setEnabled(!tuning.shareCapsule);
  const owners = tuning.shareCapsule ? scene.walkers.slice(0, 1) : scene.walkers;
  const capsules = owners.map(({ start }) => world.createCollider(capsule.setTranslation(...start)));
  // Colliders enter the broad phase in a step.
  world.step();
  return { world, decks, capsules };
}

/** It keeps nothing from one move to the next, so one serves all characters. */
export function createController(world: Rapier.World): Rapier.KinematicCharacterController {
  const controller = world.createCharacterController(PADDING);
  controller.setUp({ x: 0, y: 0, z: 1 });
  controller.setMaxSlopeClimbAngle(CHARACTER.maxSlope);
  controller.setMinSlopeSlideAngle(CHARACTER.maxSlope);
  controller.enableSnapToGround(CHARACTER.snapDistance);
  controller.enableAutostep(CHARACTER.stepHeight, NARROWEST_STEP, false);
  return controller;
}
