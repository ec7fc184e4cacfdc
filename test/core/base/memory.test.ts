import { describe, expect, test, vi } from 'vitest';
import { ChurningWorld } from '../../../bench/churning-world.js';
import { type Loop, measureGarbage } from '../../../bench/garbage.js';
import { World } from '../../../src/api/world.js';

describe('additions and removals', () => {
  const EARLY_TICK = 20_000;
  const LATE_TICK = 80_000;
  /** Bytes for each object added: less than the smallest thing that could be kept of it, an entry in a map. */
  const HEAP_SLACK = 24;

  async function growthOf(churning: ChurningWorld): Promise<{ core: number; heapForEachObject: number }> {
    const early = await churning.runTo(EARLY_TICK);
    const addedEarly = churning.added;
    const late = await churning.runTo(LATE_TICK);
    return {
      core: late.coreBytes - early.coreBytes,
      heapForEachObject: (late.heapBytes - early.heapBytes) / (churning.added - addedEarly),
    };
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

describe('steady stepping', () => {
  /** Bytes a tick: the empty array of events, which the engine does not always do away with. */
  const EMPTY_ARRAY = 32;
  /** Optimising on the main thread makes the engine's choices the same on every run. */
  const measure = (loop: Loop) => measureGarbage(loop, ['--no-concurrent-recompilation']);

  test('makes no garbage with move_to, set_move and getters that fill an object', async () => {
    const { bytes, events } = await measure({ chores: ['moveDecks', 'steer', 'readCharacters', 'readBodies'] });
    expect(events).toBe(0);
    expect(bytes).toBeLessThan(EMPTY_ARRAY + 1);
  });

  test('is seen to make some when there are events', async () => {
    const { bytes, events } = await measure({ chores: ['jump'] });
    expect(events).toBeGreaterThan(1);
    expect(bytes).toBeGreaterThan(EMPTY_ARRAY + 1);
  });
});
