import { setImmediate } from 'node:timers/promises';
import { GCProfiler, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { World } from '../src/api/world.js';

/** What a finalizer or a weak map holds goes in stages, each in a later task. */
const COLLECTIONS = 3;

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

/** WebAssembly memory never shrinks, so this is the most that the world has needed. */
export function coreBytes(world: World): number {
  return World.linkOf(world).core.memory.buffer.byteLength;
}

/** The JavaScript heap that is still in use after full collections. */
export async function liveHeapBytes(): Promise<number> {
  for (let pass = 0; pass < COLLECTIONS; pass++) {
    await setImmediate();
    collectGarbage();
  }
  return getHeapStatistics().used_heap_size;
}

/** The heap's growth during `work`, plus all that was collected meanwhile. Reading it adds under a kilobyte. */
export function allocatedBytes(work: () => void): number {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  work();
  let bytes = getHeapStatistics().used_heap_size - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics)
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  return bytes;
}

export function formatMebibytes(bytes: number): string {
  return (bytes / 2 ** 20).toFixed(2);
}
