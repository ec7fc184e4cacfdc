import { type CharacterSettings, rotation_about } from 'surefoot';
import { box, type Scene, slab } from './scene.js';

/** Each differs from the first in one way, which the course brings out. */
const BUILDS: CharacterSettings[] = [
  {},
  { radius: 0.25 },
  { half_height: 0.2 },
  { walk_speed: 7 },
  { jump_speed: 8 },
  { gravity: 7 },
  { acceleration: 6 },
  { air_control: 1 },
  { max_fall_speed: 2 },
  { max_slope: 0.4 },
  { step_height: 0.1 },
  { snap_distance: 0.02 },
  { coyote_ticks: 0 },
  { jump_buffer_ticks: 20 },
  { jump_cut: 0.1 },
  { crouch_half_height: 0.6 },
  { crouch_speed: 0.7 },
  { knockback_friction: 3 },
  { mask: 1 },
  { air_jumps: 1 },
];

/** A lane for each build: stairs, a drop, a ramp that ends in a ledge, a low beam and a steep bank. */
export const course: Scene = {
  name: 'course',
  options: {},
  ticks: 480,
  build(world) {
    const across = (x: number, z: number, halfLength: number, halfHeight: number, tilt = 0, layers = 1) => {
      const rotation = rotation_about([0, 1, 0], -tilt);
      world.add_body({ shape: box(halfLength, 50, halfHeight), position: [x, 0, z], rotation, layers });
    };
    world.add_body(slab(60));
    across(2, 0, 1, 0.3);
    across(2.2, 0, 0.6, 0.6);
    across(6, 0.5, 2, 0.1, 0.55);
    across(15, 1.9, 1, 0.2, 0, 2);
    across(20, 1, 3, 0.1, 1.1);
    const runners = BUILDS.map((build, lane) => world.add_character({ ...build, position: [0, 4 * lane - 40, 1.3] }));
    return (tick) => {
      for (const runner of runners) {
        const { x } = runner.get_position();
        runner.set_move(1, tick % 40 < 20 ? 0.2 : -0.2);
        runner.set_crouch(x > 13 && x < 14.5);
        const isOffTheLedge = x > 7 && x < 9 && !runner.is_grounded();
        if (isOffTheLedge || tick === 340 || tick === 358) runner.jump();
        if (tick === 345) runner.release_jump();
        if (tick === 400) runner.set_velocity([2, 0, 9]);
        if (tick === 290) runner.add_velocity([-5, 0, 0]);
        if (tick === 440) runner.set_gravity(30);
        if (tick === 450) runner.configure({ radius: 0.6, half_height: 1 });
      }
    };
  },
};
