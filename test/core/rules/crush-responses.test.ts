import { describe, expect, test } from 'vitest';
import { expectNear, expectPosition } from '../../support/expect.js';
import { block, floor, moving, pairs, range, ride, standingAt, wallAt } from '../../support/fixtures.js';
import { HEAD_HEIGHT, HEALTH, STANDING, TICK, WALK_SPEED } from '../../support/formulas.js';
import { HEADROOM, PINCH_TICK, SCRIPTED, underPress } from '../../support/press.js';
import { RADIUS, WARNING_TICKS } from '../../support/readings.js';
import { POSITION_TOLERANCE } from '../../support/tolerances.js';

const FREE_TICKS = PINCH_TICK - 1;

describe('yield', () => {
  test.each(pairs(SCRIPTED, [undefined, 5]))(
    'P3 a ceiling on %s motion holds, backs off for %s ticks, and comes again',
    async (type, yield_ticks) => {
      const { scene, rider, sunk } = await underPress({ response: 'yield', yield_ticks }, type);
      const away = yield_ticks ?? 30;
      scene.step(PINCH_TICK);
      scene.step(2 * away, (tick) => expectNear(sunk(), (FREE_TICKS - Math.min(tick, 2 * away - tick)) * TICK));
      scene.step();
      expect(scene.events).toMatchObject(
        [PINCH_TICK, PINCH_TICK + 2 * away + 1].map((tick) => ({ type: 'crush', tick })),
      );
      expect(rider.get_health()).toBe(HEALTH);
    },
  );

  test('a path backs up no further than its start, and goes to its end once there is room', async () => {
    const { scene, rider, sunk } = await underPress({ response: 'yield', yield_ticks: 60 }, 'path');
    scene.step(PINCH_TICK);
    rider.remove();
    scene.step(FREE_TICKS, (tick) => expectNear(sunk(), (FREE_TICKS - tick) * TICK));
    scene.step(220, () => expect(sunk()).toBeGreaterThanOrEqual(-POSITION_TOLERANCE));
    expectNear(sunk(), 3);
  });

  test('it holds if it would crush someone on the way back', async () => {
    const { scene, press, sunk } = await underPress({ response: 'yield' });
    scene.step(PINCH_TICK);
    const top = press.get_position().z + 0.25;
    const above = scene.add_character({ position: [0, 0, top + STANDING] });
    scene.add_body(block('box', [-1, -1, top + HEAD_HEIGHT + 0.11], [1, 1, 9]));
    expect(scene.step(7)).toMatchObject([{ type: 'crush', tick: PINCH_TICK + 7, character: above.id }]);
    expectNear(sunk(), (FREE_TICKS - 6) * TICK);
  });

  test('a door swings back the way that it came', async () => {
    const { scene } = await ride(floor(), standingAt(2, 1));
    scene.add_body(block('box', [-5, 1 + RADIUS, 0], [5, 3, 4]));
    scene.add_body(block('box', [2 + RADIUS, 0.9, 0], [3, 3, 4]));
    scene.add_body(block('box', [1, 0.9, 0], [2 - RADIUS, 3, 4]));
    const hinged = { ...block('box', [0, -0.05, 0], [4, 0.05, 4]), center_of_mass: [-2, 0, 0] };
    const door = scene.add_body({ ...hinged, motion: moving([0, 0, 0], [0, 0, 0.5]), crush: { response: 'yield' } });
    const angle = () => 2 * Math.asin(door.get_rotation().z);
    scene.step(45);
    const [pinch] = scene.ticksOf('crush');
    expectNear(angle(), 0.5 * (pinch - 1 - (45 - pinch)) * TICK);
  });
});

describe('damage', () => {
  test.each(SCRIPTED)('P3 a ceiling on %s motion holds, and takes 10 points every 30 ticks', async (type) => {
    const { scene, rider, press, sunk } = await underPress({ response: 'damage' }, type);
    scene.step(PINCH_TICK + 70);
    const hit = { type: 'damage', character: rider.id, body: press.id, amount: 10 };
    expect(scene.eventsOf('damage')).toEqual(
      range(3).map((index) => ({ ...hit, tick: PINCH_TICK + 30 * index, health: HEALTH - 10 * (index + 1) })),
    );
    expect([press.is_held(), rider.get_health(), scene.ticksOf('crush_warning').length]).toEqual([true, 70, 1]);
    expectNear(sunk(), FREE_TICKS * TICK);
  });

  test('P3 at no health the character is killed, and the ceiling goes on', async () => {
    const { scene, rider, press, sunk } = await underPress({ response: 'damage', damage: 37.5, interval_ticks: 4 });
    scene.step(PINCH_TICK + 9);
    expect(scene.eventsOf('damage').map((event) => event.health)).toEqual([62.5, 25, 0]);
    expect(scene.eventsOf('killed')).toEqual([
      { type: 'killed', tick: PINCH_TICK + 8, character: rider.id, body: press.id },
    ]);
    expect([rider.is_alive(), rider.get_health()]).toEqual([false, 0]);
    const before = sunk();
    expect(scene.step(30)).toEqual([]);
    expectNear(sunk(), before + 0.5);
  });

  test('it stops when the character walks out', async () => {
    const { scene, rider } = await underPress({ response: 'damage' });
    scene.step(PINCH_TICK + 1);
    rider.set_move(1, 0);
    scene.step(90);
    expect(rider.get_health()).toBe(HEALTH - 10);
  });

  test('a pinch that comes and goes hurts no more often than the interval', async () => {
    const { scene, run } = await underPress({ response: 'damage', warning_ticks: 0 }, 'driven');
    run(FREE_TICKS);
    for (const _ of range(30)) for (const speed of [1, 0]) run(1, speed);
    expect(scene.ticksOf('damage')).toEqual([PINCH_TICK, PINCH_TICK + 30]);
  });
});

