import { create_world } from 'surefoot';
import { create_host, type Player } from 'surefoot/net';
import { expect, test } from 'vitest';
import { createArena, wander } from './arena.js';
import { type Adapt, Rig, TICK } from './rig.js';
import { STORM } from './wire.js';

const refusal = (code: string, message: RegExp) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

/** Each command becomes an event with its first byte and its length. */
const ECHO: Adapt = () => ({
  on_command: (bytes, emit) => emit({ type: 'shot', player: bytes[0], total: bytes.length }),
});

const Command = { Start: 0, Eliminate: 1, Swap: 2 };
/** Players wait for a round, which gives a character to each who has none. */
const ROUNDS: Adapt = ({ world }) => ({
  spawn() {},
  before_step: undefined,
  on_command([kind, whom], _, players) {
    const [first, second] = players.map(({ character }) => character);
    if (kind === Command.Swap) for (const [index, id] of [second, first].entries()) players[index].set_character(id);
    for (const player of players) {
      const character = world.get_character(player.character);
      if (kind === Command.Eliminate && player.id === whom) character?.remove();
      if (kind === Command.Start && !character)
        player.set_character(world.add_character({ position: [3 * player.id, 20, 1.5] }));
    }
  },
});

test('commands reach every machine once, in order, at the tick after their call', async () => {
  const rig = await Rig.create({}, {}, ECHO);
  for (const options of [{}, { mode: 'lockstep' as const }, { spectator: true }])
    await rig.add({ weather: STORM, ...options });
  rig.run(90);
  const expected: unknown[] = [];
  const bytes = new Uint8Array(2);
  for (let number = 0; number < 60; number++) {
    rig.host.command(bytes.fill(number));
    expected.push({ type: 'shot', player: number, total: 2, tick: rig.host.world.tick + 1 });
    rig.run(number % 3);
  }
  rig.run(10);
  rig.finish();
  for (const events of [rig.events, ...rig.guests.map(({ confirmed }) => confirmed)])
    expect(events.filter(({ type }) => type === 'shot')).toEqual(expected);
});

test('commands that do not fit one tick follow in order, in packets of the usual size', async () => {
  const rig = await Rig.create({}, {}, ECHO);
  const guest = await rig.add();
  rig.run(30);
  for (const [number, length] of [600, 400, 1024, 1, 1024].entries())
    rig.host.command(new Uint8Array(length).fill(number));
  rig.run(30);
  const shots = guest.confirmed.flatMap((event) => (event.type === 'shot' ? [[event.player, event.tick]] : []));
  expect(shots).toEqual([31, 31, 32, 33, 34].map((tick, number) => [number, tick]));
  expect(guest.down.counts.largest).toBeLessThanOrEqual(1200);
});

test("a command comes after its tick's joins and leaves, and before its steering", async () => {
  const calls: unknown[] = [];
  const host = create_host({
    ...(await createArena()),
    on_command: (bytes, _, players) => calls.push([bytes.length, players.map(({ id }) => id)]),
    steer: (_, { id }) => calls.push(id),
  });
  const first = host.join({ local: true });
  host.advance(TICK);
  first.close();
  host.advance(TICK, () => {
    host.command(new ArrayBuffer(0));
    host.join({ local: true });
  });
  expect(calls).toEqual([1, [0, [2]], 2]);
});

test('bad commands are refused by name', async () => {
  const game = await createArena();
  expect(() => create_host(game).command(Uint8Array.of(1))).toThrow(refusal('missing_option', /on_command/));
  const host = create_host({ ...game, on_command() {} });
  expect(() => host.command('start' as never)).toThrow(refusal('wrong_type', /Uint8Array/));
  expect(() => host.command(new Uint8Array(1025))).toThrow(refusal('limit_exceeded', /1025 bytes; the limit is 1024/));
  for (let count = 0; count < 1024; count++) host.command(Uint8Array.of(1));
  expect(() => host.command(Uint8Array.of(1))).toThrow(refusal('limit_exceeded', /1024 commands are waiting/));
  host.close();
  expect(() => host.command(Uint8Array.of(1))).toThrow(refusal('match_closed', /ended/));
});

