// A ceiling that sinks at 1 m/s onto a character, for the tests of crush responses.
import type { Crush, Motion, WorldEvent } from 'surefoot';
import { block, floor, moving, pathBy, range, ride } from './fixtures.js';
import { HEAD_HEIGHT, TICK } from './formulas.js';
import { positionOf } from './readings.js';
import { add } from './vectors.js';

/** Metres over the head at the start: 36 ticks use 0.6, and the next does not fit. */
export const HEADROOM = 0.61;
export const PINCH_TICK = 37;
export const SCRIPTED = ['velocity', 'path', 'oscillate'] as const;
export const PRESS = block('box', [-1, -1, HEAD_HEIGHT + HEADROOM], [1, 1, HEAD_HEIGHT + HEADROOM + 0.5]);

const MOTIONS = {
  velocity: moving([0, 0, -1]),
  path: pathBy(PRESS, [0, 0, -3], 3),
  // So long a swing is within a millimetre of an even speed for its first second.
  oscillate: { type: 'oscillate', offset: [0, 0, -20], period: 40 * Math.PI },
  driven: { type: 'driven' },
} satisfies Record<string, Motion>;

export async function underPress(crush: Crush, type: keyof typeof MOTIONS = 'velocity') {
  const { scene, platform: ground, rider } = await ride(floor());
  const press = scene.add_body({ ...PRESS, motion: MOTIONS[type], crush });
  /** Metres that the press has come down. */
  const sunk = () => PRESS.position[2] - press.get_position().z;
  /** Steps the scene. A driven press is sent down at `speed`. */
  const run = (ticks: number, speed = 1): WorldEvent[] =>
    range(ticks).flatMap(() => {
      if (type === 'driven') press.move_to(add(positionOf(press), [0, 0, -speed * TICK]));
      return scene.step();
    });
  return { scene, ground, rider, press, sunk, run };
}
