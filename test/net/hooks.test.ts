// Whatever a hook throws, no event is lost, nothing is left open, and nothing of the error's text reaches a client.
// test/server/hooks.suite.ts has the rows of a room.
import { type ClientOptions, create_client, create_host, type HostOptions, type MatchEvent } from 'surefoot/net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createArena, type Shot } from './arena.js';
import { FAULTS, SECRET, settle } from './faults.js';
import { Rig, TICK } from './rig.js';
import { STORM } from './wire.js';

type Fault = keyof typeof FAULTS;
type Told = MatchEvent<Shot>[];
type End = 'host' | 'client';
/** `ends` the match on that machine, `drops` the first player, or lets all go `on`. */
type Outcome = 'ends' | 'drops' | 'on';

/** Every hook and callback, and what follows when it throws and when it rejects. */
const HOOKS: [End, string, Outcome, Outcome][] = [
  ['host', 'spawn', 'ends', 'ends'],
  ['host', 'despawn', 'ends', 'on'],
  ['host', 'steer', 'ends', 'on'],
  ['host', 'before_step', 'ends', 'on'],
  ['host', 'after_step', 'ends', 'on'],
  ['host', 'save', 'ends', 'ends'],
  ['host', 'check_input', 'drops', 'drops'],
  ['host', 'send', 'drops', 'drops'],
  ['host', 'on_leave', 'on', 'on'],
  ['host', 'on_desync', 'on', 'on'],
  ['client', 'spawn', 'ends', 'ends'],
  ['client', 'despawn', 'ends', 'on'],
  ['client', 'steer', 'ends', 'on'],
  ['client', 'before_step', 'ends', 'on'],
  ['client', 'after_step', 'ends', 'on'],
  ['client', 'save', 'ends', 'ends'],
  ['client', 'restore', 'ends', 'on'],
  ['client', 'send', 'on', 'on'],
  ['client', 'before_input', 'on', 'on'],
  ['client', 'on_desync', 'on', 'on'],
  ['client', 'on_close', 'on', 'on'],
];
/** Each `advance` takes several ticks, so that some are whole when one fails. */
const TICKS_PER_FRAME = 4;
/** A hook fails from this tick on, which is in the middle of a frame. */
const FAULTY_TICK = 43;
const DESYNC_TICK = 100;

/**
 * Plays a match that calls every hook, with an event on every tick. The first client steers and desyncs, the second
 * only watches, and a third comes and goes. The hook fails on the host, or on the first client.
 */
async function playWith(end: End, hook: string, fail: () => never, on_error?: (error: unknown) => void) {
  const thrown: unknown[] = [];
  const heard: string[] = [];
  const left: number[] = [];
  const reasons: unknown[] = [];
  /** Has a function fail after its work, if it is the one. */
  const faulty = <Given extends unknown[], Result>(
    where: End | undefined,
    name: string,
    work: (...given: Given) => Result,
  ) => {
    if (where !== end || name !== hook) return work;
    return (...given: Given): Result => {
      const result = work(...given);
      return frame * TICKS_PER_FRAME >= FAULTY_TICK && (where !== 'host' || isLate()) ? fail() : result;
    };
  };
  const isLate = (): boolean => host.world.tick >= FAULTY_TICK;
  const createGame = async (where?: End) => {
    const game = await createArena();
    const hooks = {
      ...game,
      despawn: ({ character }) => game.world.get_character(character)?.remove(),
      steer: (character, { input }) => character.set_move(input.x, input.y),
      after_step(_events, _players, emit) {
        if (where === 'client' && game.world.tick === DESYNC_TICK) game.shots[0]++;
        emit({ type: 'shot', player: 0, total: game.world.tick });
      },
      check_input: () => true,
    } satisfies Partial<typeof game>;
    for (const [name, work] of Object.entries(hooks))
      if (typeof work === 'function') Object.assign(game, { [name]: faulty(where, name, work as () => unknown) });
    return game;
  };
  let frame = 0;
  const hostOptions: HostOptions = {
    max_wait_ticks: 0,
    on_leave: faulty('host', 'on_leave', (player, error) => {
      left.push(player);
      reasons.push(error?.cause);
    }),
    on_desync: faulty('host', 'on_desync', () => {}),
    on_error,
  };
  const host = create_host(await createGame('host'), hostOptions);
  const join = async (where?: End) => {
    const game = await createGame(where);
    const deliver = (packet: Uint8Array): void => {
      heard.push(Buffer.from(packet).toString('latin1'));
      client.receive(packet);
    };
    const peer = host.join({ send: faulty(where && 'host', 'send', deliver) });
    const closes: unknown[] = [];
    const options: ClientOptions = {
      send: faulty(where, 'send', peer.receive),
      on_desync: faulty(where, 'on_desync', () => {}),
      on_close: faulty(where, 'on_close', (error) => void closes.push(error)),
      on_error,
    };
    const client = create_client(game, options);
    const steer = faulty(where, 'before_input', (tick: number) => where && client.set_input({ x: (tick % 8) / 8 }));
    return { game, peer, client, steer, closes, told: [] as Told, confirmed: [] as Told, cancelled: [] as Told };
  };
  const attempt = (call: () => void): void => {
    try {
      call();
    } catch (error) {
      thrown.push(error);
    }
  };

  const guests = [await join('client'), await join()];
  const events: Told = [];
  let ticks = 0;
  for (frame = 1; frame <= 60; frame++) {
    if (frame === 13 && left.length < 2) guests.push(await join());
    if (frame === 18) guests[2]?.client.close();
    if (frame === 55) host.close();
    attempt(() => {
      const result = host.advance(TICKS_PER_FRAME * TICK);
      events.push(...result.events);
      ticks += result.ticks;
    });
    for (const { client, steer, told, confirmed, cancelled } of guests)
      attempt(() => {
        const result = client.advance(TICKS_PER_FRAME * TICK, steer);
        told.push(...result.events);
        confirmed.push(...result.confirmed);
        cancelled.push(...result.cancelled);
      });
    await settle();
  }
  return { guests, events, ticks, thrown, heard, left, reasons };
}

