import type { BodyOptions, PathPoint } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectNear, expectPosition, expectRotation } from '../../support/expect.js';
import { moving, pairs, range } from '../../support/fixtures.js';
import { TICK } from '../../support/formulas.js';
import { about, compose, rotate } from '../../support/poses.js';
import { Random } from '../../support/random.js';
import { positionOf } from '../../support/readings.js';
import { createScene } from '../../support/scene.js';
import { POSITION_TOLERANCE, SPEED_TOLERANCE } from '../../support/tolerances.js';
import {
  add,
  addScaled,
  cross,
  distance,
  length,
  mix,
  normalize,
  scale,
  subtract,
  type Vec,
  X,
  Z,
  ZERO,
} from '../../support/vectors.js';

const START: Vec = [1, 2, 3];
const TURNED = about([1, -1, 2], 0.8);

async function loneBody(options: Partial<BodyOptions>, tick_rate = 60) {
  const scene = await createScene({ tick_rate });
  return {
    scene,
    body: scene.add_body({ shape: { type: 'box', half_extents: [1, 2, 3] }, position: START, ...options }),
  };
}

test('a body with no motion stays where it is', async () => {
  const { scene, body } = await loneBody({ rotation: TURNED });
  scene.step(10);
  expectPosition(body, START, 10);
  expectRotation(body.get_rotation(), TURNED);
  expectNear(body.get_point_velocity([5, 5, 5]), ZERO, 0);
});

describe('velocity motion', () => {
  test.each(pairs([10, 60, 360], range(4)))(
    'at %d Hz turns about the centre of mass, draw %d',
    async (tick_rate, seed) => {
      const random = new Random(seed);
      const [linear, angular, point] = [random.vector(50), random.vector(4), random.vector(10)];
      const center_of_mass = seed === 0 ? ZERO : random.vector(3);
      const { scene, body } = await loneBody(
        { rotation: TURNED, center_of_mass, motion: moving(linear, angular) },
        tick_rate,
      );
      scene.step(2 * tick_rate, (tick) => {
        const seconds = tick / tick_rate;
        const rotation = compose(about(angular, length(angular) * seconds), TURNED);
        const centre = addScaled(add(START, rotate(TURNED, center_of_mass)), linear, seconds);
        expectPosition(body, subtract(centre, rotate(rotation, center_of_mass)), tick);
        expectRotation(body.get_rotation(), rotation);
        expectNear(body.get_point_velocity(add(centre, point)), add(linear, cross(angular, point)), SPEED_TOLERANCE);
      });
    },
  );

  test('set_velocity goes on from the present pose, and a velocity left out is zero', async () => {
    const { scene, body } = await loneBody({ motion: { type: 'velocity', angular: [0, 0, 1] } });
    scene.step(60);
    body.set_velocity([2, 0, 0], [0.5, 0, 0]);
    scene.step(60);
    body.set_velocity([0, 3, 0]);
    scene.step(60);
    expectPosition(body, add(START, [2, 3, 0]), 180);
    expectRotation(body.get_rotation(), compose(about(X, 0.5), about(Z, 1)));
  });

  test('a teleport moves the body at once, and it goes on from there at its own speed', async () => {
    const { scene, body } = await loneBody({ motion: moving([2, 0, 0], [0, 0, 1]) });
    scene.step(30);
    body.teleport([100, 0, 0], TURNED);
    expectPosition(body, [100, 0, 0], 30);
    scene.step(30, (tick) => {
      expectPosition(body, [100 + 2 * tick * TICK, 0, 0], tick);
      expectRotation(body.get_rotation(), compose(about(Z, tick * TICK), TURNED));
      expectNear(body.get_point_velocity(body.get_position()), [2, 0, 0], SPEED_TOLERANCE);
    });
  });
});

describe('driven motion', () => {
  test('reaches the last target at the end of the next step, and then stays', async () => {
    const { scene, body } = await loneBody({ motion: { type: 'driven' }, rotation: TURNED });
    body.move_to([9, 9, 9]);
    body.move_to([2, 2, 3]);
    expectPosition(body, START, 0);
    scene.step(3, (tick) => {
      expectPosition(body, [2, 2, 3], tick);
      expectRotation(body.get_rotation(), TURNED);
      expectNear(body.get_point_velocity(ZERO), [tick === 1 ? 1 / TICK : 0, 0, 0], SPEED_TOLERANCE);
    });
  });

  test.each([0.001, 0.1, 1, 3])('a turn of %d rad in a tick gives the point velocity v + ω × r', async (angle) => {
    const [center_of_mass, target, axis, arm]: Vec[] = [[1, 0, -1], [1.5, 2, 2], normalize([2, 1, -1]), [0.5, -1, 2]];
    const { scene, body } = await loneBody({ motion: { type: 'driven' }, rotation: TURNED, center_of_mass });
    const rotation = compose(about(axis, angle), TURNED);
    body.move_to(target, rotation);
    scene.step();
    expectPosition(body, target, 1);
    expectRotation(body.get_rotation(), rotation);
    const centre = add(target, rotate(rotation, center_of_mass));
    const linear = scale(subtract(centre, add(START, rotate(TURNED, center_of_mass))), 1 / TICK);
    expectNear(
      body.get_point_velocity(add(centre, arm)),
      add(linear, cross(scale(axis, angle / TICK), arm)),
      SPEED_TOLERANCE,
    );
  });
});

