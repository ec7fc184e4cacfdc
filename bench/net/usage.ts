import { setImmediate as turn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Bytes, once the garbage is gone. `live` is the heap and all buffers, WebAssembly memories included. */
export async function settledMemory(): Promise<{ resident: number; live: number }> {
  setFlagsFromString('--expose-gc');
  // Buffers are freed after the collection that finds them.
  for (let pass = 0; pass < 3; pass++) await turn(runInNewContext('gc')());
  const { rss, heapUsed, external } = process.memoryUsage();
  return { resident: rss, live: heapUsed + external };
}

export function kibibytes(bytes: number): string {
  return (bytes / 1024).toFixed(0);
}
