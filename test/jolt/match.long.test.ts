import initJolt from 'jolt-physics/wasm-compat';
import { create_client, create_host, load_match, verify_match } from 'surefoot/net';
import { expect, test } from 'vitest';
import { Wire } from '../net/wire.js';
import { TICK } from '../support/formulas.js';
import { createCrates, romp } from './crates.js';
import { jolt, vecOf } from './lab.js';

test('four rollback clients and a late joiner end on the hash of a Jolt host, whose match replay verifies', async () => {
  const frames = 900;
  // Each module has its own heap, as another process would. Jolt itself loses bytes where worlds overlap in time.
  const [crowded, joiners] = [await initJolt(), await initJolt()];
  const freeBytes = () => [jolt, joiners].map((module) => module.JoltInterface.prototype.sGetFreeMemory());
  const free = freeBytes();
  const game = await createCrates(jolt);
  const desyncs = [];
  const host = create_host(game, { on_desync: (...told) => desyncs.push(told) });
  const recorder = host.record();
  const guests = [];
  async function join(module) {
    const seed = guests.length + 1;
    const [up, down] = [1, 2].map(
      (way) => new Wire({ latency: (1 + seed) * TICK, jitter: TICK, loss: 0.05 }, seed, way),
    );
    const own = await createCrates(module);
    const client = create_client(own, { send: up.send, on_desync: (desync) => desyncs.push(desync) });
    guests.push({ up, down, own, client, peer: host.join({ send: down.send }), input: romp(seed), undone: 0 });
  }
  const goals = [];
  let now = 0;
  function run(count: number) {
    for (let frame = 0; frame < count; frame++) {
      now += TICK;
      for (const { up, peer } of guests) up.deliver(now, peer.receive);
      for (const { down, client } of guests) down.deliver(now, client.receive);
      goals.push(...host.advance(TICK).events.filter(({ type }) => type === 'goal'));
      for (const guest of guests) {
        const { client, input } = guest;
        guest.undone += client.advance(TICK, (tick) => client.set_input(input(tick))).rolled_back;
      }
    }
  }

  for (let count = 0; count < 4; count++) await join(crowded);
  const leaver = host.join({ local: true, before_input: (tick, peer) => peer.set_input(romp(9)(tick)) });
  run(frames / 3);
  leaver.close();
  run(frames / 6);
  await join(joiners);
  run(frames / 2);
  host.close();
  run(60);

  expect(desyncs).toEqual([]);
  for (const { client, own, undone } of guests) {
    expect([client.error?.code, client.world.tick, client.world.hash()]).toEqual([
      'match_closed',
      host.world.tick,
      host.world.hash(),
    ]);
    expect(Buffer.compare(own.save(), game.save())).toBe(0);
    expect(undone).toBeGreaterThan(frames / 6);
    own.dispose();
  }
  const hash = host.world.hash();
  game.dispose();
  expect(new Set(goals.map(({ body }) => body)).size).toBeGreaterThan(5);

  const replay = recorder.finish();
  const verdict = await verify_match(replay, () => createCrates(jolt));
  expect(verdict).toMatchObject({ ok: true, ticks: host.world.tick, hash, events: goals });
  const playback = await load_match(replay, () => createCrates(jolt));
  for (const position of [100, 3, playback.length]) playback.seek(position);
  expect(playback.world.hash()).toBe(hash);
  playback.game.dispose();

  const heavier = async () => {
    const changed = await createCrates(jolt);
    const gravity = changed.system.GetGravity();
    gravity.SetZ(vecOf(gravity)[2] * 1.001);
    changed.system.SetGravity(gravity);
    return changed;
  };
  expect((await verify_match(replay, heavier)).ok).toBe(false);
  expect(freeBytes()).toEqual(free);
});
