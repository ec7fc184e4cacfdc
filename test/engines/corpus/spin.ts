import { box, type Scene } from './scene.js';

/** R4. Ten minutes on a deck that spins at 0.7 rad/s about (1, 2, 3): long enough for any difference to grow. */
export const spin: Scene = {
  name: 'spin',
  options: {},
  ticks: 36_000,
  readingInterval: 500,
  build(world) {
    const angular = [1, 2, 3].map((part) => (0.7 * part) / Math.sqrt(14));
    const deck = world.add_body({ shape: box(8, 8, 0.25), motion: { type: 'velocity', angular } });
    const [idler, walker] = [5, -3].map((x) => world.add_character({ position: [x, 0, 1.45] }));
    for (const rider of [idler, walker]) rider.set_reference_frame(deck, true);
    return (tick) => {
      if (tick % 30 === 0) walker.set_move(0.5, 0, (Math.PI / 2) * (tick / 30));
      // It walks a square, and jumps on each side in turn, so it stays aboard.
      if (tick % 150 === 100) walker.jump();
    };
  },
};
