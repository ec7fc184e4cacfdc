import { describe, expect, test } from 'vitest';
import { visit, WALK_SPEED } from './shared-tab.js';

const TURNTABLE = { x: -8, z: 1, spin: 0.8 };
const PRESS_SPACING = 7;

function closeTo(...parts: number[]): unknown[] {
  return parts.map((part) => expect.closeTo(part, 1));
}

describe('stations', () => {
  test('it rides the turntable, whose spin follows the panel', async () => {
    const polar = async (): Promise<[number, number]> => {
      const [x, , z] = await visit.vector('position');
      return [Math.hypot(x - TURNTABLE.x, z - TURNTABLE.z), Math.atan2(x - TURNTABLE.x, z - TURNTABLE.z)];
    };
    await visit.page.keyboard.press('1');
    await visit.walkOnto('turntable');
    const [radius, angle] = await polar();
    await visit.run(60);
    expect(await polar()).toEqual(closeTo(radius, angle + TURNTABLE.spin));
    expect(await visit.vector('relative velocity')).toEqual([0, 0, 0]);
    expect(Math.hypot(...(await visit.vector('world velocity')))).toBeCloseTo(radius * TURNTABLE.spin, 1);

    await visit.set('Turntable', 'spin', -2);
    await visit.run(30);
    expect(await polar()).toEqual(closeTo(radius, angle + TURNTABLE.spin - 1));
  });

  test('a slider shows round numbers, and one button resets the settings', async () => {
    await visit.goTo('Turntable');
    const spin = visit.field('Turntable', 'spin');
    await visit.set('Turntable', 'spin', 0.7);
    await spin.press('ArrowUp');
    expect(await spin.inputValue()).toBe('0.8');
    await visit.set('Turntable', 'spin', 0);
    await visit.page.getByRole('button', { name: 'Reset all settings' }).click();
    expect(await spin.inputValue()).toBe('0.8');
    await visit.walkOnto('turntable');
    expect(Math.hypot(...(await visit.vector('world velocity')))).toBeGreaterThan(2);
  });

  test('the hint and the panel follow a walk to a station, and the keys go on past the ninth', async () => {
    await visit.hold('a', 75);
    expect(await visit.page.textContent('#hint')).toContain('Jump off the rim');
    expect(await visit.field('Turntable', 'spin').isVisible()).toBe(true);
    await visit.page.keyboard.press('9');
    await visit.page.keyboard.press(']');
    await visit.run(2);
    expect(await visit.page.textContent('#stations [aria-pressed="true"]')).toBe('Knocks');
    expect(await visit.findClashes()).toEqual([]);
  });

  test('a station is seen from the same angle, wherever the view was turned', async () => {
    await visit.goTo('Air jumps');
    const before = await visit.picture();
    // The sky in the corner, where nothing moves.
    const corner = (picture: number[]): number[] => picture.slice(0, 20);
    await visit.page.dispatchEvent('#view', 'pointermove', { movementX: 90, movementY: 300, buttons: 1 });
    expect(corner(await visit.picture())).not.toEqual(corner(before));
    await visit.goTo('Air jumps');
    expect(corner(await visit.picture())).toEqual(corner(before));
  });

  test('the warning of the killing press says so, and ends with the escape', async () => {
    await visit.goTo('Presses');
    await visit.set('Presses', 'warning_ticks', 180);
    await visit.hold('d', 70);
    await visit.run(198 - Number(await visit.row('tick')));
    await visit.hold('w', 60);
    await visit.runUntil(async () => (await visit.alert()).startsWith('Warning: the kill press kills in'), 30);
    await visit.hold('s', 45);
    expect(await visit.alert()).toBe('');
  });

  test('ice slips under it, and the conveyor carries it', async () => {
    await visit.goTo('Loose ice');
    await visit.walkOnto('ice');
    const [[slip], [carried]] = [await visit.vector('relative velocity'), await visit.vector('world velocity')];
    expect(carried / (carried - slip)).toBeCloseTo(0.3, 1);
    await visit.goTo('Conveyor');
    await visit.walkOnto('conveyor');
    expect(await visit.vector('world velocity')).toEqual([0, 0, -3]);
  });

  test('the lift takes it to the tower', async () => {
    await visit.goTo('Lift');
    await visit.walkOnto('lift');
    await visit.run(90);
    await visit.walkOnto('tower');
    expect((await visit.vector('position'))[1]).toBeCloseTo(7.3);
  });

  test('the lift launches it when the panel says so, and the keys are still its own', async () => {
    await visit.goTo('Lift');
    const exit = visit.page.getByLabel('exit');
    await exit.focus();
    await exit.selectOption('launch');
    await visit.walkOnto('lift');
    await visit.runUntil(async () => (await visit.vector('position'))[1] > 9, 120);
    expect((await visit.vector('world velocity'))[0]).toBeCloseTo(-9, 0);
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
