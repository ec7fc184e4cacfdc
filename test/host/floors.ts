import type { Shape, World } from 'surefoot';
import { liveHeapBytes } from '../../bench/memory.js';

export const MEBIBYTE = 2 ** 20;
/** Bytes that a vertex takes in a mesh's source. */
const VERTEX_BYTES = 24;

/** A triangle at a height of its own, made heavy by unused vertices, which cost no time to build. */
export function floor(serial: number, bytes = 65_536): Shape {
  const vertices = new Float64Array(3 * Math.ceil(bytes / VERTEX_BYTES));
  vertices.set([-9, -9, serial, 9, -9, serial, 0, 9, serial]);
  return { type: 'mesh', vertices, indices: [0, 1, 2] };
}

export function floorHeight(world: World): number | undefined {
  const hit = world.raycast([0, 0, 10_000], [0, 0, -1]);
  return hit && Math.round(hit.point.z);
}

/** Replaces the world's one floor on each tick, with the tick as its height. */
export function churn(world: World, ticks: number, afterStep?: () => void): void {
  for (let left = ticks; left > 0; left--) {
    world.get_bodies()[0]?.remove();
    world.add_body({ shape: floor(world.tick + 1) });
    world.step();
    afterStep?.();
  }
}

export async function liveBytes(): Promise<number> {
  return (await liveHeapBytes()) + process.memoryUsage().arrayBuffers;
}
