import { create_world, load_replay, verify_replay } from 'surefoot';
import { create_host, load_match, verify_match } from 'surefoot/net';
import { describe, expect, test, vi } from 'vitest';
import { bad, expectRefusal, expectRejection } from '../../api/refusals.js';
import { createArena, wander } from '../arena.js';
import { Rig, TICK } from '../rig.js';
import { create_game, inputAt, play, RUN_TICKS } from './coins.js';

const honest = await play();
const coinsIn = (events) => events.filter(({ type }) => type === 'coin');
const withHooks = (hooks) => () => create_game({ hooks });

describe('a solo game with coins and a double jump', () => {
  test('verifies, and its events give the score', async () => {
    const verdict = await verify_match(honest.replay, create_game);
    expect(verdict).toEqual({
      ok: true,
      judged: 'game',
      ticks: RUN_TICKS,
      hash: honest.hashes[RUN_TICKS],
      events: coinsIn(honest.events),
      players: [{ id: 1, joined: 1, data: new Uint8Array(), silent_ticks: 0 }],
      commands: [],
    });
    expect(verdict.events.map(({ score }) => score)).toEqual([1, 2, 3]);
  });

  test('scores one less without the button', async () => {
    const { replay } = await play({}, (tick) => ({ ...inputAt(tick), buttons: {} }));
    expect((await verify_match(replay, create_game)).events.map(({ score }) => score)).toEqual([1, 2]);
  });

  const at100 = (act) => ({ before_step: (parts) => parts.world.tick === 99 && act(parts) });
  test.each([
    ['a teleport', at100(({ player }) => player.teleport([0, 11.5, 4.2])), 100],
    ['more speed', { character: { walk_speed: 8 } }, 1],
    ['a steered guard', at100(({ guard }) => guard.set_move(1, 0)), 100],
    ['more coins in the level', { coins: [[4, 1]] }, 0],
    ['more coins in the score', at100(({ state }) => state.score++), 100],
  ])('does not verify with %s', async (_, changes, tick) => {
    const { replay } = await play(changes);
    expect((await verify_match(replay, () => create_game(changes))).ok).toBe(true);
    const verdict = await verify_match(replay, create_game);
    expect(verdict).toMatchObject({ ok: false, ticks: Math.max(tick - 1, 0), mismatch: { tick } });
    expect(verdict.events).toEqual(coinsIn(honest.events).filter((event) => event.tick < tick));
  });

  test('gives its true score if only the events were forged', async () => {
    const game = await create_game();
    const after_step = (events, players, emit) =>
      game.after_step(events, players, () => emit({ type: 'coin', score: 99 }));
    const host = create_host({ ...game, after_step });
    const recorder = host.record();
    host.join({ local: true, before_input: (tick, peer) => peer.set_input(inputAt(tick)) });
    for (let tick = 0; tick < 60; tick++) host.advance(TICK);
    expect((await verify_match(recorder.finish(), create_game)).events).toMatchObject([{ score: 1 }]);
  });

  test('takes five bytes a tick while input holds', () => {
    expect(honest.replay.length).toBeLessThan(5 * RUN_TICKS + 120);
  });
});

test('a match over bad links verifies, and the verdict says who came, fell silent and went', async () => {
  const rig = await Rig.create();
  const recorder = rig.host.record();
  const weather = { latency: 5 * TICK, jitter: 2 * TICK, loss: 0.1 };
  const [first, second] = [await rig.add({ weather, input: wander(1, 5) }), await rig.add({ input: wander(2, 3) })];
  await rig.add({ spectator: true });
  let silent = 0;
  const run = (frames: number) => {
    for (let frame = 0; frame < frames; frame++) {
      const before = rig.host.world.tick;
      rig.run(1);
      if (rig.host.players.find(({ id }) => id === 1)?.is_silent) silent += rig.host.world.tick - before;
    }
  };
  run(60);
  first.weather = { latency: TICK, loss: 1 };
  run(80);
  first.weather = weather;
  await rig.add({ input: wander(3, 4) });
  second.peer.kick();
  run(80);
  const verdict = await verify_match(recorder.finish(), createArena);
  expect(verdict).toMatchObject({ ok: true, ticks: rig.host.world.tick, hash: rig.host.world.hash() });
  expect(verdict.events).toEqual(rig.events.filter(({ type }) => type === 'shot'));
  expect(verdict.events.length).toBeGreaterThan(5);
  const tickOf = (type: string, id: number) => rig.events.find((it) => it.type === type && it.player === id)?.tick;
  expect(verdict.players.map(({ id, joined, left }) => [id, joined, left])).toEqual(
    [1, 2, 3].map((id) => [id, tickOf('player_joined', id), tickOf('player_left', id)]),
  );
  expect(silent).toBeGreaterThan(40);
  expect(verdict.players.map(({ silent_ticks }) => silent_ticks)).toEqual([silent, 0, 0]);
});

