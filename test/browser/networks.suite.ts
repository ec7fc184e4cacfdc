import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, onTestFinished, test } from 'vitest';
import { site, visit } from './shared-tab.js';
import { ROOT } from './site.js';

describe('networks', () => {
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

    server.kill();
    await exited;
    await visit.keepPaceUntil(() => visit.hasFailed());
    await visit.join(address);
    await visit.page.waitForSelector(`#message.failed:has-text("Could not join ${address}")`);
  });
});
