// A Jolt world as a game would set one up, and a Surefoot world beside it.
import { create_world, type World, type WorldEvent } from 'surefoot';
import { connect_jolt, type JoltConnection, type JoltOptions } from 'surefoot/jolt';
import { onTestFinished } from 'vitest';
import { loadJolt } from '../../bench/contenders/jolt-module.js';
import type { Jolt, Module } from '../../src/jolt/module.js';
import { TICK } from '../support/formulas.js';
import { IDENTITY, type Pose, type Quaternion, toPose } from '../support/poses.js';
import { type Vec, ZERO } from '../support/vectors.js';

export type { Jolt };
export const jolt = await loadJolt('plain');

export const STILL_LAYER = 0;
export const MOVING_LAYER = 1;
export const JOLT_GRAVITY = 9.81;

export interface BodyPlan {
  position?: Vec;
  rotation?: Quaternion;
  motion?: 'static' | 'kinematic' | 'dynamic';
  mass?: number;
  id?: number;
  /** Fields of the `BodyCreationSettings`. */
  fields?: Partial<Jolt.BodyCreationSettings>;
}

export interface LabPlan {
  up?: 'y' | 'z';
  maxBodies?: number;
  module?: Module;
}

export const vecOf = (value: Jolt.Vec3 | Jolt.RVec3): Vec => [value.GetX(), value.GetY(), value.GetZ()];
export const idOf = (body: Jolt.Body): number => body.GetID().GetIndexAndSequenceNumber();
export const freeMemory = (): number => jolt.JoltInterface.prototype.sGetFreeMemory();

export function joltPoseOf(body: Jolt.Body): Pose {
  const turn = body.GetRotation();
  return toPose(vecOf(body.GetPosition()), [turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()]);
}

export class Lab {
  readonly jolt: Module;
  readonly world: World;
  readonly runtime: Jolt.JoltInterface;
  readonly system: Jolt.PhysicsSystem;
  readonly bodies: Jolt.BodyInterface;
  readonly events: WorldEvent[] = [];
  connection!: JoltConnection<Jolt.Body>;
  private readonly owned: object[] = [];
  private readonly scratch: { vectors: Jolt.Vec3[]; point: Jolt.RVec3; turn: Jolt.Quat };
  private turn = 0;
  private isClosed = false;

  constructor(world: World, { up = 'z', maxBodies = 256, module = jolt }: LabPlan) {
    this.jolt = module;
    this.world = world;
    this.scratch = {
      vectors: [0, 1, 2, 3].map(() => this.own(new module.Vec3())),
      point: this.own(new module.RVec3()),
      turn: this.own(new module.Quat()),
    };
    const pairs = new module.ObjectLayerPairFilterTable(2);
    const trees = new module.BroadPhaseLayerInterfaceTable(2, 2);
    for (const layer of [STILL_LAYER, MOVING_LAYER]) {
      pairs.EnableCollision(layer, MOVING_LAYER);
      trees.MapObjectToBroadPhaseLayer(layer, this.own(new module.BroadPhaseLayer(layer)));
    }
    const settings = this.own(new module.JoltSettings());
    settings.mMaxBodies = maxBodies;
    settings.mMaxBodyPairs = settings.mMaxContactConstraints = 256;
    settings.mObjectLayerPairFilter = pairs;
    settings.mBroadPhaseLayerInterface = trees;
    settings.mObjectVsBroadPhaseLayerFilter = new module.ObjectVsBroadPhaseLayerFilterTable(trees, 2, pairs, 2);
    this.runtime = new module.JoltInterface(settings);
    this.system = this.runtime.GetPhysicsSystem();
    this.bodies = this.system.GetBodyInterface();
    this.system.SetGravity(this.vector(up === 'z' ? [0, 0, -JOLT_GRAVITY] : [0, -JOLT_GRAVITY, 0]));
  }

  own<Owned extends object>(object: Owned): Owned {
    this.owned.push(object);
    return object;
  }

  /** Valid for the next three calls. */
  vector(value: Vec): Jolt.Vec3 {
    const vector = this.scratch.vectors[this.turn++ % 4];
    vector.Set(...value);
    return vector;
  }

  point(value: Vec): Jolt.RVec3 {
    this.scratch.point.Set(...value);
    return this.scratch.point;
  }

  rotation(value: Quaternion): Jolt.Quat {
    this.scratch.turn.Set(...value);
    return this.scratch.turn;
  }

  box(half: Vec): Jolt.Shape {
    return new this.jolt.BoxShape(this.vector(half), 0.02);
  }

  /** The shape lives as long as the lab. */
  build(settings: Jolt.ShapeSettings): Jolt.Shape {
    const result = this.own(settings).Create();
    if (result.HasError()) throw new Error(result.GetError().c_str());
    const shape = result.Get();
    result.Clear();
    return shape;
  }

