import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { browser, site } from './shared-tab.js';
import { PLAYGROUND } from './site.js';
import { Visit } from './visit.js';

test('the development server draws the course, and opens a mesh', async () => {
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
  expect(new Set(await other.picture()).size).toBeGreaterThan(200);
  // Had Vite missed a dependency of the readers, it would reload the page now.
  await other.drop({ 'floor.obj': 'v -9 0 -9\nv -9 0 9\nv 9 0 0\nf 1 2 3\n' });
  await other.run(15);
  expect(await other.row('ground')).toBe('mesh');
  expect(other.faults).toEqual([]);
});
