import { describe, expect, test } from 'vitest';
import { visit, WALK_SPEED } from './shared-tab.js';

async function expectKeysToWalkAndJump(): Promise<void> {
  await visit.hold('s', 15);
  expect(await visit.vector('world velocity')).toEqual([0, 0, WALK_SPEED]);
  await visit.hold('Space', 5);
  expect(await visit.row('ground')).toBe('air');
}

describe('the keyboard', () => {
  test('is not kept by a list that was only looked at, nor by a number box', async () => {
    await visit.goTo('Lift');
    const exit = visit.page.getByLabel('exit');
    await exit.selectOption('launch');
    await exit.focus();
    await expectKeysToWalkAndJump();
    expect(await exit.inputValue()).toBe('launch');

    await visit.goTo('Lift');
    await visit.field('Lift', 'transfer').fill('');
    await visit.page.keyboard.type('0.5');
    await expectKeysToWalkAndJump();
    expect(await visit.field('Lift', 'transfer').inputValue()).toBe('0.5');
  });

  test('types an address, and is not kept by the dialog once that has closed', async () => {
    await visit.page.click('#online');
    await visit.page.fill('#address', '');
    await visit.page.keyboard.type('ws://d 1');
    expect(await visit.page.inputValue('#address')).toBe('ws://d 1');
    await visit.page.keyboard.press('Escape');
    await visit.hold('Space', 5);
    expect([await visit.row('ground'), await visit.page.isVisible('#join')]).toEqual(['air', false]);
  });

  test('presses a button that was reached with Tab, and then jumps', async () => {
    await visit.goTo('Conveyor');
    await visit.page.keyboard.press('Tab');
    await visit.page.keyboard.press('Space');
    await visit.run(2);
    expect(await visit.vector('position')).toEqual([20, 1, 3.5]);
    await visit.hold('Space', 5);
    expect(await visit.row('ground')).toBe('air');
  });
});
