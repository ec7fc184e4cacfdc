import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { create_world, verify_replay, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { Random } from '../support/random.js';

const verified = (ticks: number, hash: string) => ({ ok: true, judged: 'hashes', ticks, hash });

describe('an hour of 8 players, each with new stick and camera input five times a second', () => {
  const TICKS = 3600 * 60;
  const CHANGE_TICKS = 12;

  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  async function memoryInUse(): Promise<number> {
    for (let pass = 0; pass < 2; pass++) await new Promise((resolve) => setImmediate(resolve, collect()));
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  }

  async function createMatch(): Promise<World> {
    const world = await create_world();
    world.add_body({ shape: { type: 'box', half_extents: [5000, 5000, 1] }, position: [0, 0, -1] });
    for (let index = 0; index < 8; index++) {
      const motion = { type: 'oscillate', offset: [0, 3, 0], period: 3 + index } as const;
      world.add_body({ shape: { type: 'box', half_extents: [2, 2, 0.1] }, position: [10 * index, 0, 0.1], motion });
      world.add_character({ position: [10 * index, 0, 1.5] });
    }
    return world;
  }

  test('is under 5 MB, streams with flat memory, and verifies', async () => {
    const world = await createMatch();
    const players = world.get_characters().map((character) => ({ character, move: [0, 0, 0] }));
    const random = new Random(1);
    const recorder = world.record();
    const file = new Uint8Array(5_000_000);
    let [length, early] = [0, 0];
    const write = (bytes: Uint8Array) => {
      file.set(bytes, length);
      length += bytes.length;
    };
    for (let tick = 0; tick < TICKS; tick++) {
      for (const [index, player] of players.entries()) {
        if ((tick + index) % CHANGE_TICKS === 0) {
          player.move = [random.between(-1, 1), random.between(-1, 1), random.between(-3, 3)];
          if (random.chance(0.05)) player.character.jump();
        }
        // As most games do, it gives the input again on every tick.
        player.character.set_move(player.move[0], player.move[1], player.move[2]);
      }
      world.step();
      if (tick % 60 === 0) write(recorder.take());
      if (tick === TICKS / 6) early = await memoryInUse();
    }
    // The other fifty minutes make more than 3 MB of replay.
    expect((await memoryInUse()) - early).toBeLessThan(1_000_000);
    write(recorder.finish());
    expect(length).toBeLessThan(5_000_000);
    expect(await verify_replay(file.subarray(0, length))).toEqual(verified(TICKS, world.hash()));
  });
});
