import { create_client } from 'surefoot/net';
import { expect, test } from 'vitest';
import { type Arena, createArena, wander } from './arena.js';
import { Rig, TICK } from './rig.js';
import { STORM } from './wire.js';

test("a late joiner gets the world, the game's state and the players, and all see its data", async () => {
  const rig = await Rig.create();
  const first = await rig.add({ input: wander(1, 10) });
  rig.run(900);
  const late = await rig.add({ weather: STORM, data: Uint8Array.of(40) });
  expect([late.client.status, late.client.character]).toEqual(['joining', undefined]);
  rig.run(120);
  expect([late.client.status, late.client.player, late.client.players.length]).toEqual(['playing', 2, 2]);
  expect(late.client.character?.get_position().y).toBe(40);
  expect(first.confirmed).toContainEqual(expect.objectContaining({ type: 'player_joined', player: 2, character: 2 }));
  expect(rig.game.shots[0]).toBeGreaterThan(5);
  rig.finish();
});

test('a state of hundreds of packets crosses a lossy link', async () => {
  const crowd = ({ world }: Arena): void => {
    const pebble = { shape: { type: 'sphere', radius: 0.1 }, motion: { type: 'driven' } } as const;
    for (let x = 0; x < 600; x++) world.add_body({ ...pebble, position: [x, 90, 0] });
  };
  const rig = await Rig.create();
  crowd(rig.game);
  rig.run(1);
  expect(rig.host.world.save().length).toBeGreaterThan(120_000);
  const guest = await rig.add({ weather: STORM });
  rig.run(300);
  expect([guest.resyncs, guest.down.counts.largest <= 1200]).toEqual([1, true]);
  rig.finish();
});

test('those who leave or are kicked lose their character, and free their seat', async () => {
  const rig = await Rig.create({ max_players: 3 });
  const [leaver, kicked, stayer] = [await rig.add(), await rig.add(), await rig.add()];
  await expect(rig.add()).rejects.toMatchObject({ code: 'limit_exceeded' });
  rig.run(60);
  leaver.client.close();
  kicked.down.weather = { latency: 0, loss: 1 };
  kicked.peer.kick();
  kicked.down.weather = { latency: TICK };
  const next = await rig.add();
  rig.run(60);
  expect(rig.leaves).toEqual([
    [2, 'kicked'],
    [1, undefined],
  ]);
  expect([leaver.client.error, kicked.client.error?.code]).toEqual([undefined, 'kicked']);
  expect(stayer.client.world.get_characters().map(({ id }) => id)).toEqual([3, 4]);
  expect(stayer.confirmed.filter(({ type }) => type === 'player_left')).toHaveLength(2);
  expect(() => kicked.peer.reconnect(() => {})).toThrow(/must join anew/);
  rig.finish([stayer, next]);
});

test.each([
  { reliable: true, seconds: 3, resyncs: 1 },
  { reliable: true, seconds: 15, resyncs: 2 },
  { reliable: false, seconds: 3, resyncs: 1 },
  { reliable: false, seconds: 15, resyncs: 2 },
])('a client reconnects after $seconds s (reliable: $reliable)', async ({ reliable, seconds, resyncs }) => {
  const rig = await Rig.create();
  await rig.add({ input: wander(1, 10) });
  const guest = await rig.add({ input: wander(2, 10), reliable });
  rig.run(100);
  guest.weather = { latency: 0, loss: 1 };
  guest.down.cut();
  rig.run(60 * seconds);
  guest.weather = { latency: 3 * TICK };
  guest.peer.reconnect(guest.down.send);
  rig.run(200);
  expect([guest.resyncs, guest.client.character?.id, guest.desyncs]).toEqual([resyncs, 2, []]);
  expect(rig.host.players[1].input.x).not.toBe(0);
  rig.finish();
  if (resyncs === 1) expect(guest.confirmed).toEqual(rig.events.slice(-guest.confirmed.length));
});

test('a reloaded page takes its character over', async () => {
  const rig = await Rig.create();
  const guest = await rig.add({ input: wander(1, 10), reliable: true });
  rig.run(300);
  guest.up.cut();
  guest.down.cut();
  guest.start(await createArena());
  guest.peer.reconnect(guest.down.send);
  rig.run(100);
  expect([guest.client.player, guest.client.character?.id, rig.host.players.length]).toEqual([1, 1, 1]);
  expect(rig.host.players[0].input.x).not.toBe(0);
  rig.finish();
});

test.each([true, false])('a tab that was hidden for 25 s catches up (reliable: %s)', async (reliable) => {
  const rig = await Rig.create();
  await rig.add({ input: wander(1, 10) });
  const guest = await rig.add({ reliable });
  rig.run(100);
  guest.isFrozen = true;
  rig.run(1500);
  guest.isFrozen = false;
  rig.run(60);
  expect(rig.host.world.tick - guest.client.confirmed_tick).toBeLessThan(6);
  rig.finish();
});

test("a game's own steering and despawning replace the defaults", async () => {
  const adapt = (game: Arena): Arena =>
    Object.assign<Arena, Partial<Arena>>(game, {
      steer: (character, { input }) => character.set_move(-input.x, 0),
      despawn: ({ character }) => game.world.get_character(character)?.set_health(0),
    });
  const rig = await Rig.create();
  adapt(rig.game);
  const guest = await rig.add({ game: adapt(await createArena()), input: () => ({ x: 1, jump: true }) });
  rig.run(100);
  expect(guest.client.character?.get_velocity()).toEqual({ x: -4, y: 0, z: 0 });
  guest.client.close();
  rig.run(10);
  expect([rig.host.world.get_character(1)?.is_alive(), guest.desyncs]).toEqual([false, []]);
});

test('a player whose goodbye is lost still leaves at once, and by choice', async () => {
  const rig = await Rig.create();
  const guest = await rig.add();
  rig.run(60);
  guest.up.weather = { latency: 0, loss: 1 };
  guest.client.close();
  guest.up.weather = { latency: 3 * TICK };
  rig.run(10);
  expect(rig.leaves).toEqual([[1, undefined]]);
});

test('an old request that comes after a reconnection does not stall its client', async () => {
  const rig = await Rig.create();
  const guest = await rig.add();
  const sent: Uint8Array[] = [];
  create_client(await createArena(), { send: (packet) => sent.push(packet) }).advance(TICK);
  rig.run(100);
  guest.down.cut();
  guest.peer.reconnect(guest.down.send);
  guest.peer.receive(sent[0]);
  rig.run(60);
  expect([rig.host.world.tick - guest.client.confirmed_tick < 6, guest.resyncs]).toEqual([true, 1]);
  rig.finish();
});

test('nothing is sent over a new connection until its client has spoken', async () => {
  const rig = await Rig.create();
  const guest = await rig.add({ reliable: true });
  rig.run(60);
  guest.isFrozen = true;
  guest.up.cut();
  guest.peer.reconnect(guest.down.send);
  const { sent } = guest.down.counts;
  rig.run(60);
  expect(guest.down.counts.sent).toBe(sent);
  guest.isFrozen = false;
  rig.run(30);
  rig.finish();
});
