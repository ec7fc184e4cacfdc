import { type Deck, type Mesh, TICK_SECONDS, type Triple } from '../scene.js';
import { POSE_STRIDE } from '../tape.js';
import type { Jolt, JoltModule } from './jolt-module.js';

const STATIC_LAYER = 0;
const DECK_LAYER = 1;
/** Collides with the other two, which ignore each other. */
export const CHARACTER_LAYER: number = 2;
/** Collides with nothing, and has its own tree: for bodies that only rays look for. */
export const GHOST_LAYER: number = 3;
/** The same, but characters meet it: for their inner bodies. */
export const INNER_LAYER: number = 4;
const LAYER_COUNT = 5;
const TREE_COUNT = 3;
/** Few, for a world in which no two bodies meet. */
const FEW_PAIRS = 16;

export function setPose(position: Jolt.RVec3, rotation: Jolt.Quat, poses: Float64Array, deck: number): void {
  const at = deck * POSE_STRIDE;
  position.Set(poses[at], poses[at + 1], poses[at + 2]);
  rotation.Set(poses[at + 3], poses[at + 4], poses[at + 5], poses[at + 6]);
}

/** A Jolt world for characters to walk in, and the owner of all that must be freed with it. */
export class JoltWorld {
  readonly runtime: Jolt.JoltInterface;
  readonly system: Jolt.PhysicsSystem;
  readonly bodies: Jolt.BodyInterface;
  private readonly jolt: JoltModule;
  private readonly owned: object[] = [];

  constructor(
    jolt: JoltModule,
    bodyCount: number,
    pairCount: number = FEW_PAIRS,
    hasProps: boolean = false,
    hasInnerBodies: boolean = false,
  ) {
    this.jolt = jolt;
    const pairs = new jolt.ObjectLayerPairFilterTable(LAYER_COUNT);
    pairs.EnableCollision(CHARACTER_LAYER, STATIC_LAYER);
    pairs.EnableCollision(CHARACTER_LAYER, DECK_LAYER);
    if (hasInnerBodies) pairs.EnableCollision(CHARACTER_LAYER, INNER_LAYER);
    if (hasProps) pairs.EnableCollision(CHARACTER_LAYER, CHARACTER_LAYER);
    const trees = new jolt.BroadPhaseLayerInterfaceTable(LAYER_COUNT, TREE_COUNT);
    const movingTree = this.own(new jolt.BroadPhaseLayer(1));
    trees.MapObjectToBroadPhaseLayer(STATIC_LAYER, this.own(new jolt.BroadPhaseLayer(0)));
    trees.MapObjectToBroadPhaseLayer(DECK_LAYER, movingTree);
    trees.MapObjectToBroadPhaseLayer(CHARACTER_LAYER, movingTree);
    for (const layer of [GHOST_LAYER, INNER_LAYER])
      trees.MapObjectToBroadPhaseLayer(layer, this.own(new jolt.BroadPhaseLayer(2)));

    const settings = this.own(new jolt.JoltSettings());
    // Every step clears tables of these sizes, so they are no larger than the scene needs.
    settings.mMaxBodies = bodyCount;
    settings.mMaxBodyPairs = pairCount;
    settings.mMaxContactConstraints = pairCount;
    // Characters move on the calling thread, so workers would only add the cost of waking them.
    settings.mMaxWorkerThreads = 0;
    settings.mObjectLayerPairFilter = pairs;
    settings.mBroadPhaseLayerInterface = trees;
    settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(
      trees,
      TREE_COUNT,
      pairs,
      LAYER_COUNT,
    );
    this.runtime = this.own(new jolt.JoltInterface(settings));
    this.system = this.runtime.GetPhysicsSystem();
    this.bodies = this.system.GetBodyInterface();
  }

  own<Owned extends object>(object: Owned): Owned {
    this.owned.push(object);
    return object;
  }

  vector(x: number, y: number, z: number): Jolt.Vec3 {
    return this.own(new this.jolt.Vec3(x, y, z));
  }

  addDeck(deck: Deck): Jolt.Body {
    const { jolt } = this;
    const [x, y, z, ...rotation] = deck.poseAt(0);
    const settings = new jolt.BodyCreationSettings(
      new jolt.BoxShape(this.vector(...deck.halfExtents)),
      this.own(new jolt.RVec3(x, y, z)),
      this.own(new jolt.Quat(...rotation)),
      jolt.EMotionType_Kinematic,
      DECK_LAYER,
    );
    settings.mAllowSleeping = false;
    const body = this.bodies.CreateBody(this.own(settings));
    this.bodies.AddBody(body.GetID(), jolt.EActivation_Activate);
    return body;
  }

  /** Static cubes of 2 m. */
  addBlocks(centers: readonly Triple[]): void {
    if (centers.length === 0) return;
    const { jolt } = this;
    const position = this.own(new jolt.RVec3());
    const shape = new jolt.BoxShape(this.vector(1, 1, 1));
    const upright = this.own(new jolt.Quat(0, 0, 0, 1));
    const settings = this.own(
      new jolt.BodyCreationSettings(shape, position, upright, jolt.EMotionType_Static, STATIC_LAYER),
    );
    for (const center of centers) {
      settings.mPosition.Set(...center);
      this.bodies.CreateAndAddBody(settings, jolt.EActivation_DontActivate);
    }
  }

  /** Returns the function that gives each deck the velocity that takes it to its pose in one tick. */
  deckMover(decks: readonly Jolt.Body[]): (poses: Float64Array) => void {
    const position = this.own(new this.jolt.RVec3());
    const rotation = this.own(new this.jolt.Quat());
    return (poses) => {
      for (let index = 0; index < decks.length; index++) {
        setPose(position, rotation, poses, index);
        decks[index].MoveKinematic(position, rotation, TICK_SECONDS);
      }
    };
  }

  addMesh({ vertices, indices }: Mesh): void {
    const { jolt } = this;
    const shape = this.own(new jolt.MeshShapeSettings());
    for (let at = 0; at < vertices.length; at += 3) {
      const vertex = new jolt.Float3(vertices[at], vertices[at + 1], vertices[at + 2]);
      shape.mTriangleVertices.push_back(vertex);
      jolt.destroy(vertex);
    }
    for (let at = 0; at < indices.length; at += 3) {
      const triangle = new jolt.IndexedTriangle(indices[at], indices[at + 1], indices[at + 2], 0);
      shape.mIndexedTriangles.push_back(triangle);
      jolt.destroy(triangle);
    }
    const settings = new jolt.BodyCreationSettings(
      shape.Create().Get(),
      this.own(new jolt.RVec3(0, 0, 0)),
      this.own(new jolt.Quat(0, 0, 0, 1)),
      jolt.EMotionType_Static,
      STATIC_LAYER,
    );
    this.bodies.CreateAndAddBody(this.own(settings), jolt.EActivation_DontActivate);
  }

  dispose(): void {
    for (const object of this.owned.splice(0).reverse()) this.jolt.destroy(object);
  }
}
