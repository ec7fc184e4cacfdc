import { describe, expect, test } from 'vitest';
import { range } from '../support/fixtures.js';
import { length, toVec, ZERO } from '../support/vectors.js';
import type { Case } from './case.js';
import { drawCase } from './draw/draw.js';

const cases = range(150).map((seed) => drawCase(seed, 300));
const bodies = cases.flatMap((drawn) => drawn.bodies);
const characters = cases.flatMap((drawn) => drawn.characters);

const kindsOf = (values: unknown[]) => [...new Set(values)].filter((value) => value !== undefined).sort();
const words = (text: string) => text.split(' ').sort();

function depthOf(drawn: Case, id: number): number {
  const { parent } = drawn.bodies[id - 1];
  return parent ? 1 + depthOf(drawn, parent as number) : 0;
}

test('a seed always draws the same case', () => {
  expect(drawCase(7, 300)).toEqual(cases[7]);
});

test('only seeds from 5,000,000 turn on the features that few games use', () => {
  const featured = JSON.stringify(range(12).map((seed) => drawCase(5_000_000 + seed, 300)));
  const plain = JSON.stringify([...cases.slice(0, 12), drawCase(4_999_999, 300)]);
  for (const name of words(
    'lock_axis air_drag hit_speed knock bounce traction force steerable air_jumps write roll worth',
  ))
    expect(
      [featured, plain].map((text) => text.includes(`"${name}"`)),
      name,
    ).toEqual([true, false]);
});

describe('the cases hold', () => {
  test('every shape, motion and policy', () => {
    const shapes = 'box sphere capsule cylinder hull mesh heightfield compound';
    expect(kindsOf(bodies.map(({ shape }) => shape.type))).toEqual(words(shapes));
    expect(kindsOf(bodies.map(({ motion }) => motion?.type))).toEqual(words('driven velocity path oscillate'));
    expect(kindsOf(bodies.map(({ crush }) => crush?.response))).toEqual(words('stop yield damage kill report'));
    expect(kindsOf(bodies.map(({ lift }) => lift?.riders))).toEqual(words('free contained locked'));
    expect(kindsOf(bodies.map(({ up_field }) => up_field))).toEqual(words('radial axial'));
    const options = 'center_of_mass parent carry transfer detach_acceleration surface_velocity one_way trigger layers';
    expect(kindsOf(bodies.flatMap(Object.keys))).toEqual(expect.arrayContaining(words(options)));
  });

  test('every call that changes a world', () => {
    const callsOn = (noun: string) =>
      kindsOf(
        cases.flatMap(({ commands }) => commands.map((command) => (command[1] === noun ? command[3] : undefined))),
      );
    expect(callsOn('body')).toEqual(words('add remove configure move_to teleport set_velocity start reset'));
    expect(callsOn('character')).toEqual(
      words(
        'add remove configure set_move jump release_jump set_crouch drop_through set_facing add_velocity set_velocity ' +
          'teleport set_health revive set_reference_frame clear_reference_frame set_reference_frame_gravity',
      ),
    );
    expect(callsOn('world')).toEqual(['prune_geometry']);
  });

  test('slivers, and huge and tiny shapes', () => {
    const sides = bodies.flatMap(({ shape }) => (shape.type === 'box' ? toVec(shape.half_extents) : []));
    const radii = bodies.flatMap(({ shape }) => ('radius' in shape ? shape.radius : []));
    expect(Math.min(...sides, ...radii)).toBeLessThan(1e-4);
    expect(Math.max(...sides, ...radii)).toBeGreaterThan(2000);
  });

  test('fast rotors, deep nesting, crowds and far places', () => {
    const spins = bodies.map(({ motion }) => (motion?.type === 'velocity' ? length(toVec(motion.angular ?? ZERO)) : 0));
    expect(Math.max(...spins)).toBeGreaterThan(25);
    expect(Math.max(...cases.flatMap((drawn) => drawn.bodies.map(({ id }) => depthOf(drawn, id))))).toBeGreaterThan(12);
    expect(Math.max(...cases.map((drawn) => drawn.characters.length))).toBe(64);
    expect(Math.max(...characters.map(({ position = ZERO }) => length(toVec(position))))).toBeGreaterThan(1e8);
  });

  test('values at the limits, both up axes, and every rerun', () => {
    expect(kindsOf(cases.map(({ world }) => world.tick_rate))).toEqual(expect.arrayContaining([10, 360]));
    expect(kindsOf(characters.map(({ radius }) => radius))).toContain(0.01);
    expect(kindsOf(characters.map(({ walk_speed }) => walk_speed))).toEqual(expect.arrayContaining([0, 2000]));
    expect(kindsOf(cases.map(({ world }) => world.up ?? 'z'))).toEqual(['y', 'z']);
    expect(kindsOf(cases.flatMap(({ reruns }) => reruns))).toEqual(words('rollback reordering replay'));
  });
});
