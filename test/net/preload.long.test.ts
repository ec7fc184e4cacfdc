import type { Shape, World } from 'surefoot';
import { expect, test } from 'vitest';
import { createArena } from './arena.js';
import { Rig } from './rig.js';

const COLUMNS = 250;
const ROWS = 200;
/** Metres along X: clear of the arena. */
const AWAY = 1000;
const HEIGHTS = [1, 2, 3];

/** A flat mesh of 100,000 triangles. */
function plateau(height: number): Shape {
  const vertices: number[] = [];
  const indices: number[] = [];
  for (let row = 0; row <= ROWS; row++) {
    for (let column = 0; column <= COLUMNS; column++) {
      const at = vertices.push(AWAY + column, row, height) / 3 - 1;
      const next = at + COLUMNS + 1;
      if (row < ROWS && column < COLUMNS) indices.push(at, at + 1, next + 1, at, next + 1, next);
    }
  }
  return { type: 'mesh', vertices, indices };
}

function surfacesAbove(world: World): (number | undefined)[] {
  return HEIGHTS.map((height) => world.raycast([AWAY + 5.25, 5.5, height + 0.5], [0, 0, -1])?.point.z);
}

test.each([
  ['before its first step', 0],
  ['after letting the level settle', 120],
])('a client joins with large meshes that it added and removed %s', async (_, steps) => {
  const shapes = HEIGHTS.map(plateau);
  const game = await createArena();
  for (let step = 0; step < steps; step++) game.world.step();
  for (const shape of shapes) game.world.add_body({ shape }).remove();

  const rig = await Rig.create();
  for (const shape of shapes) rig.game.world.add_body({ shape });
  const { client } = await rig.add({ game });
  rig.run(30);
  expect(client.error).toBeUndefined();
  expect(surfacesAbove(client.world)).toEqual(HEIGHTS.map((height) => expect.closeTo(height, 3)));
});
