import { create_world, SurefootError } from 'surefoot';
import { create_client, create_host, type Peer } from 'surefoot/net';
import { expect, test } from 'vitest';
import { Random } from '../support/random.js';
import { createArena, wander } from './arena.js';
import { IDLE_PACKET, inputsPacket } from './packets.js';
import { Rig } from './rig.js';

const REST = [0, 0, 0, 0, 0, 0, 0, 0, 0];
const send = (): void => {};

test.each<[string, string, (peer: Peer<number | undefined>, tick: number) => void]>([
  ['an empty packet', 'malformed_packet', (peer) => peer.receive(new Uint8Array())],
  ['an unknown kind', 'malformed_packet', (peer) => peer.receive(Uint8Array.of(2, 9))],
  ['a cut input', 'malformed_packet', (peer, tick) => peer.receive(inputsPacket(tick, 1, [0, 0]))],
  ['an empty run', 'malformed_packet', (peer, tick) => peer.receive(inputsPacket(tick, 0, REST))],
  ['too long a move', 'malformed_packet', (peer, tick) => peer.receive(inputsPacket(tick, 50, REST.with(1, 0x7f)))],
  ['too high a rise', 'malformed_packet', (peer, tick) => peer.receive(inputsPacket(tick, 50, REST.with(4, 65)))],
  ['an unknown button', 'malformed_packet', (peer, tick) => peer.receive(inputsPacket(tick, 50, REST.with(7, 8)))],
  ['what the game refuses', 'malformed_packet', (peer, tick) => peer.receive(inputsPacket(tick, 50, REST.with(8, 2)))],
  ['another protocol', 'unsupported_version', (peer) => peer.receive(IDLE_PACKET.with(0, 1))],
  ['an oversized packet', 'oversized_packet', (peer) => peer.receive(new Uint8Array(1201))],
  ['far-future input', 'future_input', (peer, tick) => peer.receive(inputsPacket(tick + 121, 1, REST))],
  ['an endless run', 'future_input', (peer, tick) => peer.receive(inputsPacket(tick, 2 ** 45, REST))],
  ['a flood', 'flooding', (peer) => Array.from({ length: 1201 }, () => peer.receive(IDLE_PACKET))],
])('%s drops its sender and nobody else', async (_, code, misbehave) => {
  const rig = await Rig.create();
  rig.game.check_input = ({ data }) => data[0] < 2;
  const [honest, bad] = [await rig.add({ input: wander(1, 5) }), await rig.add({ input: wander(2, 5) })];
  rig.run(60);
  misbehave(bad.peer, rig.host.world.tick);
  rig.run(60);
  expect([rig.leaves, bad.client.error?.code]).toEqual([[[2, code]], code]);
  expect([rig.host.world.tick, rig.host.players.length]).toEqual([120, 1]);
  rig.finish([honest]);
});

test('input at the limit is taken, and steers only its sender', async () => {
  const rig = await Rig.create();
  const [, sender] = [await rig.add(), await rig.add()];
  rig.run(60);
  sender.peer.receive(inputsPacket(rig.host.world.tick, 121, REST.with(3, 0x40)));
  rig.run(60);
  expect(rig.host.world.get_characters().map((character) => character.get_velocity().y)).toEqual([0, 4]);
  rig.finish();
});

test.each(['host', 'client'])('altered packets never make the %s throw, or touch another client', async (target) => {
  const rig = await Rig.create();
  const honest = await rig.add({ input: wander(1, 20) });
  const random = new Random(5);
  const game = await createArena();
  const start = game.world.save();
  const codes = new Set<string | undefined>();
  for (let round = 0; round < 300; round++) {
    const alter = (receive: (packet: Uint8Array) => void, isTarget: boolean) => (packet: Uint8Array) => {
      if (!isTarget || random.chance(0.7)) return receive(packet);
      const altered = packet.with(random.below(Math.min(packet.length, 24)), random.below(256));
      return receive(random.chance(0.3) ? altered.subarray(0, random.below(packet.length)) : altered);
    };
    game.world.restore(start);
    const peer = rig.host.join({ send: alter((packet) => client.receive(packet), target === 'client') });
    const client = create_client(game, { send: alter(peer.receive, target === 'host') });
    const input = wander(round, 2);
    rig.run(12, () => client.advance(1 / 60, (tick) => client.set_input(input(tick))));
    codes.add(client.error?.code);
    peer.kick();
  }
  expect([...codes]).toEqual(expect.arrayContaining([undefined, 'malformed_packet', 'unsupported_version']));
  expect(honest.desyncs).toEqual([]);
  rig.finish([honest]);
});

