import { verify_replay, type World } from 'surefoot';
import { create_host, default_steer, type JoinOptions, verify_match } from 'surefoot/net';
import { expect, test } from 'vitest';
import { createArena, wander } from './arena.js';
import { Rig, TICK } from './rig.js';
import { STORM } from './wire.js';

const refusal = (code: string, message: RegExp) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

test('a solo player has its character, events and alpha, and its input counts in the very next tick', async () => {
  const host = create_host(await createArena());
  const player = host.join({ local: true, data: Uint8Array.of(40) });
  expect([player.player, player.character]).toEqual([1, undefined]);
  player.set_input({ data: Uint8Array.of(1) });
  const { ticks, alpha, events } = host.advance(1.25 * TICK);
  expect([ticks, alpha]).toEqual([1, expect.closeTo(0.25, 9)]);
  expect(events).toEqual([
    { type: 'player_joined', tick: 1, player: 1, character: 1 },
    { type: 'shot', tick: 1, player: 1, total: 1 },
  ]);
  expect(player.character?.get_position().y).toBe(40);
  for (let frame = 0; frame < 60; frame++) host.advance(TICK);
  player.set_input({ jump: true });
  expect(host.advance(TICK).events[0]).toMatchObject({ type: 'jumped', tick: 62 });
});

test('a run does not depend on the render rate, whichever hook gives the input', async () => {
  const hashes = new Set<string>();
  for (const [frames, isOwnHook] of [
    [10, true],
    [120, false],
    [288, true],
    [17, false],
  ] as const) {
    const host = create_host(await createArena());
    const input = wander(1, 5);
    const ticks: number[] = [];
    const think = (tick: number): void => {
      if (tick === 0) return;
      ticks.push(tick);
      expect([host.world.tick, bot.character?.id]).toEqual([tick, 1]);
      bot.set_input(input(tick));
    };
    const bot = host.join({ local: true, before_input: isOwnHook ? think : undefined });
    for (let frame = 0; frame < frames; frame++) host.advance(2 / frames, isOwnHook ? undefined : think);
    expect(ticks).toEqual(Array.from({ length: 119 }, (_, index) => index + 1));
    hashes.add(host.world.hash());
  }
  expect(hashes.size).toBe(1);
});

test('bots play beside clients, take seats, and leave as they do', async () => {
  const rig = await Rig.create({ max_players: 4 });
  const closes: unknown[] = [];
  const [kicked, leaver, stayer] = [1, 2, 3].map((seed) =>
    rig.host.join({
      local: true,
      before_input: (tick, peer) => peer.set_input(wander(seed, 10)(tick)),
      on_close: (error) => closes.push([seed, error?.code]),
    }),
  );
  const guest = await rig.add({ weather: STORM, input: wander(4, 10) });
  expect(() => rig.host.join({ local: true })).toThrow(refusal('limit_exceeded', /max_players is 4/));
  rig.run(120);
  expect(guest.client.players.map(({ id }) => id)).toEqual([1, 2, 3, 4]);
  kicked.kick();
  leaver.close();
  leaver.set_input({ x: 1 });
  rig.run(60);
  expect([guest.client.players.map(({ id }) => id), kicked.character, guest.desyncs]).toEqual([[3, 4], undefined, []]);
  rig.finish();
  expect(closes).toEqual([
    [1, 'kicked'],
    [2, undefined],
    [3, 'match_closed'],
  ]);
  expect([rig.leaves.slice(0, 3), stayer.is_closed]).toEqual([closes, true]);
  expect(() => rig.host.join({ local: true })).toThrow(refusal('match_closed', /ended/));
});

test('a local player who does nothing is never waited for, silent or timed out', async () => {
  const host = create_host(await createArena(), { timeout_seconds: 1 });
  const player = host.join({ local: true });
  player.set_input({ y: 1 });
  for (let frame = 0; frame < 120; frame++) expect(host.advance(TICK).ticks).toBe(1);
  expect([host.players[0].is_silent, player.character?.get_velocity().y]).toEqual([false, 4]);
});

test("an input that the game refuses is the caller's error, and changes nothing", async () => {
  const host = create_host({ ...(await createArena()), check_input: ({ data }) => data[0] < 2 });
  const player = host.join({ local: true });
  player.set_input({ x: 1 });
  expect(() => player.set_input({ jump: true, data: Uint8Array.of(2) })).toThrow(
    refusal('invalid_value', /check_input/),
  );
  host.advance(TICK);
  expect([player.is_closed, host.players[0].input]).toMatchObject([false, { x: 1, jump: false }]);
});

