import type { DataOf, World } from 'surefoot';
import { type Scene, STANDING, times, wander } from './scene.js';

const data = {
  world: { round: 'u32', is_open: 'bool', spots: ['vector', 2] },
  body: { hits: 'u8' },
  character: { coins: 'u16', debt: 'i32', stamina: 'number' },
} as const;

/** A game whose moves follow from its data, of every type, and from the world's generator. */
export const gameData: Scene = {
  name: 'game data',
  options: { up: 'y', data, seed: -20_240_229 },
  ticks: 90,
  build(untyped, note) {
    const world = untyped as World<DataOf<typeof data>>;
    const floor = world.add_body({ shape: { type: 'sphere', radius: 50 }, position: [0, -50, 0], data: { hits: 3 } });
    const players = times(3, (index) =>
      world.add_character({ position: [index, STANDING, 0], data: { stamina: 0.1 } }),
    );
    return (tick) => {
      wander(players, tick);
      const player = players[Math.floor(world.random() * players.length)];
      player.data.coins += 700;
      player.data.debt -= 1e7;
      player.data.stamina *= 1 + world.random() / 3;
      floor.data.hits = (floor.data.hits * 7) % 256;
      world.data.round += 47_000_000;
      world.data.is_open = !world.data.is_open;
      world.data.spots[tick % 2] = player.get_position();
      if (tick % 30 === 29) player.teleport(world.data.spots[0]);
      note(JSON.stringify([world.data, floor.data, player.data]));
    };
  },
};
