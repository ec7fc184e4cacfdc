import { atan2 } from 'surefoot';
import { Random } from '../../support/random.js';
import { box, type Scene, STANDING, slab, times } from './scene.js';

const COUNT = 36;

/** A throng, steered through arrays, that presses to the middle while a bar sweeps it and others drop in. */
export const crowd: Scene = {
  name: 'crowd',
  options: { tick_rate: 20 },
  ticks: 120,
  build(world) {
    const random = new Random(3);
    world.add_body(slab(50));
    world.add_body({ ...slab(2, 3, 3, 0.1), surface_velocity: [-3, 0, 0] });
    world.add_body({ shape: box(5, 0.1, 1), position: [0, 0, 1], motion: { type: 'velocity', angular: [0, 0, 0.8] } });
    const throng = times(COUNT, (index) =>
      world.add_character({
        id: 1000 - 7 * index,
        position: [1.5 * (index % 6) - 3.75, 1.5 * Math.floor(index / 6) - 3.75, STANDING + 0.1],
        radius: random.between(0.3, 0.5),
        collide_with_characters: index % 9 !== 0,
        layers: index % 7 === 0 ? 2 : 1,
        mask: index % 5 === 0 ? 1 : 3,
      }),
    );
    return (tick) => {
      const yaws = throng.map((member) => member.get_position()).map(({ x, y }) => atan2(-y, -x));
      world.set_inputs({
        ids: throng.map(({ id }) => id),
        moves: throng.flatMap(() => [1, random.between(-0.5, 0.5)]),
        yaws,
        jumps: throng.map(() => Number(random.chance(0.02))),
      });
      if (tick % 15 === 0) random.pick(throng).add_velocity([12, -9, 2]);
      if (tick % 25 === 5) world.add_character({ position: random.pick(throng).get_position() });
      if (tick === 70) throng.pop()?.remove();
    };
  },
};
