import { create_world, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { coreBytes } from '../../bench/memory.js';
import { expectRefusal } from '../api/refusals.js';
import { churn, floor, floorHeight, liveBytes, MEBIBYTE } from './floors.js';

describe('memory stays flat with no prune_geometry()', () => {
  const games: Record<string, (world: World) => () => void> = {
    'never saves': () => () => {},
    'keeps its last snapshots': (world) => {
      const ring: Uint8Array[] = [];
      return () => (ring[world.tick % 8] = world.save());
    },
    'saves into a ring of arrays': (world) => {
      const ring: Uint8Array[] = [];
      return () => (ring[world.tick % 8] = world.save(ring[world.tick % 8]));
    },
    'saves all over one long array': (world) => {
      const arena = new Uint8Array(8192);
      return () => world.save(arena.subarray(8 * (world.tick % 907)));
    },
  };

  test.each(Object.keys(games))('in one synchronous loop of a game that %s', async (name) => {
    const world = await create_world();
    const afterStep = games[name](world);
    churn(world, 400, afterStep);
    const [core, live] = [coreBytes(world), await liveBytes()];
    // 50 MiB of new meshes.
    churn(world, 800, afterStep);
    expect(coreBytes(world)).toBe(core);
    expect(core).toBeLessThan(4 * MEBIBYTE);
    expect((await liveBytes()) - live).toBeLessThan(5 * MEBIBYTE);
    expect(floorHeight(world)).toBe(1200);
  });

  test('when a running game adds and removes shapes between two steps', async () => {
    const world = await create_world();
    const probe = (ticks: number): void => {
      for (let left = ticks; left > 0; left--) {
        world.step();
        world.add_body({ shape: floor(world.tick, 16_384) }).remove();
      }
    };
    probe(800);
    const [core, live] = [coreBytes(world), await liveBytes()];
    // 25 MiB of new meshes.
    probe(1600);
    expect(coreBytes(world)).toBe(core);
    expect((await liveBytes()) - live).toBeLessThan(5 * MEBIBYTE);
  });

  test('so removed triangles do not count against the limit', async () => {
    const world = await create_world();
    // Each counts as 2.2 million triangles, of the 4.2 million that a world holds, and all but one cell are holes.
    const columns = 1050;
    const holes = Array.from({ length: (columns - 1) ** 2 - 1 }, (_, cell) => cell + 1);
    const field = (height: number) =>
      world.add_body({
        shape: {
          type: 'heightfield',
          heights: new Float32Array(columns ** 2).fill(height),
          columns,
          spacing: 1,
          holes,
        },
        position: [-0.5, -0.25, 0],
      });
    field(1).remove();
    field(2);
    expect(floorHeight(world)).toBe(2);
    expectRefusal(() => field(3), 'limit_exceeded');
  });
});
