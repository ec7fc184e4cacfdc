// A ladder, a pool and a seat give the same path on a ship that tumbles as on one at rest.
import { type Character, create_world, type Motion } from 'surefoot';
import { expect, test } from 'vitest';
import { expectNear } from '../../support/expect.js';
import { block, PIVOT } from '../../support/fixtures.js';
import { STANDING } from '../../support/formulas.js';
import { toLocal } from '../../support/poses.js';
import { poseOf, positionOf } from '../../support/readings.js';
import type { Vec } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';

/** Metres. Rounding may move the end of a swimmer's approach to the surface by a tick. */
const TOLERANCE = 1e-3;

/** Up a ladder, over a deck, into a pool and across its current, out over its edge, into a seat that moves and turns, and off. */
async function tour(motion: Motion, rate: number, kind: 'box' | 'hull' | 'mesh') {
  const world = await create_world({ tick_rate: rate });
  const parent = world.add_body({ ...PIVOT, motion });
  const add = (low: Vec, high: Vec, options = {}) => world.add_body({ ...block(kind, low, high), parent, ...options });
  add([-9, -20, -1], [40, 20, 0]);
  add([0, -9, 0], [2, 9, 3.03]);
  add([-0.1, -0.4, 0], [0, 0.4, 3.03], { climbable: true });
  world.add_body({ ...block('box', [2, -9, 0], [7, 9, 2.81]), parent, water: { flow: [0, 0.3, 0] } });
  add([7, -9, 0], [30, 9, 3.03]);
  const seat = add([19, 0, 6], [20, 1, 7], {
    motion: { type: 'velocity', linear: [0.2, 0, 0.2], angular: [0.3, 0, 1] },
  });
  const visitor = world.add_character({ position: [-1.03, 0, STANDING] });
  visitor.set_reference_frame(parent, true);
  visitor.set_move(1, 0);
  const script: Record<number, (character: Character) => void> = {
    7: (character) => character.attach(seat, [2, 0, 2]),
    8: (character) => character.detach(),
  };
  const [path, modes]: [Vec[], string[]] = [[], []];
  for (let tick = 0; tick < 9 * rate; tick++) {
    script[tick / rate]?.(visitor);
    for (const event of world.step()) if (event.type === 'mode_changed') modes.push(event.mode);
    path.push(toLocal(poseOf(parent), positionOf(visitor)));
  }
  world.dispose();
  return { path, modes };
}

const TUMBLES: Motion[] = [
  { type: 'velocity', linear: [30, -4, 9], angular: [0.7, -1.1, 0.4] },
  { type: 'oscillate', offset: [0, 3, 5], axis: [1, 0.4, 0.2], angle: 2.5, period: 3 },
];
const RUNS = [20, 60, 240].flatMap((rate) => (['mesh', 'box', 'hull'] as const).map((kind) => ({ rate, kind })));

test.each(RUNS.filter((_, index) => index % sized(4, 1) === 0 && index < sized(5, 9)))(
  'at $rate Hz, on $kind',
  async ({ rate, kind }) => {
    const still = await tour({ type: 'static' }, rate, kind);
    expect(still.modes).toEqual(['climb', 'walk', 'swim', 'climb', 'walk', 'attached', 'walk']);
    for (const motion of TUMBLES) {
      const { path, modes } = await tour(motion, rate, kind);
      expect(modes).toEqual(still.modes);
      for (const [tick, place] of path.entries())
        expectNear(place, still.path[tick], TOLERANCE, `place in tick ${tick}`);
    }
  },
);
