import { create_world, type World, type WorldOptions } from 'surefoot';
import { HULL } from '../api/sample.js';
import { Random } from '../support/random.js';

/** Two players on a turning deck. */
export async function createGame(options: WorldOptions = {}): Promise<World> {
  const world = await create_world(options);
  const shape = { type: 'box', half_extents: [30, 30, 1] } as const;
  world.add_body({ shape, position: [0, 0, -1], motion: { type: 'velocity', angular: [0, 0, 0.3] } });
  world.add_body({ shape: HULL, position: [0, 8, 0.2] });
  for (const x of [-3, 3]) world.add_character({ position: [x, 0, 1.2] });
  return world;
}

/** Input that depends only on the tick and the seed. */
export function giveInput(world: World, seed = 1): void {
  for (const character of world.get_characters()) {
    const random = new Random(seed, 1000 * Math.floor(world.tick / 5) + character.id);
    character.set_move(random.between(-1, 1), random.between(-1, 1));
    if ((world.tick + 7 * character.id) % 50 === 0) character.jump();
  }
}

/** Returns the hash after each step. */
export function play(world: World, ticks: number, seed = 1): string[] {
  return Array.from({ length: ticks }, () => {
    giveInput(world, seed);
    world.step();
    return world.hash();
  });
}

/** A hull that no other tick gives. */
export const hullAt = (tick: number) => ({ ...HULL, points: HULL.points.with(0, -2 - tick / 100) });

export const join = (pieces: Uint8Array[]) => new Uint8Array(Buffer.concat(pieces));
