// The server process of the sockets benchmark. Its arguments are a folder for replays and the send interval.
import type { AddressInfo } from 'node:net';
import { Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { define_room } from 'surefoot/colyseus';
import { createGame, ROOM_NAME } from '../../examples/server/game.js';
import { cpuSeconds, settledMemory } from './usage.js';

const [folder, interval] = process.argv.slice(2);
const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define(
  ROOM_NAME,
  define_room({ create_game: createGame, replay_folder: folder, send_interval_ticks: Number(interval) }),
);
await server.listen(0, '127.0.0.1');
process.on('message', async (question) =>
  process.send?.(question === 'cpu' ? cpuSeconds() : (await settledMemory()).live),
);
process.on('disconnect', () => server.gracefullyShutdown());
process.send?.((transport.server?.address() as AddressInfo | undefined)?.port);