describe('path motion', () => {
  const [first, second]: Vec[] = [
    [5, 2, 3],
    [5, -4, 6],
  ];
  const points: PathPoint[] = [
    { position: first, seconds: 1, wait: 0.5 },
    { position: second, seconds: 2 },
  ];
  /** Where the body must be, as [tick, position], with straight lines between. */
  const outward: [number, Vec][] = [
    [0, START],
    [60, first],
    [90, first],
    [210, second],
  ];
  const timetables = {
    once: [...outward, [400, second]],
    loop: [...outward, [270, first], [300, first], [420, second], [480, first]],
    ping_pong: [...outward, [330, first], [360, first], [420, START], [480, first]],
  } satisfies Record<string, [number, Vec][]>;
  const repeats = ['once', 'loop', 'ping_pong'] as const;
  const legs = (table: [number, Vec][]) =>
    table.slice(1).map(([end, to], index) => ({ ticks: end - table[index][0], from: table[index][1], to }));

  test.each(repeats)('%s keeps its timetable at an even speed', async (repeat) => {
    const { scene, body } = await loneBody({ motion: { type: 'path', points, repeat } });
    for (const { ticks, from, to } of legs(timetables[repeat])) {
      scene.step(ticks, (tick) => {
        expectPosition(body, mix(from, to, tick / ticks), scene.world.tick);
        expectNear(body.get_point_velocity(ZERO), scale(subtract(to, from), 1 / (ticks * TICK)), SPEED_TOLERANCE);
      });
    }
  });

  test.each(repeats)(
    '%s with the smooth ease keeps the same timetable, and starts and stops gently',
    async (repeat) => {
      const { scene, body } = await loneBody({ motion: { type: 'path', points, repeat, ease: 'smooth' } });
      for (const { ticks, from, to } of legs(timetables[repeat])) {
        const covered = [0];
        scene.step(ticks, () => covered.push(distance(positionOf(body), from)));
        const total = distance(from, to);
        expectPosition(body, to, scene.world.tick);
        expect(covered).toEqual(covered.toSorted((a, b) => a - b));
        covered.forEach((metres, tick) => {
          expectNear(metres + covered[ticks - tick], total, POSITION_TOLERANCE, 'the two halves of a leg');
        });
        expect(covered[1]).toBeLessThanOrEqual(total / ticks / 10 + POSITION_TOLERANCE);
      }
    },
  );

  test('runs once by default, turns evenly, and keeps a rotation that a point leaves out', async () => {
    const turn = (share: number) => compose(about([1, 2, 3], 2.5 * share), TURNED);
    const turning: PathPoint[] = [
      { position: first, rotation: turn(1), seconds: 1 },
      { position: second, seconds: 1 },
    ];
    const { scene, body } = await loneBody({ rotation: TURNED, motion: { type: 'path', points: turning } });
    scene.step(200, (tick) => expectRotation(body.get_rotation(), turn(Math.min(1, tick / 60)), `tick ${tick}`));
    expectPosition(body, second, 200);
  });

  test('a loop is at exactly the same place on every lap', async () => {
    const { scene, body } = await loneBody({ motion: { type: 'path', points, repeat: 'loop' } });
    scene.step(137);
    const place = positionOf(body);
    for (const _ of range(100 * 210)) scene.world.step();
    expect(positionOf(body)).toEqual(place);
  });
});

describe('oscillating motion', () => {
  test.each(pairs([2, 0.77], [0, 1, -2.5]))(
    'with period %d and phase %d is a sine about its own pose',
    async (period, phase) => {
      const [offset, axis]: Vec[] = [[3, 0, -1], normalize([0, 1, 1])];
      const motion = { type: 'oscillate', offset, axis, angle: 0.6, period, phase } as const;
      const { scene, body } = await loneBody({ rotation: TURNED, motion });
      const sine = (tick: number) => Math.sin((2 * Math.PI * tick * TICK) / period + phase);
      scene.step(240, (tick) => {
        const centre = addScaled(START, offset, sine(tick));
        expectPosition(body, centre, tick);
        expectRotation(body.get_rotation(), compose(about(axis, 0.6 * sine(tick)), TURNED));
        const rate = (sine(tick) - sine(tick - 1)) / TICK;
        const velocity = scale(add(offset, cross(scale(axis, 0.6), X)), rate);
        expectNear(body.get_point_velocity(add(centre, X)), velocity, SPEED_TOLERANCE, `velocity on tick ${tick}`);
      });
    },
  );

  test('swings about the centre of mass, like a pendulum', async () => {
    const pivot: Vec = [0, 0, 5];
    const { scene, body } = await loneBody({
      center_of_mass: pivot,
      motion: { type: 'oscillate', axis: X, angle: 1, period: 2 },
    });
    scene.step(120, (tick) => {
      const rotation = about(X, Math.sin(Math.PI * tick * TICK));
      expectPosition(body, subtract(add(START, pivot), rotate(rotation, pivot)), tick);
    });
  });
});

test('configure gives a static body motion, from where it stands', async () => {
  const { scene, body } = await loneBody({});
  scene.step(10);
  body.configure({ motion: moving([0, 6, 0]) });
  scene.step(10);
  body.configure({ motion: { type: 'static' } });
  scene.step(10);
  expectPosition(body, add(START, [0, 1, 0]), 30);
});
