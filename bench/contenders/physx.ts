import { Vector3 } from 'three';
import type { Contender, Simulation } from '../contender.js';
import { CHARACTER, type Scene, TICK_RATE, TICK_SECONDS } from '../scene.js';
import { INPUT_STRIDE, POSE_STRIDE } from '../tape.js';
import { MovingDeck } from './moving-deck.js';
import { loadPhysX, type PhysX, PhysXWorld, type Storey } from './physx-world.js';
import { describeTuning, listOf, PADDING, type Tuning } from './tuning.js';

const FALL_PER_TICK = CHARACTER.gravity * TICK_SECONDS;
/** Metres. PhysX has no floor snap, so a walker is pressed down by as much as the steepest slope falls in a tick. */
const STICK_DISTANCE = CHARACTER.walkSpeed * TICK_SECONDS * Math.tan(CHARACTER.maxSlope);
/** Metres of a move that PhysX may leave undone. */
const LEAST_MOVE = 0.001;
/** Metres. More than any level is high. */
const STOREY_HEIGHT = 100;

/** PhysX only turns a wanted move into a possible one. All that lasts from tick to tick is the game's to keep. */
interface Mover {
  controller: PhysX.PxController;
  /** Where the controller keeps its position, in doubles from the start of the heap. */
  place: number;
  /** Of its storey. */
  height: number;
  velocity: Vector3;
  isGrounded: boolean;
  deck: MovingDeck | undefined;
}

/**
 * A move goes through every controller of its scene, even those that a filter passes, and a scene can have only one
 * manager of controllers. So those that cannot meet are spread over many scenes. Returns the storey of each character.
 */
function makeStoreys(world: PhysXWorld, level: Scene, tuning: Tuning): Storey[] {
  const { storeys: count = 1 } = tuning;
  const scenes: PhysX.PxScene[] = [];
  const storeys: Storey[] = [];
  return level.walkers.map((_, walker) => {
    const index = listOf(level, tuning, walker) ?? walker;
    const scene = Math.floor(index / count);
    scenes[scene] ??= world.makeScene();
    storeys[index] ??= { scene: scenes[scene], height: (index % count) * STOREY_HEIGHT };
    return storeys[index];
  });
}

/** For each deck, its copy on the storey of each of its riders. One that has none is on the first. */
function addDecks(
  world: PhysXWorld,
  { decks, walkers }: Scene,
  homes: Storey[],
): { actor: PhysX.PxRigidDynamic; height: number }[][] {
  return decks.map((deck, index) => {
    const ridden = new Set(homes.filter((_, walker) => walkers[walker].deck === index));
    return (ridden.size > 0 ? [...ridden] : [homes[0]]).map((home) => ({
      actor: world.addDeck(home, deck),
      height: home.height,
    }));
  });
}

async function addControllers(
  world: PhysXWorld,
  scene: Scene,
  homes: Storey[],
  tuning: Tuning,
): Promise<PhysX.PxController[]> {
  const { px, material } = await loadPhysX();
  const description = Object.assign(world.own(new px.PxCapsuleControllerDesc()), {
    radius: CHARACTER.radius,
    height: 2 * CHARACTER.halfHeight,
    upDirection: world.own(new px.PxVec3(0, 0, 1)),
    slopeLimit: Math.cos(CHARACTER.maxSlope),
    stepOffset: CHARACTER.stepHeight,
    contactOffset: PADDING,
    climbingMode: px.PxCapsuleClimbingModeEnum[tuning.easyClimbing ? 'eEASY' : 'eCONSTRAINED'],
    registerDeletionListener: false,
    material,
  });
  if (tuning.cacheGrowth) description.volumeGrowth = tuning.cacheGrowth;
  const managers = new Map<PhysX.PxScene, PhysX.PxControllerManager>();
  return scene.walkers.map(({ start: [x, y, z] }, index) => {
    const home = homes[index];
    const manager = managers.get(home.scene) ?? world.hold(px.CreateControllerManager(home.scene));
    managers.set(home.scene, manager);
    manager.setOverlapRecoveryModule(!tuning.noOverlapRecovery);
    manager.setPreciseSweeps(!tuning.roughSweeps);
    description.position = world.own(new px.PxExtendedVec3(x, y, z + home.height));
    const controller = manager.createController(description);
    const shape = px.SupportFunctions.prototype.PxActor_getShape(controller.getActor(), 0);
    shape.setFlag(px.PxShapeFlagEnum.eSIMULATION_SHAPE, false);
    shape.setFlag(px.PxShapeFlagEnum.eSCENE_QUERY_SHAPE, false);
    return controller;
  });
}

