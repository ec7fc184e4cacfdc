import type { Lift } from 'surefoot';
import { box, type Scene, STANDING, slab, wander } from './scene.js';

const STARTS: Lift['start'][] = ['on_board', 'manual'];
const RIDERS: Lift['riders'][] = ['free', 'contained', 'locked'];
const EXITS: Lift['exit'][] = ['stay', 'inherit', { launch: [2, 1, 7] }];

/** Every kind of lift, run twice up through a trigger by a restless rider. */
export const lifts: Scene = {
  name: 'lifts',
  options: { tick_rate: 50 },
  ticks: 240,
  build(world) {
    world.add_body(slab(300, 0, 0, -1));
    world.add_body({ shape: box(300, 2, 0.05), position: [0, 0, 3.5], trigger: true });
    const kinds = STARTS.flatMap((start) => RIDERS.flatMap((riders) => EXITS.map((exit) => ({ start, riders, exit }))));
    const decks = kinds.map((lift, index) => {
      const points = [{ position: [10 * index, 1, 5], seconds: 1.23 }];
      return world.add_body({ ...slab(1.5, 10 * index), motion: { type: 'path', points }, lift });
    });
    const riders = decks.map((_, index) => world.add_character({ position: [10 * index, 0, STANDING] }));
    return (tick) => {
      if (tick > 10) wander(riders, tick);
      for (const [index, deck] of decks.entries()) {
        if (tick === 8 || tick === 140) deck.start();
        if (tick === 120) deck.reset();
        if (tick === 125) riders[index].teleport([10 * index, 0, STANDING + 0.1]);
      }
    };
  },
};
