import type { Shape, World } from 'surefoot';
import { type Arena, createArena } from './arena.js';

export const CUBE: Shape = { type: 'box', half_extents: [0.5, 0.5, 0.5] };

/** An arena that is built further, and whose hook changes its world on the ticks given. */
export async function arena(changes: Record<number, (world: World) => unknown>, build?: (world: World) => unknown) {
  const game = await createArena();
  build?.(game.world);
  return Object.assign<Arena, Partial<Arena>>(game, { after_step: () => void changes[game.world.tick]?.(game.world) });
}

export function addBoxes(world: World, count: number, height = 5): void {
  for (let index = 0; index < count; index++)
    world.add_body({ shape: CUBE, position: [100 + 2 * (index % 250), 2 * Math.floor(index / 250), height] });
}
