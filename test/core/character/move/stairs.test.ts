import type { CharacterSettings } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { block, floor, moving, pairs, RAMP_KINDS, ramp, range, ride, standingAt } from '../../../support/fixtures.js';
import { STANDING } from '../../../support/formulas.js';
import { about } from '../../../support/poses.js';
import { createScene } from '../../../support/scene.js';
import { Z } from '../../../support/vectors.js';

const STEPS = 6;
const FLIGHTS = pairs([0.18, 0.25, 0.39], [0.15, 0.22, 0.33]);
const BUILDS: CharacterSettings[] = [{}, { radius: 0.3, half_height: 0.9 }, { max_slope: 0.6 }];

describe.each(['box', 'mesh'] as const)('a flight of stairs of %ses', (kind) => {
  test.each(FLIGHTS)('rising %d m on treads of %d m is walked up and down at full speed', async (rise, tread) => {
    const scene = await createScene();
    scene.add_body(floor());
    for (const step of range(STEPS)) scene.add_body(block(kind, [step * tread, -9, 0], [20, 9, (step + 1) * rise]));
    const walkers = pairs(BUILDS, [1, 4]).map(([build, speed]) => ({
      speed,
      character: scene.add_character(standingAt(-1, 0, { ...build, walk_speed: speed })),
    }));
    for (const direction of [1, -1]) {
      for (const { character } of walkers) character.set_move(direction, 0);
      scene.step(240);
      for (const { character, speed } of walkers) {
        expect(character.get_position().x).toBeCloseTo(direction > 0 ? 4 * speed - 1 : -1, 3);
        expect(character.get_position().z).toBeCloseTo(STANDING + (direction > 0 ? STEPS * rise : 0), 3);
      }
    }
    expect(scene.events).toEqual([]);
  });
});

describe('a step is measured from its own foot', () => {
  test.each(pairs(RAMP_KINDS, [15, 30, 45]))('at the top of a %s ramp of %d°', async (kind, degrees) => {
    const slope = (degrees * Math.PI) / 180;
    const top = 2 * Math.tan(slope);
    for (const [height, isClimbed] of [
      [0.38, true],
      [0.45, false],
    ] as const) {
      const { scene, rider } = await ride(floor(), standingAt(-1, 0));
      scene.add_body(ramp(kind, slope, 2));
      scene.add_body(block('box', [2, -9, 0], [20, 9, top + height]));
      rider.set_move(1, 0);
      scene.step(120);
      expect(rider.get_position().x > 2).toBe(isClimbed);
    }
  });
});

test.each(pairs([0.65, 0.75], [1, 4]))('a crack of %d m is crossed at %d m/s', async (width, speed) => {
  const { scene, rider } = await ride(block('box', [-9, -9, -3], [0, 9, 0]), standingAt(-1, 0, { walk_speed: speed }));
  scene.add_body(block('box', [width, -9, -3], [20, 9, 0]));
  rider.set_move(1, 0);
  scene.step(180);
  expect(rider.get_position().x).toBeCloseTo(3 * speed - 1, 3);
  expect(scene.events).toEqual([]);
});

test.each(range(8))('walking along a low hull wall never lifts the character, at yaw %d', async (turn) => {
  const { scene, rider } = await ride(floor(), standingAt(0, 0));
  const yaw = 0.1 + 0.37 * turn;
  const wall = block('hull', [-0.5, -30, 0], [0.5, 30, 0.45]);
  scene.add_body({ ...wall, position: [Math.cos(yaw), Math.sin(yaw), 0.225], rotation: about(Z, yaw) });
  rider.set_move(1, 1, yaw);
  scene.step(120, () => expect(rider.get_position().z).toBeCloseTo(STANDING, 4));
});

test('a rider left on the edge of a landing by a sinking lift slides off and follows it', async () => {
  const lift = { ...block('box', [-2, -2, 0], [2, 2, 0.5]), motion: moving([0, 0, -2]) };
  const { scene, platform, rider } = await ride(lift, standingAt(1.65, 0, { position: [1.65, 0, STANDING + 0.5] }));
  scene.add_body(block('box', [2, -2, -0.2], [6, 2, 0]));
  scene.step(120);
  expect(rider.get_ground_body()).toBe(platform);
});

test('a turntable flush with the floor carries whoever walks onto it', async () => {
  const { scene, rider } = await ride(floor(), standingAt(-5, 0));
  const disc = scene.add_body({
    shape: { type: 'cylinder', radius: 3, half_height: 0.5 },
    position: [0, 0, -0.5],
    motion: moving([0, 0, 0], [0, 0, 1]),
  });
  rider.set_move(1, 0);
  scene.step(45);
  expect(rider.get_ground_body()).toBe(disc);
});