test('a client with another game is told what differs, and never appears', async () => {
  const rig = await Rig.create();
  const guests = [
    await rig.add({ game: await createArena({ tick_rate: 30 }) }),
    await rig.add({ game: Object.assign(await createArena(), { input_bytes: 2 }) }),
    await rig.add({ game: Object.assign(await createArena(), { version: '2' }) }),
  ];
  rig.run(30);
  expect(guests.map(({ client }) => `${client.error?.code}: ${client.error?.message}`)).toEqual([
    "game_differs: The client's tick_rate is 30, but the host's is 60.",
    "game_differs: The client's input_bytes is 2, but the host's is 1.",
    "game_differs: The client's game has another version than the host's.",
  ]);
  expect(rig.events).toEqual([]);
});

test("a client that lacks the level's geometry closes, with its world as it was", async () => {
  const game = await createArena();
  game.world.add_body({ shape: { type: 'mesh', vertices: [0, 0, 9, 1, 0, 9, 0, 1, 9], indices: [0, 1, 2] } });
  const rig = Rig.of(game);
  const { client } = await rig.add();
  const hash = client.world.hash();
  rig.run(30);
  expect([client.error?.code, client.world.hash(), rig.leaves.length]).toEqual(['missing_geometry', hash, 1]);
});

test('a transport that throws drops only its own player', async () => {
  const rig = await Rig.create();
  const [honest, broken] = [await rig.add(), await rig.add()];
  rig.run(30);
  broken.peer.reconnect(() => {
    throw new Error('closed');
  });
  rig.run(30);
  expect(rig.leaves).toEqual([[2, 'connection_lost']]);
  rig.finish([honest]);
});

test('a hook that throws on the host ends the match, and its words stay there', async () => {
  const rig = await Rig.create();
  const { client } = await rig.add();
  rig.run(30);
  rig.game.after_step = () => {
    throw new Error('secret');
  };
  expect(() => rig.run(1)).toThrow('secret');
  rig.run(30);
  expect(client.error?.message).toBe('The match has ended, because the game threw an error on the host.');
  expect(client.world.tick).toBe(30);
});

test("a host's reason for closing reaches the client as plain text", async () => {
  const client = create_client(await createArena(), { send });
  client.receive(Uint8Array.from([7, 0, 3, ...new TextEncoder().encode('old\u001b[2J\n')]));
  client.advance(0);
  expect(client.error).toMatchObject({ code: 'unsupported_version', message: 'old?[2J?' });
});

test('bad calls are refused by name', async () => {
  const game = await createArena();
  const host = create_host(await createArena());
  const client = create_client(await createArena(), { send });
  const world = await create_world();
  const stepped = create_host({ world, spawn: () => world.add_character() });
  world.step();
  const calls: [() => unknown, string, RegExp][] = [
    [() => create_host(createArena() as never), 'wrong_type', /await/],
    [() => create_host(world as never), 'wrong_type', /a world and a spawn/],
    [() => create_host({ world } as never), 'missing_option', /spawn/],
    [() => create_host({ ...game, beforeStep: send } as never), 'unknown_option', /'before_step'/],
    [() => create_host({ ...game, restore: undefined }), 'missing_option', /both/],
    [() => create_host({ ...game, input_bytes: 33 }), 'out_of_range', /0 to 32/],
    [() => create_host({ ...game, save: () => 'state' } as never), 'wrong_type', /save/],
    [() => create_host(game, { max_wait: 3 } as never), 'unknown_option', /'max_wait_ticks'/],
    [() => create_client(game, {} as never), 'missing_option', /send/],
    [() => create_client(game, { send, mode: 'lockstop' as never }), 'invalid_value', /'lockstep'/],
    [() => create_client(game, { send, mode: 'lockstep', max_prediction_ticks: 8 }), 'conflicting_options', /mode/],
    [() => host.join({ send, data: new Uint8Array(257) }), 'limit_exceeded', /256/],
    [() => host.join({ send }).receive('text' as never), 'wrong_type', /packet/],
    [() => host.advance(-1), 'out_of_range', /seconds/],
    [() => stepped.advance(1), 'invalid_value', /only the match may step/],
    [() => client.advance(Number.NaN), 'not_finite', /seconds/],
    [() => client.set_input({ x: Number.NaN }), 'not_finite', /x/],
    [() => client.set_input({ jumb: true } as never), 'unknown_option', /'jump'/],
    [() => client.set_input({ data: new Uint8Array(2) }), 'invalid_value', /input_bytes is 1/],
  ];
  for (const [call, code, message] of calls)
    expect(call).toThrow(
      expect.objectContaining({ name: SurefootError.name, code, message: expect.stringMatching(message) }),
    );
});
