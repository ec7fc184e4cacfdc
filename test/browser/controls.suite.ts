import { describe, expect, onTestFinished, test } from 'vitest';
import { visit, WALK_SPEED } from './shared-tab.js';

/** Radians for a pixel. */
const MOUSE_SPEED = 0.0028;
const BUTTONS = { a: 0, b: 1, rightBumper: 5 };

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
    await visit.runUntil(() => visit.isOn('deck'), 60);
    await visit.hold('c', 2);
    expect((await visit.vector('position'))[1]).toBeCloseTo(y - 0.4);
  });

  test('a tap between two ticks still jumps', async () => {
    await visit.page.keyboard.press('Space');
    await visit.run(0.25);
    await visit.run(2.75);
    expect(await visit.row('ground')).toBe('air');
  });

  test('a drag turns the camera, forward turns with it, and a click takes the mouse', async () => {
    const { page } = visit;
    const waitForLock = (isLocked: boolean): Promise<unknown> =>
      page.waitForFunction((wanted) => (document.pointerLockElement !== null) === wanted, isLocked, { polling: 20 });
    onTestFinished(async () => {
      await page.evaluate(() => document.exitPointerLock());
      await waitForLock(false);
    });
    const heading = async (): Promise<number> => {
      await visit.hold('w', 15);
      const [x, , z] = await visit.vector('world velocity');
      return Math.atan2(x, -z);
    };
    await page.mouse.move(400, 300);
    expect(await heading()).toBeCloseTo(0, 2);
    await page.mouse.down();
    await page.mouse.move(500, 300);
    expect(await heading()).toBeCloseTo(100 * MOUSE_SPEED, 2);

    await page.mouse.up();
    await waitForLock(true);
    const before = await heading();
    // A headless browser has no raw motion to give a locked pointer.
    await page.dispatchEvent('#view', 'pointermove', { movementX: -50 });
    expect(await heading()).toBeCloseTo(before - 50 * MOUSE_SPEED, 2);
  });

  test('a gamepad walks, looks, jumps, crouches and changes station', async () => {
    const hold = (axes: number[], button?: number): Promise<void> =>
      visit.page.evaluate(
        (pad) => {
          navigator.getGamepads = () => [null, pad as unknown as Gamepad];
        },
        { connected: true, axes, buttons: Array.from({ length: 16 }, (_, index) => ({ pressed: index === button })) },
      );
    onTestFinished(() => hold([0, 0, 0, 0]));
    await hold([0.1, -0.1, 0.1, 0]);
    await visit.run(15);
    expect(await visit.vector('world velocity')).toEqual([0, 0, 0]);
    await hold([0, -0.575, 0, 0]);
    await visit.run(15);
    expect(await visit.vector('world velocity')).toEqual([0, 0, -WALK_SPEED / 2]);
    await hold([0, -1, 1, 0], BUTTONS.a);
    await visit.run(15);
    expect((await visit.vector('world velocity'))[0]).toBeGreaterThan(1);
    expect(await visit.row('ground')).toBe('air');
    await hold([0, 0, 0, 0], BUTTONS.rightBumper);
    await visit.run(2);
    await hold([0, 0, 0, 0], BUTTONS.b);
    await visit.run(2);
    expect(await visit.vector('position')).toEqual([-8, 0.6, 7.5]);
  });

  test('each part of the debug drawing changes the picture, and not the world', async () => {
    await visit.hold('d', 15);
    const hash = await visit.row('hash');
    await visit.page.getByRole('button', { name: 'Debug drawing' }).click();
    const plain = await visit.picture();
    for (const part of ['shapes', 'contacts', 'velocities']) {
      await visit.page.getByLabel(part).check();
      expect(await visit.picture(), part).not.toEqual(plain);
      await visit.page.getByLabel(part).uncheck();
      expect(await visit.picture(), part).toEqual(plain);
    }
    expect(await visit.row('hash')).toBe(hash);
  });
});
