import { create_world } from 'surefoot';
import { TICK_RATE } from '../scene.js';
import type { Engine } from './engine.js';
import { DENSITY, FRICTION, GRAVITY, type Placed } from './scenes.js';

const optionsOf = ({ shape, pose }: Placed) => ({
  shape,
  position: pose.slice(0, 3),
  rotation: pose.slice(3),
  friction: FRICTION,
});

export const surefoot: Engine = {
  label: 'Surefoot',
  async build(scene) {
    const world = await create_world({ tick_rate: TICK_RATE, up: 'y', gravity: GRAVITY });
    for (const placed of scene.statics) world.add_body(optionsOf(placed));
    // The peers' movers stop for nothing.
    const mover =
      scene.mover &&
      world.add_body({
        ...optionsOf({ shape: scene.mover.shape, pose: scene.mover.poseAt(0) }),
        motion: { type: 'driven' },
        crush: { response: 'report' },
      });
    const motion = { type: 'dynamic', density: DENSITY, angular_damping: 0, can_sleep: scene.maySleep } as const;
    const props = scene.props.map((placed) => world.add_body({ ...optionsOf(placed), motion }));
    let [saved, spare]: (Uint8Array | undefined)[] = [];
    return {
      step(pose) {
        if (pose) mover?.move_to([pose[0], pose[1], pose[2]], [pose[3], pose[4], pose[5], pose[6]]);
        world.step();
      },
      positionOf(index) {
        const { x, y, z } = props[index].get_position();
        return [x, y, z];
      },
      swap() {
        const present = world.save(spare && new Uint8Array(spare.buffer));
        if (saved) world.restore(saved);
        [saved, spare] = [present, saved];
        return present.length;
      },
      dispose() {},
    };
  },
};
