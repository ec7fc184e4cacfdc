import type PhysX from 'physx-js-webidl';
import type { Deck, Mesh, Pose } from '../scene.js';

export type { PhysX };

/** The typings leave out the helpers that every Emscripten binding has, and static methods are on the prototypes. */
type PhysXModule = Awaited<ReturnType<typeof PhysX>> & {
  getPointer(object: object): number;
  _webidl_malloc(bytes: number): number;
  _webidl_free(address: number): void;
  SupportFunctions: { prototype: typeof PhysX.SupportFunctions };
};

/** A place for characters that can meet each other, and no others: a copy of their level, so many metres up in a scene. */
export interface Storey {
  scene: PhysX.PxScene;
  height: number;
}

interface Heap {
  bytes: Uint8Array;
  floats: Float32Array;
  doubles: Float64Array;
}

interface Runtime {
  px: PhysXModule;
  physics: PhysX.PxPhysics;
  dispatcher: PhysX.PxCpuDispatcher;
  material: PhysX.PxMaterial;
}

let runtime: Runtime | undefined;

/** It is started once, so that new worlds run on code that is already optimised. It starts only in a page. */
export async function loadPhysX(): Promise<Runtime> {
  if (runtime) return runtime;
  const px = (await (await import('physx-js-webidl')).default()) as PhysXModule;
  const version = px.PHYSICS_VERSION;
  const foundation = px.CreateFoundation(version, new px.PxDefaultAllocator(), new px.PxDefaultErrorCallback());
  const physics = px.CreatePhysics(version, foundation, new px.PxTolerancesScale());
  runtime = { px, physics, dispatcher: px.DefaultCpuDispatcherCreate(0), material: physics.createMaterial(0, 0, 0) };
  return runtime;
}

/** Makes scenes for characters to walk in, and owns all that must be freed with them. */
export class PhysXWorld {
  private readonly runtime: Runtime;
  private readonly endings: (() => void)[] = [];
  private readonly pose: PhysX.PxTransform;
  private views: Heap | undefined;

  constructor(given: Runtime) {
    const { px } = given;
    this.runtime = given;
    this.pose = this.own(new px.PxTransform(px.PxIDENTITYEnum.PxIdentity));
  }

  /** Valid until the next call of PhysX, which may grow it. Each call of the bindings is dear, and this spares many. */
  get heap(): Heap {
    if (!this.views?.bytes.length) {
      const bytes = this.runtime.px.HEAPU8;
      this.views = { bytes, floats: new Float32Array(bytes.buffer), doubles: new Float64Array(bytes.buffer) };
    }
    return this.views;
  }

  /** For what `new` has made. */
  own<Owned extends object>(object: Owned): Owned {
    this.endings.push(() => this.runtime.px.destroy(object));
    return object;
  }

  /** For what PhysX has made. */
  hold<Held extends { release(): void }>(object: Held): Held {
    this.endings.push(() => object.release());
    return object;
  }

  /** An argument for one call. */
  poseOf(numbers: Pose | Float64Array, at: number, height: number): PhysX.PxTransform {
    const { px } = this.runtime;
    const { floats } = this.heap;
    const start = px.getPointer(this.pose) >>> 2;
    // The rotation comes first there.
    for (let part = 0; part < 7; part++) floats[start + part] = numbers[at + ((part + 3) % 7)];
    floats[start + 6] += height;
    return this.pose;
  }

  makeScene(): PhysX.PxScene {
    const { px, physics, dispatcher } = this.runtime;
    const description = this.own(new px.PxSceneDesc(physics.getTolerancesScale()));
    description.cpuDispatcher = dispatcher;
    description.filterShader = px.DefaultFilterShader();
    return this.hold(physics.createScene(description));
  }

  addDeck({ scene, height }: Storey, { halfExtents, poseAt }: Deck): PhysX.PxRigidDynamic {
    const { px, physics, material } = this.runtime;
    const box = this.own(new px.PxBoxGeometry(...halfExtents));
    const actor = this.hold(px.CreateKinematic(physics, this.poseOf(poseAt(0), 0, height), box, material, 1));
    scene.addActor(actor);
    return actor;
  }

  /** They share it. */
  addMesh(storeys: readonly Storey[], { vertices, indices }: Mesh): void {
    const { px, physics, material } = this.runtime;
    const description = this.own(new px.PxTriangleMeshDesc());
    this.lend(description.points, vertices);
    this.lend(description.triangles, indices);
    const cooking = this.own(new px.PxCookingParams(physics.getTolerancesScale()));
    const geometry = this.own(new px.PxTriangleMeshGeometry(this.hold(px.CreateTriangleMesh(cooking, description))));
    const centered = this.own(new px.PxTransform(px.PxIDENTITYEnum.PxIdentity));
    for (const { scene, height } of storeys) {
      const pose = this.poseOf([0, 0, 0, 0, 0, 0, 1], 0, height);
      scene.addActor(this.hold(px.CreateStatic(physics, pose, geometry, material, centered)));
    }
  }

  dispose(): void {
    for (const end of this.endings.splice(0).reverse()) end();
  }

  private lend(data: PhysX.PxBoundedData, triples: Float32Array | Uint32Array): void {
    const { px } = this.runtime;
    const address = px._webidl_malloc(triples.byteLength);
    this.endings.push(() => px._webidl_free(address));
    px.HEAPU8.set(new Uint8Array(triples.buffer, triples.byteOffset, triples.byteLength), address);
    Object.assign(data, { data: address, count: triples.length / 3, stride: 3 * triples.BYTES_PER_ELEMENT });
  }
}
