import type { CDPSession } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { browser, site, WALK_SPEED } from './shared-tab.js';
import { Visit } from './visit.js';

const PORTRAIT = { width: 390, height: 720 };
/** Radians for a pixel. */
const FINGER_SPEED = 0.007;

type Point = { x: number; y: number };

describe('on a phone', () => {
  let phone: Visit;
  let session: CDPSession;

  /** The fingers that are now down, as the browser's own touch screen would give them. */
  const touch = (type: 'touchStart' | 'touchMove' | 'touchEnd', ...fingers: Point[]): Promise<unknown> =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints: fingers.map((finger, id) => ({ ...finger, id })) });

  async function middleOf(selector: string): Promise<Point> {
    const { x, y, width, height } = await phone.page.locator(selector).boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  }

  beforeAll(async () => {
    phone = await Visit.open(browser, site.url, { viewport: PORTRAIT, hasTouch: true, isMobile: true });
    session = await phone.page.context().newCDPSession(phone.page);
  });

  afterAll(async () => {
    await phone.page.close();
    expect(phone.faults).toEqual([]);
  });

  test('one thumb walks while the other jumps, and a drag turns the view', async () => {
    const stick = await middleOf('.touch-stick');
    const pushed = { x: stick.x, y: stick.y - 60 };
    await touch('touchStart', pushed);
    await phone.run(15);
    expect(await phone.vector('world velocity')).toEqual([0, 0, -WALK_SPEED]);
    await touch('touchStart', pushed, await middleOf('.touch-buttons :text("Jump")'));
    await phone.run(5);
    expect([await phone.row('ground'), (await phone.vector('world velocity'))[2]]).toEqual(['air', -WALK_SPEED]);
    await touch('touchEnd');
    await phone.page.tap('.touch-buttons :text("Respawn")');
    await phone.run(15);
    expect(await phone.vector('position')).toEqual([0, 1, 10]);

    await touch('touchStart', { x: 150, y: 400 });
    await touch('touchMove', { x: 250, y: 400 });
    await touch('touchEnd');
    await touch('touchStart', pushed);
    await phone.run(15);
    await touch('touchEnd');
    const [x, , z] = await phone.vector('world velocity');
    expect(Math.atan2(x, -z)).toBeCloseTo(100 * FINGER_SPEED, 2);
    expect(await phone.page.evaluate(() => document.pointerLockElement)).toBe(null);
  });

  test.each(['course', 'split'])('in the %s, no card covers another or leaves the screen', async (mode) => {
    await phone.page.tap(`#${mode}`);
    await phone.enter(mode);
    await phone.run(45);
    for (const viewport of [PORTRAIT, { width: 720, height: 390 }]) {
      await phone.page.setViewportSize(viewport);
      expect(await phone.findClashes()).toEqual([]);
      for (const sheet of ['#settings', '#figures']) {
        await phone.page.tap(sheet);
        expect(await phone.page.isVisible(sheet === '#settings' ? '#panel' : 'dl')).toBe(true);
        expect(await phone.findClashes(), `${sheet} at ${viewport.width}`).toEqual([]);
      }
      await phone.page.tap('#figures');
    }
  });
});
