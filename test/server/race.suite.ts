import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Judge } from '../../examples/race/server/judge.js';
import { Leaderboard } from '../../examples/race/server/leaderboard.js';
import { MAX_RUN_BYTES } from '../../examples/race/server/runs.js';
import { serve } from '../../examples/race/server/serve.js';
import { COURSE, runTrial } from '../race/runs.js';

const data = mkdtempSync(join(tmpdir(), 'surefoot-race-'));
let server: Awaited<ReturnType<typeof serve>>;
// A run takes a while to make, in which the server could close a connection that was kept open.
const headers = { connection: 'close' };
const ask = (path: string, request?: RequestInit) =>
  fetch(`http://127.0.0.1:${server.port}/${path}`, { headers, ...request });

async function upload(body: Uint8Array, name = 'Cheat') {
  const response = await ask(`runs?${new URLSearchParams({ name })}`, { method: 'POST', body });
  return { status: response.status, ...(await response.json()) };
}

beforeAll(async () => {
  const limits = { queue: 1, seconds: 3600 };
  server = await serve({ port: 0, host: '127.0.0.1', data, site: data, courseFile: COURSE, limits });
});

afterAll(async () => {
  await server.close();
  rmSync(data, { recursive: true });
});

test('forged, shared, unfinished, damaged and oversized runs are refused with the reason', async () => {
  const meddle = (racer, tick) => tick === 200 && racer.teleport([0, 1, -31]);
  const refused = (text: RegExp, status = 422) => ({ status, reason: expect.stringMatching(text) });
  expect(await upload((await runTrial({ meddle, ticks: 220 })).run)).toEqual(refused(/From tick 201/));
  expect(await upload((await runTrial({ players: 2, ticks: 9 })).run)).toEqual(refused(/player/));
  expect(await upload((await runTrial({ ticks: 9 })).run)).toEqual(refused(/does not reach the finish/));
  expect(await upload(new Uint8Array(99))).toEqual(refused(/replay/));
  expect(await upload(new Uint8Array(MAX_RUN_BYTES + 1))).toEqual(refused(/at most/, 413));
  expect(await (await ask('runs')).json()).toEqual([]);
});

test('an honest run reaches the leaderboard once, is the ghost, and is on disk', async () => {
  const { run, time } = await runTrial();
  const name = "<b>');DROP TABLE runs";
  expect(await upload(run, name)).toEqual({ status: 200, time });
  expect((await upload(run)).status).toBe(409);
  expect(await (await ask('runs')).json()).toEqual([{ name, time }]);
  expect(new Uint8Array(await (await ask('runs/best')).arrayBuffer())).toEqual(run);
  const reopened = new Leaderboard(join(data, 'leaderboard.sqlite'));
  expect(reopened.list()).toEqual([{ name, time }]);
  reopened.close();
});

test('a judge is busy while its queue is full, and gives up when the time is', async () => {
  const judge = new Judge(COURSE, { queue: 1, seconds: 0 });
  const ruling = judge.rule(new Uint8Array(1));
  expect(judge.isBusy).toBe(true);
  expect(await ruling).toEqual({ reason: 'The run could not be verified within 0 s.' });
  expect(judge.isBusy).toBe(false);
  await judge.close();
});
