import type { Contender } from './contender.js';
import { crashcat } from './contenders/crashcat.js';
import { jolt } from './contenders/jolt.js';
import { rapier } from './contenders/rapier.js';
import type { Tuning } from './contenders/tuning.js';
import type { Scene } from './scene.js';

const RAPIER_ON_MESH: Tuning = { restWithoutGravity: true, skipWorldStep: true, shareCapsule: true };
/** Left to Rapier's own carry, riders drift by metres. */
const RAPIER_ON_DECKS: Tuning = { restWithoutGravity: true, shareCapsule: true, carryInScript: true };

/** Each peer in the fastest of the surveyed set-ups that does the job. */
export function fastestPeers(scene: Scene): Contender[] {
  if (scene.mesh) {
    // With Jolt's tuning, crashcat loses the ground and misses jumps.
    return [
      jolt('simd', { contactDistance: 0.02, ignoreBackFaces: true }),
      crashcat({ contactDistance: 0.03 }),
      rapier('simd', RAPIER_ON_MESH),
    ];
  }
  return [
    jolt('simd', { restWithoutGravity: true }),
    crashcat({ restWithoutGravity: true, skipWorldStep: true }),
    rapier('simd', RAPIER_ON_DECKS),
  ];
}

/** What `--survey` compares, to choose the set-ups above again when a peer or a scene changes. */
export function surveyedPeers(scene: Scene): Contender[] {
  const tunings = [
    {},
    { restWithoutGravity: true },
    { restWithoutGravity: true, skipWorldStep: true },
    { contactDistance: 0.03 },
    { contactDistance: 0.02, ignoreBackFaces: true },
  ];
  const fastest = scene.mesh ? RAPIER_ON_MESH : RAPIER_ON_DECKS;
  const rapierTunings = [
    {},
    { ...fastest, restWithoutGravity: false },
    fastest,
    { ...fastest, ...(scene.mesh ? { fixInternalEdges: true } : { carryInScript: false }) },
  ];
  return [
    jolt('plain', {}),
    ...tunings.map((tuning) => jolt('simd', tuning)),
    ...tunings.map(crashcat),
    rapier('plain', fastest),
    ...rapierTunings.map((tuning) => rapier('simd', tuning)),
  ];
}
