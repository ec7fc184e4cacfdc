// A fast mover that strikes props near a wall.
import { expect, test } from 'vitest';
import { box, positionOf, prop, run, sphere, withFloor } from './rig.js';

const RADIUS = 0.3;
/** Metres by which a pinch may press a prop into a wall. */
const MOST_SINKING = 0.04;

test.each([
  [1, 0.025],
  [1, 0.06],
  [3, 0.025],
])('a plough at 12 m/s holds, and drives no row of %i balls through %f m into a wall', async (count, gap) => {
  for (const phase of [0.01, 0.07, 0.13, 0.19]) {
    const [world] = await withFloor();
    world.add_body({ shape: box(0.5, 3, 2), position: [0.5, 0, 2] });
    const balls = Array.from({ length: count }, (_, index) =>
      world.add_body(prop(sphere(RADIUS), [-gap - (2 * index + 1) * RADIUS, 0, RADIUS])),
    );
    const plough = world.add_body({
      shape: box(0.5, 3, 2),
      position: [-gap - 2 * count * RADIUS - 0.9 - phase, 0, 2],
      motion: { type: 'velocity', linear: [12, 0, 0] },
    });
    run(world, 0.3, () => expect(positionOf(balls[0])[0] + RADIUS).toBeLessThan(MOST_SINKING));
    expect(plough.is_held()).toBe(true);
  }
});
