// What the page runs.
import { physx } from '../contenders/physx.js';
import { surefoot } from '../contenders/surefoot.js';
import type { Tuning } from '../contenders/tuning.js';
import type { Report } from '../figures.js';
import { measureScene, type SceneSettings } from '../measure-scene.js';
import { sceneNamed } from '../named-scenes.js';
import type { Scene } from '../scene.js';

export interface Order {
  name: string;
  settings: SceneSettings;
  level?: { vertices: number[]; indices: number[] };
}

/** The fastest of the surveyed set-ups that does the job. */
function fastestTuning(scene: Scene): Tuning {
  const base: Tuning = { noOverlapRecovery: true, easyClimbing: true };
  return scene.isCrowd ? { ...base, blocking: scene.mesh ? 'one list' : 'deck lists' } : { ...base, storeys: 16 };
}

function surveyedTunings(scene: Scene): Tuning[] {
  const fastest = fastestTuning(scene);
  const changes: Tuning[] = [
    {},
    { noOverlapRecovery: !fastest.noOverlapRecovery },
    { roughSweeps: !fastest.roughSweeps },
    { easyClimbing: !fastest.easyClimbing },
    ...[1.25, 1.75].map((cacheGrowth) => ({ cacheGrowth })),
    ...[1, 4, 32].map((storeys) => ({ storeys })),
  ];
  return changes.map((change) => ({ ...fastest, ...change }));
}

export async function measure({ name, settings, level }: Order): Promise<Report> {
  const mesh = level && { vertices: new Float32Array(level.vertices), indices: new Uint32Array(level.indices) };
  const scene = await sceneNamed(name, mesh);
  const tunings = settings.survey ? surveyedTunings(scene) : [fastestTuning(scene)];
  return measureScene([surefoot, ...tunings.map(physx)], scene, settings);
}
