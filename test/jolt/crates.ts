// A game on Jolt that uses all of the connection's state. Every engine plays it, so it imports nothing of the tests'.
import { create_world, rotation_about } from 'surefoot';
import { connect_jolt, type JoltConnection, type JoltOptions } from 'surefoot/jolt';
import type { Game, InputOptions } from 'surefoot/net';
import type { Jolt, Module } from '../../src/jolt/module.js';
import { Random } from '../support/random.js';
import type { Vec } from '../support/vectors.js';

export interface Goal {
  type: 'goal';
  body: number;
}

export type Crates = Game<Goal> & { connection: JoltConnection<Jolt.Body>; system: Jolt.PhysicsSystem };

/** A player's ball has the id after this by the player's. Its user data is its radius in centimetres. */
const BALLS = 32;
const MAX_BODIES = 128;
const LIFT: Vec = [1.2, 1.2, 0.1];

function openJolt(jolt: Module): Jolt.JoltInterface {
  const pairs = new jolt.ObjectLayerPairFilterTable(2);
  const trees = new jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [0, 1]) {
    const tree = new jolt.BroadPhaseLayer(layer);
    pairs.EnableCollision(layer, 1);
    trees.MapObjectToBroadPhaseLayer(layer, tree);
    jolt.destroy(tree);
  }
  const settings = new jolt.JoltSettings();
  settings.mMaxBodies = MAX_BODIES;
  settings.mMaxBodyPairs = settings.mMaxContactConstraints = 512;
  // Another thread could not call the listener.
  settings.mMaxWorkerThreads = 0;
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = trees;
  settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(trees, 2, pairs, 2);
  const runtime = new jolt.JoltInterface(settings);
  jolt.destroy(settings);
  return runtime;
}

