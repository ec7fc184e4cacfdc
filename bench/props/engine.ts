import { TICK_SECONDS } from '../scene.js';
import type { Pose, PropScene } from './scenes.js';

interface PropWorld {
  /** The pose is where the mover must be at the end of the tick. */
  step(moverPose: Pose | undefined): void;
  positionOf(prop: number): number[];
  /** Saves the present state, and restores the one that the last call saved, if any. Returns the size in bytes. */
  swap(): number;
  dispose(): void;
}

export interface Engine {
  label: string;
  build(scene: PropScene): Promise<PropWorld>;
}

/** Indexed by the tick that each ends. They are worked out ahead, so that no contender is timed on them. */
export function moverPoses({ mover }: PropScene, ticks: number): (Pose | undefined)[] {
  return Array.from({ length: ticks + 1 }, (_, tick) => mover?.poseAt(tick * TICK_SECONDS));
}

export function play(world: PropWorld, poses: readonly (Pose | undefined)[], from: number, to: number): void {
  for (let tick = from + 1; tick <= to; tick++) world.step(poses[tick]);
}

export async function settled(engine: Engine, scene: PropScene): Promise<PropWorld> {
  const world = await engine.build(scene);
  play(world, moverPoses(scene, scene.settlingTicks), 0, scene.settlingTicks);
  return world;
}
