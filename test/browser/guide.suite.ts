import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { makeGuideFolder, runCommands } from '../support/guide.js';
import { browser } from './shared-tab.js';

/** The way from the player to the coin in pixels, as the page draws them. */
function findWay(): number[] {
  const pen = document.querySelector('canvas')?.getContext('2d') as CanvasRenderingContext2D;
  const { data } = pen.getImageData(0, 0, 400, 400);
  const pixels = new Uint32Array(data.buffer);
  const [player, coin] = [0xff80_0000, 0xff00_d7ff].map((colour) => {
    const [first, last] = [pixels.indexOf(colour), pixels.lastIndexOf(colour)];
    return [((first % 400) + (last % 400)) / 2, (first + last) / 800];
  });
  return [coin[0] - player[0], coin[1] - player[1]];
}

test('the page of "Make a game" is played with the keys, and Node verifies the score that it shows', async () => {
  const root = makeGuideFolder();
  const built = (path: string): string => fileURLToPath(new URL(`../../dist/${path}`, import.meta.url));
  const server = await createServer({
    root,
    configFile: false,
    cacheDir: join(root, 'cache'),
    logLevel: 'error',
    resolve: { alias: { 'surefoot/net': built('net/index.js'), surefoot: built('index.js') } },
    server: { host: '127.0.0.1', port: 0, watch: null },
  });
  onTestFinished(() => server.close());
  await server.listen();
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const faults: Error[] = [];
  page.on('pageerror', (error) => faults.push(error));
  // Time passes only when the test says so, so that the keys are in time on a busy machine too.
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await page.goto(server.resolvedUrls?.local[0] ?? '');

  const link = page.locator('a');
  await page.keyboard.down('Space');
  while (faults.length === 0 && (await link.textContent()) === '') {
    const [x, y] = await page.evaluate(findWay);
    const keys = { ArrowLeft: x < -8, ArrowRight: x > 8, ArrowUp: y < -8, ArrowDown: y > 8 };
    for (const [key, isDown] of Object.entries(keys)) await page.keyboard[isDown ? 'down' : 'up'](key);
    await page.clock.runFor(100);
  }
  expect(faults).toEqual([]);
  await page.keyboard.up('Space');
  const [download] = await Promise.all([page.waitForEvent('download'), link.click()]);
  await download.saveAs(join(root, download.suggestedFilename()));
  const score = Number(/\d+/.exec((await link.textContent()) ?? ''));
  expect(score).toBeGreaterThan(2);
  expect(await runCommands(root, ['node score.js run.match'])).toBe(`The score is ${score}.\n`);
});
