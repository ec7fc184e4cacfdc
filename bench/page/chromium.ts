// PhysX's bindings start only in a page, so Surefoot is timed beside them there.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Browser } from 'playwright-core';
import { ROOT } from '../../scripts/root.js';
import { launchChromium } from '../../test/browser/chromium.js';
import { MeasurementFailure } from '../failure.js';
import type { Report } from '../figures.js';
import { levelOf, type MeshSettings } from '../mesh.js';
import type { Order } from './entry.js';

/** Nothing listens there: every request is answered from this process. */
const ORIGIN = 'http://127.0.0.1';
/** With these, a page's clock counts microseconds. */
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const PHYSX = 'physx-js-webidl';

async function bundle(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('./entry.ts', import.meta.url))],
    // Without the project's paths, `surefoot` is what has been built.
    tsconfigRaw: {},
    alias: { [PHYSX]: `/${PHYSX}.mjs` },
    external: [`/${PHYSX}.mjs`],
    bundle: true,
    format: 'esm',
    write: false,
  });
  return outputFiles[0].text;
}

export class Chromium {
  private readonly browser: Browser;
  private readonly script: string;

  private constructor(browser: Browser, script: string) {
    this.browser = browser;
    this.script = script;
  }

  static async open(): Promise<Chromium> {
    const script = await bundle();
    return new Chromium(await launchChromium(), script);
  }

  get version(): string {
    return this.browser.version();
  }

  /** Each measurement has a page of its own, and so a process. */
  async measure(name: string, settings: MeshSettings): Promise<Report> {
    const mesh = await levelOf(settings);
    const order: Order = {
      name,
      settings,
      level: mesh && { vertices: [...mesh.vertices], indices: [...mesh.indices] },
    };
    const page = await this.browser.newPage();
    try {
      await page.route(`${ORIGIN}/`, (route) => route.fulfill({ contentType: 'text/html', headers: ISOLATION }));
      await page.route(`${ORIGIN}/entry.js`, (route) =>
        route.fulfill({ contentType: 'text/javascript', body: this.script }),
      );
      for (const file of [`${PHYSX}.mjs`, `${PHYSX}.wasm`])
        await page.route(`${ORIGIN}/${file}`, (route) =>
          route.fulfill({ path: `${ROOT}node_modules/${PHYSX}/${file}` }),
        );
      await page.goto(ORIGIN);
      return await page.evaluate(`import('/entry.js').then(({ measure }) => measure(${JSON.stringify(order)}))`);
    } catch (error) {
      throw new MeasurementFailure((error as Error).message);
    } finally {
      await page.close();
    }
  }

  close(): Promise<void> {
    return this.browser.close();
  }
}
