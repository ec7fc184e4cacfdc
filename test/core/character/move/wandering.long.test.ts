import { expect, test } from 'vitest';
import { fairground, giveInput, inputAt, populate } from '../../../support/fairground.js';
import { range } from '../../../support/fixtures.js';
import { meshLevel } from '../../../support/mesh-level.js';
import { TO_Y_UP } from '../../../support/reflect.js';
import { createScene } from '../../../support/scene.js';
import { MAX_OVERLAP } from '../../../support/tolerances.js';
import { toPoints } from '../../../support/vectors.js';
import { wander } from '../../../support/wander.js';
import { sized } from '../../../tiers/size.js';

test.each([
  { up: 'z', characters: sized(10, 30), seed: 1 },
  { up: 'y', characters: 10, seed: 2 },
] as const)(
  'W11 a crowd wanders a mesh level for a minute, and none gets inside, through or stuck; up is $up',
  async (options) => {
    const mesh = meshLevel(options.seed);
    const vertices = options.up === 'y' ? toPoints(mesh.vertices).flatMap(TO_Y_UP.point) : mesh.vertices;
    const figures = await wander({ vertices, indices: mesh.indices }, options);
    expect(figures.violations.slice(0, 5)).toEqual([]);
    expect(figures).toMatchObject({ overlapEvents: 0, limitEvents: 0, stuck: [], falls: 0 });
    expect(figures.worstDepth).toBeLessThan(MAX_OVERLAP);
    // A free walk covers 240 m and presses jump 30 times; walls and flight take some of each.
    expect(figures.metresWalked).toBeGreaterThan(120);
    expect(figures.jumps / options.characters).toBeGreaterThan(10);
  },
);

test.each(range(sized(2, 4)))('a crowd among movers and every shape breaks no rule, draw %d', async (seed) => {
  const [scene, level] = [await createScene(), fairground(100 + seed)];
  populate(scene, level);
  for (const tick of range(600)) {
    for (const { id } of level.characters) giveInput(scene.world, id, inputAt(seed, tick, id));
    scene.step();
  }
  expect(scene.eventsOf('overlap')).toEqual([]);
  expect(scene.eventsOf('limit_reached')).toEqual([]);
  expect(scene.findStuck()).toEqual([]);
});
