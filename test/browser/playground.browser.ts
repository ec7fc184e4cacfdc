import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Browser } from 'playwright-core';
import { createServer } from 'vite';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from './chromium.js';
import { PLAYGROUND, ROOT, type Site, serveBuiltSite } from './site.js';
import { Visit } from './visit.js';

/** Of the course. */
const WALK_SPEED = 6;
const TURNTABLE = { x: -8, z: 1, spin: 0.8 };
const PRESS_SPACING = 7;

let browser: Browser;
let site: Site;
let visit: Visit;

beforeAll(async () => {
  browser = await launchChromium();
  site = await serveBuiltSite();
  visit = await Visit.open(browser, site.url);
});

afterAll(async () => {
  await browser?.close();
  await site?.close();
});

// One tab serves all, since compiling shaders in software is most of what a new one costs.
beforeEach(async () => {
  await visit.page.evaluate(() => delete document.body.dataset.mode);
  await visit.page.click('#course');
  await visit.enter('course');
  await visit.run(1);
});

afterEach(() => {
  expect(visit.faults.splice(0)).toEqual([]);
});

function closeTo(...parts: number[]): unknown[] {
  return parts.map((part) => expect.closeTo(part, 1));
}

async function isOn(ground: string): Promise<boolean> {
  return (await visit.row('ground')) === ground;
}

/** Holds a key until the character stands on something, and lets it come to rest. */
async function walkOnto(ground: string, key = 'w'): Promise<void> {
  await visit.page.keyboard.down(key);
  await visit.runUntil(() => isOn(ground), 300);
  await visit.run(8);
  await visit.page.keyboard.up(key);
  await visit.run(10);
}

describe('controls', () => {
  test('the keys walk, jump and crouch', async () => {
    const [x, y, z] = await visit.vector('position');
    await visit.hold('w', 15);
    expect(await visit.vector('world velocity')).toEqual([0, 0, -WALK_SPEED]);
    await visit.hold('d', 15);
    expect(await visit.vector('world velocity')).toEqual([WALK_SPEED, 0, 0]);
    const moved = await visit.vector('position');
    expect(moved[0]).toBeGreaterThan(x + 1);
    expect(moved[2]).toBeLessThan(z - 1);

    await visit.hold('Space', 15);
    expect(await visit.row('ground')).toBe('air');
    expect((await visit.vector('position'))[1]).toBeGreaterThan(y + 1);
    await visit.runUntil(() => isOn('deck'), 60);
    await visit.hold('c', 2);
    expect((await visit.vector('position'))[1]).toBeCloseTo(y - 0.4);
  });

  test('a tap between two ticks still jumps', async () => {
    await visit.page.keyboard.press('Space');
    await visit.run(0.25);
    await visit.run(2.75);
    expect(await visit.row('ground')).toBe('air');
  });

  test('the mouse turns the camera, and forward turns with it', async () => {
    const pixels = 200;
    await visit.page.dispatchEvent('#view', 'pointermove', { movementX: pixels, buttons: 1 });
    await visit.hold('w', 15);
    const [x, , z] = await visit.vector('world velocity');
    expect(Math.atan2(x, -z)).toBeCloseTo(pixels * 0.0028, 2);
  });

  test('a gamepad walks, looks and jumps', async () => {
    const hold = (axes: number[], pressed = false): Promise<void> =>
      visit.page.evaluate(
        (pad) => {
          navigator.getGamepads = () => [null, pad as unknown as Gamepad];
        },
        { connected: true, axes, buttons: [{ pressed }] },
      );
    onTestFinished(() => hold([0, 0, 0, 0]));
    await hold([0.1, -0.1, 0.1, 0]);
    await visit.run(15);
    expect(await visit.vector('world velocity')).toEqual([0, 0, 0]);
    await hold([0, -0.575, 0, 0]);
    await visit.run(15);
    expect(await visit.vector('world velocity')).toEqual([0, 0, -WALK_SPEED / 2]);
    await hold([0, -1, 1, 0], true);
    await visit.run(15);
    expect((await visit.vector('world velocity'))[0]).toBeGreaterThan(1);
    expect(await visit.row('ground')).toBe('air');
  });
});

