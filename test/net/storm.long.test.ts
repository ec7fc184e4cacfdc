import { verify_replay } from 'surefoot';
import { expect, test } from 'vitest';
import { sized } from '../tiers/size.js';
import { type Arena, createArena, wander } from './arena.js';
import { Rig } from './rig.js';
import { STORM } from './wire.js';

const TICKS = sized(3600, 36_000);

/** Brings everyone back to the deck every ten seconds, so that they go on meeting it and each other. */
function regrouping(game: Arena): Arena {
  const { world } = game;
  game.after_step = (_, players) => {
    if (world.tick % 600 === 0)
      for (const { id, character } of players) world.get_character(character)?.teleport([id - 4, 0, 1.5]);
  };
  return game;
}

test(`8 clients end on the host's hash after ${TICKS.toLocaleString('en-US')} ticks of 200 ms each way, jitter, loss and duplicates`, async () => {
  const rig = await Rig.create();
  regrouping(rig.game);
  const recorder = rig.host.world.record({ rollback_ticks: 0 });
  for (let index = 0; index < 8; index++) {
    const mode = index < 5 ? 'rollback' : 'lockstep';
    const game = regrouping(await createArena());
    await rig.add({ weather: STORM, mode, game, input: wander(index + 1, 90), rate: 1 + (index - 4) / 1000 });
  }
  while (rig.host.world.tick < TICKS) rig.run(1);
  rig.finish();

  expect(rig.desyncs).toEqual([]);
  for (const [index, { up, down, confirmed, rolledBack, resyncs }] of rig.guests.entries()) {
    for (const { counts } of [up, down]) {
      expect(counts.lost / counts.sent).toBeCloseTo(0.1, 1);
      expect(Math.min(counts.reordered, counts.duplicated)).toBeGreaterThan(TICKS / 36);
      expect(counts.largest).toBeLessThanOrEqual(1200);
    }
    expect([resyncs, rolledBack > TICKS]).toEqual([1, index < 5]);
    expect(confirmed.length).toBeGreaterThan(TICKS / 18);
    expect(confirmed).toEqual(rig.events.slice(-confirmed.length));
  }
  expect(await verify_replay(recorder.finish())).toMatchObject({ ok: true, hash: rig.host.world.hash() });
}, 600_000);
