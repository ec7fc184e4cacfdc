// A character remembers which part of a mesh lies around it. That must never outlive the mesh.
import { create_world } from 'surefoot';
import { expect, test } from 'vitest';

const COLUMNS = 40;
/** Metres from the centre of the default capsule to its soles. */
const CENTRE_HEIGHT = 1.2;

/** A level mesh of one-metre squares. All have the same size, so one is built where the last was freed. */
function floorFrom(west: number, south: number) {
  const [vertices, indices]: number[][] = [[], []];
  for (let corner = 0; corner < COLUMNS ** 2; corner++) {
    const [column, row] = [corner % COLUMNS, Math.floor(corner / COLUMNS)];
    vertices.push(west + column, south + row, 0);
    if (column > 0 && row > 0) {
      indices.push(corner, corner - 1, corner - COLUMNS, corner - 1, corner - COLUMNS - 1, corner - COLUMNS);
    }
  }
  return { type: 'mesh', vertices, indices } as const;
}

test('a character walks on over floors that take the place of pruned ones', async () => {
  const world = await create_world();
  const floor = world.add_body({ shape: floorFrom(-20, -20) });
  const walker = world.add_character({ position: [0, 0, CENTRE_HEIGHT], walk_speed: 0.6 });
  walker.set_move(1, 0);
  for (let change = 1; change <= 10; change++) {
    world.step();
    floor.configure({ shape: { type: 'box', half_extents: [1, 1, 1] } });
    world.prune_geometry();
    floor.configure({ shape: floorFrom(-3 * change, 3 * change - 35) });
    expect(world.step()).toEqual([]);
    expect(walker.get_ground_body()).toBe(floor);
  }
  expect(walker.get_position().x).toBeCloseTo((20 * 0.6) / 60, 4);
  expect(walker.get_position().z).toBeCloseTo(CENTRE_HEIGHT, 4);
});
