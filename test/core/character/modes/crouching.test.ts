import { expect, test } from 'vitest';
import { expectNear, expectPosition } from '../../../support/expect.js';
import { BLOCK_KINDS, block, blockingAt, deck, floor, moving, ride, standingAt } from '../../../support/fixtures.js';
import { HEAD_HEIGHT, jumpHeight, STANDING, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { about } from '../../../support/poses.js';
import { HEADROOM, underPress } from '../../../support/press.js';
import { CROUCH_HALF_HEIGHT, RADIUS } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { X } from '../../../support/vectors.js';

/** Metres from the floor to the centre. */
const CROUCHING = RADIUS + CROUCH_HALF_HEIGHT;
const CROUCH_SPEED = 2;

test.each([
  [{}, CROUCHING, CROUCH_SPEED],
  [{ crouch_half_height: 0, crouch_speed: 1 }, RADIUS, 1],
  [{ crouch_half_height: 2 }, STANDING, CROUCH_SPEED],
])('with %j it keeps its soles down and its centre %d up, at %d m/s', async (settings, height, speed) => {
  const { scene, rider } = await ride({ ...deck('box', 9), motion: moving([0, 3, 0]) }, standingAt(0, 0, settings));
  rider.set_move(1, 0);
  rider.set_crouch(true);
  scene.step(30, (tick) => expectPosition(rider, [speed * tick * TICK, 3 * tick * TICK, height], tick));
  expect(rider.is_crouching()).toBe(true);
  rider.set_crouch(false);
  scene.step(30);
  expectPosition(rider, [(speed + WALK_SPEED) / 2, 3, STANDING], 60);
  expect([rider.is_crouching(), scene.events]).toEqual([false, []]);
});

test.each(BLOCK_KINDS)('it fits under a low %s, and stands up by itself on the other side', async (kind) => {
  const { scene, rider } = await ride(floor());
  scene.add_body(block(kind, [1, -3, 2 * CROUCHING + 0.05], [2, 3, 4]));
  rider.set_move(1, 0);
  scene.step(20);
  expectPosition(rider, [1 - RADIUS, 0, STANDING], 20);
  rider.set_crouch(true);
  scene.step(20);
  rider.set_crouch(false);
  // The centre is clear of the roof by a radius after 54 ticks of crawling.
  scene.step(33, (tick) => expectPosition(rider, [0.6 + CROUCH_SPEED * (20 + tick) * TICK, 0, CROUCHING], tick));
  scene.step(3);
  expect([rider.is_crouching(), scene.events]).toEqual([false, []]);
});

test.each([
  [0, false],
  [-0.005, true],
])('with %d m of headroom to spare it stays down: %s', async (spare, isDown) => {
  const { scene, rider } = await ride(floor());
  rider.set_crouch(true);
  scene.step();
  scene.add_body(block('box', [-1, -1, HEAD_HEIGHT + spare], [1, 1, 4]));
  rider.set_crouch(false);
  scene.step(2);
  expect(rider.is_crouching()).toBe(isDown);
});

test('a thin sheet at chest height stops it standing, but a one-way shelf or a trigger does not', async () => {
  for (const settings of [{}, { one_way: true }, { trigger: true }, { layers: 0 }]) {
    const { scene, rider } = await ride(floor());
    rider.set_crouch(true);
    scene.step();
    scene.add_body({ ...deck('heightfield', 2, [0, 0, 1.45]), ...settings });
    rider.set_crouch(false);
    scene.step(2);
    expect(rider.is_crouching()).toBe(Object.keys(settings).length === 0);
  }
});

test('it does not stand up into another character', async () => {
  const { scene, rider } = await ride(floor(), blockingAt(0, 0));
  rider.set_crouch(true);
  scene.step();
  const above = scene.add_character({ position: [0, 0, 3], gravity: 0 });
  rider.set_crouch(false);
  expect([scene.step(5), rider.is_crouching()]).toEqual([[], true]);
  above.remove();
  scene.step();
  expect(rider.is_crouching()).toBe(false);
});

test('crouching and standing in the air leave the arc of the feet alone', async () => {
  const { scene, rider } = await ride(floor());
  rider.set_crouch(true);
  rider.jump();
  scene.step(40, (tick) => {
    expectNear(rider.get_position().z, (rider.is_crouching() ? CROUCHING : STANDING) + jumpHeight(tick));
    rider.set_crouch(tick % 10 < 5);
  });
});

test('crouching under a press buys the difference in height', async () => {
  const { scene, rider, sunk } = await underPress({});
  scene.step(50);
  rider.set_crouch(true);
  scene.step(80);
  expectNear(sunk(), HEADROOM + 2 * (STANDING - CROUCHING), TICK);
});

test("in a frame it shrinks along the frame's up", async () => {
  const scene = await createScene();
  const ship = scene.add_body({ shape: { type: 'box', half_extents: [3, 3, 1] }, rotation: about(X, Math.PI) });
  const sailor = scene.add_character();
  sailor.set_reference_frame(ship, true);
  sailor.teleport([0, 0, -1 - STANDING]);
  sailor.set_crouch(true);
  expect(scene.step(5)).toEqual([]);
  expectPosition(sailor, [0, 0, -1 - CROUCHING], 5);
});

test('it is drawn with its soles on the floor all through the tick in which it crouches', async () => {
  const { scene, rider } = await ride(floor());
  scene.step();
  rider.set_crouch(true);
  scene.step();
  for (const alpha of [0, 0.5, 1]) expect(rider.get_render_pose(alpha).position.z).toBeCloseTo(CROUCHING, 6);
});
