import { LEAD_IN_TICKS, REST_TICKS, type Scene, TICK_SECONDS } from './scene.js';

/** x, y, z, then the rotation's x, y, z, w. */
export const POSE_STRIDE: number = 7;
/** The velocity wanted along x and y, then 1 for a jump press. */
export const INPUT_STRIDE: number = 3;

/** One tick of a scene. */
export interface Frame {
  /** Where each deck is when the tick ends. */
  poses: Float64Array;
  inputs: Float64Array;
}

/** Works out every tick ahead, lead-in included, so that the scene's own arithmetic is not timed. */
export function recordTape(scene: Scene): Frame[] {
  return Array.from({ length: LEAD_IN_TICKS + scene.timedTicks }, (_, tick): Frame => {
    const seconds = Math.max(0, tick + 1 - REST_TICKS) * TICK_SECONDS;
    const inputs = scene.walkers.map((walker) => walker.inputAt(tick));
    return {
      poses: new Float64Array(scene.decks.flatMap((deck) => deck.poseAt(seconds))),
      inputs: new Float64Array(inputs.flatMap(({ x, y, jump }) => [x, y, Number(jump)])),
    };
  });
}