describe('stations', () => {
  test('it rides the turntable, whose spin follows the panel', async () => {
    const polar = async (): Promise<[number, number]> => {
      const [x, , z] = await visit.vector('position');
      return [Math.hypot(x - TURNTABLE.x, z - TURNTABLE.z), Math.atan2(x - TURNTABLE.x, z - TURNTABLE.z)];
    };
    await visit.page.keyboard.press('1');
    await walkOnto('turntable');
    const [radius, angle] = await polar();
    await visit.run(60);
    expect(await polar()).toEqual(closeTo(radius, angle + TURNTABLE.spin));
    expect(await visit.vector('relative velocity')).toEqual([0, 0, 0]);
    expect(Math.hypot(...(await visit.vector('world velocity')))).toBeCloseTo(radius * TURNTABLE.spin, 1);

    onTestFinished(() => visit.set('Turntable', 'spin', TURNTABLE.spin));
    await visit.set('Turntable', 'spin', -2);
    await visit.run(30);
    expect(await polar()).toEqual(closeTo(radius, angle + TURNTABLE.spin - 1));
  });

  test('ice slips under it, and the conveyor carries it', async () => {
    await visit.goTo('Ice');
    await walkOnto('ice');
    const [[slip], [carried]] = [await visit.vector('relative velocity'), await visit.vector('world velocity')];
    expect(carried / (carried - slip)).toBeCloseTo(0.3, 1);
    await visit.goTo('Conveyor');
    await walkOnto('conveyor');
    expect(await visit.vector('world velocity')).toEqual([0, 0, -3]);
  });

  test('the lift takes it to the tower', async () => {
    await visit.goTo('Lift');
    await walkOnto('lift');
    await visit.run(90);
    await walkOnto('tower');
    expect((await visit.vector('position'))[1]).toBeCloseTo(7.3);
  });

  test.each([
    ['stop', -2, ['Crush']],
    ['yield', -1, ['Crush']],
    ['damage', 0, ['Warning', 'Damage']],
    ['kill', 1, ['Warning', 'Killed']],
    ['report', 2, ['Overlap']],
  ])('the %s press shows what it does', async (_, place, alerts) => {
    await visit.goTo('Presses');
    const ticks = (metres: number): number => (60 * metres) / WALK_SPEED;
    await visit.hold(place < 0 ? 'a' : 'd', ticks(Math.abs(place) * PRESS_SPACING));
    // The presses are up from tick 198 to 288.
    await visit.run(198 - Number(await visit.row('tick')));
    await visit.hold('w', ticks(6));
    for (const alert of alerts) await visit.runUntil(async () => (await visit.alert()).startsWith(alert), 150);
    await visit.page.keyboard.press('Space');
    await visit.run(2);
    expect(Number(await visit.row('health')) < 100).toBe(alerts.includes('Damage'));
  });

  test.each(['ship', 'planet'])('it walks and lands on the %s, which is its frame', async (name) => {
    await visit.goTo(name);
    await visit.hold('d', 15);
    await visit.hold('Space', 15);
    expect(await visit.row('ground')).toBe('air');
    await visit.run(45);
    expect([await visit.row('ground'), await visit.row('frame')]).toEqual([name, name]);
    await visit.page.keyboard.press('r');
    await visit.run(2);
    expect([await visit.row('ground'), await visit.row('frame')]).toEqual(['deck', 'world']);
  });
});

