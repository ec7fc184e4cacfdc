import { Vector3 } from 'three';
import type { Contender, Simulation } from '../contender.js';
import { CHARACTER, type Scene, TICK_RATE, TICK_SECONDS } from '../scene.js';
import { INPUT_STRIDE, POSE_STRIDE } from '../tape.js';
import { MovingDeck } from './moving-deck.js';
import {
  buildLevel,
  CHARACTER_GROUPS,
  CROWD_GROUPS,
  createController,
  loadRapier,
  type Rapier,
  type RapierBuild,
  type RapierModule,
} from './rapier-world.js';
import { describeTuning, type Tuning } from './tuning.js';

const FALL_PER_TICK = CHARACTER.gravity * TICK_SECONDS;
/** Metres below a capsule's centre in which a ray looks for its deck. */
const GROUND_REACH = CHARACTER.halfHeight + CHARACTER.radius + CHARACTER.snapDistance;

function moveBody(body: Rapier.RigidBody, { position, rotation }: MovingDeck, isTeleported: boolean): void {
  if (isTeleported) {
    body.setTranslation(position, false);
    body.setRotation(rotation, false);
  } else {
    body.setNextKinematicTranslation(position);
    body.setNextKinematicRotation(rotation);
  }
}

/** Rapier only turns a wanted move into a possible one. All that lasts from tick to tick is the game's to keep. */
interface Mover {
  capsule: Rapier.Collider;
  position: Vector3;
  velocity: Vector3;
  isGrounded: boolean;
  deck: MovingDeck | undefined;
}

function simulate(rapier: RapierModule, scene: Scene, tuning: Tuning): Simulation {
  const { world, decks: bodies, capsules } = buildLevel(rapier, scene, tuning);
  const decks = scene.decks.map((deck) => new MovingDeck(deck));
  const groups = tuning.blocking ? CROWD_GROUPS : CHARACTER_GROUPS;
  const controller = createController(world);
  const movers = scene.walkers.map(
    ({ start }, index): Mover => ({
      capsule: capsules[tuning.shareCapsule ? 0 : index],
      position: new Vector3(...start),
      velocity: new Vector3(),
      isGrounded: false,
      deck: undefined,
    }),
  );
  const shift = new Vector3();
  const restingSpeed = tuning.restWithoutGravity ? 0 : -FALL_PER_TICK;
  const carriesInScript = tuning.carryInScript === true;

  /** The controller does not name its ground. Asking only on landing favours Rapier, and does where decks are apart. */
  function deckBelow(position: Vector3): MovingDeck | undefined {
    const ray = new rapier.Ray(position, { x: 0, y: 0, z: -1 });
    const body = world.castRay(ray, GROUND_REACH, true, undefined, CHARACTER_GROUPS)?.collider.parent();
    return body ? decks[body.userData as number] : undefined;
  }

  function steer({ position, velocity, isGrounded, deck }: Mover, inputs: Float64Array, at: number): void {
    if (!isGrounded) {
      velocity.z -= FALL_PER_TICK;
      return;
    }
    const jumps = inputs[at + 2] !== 0;
    velocity.set(inputs[at], inputs[at + 1], jumps ? CHARACTER.jumpSpeed - FALL_PER_TICK : restingSpeed);
    if (deck && jumps) velocity.addScaledVector(deck.shiftAt(position, shift), TICK_RATE);
    else if (deck && carriesInScript) position.add(deck.shiftAt(position, shift));
  }

  function move(mover: Mover): void {
    const { capsule, position, velocity } = mover;
    capsule.setTranslation(position);
    shift.copy(velocity).multiplyScalar(TICK_SECONDS);
    controller.computeColliderMovement(capsule, shift, undefined, groups);
    position.add(controller.computedMovement(shift));
    if (tuning.blocking) capsule.setTranslation(position);
    // The controller also reports ground that a rising character passes, which would cut jumps short.
    const isGrounded = velocity.z <= 0 && controller.computedGrounded();
    if (isGrounded && !mover.isGrounded && decks.length > 0) mover.deck = deckBelow(position);
    mover.isGrounded = isGrounded;
  }

  return {
    step({ poses, inputs }) {
      for (let index = 0; index < decks.length; index++) {
        decks[index].move(poses, index * POSE_STRIDE);
        moveBody(bodies[index], decks[index], carriesInScript);
      }
      // A script carries riders to where the decks are after the step. Rapier carries them from where they were.
      if (carriesInScript && !tuning.skipWorldStep) world.step();
      // All are carried before any walks, or it would meet its neighbours where they were.
      for (let index = 0; index < movers.length; index++) steer(movers[index], inputs, index * INPUT_STRIDE);
      if (tuning.blocking && decks.length > 0)
        for (const { capsule, position } of movers) capsule.setTranslation(position);
      for (const mover of movers) move(mover);
      if (!carriesInScript && !tuning.skipWorldStep) world.step();
    },
    positionOf: (walker) => movers[walker].position.toArray(),
    isGrounded: (walker) => movers[walker].isGrounded,
    dispose: () => world.free(),
  };
}

/** Rapier's KinematicCharacterController. */
export function rapier(build: RapierBuild, tuning: Tuning): Contender {
  return {
    name: 'Rapier',
    setup: [build === 'simd' ? 'SIMD build' : 'default build', ...describeTuning(tuning)].join(', '),
    build: async (scene) => simulate(await loadRapier(build), scene, tuning),
  };
}
