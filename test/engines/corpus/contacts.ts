import type { BodyOptions, CharacterSettings } from 'surefoot';
import { box, type Scene, STANDING, slab } from './scene.js';

const RAMS: Partial<BodyOptions>[] = [
  { knock: 0.8 },
  { knock: { share: 0.4, upward: 5 } },
  { bounce: 0.6 },
  { bounce: { speed: 7 } },
];
const PADS: Partial<BodyOptions>[] = [{ bounce: 0.7 }, { bounce: { speed: 8 } }, { traction: 0.1 }];
const BUILD: CharacterSettings = { hit_speed: 1, air_drag: 0.8 };

/** A lane for each surface: rams that swing at a runner, and pads that one drops onto. */
export const contacts: Scene = {
  name: 'contacts',
  options: {},
  ticks: 200,
  build(world) {
    world.add_body(slab(40));
    const motion = { type: 'oscillate', offset: [3, 0, 0], axis: [0, 0, 1], angle: 0.2, period: 2 } as const;
    for (const [lane, ram] of RAMS.entries()) {
      world.add_body({ shape: box(0.3, 2, 1), position: [-2, 8 * lane, 1.1], motion, ...ram });
      world.add_character({ ...BUILD, position: [0, 8 * lane, STANDING] });
    }
    for (const [lane, pad] of PADS.entries()) {
      world.add_body({ ...slab(3, 0, -8 - 8 * lane, 0.3), ...pad });
      world.add_character({ ...BUILD, position: [0, -8 - 8 * lane, 3] });
    }
    world.add_body({ ...slab(4, 20, 0, 0.2), motion: { type: 'velocity', angular: [0, 0, 1] } });
    world.add_body({ shape: { type: 'sphere', radius: 1 }, position: [16, 2.9, 1.5] });
    world.add_character({ lock_axis: 'y', position: [20, 2, 0.2 + STANDING] });
    world.add_character({ lock_axis: 'x', position: [22, -1, 0.2 + STANDING] });
    const runners = world.get_characters();
    return (tick) => {
      for (const runner of runners) {
        runner.set_move(tick < 40 ? 0 : -0.6, 0);
        if (tick === 120) runner.jump({ velocity: [2, 1, 6] });
        if (tick === 135) runner.jump({ force: true });
        if (tick === 160) runner.set_velocity([6, 0, 3], { steerable: true });
      }
    };
  },
};

/** A hero who is kept to its plane among round rocks. */
export const sideScroller: Scene = {
  name: 'side-scroller',
  options: { up: 'y' },
  ticks: 120,
  build(world) {
    world.add_body({ shape: box(20, 0.5, 20), position: [0, -0.5, 0] });
    for (const x of [2, 4.5]) world.add_body({ shape: { type: 'sphere', radius: 0.8 }, position: [x, 0, 0.6] });
    const hero = world.add_character({ lock_axis: 'z', hit_speed: 1, position: [0, STANDING, 0] });
    return (tick) => {
      hero.set_move(0.8, 0.6);
      if (tick % 40 === 30) hero.jump();
    };
  },
};