export async function createCrates(jolt: Module, options: JoltOptions<Jolt.Body> = {}): Promise<Crates> {
  const world = await create_world();
  const runtime = openJolt(jolt);
  const system = runtime.GetPhysicsSystem();
  const bodies = system.GetBodyInterface();
  const [scratch, point, turn] = [new jolt.Vec3(), new jolt.RVec3(), new jolt.Quat(0, 0, 0, 1)];
  const ids = Array.from({ length: BALLS + 16 }, (_, id) => new jolt.BodyID(id));
  const vector = (value: Vec): Jolt.Vec3 => {
    scratch.Set(...value);
    return scratch;
  };
  const box = (half: Vec): Jolt.Shape => new jolt.BoxShape(vector(half), 0.02);
  system.SetGravity(vector([0, 0, -9.81]));

  function add(shape: Jolt.Shape, position: Vec, type: number, userData = 0, id?: number): Jolt.Body {
    point.Set(...position);
    const settings = new jolt.BodyCreationSettings(shape, point, turn, type, Number(type !== jolt.EMotionType_Static));
    settings.mOverrideMassProperties = jolt.EOverrideMassProperties_CalculateInertia;
    settings.mMassPropertiesOverride.mMass = 15;
    settings.mUserData = userData;
    const body = id === undefined ? bodies.CreateBody(settings) : bodies.CreateBodyWithID(ids[id], settings);
    jolt.destroy(settings);
    bodies.AddBody(body.GetID(), jolt.EActivation_Activate);
    return body;
  }
  const addBall = (id: number, centimetres: number, position: Vec = [0, 0, 0]): Jolt.Body =>
    add(new jolt.SphereShape(centimetres / 100), position, jolt.EMotionType_Dynamic, centimetres, id);

  const floor = add(box([60, 60, 1]), [0, 0, -1], jolt.EMotionType_Static);
  const disc = add(box([1.5, 1.5, 0.1]), [4, 0, 0.1], jolt.EMotionType_Kinematic);
  bodies.SetAngularVelocity(disc.GetID(), vector([0, 0, 1]));
  const lift = add(box(LIFT), [-5, 0, 0.1], jolt.EMotionType_Kinematic);
  const sensor = add(box([1.5, 1.5, 1]), [0, 1, 1], jolt.EMotionType_Static);
  sensor.SetIsSensor(true);
  const crates = Array.from({ length: 8 }, (_, index) => {
    const { x, y, z, w } = rotation_about([1, 1, 0], index / 9);
    turn.Set(x, y, z, w);
    const position: Vec = [2.4 * (index % 4) - 4.6, index < 4 ? 1.2 : -1.2, 1];
    return add(box([0.5, 0.5, index % 2 ? 0.5 : 0.12]), position, jolt.EMotionType_Dynamic);
  });
  turn.Set(0, 0, 0, 1);
  const tether = new jolt.DistanceConstraintSettings();
  tether.mMinDistance = 0;
  tether.mMaxDistance = 2;
  tether.mPoint1 = tether.mPoint2 = crates[1].GetPosition();
  system.AddConstraint(tether.Create(floor, crates[1]));
  jolt.destroy(tether);

  let entered: number[] = [];
  const listener = new jolt.ContactListenerJS();
  listener.OnContactValidate = () => jolt.ValidateResult_AcceptAllContactsForThisBodyPair;
  listener.OnContactPersisted = listener.OnContactRemoved = () => {};
  listener.OnContactAdded = (...addresses) => {
    const pair = addresses.slice(0, 2).map((address) => jolt.wrapPointer(address, jolt.Body));
    if (pair.includes(sensor)) entered.push(pair[1 - pair.indexOf(sensor)].GetID().GetIndexAndSequenceNumber());
  };
  system.SetContactListener(listener);

  const connection = connect_jolt(world, jolt, runtime, { make_body: addBall, ...options });
  const motion = { type: 'oscillate', offset: [1, 0, 0.1], period: 3 } as const;
  const shape = { type: 'box', half_extents: LIFT } as const;
  connection.drive(world.add_body({ shape, position: [-5, 0, 0.1], motion }), lift);

  const game: Game<Goal> = {
    world,
    buttons: ['throw'],
    spawn: (player) => world.add_character({ position: [((1.3 * player) % 7) - 3.5, 0, 2] }),
    before_step() {
      if (world.tick % 50 === 20) bodies.SetFriction(floor.GetID(), world.tick % 100 === 20 ? 0.05 : 0.6);
    },
    step: connection.jolt_update,
    // What is changed here is still news to the adapter when the state is saved.
    after_step(_, players, emit) {
      for (const body of entered.sort((first, second) => first - second)) emit({ type: 'goal', body });
      entered = [];
      for (const { id, character, input, previous } of players) {
        const thrower = world.get_character(character);
        if (!thrower || !input.buttons.throw || previous.buttons.throw) continue;
        const ball = ids[BALLS + id];
        const hasBall = bodies.IsAdded(ball);
        if (hasBall) bodies.RemoveBody(ball);
        if (hasBall) bodies.DestroyBody(ball);
        if (hasBall && world.tick % 3 === 0) continue;
        const { x, y, z } = thrower.get_position();
        addBall(BALLS + id, 20 + (world.tick % 4) * 5, [x, y + 1, z + 1]);
        bodies.SetLinearVelocity(ball, vector([-x, 1 - y, 1]));
      }
      const pooled = crates[7].GetID();
      if (world.tick % 70 === 30) bodies.RemoveBody(pooled);
      if (world.tick % 70 === 45) bodies.AddBody(pooled, jolt.EActivation_Activate);
    },
    save: connection.save_bytes,
    restore: connection.restore_bytes,
    dispose() {
      for (const object of [runtime, listener, scratch, point, turn, ...ids]) jolt.destroy(object);
    },
  };
  return Object.defineProperties(game, { connection: { value: connection }, system: { value: system } }) as Crates;
}

/** Input that is a function of the tick: to and fro among the crates. */
export function romp(seed: number): (tick: number) => InputOptions {
  return (tick) => {
    const random = new Random(seed, Math.floor((tick + 5 * seed) / 11));
    const y = (Math.floor((tick + 13 * seed) / 40) % 2 ? 1 : -1) * random.between(0.3, 1);
    const buttons = { throw: random.chance(0.3) };
    return { x: random.between(-1, 1), y, jump: random.chance(0.15), crouch: random.chance(0.2), buttons };
  };
}
