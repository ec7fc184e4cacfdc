import type { Contender, Simulation } from '../contender.js';
import { CHARACTER, type Scene, TICK_SECONDS } from '../scene.js';
import { INPUT_STRIDE } from '../tape.js';
import { type Jolt, type JoltBuild, type JoltModule, loadJolt } from './jolt-module.js';
import { CHARACTER_LAYER, GHOST_LAYER, INNER_LAYER, JoltWorld, setPose } from './jolt-world.js';
import { DEFAULT_CONTACT_DISTANCE, describeTuning, listOf, PADDING, type Tuning } from './tuning.js';

const FALL_PER_TICK = CHARACTER.gravity * TICK_SECONDS;

function addCharacters(jolt: JoltModule, world: JoltWorld, scene: Scene, tuning: Tuning): Jolt.CharacterVirtual[] {
  const settings = world.own(new jolt.CharacterVirtualSettings());
  settings.mShape = new jolt.CapsuleShape(CHARACTER.halfHeight, CHARACTER.radius);
  settings.mUp = world.vector(0, 0, 1);
  settings.mMaxSlopeAngle = CHARACTER.maxSlope;
  settings.mCharacterPadding = PADDING;
  settings.mPredictiveContactDistance = tuning.contactDistance ?? DEFAULT_CONTACT_DISTANCE;
  if (tuning.ignoreBackFaces) settings.mBackFaceMode = jolt.EBackFaceMode_IgnoreBackFaces;
  if (tuning.innerBodies || tuning.blocking === 'bodies') {
    settings.mInnerBodyShape = settings.mShape;
    settings.mInnerBodyLayer = tuning.innerBodies ? GHOST_LAYER : INNER_LAYER;
  }
  // Only the lower cap can stand on something. The plane is in the capsule's space, whose axis is Y.
  settings.mSupportingVolume = world.own(new jolt.Plane(world.vector(0, 1, 0), CHARACTER.halfHeight));
  const upright = world.own(new jolt.Quat(Math.SQRT1_2, 0, 0, Math.SQRT1_2));
  const characters = scene.walkers.map(({ start }) =>
    world.own(new jolt.CharacterVirtual(settings, world.own(new jolt.RVec3(...start)), upright, world.system)),
  );
  const lists: Jolt.CharacterVsCharacterCollisionSimple[] = [];
  for (const [index, character] of characters.entries()) {
    const list = listOf(scene, tuning, index);
    if (list === undefined) continue;
    lists[list] ??= world.own(new jolt.CharacterVsCharacterCollisionSimple());
    lists[list].Add(character);
    character.SetCharacterVsCharacterCollision(lists[list]);
  }
  return characters;
}

/** Returns the function that moves one character for one tick. */
function characterMover(jolt: JoltModule, world: JoltWorld): (character: Jolt.CharacterVirtual) => void {
  const { runtime } = world;
  const settings = world.own(new jolt.ExtendedUpdateSettings());
  settings.mStickToFloorStepDown = world.vector(0, 0, -CHARACTER.snapDistance);
  settings.mWalkStairsStepUp = world.vector(0, 0, CHARACTER.stepHeight);
  const gravity = world.vector(0, 0, -CHARACTER.gravity);
  const trees = world.own(
    new jolt.DefaultBroadPhaseLayerFilter(runtime.GetObjectVsBroadPhaseLayerFilter(), CHARACTER_LAYER),
  );
  const layers = world.own(new jolt.DefaultObjectLayerFilter(runtime.GetObjectLayerPairFilter(), CHARACTER_LAYER));
  const bodies = world.own(new jolt.BodyFilter());
  const shapes = world.own(new jolt.ShapeFilter());
  const allocator = runtime.GetTempAllocator();
  return (character) =>
    character.ExtendedUpdate(TICK_SECONDS, gravity, settings, trees, layers, bodies, shapes, allocator);
}

interface JoltSimulation extends Simulation {
  world: JoltWorld;
  characters: Jolt.CharacterVirtual[];
}

export function simulate(jolt: JoltModule, scene: Scene, tuning: Tuning): JoltSimulation {
  const isBlocking = tuning.blocking === 'bodies';
  const bodyCount = scene.decks.length + 1 + (tuning.innerBodies || isBlocking ? scene.walkers.length : 0);
  const world = new JoltWorld(jolt, bodyCount, undefined, false, isBlocking);
  const decks = scene.decks.map((deck) => world.addDeck(deck));
  const deckIds = decks.map((deck) => deck.GetID());
  if (scene.mesh) world.addMesh(scene.mesh);
  const characters = addCharacters(jolt, world, scene, tuning);
  world.system.OptimizeBroadPhase();
  const moveDecks = world.deckMover(decks);
  const move = characterMover(jolt, world);

  const position = world.own(new jolt.RVec3());
  const rotation = world.own(new jolt.Quat());
  const velocity = world.vector(0, 0, 0);
  const onGround = jolt.EGroundState_OnGround;
  const restingSpeed = tuning.restWithoutGravity ? 0 : -FALL_PER_TICK;

  function steer(character: Jolt.CharacterVirtual, inputs: Float64Array, at: number): void {
    if (character.GetGroundState() === onGround) {
      if (decks.length > 0) character.UpdateGroundVelocity();
      const ground = character.GetGroundVelocity();
      const rise = inputs[at + 2] === 0 ? restingSpeed : CHARACTER.jumpSpeed - FALL_PER_TICK;
      velocity.Set(ground.GetX() + inputs[at], ground.GetY() + inputs[at + 1], ground.GetZ() + rise);
    } else {
      const flight = character.GetLinearVelocity();
      velocity.Set(flight.GetX(), flight.GetY(), flight.GetZ() - FALL_PER_TICK);
    }
    character.SetLinearVelocity(velocity);
  }

  return {
    world,
    characters,
    // Characters move between the decks getting their velocities and the decks moving, as in Jolt's sample.
    step({ poses, inputs }) {
      moveDecks(poses);
      for (let index = 0; index < characters.length; index++) {
        steer(characters[index], inputs, index * INPUT_STRIDE);
        move(characters[index]);
      }
      if (!tuning.skipWorldStep) return world.runtime.Step(TICK_SECONDS, 1);
      for (let index = 0; index < decks.length; index++) {
        setPose(position, rotation, poses, index);
        world.bodies.SetPositionAndRotation(deckIds[index], position, rotation, jolt.EActivation_DontActivate);
      }
    },
    positionOf(walker) {
      const center = characters[walker].GetPosition();
      return [center.GetX(), center.GetY(), center.GetZ() + PADDING];
    },
    isGrounded: (walker) => characters[walker].GetGroundState() === onGround,
    dispose: () => world.dispose(),
  };
}

/** Jolt's CharacterVirtual. */
export function jolt(build: JoltBuild, tuning: Tuning): Contender {
  return {
    name: 'Jolt',
    setup: [build === 'simd' ? 'SIMD build' : 'default build', ...describeTuning(tuning)].join(', '),
    build: async (scene) => simulate(await loadJolt(build), scene, tuning),
  };
}
