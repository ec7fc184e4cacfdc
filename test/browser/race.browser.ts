import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { build } from 'vite';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { serve } from '../../examples/race/server/serve.js';
import { COURSE, makeSprint } from '../race/runs.js';
import { launchChromium } from './chromium.js';
import { ROOT } from './site.js';

const NAME = '<img src=x>';
const folder = mkdtempSync(join(tmpdir(), 'surefoot-race-'));
const site = join(folder, 'site');
/** Set it to a folder to get screenshots. */
const { RACE_PICTURES } = process.env;
const faults: string[] = [];
let browser: Browser;
let courseFile: Uint8Array;
let server: Awaited<ReturnType<typeof serve>>;

/** Runs in the page. Drawing in software is slow, so it is done only for a picture. */
function takeOverFrames(): void {
  const waiting = [];
  let now = 0;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.runFrame = (milliseconds) => {
    now += milliseconds;
    for (const callback of waiting.splice(0)) callback(now);
  };
  const calls = WebGL2RenderingContext.prototype;
  for (const name of ['drawElements', 'clear']) {
    const call = calls[name];
    calls[name] = function (...given) {
      if (window.isDrawing) call.apply(this, given);
    };
  }
}

/** Colyseus has one server at a time in a process. */
async function serveCourse(file: Uint8Array): Promise<void> {
  await server?.close();
  courseFile = file;
  const limits = { queue: 1, seconds: 3600 };
  server = await serve({ port: 0, host: '127.0.0.1', data: folder, site, courseFile, limits });
}

async function open(device: BrowserContextOptions, { hash = '', isDrawn = false } = {}): Promise<Page> {
  const page = await browser.newPage(device);
  page.setDefaultTimeout(0);
  page.on('pageerror', (error) => faults.push(error.message));
  await page.addInitScript(takeOverFrames);
  await page.route('**/*.glb', (route) => route.fulfill({ body: Buffer.from(courseFile) }));
  await page.goto(`http://127.0.0.1:${server.port}/${hash}`);
  // The first frame prepares the sky. Where nothing is looked at, three.js is told that it cannot draw, and saves the work.
  if (isDrawn || RACE_PICTURES) await draw(page);
  else await page.dispatchEvent('#view', 'webglcontextlost');
  return page;
}

const enter = (page: Page, screen: string) => page.waitForSelector(`[data-screen="${screen}"]`, { state: 'attached' });
const drive = (page: Page, selector: string, most: number) =>
  page.evaluate(([until, frames]) => pilot.driveUntil(until, frames), [selector, most]);
const getPlaces = (page: Page) => page.evaluate(() => pilot.getPlaces());

async function run(page: Page, quarterSeconds: number): Promise<void> {
  for (let frame = 0; frame < quarterSeconds; frame++) await page.evaluate(() => pilot.frame(250, false));
}

/** Draws a frame, and gives the red, green and blue at each of some heights on its middle line, as shares from the top. */
function draw(page: Page, heights: number[] = []): Promise<number[][]> {
  return page.evaluate((shares) => {
    window.isDrawing = true;
    window.runFrame(0);
    window.isDrawing = false;
    const pen = new OffscreenCanvas(101, 100).getContext('2d');
    pen.drawImage(document.querySelector('canvas'), 0, 0, 101, 100);
    return shares.map((share) => [...pen.getImageData(50, 100 * share, 1, 1).data.subarray(0, 3)]);
  }, heights);
}

async function picture(page: Page, name: string): Promise<void> {
  if (!RACE_PICTURES) return;
  await draw(page);
  await page.screenshot({ path: join(RACE_PICTURES, `${name}.png`) });
}

beforeAll(async () => {
  const src = join(ROOT, 'test/browser/race-pilot.ts');
  const handler = () => [{ tag: 'script', attrs: { type: 'module', src }, injectTo: 'body' }];
  const plugins = [{ name: 'pilot', transformIndexHtml: { order: 'pre', handler } }];
  await build({ root: join(ROOT, 'examples/race'), logLevel: 'error', plugins, build: { outDir: site } });
  await serveCourse(COURSE);
  browser = await launchChromium();
});

afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  expect(faults.splice(0)).toEqual([]);
});

afterAll(async () => {
  await browser?.close();
  await server?.close();
  rmSync(folder, { recursive: true });
});

test('a time trial is played to the finish, is verified, and comes back as a ghost', async () => {
  const page = await open({ viewport: { width: 960, height: 540 } });
  await page.fill('#name', NAME);
  await page.dispatchEvent('#trial', 'click');
  await enter(page, 'trial');
  await drive(page, '#results', 760);
  await picture(page, 'ship');
  expect(await drive(page, '#results', 4000)).toBe(true);
  const time = await page.textContent('#clock');
  await expect.poll(() => page.textContent('#message'), { timeout: 280_000 }).not.toMatch(/^Verifying/);
  expect(await page.textContent('#message')).toBe(`Your ${time} is verified, and takes place 1 on the leaderboard.`);
  await picture(page, 'results');
  await page.dispatchEvent('#watch', 'click');
  await enter(page, 'replay');
  await run(page, 16);
  expect((await getPlaces(page))[0].z).toBeLessThan(-4);
  await page.dispatchEvent('#again', 'click');
  await enter(page, 'trial');
  await run(page, 2);
  expect(await page.locator('.name').allTextContents()).toContain('Best run');
  await page.dispatchEvent('#leave', 'click');
  await expect.poll(() => page.textContent('#board'), { timeout: 280_000 }).toBe(NAME + time);
});

