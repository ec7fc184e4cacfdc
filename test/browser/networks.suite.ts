import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, onTestFinished, test } from 'vitest';
import { site, visit } from './shared-tab.js';
import { ROOT } from './site.js';

/** Gives the address of a server that is no game's. */
async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

describe('networks', () => {
  test('a join gives up on a port that stays silent', async () => {
    await visit.join(await serve(() => {}));
    await visit.page.waitForSelector('#message.failed');
    expect(await visit.message()).toMatch(/no seat within .* 10\./);
  });

  test('a refusal is shown with its reason', async () => {
    const address = await serve(({ method, headers }, response) => {
      response.writeHead(method === 'OPTIONS' ? 204 : 403, {
        'access-control-allow-origin': headers.origin,
        'access-control-allow-credentials': 'true',
        'access-control-allow-headers': 'content-type',
        'content-type': 'application/json',
      });
      response.end(JSON.stringify({ code: 403, error: 'Members only.' }));
    });
    await visit.join(address);
    await visit.page.waitForSelector('#message.failed');
    expect(await visit.message()).toBe(`Could not join ${address}. Members only.`);
  });

  test('two clients agree under the latency, jitter and loss that are set', async () => {
    await visit.page.click('#split');
    await visit.enter('split');
    await visit.set('Network', 'latency_ms', 120);
    await visit.set('Network', 'jitter_ms', 30);
    await visit.set('Network', 'loss', 0.1);
    await visit.runUntil(() => visit.isOn('deck'), 300);
    await visit.page.keyboard.press('1');
    await visit.walkOnto('turntable');
    await visit.run(120);
    expect(Number(await visit.row('confirmed tick'))).toBeGreaterThan(120);
    expect(await visit.row('confirmed hash')).toMatch(/^[0-9a-f]{16}$/);
    expect(await visit.row('confirmed hash', 1)).toBe(await visit.row('confirmed hash'));
    expect(await visit.row('other client')).toBe('agrees');
    expect(Number.parseInt(await visit.row('round trip'), 10)).toBeGreaterThan(200);
    expect(Number.parseInt(await visit.row('rolled back', 0), 10)).toBeGreaterThan(0);
    const [view, panel] = await Promise.all(['#view', '#panel'].map((part) => visit.page.locator(part).boundingBox()));
    expect(view.x + view.width).toBeLessThanOrEqual(panel.x);
    expect(await visit.findClashes()).toEqual([]);
  });

  test('it joins the example server, and says when that has gone', async () => {
    const options = ['--port', '0', '--replays', join(site.folder, 'replays')];
    const server = spawn(process.execPath, ['--import', 'tsx', 'examples/server/main.ts', ...options], {
      cwd: ROOT,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const exited = once(server, 'exit');
    onTestFinished(() => void server.kill('SIGKILL'));
    let address = '';
    for await (const line of createInterface(server.stdout)) {
      address = line.match(/ws:\/\/127\.0\.0\.1:\d+/)?.[0] ?? '';
      if (address) break;
    }
    expect(address, 'the address that the server printed').not.toBe('');
    await visit.join(address);
    await visit.enter('online');

    await visit.keepPaceUntil(async () => (await visit.row('ground')).startsWith('body'));
    const [, start] = await visit.vector('position');
    await visit.page.keyboard.down('w');
    await visit.keepPaceUntil(async () => (await visit.vector('position'))[1] > start + 1);
    await visit.page.keyboard.up('w');
    const tick = Number(await visit.row('tick'));
    await visit.keepPaceUntil(async () => Number(await visit.row('confirmed tick')) > tick);
    expect([await visit.row('status'), await visit.row('players')]).toEqual(['playing', '1']);

    await visit.page.keyboard.press('r');
    await visit.keepPaceUntil(async () => (await visit.vector('position'))[1] === start);

    // Frozen, it closes no socket.
    server.kill('SIGSTOP');
    await visit.keepPaceUntil(async () => (await visit.row('status')) === 'host silent');
    expect(await visit.alert()).not.toBe('');
    server.kill('SIGCONT');
    await visit.keepPaceUntil(async () => (await visit.row('status')) === 'playing');

    server.kill();
    await exited;
    await visit.keepPaceUntil(() => visit.hasFailed());
    await visit.join(address);
    await visit.page.waitForSelector(`#message.failed:has-text("Could not join ${address}")`);
  });
});
