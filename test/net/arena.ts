import { create_world, type WorldOptions } from 'surefoot';
import type { Game, InputOptions } from 'surefoot/net';
import { Random } from '../support/random.js';

export interface Shot {
  type: 'shot';
  player: number;
  total: number;
}

export type Arena = Game<Shot> & { shots: Uint8Array };

/** A floor with a turning deck. The game's own input byte fires a shot, which knocks back and is counted. */
export async function createArena(options: WorldOptions = {}): Promise<Arena> {
  const world = await create_world(options);
  world.add_body({ shape: { type: 'box', half_extents: [500, 500, 1] }, position: [0, 0, -1] });
  world.add_body({
    shape: { type: 'cylinder', radius: 5, half_height: 0.1 },
    position: [0, 0, 0.1],
    motion: { type: 'velocity', angular: [0, 0, 0.7] },
  });
  const shots = new Uint8Array(1);
  const game: Game<Shot> = {
    world,
    input_bytes: 1,
    spawn: (player, data) => world.add_character({ position: [3 * player - 12, data[0] ?? 0, 1.5] }),
    before_step(players, emit) {
      for (const { id, character, input, previous } of players) {
        if (input.data[0] === 0 || previous.data[0] !== 0) continue;
        world.get_character(character)?.add_velocity([-2, 0, 0]);
        emit({ type: 'shot', player: id, total: ++shots[0] });
      }
    },
    save: () => shots,
    restore: (bytes) => shots.set(bytes),
  };
  return Object.defineProperty(game, 'shots', { value: shots }) as Arena;
}

/** Input that is a function of the tick, and changes every `period` ticks. */
export function wander(seed: number, period: number): (tick: number) => InputOptions {
  return (tick) => {
    const random = new Random(seed, Math.floor((tick + 7 * seed) / period));
    return {
      x: random.between(-1, 1),
      y: random.between(-1, 1),
      yaw: random.between(-4, 4),
      jump: random.chance(0.3),
      crouch: random.chance(0.1),
      data: Uint8Array.of(Number(random.chance(0.2))),
    };
  };
}
