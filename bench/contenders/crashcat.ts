import {
  addBroadphaseLayer,
  addObjectLayer,
  box,
  capsule,
  createWorld,
  createWorldSettings,
  filter,
  type KCC,
  kcc,
  MotionType,
  type RigidBody,
  registerShapes,
  rigidBody,
  triangleMesh,
  updateWorld,
  type World,
} from 'crashcat';
import type { Contender, Simulation } from '../contender.js';
import { CHARACTER, type Scene, TICK_SECONDS, type Triple } from '../scene.js';
import { INPUT_STRIDE, POSE_STRIDE } from '../tape.js';
import { DEFAULT_CONTACT_DISTANCE, describeTuning, PADDING, type Tuning } from './tuning.js';

const FALL_PER_TICK = CHARACTER.gravity * TICK_SECONDS;
const GRAVITY: Triple = [0, 0, -CHARACTER.gravity];

registerShapes([box.def, capsule.def, triangleMesh.def]);

function buildLevel(scene: Scene): { world: World; decks: RigidBody[]; innerLayer: number } {
  const settings = createWorldSettings();
  settings.gravity = GRAVITY;
  const staticLayer = addObjectLayer(settings, addBroadphaseLayer(settings));
  const deckLayer = addObjectLayer(settings, addBroadphaseLayer(settings));
  const innerLayer = scene.isCrowd ? addObjectLayer(settings, addBroadphaseLayer(settings)) : deckLayer;
  const world = createWorld(settings);
  const decks = scene.decks.map((deck) => {
    const [x, y, z, ...quaternion] = deck.poseAt(0);
    return rigidBody.create(world, {
      shape: box.create({ halfExtents: deck.halfExtents }),
      position: [x, y, z],
      quaternion,
      motionType: MotionType.KINEMATIC,
      objectLayer: deckLayer,
      allowSleeping: false,
    });
  });
  if (scene.mesh) {
    const shape = triangleMesh.create({ positions: [...scene.mesh.vertices], indices: [...scene.mesh.indices] });
    rigidBody.create(world, { shape, motionType: MotionType.STATIC, objectLayer: staticLayer });
  }
  return { world, decks, innerLayer };
}

function addCharacters(world: World, scene: Scene, tuning: Tuning, objectLayer: number): KCC[] {
  const shape = capsule.create({ halfHeightOfCylinder: CHARACTER.halfHeight, radius: CHARACTER.radius });
  return scene.walkers.map(({ start }) => {
    const settings: kcc.KCCSettings = {
      shape,
      up: [0, 0, 1],
      maxSlopeAngle: CHARACTER.maxSlope,
      characterPadding: PADDING,
      predictiveContactDistance: tuning.contactDistance ?? DEFAULT_CONTACT_DISTANCE,
      backFaceMode: tuning.ignoreBackFaces ? kcc.BackFaceMode.IGNORE : kcc.BackFaceMode.COLLIDE,
      // Only the lower cap can stand on something. The plane is in the capsule's space, whose axis is Y.
      supportingVolumePlane: [0, 1, 0, CHARACTER.halfHeight],
      innerRigidBody: tuning.blocking === 'bodies' ? { shape, objectLayer } : undefined,
    };
    const character = kcc.create(settings, [...start], [Math.SQRT1_2, 0, 0, Math.SQRT1_2]);
    kcc.add(world, character);
    return character;
  });
}

function simulate(scene: Scene, tuning: Tuning): Simulation {
  const { world, decks, innerLayer } = buildLevel(scene);
  const characters = addCharacters(world, scene, tuning, innerLayer);
  const everything = filter.forWorld(world);
  const settings = kcc.createDefaultUpdateSettings();
  settings.stickToFloorStepDown = [0, 0, -CHARACTER.snapDistance];
  settings.walkStairsStepUp = [0, 0, CHARACTER.stepHeight];

  const position: RigidBody['position'] = [0, 0, 0];
  const rotation: RigidBody['quaternion'] = [0, 0, 0, 1];
  const restingSpeed = tuning.restWithoutGravity ? 0 : -FALL_PER_TICK;

  function readPose(poses: Float64Array, deck: number): void {
    const at = deck * POSE_STRIDE;
    for (let axis = 0; axis < 3; axis++) position[axis] = poses[at + axis];
    for (let part = 0; part < 4; part++) rotation[part] = poses[at + 3 + part];
  }

  function steer(character: KCC, inputs: Float64Array, at: number): void {
    const { linearVelocity, ground } = character;
    if (ground.state === kcc.GroundState.ON_GROUND) {
      if (decks.length > 0) kcc.updateGroundVelocity(world, character);
      const rise = inputs[at + 2] === 0 ? restingSpeed : CHARACTER.jumpSpeed - FALL_PER_TICK;
      linearVelocity[0] = ground.velocity[0] + inputs[at];
      linearVelocity[1] = ground.velocity[1] + inputs[at + 1];
      linearVelocity[2] = ground.velocity[2] + rise;
    } else {
      linearVelocity[2] -= FALL_PER_TICK;
    }
  }

  return {
    // Characters move between the decks getting their velocities and the decks moving, as with Jolt.
    step({ poses, inputs }) {
      for (let index = 0; index < decks.length; index++) {
        readPose(poses, index);
        rigidBody.moveKinematic(decks[index], position, rotation, TICK_SECONDS);
      }
      for (let index = 0; index < characters.length; index++) {
        steer(characters[index], inputs, index * INPUT_STRIDE);
        kcc.update(world, characters[index], TICK_SECONDS, GRAVITY, settings, undefined, everything);
      }
      if (!tuning.skipWorldStep) return updateWorld(world, undefined, TICK_SECONDS);
      for (let index = 0; index < decks.length; index++) {
        readPose(poses, index);
        rigidBody.setTransform(world, decks[index], position, rotation, false);
      }
    },
    positionOf(walker) {
      const [x, y, z] = characters[walker].position;
      return [x, y, z + PADDING];
    },
    isGrounded: (walker) => characters[walker].ground.state === kcc.GroundState.ON_GROUND,
    dispose() {},
  };
}

/** crashcat's kinematic character controller. */
export function crashcat(tuning: Tuning): Contender {
  return {
    name: 'crashcat',
    setup: describeTuning(tuning).join(', ') || 'defaults',
    build: async (scene) => simulate(scene, tuning),
  };
}
