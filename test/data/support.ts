import { create_world, type WorldOptions } from 'surefoot';

export const DATA = {
  world: { round: 'u32', open: 'bool', grid: ['u8', 5], spots: ['vector', 2] },
  body: { hits: 'u8', home: 'vector' },
  character: { coins: 'u16', debt: 'i32', stamina: 'number' },
} as const;

export const BALL = { type: 'sphere', radius: 1 } as const;

export async function createGame(options: WorldOptions = {}) {
  const world = await create_world({ ...options, data: DATA });
  return { world, body: world.add_body({ shape: BALL }), player: world.add_character({ position: [5, 5, 5] }) };
}
