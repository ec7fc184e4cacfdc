import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { build } from 'vite';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { serve } from '../../examples/race/server/serve.js';
import { COURSE } from '../race/runs.js';
import { launchChromium } from './chromium.js';
import { ROOT } from './site.js';

const NAME = '<img src=x>';
const folder = mkdtempSync(join(tmpdir(), 'surefoot-race-'));
const faults: string[] = [];
let browser: Browser;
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

async function open(device: BrowserContextOptions, url = `http://127.0.0.1:${server.port}/`): Promise<Page> {
  const page = await browser.newPage(device);
  page.setDefaultTimeout(0);
  page.on('pageerror', (error) => faults.push(error.message));
  await page.addInitScript(takeOverFrames);
  await page.goto(url);
  return page;
}

const enter = (page: Page, screen: string) => page.waitForSelector(`[data-screen="${screen}"]`, { state: 'attached' });
const drive = (page: Page, selector: string, most: number) =>
  page.evaluate(([until, frames]) => pilot.driveUntil(until, frames), [selector, most]);
const getPlaces = (page: Page) => page.evaluate(() => pilot.getPlaces());

async function run(page: Page, quarterSeconds: number): Promise<void> {
  for (let frame = 0; frame < quarterSeconds; frame++) await page.evaluate(() => pilot.frame(250, false));
}

/** Set RACE_PICTURES to a folder to get screenshots. */
async function picture(page: Page, name: string): Promise<void> {
  if (!process.env.RACE_PICTURES) return;
  await page.evaluate(() => {
    window.isDrawing = true;
    window.runFrame(0);
    window.isDrawing = false;
  });
  await page.screenshot({ path: join(process.env.RACE_PICTURES, `${name}.png`) });
}

beforeAll(async () => {
  const site = join(folder, 'site');
  const src = join(ROOT, 'test/browser/race-pilot.ts');
  const handler = () => [{ tag: 'script', attrs: { type: 'module', src }, injectTo: 'body' }];
  const plugins = [{ name: 'pilot', transformIndexHtml: { order: 'pre', handler } }];
  await build({ root: join(ROOT, 'examples/race'), logLevel: 'error', plugins, build: { outDir: site } });
  server = await serve({
    port: 0,
    host: '127.0.0.1',
    data: folder,
    site,
    courseFile: COURSE,
    limits: { queue: 1, seconds: 3600 },
  });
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
  expect(await page.textContent('#message')).toBe(`The server has verified your ${time}.`);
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
  const page = await open({ viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true });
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
  await touch('.touch-stick');
  await run(page, 2);
  await touch('.touch-stick', '.touch-buttons :text("Jump")');
  await run(page, 1);
  const [{ y, z }] = await getPlaces(page);
  expect(z).toBeLessThan(-4);
  expect(y).toBeGreaterThan(1.8);
  await touch();
  await picture(page, 'phone');
  await page.setViewportSize({ width: 960, height: 540 });
  await page.evaluate(() => document.body.classList.remove('touch'));
  await picture(page, 'desktop');
});

test('a shared link puts two players and a spectator in one race', async () => {
  const small = { viewport: { width: 390, height: 400 } };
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
  pages.push(await open(small, first.url()), await open(small, first.url()));
  const [, second, third] = pages;
  // The first frame compiles shaders, which is best done before a server waits for the page.
  for (const page of pages) await run(page, 1);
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
  for (const page of [first, second]) await page.keyboard.press('r');
  await second.keyboard.down('w');
  await keepPaceUntil(() => allSee((places) => places.filter(({ z }) => z < -2).length === 1));
});
