import { expect, test } from 'vitest';
import { wander } from './arena.js';
import { inputsPacket } from './packets.js';
import { Rig, TICK } from './rig.js';
import { STORM } from './wire.js';

const RUN_AND_SHOOT = [0, 0x40, 0, 0, 0, 0, 0, 1, 1];

test('a spectator follows the match with no player, and sees nothing that did not happen', async () => {
  const rig = await Rig.create();
  await rig.add({ input: wander(1, 10) });
  rig.run(100);
  const watcher = await rig.add({ spectator: true, weather: STORM, input: wander(2, 3) });
  rig.run(300);
  const { client, peer } = watcher;
  expect([client.status, client.is_spectator, rig.guests[0].client.is_spectator]).toEqual(['playing', true, false]);
  expect([peer.player, client.player, client.character]).toEqual([undefined, undefined, undefined]);
  expect(client.players.map(({ id }) => id)).toEqual([1]);
  expect(rig.host.world.tick - client.world.tick).toBeLessThan(30);
  rig.finish();
  expect([watcher.rolledBack, watcher.cancelled, watcher.confirmed.length > 10]).toEqual([0, [], true]);
  expect(watcher.confirmed).toEqual(rig.events.slice(-watcher.confirmed.length));
  expect(rig.leaves).toEqual([[1, 'match_closed']]);
});

test('whatever spectators send, and however slowly, the match is tick for tick the one without them', async () => {
  const run = async (isWatched: boolean): Promise<unknown> => {
    let checks = 0;
    const rig = await Rig.create({}, {}, () => ({ check_input: () => ++checks > 0 }));
    const weathers = isWatched ? [{ latency: TICK }, STORM] : [];
    const watchers = await Promise.all(weathers.map((weather) => rig.add({ spectator: true, weather })));
    const trace: string[] = [];
    rig.run(10);
    rig.host.join({ local: true, before_input: (tick, peer) => peer.set_input(wander(1, 10)(tick)) });
    rig.run(240, () => {
      const { tick } = rig.host.world;
      trace.push(`${tick} ${rig.host.world.hash()}`);
      // On time at first, as a player who would then be waited for.
      if (tick < 150) for (const { peer } of watchers) peer.receive(inputsPacket(tick + 1, 2, RUN_AND_SHOOT));
      else for (const watcher of watchers) watcher.isFrozen = true;
      if (tick === 200) watchers[0]?.peer.kick();
    });
    expect(watchers.map(({ client }) => client.is_spectator)).toEqual(weathers.map(() => true));
    return [trace, rig.events, rig.leaves, checks];
  };
  expect(await run(true)).toEqual(await run(false));
});

test('spectators have their own limit, take no seat, and free their place', async () => {
  const rig = await Rig.create({ max_players: 1, max_spectators: 2 });
  const closes: unknown[] = [];
  const on_close = (error?: { code: string }) => closes.push(error?.code);
  const [first, second] = [await rig.add({ spectator: true, on_close }), await rig.add({ spectator: true })];
  await expect(rig.add({ spectator: true })).rejects.toThrow(/max_spectators is 2/);
  const player = await rig.add();
  rig.run(30);
  first.client.close();
  second.peer.kick();
  rig.run(10);
  const late = [await rig.add({ spectator: true }), await rig.add({ spectator: true, mode: 'lockstep' })];
  rig.run(30);
  expect([player.peer.player, second.client.error?.code, rig.leaves]).toEqual([1, 'kicked', []]);
  expect(closes).toEqual([undefined]);
  expect(() => second.peer.reconnect(() => {})).toThrow(/spectator has left/);
  rig.finish([player, ...late]);
  await expect((await Rig.create({ max_spectators: 0 })).add({ spectator: true })).rejects.toThrow(/is 0/);
});

test('a spectator who floods, or is never heard, is dropped as a player is', async () => {
  const rig = await Rig.create({ timeout_seconds: 1 });
  const closes: unknown[] = [];
  const watch = () => rig.host.join({ send() {}, spectator: true, on_close: (error) => closes.push(error?.code) });
  const [flooder] = [watch(), watch()];
  for (let count = 0; count < 1201; count++) flooder.receive(inputsPacket(1, 1, RUN_AND_SHOOT));
  rig.run(70);
  expect(closes).toEqual(['flooding', 'timed_out']);
});

test('a spectator who desyncs or reloads is put right, and stays a spectator', async () => {
  const rig = await Rig.create();
  await rig.add({ input: wander(1, 10) });
  const watcher = await rig.add({ spectator: true, reliable: true });
  rig.run(90);
  watcher.game.shots[0]++;
  rig.run(90);
  expect([watcher.desyncs.map(({ object }) => object), rig.desyncs]).toEqual([['game'], []]);
  watcher.up.cut();
  watcher.down.cut();
  watcher.start(await rig.createGame());
  watcher.peer.reconnect(watcher.down.send);
  rig.run(90);
  expect([watcher.client.is_spectator, rig.host.players.length]).toEqual([true, 1]);
  rig.finish();
});