test("an event of the game's that is named as one of the world's is still the game's", async () => {
  const hooks = { after_step: (_, __, emit) => emit({ type: 'jumped' }) };
  const { replay } = await play({ hooks }, inputAt, 140);
  expect((await verify_match(replay, withHooks(hooks))).events).toHaveLength(140);
});

describe("the host's word", () => {
  const hooks = { on_command: (bytes, emit) => emit({ type: 'round', number: bytes[0] }) };
  async function record(act) {
    const host = create_host(await create_game({ hooks }));
    const recorder = host.record();
    act(host);
    host.advance(5 * TICK);
    return recorder.finish();
  }

  test.each([
    ['join data for player 1 at tick 1', (host) => host.join({ local: true, data: Uint8Array.of(7) })],
    ['a host command at tick 1', (host) => host.command(new Uint8Array())],
  ])('is refused by default: %s', async (found, act) => {
    const replay = await record(act);
    const never = vi.fn();
    await expectRejection(verify_match(replay, never), 'not_an_input', `has ${found}, which is only its host's word`);
    await expectRejection(load_match(replay, never, { trust_host: false }), 'not_an_input', 'trust_host');
    expect(never).not.toHaveBeenCalled();
    expect((await verify_match(replay, withHooks(hooks), { trust_host: true })).ok).toBe(true);
    expect((await load_match(replay, withHooks(hooks))).length).toBe(5);
  });

  test('is not needed for a seat that was never taken', async () => {
    const replay = await record((host) => [host.join({ send() {} }), host.join({ local: true })]);
    expect(await verify_match(replay, withHooks(hooks))).toMatchObject({ ok: true, players: [{ id: 2 }] });
  });

  test('is listed in the verdict', async () => {
    const replay = await record((host) => {
      host.join({ local: true, data: Uint8Array.of(7, 8) });
      host.advance(2 * TICK);
      for (const round of [5, 6]) host.command(Uint8Array.of(round));
    });
    expect(await verify_match(replay, withHooks(hooks), { trust_host: true })).toMatchObject({
      players: [{ id: 1, data: Uint8Array.of(7, 8) }],
      commands: [5, 6].map((round) => ({ tick: 3, data: Uint8Array.of(round) })),
      events: [5, 6].map((number) => ({ type: 'round', tick: 3, number })),
    });
    const limited = verify_match(replay, withHooks(hooks), { trust_host: true, max_commands: 1 });
    await expectRejection(limited, 'limit_exceeded', 'max_commands');
  });
});

