import { ChurningWorld } from './churning-world.js';
import { formatMebibytes } from './memory.js';
import { formatTable } from './table.js';

/** The first is late enough for the code to be compiled, which also takes heap. */
const READING_TICKS = [10_000, 100_000, 250_000, 500_000, 750_000, 1_000_000];

export async function printChurn(): Promise<void> {
  console.log('churn: memory while characters and bodies, with meshes, hulls and paths, are added and removed\n');
  const churning = await ChurningWorld.create();
  const rows: string[][] = [];
  for (const tick of READING_TICKS) {
    const { coreBytes, heapBytes } = await churning.runTo(tick);
    const counts = [tick, churning.added].map((count) => count.toLocaleString('en'));
    rows.push([...counts, formatMebibytes(coreBytes), formatMebibytes(heapBytes)]);
  }
  churning.world.dispose();
  console.log(formatTable(['tick', 'objects added', 'core MiB', 'heap MiB'], rows));
}
