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
  build(world, note) {
    world.add_body(slab(300, 0, 0, -1));
    const gate = world.add_body({ shape: box(300, 2, 0.05), position: [0, 0, 3.5], trigger: true });
    const kinds = STARTS.flatMap((start) => RIDERS.flatMap((riders) => EXITS.map((exit) => ({ start, riders, exit }))));
    const decks = kinds.map((lift, index) => {
      const points = [{ position: [10 * index, 1, 5], seconds: 1.23 }];
      return world.add_body({ ...slab(1.5, 10 * index), motion: { type: 'path', points }, lift });
    });
    const riders = decks.map((_, index) => world.add_character({ position: [10 * index, 0, STANDING] }));
    const loiterer = world.add_character({ position: [-20, 0, 3.5], gravity: 0 });
    return (tick) => {
      if (tick > 10) wander(riders, tick);
      if (tick === 0) note([gate, ...decks, riders[0]].map((object) => object.get_settings()));
      if (tick === 200) loiterer.remove();
      note(gate.get_occupants());
      for (const [index, deck] of decks.entries()) {
        if (tick === 8 || tick === 140) deck.start();
        if (tick === 120) deck.reset();
        if (tick === 125) riders[index].teleport([10 * index, 0, STANDING + 0.1]);
      }
    };
  },
};