test('on a phone, one thumb runs while the other jumps', async () => {
  const page = await open({ viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true }, { isDrawn: true });
  const session = await page.context().newCDPSession(page);
  const touch = async (...selectors: string[]) => {
    const boxes = await Promise.all(selectors.map((selector) => page.locator(selector).boundingBox()));
    const touchPoints = boxes.map(({ x, y, width }, id) => ({ x: x + width / 2, y: y + 8, id }));
    await session.send('Input.dispatchTouchEvent', { type: boxes.length ? 'touchStart' : 'touchEnd', touchPoints });
  };
  await picture(page, 'menu');
  await page.tap('#bots');
  await enter(page, 'bots');
  await run(page, 14);
  expect(await getPlaces(page)).toHaveLength(8);
  // The sky is blue, the player's own figure orange, and the floor green.
  const strongest = (await draw(page, [0.02, 0.6, 0.95])).map((colour) => colour.indexOf(Math.max(...colour)));
  expect(strongest).toEqual([2, 0, 1]);
  await touch('.touch-stick');
  await run(page, 2);
  await touch('.touch-stick', '.touch-buttons :text("Jump")');
  await run(page, 1);
  const [{ y, z }] = await getPlaces(page);
  expect(z).toBeLessThan(-4);
  expect(y).toBeGreaterThan(1.8);
  await touch();
  await picture(page, 'phone');
});

test('two players and a spectator share a link, finish, save the replay and meet again', async () => {
  await serveCourse(await makeSprint());
  const small = { viewport: { width: 390, height: 720 } };
  const pages = [await open(small)];
  const keepPaceUntil = async (holds: () => Promise<boolean>) => {
    for (let last = performance.now(); !(await holds()); ) {
      await new Promise((resolve) => setTimeout(resolve, 50));
      const elapsed = performance.now() - last;
      last += elapsed;
      for (const page of pages) await page.evaluate((time) => pilot.frame(time, false), elapsed);
      for (const page of pages) expect(await page.textContent('#message')).toBe('');
    }
  };
  const [first] = pages;
  await first.evaluate(() => (location.hash = 'party'));
  pages.push(await open(small, { hash: '#party' }), await open(small, { hash: '#party' }));
  const [, second, third] = pages;
  await first.fill('#name', NAME);
  for (const [page, button] of [
    [first, '#online'],
    [second, '#online'],
    [third, '#spectate'],
  ]) {
    await page.dispatchEvent(button, 'click');
    await enter(page, 'online');
  }
  const allSee = async (holds: (places: { z: number }[]) => boolean) =>
    (await Promise.all(pages.map(getPlaces))).every(holds);
  await keepPaceUntil(() => allSee((places) => places.length === 2));
  expect(await first.inputValue('#link')).toBe(second.url());
  expect(await second.textContent('#standings')).toContain(NAME);
  expect(await third.isVisible('#ready')).toBe(false);
  await picture(first, 'lobby');
  for (const page of [first, second]) await page.keyboard.press('r');
  await second.keyboard.down('w');
  await keepPaceUntil(() => allSee((places) => places.filter(({ z }) => z < -2).length === 1));
  await keepPaceUntil(() => second.isVisible('#results'));
  expect(await second.isVisible('#again')).toBe(false);
  await first.keyboard.down('w');
  await keepPaceUntil(async () => (await Promise.all(pages.map((page) => page.isVisible('#again')))).every(Boolean));
  expect(await first.textContent('#result')).toMatch(/place 2 of 2$/);
  expect(await second.textContent('#result')).toMatch(/place 1 of 2$/);
  const standings = await third.textContent('#standings');
  expect(standings).toBe(`Racer${await second.textContent('#clock')}${NAME}${await first.textContent('#clock')}`);
  await picture(first, 'online');

  const [saved] = await Promise.all([third.waitForEvent('download'), third.dispatchEvent('#save', 'click')]);
  await third.dispatchEvent('#leave', 'click');
  await third.setInputFiles('#file', { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Some notes') });
  await third.waitForSelector('#message:text("replay")');
  await third.setInputFiles('#file', await saved.path());
  await enter(third, 'replay');
  expect(await drive(third, '#results', 100_000)).toBe(true);
  expect(await third.textContent('#standings')).toBe(standings);
  pages.pop();

  for (const page of pages) await page.keyboard.press('r');
  for (const page of pages) await page.waitForFunction(() => pilot.getPlaces().length === 0, null, { polling: 20 });
  await keepPaceUntil(() => allSee((places) => places.length === 2 && places.every(({ z }) => z > -1)));
  expect(await first.isVisible('#ready')).toBe(true);

  // With frames and nothing between them, no packet can arrive.
  await first.evaluate(() => {
    for (let frame = 0; frame < 12; frame++) pilot.frame(250, false);
  });
  expect(await first.textContent('#status')).toMatch(/silent/);
});
