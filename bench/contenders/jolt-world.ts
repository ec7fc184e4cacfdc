import type { Deck, Mesh } from '../scene.js';
import type { Jolt, JoltModule } from './jolt-module.js';

const STATIC_LAYER = 0;
const DECK_LAYER = 1;
/** Collides with the other two, which ignore each other. */
export const CHARACTER_LAYER: number = 2;
const LAYER_COUNT = 3;
const TREE_COUNT = 2;

/** A Jolt world for characters to walk in, and the owner of all that must be freed with it. */
export class JoltWorld {
  readonly runtime: Jolt.JoltInterface;
  readonly system: Jolt.PhysicsSystem;
  readonly bodies: Jolt.BodyInterface;
  private readonly jolt: JoltModule;
  private readonly owned: object[] = [];

  constructor(jolt: JoltModule, bodyCount: number) {
    this.jolt = jolt;
    const pairs = new jolt.ObjectLayerPairFilterTable(LAYER_COUNT);
    pairs.EnableCollision(CHARACTER_LAYER, STATIC_LAYER);
    pairs.EnableCollision(CHARACTER_LAYER, DECK_LAYER);
    const trees = new jolt.BroadPhaseLayerInterfaceTable(LAYER_COUNT, TREE_COUNT);
    const movingTree = this.own(new jolt.BroadPhaseLayer(1));
    trees.MapObjectToBroadPhaseLayer(STATIC_LAYER, this.own(new jolt.BroadPhaseLayer(0)));
    trees.MapObjectToBroadPhaseLayer(DECK_LAYER, movingTree);
    trees.MapObjectToBroadPhaseLayer(CHARACTER_LAYER, movingTree);

    const settings = this.own(new jolt.JoltSettings());
    // Every step clears tables of these sizes, so they are no larger than the scene needs.
    settings.mMaxBodies = bodyCount;
    settings.mMaxBodyPairs = 16;
    settings.mMaxContactConstraints = 16;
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