  compound(boxes: readonly [half: Vec, position: Vec][]): Jolt.Shape {
    const settings = new this.jolt.StaticCompoundShapeSettings();
    for (const [half, position] of boxes)
      settings.AddShapeShape(this.vector(position), this.rotation(IDENTITY), this.box(half), 0);
    return this.build(settings);
  }

  create(
    shape: Jolt.Shape,
    { position = ZERO, rotation = IDENTITY, motion = 'static', ...plan }: BodyPlan = {},
  ): Jolt.Body {
    const { jolt } = this;
    const type = {
      static: jolt.EMotionType_Static,
      kinematic: jolt.EMotionType_Kinematic,
      dynamic: jolt.EMotionType_Dynamic,
    };
    const layer = motion === 'static' ? STILL_LAYER : MOVING_LAYER;
    const settings = new jolt.BodyCreationSettings(
      shape,
      this.point(position),
      this.rotation(rotation),
      type[motion],
      layer,
    );
    if (plan.mass !== undefined) {
      settings.mOverrideMassProperties = jolt.EOverrideMassProperties_CalculateInertia;
      settings.mMassPropertiesOverride.mMass = plan.mass;
    }
    Object.assign(settings, plan.fields);
    const id = plan.id === undefined ? undefined : new jolt.BodyID(plan.id);
    const body = id ? this.bodies.CreateBodyWithID(id, settings) : this.bodies.CreateBody(settings);
    if (id) jolt.destroy(id);
    jolt.destroy(settings);
    return body;
  }

  add(shape: Jolt.Shape, plan: BodyPlan = {}): Jolt.Body {
    const body = this.create(shape, plan);
    this.bodies.AddBody(body.GetID(), this.jolt.EActivation_Activate);
    return body;
  }

  /** A square slab 0.2 thick, with its top at the height of `position`. Z is up. */
  deck(reach: number, { position = ZERO, ...plan }: BodyPlan = {}): Jolt.Body {
    return this.add(this.box([reach, reach, 0.1]), {
      ...plan,
      position: [position[0], position[1], position[2] - 0.1],
    });
  }

  destroy(body: Jolt.Body): void {
    this.bodies.RemoveBody(body.GetID());
    this.bodies.DestroyBody(body.GetID());
  }

  setVelocity(body: Jolt.Body, linear: Vec, angular: Vec = ZERO): void {
    this.bodies.SetLinearAndAngularVelocity(body.GetID(), this.vector(linear), this.vector(angular));
  }

  moveKinematic(body: Jolt.Body, position: Vec, rotation: Quaternion = IDENTITY): void {
    this.bodies.MoveKinematic(body.GetID(), this.point(position), this.rotation(rotation), TICK);
  }

  teleport(body: Jolt.Body, position: Vec): void {
    this.bodies.SetPosition(body.GetID(), this.point(position), this.jolt.EActivation_DontActivate);
  }

  /** Jolt's own ray. `path` is its direction times its length. */
  castRay(origin: Vec, path: Vec): { joltId: number; fraction: number } | undefined {
    const { jolt } = this;
    const ray = new jolt.RRayCast(this.point(origin), this.vector(path));
    const settings = new jolt.RayCastSettings();
    settings.mBackFaceModeTriangles = jolt.EBackFaceMode_CollideWithBackFaces;
    const hits = new jolt.CastRayClosestHitCollisionCollector();
    const filters = [
      new jolt.BroadPhaseLayerFilter(),
      new jolt.ObjectLayerFilter(),
      new jolt.BodyFilter(),
      new jolt.ShapeFilter(),
    ] as const;
    this.system.GetNarrowPhaseQuery().CastRay(ray, settings, hits, ...filters);
    const hit = hits.HadHit()
      ? { joltId: hits.mHit.mBodyID.GetIndexAndSequenceNumber(), fraction: hits.mHit.mFraction }
      : undefined;
    for (const object of [ray, settings, hits, ...filters]) jolt.destroy(object);
    return hit;
  }

  connect(options?: JoltOptions<Jolt.Body>): JoltConnection<Jolt.Body> {
    this.connection = connect_jolt(this.world, this.jolt, this.runtime, options);
    return this.connection;
  }

  /** `after` gets the number of ticks that this call has run. */
  run(ticks: number, after?: (tick: number) => void): void {
    for (let tick = 1; tick <= ticks; tick++) {
      this.events.push(...this.connection.jolt_update());
      after?.(tick);
    }
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.connection?.disconnect();
    for (const object of [this.runtime, ...this.owned.reverse()]) this.jolt.destroy(object);
  }
}

/** It is closed when the test ends. */
export async function openLab(plan: LabPlan = {}): Promise<Lab> {
  const lab = new Lab(await create_world({ up: plan.up }), plan);
  onTestFinished(() => lab.close());
  return lab;
}