test('a bot that throws is reported, and the match and the other bots go on', async () => {
  const errors: unknown[] = [];
  const host = create_host(await createArena(), { on_error: (error) => errors.push(error) });
  host.join({ local: true, before_input: () => host.advance(TICK) });
  host.join({ local: true, before_input: (_, peer) => peer.set_input({ x: 1 }) });
  expect(host.advance(3 * TICK).ticks).toBe(3);
  expect(errors).toEqual([1, 2].map(() => refusal('invalid_value', /advance cannot be called/)));
  expect(host.players[1].input.x).toBe(1);
});

test.each<[string, number, (world: World) => unknown]>([
  ['draws from the world', 2, (world) => world.random()],
  ['moves its character', 2, (world) => world.get_character(1)?.teleport([9, 9, 9])],
  ['adds a body', 2, (world) => world.add_body({ shape: { type: 'sphere', radius: 1 } })],
  ['steps the world', 2, (world) => world.step()],
  ['only reads', 0, (world) => [world.raycast([0, 0, 9], [0, 0, -1]), world.hash(), world.save()]],
])('a bot that %s leaves the match as it was', async (_, count, act) => {
  const errors: unknown[] = [];
  const host = create_host(await createArena(), { on_error: (error) => errors.push(error) });
  const [ofMatch, ofWorld] = [host.record(), host.world.record({ rollback_ticks: 0 })];
  host.join({ local: true, before_input: (tick) => tick % 5 === 0 && act(host.world) }).set_input({ x: 1, jump: true });
  host.advance(12 * TICK);
  expect(errors).toEqual(Array(count).fill(refusal('out_of_turn', /before_input changed the world/)));
  const verdict = { ok: true, hash: host.world.hash() };
  expect(await verify_match(ofMatch.finish(), createArena)).toMatchObject({ ...verdict, ticks: 12 });
  expect(await verify_replay(ofWorld.finish())).toMatchObject(verdict);
});

test('closing from before_input ends the match at that tick', async () => {
  const host = create_host(await createArena());
  expect(host.advance(10 * TICK, (tick) => tick === 4 && host.close())).toEqual({ ticks: 4, alpha: 1, events: [] });
});

test('a hook that calls default_steer, and a step that steps the world, give the run of a game with neither', async () => {
  const run = async (isOwn: boolean): Promise<unknown> => {
    const game = await createArena();
    const host = create_host(isOwn ? { ...game, steer: default_steer, step: () => game.world.step() } : game);
    host.join({ local: true, before_input: (tick, peer) => peer.set_input(wander(2, 6)(tick)) });
    const events = Array.from({ length: 20 }, () => host.advance(0.25).events).flat();
    expect(events.map(({ type }) => type)).toContain('jumped');
    return [events, host.world.hash()];
  };
  expect(await run(true)).toEqual(await run(false));
});

test.each<[string, number, (events: unknown) => unknown, string, RegExp]>([
  ['does not step', 0, () => [], 'invalid_value', /once, not 0 times/],
  ['steps twice', 2, (events) => events, 'invalid_value', /once, not 2 times/],
  ['returns nothing', 1, () => undefined, 'wrong_type', /step returns must be the world's events/],
  ['is async', 1, async (events) => events, 'wrong_type', /promise/],
])('a step that %s ends the match', async (_, steps, result, code, message) => {
  const game = await createArena();
  const step = () => result(Array.from({ length: steps }, () => game.world.step()).flat()) as never;
  const host = create_host({ ...game, step });
  expect(() => host.advance(TICK)).toThrow(refusal(code, message));
  expect(host.advance(TICK).ticks).toBe(0);
});

test('options that do not go together are refused by name, and take no seat', async () => {
  const host = create_host(await createArena());
  const send = (): void => {};
  const joins: [object, string, RegExp][] = [
    [{}, 'missing_option', /send/],
    [{ local: 1 }, 'wrong_type', /local/],
    [{ local: true, send }, 'conflicting_options', /'send' for a local player/],
    [{ local: true, spectator: true }, 'conflicting_options', /'spectator'/],
    [{ local: true, data: new Uint8Array(257) }, 'limit_exceeded', /256/],
    [{ local: true, before_input: 1 }, 'wrong_type', /before_input/],
    [{ send, before_input: send }, 'conflicting_options', /'before_input'/],
    [{ send, spectator: true, data: Uint8Array.of(1) }, 'conflicting_options', /'data' for a spectator/],
    [{ send, spectate: true }, 'unknown_option', /'spectator'/],
  ];
  for (const [options, code, message] of joins)
    expect(() => host.join(options as JoinOptions)).toThrow(refusal(code, message));
  expect(host.join({ local: true }).player).toBe(1);
  host.advance(TICK);
  expect(() => default_steer(1 as never, host.players[0])).toThrow(refusal('wrong_type', /a Character/));
});