const ROWS = HOOKS.flatMap(([end, hook, throws, rejects]) => [
  { end, hook, fault: 'throws' as Fault, outcome: throws },
  { end, hook, fault: 'rejects' as Fault, outcome: rejects },
]);
const totals = (events: MatchEvent<Shot>[]): number[] => events.flatMap((e) => (e.type === 'shot' ? [e.total] : []));
const range = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, i) => first + i);

test.each(ROWS)('on the $end, $hook $fault', async ({ end, hook, fault, outcome }) => {
  const failure = new Error(SECRET);
  const reported: unknown[] = [];
  // It fails as well, in the same way.
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const onError = (error: unknown): never => {
    reported.push(error);
    return FAULTS[fault](new Error('no log'));
  };
  const match = await playWith(end, hook, () => FAULTS[fault](failure), onError);
  const { guests, events, ticks, thrown, heard, left, reasons } = match;
  const [first, watcher] = guests;

  // The error is told, and only one that ends the match comes out of a call.
  expect([...thrown, ...reported, ...reasons]).toContain(failure);
  expect([thrown.length, logged.mock.calls.length]).toEqual([outcome === 'ends' ? 1 : 0, reported.length]);
  const isWhole = end === 'client' || outcome !== 'ends';
  expect(ticks === 54 * TICKS_PER_FRAME).toBe(isWhole);
  expect(first.client.confirmed_tick === ticks).toBe(outcome === 'on' || !isWhole);

  // No event is lost, and none of a tick that failed is told.
  expect(totals(events)).toEqual(range(1, ticks));
  expect(totals(watcher.confirmed)).toEqual(range(totals(watcher.confirmed)[0], ticks));
  const settled = new Set(totals([...first.confirmed, ...first.cancelled]));
  expect(totals(first.told).filter((total) => !settled.has(total))).toEqual([]);

  // Nothing is left open.
  for (const { peer, client, closes } of guests)
    expect([peer.is_closed, client.status, closes.length]).toEqual([true, 'closed', 1]);
  expect(left.sort()).toEqual(range(1, guests.length));

  expect(heard.join()).not.toContain(SECRET);
});

test('with no on_error, the error of a callback goes to the console, and every peer closes', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const failure = new Error(SECRET);
  const host = create_host(await createArena(), { on_leave: () => FAULTS.throws(failure) });
  const peers = [1, 2, 3].map(() => host.join({ send: () => {} }));
  host.close();
  expect(peers.map((peer) => peer.is_closed)).toEqual([true, true, true]);
  expect(logged.mock.calls).toEqual(new Array(3).fill(['surefoot:', failure]));
});

test('over a lossy link, a match ends whole though the host is never advanced again', async () => {
  const rig = await Rig.create();
  const guests = [await rig.add({ weather: STORM }), await rig.add({ weather: STORM })];
  rig.run(120);
  rig.game.before_step = () => FAULTS.throws(new Error(SECRET));
  expect(() => rig.run(10)).toThrow(SECRET);
  rig.host.advance = () => ({ ticks: 0, events: [] });
  rig.run(120);
  for (const { peer, client } of guests)
    expect([peer.is_closed, client.error?.code, client.world.hash()]).toEqual([
      true,
      'match_closed',
      rig.host.world.hash(),
    ]);
});

test("a client's send that goes on failing is reported once, and the client joins when it works", async () => {
  const reported: unknown[] = [];
  const host = create_host(await createArena());
  const peer = host.join({ send: (packet) => client.receive(packet) });
  const client = create_client(await createArena(), {
    send: (packet) => (host.world.tick < 30 ? FAULTS.throws('still connecting') : peer.receive(packet)),
    on_error: (error) => reported.push(error),
  });
  for (let frame = 0; frame < 60; frame++) for (const end of [host, client]) end.advance(TICK);
  expect([reported, client.status]).toEqual([['still connecting'], 'playing']);
});

test('a send of an old connection that is rejected late does not cost the player its new one', async () => {
  const rig = await Rig.create();
  const guest = await rig.add();
  rig.run(30);
  guest.peer.reconnect(() => FAULTS.rejects(new Error('closed')));
  rig.run(2);
  guest.peer.reconnect(guest.down.send);
  await settle();
  rig.finish();
});
