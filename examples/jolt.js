// A game that already runs on Jolt, with Y up: a player pushes a crate aside and rides a carousel.
// Run it with `npm run build && node examples/jolt.js`.
import initJolt from 'jolt-physics';
import { create_world } from 'surefoot';
import { connect_jolt } from 'surefoot/jolt';

const Jolt = await initJolt();

// Jolt's usual set-up: one layer for what stands still, and one for what moves.
const [STILL, MOVING] = [0, 1];
const pairs = new Jolt.ObjectLayerPairFilterTable(2);
const trees = new Jolt.BroadPhaseLayerInterfaceTable(2, 2);
for (const layer of [STILL, MOVING]) {
  pairs.EnableCollision(layer, MOVING);
  const tree = new Jolt.BroadPhaseLayer(layer);
  trees.MapObjectToBroadPhaseLayer(layer, tree);
  Jolt.destroy(tree);
}
const settings = new Jolt.JoltSettings();
settings.mObjectLayerPairFilter = pairs;
settings.mBroadPhaseLayerInterface = trees;
settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(trees, 2, pairs, 2);
const jolt_interface = new Jolt.JoltInterface(settings);
Jolt.destroy(settings);

const bodies = jolt_interface.GetPhysicsSystem().GetBodyInterface();
const vector = new Jolt.Vec3();
const names = new Map();

function add(name, shape, position, motion, configure = () => {}) {
  const place = new Jolt.RVec3(...position);
  const layer = motion === Jolt.EMotionType_Static ? STILL : MOVING;
  const creation = new Jolt.BodyCreationSettings(shape, place, Jolt.Quat.prototype.sIdentity(), motion, layer);
  configure(creation);
  const body = bodies.CreateBody(creation);
  bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
  names.set(body.GetID().GetIndexAndSequenceNumber(), name);
  Jolt.destroy(creation);
  Jolt.destroy(place);
  return body;
}

function box(x, y, z) {
  vector.Set(x, y, z);
  return new Jolt.BoxShape(vector);
}

add('floor', box(20, 0.5, 20), [0, -0.5, 0], Jolt.EMotionType_Static);
add('gate', box(2, 1, 0.1), [0, 1, -3], Jolt.EMotionType_Static, (creation) => {
  creation.mIsSensor = true;
});
const crate = add('crate', box(0.5, 0.5, 0.5), [2, 0.5, 0], Jolt.EMotionType_Dynamic, (creation) => {
  creation.mOverrideMassProperties = Jolt.EOverrideMassProperties_CalculateInertia;
  creation.mMassPropertiesOverride.mMass = 10;
  creation.mFriction = 0.8;
});
const carousel = add('carousel', new Jolt.CylinderShape(0.1, 4, 0.05), [0, 0.1, -9], Jolt.EMotionType_Kinematic);

// All that Surefoot needs.
const world = await create_world({ up: 'y' });
const { jolt_update, get_jolt_body, disconnect } = connect_jolt(world, Jolt, jolt_interface, { proxy_layer: MOVING });
const player = world.add_character({ position: [0, 1.2, 0] });

function play(ticks, x, y) {
  player.set_move(x, y);
  for (let tick = 0; tick < ticks; tick++) {
    for (const event of jolt_update()) {
      const name = names.get(get_jolt_body(event.body).GetID().GetIndexAndSequenceNumber());
      console.log(`tick ${event.tick}: ${event.type} ${name}`);
    }
  }
}

function report(what) {
  const { x, y, z } = player.get_position();
  console.log(`${what}: (${[x, y, z].map((part) => Math.round(10 * part) / 10).join(', ')})`);
}

play(45, 1, 0);
console.log(`the crate has moved: ${crate.GetPosition().GetX() > 3}`);
player.teleport([0, 1.2, 0]);
play(90, 0, 1);
report('on the carousel');

vector.Set(0, Math.PI / 2, 0);
bodies.SetAngularVelocity(carousel.GetID(), vector);
player.set_reference_frame(carousel, false);
player.jump();
play(60, 0, 0);
report('after a jump and a quarter turn');

disconnect();
Jolt.destroy(vector);
Jolt.destroy(jolt_interface);
