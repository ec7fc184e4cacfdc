import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import express from 'express';
import { loadCourse } from '../rules/course.js';
import { createRace } from '../rules/game.js';
import { Judge, type JudgeLimits } from './judge.js';
import { Leaderboard } from './leaderboard.js';
import { routeParties } from './parties.js';
import { routeRuns } from './runs.js';

interface Settings {
  port: number;
  host: string;
  /** The folder for the leaderboard and the replays. */
  data: string;
  /** The folder of the built page. */
  site: string;
  courseFile: Uint8Array;
  limits?: JudgeLimits;
}

const LIMITS: JudgeLimits = { queue: 8, seconds: 60 };

/** Serves the page, the rooms and the leaderboard on one port. */
export async function serve(settings: Settings): Promise<{ port: number; close(): Promise<void> }> {
  const { data, courseFile, limits = LIMITS } = settings;
  mkdirSync(data, { recursive: true });
  const { version } = createRace(await loadCourse(courseFile));
  const board = new Leaderboard(join(data, 'leaderboard.sqlite'), version);
  const judge = new Judge(courseFile, limits);
  const http = createServer();
  const server: Server = new Server({
    transport: new WebSocketTransport({ server: http }),
    greet: false,
    express: (app) => void app.use(routeRuns(judge, board), parties, express.static(settings.site)),
  });
  const parties = routeParties(server, courseFile, join(data, 'replays'));
  server.onShutdown(async () => {
    await judge.close();
    board.close();
  });
  // If the port is taken, Colyseus's own promise never settles.
  await Promise.all([once(http, 'listening'), server.listen(settings.port, settings.host)]);
  const { port } = http.address() as AddressInfo;
  return { port, close: () => server.gracefullyShutdown(false) };
}
