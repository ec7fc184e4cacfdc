import { create_world, rotation_about, sin, type WorldOptions } from 'surefoot';
import { expect, test } from 'vitest';
import { range } from './support/fixtures.js';

// These hashes are the core's own output, pinned. Within a release they may be pinned again; a release that
// changes one must raise RULES_VERSION. Nothing here uses a function that engines may round differently.

async function play(options: WorldOptions): Promise<string> {
  const world = await create_world(options);
  const at = (x: number, y: number, height: number) => (options.up === 'y' ? [x, height, -y] : [x, y, height]);
  const heights = range(31 * 31).map((sample) => 0.4 * sin(sample * sample));
  const corner = at(-15, options.up === 'y' ? 15 : -15, 0);
  world.add_body({ shape: { type: 'heightfield', heights, columns: 31, spacing: 1 }, position: corner });
  const ship = world.add_body({
    shape: { type: 'cylinder', radius: 3, half_height: 0.2 },
    position: at(0, 0, 6),
    motion: { type: 'velocity', angular: [0.1, 0.2, 0.3] },
  });
  world.add_body({
    shape: { type: 'hull', points: range(12).map((point) => [1, 2, 3].map((axis) => 2 * sin(point * point * axis))) },
    position: at(4, 4, 1),
    motion: { type: 'oscillate', offset: at(3, 0, 0), axis: at(0, 1, 1), angle: 1, period: 3 },
  });
  const stop = { position: at(-4, -4, 1), rotation: rotation_about([1, 2, 3], 0.1), seconds: 1 };
  world.add_body({
    shape: { type: 'box', half_extents: [2, 2, 2] },
    position: at(-4, -4, 6),
    motion: { type: 'path', points: [stop], ease: 'smooth', repeat: 'ping_pong' },
  });
  const crowd = range(16).map((index) =>
    world.add_character({ position: at(3 * (index % 4) - 5, 3 * (index >> 2) - 5, 2) }),
  );
  crowd[15].set_reference_frame(ship, true);
  crowd[15].teleport(at(1, 1, 8));
  for (const tick of range(600)) {
    for (const character of crowd) {
      const { id } = character;
      if (id > 1) character.set_move(1, 0, id + tick / 20);
      if ((tick + 7 * id) % 90 === 0) character.jump();
    }
    world.step();
  }
  return world.hash();
}

test.each([
  [{}, 'cc065344a056837d'],
  [{ up: 'y', tick_rate: 30 }, '20badd56551fff94'],
] as const)('the rules have not changed, with options %j', async (options, hash) => {
  expect(await play(options)).toBe(hash);
});
