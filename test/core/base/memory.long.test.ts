import { describe, expect, test, vi } from 'vitest';
import { ChurningWorld } from '../../../bench/churning-world.js';
import { World } from '../../../src/api/world.js';

describe('additions and removals', () => {
  /** The engine is still compiling before this, and its code is on the heap too. */
  const EARLY_TICK = 40_000;
  /** That code comes and goes by hundreds of kilobytes, while a leak would show in every reading. */
  const LATE_TICKS = [90_000, 100_000, 110_000];
  /** Bytes for each object added: less than the smallest thing that could be kept of it, an entry in a map. */
  const HEAP_SLACK = 24;

  async function growthOf(churning: ChurningWorld): Promise<{ core: number; heapForEachObject: number }> {
    const early = await churning.runTo(EARLY_TICK);
    const addedEarly = churning.added;
    const growth = { core: 0, heapForEachObject: Infinity };
    for (const tick of LATE_TICKS) {
      const late = await churning.runTo(tick);
      const heapForEachObject = (late.heapBytes - early.heapBytes) / (churning.added - addedEarly);
      growth.core = late.coreBytes - early.coreBytes;
      growth.heapForEachObject = Math.min(growth.heapForEachObject, heapForEachObject);
    }
    return growth;
  }

  test("leave the core's memory and the heap flat", async () => {
    const growth = await growthOf(await ChurningWorld.create());
    expect(growth.core).toBe(0);
    expect(growth.heapForEachObject).toBeLessThan(HEAP_SLACK);
  });

  test('are seen to take both if geometry is never swept and handles are kept', async () => {
    const churning = await ChurningWorld.create();
    const { world } = churning;
    World.linkOf(world).library.sweep = () => false;
    // A spy keeps all that it returns.
    vi.spyOn(world, 'add_character');
    const growth = await growthOf(churning);
    expect(growth.core).toBeGreaterThan(0);
    expect(growth.heapForEachObject).toBeGreaterThan(HEAP_SLACK);
  });
});
