import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../../support/expect.js';
import { block, deck, floor, moving, pairs, ramp, range, ride, standingAt, wallAt } from '../../../support/fixtures.js';
import { HEAD_HEIGHT, jumpHeight, STANDING, standingOnSlope, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { radians } from '../../../support/vectors.js';

/** The kinds of deck that are solid or a single sheet. */
const KINDS = ['box', 'hull', 'compound', 'cylinder', 'heightfield'] as const;
const shelf = (height: number, kind: (typeof KINDS)[number] = 'box') => ({
  ...deck(kind, 3, [0, 0, height]),
  one_way: true,
});

test.each(pairs(KINDS, [3, 30, -3]))('W8 a %s going up at %d m/s carries its rider', async (kind, speed) => {
  const { scene, rider } = await ride({ ...shelf(0, kind), motion: moving([0, 0, speed]) });
  scene.step(30, (tick) => expectPosition(rider, [0, 0, STANDING + speed * tick * TICK], tick));
  expect(scene.events).toEqual([]);
});

test.each(KINDS)('W8 a jump from below passes through a %s and lands on top', async (kind) => {
  const [jump_speed, height] = [12, 3];
  const { scene, rider } = await ride(floor(), standingAt(0, 0, { jump_speed }));
  const above = scene.add_body(shelf(height, kind));
  rider.jump();
  scene.step(80, (tick) => {
    const arc = jumpHeight(tick, jump_speed);
    expectPosition(rider, [0, 0, STANDING + (tick > 40 ? Math.max(arc, height) : arc)], tick);
  });
  expect(scene.events).toMatchObject([{ type: 'jumped' }, { type: 'left_ground' }, { type: 'landed', body: above.id }]);
});

test.each([0.82, 1.5, 2.5])('a jump that does not clear one %d m up falls back through it', async (height) => {
  const { scene, rider } = await ride(floor());
  scene.add_body(shelf(height));
  rider.jump();
  scene.step(40, (tick) => expectPosition(rider, [0, 0, STANDING + jumpHeight(tick)], tick));
});

test.each(KINDS)('a fall at full speed stops on a %s', async (kind) => {
  const { scene, rider } = await ride(shelf(0, kind), { position: [0.3, 0.2, 10] });
  rider.set_velocity([0, 0, -300]);
  scene.step(5);
  expectPosition(rider, [0.3, 0.2, STANDING], 5);
});

test.each([3, 60])('one that rises at %d m/s through a floor picks up a character', async (speed) => {
  const { scene, rider } = await ride(floor());
  scene.add_body({ ...shelf(-0.52), motion: moving([0, 0, speed]) });
  scene.step(30, (tick) => expectPosition(rider, [0, 0, STANDING + Math.max(0, speed * tick * TICK - 0.52)], tick));
});

describe('from the side', () => {
  test('a character walks through', async () => {
    const { scene, rider } = await ride(floor());
    scene.add_body({ ...wallAt(1), one_way: true });
    rider.set_move(1, 0);
    scene.step(60, (tick) => expectPosition(rider, [WALK_SPEED * tick * TICK, 0, STANDING], tick));
    expect(scene.events).toEqual([]);
  });

  test('a moving one pushes nobody', async () => {
    const { scene, rider } = await ride(floor());
    scene.add_body({ ...wallAt(1), one_way: true, motion: moving([-4, 0, 0]) });
    scene.step(60, (tick) => expectPosition(rider, [0, 0, STANDING], tick));
  });

  test.each([
    [30, true],
    [60, false],
  ])('a ramp of %d° is ground: %s', async (degrees, isGround) => {
    const slope = radians(degrees);
    const { scene, rider } = await ride(floor(), standingAt(-1, 0));
    scene.add_body({ ...ramp('hull', slope, 9), one_way: true });
    rider.set_move(1, 0);
    expect(scene.step(60)).toEqual([]);
    expectPosition(rider, [3, 0, isGround ? 3 * Math.tan(slope) + standingOnSlope(slope) : STANDING], 60);
  });

  test('a character walks over the seam between two', async () => {
    const { scene, rider } = await ride(shelf(0));
    scene.add_body({ ...deck('heightfield', 3, [6, 0, 0]), one_way: true });
    rider.set_move(1, 0);
    scene.step(90, (tick) => expectPosition(rider, [WALK_SPEED * tick * TICK, 0, STANDING], tick));
  });
});

describe('drop_through', () => {
  test.each(KINDS)('lets go of a %s in the next step, and the next one down catches', async (kind) => {
    const { scene, platform, rider } = await ride(shelf(0, kind));
    const below = scene.add_body(shelf(-1, kind));
    scene.step();
    rider.drop_through();
    expect(scene.step()).toMatchObject([{ type: 'left_ground', body: platform.id }]);
    expect(scene.step(40)).toMatchObject([{ type: 'landed', body: below.id }]);
    expectPosition(rider, [0, 0, STANDING - 1], 42);
  });

  test('drops one storey of a single body, and a jump gets back up', async () => {
    const children = [0, -0.7].map((height) => block('box', [-3, -3, height - 0.1], [3, 3, height]));
    const { scene, rider } = await ride({ shape: { type: 'compound', children }, one_way: true });
    rider.drop_through();
    scene.step(30);
    expectPosition(rider, [0, 0, STANDING - 0.7], 30);
    rider.jump();
    scene.step(40);
    expectPosition(rider, [0, 0, STANDING], 70);
  });

  test.each([3, -3])('works on one that goes up at %d m/s', async (speed) => {
    const { scene, rider } = await ride({ ...shelf(0), motion: moving([0, 0, speed]) });
    scene.step(5);
    rider.drop_through();
    expect(scene.step(40).map((event) => event.type)).toEqual(['left_ground']);
    expect(rider.get_position().z).toBeLessThan(speed * 45 * TICK - STANDING);
  });

  test.each(range(4))('opens no coyote time and uses up a jump: pressed %d steps after', async (delay) => {
    const { scene, rider } = await ride(shelf(0));
    rider.drop_through();
    scene.step(delay);
    rider.jump();
    scene.step(20);
    expect(scene.events.map((event) => event.type)).toEqual(['left_ground']);
  });

  test('does nothing on solid ground, and is not kept for later', async () => {
    const { scene, rider } = await ride(deck('box', 1));
    scene.add_body({ ...deck('box', 3, [4, 0, 0]), one_way: true });
    rider.drop_through();
    rider.set_move(1, 0);
    expect(scene.step(60)).toEqual([]);
    expectPosition(rider, [WALK_SPEED, 0, STANDING], 60);
  });
});

describe('never crushes', () => {
  test.each(['stop', 'kill'] as const)('sinking onto a head, with response %s', async (response) => {
    const { scene, rider } = await ride(floor());
    const ceiling = scene.add_body({ ...shelf(3), motion: moving([0, 0, -4]), crush: { response } });
    expect(scene.step(60)).toEqual([]);
    expectNear(ceiling.get_position().z, 3 - 0.1 - 4);
    expectPosition(rider, [0, 0, STANDING], 60);
  });

  test.each(['stop', 'kill'] as const)('lifting a rider into a roof, with response %s', async (response) => {
    const { scene, platform, rider } = await ride({ ...shelf(0), motion: moving([0, 0, 2]), crush: { response } });
    scene.add_body(block('box', [-3, -3, HEAD_HEIGHT + 0.51], [3, 3, 9]));
    scene.add_body(deck('box', 3, [0, 0, -1]));
    scene.step(90, () => expect(platform.is_held()).toBe(false));
    expect(scene.events.map((event) => event.type)).toEqual(['left_ground', 'landed']);
    expectPosition(rider, [0, 0, STANDING - 1], 90);
  });
});

test('configure makes a roof one-way, and solid again', async () => {
  const { scene, rider } = await ride(floor());
  const roof = scene.add_body(block('box', [-3, -3, HEAD_HEIGHT + 0.2], [3, 3, 4]));
  for (const one_way of [true, false]) {
    scene.configureBody(roof, { one_way });
    rider.jump();
    scene.step(3);
    expectNear(rider.get_position().z - STANDING, one_way ? jumpHeight(3) : 0.2);
    scene.step(40);
    expectGrounded(rider, 43);
  }
});

test.each([1, 3])('a rider drops through a deck that sinks at %d m/s and hands on none of it', async (speed) => {
  const { scene, rider } = await ride({ ...shelf(0), motion: moving([0, 0, -speed]), transfer: { downward: 0 } });
  scene.step(5);
  rider.drop_through();
  expect(scene.step(60).map((event) => event.type)).toEqual(['left_ground']);
});

test('one that is placed a little into a one-way deck stands on it', async () => {
  const { scene, rider } = await ride(shelf(0), { position: [0, 0, STANDING - 0.002] });
  scene.step(30);
  expectPosition(rider, [0, 0, STANDING], 30);
});
