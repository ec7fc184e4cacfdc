import { expect, test } from 'vitest';
import { Random } from '../support/random.js';
import { sized } from '../tiers/size.js';
import { createArena, wander } from './arena.js';
import { type Guest, Rig, TICK } from './rig.js';

const DRAWS = Number(process.env.CHAOS_RUNS ?? sized(1, 4));
const CALM = { latency: 2 * TICK };

function reconnect({ up, down, peer }: Guest): void {
  up.cut();
  down.cut();
  peer.reconnect(down.send);
}

/** A reliable link can only be slow, or break. */
async function disturb(guest: Guest, isReliable: boolean, random: Random): Promise<void> {
  const choice = random.below(6);
  const latency = random.between(0, 0.4);
  if (choice === 0) guest.isFrozen = !guest.isFrozen;
  else if (choice === 1) guest.game.shots[0]++;
  else if (choice === 2) reconnect(guest);
  else if (choice === 3) {
    guest.start(await createArena());
    reconnect(guest);
  } else if (isReliable) {
    guest.weather = { latency };
    reconnect(guest);
  } else guest.weather = { latency, jitter: random.between(0, latency), loss: random.between(0, 0.9), duplicates: 0.2 };
}

test.each(Array.from({ length: DRAWS }, (_, index) => index + 1))(
  'after stalls, faults, reconnections and reloads in any order, all are soon in step again, draw %d',
  async (seed) => {
    const random = new Random(seed, 83);
    const rig = await Rig.create({ timeout_seconds: 600, send_interval_ticks: 1 + random.below(3) });
    for (let index = 0; index < 4; index++) {
      const mode = index < 2 ? 'rollback' : 'lockstep';
      await rig.add({ mode, reliable: index % 2 === 0, input: wander(index + 1, 20), timeout_seconds: 600 });
    }
    for (let round = 0; round < 40; round++) {
      const index = random.below(4);
      await disturb(rig.guests[index], index % 2 === 0, random);
      rig.isHostFrozen = random.chance(0.1);
      rig.run(random.chance(0.05) ? 700 : random.below(30));
    }
    rig.isHostFrozen = false;
    for (const guest of rig.guests) {
      guest.isFrozen = false;
      guest.weather = CALM;
      reconnect(guest);
    }
    rig.run(240);

    expect(rig.leaves).toEqual([]);
    for (const { client } of rig.guests) {
      expect(rig.host.world.tick - client.confirmed_tick).toBeLessThan(12);
      expect(client.world.tick - rig.host.world.tick).toBeLessThan(12);
    }
    for (const { input } of rig.host.players) expect(input.x).not.toBe(0);
    rig.finish();
  },
);