describe("the verifier's game", () => {
  test('is asked about each input again', async () => {
    const check_input = (input) => !input.buttons.double_jump;
    const verdict = verify_match(honest.replay, withHooks({ check_input }));
    await expectRejection(verdict, 'not_an_input', 'check_input refuses the input of player 1 at tick 156');
  });

  test.each(['check_input', 'steer', 'after_step'])('gives a clear error if its %s throws', async (hook) => {
    const cause = new RangeError('no such \u001b[2J item');
    const dispose = vi.fn();
    const verdict = verify_match(
      honest.replay,
      withHooks({
        dispose,
        [hook]: () => {
          throw cause;
        },
      }),
    );
    const error = await expectRejection(verdict, 'game_failed', "'no such \\u{1b}[2J item' at tick 1");
    expect(error.cause).toBe(cause);
    expect(dispose).toHaveBeenCalledOnce();
  });

  test.each([
    [{ version: 'coins 2' }, "the version 'coins 1', and the game 'coins 2'"],
    [{ buttons: ['dash'] }, "the buttons ['double_jump'], and the game ['dash']"],
    [{ input_bytes: 2 }, 'the input_bytes 0, and the game 2'],
  ])('must have the same terms: %j', async (terms, message) => {
    const dispose = vi.fn();
    await expectRejection(verify_match(honest.replay, withHooks({ ...terms, dispose })), 'game_differs', message);
    expect(dispose).toHaveBeenCalledOnce();
  });

  test('is blamed, and not the player, if it has been played already', async () => {
    const game = await create_game();
    const [start, state] = [game.world.save(), game.save()];
    expect((await verify_match(honest.replay, () => game)).ok).toBe(true);
    const again = verify_match(honest.replay, () => game);
    await expectRejection(again, 'invalid_value', 'must make a new game on each call');
    game.world.restore(start);
    game.restore(state);
    expect((await verify_match(honest.replay, () => game)).ok).toBe(true);
  });

  test('may have any text as its version', async () => {
    const hooks = { version: '\ufeffé \ud800 🙂' };
    expect((await verify_match((await play({ hooks }, inputAt, 2)).replay, withHooks(hooks))).ok).toBe(true);
  });
});

test('each limit allows its own number, and refuses one more', async () => {
  const limits = { max_ticks: RUN_TICKS, max_bytes: honest.replay.length, max_players: 1, max_events: 3 };
  const on_progress = vi.fn();
  expect((await verify_match(honest.replay, create_game, { ...limits, on_progress })).ok).toBe(true);
  expect(on_progress.mock.calls).toEqual(Array.from({ length: RUN_TICKS }, (_, done) => [done + 1, RUN_TICKS]));
  for (const [name, limit] of Object.entries(limits)) {
    const create = vi.fn(create_game);
    await expectRejection(verify_match(honest.replay, create, { [name]: limit - 1 }), 'limit_exceeded', name);
    expect(create).toHaveBeenCalledTimes(name === 'max_events' ? 1 : 0);
  }
});

describe('a recorder', () => {
  test('cannot start once the match has, and leaves it running', async () => {
    const host = create_host(await create_game());
    host.advance(TICK);
    expectRefusal(() => host.record(), 'out_of_turn', 'before the first advance()');
    expect(host.advance(TICK).ticks).toBe(1);
  });

  test('keeps the whole ticks of a match that its game has ended with an error', async () => {
    const changes = { before_step: ({ world }) => world.tick === 3 && bad(undefined).field };
    const host = create_host(await create_game(changes));
    host.join({ local: true });
    const recorder = host.record();
    expect(() => host.advance(10 * TICK)).toThrow(TypeError);
    expect(await verify_match(recorder.finish(), create_game)).toMatchObject({ ok: true, ticks: 3 });
  });

  test('ends where it is finished, also in a world that had been stepped, and also with no ticks', async () => {
    const settled = async () => {
      const game = await create_game();
      for (let tick = 0; tick < 5; tick++) game.world.step();
      return game;
    };
    const host = create_host(await settled());
    const [empty, short] = [host.record().finish(), host.record()];
    host.join({ local: true });
    host.advance(2 * TICK);
    const replay = short.finish();
    host.advance(2 * TICK);
    expect([short.finish(), short.take()]).toEqual([replay, new Uint8Array()]);
    expect(await verify_match(empty, settled)).toMatchObject({ ok: true, ticks: 0 });
    expect(await verify_match(replay, settled)).toMatchObject({ ok: true, ticks: 2, players: [{ joined: 6 }] });
  });
});

test('a call that gets the wrong thing says what to use', async () => {
  const worldReplay = (await create_world()).record().finish();
  for (const open of [verify_replay, load_replay])
    await expectRejection(open(honest.replay), 'wrong_format', 'it is a match replay, which verify_match() reads');
  for (const open of [verify_match, load_match]) {
    await expectRejection(
      open(worldReplay, create_game),
      'wrong_format',
      'it is a replay, which verify_replay() reads',
    );
    await expectRejection(open(honest.replay, await create_game()), 'wrong_type', 'a function that makes a new game');
    await expectRejection(open(honest.replay, create_game, bad({ trustHost: true })), 'unknown_option', 'trust_host');
  }
});
