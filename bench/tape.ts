import { type Contents, LEAD_IN_TICKS, REST_TICKS, type Scene, TICK_SECONDS } from './scene.js';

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

export function emptyFrame({ decks, walkers }: Contents): Frame {
  return {
    poses: new Float64Array(decks.length * POSE_STRIDE),
    inputs: new Float64Array(walkers.length * INPUT_STRIDE),
  };
}

export function fillFrame({ poses, inputs }: Frame, { decks, walkers }: Contents, tick: number): void {
  const seconds = Math.max(0, tick + 1 - REST_TICKS) * TICK_SECONDS;
  for (const [index, deck] of decks.entries()) poses.set(deck.poseAt(seconds), index * POSE_STRIDE);
  for (const [index, walker] of walkers.entries()) {
    const { x, y, jump } = walker.inputAt(tick);
    inputs.set([x, y, Number(jump)], index * INPUT_STRIDE);
  }
}

/**
 * Works out every tick ahead, lead-in included, so that the scene's own arithmetic is not timed. The frames lie end to
 * end in memory, or fetching them would be an eighth of a small scene's time.
 */
export function recordTape(scene: Scene): Frame[] {
  const ticks = LEAD_IN_TICKS + scene.timedTicks;
  const posesLength = scene.decks.length * POSE_STRIDE;
  const frameLength = posesLength + scene.walkers.length * INPUT_STRIDE;
  const numbers = new Float64Array(ticks * frameLength);
  const frames = Array.from({ length: ticks }, (_, tick): Frame => {
    const start = tick * frameLength;
    return {
      poses: numbers.subarray(start, start + posesLength),
      inputs: numbers.subarray(start + posesLength, start + frameLength),
    };
  });
  for (const [tick, frame] of frames.entries()) fillFrame(frame, scene, tick);
  return frames;
}
