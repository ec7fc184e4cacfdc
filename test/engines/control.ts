import { history } from './corpus/history.js';
import type { Scene } from './corpus/scene.js';

export const FAULT_TICK = 14;

/** Metres a second. In one tick it moves a character by a sixth of a micrometre. */
const NUDGE = 1e-5;

/** A short scene, with or without a tiny fault planted in the input of `FAULT_TICK`. */
export function control(isFaulty: boolean): Scene {
  return {
    ...history,
    name: 'control',
    ticks: FAULT_TICK + 3,
    build(world, note) {
      const script = history.build(world, note);
      return async (tick) => {
        await script(tick);
        if (isFaulty && tick === FAULT_TICK - 1) world.get_character(3)?.add_velocity([NUDGE, 0, 0]);
      };
    },
  };
}
