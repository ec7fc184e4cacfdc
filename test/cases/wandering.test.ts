import { expect, test } from 'vitest';
import { fairground, give_input, input_at, populate } from '../support/fairground.js';
import { range } from '../support/fixtures.js';
import { mesh_level } from '../support/mesh_level.js';
import { TO_Y_UP } from '../support/reflect.js';
import { create_scene } from '../support/scene.js';
import { MAX_OVERLAP } from '../support/tolerances.js';
import { to_points } from '../support/vectors.js';
import { wander } from '../support/wander.js';

test.each([
  { up: 'z', characters: 30, seed: 1 },
  { up: 'y', characters: 10, seed: 2 },
] as const)(
  'W11 a crowd wanders a mesh level for a minute, and none gets inside, through or stuck; up is $up',
  async (options) => {
    const mesh = mesh_level(options.seed);
    const vertices = options.up === 'y' ? to_points(mesh.vertices).flatMap(TO_Y_UP.point) : mesh.vertices;
    const figures = await wander({ vertices, indices: mesh.indices }, options);
    expect(figures.violations.slice(0, 5)).toEqual([]);
    expect(figures).toMatchObject({ overlap_events: 0, limit_events: 0, stuck: [], falls: 0 });
    expect(figures.worst_depth).toBeLessThan(MAX_OVERLAP);
    // A free walk covers 240 m and presses jump 30 times; walls and flight take some of each.
    expect(figures.metres_walked).toBeGreaterThan(120);
    expect(figures.jumps / options.characters).toBeGreaterThan(10);
  },
);

test.each(range(4))('a crowd among movers and every shape breaks no rule, draw %d', async (seed) => {
  const [scene, level] = [await create_scene(), fairground(100 + seed)];
  populate(scene, level);
  for (const tick of range(600)) {
    for (const { id } of level.characters) give_input(scene.world, id, input_at(seed, tick, id));
    scene.step();
  }
  expect(scene.events_of('overlap')).toEqual([]);
  expect(scene.events_of('limit_reached')).toEqual([]);
  expect(scene.find_stuck()).toEqual([]);
});
