import { describe, expect, test } from 'vitest';
import { type Loop, measureGarbage } from '../../bench/garbage.js';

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

  test('makes none once the other entries are loaded', async () => {
    const imports = ['level', 'net', 'jolt', 'three', 'testing', 'colyseus'].map((entry) => `surefoot/${entry}`);
    const { bytes } = await measure({ chores: ['moveDecks', 'steer', 'readCharacters', 'readBodies'], imports });
    expect(bytes).toBeLessThan(EMPTY_ARRAY + 1);
  });

  test('is seen to make some when there are events', async () => {
    const { bytes, events } = await measure({ chores: ['jump'] });
    expect(events).toBeGreaterThan(1);
    expect(bytes).toBeGreaterThan(EMPTY_ARRAY + 1);
  });
});
