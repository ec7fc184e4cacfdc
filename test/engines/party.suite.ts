// Run by `npm run test:engines`: ten minutes of a whole game over a bad link, and then its match replay.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { type Client, create_client, create_host, type LocalPeer, type MatchEvent, verify_match } from 'surefoot/net';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { STORM, Wire } from '../net/wire.js';
import { Random } from '../support/random.js';
import { createParty, type PartyEvent } from './party-game.js';
import { chromium, firefox } from './runners/browsers.js';
import { ROOT } from './runners/bundle.js';
import { runPage } from './runners/page.js';

const TICKS = 36_000;
const TICK = 1 / 60;
const ROUND_TICKS = 1800;
const [BOTS, PLAYERS, SPECTATORS] = [2, 8, 2];
/** Frames for the last taps to arrive, and for the clients to hear of the end. */
const LAST_FRAMES = 240;

const host = create_host(await createParty(), { max_players: BOTS + PLAYERS });
const recorder = host.record();
const events: MatchEvent<PartyEvent>[] = [];
/** By player. */
const taps = new Map<number, number>();

/** Runs for a coin, and now and then taps the button between two ticks. It thinks anew twice a second. */
function makeBrain(seed: number) {
  const random = new Random(seed, 14);
  let held = {};
  return (world: Client['world'], seat: Pick<LocalPeer<'dash'>, 'character' | 'set_input'>, player = 0): void => {
    const from = seat.character?.get_position();
    if (!from) return;
    if (random.chance(1 / 30)) {
      const coins = world.get_bodies().filter(({ data }) => data.is_coin);
      const to = coins[seed % coins.length].get_position();
      held = { x: to.x - from.x, y: to.y - from.y, jump: random.chance(0.1) };
    }
    if (random.chance(1 / 100) && host.world.tick < TICKS - LAST_FRAMES) {
      seat.set_input({ ...held, buttons: { dash: true } });
      taps.set(player, (taps.get(player) ?? 0) + 1);
    }
    seat.set_input(held);
  };
}

async function connect(index: number) {
  const [up, down] = [new Wire(STORM, index, 1), new Wire(STORM, index, 2)];
  const peer = host.join({ send: down.send, spectator: index >= PLAYERS });
  const desyncs: unknown[] = [];
  const confirmed: MatchEvent<PartyEvent>[] = [];
  const mode = index < 6 ? 'rollback' : 'lockstep';
  const client = create_client(await createParty(), { send: up.send, mode, on_desync: (found) => desyncs.push(found) });
  return { up, down, peer, client, desyncs, confirmed, rolledBack: 0, think: makeBrain(index) };
}

const guests: Awaited<ReturnType<typeof connect>>[] = [];
let replay: Uint8Array;

function runFrame(now: number): void {
  for (const { up, down, peer, client } of guests) {
    up.deliver(now, peer.receive);
    down.deliver(now, client.receive);
  }
  const advance = host.advance(TICK, (tick) => {
    if (tick === TICKS) host.close();
    else if (tick % ROUND_TICKS === 0) host.command(Uint8Array.of(1 + ((tick / ROUND_TICKS) % 3)));
  });
  events.push(...advance.events);
  for (const [index, guest] of guests.entries()) {
    const { client, think } = guest;
    think(client.world, client, client.player);
    // No two clocks run alike.
    const { confirmed, rolled_back } = client.advance(TICK * (1 + (index - 5) / 1000));
    guest.confirmed.push(...confirmed);
    guest.rolledBack += rolled_back;
  }
}

beforeAll(async () => {
  for (let bot = 0; bot < BOTS; bot++) {
    const think = makeBrain(100 + bot);
    host.join({ local: true, before_input: (_, peer) => think(host.world, peer, peer.player) });
  }
  for (let index = 0; index < PLAYERS + SPECTATORS; index++) guests.push(await connect(index));
  for (let frame = 1; frame <= TICKS + LAST_FRAMES; frame++) runFrame(frame * TICK);
  replay = recorder.finish();
}, 900_000);

const ownEvents = () => events.filter(({ type }) => ['coin', 'dash', 'round'].includes(type));

test("8 clients, 2 bots and 2 spectators end on the host's hash after 36,000 ticks of 200 ms each way and 10% loss", () => {
  expect([host.world.tick, host.players.length, host.world.data.round]).toEqual([TICKS, 10, TICKS / ROUND_TICKS]);
  for (const [index, { client, up, down, desyncs, confirmed, rolledBack }] of guests.entries()) {
    expect([client.error?.code, client.world.tick, client.world.hash()]).toEqual([
      'match_closed',
      TICKS,
      host.world.hash(),
    ]);
    expect([desyncs, client.is_spectator, rolledBack > TICKS]).toEqual([[], index >= PLAYERS, index < 6]);
    for (const { counts } of [up, down]) expect(counts.lost / counts.sent).toBeCloseTo(0.1, 1);
    expect(confirmed[0].tick).toBeLessThan(300);
    expect(confirmed).toEqual(events.slice(-confirmed.length));
  }
});

test("every tap was a dash, and each player's coins are the sum of its events", () => {
  for (const { id, character } of host.players) {
    const dashes = events.filter((event) => event.type === 'dash' && event.player === id).length;
    const coins = events.reduce(
      (sum, event) => sum + (event.type === 'coin' && event.player === id ? event.worth : 0),
      0,
    );
    expect([dashes, coins]).toEqual([taps.get(id), host.world.get_character(character)?.data.coins]);
    expect(Math.min(dashes, coins)).toBeGreaterThan(100);
  }
});

/** The verdicts on the game as it was played, and on one with a faster dash. */
function expectVerdicts([honest, changed]: unknown[]): void {
  expect(honest).toMatchObject({ ok: true, ticks: TICKS, hash: host.world.hash(), events: ownEvents() });
  expect(changed).toMatchObject({ ok: false, mismatch: expect.anything() });
}

test('its match replay verifies on Node', async () => {
  const verify = (speed?: number) => verify_match(replay, () => createParty(speed), { trust_host: true });
  expectVerdicts([await verify(), await verify(6)]);
});

test.for([
  ['Chromium', chromium],
  ['Firefox', firefox],
] as const)('its match replay verifies in %s', async ([, launcher], { signal }) => {
  const contents = `import { verify_match } from 'surefoot/net';
    import { createParty } from './test/engines/party-game.ts';
    const replay = Uint8Array.from(atob('${Buffer.from(replay).toString('base64')}'), (letter) => letter.charCodeAt(0));
    const verify = (speed) => verify_match(replay, () => createParty(speed), { trust_host: true });
    export const report = async () => JSON.stringify([await verify(), await verify(6)]);`;
  const alias = { 'surefoot/net': join(ROOT, 'src/net/index.ts'), surefoot: join(ROOT, 'src/index.ts') };
  const [{ text }] = buildSync({
    stdin: { contents, resolveDir: ROOT },
    alias,
    bundle: true,
    format: 'esm',
    write: false,
  }).outputFiles;
  const folder = await mkdtemp(join(tmpdir(), 'surefoot-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  expectVerdicts(JSON.parse(await runPage(launcher, { code: text, folder, signal })));
});
