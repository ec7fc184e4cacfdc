import { atan2 } from 'surefoot';
import { Random } from '../../support/random.js';
import { box, type Scene, STANDING, slab, times } from './scene.js';

/** Wrestlers push to the middle of a turntable, under a beam, and others drop onto their heads and jump off. */
export const scrum: Scene = {
  name: 'scrum',
  options: { tick_rate: 30 },
  ticks: 120,
  build(world) {
    const random = new Random(5);
    world.add_body({ ...slab(20), motion: { type: 'velocity', angular: [0, 0, 0.4] } });
    world.add_body({ shape: box(0.2, 9, 0.5), position: [-1, 0, 4] });
    const wrestlers = times(6, (index) =>
      world.add_character({
        position: [2 * index - 5, random.between(-1, 1), STANDING],
        mass: random.between(40, 200),
        strength: random.between(300, 3000),
        pushes_characters: index !== 2,
        standable: true,
        hit_speed: 1,
      }),
    );
    const riders = wrestlers.map((wrestler) => {
      const { x, y, z } = wrestler.get_position();
      return world.add_character({ position: [x + 0.1, y, z + 2.6] });
    });
    return (tick) => {
      for (const wrestler of tick < 10 ? [] : wrestlers) {
        const { x, y } = wrestler.get_position();
        wrestler.set_move(1, 0, atan2(-y, -x));
      }
      for (const rider of riders) if (rider.get_ground_character() && random.chance(0.03)) rider.jump();
    };
  },
};
