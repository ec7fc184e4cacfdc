import { expect, test } from 'vitest';
import { Random } from '../support/random.js';
import { type Arena, createArena, wander } from './arena.js';
import { type Guest, Rig, TICK } from './rig.js';

const DRAWS = Number(process.env.CHAOS_RUNS ?? 4);
const CALM = { latency: 2 * TICK };

/** A level of its own, which keeps gaining geometry, and has its static bodies moved by the hundred. */
async function createChanging(): Promise<Arena> {
  const game = await createArena();
  const { world } = game;
  for (let id = 10; id < 310; id++)
    world.add_body({ id, shape: { type: 'sphere', radius: 0.2 }, position: [id, 90, 5] });
  game.after_step = () => {
    const { tick } = world;
    if (tick % 97 === 0) {
      const points = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1 + tick / 1000];
      world.get_body(400 + (tick % 3))?.remove();
      world.add_body({ id: 400 + (tick % 3), shape: { type: 'hull', points }, position: [0, 70, 5] });
    }
    if (tick % 211 === 0)
      for (let id = 10; id < 280; id += 1 + (tick % 2)) world.get_body(id)?.teleport([id, 90, tick]);
  };
  return game;
}

function reconnect({ up, down, peer }: Guest): void {
  up.cut();
  down.cut();
  peer.reconnect(down.send);
}

/** A reliable link can only be slow, or break. */
async function disturb(guest: Guest, isReliable: boolean, random: Random): Promise<void> {
  const choice = random.below(6);
  const latency = random.between(0, 0.4);
  const bandwidth = random.between(2e5, 2e6);
  if (choice === 0) guest.isFrozen = !guest.isFrozen;
  else if (choice === 1) guest.game.shots[0]++;
  else if (choice === 2) reconnect(guest);
  else if (choice === 3) {
    guest.start(await createChanging());
    reconnect(guest);
  } else if (isReliable) {
    guest.weather = { latency, bandwidth };
    reconnect(guest);
  } else
    guest.weather = {
      latency,
      jitter: random.between(0, latency),
      loss: random.between(0, 0.9),
      duplicates: 0.2,
      bandwidth,
      queue: 20_000,
    };
}

test.each(Array.from({ length: DRAWS }, (_, index) => index + 1))(
  'after stalls, faults, reconnections and reloads in any order, all are soon in step again, draw %d',
  async (seed) => {
    const random = new Random(seed, 83);
    const rig = Rig.of(await createChanging(), { timeout_seconds: 600, send_interval_ticks: 1 + random.below(3) });
    for (let index = 0; index < 4; index++) {
      const mode = index < 2 ? 'rollback' : 'lockstep';
      await rig.add({
        game: await createChanging(),
        mode,
        reliable: index % 2 === 0,
        input: wander(index + 1, 20),
        timeout_seconds: 600,
      });
    }
    // All the while they are drawn, which must never fail.
    let farthest = 0;
    const draw = (): void => {
      for (const { client } of rig.guests)
        for (const character of client.world.get_characters())
          farthest = Math.max(farthest, Math.abs(client.get_render_pose(character, 1).position.x));
    };
    for (let round = 0; round < 40; round++) {
      const index = random.below(4);
      await disturb(rig.guests[index], index % 2 === 0, random);
      rig.isHostFrozen = random.chance(0.1);
      rig.run(random.chance(0.05) ? 700 : random.below(30), draw);
    }
    rig.isHostFrozen = false;
    for (const [index, guest] of rig.guests.entries()) {
      guest.isFrozen = false;
      guest.weather = CALM;
      // A stream cannot get faster without overtaking itself. The others must recover unaided.
      if (index % 2 === 0) reconnect(guest);
    }
    rig.run(240);

    expect(rig.leaves).toEqual([]);
    expect(farthest).toBeLessThan(500);
    for (const { client } of rig.guests) {
      expect([client.status, client.error]).toEqual(['playing', undefined]);
      expect(rig.host.world.tick - client.confirmed_tick).toBeLessThan(12);
      expect(client.world.tick - rig.host.world.tick).toBeLessThan(12);
    }
    for (const { input } of rig.host.players) expect(input.x).not.toBe(0);
    rig.finish();
  },
);
