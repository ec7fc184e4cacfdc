// Which body answers for a pinch, when there are several, and when there is no pinch at all.
import type { BodyOptions, Crush, CrushResponse } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectNear, expectPosition } from '../../../support/expect.js';
import {
  BLOCK_KINDS,
  block,
  deck,
  floor,
  moving,
  pairs,
  range,
  ride,
  standingAt,
  wallAt,
} from '../../../support/fixtures.js';
import { HEAD_HEIGHT, HEALTH, STANDING, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { PINCH_TICK, PRESS, underPress } from '../../../support/press.js';
import { RADIUS, WARNING_TICKS } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { type Vec, ZERO } from '../../../support/vectors.js';

const AT_ONCE: Crush = { response: 'kill', warning_ticks: 0 };

describe('mixed responses', () => {
  /** The left wall touches the character, and the right one is `room` away. */
  async function between(left: Crush, leftSpeed: number, right: Crush, rightSpeed: number, room: number, ids = [2, 3]) {
    const { scene, rider } = await ride(floor());
    const walls = [
      scene.add_body({ ...wallAt(-1 - RADIUS), id: ids[0], motion: moving([leftSpeed, 0, 0]), crush: left }),
      scene.add_body({ ...wallAt(RADIUS + room), id: ids[1], motion: moving([-rightSpeed, 0, 0]), crush: right }),
    ];
    return { scene, rider, walls };
  }
  const ORDERS = [
    [2, 3],
    [3, 2],
  ];

  test.each(pairs(['kill', 'report'] as const, ORDERS))(
    'a hold comes before a %s, which waits until the room is gone; ids %j',
    async (response, ids) => {
      const { scene, rider, walls } = await between({ response, warning_ticks: 0 }, 0.6, {}, 30, 0.305, ids);
      scene.step(30, (tick) => {
        expectPosition(rider, [0.01 * tick, 0, STANDING], tick);
        expect(walls.map((wall) => wall.is_held())).toEqual([false, true]);
      });
      scene.step();
      expect(scene.eventsOf(response === 'kill' ? 'killed' : 'overlap')).toMatchObject([{ tick: 31, body: ids[0] }]);
    },
  );

  test.each(ORDERS)('each damage body keeps its own count; ids %d and %d', async (...ids) => {
    const hurting = (damage: number, interval_ticks: number, warning_ticks: number): Crush => ({
      response: 'damage',
      damage,
      interval_ticks,
      warning_ticks,
    });
    const { scene, rider } = await between(hurting(1, 10, 0), 1, hurting(7, 25, 5), 1, 0.005, ids);
    scene.step(40);
    const ticks = ids.map((id) => scene.eventsOf('damage').flatMap((event) => (event.body === id ? [event.tick] : [])));
    expect(ticks).toEqual([
      [1, 11, 21, 31],
      [6, 31],
    ]);
    expect(rider.get_health()).toBe(HEALTH - 4 - 14);
  });

  test('one wall yields while the other stops', async () => {
    const { scene, walls } = await between({ response: 'yield' }, 2, {}, 1, 0.005);
    scene.step(11);
    expectNear(walls[0].get_position().x, -0.5 - RADIUS - 2 * 10 * TICK);
    expectNear(walls[1].get_position().x, 0.505 + RADIUS - 10 * TICK);
  });

  test('two kill bodies kill once', async () => {
    const { scene } = await between(AT_ONCE, 1, AT_ONCE, 1, 0.005);
    scene.step(10);
    expect(scene.ticksOf('killed')).toEqual([1]);
  });

  test('a kill body that holds for one character spares the others', async () => {
    const { scene, rider } = await underPress({ response: 'kill' });
    scene.step(PINCH_TICK - 1);
    const late = scene.add_character(standingAt(0.5, 0));
    scene.step(WARNING_TICKS + 5);
    expect(scene.eventsOf('killed')).toMatchObject(
      [rider, late].map(({ id }) => ({ tick: PINCH_TICK + WARNING_TICKS, character: id })),
    );
  });

  test.each<CrushResponse>(['stop', 'damage', 'kill'])(
    'a hold ahead makes a %s wall behind answer',
    async (response) => {
      const { scene, rider } = await ride(floor(), standingAt(0, 0));
      const second = scene.add_character(standingAt(-1.805, 0));
      scene.add_body(wallAt(RADIUS + 0.11));
      scene.add_body({ ...wallAt(-1 - RADIUS), motion: moving([1, 0, 0]) });
      const follower = { ...wallAt(-2.805 - RADIUS), motion: moving([1, 0, 0]), crush: { response } };
      const { id } = scene.add_body(follower);
      expect(scene.step(7).filter((event) => event.type === 'crush')).toMatchObject([
        { tick: 7, character: rider.id },
        { tick: 7, character: second.id, body: id },
      ]);
      scene.step(WARNING_TICKS + 1);
      const left = { stop: HEALTH, damage: HEALTH - 10, kill: 0 }[response as string];
      expect([rider.get_health(), second.get_health()]).toEqual([HEALTH, left]);
    },
  );
});

describe('only a body that closes the gap answers', () => {
  test.each<[string, Partial<BodyOptions>]>([
    ['is static', {}],
    ['is at rest', { motion: { type: 'driven' } }],
    ['slides past', { motion: moving([0.2, 0, 0]) }],
    ['spins', { motion: moving(ZERO, [0, 0, 2]) }],
    ['is a belt', { surface_velocity: [0.2, 0, 0] }],
    ['sinks more slowly', { motion: moving([0, 0, -0.2]) }],
  ])('not a deadly floor that %s', async (_, settings) => {
    const { scene, platform, rider } = await ride({ ...floor(), ...settings, crush: AT_ONCE });
    const press = scene.add_body({ ...PRESS, motion: moving([0, 0, -1]) });
    scene.step(70, () => expect(platform.is_held()).toBe(false));
    expect(new Set(scene.events.map((event) => `${event.type} ${event.body}`))).toEqual(new Set([`crush ${press.id}`]));
    expect(rider.is_alive()).toBe(true);
  });
});

describe.each(BLOCK_KINDS)('no crush comes from a deadly %s', (kind) => {
  const deadly = (low: Vec, high: Vec, linear: Vec) => ({
    ...block(kind, low, high),
    motion: moving(linear),
    crush: AT_ONCE,
  });

  test('that slides along the other side of an exact fit', async () => {
    const { scene, rider } = await ride(floor());
    scene.add_body(wallAt(RADIUS, kind));
    scene.add_body(deadly([-2, -9, 0], [-RADIUS, 9, 4], [0, 3, -0.5]));
    rider.set_move(-0.6, 0.8);
    expect(scene.step(40)).toEqual([]);
    expectPosition(rider, [0, 0.8 * WALK_SPEED * 40 * TICK, STANDING], 40);
  });

  test.each([0, 0.002])('that passes %d m over a head', async (headroom) => {
    const { scene, rider } = await ride(floor());
    scene.add_body(deadly([-3, -1, HEAD_HEIGHT + headroom], [-1, 1, 4], [5, 0, 0]));
    expect(scene.step(60)).toEqual([]);
    expectPosition(rider, [0, 0, STANDING], 60);
  });

  test('that carries a rider through a tunnel of tiles with no headroom', async () => {
    const { scene, rider } = await ride({ ...deck(kind, 2), motion: moving([5, 0, 0]), crush: AT_ONCE });
    for (const x of range(4)) scene.add_body(block(kind, [x + 1, -1, HEAD_HEIGHT], [x + 2, 1, 4]));
    expect(scene.step(60)).toEqual([]);
    expectPosition(rider, [5, 0, STANDING], 60);
  });

  test('that lifts a rider who presses into the seams of a shaft', async () => {
    const { scene, rider } = await ride({ ...deck(kind, 1), motion: moving([0, 0, 4]), crush: AT_ONCE });
    for (const z of range(7)) scene.add_body(block(kind, [RADIUS, -2, z], [2, 2, z + 1]));
    rider.set_move(1, 0);
    expect(scene.step(60)).toEqual([]);
    expectPosition(rider, [0, 0, STANDING + 4], 60);
  });

  test('that pushes a character over the seams of a floor, under a low roof', async () => {
    const scene = await createScene();
    for (const x of range(5)) scene.add_body(block(kind, [x - 1, -2, -1], [x, 2, 0]));
    scene.add_body(block(kind, [-9, -2, HEAD_HEIGHT + 0.002], [9, 2, 4]));
    scene.add_body(deadly([-1, -2, 0], [-RADIUS, 2, 2], [3, 0, 0]));
    const pushed = scene.add_character(standingAt(0, 0));
    expect(scene.step(60)).toEqual([]);
    expectPosition(pushed, [3, 0, STANDING], 60);
  });

  test('that goes down as fast as the floor, with a character jumping into it', async () => {
    const { scene, rider } = await ride({ ...deck(kind, 2), motion: moving([0, 0, -6]) });
    scene.add_body(deadly([-2, -2, HEAD_HEIGHT + 0.1], [2, 2, 4], [0, 0, -6]));
    scene.step(40, () => rider.jump());
    expect([scene.ticksOf('crush'), rider.is_alive()]).toEqual([[], true]);
    expect(scene.ticksOf('landed').length).toBeGreaterThan(1);
  });
});