describe('kill', () => {
  test.each(SCRIPTED)('P3 a ceiling on %s motion kills on contact, and never pauses', async (type) => {
    const { scene, ground, rider, press, sunk } = await underPress({ response: 'kill' }, type);
    scene.step(60, (tick) => {
      expectNear(sunk(), tick * TICK);
      expect([press.is_held(), rider.is_alive()]).toEqual([false, tick < PINCH_TICK]);
    });
    const named = { tick: PINCH_TICK, character: rider.id, body: press.id };
    expect(scene.eventsOf('crush')).toEqual([{ type: 'crush', ...named, bodies: [ground.id, press.id] }]);
    expect(scene.eventsOf('killed')).toEqual([{ type: 'killed', ...named }]);
    expectPosition(rider, [0, 0, STANDING], 60);
  });

  test('a lift kills the rider under a beam, and takes the others on', async () => {
    const { scene, rider } = await ride({ ...floor(9), motion: moving([0, 0, 1]), crush: { response: 'kill' } });
    const other = scene.add_character(standingAt(4, 0));
    scene.add_body(block('box', [-1, -1, HEAD_HEIGHT + HEADROOM], [1, 1, 4]));
    scene.step(60, (tick) => expectPosition(other, [4, 0, STANDING + tick * TICK], tick));
    expect(scene.eventsOf('killed')).toMatchObject([{ tick: PINCH_TICK, character: rider.id }]);
  });

  test('a revived character gets a warning of its own', async () => {
    const { scene, rider, press } = await underPress({ response: 'kill' });
    scene.step(PINCH_TICK);
    press.teleport([0, 0, HEAD_HEIGHT + 0.26]);
    rider.revive([0, 0, STANDING]);
    scene.step(WARNING_TICKS + 5);
    expect(scene.ticksOf('crush_warning')).toHaveLength(2);
    expect(scene.ticksOf('killed')).toEqual([PINCH_TICK, PINCH_TICK + 1 + WARNING_TICKS]);
  });
});

describe('report', () => {
  test.each([...SCRIPTED, 'driven'] as const)('a ceiling on %s motion goes on, and gives the depth', async (type) => {
    const { scene, rider, press, sunk, run } = await underPress({ response: 'report' }, type);
    run(55);
    expectNear(sunk(), 55 * TICK);
    expectPosition(rider, [0, 0, STANDING], 55);
    expect(scene.ticksOf('overlap')).toEqual(range(55 - FREE_TICKS).map((index) => PINCH_TICK + index));
    for (const { tick, body, depth } of scene.eventsOf('overlap')) {
      expect(body).toBe(press.id);
      expectNear(depth, tick * TICK - HEADROOM);
    }
    expect(rider.get_health()).toBe(HEALTH);
  });

  test.each([2, 60])('a wall at %d m/s pushes while there is room, and then passes through', async (speed) => {
    const { scene, rider } = await ride(floor());
    scene.add_body(wallAt(1));
    const wall = scene.add_body({ ...wallAt(-2), motion: moving([speed, 0, 0]), crush: { response: 'report' } });
    scene.step(120, (tick) => expectNear(wall.get_position().x, -1.5 + speed * tick * TICK));
    expect(scene.ticksOf('overlap').length).toBeGreaterThan(0);
    expect(rider.get_position().x).toBeLessThan(1);
    expect(scene.step()).toEqual([]);
  });

  test('a character under it walks out, and the events end', async () => {
    const { rider, run } = await underPress({ response: 'report' }, 'driven');
    run(45);
    rider.set_move(1, 0);
    run(30, 0);
    expect(rider.get_position().x).toBeGreaterThan(1 + RADIUS);
    expect(run(1, 0)).toEqual([]);
  });

  async function pinnedToWall() {
    const { scene, rider } = await ride(floor());
    const fixed = scene.add_body(wallAt(RADIUS));
    const wall = scene.add_body({ ...wallAt(-1 - RADIUS), motion: moving([1, 0, 0]), crush: { response: 'report' } });
    scene.step(12);
    wall.set_velocity([0, 0, 0]);
    return { scene, rider, fixed, wall };
  }

  test('a character inside it walks along it, but no deeper', async () => {
    const { scene, rider } = await pinnedToWall();
    rider.set_move(-0.6, 0.8);
    scene.step(15);
    expectPosition(rider, [0, 0.8 * WALK_SPEED * 15 * TICK, STANDING], 15);
  });

  test('a character inside it is eased out when there is room, and gains no speed', async () => {
    const { scene, rider, fixed } = await pinnedToWall();
    fixed.remove();
    scene.step(30);
    expect(scene.step()).toEqual([]);
    expectPosition(rider, [12 * TICK, 0, STANDING], 43);
    expectNear(rider.get_velocity(), [0, 0, 0]);
  });
});

test('configure changes the response in the middle of a hold, and harm still waits for its warning', async () => {
  const { scene, press } = await underPress({});
  scene.step(60);
  scene.configureBody(press, { crush: { response: 'kill' } });
  scene.step(40);
  expect([scene.ticksOf('crush_warning'), scene.ticksOf('killed')]).toEqual([[61], [61 + WARNING_TICKS]]);
});

test('an amount of damage with no response does not silently disarm a press', async () => {
  const { press } = await underPress({ response: 'damage' });
  expect(() => press.configure({ crush: { damage: 25 } })).toThrow(/response/);
});
