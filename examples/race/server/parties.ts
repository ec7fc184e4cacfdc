// A room holds one race, and so does its match replay. A party's code, which is in the link that players share, leads to
// its present room, so a rematch is the same link again.
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { matchMaker, type Server } from '@colyseus/core';
import express, { type Router } from 'express';
import { define_room } from 'surefoot/colyseus';
import { loadCourse } from '../rules/course.js';
import { createRace, SEATS } from '../rules/game.js';
import { encodeName } from '../rules/names.js';

const MAX_ROOMS = 24;
const MAX_SPECTATORS = 16;

export function routeParties(server: Server, courseFile: Uint8Array, replays: string): Router {
  /** The id of each party's room. */
  const rooms = new Map<string, Promise<string>>();
  /** By id, the rooms whose race is over, until their replay is on disk. */
  const endings = new Map<string, Promise<unknown>>();

  async function forget(roomId: string): Promise<void> {
    for (const [code, id] of rooms) if ((await id.catch(() => '')) === roomId) rooms.delete(code);
  }

  const room = define_room({
    create_game: async () => createRace(await loadCourse(courseFile)),
    max_players: SEATS,
    max_spectators: MAX_SPECTATORS,
    player_data: (_identity, { name }) => encodeName(name),
    replay_folder: replays,
    on_events(events, room) {
      if (!events.some(({ type }) => type === 'race_over')) return;
      // Not just when it is disposed of, which may be long after its players have asked for a rematch.
      forget(room.roomId);
      const ending = room.disconnect().finally(() => endings.delete(room.roomId));
      endings.set(room.roomId, ending);
    },
    // Only the match replay of a whole race is kept.
    on_replay: (path) => rmSync(path),
    on_match_replay(path, { roomId }) {
      if (endings.has(roomId)) renameSync(path, join(replays, `${roomId}.match`));
      else rmSync(path);
    },
  });
  server.define('race', room).on('dispose', ({ roomId }) => forget(roomId));
  // Only the route below makes rooms.
  matchMaker.controller.exposedMethods = ['joinById', 'reconnect'];

  async function makeRoom(code: string): Promise<string> {
    try {
      return (await matchMaker.createRoom('race', {})).roomId;
    } catch (error) {
      rooms.delete(code);
      throw error;
    }
  }

  const router = express.Router();
  router.post('/parties/:code', async ({ params: { code } }, response) => {
    if (!rooms.has(code) && rooms.size >= MAX_ROOMS)
      return response.status(503).json({ reason: 'The server is full.' });
    if (!rooms.has(code)) rooms.set(code, makeRoom(code));
    return response.json({ room: await rooms.get(code) });
  });
  router.get('/replays/:room.match', async ({ params }, _response, next) => {
    await endings.get(params.room);
    next();
  });
  return router.use('/replays', express.static(replays));
}
