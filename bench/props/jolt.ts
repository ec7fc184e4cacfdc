import { type Jolt, type JoltModule, loadJolt } from '../contenders/jolt-module.js';
import { CHARACTER_LAYER, JoltWorld } from '../contenders/jolt-world.js';
import { TICK_SECONDS } from '../scene.js';
import type { Engine } from './engine.js';
import { DENSITY, FRICTION, GRAVITY, type Placed, type PropShape } from './scenes.js';

/** Of `JoltWorld`. Props take the layer of its characters, which is made to meet itself. */
const [STATIC_LAYER, MOVER_LAYER] = [0, 1];
/** Metres by which Jolt rounds an edge by default. */
const CONVEX_RADIUS = 0.05;
/** Every step clears tables of this size, so it is no more than the pit needs. */
const PAIRS_PER_PROP = 12;

function shapeOf(jolt: JoltModule, world: JoltWorld, shape: PropShape): Jolt.Shape {
  switch (shape.type) {
    case 'box':
      return new jolt.BoxShape(world.vector(...shape.half_extents));
    case 'sphere':
      return new jolt.SphereShape(shape.radius);
    case 'capsule':
      return new jolt.CapsuleShape(shape.half_height, shape.radius);
    case 'cylinder':
      return new jolt.CylinderShape(shape.half_height, shape.radius, CONVEX_RADIUS);
    case 'hull': {
      const settings = world.own(new jolt.ConvexHullShapeSettings());
      for (const point of shape.points) settings.mPoints.push_back(world.vector(...point));
      settings.mDensity = DENSITY;
      return settings.Create().Get();
    }
  }
}

/** Jolt's defaults are 10 and 2. */
export function joltWith(velocitySteps: number, positionSteps: number): Engine {
  return {
    label: `Jolt SIMD, ${velocitySteps} + ${positionSteps} passes`,
    async build(scene) {
      const jolt = await loadJolt('simd');
      const bodyCount = scene.statics.length + scene.props.length + 1;
      const world = new JoltWorld(jolt, bodyCount, PAIRS_PER_PROP * scene.props.length, true);
      const { system } = world;
      system.SetGravity(world.vector(0, -GRAVITY, 0));
      const physics = system.GetPhysicsSettings();
      physics.mNumVelocitySteps = velocitySteps;
      physics.mNumPositionSteps = positionSteps;
      system.SetPhysicsSettings(physics);

      function add({ shape, pose: [x, y, z, ...turn] }: Placed, type: Jolt.EMotionType, layer: number): Jolt.Body {
        const [position, rotation] = [world.own(new jolt.RVec3(x, y, z)), world.own(new jolt.Quat(...turn))];
        const settings = new jolt.BodyCreationSettings(shapeOf(jolt, world, shape), position, rotation, type, layer);
        Object.assign(settings, { mFriction: FRICTION, mLinearDamping: 0, mAngularDamping: 0 });
        settings.mAllowSleeping = scene.maySleep;
        const body = world.bodies.CreateBody(world.own(settings));
        world.bodies.AddBody(body.GetID(), jolt.EActivation_Activate);
        return body;
      }

      for (const placed of scene.statics) add(placed, jolt.EMotionType_Static, STATIC_LAYER);
      const mover =
        scene.mover &&
        add({ shape: scene.mover.shape, pose: scene.mover.poseAt(0) }, jolt.EMotionType_Kinematic, MOVER_LAYER);
      const props = scene.props.map((placed) => add(placed, jolt.EMotionType_Dynamic, CHARACTER_LAYER));
      system.OptimizeBroadPhase();
      const [position, rotation] = [world.own(new jolt.RVec3()), world.own(new jolt.Quat())];
      let [saved, spare] = [0, 1].map(() => world.own(new jolt.StateRecorderImpl()));
      let hasSaved = false;
      return {
        step(pose) {
          if (pose) {
            position.Set(pose[0], pose[1], pose[2]);
            rotation.Set(pose[3], pose[4], pose[5], pose[6]);
            mover?.MoveKinematic(position, rotation, TICK_SECONDS);
          }
          world.runtime.Step(TICK_SECONDS, 1);
        },
        positionOf(index) {
          const place = props[index].GetPosition();
          return [place.GetX(), place.GetY(), place.GetZ()];
        },
        swap() {
          spare.Clear();
          system.SaveState(spare);
          saved.Rewind();
          if (hasSaved && !system.RestoreState(saved)) throw new Error('Jolt did not restore its state.');
          [saved, spare, hasSaved] = [spare, saved, true];
          return Number.NaN;
        },
        dispose: () => world.dispose(),
      };
    },
  };
}
