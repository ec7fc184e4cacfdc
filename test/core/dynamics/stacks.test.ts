import type { Body, Shape, World } from 'surefoot';
import { expect, test } from 'vitest';
import { DECK_KINDS, deck, pairs, range } from '../../support/fixtures.js';
import { distance } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';
import { box, type Dynamic, positionOf, prop, run, shapesOf, withFloor } from './rig.js';

const stack = (world: World, masses: number[], half = 0.5, motion: Dynamic = {}) =>
  masses.map((mass, index) => world.add_body(prop(box(half), [0, 0, half * (1 + 2 * index)], { mass, ...motion })));

function pyramid(world: World, motion: Dynamic = {}) {
  return range(10).flatMap((row) =>
    range(10 - row).map((at) => world.add_body(prop(box(0.5), [1.05 * (at + row / 2), 0, 0.5 + row], motion))),
  );
}

const STACKS: Record<string, (world: World, motion?: Dynamic) => Body[]> = {
  'ten cubes of 10 g': (world, motion) => stack(world, Array(10).fill(0.01), 0.5, motion),
  'ten cubes of 100 t': (world, motion) => stack(world, Array(10).fill(100_000), 0.5, motion),
  '1 t on 10 kg': (world, motion) => stack(world, [10, 1000], 0.5, motion),
  '10 g on 100 t': (world, motion) => stack(world, [100_000, 0.01], 0.5, motion),
  'a pyramid of 55': pyramid,
};
const RATES = [60, 20, 30, 50, 120, 240].slice(0, sized(1, 6));

test.each(pairs(Object.keys(STACKS), RATES))(
  '%s sinks by under 5 cm, and sleeps within 5 s, at %i Hz',
  async (name, tick_rate) => {
    const [world] = await withFloor({ tick_rate });
    const boxes = STACKS[name](world);
    const starts = boxes.map(positionOf);
    run(world, 5);
    expect(boxes.every((body) => body.is_asleep())).toBe(true);
    const asleep = boxes.map(positionOf);
    run(world, sized(1, 60));
    expect(boxes.map(positionOf)).toEqual(asleep);
    expect(Math.max(...asleep.map((place, index) => distance(place, starts[index])))).toBeLessThan(0.05);
  },
);

test.each(Object.keys(STACKS).slice(0, sized(3, 5)))('%s stands without sleep too', async (name) => {
  const [world] = await withFloor();
  const boxes = STACKS[name](world, { can_sleep: false });
  const starts = boxes.map(positionOf);
  run(world, sized(3, 60));
  expect(boxes.some((body) => body.is_asleep())).toBe(false);
  expect(Math.max(...boxes.map((body, index) => distance(positionOf(body), starts[index])))).toBeLessThan(0.05);
});

test('a stack gives the same bits whatever its boxes all weigh', async () => {
  const tops = [];
  for (const mass of [0.01, 100_000]) {
    const [world] = await withFloor();
    const boxes = stack(world, Array(5).fill(mass));
    run(world, 0.4);
    tops.push(boxes[4].get_position());
  }
  expect(tops[0]).toEqual(tops[1]);
});

test.each([0.025, 0.1, 5])('five cubes with half extents of %f m stand', async (half) => {
  const [world] = await withFloor();
  const boxes = stack(world, Array(5).fill(1), half);
  run(world, 3);
  expect(boxes[4].is_asleep()).toBe(true);
  expect(distance(positionOf(boxes[4]), [0, 0, 9 * half])).toBeLessThan(0.015);
});

test.each(DECK_KINDS)('every shape that is dropped on a %s comes to rest on it', async (kind) => {
  const [world] = await withFloor({}, deck(kind, 20));
  const props = Object.values(shapesOf(0.5)).map((shape, index) =>
    world.add_body(prop(shape, [3 * index - 8, 0.3, 1], { angular_damping: 3 }, { rotation: [0.1, 0.2, 0, 0.975] })),
  );
  run(world, 5);
  for (const body of props) {
    expect(body.is_asleep(), `body ${body.id}`).toBe(true);
    expect(body.get_position().z).toBeGreaterThan(0.19);
    expect(body.get_position().z).toBeLessThan(0.56);
  }
});

test('a stack wakes whole, and falls, when its floor or its lowest box goes', async () => {
  for (const removesFloor of [true, false]) {
    const [world, ground] = await withFloor();
    const boxes = stack(world, [1, 1, 1, 1]);
    run(world, 2);
    (removesFloor ? ground : boxes[0]).remove();
    world.step();
    expect(boxes[3].is_asleep()).toBe(false);
    run(world, 0.25);
    expect(boxes[3].get_position().z).toBeLessThan(3);
  }
});

test('what lands on a sleeping stack wakes it, and leaves another asleep', async () => {
  const [world] = await withFloor();
  const [lower] = stack(world, [1, 1]);
  const other = world.add_body(prop(box(0.5), [3, 0, 0.5]));
  run(world, 2);
  world.add_body(prop(box(0.3), [0, 0, 3], { mass: 1 }));
  world.step();
  expect(lower.is_asleep()).toBe(true);
  run(world, 0.4);
  expect([lower.is_asleep(), other.is_asleep()]).toEqual([false, true]);
});

test.each([0.3, 18])(
  'a box that has lain still for long does not fall asleep as it begins to fall, in a gravity of %f',
  async (gravity) => {
    const [world] = await withFloor({ gravity });
    const shelf = world.add_body(prop(box(0.5), [0, 0, 0.5], { can_sleep: false }));
    const crate = world.add_body(prop(box(0.5), [0, 0, 1.5]));
    run(world, 1);
    shelf.set_velocity([0, 90, 0]);
    run(world, 1);
    expect(crate.get_position().z).toBeLessThan(1.4);
  },
);

const FLAT: Record<string, [Shape, half: number]> = {
  books: [box(0.15, 0.1, 0.01), 0.01],
  planks: [box(1, 0.1, 0.01), 0.01],
  tyres: [{ type: 'cylinder', radius: 0.35, half_height: 0.1 }, 0.1],
};

test.each(pairs(Object.keys(FLAT), [60, 240].slice(0, sized(1, 2))))(
  'six %s lie still on each other, at %i Hz',
  async (name, tick_rate) => {
    const [world] = await withFloor({ tick_rate });
    const [shape, half] = FLAT[name];
    const stack = range(6).map((at) => world.add_body(prop(shape, [0, 0, (2 * at + 1) * half])));
    run(world, 2);
    expect(stack[5].is_asleep()).toBe(true);
    expect(11 * half - stack[5].get_position().z).toBeLessThan(0.02 * 12 * half);
  },
);
