import { rotation_about } from 'surefoot';
import { box, type Scene, STANDING, slab, times, wander } from './scene.js';

/** Metres: just inside the edge of the world. */
const FAR = 119_999_000;
/** More characters than one can have around it. */
const HEAP = 300;

/** Great distances, sizes and speeds, where a product that overflowed would show, and bounds that are reached. */
export const extremes: Scene = {
  name: 'extremes',
  options: { tick_rate: 10 },
  ticks: 80,
  build(world) {
    const rotation = rotation_about([1, 1, 0], 1e-4);
    const cruise = { type: 'velocity', linear: [900, -300, 0], angular: [0, 0, 0.01] } as const;
    world.add_body({ ...slab(5000, -9e7, 9e7), rotation, motion: cruise });
    const walkers = times(3, (index) => world.add_character({ position: [-9e7 + 2000 * index, 9e7, STANDING] }));
    world.add_body({ ...slab(2), motion: { type: 'velocity', angular: [0, 0, 30] } });
    walkers.push(world.add_character({ position: [0.5, 0, STANDING] }));
    world.add_body({ shape: box(0.005, 50, 50), position: [500, 200, 0] });
    world.add_character({ position: [0, 200, 0] }).set_velocity([1000, 30, 0]);
    world.add_character({ position: [FAR, 0, 0] }).set_velocity([1000, 0, 0]);
    world.add_body({ ...slab(1, 0, -FAR), motion: { type: 'velocity', linear: [0, -700, 0] } });
    for (let nest = 1; nest <= 18; nest++)
      world.add_body({ shape: { type: 'sphere', radius: nest }, position: [0, -300, 0], trigger: true });
    world.add_character({ position: [0, -300, 25] });
    world.add_body({ shape: box(300, 1, 1), position: [0, 400, -1] });
    const mite = world.add_character({ position: [-200, 400, 0.01], radius: 0.01, half_height: 0 });
    mite.set_velocity([1900, 0, 0]);
    const heap = times(HEAP, (index) => world.add_character({ position: [index / 500, 600, 0] }));
    return (tick) => {
      wander(walkers, tick);
      // What reaches a bound costs the most, so it has only two steps.
      if (tick === 2) for (const character of [mite, ...heap]) character.remove();
    };
  },
};
