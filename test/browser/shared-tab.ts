import type { Browser } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { launchChromium } from './chromium.js';
import { type Site, serveBuiltSite } from './site.js';
import { Visit } from './visit.js';

/** Metres a second, on the course. */
export const WALK_SPEED = 6;

export let browser: Browser;
export let site: Site;
/** At the start of a new course in each test. */
export let visit: Visit;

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
  await visit.page.getByRole('button', { name: 'Reset all settings' }).click();
  await visit.run(1);
});

afterEach(() => {
  expect(visit.faults.splice(0)).toEqual([]);
});
