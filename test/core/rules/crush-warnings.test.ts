import type { BodyOptions } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectNear } from '../../support/expect.js';
import { block, floor, moving, pairs, pathBy, range, ride, standingAt, wallAt } from '../../support/fixtures.js';
import { HEAD_HEIGHT, HEALTH, STANDING, TICK } from '../../support/formulas.js';
import { HEADROOM, PINCH_TICK, PRESS, SCRIPTED, underPress } from '../../support/press.js';
import { RADIUS, WARNING_TICKS } from '../../support/readings.js';
import { createScene, type Scene } from '../../support/scene.js';
import { ZERO } from '../../support/vectors.js';

/** Ticks. How much earlier than it must a warning may come. */
const LOOK_AHEAD_SLACK = 3;
const HARMFUL = ['damage', 'kill'] as const;
const KILL = { response: 'kill' } as const;

/** One warning came in time for the first pinch, so the harm came with that pinch. */
function expectWarnedAhead(scene: Scene, warningTicks = WARNING_TICKS): void {
  const [[pinch], warnings] = [scene.ticksOf('crush'), scene.eventsOf('crush_warning')];
  expect(warnings).toHaveLength(1);
  const lead = pinch - warnings[0].tick;
  expect(lead).toBeGreaterThanOrEqual(warningTicks);
  expect(lead).toBeLessThanOrEqual(warningTicks + LOOK_AHEAD_SLACK);
  expectNear(warnings[0].ticks, lead, LOOK_AHEAD_SLACK, 'ticks that the warning gives');
  expect(Math.min(...scene.ticksOf('damage'), ...scene.ticksOf('killed'))).toBe(pinch);
}

describe('for scripted motion the warning comes ahead of contact', () => {
  test.each(pairs(SCRIPTED, HARMFUL))('P3 on %s motion, for %s', async (type, response) => {
    for (const warning_ticks of [1, 10, 11, 12, 30]) {
      const { scene } = await underPress({ response, warning_ticks }, type);
      scene.step(PINCH_TICK + 2);
      expectWarnedAhead(scene, warning_ticks);
    }
  });

  const sinking = { ...PRESS, motion: moving([0, 0, -1]) };
  const waitThenSlam = (seconds: number): BodyOptions => ({
    ...PRESS,
    motion: {
      type: 'path',
      points: [
        { position: PRESS.position, seconds: 1 },
        { position: [0, 0, 1], seconds },
        { position: PRESS.position, seconds },
      ],
    },
  });
  const hinged = { ...block('box', [-2, -1, 4], [20, 1, 4.2]), center_of_mass: [11, 0, 0] };

  test.each<[string, BodyOptions]>([
    ['a wall that first pushes it to another', { ...wallAt(-2), motion: moving([2, 0, 0]) }],
    ['a thin wall from far away', { ...block('box', [-60.1, -5, 0], [-60, 5, 4]), motion: moving([60, 0, 0]) }],
    ['a press that waits and then slams', waitThenSlam(0.25)],
    ['a press that is down and up again in four ticks', waitThenSlam(2 * TICK)],
    ['a lid that turns', { ...hinged, motion: moving(ZERO, [0, -0.1, 0]) }],
  ])('from %s', async (_, body) => {
    const { scene } = await ride(floor());
    scene.add_body(wallAt(1));
    scene.add_body({ ...body, crush: KILL });
    scene.step(90);
    expectWarnedAhead(scene);
  });

  test('from a blade that only its parent moves', async () => {
    const { scene } = await ride(floor());
    const parent = scene.add_body({ ...sinking, position: [0, 0, 20] });
    scene.add_body({ ...PRESS, position: [0, 0, PRESS.position[2] - 20], parent, crush: KILL });
    scene.step(60);
    expectWarnedAhead(scene);
  });

  test('from a lift that carries it sideways and up to a beam', async () => {
    const { scene } = await ride({ ...floor(3), motion: moving([6, 0, 1]), crush: KILL });
    scene.add_body(block('box', [2.5, -1, HEAD_HEIGHT + HEADROOM], [5, 1, 4]));
    scene.step(60);
    expectWarnedAhead(scene);
  });

  test('from a press on a fast ship', async () => {
    const scene = await createScene();
    const children = [block('box', [-3, -3, -1], [3, 3, 0])];
    const parent = scene.add_body({ shape: { type: 'compound', children }, motion: moving([50, 0, 0], [0, 0, 0.5]) });
    scene.add_body({ ...sinking, parent, crush: KILL });
    scene.add_character(standingAt(0, 0));
    scene.step(60);
    expectWarnedAhead(scene);
  });
});

