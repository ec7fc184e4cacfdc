import { expect, test } from 'vitest';
import { expectNear, expectPosition } from '../../../support/expect.js';
import { blockingAt, deck, floor, moving, ride, standingAt, wallAt } from '../../../support/fixtures.js';
import { HEALTH, jumpHeight, STANDING, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { PRESS } from '../../../support/press.js';
import { positionOf } from '../../../support/readings.js';
import { addScaled, heading, ZERO } from '../../../support/vectors.js';

test('health is 100 by default, and the option, configure and set_health change it', async () => {
  const { scene, rider } = await ride(floor());
  const strong = scene.add_character(standingAt(3, 0, { health: 250 }));
  expect([rider.get_health(), strong.get_health()]).toEqual([HEALTH, 250]);
  rider.set_health(12.5);
  strong.configure({ health: 40 });
  expect(scene.step()).toEqual([]);
  rider.configure({ walk_speed: 1 });
  expect([rider.get_health(), strong.get_health(), rider.is_alive()]).toEqual([12.5, 40, true]);
});

test('set_health(0) kills at once, with one event that names no body, and nothing but revive undoes it', async () => {
  const { scene, rider } = await ride(floor());
  scene.step();
  rider.set_health(0);
  expect([rider.is_alive(), rider.get_health()]).toEqual([false, 0]);
  rider.set_health(50);
  rider.configure({ health: 70 });
  scene.step(3, () => rider.set_health(0));
  expect(scene.eventsOf('killed')).toEqual([{ type: 'killed', tick: 2, character: rider.id }]);
  expect([rider.is_alive(), rider.get_health()]).toEqual([false, 0]);
  rider.revive([1, 2, STANDING]);
  expect([rider.is_alive(), rider.get_health()]).toEqual([true, 70]);
  expectPosition(rider, [1, 2, STANDING], 4);
});

test.each([0, 10])('one that dies %d steps into a jump stays there, whatever it is told', async (flown) => {
  const { scene, rider } = await ride({ ...deck('box', 9), motion: moving([3, 0, 0]) });
  rider.jump();
  scene.step(flown);
  const place = positionOf(rider);
  rider.set_health(0);
  rider.set_move(1, 0);
  rider.jump();
  rider.add_velocity([5, 0, 5]);
  scene.step(30, (tick) => expectPosition(rider, place, tick));
  expectNear(rider.get_velocity(), ZERO, 0);
  expect([rider.is_grounded(), rider.get_contacts()]).toEqual([false, []]);
});

test('the dead stay with their frame', async () => {
  const disc = { ...deck('box', 9), motion: moving([0, 0, 2], [0, 0, 1]) };
  const { scene, platform, rider } = await ride(disc, standingAt(3, 0));
  rider.set_reference_frame(platform);
  rider.set_health(0);
  scene.step(60, (tick) =>
    expectPosition(rider, addScaled([0, 0, STANDING + 2 * tick * TICK], heading(tick * TICK), 3), tick),
  );
});

test('the dead stop no body and no character, and enter no trigger', async () => {
  const { scene, rider } = await ride(floor(), blockingAt(0, 0));
  rider.set_health(0);
  scene.step();
  const walker = scene.add_character(blockingAt(-1, 0, { mask: 1 }));
  const press = scene.add_body({ ...PRESS, layers: 2, motion: moving([0, 0, -2]) });
  scene.add_body({ ...wallAt(1), layers: 2, trigger: true, motion: moving([-2, 0, 0]) });
  walker.set_move(1, 0);
  expect(scene.step(60)).toEqual([]);
  expectPosition(walker, [WALK_SPEED - 1, 0, STANDING], 60);
  expectPosition(rider, [0, 0, STANDING], 60);
  expectNear(press.get_position().z, PRESS.position[2] - 2);
});

test('a revived character starts at rest, with no jump or knock left over, and moves as before', async () => {
  const { scene, rider } = await ride(floor());
  rider.add_velocity([9, 0, 9]);
  scene.step(5);
  rider.set_health(0);
  scene.step(20, () => rider.jump());
  rider.revive([5, 0, STANDING]);
  scene.step(10, (tick) => expectPosition(rider, [5, 0, STANDING], tick));
  rider.jump();
  scene.step(40, (tick) => expectPosition(rider, [5, 0, STANDING + jumpHeight(tick)], tick));
});
