import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Judge } from '../../examples/race/server/judge.js';
import { Leaderboard } from '../../examples/race/server/leaderboard.js';
import { MAX_RUN_BYTES } from '../../examples/race/server/runs.js';
import { serve } from '../../examples/race/server/serve.js';
import { COURSE, makeSprint, runTrial } from '../race/runs.js';
import { Program } from './processes.js';

const data = mkdtempSync(join(tmpdir(), 'surefoot-race-'));
let server: Awaited<ReturnType<typeof serve>>;
// A run takes a while to make, in which the server could close a connection that was kept open.
const headers = { connection: 'close' };
const ask = (path: string, request?: RequestInit) =>
  fetch(`http://127.0.0.1:${server.port}/${path}`, { headers, ...request });

const runMain = (port: number) =>
  new Program(process.execPath, [
    '--import',
    'tsx',
    'examples/race/server/main.ts',
    `--port=${port}`,
    `--data=${data}`,
  ]);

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
  const elsewhere = await runTrial({ courseFile: await makeSprint(), ticks: 9 });
  expect(await upload(elsewhere.run)).toEqual(refused(/version/));
  expect(await upload(new Uint8Array(99))).toEqual(refused(/replay/));
  expect(await upload(new Uint8Array(MAX_RUN_BYTES + 1))).toEqual(refused(/at most/, 413));
  expect(await (await ask('runs')).json()).toEqual([]);
});

test('an honest run reaches the leaderboard once, is the ghost, and is there for the next server', async () => {
  const { run, time } = await runTrial();
  const name = "<b>');DROP TABLE runs";
  expect(await upload(run, name)).toEqual({ status: 200, time, place: 1 });
  expect((await upload(run)).status).toBe(409);
  expect(await (await ask('runs')).json()).toEqual([{ name, time }]);
  expect(new Uint8Array(await (await ask('runs/best')).arrayBuffer())).toEqual(run);
  const next = runMain(0);
  const [url] = await next.says(/http:\S+/);
  expect(await (await fetch(`${url}/runs`)).json()).toEqual([{ name, time }]);
  expect(await next.stop('SIGINT')).toBe(0);
});

test('a server whose port is taken says so, and ends', async () => {
  const second = runMain(server.port);
  expect(await second.exit).toBe(2);
  expect(second.output).toMatch(/did not start.*EADDRINUSE/);
});

test('a leaderboard keeps the ten best of its own version, and the earlier of equal times is ahead', () => {
  const [board, other] = ['a', 'b'].map((version) => new Leaderboard(join(data, 'places.sqlite'), version));
  for (let time = 12; time > 0; time--) board.add({ name: 'Ann', time }, Buffer.of(time));
  expect(board.list().map(({ time }) => time)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  expect([0, 1, 9, 10].map((time) => board.findPlace(time))).toEqual([1, 2, 10, undefined]);
  expect([board.getBestRun(), other.getBestRun()]).toEqual([Buffer.of(1), undefined]);
  for (const each of [board, other]) each.close();
});

test('a judge is busy while its queue is full, and gives up when the time is', async () => {
  const judge = new Judge(COURSE, { queue: 1, seconds: 0 });
  const ruling = judge.rule(new Uint8Array(1));
  expect(judge.isBusy).toBe(true);
  expect(await ruling).toEqual({ reason: 'The run could not be verified within 0 s.' });
  expect(judge.isBusy).toBe(false);
  await judge.close();
});
