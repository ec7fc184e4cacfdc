// `npm run server`: a Colyseus server for the game in game.ts. Copy this folder to start your own.
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { type Client, Server, type ServerOptions } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { Command, InvalidArgumentError, Option } from 'commander';
import { define_room } from 'surefoot/colyseus';
import { climbHill, createGame, RESTART, ROOM_NAME } from './game.js';

interface Settings {
  port: number;
  host: string;
  publicAddress?: string;
  redis?: string;
  replays: string;
  bots: number;
  spectators: number;
}

const SEATS = 8;
const EVERY_INTERFACE = ['0.0.0.0', '::'];

/** Paths and error messages may hold anything, and a terminal would obey control codes. */
function visible(text: string): string {
  return text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, '?');
}

function print(text: string): void {
  console.log(visible(text));
}

function upTo(most: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) > most) throw new InvalidArgumentError(`It must be from 0 to ${most}.`);
    return Number(text);
  };
}

/** Asks for a free port ahead of listening, since Colyseus wants its public address first. It also tries the address. */
async function settlePort(port: number, host: string): Promise<number> {
  const probe = createServer().listen(port, host);
  await once(probe, 'listening');
  const settled = (probe.address() as AddressInfo).port;
  await once(probe.close(), 'close');
  return settled;
}

async function connectRedis(url: string): Promise<ServerOptions> {
  // The URL may hold a password, so no message repeats it.
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url))
    throw new Error('--redis takes a URL such as redis://127.0.0.1:6379.');
  const [{ Redis }, { RedisPresence }, { RedisDriver }] = await Promise.all([
    import('ioredis'),
    import('@colyseus/redis-presence'),
    import('@colyseus/redis-driver'),
  ]);
  // Colyseus would go on trying without a word of what is wrong.
  const probe = new Redis(url, { retryStrategy: () => null });
  await once(probe, 'ready').catch((error) => {
    throw new Error(`Redis at ${new URL(url).host} does not answer: ${error.message}`);
  });
  probe.disconnect();
  return { presence: new RedisPresence(url), driver: new RedisDriver(url) };
}

async function serve({ host, publicAddress, redis, replays, bots, spectators, ...settings }: Settings): Promise<void> {
  if (redis && !publicAddress && EVERY_INTERFACE.includes(host))
    throw new Error(`With --redis and --host ${host}, give --public-address: clients are sent to it.`);
  mkdirSync(replays, { recursive: true });
  const shared = redis ? await connectRedis(redis) : {};
  const port = await settlePort(settings.port, host);
  const address = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const server = new Server({
    ...shared,
    publicAddress: publicAddress ?? (redis ? address : undefined),
    transport: new WebSocketTransport(),
    greet: false,
  });
  const room = define_room({
    create_game: createGame,
    replay_folder: replays,
    max_players: SEATS,
    max_spectators: spectators,
    on_start(room) {
      for (let bot = 0; bot < bots; bot++) room.host.join({ local: true, before_input: climbHill });
      // The game starts anew once every player who is no bot has sent 'restart'. Spectators have no vote.
      const voters = new Set<string>();
      room.onMessage('restart', ({ sessionId }: Client) => {
        if (room.get_player(sessionId) === undefined) return;
        voters.add(sessionId);
        if (room.clients.some(({ sessionId: id }) => room.get_player(id) !== undefined && !voters.has(id))) return;
        voters.clear();
        room.host.command(RESTART);
      });
    },
    on_events(events, { roomId }) {
      for (const event of events) if (event.type === 'player_joined') print(`${roomId}: player ${event.player} joined`);
    },
    on_leave: (player, error, { roomId }) =>
      print(`${roomId}: player ${player} left${error ? `: ${error.message}` : ''}`),
    on_desync: (player, tick, { roomId }) => print(`${roomId}: player ${player} desynced at tick ${tick}`),
    on_replay: (path, { roomId }) => print(`${roomId}: the replay is ${path}`),
    on_match_replay: (path, { roomId }) => print(`${roomId}: the match replay is ${path}`),
  });
  server.define(ROOM_NAME, room);
  await server.listen(port, host);
  print(`Serving the room '${ROOM_NAME}' at ws://${address}. Replays go to ${replays}. Ctrl-C stops.`);
}

await new Command('npm run server --')
  .description('Hosts matches of the example game.')
  .option('--port <number>', 'where to listen; 0 takes a free port', upTo(65_535), 2567)
  .option('--host <address>', 'the interface to listen on', '127.0.0.1')
  .addOption(
    new Option('--redis <url>', 'share rooms with the other processes that use this Redis').env('SUREFOOT_REDIS_URL'),
  )
  .option('--public-address <host:port>', 'where clients reach this very process')
  .option('--replays <folder>', 'where each match leaves its replays', 'replays')
  .option('--bots <number>', 'how many seats of each room bots take', upTo(SEATS - 1), 0)
  .option('--spectators <number>', 'how many may watch each room', upTo(1024), 0)
  .action(serve)
  .parseAsync()
  .catch((error) => {
    console.error(visible(`The server did not start: ${error.message}`));
    process.exit(2);
  });