describe('otherwise the body holds until the warning has run', () => {
  test.each(pairs(HARMFUL, [0, 1, 30]))('P3 a driven one, for %s after %d ticks', async (response, warning_ticks) => {
    const { scene, press, sunk, run } = await underPress({ response, warning_ticks }, 'driven');
    run(PINCH_TICK - 1 + warning_ticks);
    expect(press.is_held()).toBe(warning_ticks > 0);
    expectNear(sunk(), (PINCH_TICK - 1) * TICK);
    run(1);
    expect(scene.eventsOf('crush_warning')).toMatchObject([{ tick: PINCH_TICK, ticks: warning_ticks }]);
    expect(scene.ticksOf(response === 'kill' ? 'killed' : 'damage')).toEqual([PINCH_TICK + warning_ticks]);
    expect(press.is_held()).toBe(response === 'damage');
  });

  test('for a character that steps in late', async () => {
    const { scene, rider, sunk } = await underPress(KILL);
    rider.teleport([5, 0, STANDING]);
    expect(scene.step(PINCH_TICK - 1)).toEqual([]);
    rider.teleport([0, 0, STANDING]);
    scene.step(WARNING_TICKS + 1);
    expect([scene.ticksOf('crush_warning'), scene.ticksOf('killed')]).toEqual([
      [PINCH_TICK],
      [PINCH_TICK + WARNING_TICKS],
    ]);
    expectNear(sunk(), PINCH_TICK * TICK);
  });
});

test.each([
  [10, 1],
  [20, 2],
])('after %d ticks out of danger there have been %d warnings', async (pause, warnings) => {
  const { scene, run } = await underPress(KILL, 'driven');
  run(PINCH_TICK + 5);
  run(pause, 0);
  run(WARNING_TICKS + 1);
  const ticks = scene.ticksOf('crush_warning');
  expect(ticks).toHaveLength(warnings);
  expect(scene.ticksOf('killed')).toEqual([ticks[warnings - 1] + WARNING_TICKS]);
});

test('each stroke of a press gets a new warning', async () => {
  const { scene } = await ride(floor());
  scene.add_body({ ...PRESS, motion: { type: 'oscillate', offset: [0, 0, -1], period: 4 }, crush: KILL });
  const [rider] = scene.world.get_characters();
  for (const _ of range(2)) {
    scene.step(15);
    rider.teleport([5, 0, STANDING]);
    scene.step(120);
    rider.teleport([0, 0, STANDING]);
    scene.step(105);
  }
  expect([scene.ticksOf('crush_warning').length, rider.is_alive()]).toEqual([3, true]);
});

test.each(HARMFUL)(
  'a character that heeds the warning of %s is unhurt, and the body never pauses',
  async (response) => {
    const { scene, rider, sunk } = await underPress({ response });
    scene.step(90, (_, events) => {
      if (events.length > 0) rider.set_move(1, 0);
    });
    expect([scene.events.map((event) => event.type), rider.get_health()]).toEqual([['crush_warning'], HEALTH]);
    expectNear(sunk(), 1.5);
  },
);

test.each<[string, BodyOptions]>([
  ['stops short', { ...PRESS, motion: pathBy(PRESS, [0, 0, 0.02 - HEADROOM], 1) }],
  ['comes down alongside', { ...PRESS, position: [1.02 + RADIUS, 0, 3], motion: moving([0, 0, -2]) }],
  ['only pushes', { ...wallAt(-2), motion: moving([3, 0, 0]) }],
  ['is a lift that waits', { ...PRESS, motion: pathBy(PRESS, [0, 0, -3], 0.25), lift: { start: 'manual' } }],
  ['is on another layer', { ...PRESS, motion: moving([0, 0, -1]), layers: 2 }],
  ['is a trigger far off', { ...PRESS, position: [9, 0, 3], motion: moving([0, 0, -1]), trigger: true }],
])('no warning comes from a body that %s', async (_, body) => {
  const { scene } = await ride(floor(), standingAt(0, 0, { mask: 1 }));
  scene.add_body({ ...body, crush: KILL });
  expect(scene.step(90)).toEqual([]);
});

describe('a rider that is carried under a press is warned ahead', () => {
  const seconds = 2;
  /** It comes down to head height over a spot after `seconds`. */
  const pressOver = (x: number, y: number): BodyOptions => {
    const bottom = HEAD_HEIGHT + seconds + 0.01;
    const shape = block('box', [x - 0.5, y - 0.5, bottom], [x + 0.5, y + 0.5, bottom + 1]);
    return { ...shape, motion: moving([0, 0, -1]), crush: KILL };
  };

  test.each([6, 10])('by a conveyor at %d m/s', async (speed) => {
    const { scene } = await ride({ ...floor(), surface_velocity: [speed, 0, 0] });
    scene.add_body(pressOver(speed * seconds, 0));
    scene.step(seconds / TICK + 20);
    expectWarnedAhead(scene);
  });

  test('by a turntable', async () => {
    const [spin, radius] = [3, 6];
    const { scene } = await ride({ ...floor(9), motion: moving(ZERO, [0, 0, spin]) }, standingAt(radius, 0));
    scene.add_body(pressOver(radius * Math.cos(spin * seconds), radius * Math.sin(spin * seconds)));
    scene.step(seconds / TICK + 20);
    expectWarnedAhead(scene);
  });
});

test('get_crush_warnings lists a body from its warning until a quarter of a second after the escape', async () => {
  const { scene, rider, press } = await underPress({ response: 'kill', warning_ticks: 30 });
  while (scene.eventsOf('crush_warning').length === 0) {
    expect(rider.get_crush_warnings()).toEqual([]);
    scene.step(1);
  }
  scene.step(20);
  expect(rider.get_crush_warnings()).toEqual([press.id]);
  rider.teleport([9, 0, STANDING]);
  scene.step(0.25 / TICK + 1);
  expect([rider.get_crush_warnings(), rider.is_alive()]).toEqual([[], true]);
});
