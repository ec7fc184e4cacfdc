import express, { type ErrorRequestHandler, type Router } from 'express';
import { cleanName } from '../rules/names.js';
import type { Judge } from './judge.js';
import type { Leaderboard } from './leaderboard.js';

/** A tick takes up to 16 bytes, so the longest race fits. */
export const MAX_RUN_BYTES = 512 * 1024;

const explainUpload: ErrorRequestHandler = (error, _request, response, next) => {
  // What has no status is a fault of the server's, and not of the upload.
  if (!error.status) return next(error);
  const isTooLarge = error.type === 'entity.too.large';
  const reason = isTooLarge ? `A run may have ${MAX_RUN_BYTES} bytes at most.` : error.message;
  response.status(error.status).json({ reason });
};

/** The leaderboard over HTTP. Every refusal has a `reason`. */
export function routeRuns(judge: Judge, board: Leaderboard): Router {
  const router = express.Router();
  router.get('/runs', (_request, response) => response.json(board.list()));
  router.get('/runs/best', (_request, response) => {
    const run = board.getBestRun();
    if (run) response.send(run);
    else response.status(404).json({ reason: 'Nobody has set a time yet.' });
  });
  router.post('/runs', express.raw({ type: () => true, limit: MAX_RUN_BYTES }), async ({ body, query }, response) => {
    if (judge.isBusy) return response.status(503).json({ reason: 'Too many runs are waiting. Try again soon.' });
    const ruling = await judge.rule(body ?? new Uint8Array());
    if ('reason' in ruling) return response.status(422).json(ruling);
    const place = board.findPlace(ruling.time);
    const isNew = board.add({ name: cleanName(query.name), time: ruling.time }, body);
    if (!isNew) return response.status(409).json({ reason: 'That run is on the leaderboard already.' });
    return response.json({ ...ruling, place });
  });
  return router.use(explainUpload);
}