test('players get, lose and swap characters in rounds, under rollback and for a late joiner', async () => {
  const rig = await Rig.create({}, {}, ROUNDS);
  for (const seed of [1, 2]) {
    await rig.add({ weather: STORM, input: wander(seed, 5) });
    rig.run(60);
  }
  const play = (...command: number[]): unknown => {
    rig.host.command(Uint8Array.from(command));
    rig.run(60);
    return rig.guests.map(({ client }) => client.character?.id);
  };
  expect(rig.events).toMatchObject([1, 2].map((player) => ({ type: 'player_joined', player, character: 0 })));
  expect(rig.host.world.get_characters()).toEqual([]);
  expect(play(Command.Start)).toEqual([1, 2]);
  expect(play(Command.Swap)).toEqual([2, 1]);
  const late = await rig.add({ weather: STORM, input: wander(3, 5) });
  rig.run(60);
  expect(late.client.players.map(({ character }) => character)).toEqual([2, 1, 0]);
  expect(play(Command.Eliminate, 1)).toEqual([undefined, 1, undefined]);
  expect(play(Command.Start)).toEqual([3, 1, 4]);
  late.client.close();
  rig.run(60);
  expect([rig.host.world.get_characters().map(({ id }) => id), rig.desyncs]).toEqual([[1, 3], []]);
  rig.finish(rig.guests.slice(0, 2));
});

test('a character that was only predicted is taken away again', async () => {
  // The first to jump gets the only character.
  const rig = await Rig.create({}, {}, ({ world }) => ({
    spawn() {},
    before_step(players) {
      for (const player of players)
        if (player.input.jump && world.get_characters().length === 0) player.set_character(world.add_character());
    },
  }));
  const weather = { latency: 8 * TICK };
  const [first, second] = [
    await rig.add({ weather, input: (tick) => ({ jump: tick === 100 }) }),
    await rig.add({ weather, input: (tick) => ({ jump: tick === 102 }) }),
  ];
  const seen = new Set<number | undefined>();
  rig.run(150, () => seen.add(second.client.character?.id));
  expect([[...seen], first.client.character?.id, second.client.character]).toEqual([[undefined, 1], 1, undefined]);
  expect(rig.desyncs).toEqual([]);
  rig.finish();
});

test('a character that is let go stops and stands up, and stays when its player leaves', async () => {
  const game = await createArena();
  const host = create_host({ ...game, on_command: (_, __, [player]) => player.set_character(undefined) });
  const player = host.join({ local: true, data: Uint8Array.of(40) });
  player.set_input({ y: 1, crouch: true });
  const walk = (): unknown => {
    for (let quarter = 0; quarter < 4; quarter++) host.advance(0.25);
    return game.world.get_character(1)?.get_velocity().y;
  };
  expect(walk()).toBeGreaterThan(1);
  host.command(new Uint8Array());
  expect([walk(), player.character, host.players[0].character]).toEqual([0, undefined, 0]);
  expect(game.world.get_character(1)?.is_crouching()).toBe(false);
  player.close();
  expect(walk()).toBe(0);
});

test('a player with another character than on the host is a desync, though the worlds agree', async () => {
  const rig = await Rig.create({}, {}, () => ({ on_command() {} }));
  const guest = await rig.add();
  guest.game.on_command = (_, __, [player]) => player.set_character(undefined);
  rig.run(90);
  rig.host.command(new Uint8Array());
  rig.run(60);
  expect(guest.desyncs).toMatchObject([{ tick: 91, object: 'game', field: 'player 1' }]);
  expect(guest.client.character?.id).toBe(1);
});

test('set_character refuses what would not be the same on every machine', async () => {
  const stranger = (await create_world()).add_character();
  let gone: Player;
  const on_command = (_: unknown, __: unknown, [player]: readonly Player[]): void => {
    expect(() => player.set_character(stranger)).toThrow(refusal('foreign_handle', /another world/));
    expect(() => player.set_character(9)).toThrow(refusal('stale_handle', /no character 9/));
    expect(() => player.set_character(null as never)).toThrow(refusal('wrong_type', /null/));
    expect(() => gone.set_character(undefined)).toThrow(refusal('stale_handle', /Player 2 has left/));
  };
  const host = create_host({ ...(await createArena()), on_command });
  const [stayer, leaver] = [host.join({ local: true }), host.join({ local: true })];
  host.advance(TICK);
  gone = host.players[1];
  expect(() => gone.set_character(undefined)).toThrow(refusal('out_of_turn', /hooks of a tick/));
  leaver.close();
  host.command(new Uint8Array());
  host.advance(TICK);
  expect(stayer.character?.id).toBe(1);
  expect.assertions(6);
});
