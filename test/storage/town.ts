// Worlds with enough static bodies to have a level.
import { type BodyOptions, create_world, type World } from 'surefoot';
import { World as WorldClass } from '../../src/api/world.js';
import { floor, standingAt } from '../support/fixtures.js';

/** The most static bodies that a snapshot holds, as the guide gives it. */
export const MOST_INSIDE = 256;

export const linkOf = (world: World) => WorldClass.linkOf(world);

/** The boxes stand in rows of 100, clear of the origin. */
export function house(index: number): BodyOptions & { position: [number, number, number] } {
  const position: [number, number, number] = [20 + 4 * (index % 100), 20 + 4 * Math.floor(index / 100), 1];
  return { shape: { type: 'box', half_extents: [1, 1, 1] }, position };
}

export function addHouses(world: World, first: number, count: number) {
  return Array.from({ length: count }, (_, index) => world.add_body(house(first + index)));
}

/** A floor with the id 1, a character at the origin, and houses with the ids from 2 on. */
export async function createTown(houses: number): Promise<World> {
  const world = await create_world();
  world.add_body(floor(1000));
  world.add_character(standingAt(0, 0));
  addHouses(world, 0, houses);
  return world;
}

/** A town with a level, in which the bodies 3 to 13 are a line of descendants of 2. Body 14 is driven, and 15 its child. */
export async function createFamilyTown(): Promise<World> {
  const world = await createTown(MOST_INSIDE + 20);
  for (let id = 3; id <= 13; id++) world.get_body(id)?.configure({ parent: id - 1 });
  world.get_body(14)?.configure({ motion: { type: 'driven' } });
  world.get_body(15)?.configure({ parent: 14 });
  world.step();
  return world;
}

/** Leaves loose bodies among the ancestors and the descendants of the level's. */
export function editFamilies(world: World): void {
  for (const id of [2, 7]) world.get_body(id)?.configure({ layers: 3 });
  world.get_body(20)?.remove();
  let parent = 21;
  for (let depth = 0; depth < 7; depth++) parent = world.add_body({ ...house(0), parent }).id;
  world.step();
}
