import { type Crush, type Motion, rotation_about } from 'surefoot';
import { box, type Scene, STANDING, slab } from './scene.js';

const CRUSHES: Crush[] = [
  { response: 'stop' },
  { response: 'yield', yield_ticks: 12, wedge_angle: 0.03 },
  { response: 'damage', damage: 17.5, interval_ticks: 9, warning_ticks: 10 },
  { response: 'kill', warning_ticks: 20 },
  { response: 'report' },
];

/** Each crush response from a falling roof, from a door on a sailing ship and from a driven ram. */
export const presses: Scene = {
  name: 'presses',
  options: {},
  ticks: 240,
  build(world) {
    world.add_body(slab(100));
    const ship = world.add_body({ ...slab(30, 20, 50, 1), motion: { type: 'velocity', linear: [1, 0.5, 0] } });
    world.add_body({ shape: box(30, 0.2, 2), position: [0, 1, 2], parent: ship });
    world.add_body({ shape: box(60, 0.2, 2), position: [0, -19, 2] });
    const roof: Motion = { type: 'oscillate', offset: [0, 0, -2], period: 3 };
    const door: Motion = { type: 'velocity', linear: [0, 1.5, 0] };
    const rams = CRUSHES.flatMap((crush, index) => {
      const x = 10 * index;
      const rotation = rotation_about([1, 2, 0], 0.05);
      world.add_body({ ...slab(3, x, 0, 4), rotation, motion: roof, crush });
      world.add_body({ shape: box(2, 0.1, 1), position: [x - 20, -1.5, 1.3], parent: ship, motion: door, crush });
      world.add_character({ position: [x, 0, STANDING], health: 60 });
      world.add_character({ position: [x, 50, 1 + STANDING] });
      world.add_character({ position: [x, -20, STANDING] });
      if (crush.response === 'yield') return [];
      return world.add_body({ shape: box(2, 0.1, 1), position: [x, -22, 1.1], motion: { type: 'driven' }, crush });
    });
    const characters = world.get_characters();
    return (tick) => {
      for (const ram of rams) {
        const { x, z } = ram.get_position();
        ram.move_to([x, -22 + 0.04 * (tick + 1), z]);
      }
      if (tick === 100) characters[0].set_health(12.5);
      if (tick === 110) characters[1].set_health(0);
      for (const character of characters) {
        if (tick === 170 && !character.is_alive()) character.revive([4 * character.id, -10, 3]);
        if (tick === 190) character.set_move(1, 0);
      }
    };
  },
};
