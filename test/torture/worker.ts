// What runs in a worker thread, where a case that hangs can be ended.
import { drawCase } from './draw/draw.js';
import { playCase } from './play.js';

export { traceCase as trace } from './trace.js';

export interface Draw {
  seed: number;
  ticks: number;
  family?: string;
}

export const play = playCase;

export function drawAndPlay({ seed, ticks, family }: Draw) {
  return playCase(drawCase(seed, ticks, family));
}
