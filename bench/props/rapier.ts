import { loadRapier, type Rapier, type RapierModule } from '../contenders/rapier-world.js';
import { TICK_SECONDS } from '../scene.js';
import type { Engine } from './engine.js';
import { DENSITY, FRICTION, GRAVITY, type Placed, type PropShape } from './scenes.js';

function colliderOf({ ColliderDesc }: RapierModule, shape: PropShape): Rapier.ColliderDesc {
  switch (shape.type) {
    case 'box':
      return ColliderDesc.cuboid(...shape.half_extents);
    case 'sphere':
      return ColliderDesc.ball(shape.radius);
    case 'capsule':
    case 'cylinder':
      return ColliderDesc[shape.type](shape.half_height, shape.radius);
    case 'hull':
      return ColliderDesc.convexHull(new Float32Array(shape.points.flat())) as Rapier.ColliderDesc;
  }
}

/** Rapier's default is 4. */
export function rapierWith(substeps: number): Engine {
  return {
    label: `Rapier SIMD, ${substeps} substeps`,
    async build(scene) {
      const rapier = await loadRapier('simd');
      const { RigidBodyDesc } = rapier;
      let world = new rapier.World({ x: 0, y: -GRAVITY, z: 0 });
      world.timestep = TICK_SECONDS;
      world.numSolverIterations = substeps;

      function add({ shape, pose }: Placed, description: Rapier.RigidBodyDesc): Rapier.RigidBody {
        description.setTranslation(pose[0], pose[1], pose[2]).setCanSleep(scene.maySleep);
        const body = world.createRigidBody(description.setRotation({ x: pose[3], y: pose[4], z: pose[5], w: pose[6] }));
        world.createCollider(colliderOf(rapier, shape).setFriction(FRICTION).setDensity(DENSITY), body);
        return body;
      }

      for (const placed of scene.statics) add(placed, RigidBodyDesc.fixed());
      const mover =
        scene.mover &&
        add({ shape: scene.mover.shape, pose: scene.mover.poseAt(0) }, RigidBodyDesc.kinematicPositionBased());
      const props = scene.props.map((placed) => add(placed, RigidBodyDesc.dynamic()));
      let saved: Uint8Array | undefined;
      return {
        step(pose) {
          if (pose) {
            mover?.setNextKinematicTranslation({ x: pose[0], y: pose[1], z: pose[2] });
            mover?.setNextKinematicRotation({ x: pose[3], y: pose[4], z: pose[5], w: pose[6] });
          }
          world.step();
        },
        positionOf(index) {
          const { x, y, z } = props[index].translation();
          return [x, y, z];
        },
        // A restored world is a new one, so after this nothing but `swap` and `dispose` may be called.
        swap() {
          const present = world.takeSnapshot();
          if (saved) {
            world.free();
            world = rapier.World.restoreSnapshot(saved);
          }
          saved = present;
          return present.length;
        },
        dispose: () => world.free(),
      };
    },
  };
}