async function simulate(scene: Scene, tuning: Tuning): Promise<Simulation> {
  const runtime = await loadPhysX();
  const { px } = runtime;
  const { getPointer } = px;
  const world = new PhysXWorld(runtime);
  const homes = makeStoreys(world, scene, tuning);
  const actors = addDecks(world, scene, homes);
  const decks = scene.decks.map((deck) => new MovingDeck(deck));
  if (scene.mesh) world.addMesh([...new Set(homes)], scene.mesh);
  const movers = (await addControllers(world, scene, homes, tuning)).map(
    (controller, index): Mover => ({
      controller,
      place: getPointer(controller.getPosition()) >>> 3,
      height: homes[index].height,
      velocity: new Vector3(),
      isGrounded: false,
      // The controller is spared finding its deck, which favours it.
      deck: decks[scene.walkers[index].deck ?? decks.length],
    }),
  );
  for (const home of new Set(homes.map((each) => each.scene))) home.forceDynamicTreeRebuild(true, true);

  const filters = world.own(new px.PxControllerFilters());
  const { eSTATIC, eDYNAMIC } = px.PxQueryFlagEnum;
  const meets = (scene.mesh ? eSTATIC : 0) | (decks.length > 0 ? eDYNAMIC : 0);
  filters.mFilterFlags = world.own(new px.PxQueryFlags(meets));
  const { eCOLLISION_DOWN } = px.PxControllerCollisionFlagEnum;
  const wanted = world.own(new px.PxVec3());
  const wantedAt = getPointer(wanted) >>> 2;
  const [position, shift] = [new Vector3(), new Vector3()];

  function locate({ place, height }: Mover): Vector3 {
    const { doubles } = world.heap;
    return position.set(doubles[place], doubles[place + 1], doubles[place + 2] - height);
  }

  function steer(mover: Mover, inputs: Float64Array, at: number): void {
    const { velocity, deck } = mover;
    if (!mover.isGrounded) {
      velocity.z -= FALL_PER_TICK;
      return;
    }
    velocity.set(inputs[at], inputs[at + 1], inputs[at + 2] === 0 ? 0 : CHARACTER.jumpSpeed - FALL_PER_TICK);
    if (deck) velocity.addScaledVector(deck.shiftAt(locate(mover), shift), TICK_RATE);
  }

  function move(mover: Mover, isWalking: boolean): void {
    const { velocity } = mover;
    const { floats } = world.heap;
    floats[wantedAt] = velocity.x * TICK_SECONDS;
    floats[wantedAt + 1] = velocity.y * TICK_SECONDS;
    floats[wantedAt + 2] = velocity.z * TICK_SECONDS - (isWalking ? STICK_DISTANCE : 0);
    const flags = mover.controller.move(wanted, LEAST_MOVE, TICK_SECONDS, filters);
    mover.isGrounded = (isWalking || velocity.z <= 0) && (world.heap.bytes[getPointer(flags)] & eCOLLISION_DOWN) !== 0;
  }

  return {
    // The scenes are never simulated: a controller needs only their queries.
    step({ poses, inputs }) {
      for (let index = 0; index < decks.length; index++) {
        decks[index].move(poses, index * POSE_STRIDE);
        for (const { actor, height } of actors[index])
          actor.setGlobalPose(world.poseOf(poses, index * POSE_STRIDE, height), false);
      }
      for (let index = 0, at = 0; index < movers.length; index++, at += INPUT_STRIDE) {
        steer(movers[index], inputs, at);
        move(movers[index], movers[index].isGrounded && inputs[at + 2] === 0);
      }
    },
    positionOf: (walker) => locate(movers[walker]).toArray(),
    isGrounded: (walker) => movers[walker].isGrounded,
    dispose: () => world.dispose(),
  };
}

/** PhysX's PxCapsuleController. */
export function physx(tuning: Tuning): Contender {
  return {
    name: 'PhysX',
    setup: describeTuning(tuning).join(', ') || 'defaults',
    build: (scene) => simulate(scene, tuning),
  };
}
