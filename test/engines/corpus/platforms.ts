import { type BodySettings, cos, type Motion, rotation_about, sin } from 'surefoot';
import { type Scene, STANDING, slab } from './scene.js';

const SPIN: Motion = { type: 'velocity', linear: [0, 1, 0], angular: [0, 0, 1.5] };
const BOB: Motion = { type: 'oscillate', offset: [0, 3, 1], period: 1.3, phase: 1 };

function tour(x: number, rest: Partial<Motion & { type: 'path' }>): Motion {
  const turned = { position: [x, 2, 1], rotation: rotation_about([1, 2, 9], 0.7), seconds: 0.5, wait: 0.2 };
  return { type: 'path', points: [turned, { position: [x + 1, -1, 0], seconds: 0.7 }], ...rest };
}

/** Each takes the X of its deck, since a path's points are absolute. */
const DECKS: ((x: number) => BodySettings)[] = [
  () => ({ motion: { type: 'driven' } }),
  () => ({ motion: SPIN, carry: 'stick', center_of_mass: [1, 0.5, 0] }),
  () => ({ motion: SPIN, carry: 0.4 }),
  () => ({ motion: SPIN, transfer: 0.3 }),
  () => ({ motion: BOB, transfer: { horizontal: 0.2, upward: 0.5, downward: 0.1 } }),
  () => ({ motion: BOB, transfer: { max_speed: 1 } }),
  () => ({ motion: { type: 'oscillate', offset: [0, 0, 1], period: 0.9 }, detach_acceleration: 20 }),
  () => ({ motion: { type: 'static' }, surface_velocity: [0.5, 0.2, 0] }),
  () => ({ motion: { type: 'oscillate', offset: [0, 0, 1], period: 4 }, one_way: true }),
  (x) => ({ motion: tour(x, { ease: 'linear', repeat: 'once' }) }),
  (x) => ({ motion: tour(x, { ease: 'smooth', repeat: 'loop' }) }),
  (x) => ({ motion: tour(x, { repeat: 'ping_pong' }) }),
];

/** Two riders on a deck of each motion and policy, while the game moves, reparents, reshapes and removes decks. */
export function platforms(tickRate: number): Scene {
  return {
    name: `platforms at ${tickRate} Hz`,
    options: { tick_rate: tickRate },
    ticks: 360,
    build(world) {
      world.add_body(slab(500, 0, 0, -4));
      const decks = DECKS.map((settings, index) => world.add_body({ ...slab(4, 20 * index), ...settings(20 * index) }));
      const [driven, spinner, loose, , , , , conveyor] = decks;
      const child = world.add_body({ ...slab(1, -1, 0, 0.6), id: 900, parent: spinner, motion: SPIN });
      const riders = decks.flatMap((_, index) => [
        world.add_character({ position: [20 * index + 2, 1, STANDING] }),
        world.add_character({ position: [20 * index - 1, 0, 2], turn_with_ground: false }),
      ]);
      return (tick) => {
        const time = tick / tickRate;
        if (tick % 50 < 45) driven.move_to([sin(time), 1 - cos(time), -0.25], rotation_about([0, 1, 5], sin(time)));
        for (const rider of riders) {
          if ((tick + 13 * rider.id) % 70 === 0) rider.jump();
          if (tick === 100) rider.drop_through();
          if (tick === 280) rider.set_move(cos(rider.id), sin(rider.id));
        }
        if (tick === 120) spinner.set_velocity([0, -2, 0.5], [0.1, 0, -2]);
        if (tick === 150) loose.teleport([40, 30, 2], rotation_about([0, 0, 1], 2));
        if (tick === 180) child.configure({ parent: null, motion: BOB });
        if (tick === 200) conveyor.configure({ shape: { type: 'cylinder', radius: 5, half_height: 0.4 } });
        if (tick === 250) spinner.remove();
      };
    },
  };
}
