import type { Contender } from './contender.js';
import { crashcat } from './contenders/crashcat.js';
import { jolt } from './contenders/jolt.js';
import { rapier } from './contenders/rapier.js';
import { surefoot } from './contenders/surefoot.js';
import type { Tuning } from './contenders/tuning.js';
import type { Scene } from './scene.js';

const RAPIER_ON_MESH: Tuning = { restWithoutGravity: true, skipWorldStep: true, shareCapsule: true };
/** Left to Rapier's own carry, riders drift by metres. */
const RAPIER_ON_DECKS: Tuning = { restWithoutGravity: true, shareCapsule: true, carryInScript: true };

/** Its characters meet only each other's colliders, which only a step moves in its broad phase. */
const RAPIER_IN_CROWD: Tuning = { blocking: 'bodies', shareCapsule: false, skipWorldStep: false };
const JOLT_ON_MESH: Tuning = { contactDistance: 0.02, ignoreBackFaces: true };

function fastestInCrowd(scene: Scene): Contender[] {
  if (scene.mesh) {
    return [
      jolt('simd', { ...JOLT_ON_MESH, blocking: 'bodies' }),
      crashcat({ contactDistance: 0.03, blocking: 'bodies' }),
      rapier('simd', { ...RAPIER_ON_MESH, ...RAPIER_IN_CROWD }),
    ];
  }
  return [
    jolt('simd', { restWithoutGravity: true, blocking: 'deck lists' }),
    crashcat({ restWithoutGravity: true, skipWorldStep: true, blocking: 'bodies' }),
    rapier('simd', { ...RAPIER_ON_DECKS, ...RAPIER_IN_CROWD }),
  ];
}

function surveyedInCrowd(scene: Scene): Contender[] {
  const base: Tuning = scene.mesh ? JOLT_ON_MESH : { restWithoutGravity: true };
  const changes: Tuning[] = [{ skipWorldStep: true }, { contactDistance: 0.03 }];
  // On decks, one list for all is the same as one for each, but longer.
  const ways = ['bodies', scene.mesh ? 'one list' : 'deck lists'] as const;
  return [
    ...ways.flatMap((blocking) => [{}, ...changes].map((change) => jolt('simd', { ...base, ...change, blocking }))),
    crashcat({ ...base, skipWorldStep: true, contactDistance: 0.03, blocking: 'bodies' }),
    ...fastestInCrowd(scene).slice(1),
  ];
}

/** Each peer in the fastest of the surveyed set-ups that does the job. */
export function fastestPeers(scene: Scene): Contender[] {
  if (scene.isCrowd) return fastestInCrowd(scene);
  if (scene.mesh) {
    // With Jolt's tuning, crashcat loses the ground and misses jumps.
    return [jolt('simd', JOLT_ON_MESH), crashcat({ contactDistance: 0.03 }), rapier('simd', RAPIER_ON_MESH)];
  }
  return [
    jolt('simd', { restWithoutGravity: true }),
    crashcat({ restWithoutGravity: true, skipWorldStep: true }),
    rapier('simd', RAPIER_ON_DECKS),
  ];
}

/** What `--survey` compares, to choose the set-ups above again when a peer or a scene changes. */
function surveyedPeers(scene: Scene): Contender[] {
  if (scene.isCrowd) return surveyedInCrowd(scene);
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

export function contendersFor(scene: Scene, isSurvey: boolean): Contender[] {
  return [surefoot, ...(isSurvey ? surveyedPeers(scene) : fastestPeers(scene))];
}
