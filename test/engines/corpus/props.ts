import type { BodyOptions, DynamicMotion, Shape } from 'surefoot';
import { Random } from '../../support/random.js';
import { box, type Scene, STANDING, slab, times, wander } from './scene.js';

function prop(shape: Shape, position: number[], motion: Omit<DynamicMotion, 'type'> = {}): BodyOptions {
  return { shape, position, motion: { type: 'dynamic', ...motion } };
}

const BALL: Shape = { type: 'sphere', radius: 0.3 };

/** One of each shape tumbles down a hill into a pond, a stack sleeps on a turntable, and a walker pushes a crate. */
export const props: Scene = {
  name: 'props',
  options: { tick_rate: 50, gravity: 14 },
  ticks: 110,
  readingInterval: 10,
  build(world, note) {
    const random = new Random(16);
    world.add_body(slab(40));
    const heights = times(36, (at) => 2.5 - 0.5 * (at % 6) + random.between(0, 0.2));
    world.add_body({ shape: { type: 'heightfield', columns: 6, spacing: 1, heights }, friction: 0.3 });
    world.add_body({ shape: box(2, 3, 0.6), position: [6, 2.5, 0.6], water: {}, trigger: true });
    world.add_body({ shape: box(3, 3, 0.2), position: [2, 2.5, 3.2], trigger: true });
    const rock: Shape = { type: 'hull', points: times(9, () => random.vector(0.4)) };
    const log: Shape = { type: 'capsule', radius: 0.15, half_height: 0.3 };
    const tumblers = [
      prop(box(0.3, 0.2, 0.25), [1, 0.5, 3.6], { angular: [1, 3, 0], angular_damping: 0.5 }),
      prop({ type: 'cylinder', radius: 0.25, half_height: 0.3 }, [2, 1.5, 3], {
        linear: [3, 0, 0],
        linear_damping: 0.3,
      }),
      prop(rock, [3, 2.5, 2.5], { gravity_scale: 1.5 }),
      prop({ type: 'compound', children: [{ shape: log }, { shape: BALL, position: [0.2, 0, 0.4] }] }, [4, 3.5, 2]),
      prop(log, [6, 2, 2], { density: 300 }),
      { ...prop(BALL, [1, 4.3, 5]), restitution: 0.7, hit_speed: 2 },
    ].map((options) => world.add_body(options));

    const turntable = world.add_body({ ...slab(3, -8, 0, 0.4), motion: { type: 'velocity', angular: [0, 0, 0.4] } });
    const stack = times(2, (level) =>
      world.add_body(prop(box(0.4, 0.4, 0.3), [-7, 0, 0.7 + 0.6 * level], { mass: 30 })),
    );
    world.add_body(prop(box(0.3, 0.3, 0.3), [-9, 0, 0.7], { can_sleep: false }));
    const planet = world.add_body({ shape: { type: 'sphere', radius: 2 }, position: [0, 20, 6], up_field: 'radial' });
    world.add_body(prop(BALL, [3, 20, 6], { frame: planet }));
    world.add_body({ ...slab(1, 10, -10, 1), layers: 2 });
    world.add_body(prop(BALL, [10, -10, 1.4], { mask: 1 }));

    world.add_body(prop(box(0.5, 0.5, 0.5), [0, -6, 0.5], { mass: 15 }));
    const pusher = world.add_character({ position: [-1.5, -6.1, STANDING] });
    return (tick) => {
      if (tick === 0) pusher.set_move(0.6, 0);
      for (const body of tick % 10 === 0 ? [...tumblers, ...stack] : [])
        note(body.get_velocity(), body.get_angular_velocity(), body.is_asleep());
      if (tick === 60) tumblers[0].add_impulse([0, 40, 200], tumblers[0].get_world_point([0.2, 0, 0]));
      if (tick === 70) tumblers[1].set_velocity([60, 5, -20], [0, 4, 0]);
      if (tick === 85) stack[1].teleport(turntable.get_world_point([1, 0.3, 2]));
    };
  },
};

/** One joint of each type, on a deck that sways and at a rate that takes two steps a tick. */
export const joints: Scene = {
  name: 'joints',
  options: { tick_rate: 30 },
  ticks: 60,
  readingInterval: 10,
  build(world, note) {
    const to = world.add_body({ ...slab(20), motion: { type: 'oscillate', axis: [1, 0, 0], angle: 0.05, period: 3 } });
    const [plank, drawer, sign, weight] = [
      prop(box(2, 0.6, 0.1), [0, 0, 0.8], { mass: 50 }),
      prop(box(0.4, 0.4, 0.4), [0, 5, 2]),
      prop(box(0.5, 0.1, 0.3), [0.6, 10, 3]),
      prop(BALL, [2, 10, 3.5]),
    ].map((options) => world.add_body(options));
    const hinge = world.add_joint({ type: 'hinge', body: plank, to, axis: [0, 1, 0], limits: [-0.2, 0.25] });
    world.add_joint({ type: 'slider', body: drawer, to, axis: [1, 0, 1], spring: { frequency: 1, damping: 0.2 } });
    world.add_joint({ type: 'ball', body: sign, anchor: [0, 10, 3.3] });
    const rope = world.add_joint({ type: 'rope', body: weight, to: sign, length: 1.8 });
    const rider = world.add_character({ position: [1.5, 0, 0.9 + STANDING] });
    return (tick) => {
      if (tick > 40) wander([rider], tick);
      if (tick === 25) hinge.configure({ motor: { speed: -0.6, max_force: 5000 } });
      if (tick === 45) rope.remove();
      if (tick % 10 === 0) note(world.get_joint(rope.id)?.get_settings());
      for (const joint of tick % 10 === 0 ? world.get_joints() : []) note(joint.get_offset(), joint.get_anchors());
    };
  },
};
