import { create_world, load_world, type World, type WorldEvent } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../../api/refusals.js';
import { BOX } from '../../api/sample.js';
import { expectNear } from '../../support/expect.js';
import { moving, range, standingAt } from '../../support/fixtures.js';
import { STANDING } from '../../support/formulas.js';

/** Metres: how far above its ground a character may rest. */
const RESTING_GAP = 0.005;

const run = (world: World, ticks: number): WorldEvent[] => range(ticks).flatMap(() => world.step());

describe('the promised range', () => {
  test.each(['rising', 'falling'])('50,000 bodies and 50,000 characters, added by %s id', async (order) => {
    const count = 50_000;
    const world = await create_world();
    for (const index of range(count)) {
      const id = order === 'rising' ? index + 1 : count - index;
      const [x, y] = [6 * (id % 250), 6 * Math.floor(id / 250)];
      world.add_body({ id, shape: BOX, position: [x, y, -0.25], motion: id % 2 ? moving([0, 0, 1]) : undefined });
      world.add_character({ id, ...standingAt(x, y) });
    }
    run(world, 3);
    const riders = world.get_characters();
    expect(riders.length).toBe(count);
    expect(riders.every((rider, index) => rider.id === index + 1 && rider.get_ground_body()?.id === rider.id)).toBe(
      true,
    );
    const loaded = await load_world(world.serialize());
    for (const each of [world, loaded]) each.step();
    expect(loaded.hash()).toBe(world.hash());
  });

  test('a mesh of 2 million triangles is walked on', async () => {
    const side = 1001;
    const vertices = new Float32Array(3 * side * side);
    const indices = new Uint32Array(3 * 2_000_000);
    for (let vertex = 0, at = 0; vertex < side * side; vertex++) {
      const [x, y] = [vertex % side, Math.floor(vertex / side)];
      vertices.set([x, y], 3 * vertex);
      if (x === side - 1 || y === side - 1) continue;
      for (const corner of [0, 1, side + 1, 0, side + 1, side]) indices[at++] = vertex + corner;
    }
    const world = await create_world();
    world.add_body({ shape: { type: 'mesh', vertices, indices } });
    const walker = world.add_character(standingAt(990, 999.3));
    walker.set_move(1, 0);
    run(world, 60);
    expectNear(walker.get_position(), [994, 999.3, STANDING], RESTING_GAP);
    world.dispose();
  });
});

test('the character after the 200,000th is refused by name', async () => {
  const world = await create_world();
  for (const _ of range(200_000)) world.add_character();
  expectRefusal(() => world.add_character(), 'limit_exceeded', 'at most 200000 characters');
});