describe('files', () => {
  test('a downloaded replay verifies on the command line, and scrubs when dropped in', async () => {
    await visit.page.click('#record');
    await visit.goTo('Turntable');
    await visit.hold('w', 30);
    const middle = { tick: await visit.row('tick'), hash: await visit.row('hash') };
    await visit.hold('Space', 30);
    const lastHash = await visit.row('hash');
    const [download] = await Promise.all([visit.page.waitForEvent('download'), visit.page.click('#record')]);
    const path = join(site.folder, download.suggestedFilename());
    await download.saveAs(path);

    const verdict = execFileSync(process.execPath, [join(ROOT, 'dist/cli/main.js'), 'verify', path], {
      encoding: 'utf8',
    });
    expect(verdict).toContain('62 ticks');
    expect(verdict).toContain(lastHash);

    await visit.drop({ 'any name': readFileSync(path) });
    await visit.run(75);
    expect([await visit.row('hash'), await visit.page.textContent('#played')]).toEqual([lastHash, '62 / 62']);
    await visit.page.fill('#scrub', '32');
    await visit.run(5);
    expect({ tick: await visit.row('tick'), hash: await visit.row('hash') }).toEqual(middle);
    expect(await visit.row('ground')).toBe('turntable');
  });

  test('it walks on a dropped mesh', async () => {
    await visit.drop({ 'floor.OBJ': 'v -9 3 -9\nv -9 3 9\nv 9 3 9\nv 9 3 -9\nf 1 2 3 4\n' });
    await visit.hold('w', 15);
    expect(await visit.row('ground')).toBe('mesh');
    expect((await visit.vector('position'))[1]).toBeCloseTo(4.2, 1);
    expect(await visit.vector('world velocity')).toEqual([0, 0, -4]);
  });

  test('it walks in a dropped level with Z up, once its mesh comes too', async () => {
    const [level, mesh] = ['yard.json', 'yard.obj'].map((name) => readFileSync(join(ROOT, 'examples/levels', name)));
    await visit.drop({ 'yard.json': level });
    expect(await visit.message()).toContain('Drop yard.obj together with yard.json');
    await visit.drop({ 'yard.obj': mesh, 'yard.json': level });
    await visit.hold('w', 15);
    expect(await visit.row('ground')).toBe('yard');
    expect(await visit.vector('world velocity')).toEqual([0, 4, 0]);
  });

  test.each([
    ['<img src=x onerror=alert(1)>.json', '{ "version": 1, "bodies": [{ "shap": 1 }] }', 'shap'],
    ['<b>cut.replay', 'SFRP', 'cut short'],
  ])('the bad file %s is named as text, and the course goes on', async (name, contents, cause) => {
    await visit.drop({ [name]: contents });
    expect(await visit.message()).toContain(name);
    expect(await visit.message()).toContain(cause);
    expect(await visit.page.locator('#message *').count()).toBe(0);
    await visit.run(3);
    expect([await visit.row('tick'), await visit.row('ground')]).toEqual(['4', 'deck']);
  });
});

describe('networks', () => {
  test('two clients agree under the latency that is set', async () => {
    await visit.page.click('#split');
    await visit.enter('split');
    await visit.set('Network', 'latency_ms', 120);
    await visit.runUntil(() => isOn('deck'), 300);
    await visit.page.keyboard.press('1');
    await walkOnto('turntable');
    await visit.run(120);
    expect(Number(await visit.row('confirmed tick'))).toBeGreaterThan(120);
    expect(await visit.row('confirmed hash')).toMatch(/^[0-9a-f]{16}$/);
    expect(await visit.row('confirmed hash', 1)).toBe(await visit.row('confirmed hash'));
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
    const joinServer = async (): Promise<void> => {
      await visit.page.click('#online');
      await visit.page.fill('#address', address);
      await visit.page.press('#address', 'Enter');
    };
    await joinServer();
    await visit.enter('online');

    // The server keeps real time, so these waits have no bound in ticks.
    await visit.runUntil(async () => (await visit.row('ground')).startsWith('body'), Infinity, 2);
    const [, start] = await visit.vector('position');
    await visit.page.keyboard.down('w');
    await visit.runUntil(async () => (await visit.vector('position'))[1] > start + 1, Infinity, 2);
    await visit.page.keyboard.up('w');
    const tick = Number(await visit.row('tick'));
    await visit.runUntil(async () => Number(await visit.row('confirmed tick')) > tick, Infinity, 2);
    expect([await visit.row('status'), await visit.row('players')]).toEqual(['playing', '1']);

    server.kill();
    await exited;
    await visit.runUntil(() => visit.page.isVisible('#message.failed'), Infinity, 2);
    await joinServer();
    await visit.page.waitForSelector(`#message.failed:has-text("Could not join ${address}")`);
  });
});

test('the development server draws the course', async () => {
  const cacheDir = join(site.folder, 'vite');
  const server = await createServer({
    root: PLAYGROUND,
    cacheDir,
    logLevel: 'error',
    server: { port: 0, watch: null },
  });
  onTestFinished(() => server.close());
  await server.listen();
  const other = await Visit.open(browser, `${server.resolvedUrls?.local[0]}?quality=low`);
  onTestFinished(() => other.page.close());
  const colors = await other.page.evaluate(() => {
    // The picture can only be read in the task that drew it.
    window.runFrame(0);
    const pen = new OffscreenCanvas(64, 36).getContext('2d') as OffscreenCanvasRenderingContext2D;
    pen.drawImage(document.querySelector('canvas') as HTMLCanvasElement, 0, 0, 64, 36);
    return new Set(new Uint32Array(pen.getImageData(0, 0, 64, 36).data.buffer)).size;
  });
  expect(colors).toBeGreaterThan(200);
  expect(other.faults).toEqual([]);
});
