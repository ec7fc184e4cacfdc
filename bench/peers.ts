import type { Contender } from './contender.js';
import { crashcat } from './contenders/crashcat.js';
import { jolt } from './contenders/jolt.js';
import type { Scene } from './scene.js';

/** Each peer in the fastest of the surveyed set-ups that does the job. */
export function fastestPeers(scene: Scene): Contender[] {
  if (scene.mesh) {
    // With Jolt's tuning, crashcat loses the ground and misses jumps.
    return [jolt('simd', { contactDistance: 0.02, ignoreBackFaces: true }), crashcat({ contactDistance: 0.03 })];
  }
  return [jolt('simd', { restWithoutGravity: true }), crashcat({ restWithoutGravity: true, skipWorldStep: true })];
}

/** What `--survey` compares, to choose the set-ups above again when a peer or a scene changes. */
export function surveyedPeers(): Contender[] {
  const tunings = [
    {},
    { restWithoutGravity: true },
    { restWithoutGravity: true, skipWorldStep: true },
    { contactDistance: 0.03 },
    { contactDistance: 0.02, ignoreBackFaces: true },
  ];
  return [jolt('plain', {}), ...tunings.map((tuning) => jolt('simd', tuning)), ...tunings.map(crashcat)];
}
