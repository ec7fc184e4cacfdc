import { atan2, cos, rotation_about, sin } from 'surefoot';
import { Random } from '../../support/random.js';
import { type Scene, slab } from './scene.js';

/** The functions for game code, to the last bit, on tiny and large arguments. */
export const trigonometry: Scene = {
  name: 'trigonometry',
  options: {},
  ticks: 100,
  build(world, note) {
    const random = new Random(5);
    const dial = world.add_body({ ...slab(1), motion: { type: 'driven' } });
    return (tick) => {
      for (const reach of [1e-300, 1e-8, 0.01, 1, 4, 100, 1e6]) {
        for (let sample = 0; sample < 10; sample++) {
          const [x, y, angle] = random.vector(reach);
          note(sin(angle), cos(angle), atan2(y, x), atan2(y, 1), rotation_about([x, y, reach], angle));
        }
      }
      const quarters = (tick * Math.PI) / 2;
      note(sin(quarters), cos(quarters));
      dial.move_to([sin(tick), cos(tick), atan2(tick - 50, 7)], rotation_about([1, tick, 3], tick / 9));
    };
  },
};
