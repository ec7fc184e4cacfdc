import { describe, expect, test } from 'vitest';
import { BLOCK_KINDS, block, floor, moving, range, ride, standingAt } from '../../../support/fixtures.js';
import { buildJunkyard } from '../../../support/junkyard.js';
import { MeshBuilder } from '../../../support/mesh-builder.js';
import { about } from '../../../support/poses.js';
import { Random } from '../../../support/random.js';
import { createScene } from '../../../support/scene.js';
import { type Vec, Y } from '../../../support/vectors.js';
import { sized } from '../../../tiers/size.js';

/** Ticks in the air at one height. The top of a jump takes one or two. */
const LONGEST_HANG = 30;

test.each(range(sized(3, 12)))(
  'in a junkyard nobody gets inside, through or hung up, and no bound is met, draw %d',
  async (seed) => {
    const [scene, random] = [await createScene(), new Random(seed)];
    const crowd = buildJunkyard(scene, random);
    const hangs = crowd.map(() => 0);
    for (const _ of range(500)) {
      for (const character of crowd) {
        if (random.chance(1 / 40)) character.set_move(1, 0, random.between(-4, 4));
        if (random.chance(1 / 100)) character.jump();
        if (random.chance(1 / 500)) character.add_velocity(random.vector(10));
      }
      const heights = crowd.map((character) => character.get_position().z);
      scene.step();
      crowd.forEach((character, index) => {
        const isHanging = !character.is_grounded() && Math.abs(character.get_position().z - heights[index]) < 1e-4;
        hangs[index] = isHanging ? hangs[index] + 1 : 0;
      });
      expect(Math.max(...hangs)).toBeLessThan(LONGEST_HANG);
    }
    expect([...scene.eventsOf('overlap'), ...scene.eventsOf('limit_reached')]).toEqual([]);
    expect(scene.eventsOf('landed').length).toBeGreaterThan(crowd.length);
  },
);

describe('a dead end', () => {
  test.each([0.5, 2, 10])(
    'a shaft that narrows by %d° a side holds the character up, and it can jump',
    async (degrees) => {
      const scene = await createScene();
      const lean = (degrees * Math.PI) / 180;
      for (const side of [-1, 1]) {
        const shape = { type: 'box', half_extents: [0.5, 5, 20] } as const;
        scene.add_body({ shape, position: [(side * 0.9) / Math.cos(lean), 0, 0], rotation: about(Y, side * lean) });
      }
      // The walls are a radius from the axis at height zero.
      const character = scene.add_character({ position: [0, 0, 4] });
      scene.step(90);
      expect(character.get_ground_state()).toBe('ground');
      expect(character.get_position().z).toBeCloseTo(0.8, 1);
      character.jump();
      scene.step(18);
      expect(character.get_position().z).toBeCloseTo(0.8 + 0.795, 1);
    },
  );

  test('landing at speed where a steep face meets a wall ends on the ground, however hard it presses', async () => {
    const scene = await createScene({ tick_rate: 20 });
    scene.add_body(block('box', [0.4, -30, -20], [2, 30, 20]));
    // A face of 40° whose crease with the wall rises at 17°.
    const face = (x: number, y: number): Vec => [x, y, 0.3 * y - 0.79 * x];
    scene.add_body({
      shape: new MeshBuilder().polygon(face(-9, -30), face(2, -30), face(2, 30), face(-9, 30)).shape(),
    });
    const crowd = range(40).map((heading) => {
      const character = scene.add_character({
        position: [0, 0, 2],
        max_slope: 0.6,
        walk_speed: 8,
        collide_with_characters: false,
        air_control: Infinity,
      });
      character.set_move(1, 0, heading / 20);
      return character;
    });
    scene.step(20);
    expect(crowd.filter((character) => !character.is_grounded()).map(({ id }) => id)).toEqual([]);
  });

  test('walking up a valley under a sloping roof comes to rest, with no bound met', async () => {
    const scene = await createScene();
    const valley = new MeshBuilder()
      .polygon([-5, 0, -1], [10, 0, 2], [10, 5, 4], [-5, 5, 1])
      .polygon([-5, 0, -1], [10, 0, 2], [10, -5, 4], [-5, -5, 1])
      .polygon([-5, -5, 7], [10, -5, 1], [10, 5, 1], [-5, 5, 7]);
    scene.add_body({ shape: valley.shape() });
    const character = scene.add_character({ position: [0, 0, 1.4] });
    character.set_move(1, 0);
    scene.step(120);
    const rest = character.get_position();
    scene.step(30);
    expect(character.get_position()).toEqual(rest);
    // The room between valley and roof is 5 - 0.6x, and the capsule needs a little over 2.4.
    expect(rest.x).toBeCloseTo(4.2, 1);
    expect(scene.eventsOf('limit_reached')).toEqual([]);
  });

  test.each(BLOCK_KINDS)('a tunnel of %ss exactly its height is walked through on a moving floor', async (kind) => {
    const { scene, rider, platform } = await ride({ ...floor(), motion: moving([0, 0.5, 0]) });
    scene.add_body(block(kind, [1, -9, 2.4], [5, 9, 3]));
    rider.set_move(1, 0);
    scene.step(120, () => expect(platform.is_held()).toBe(false));
    expect(rider.get_position().x).toBeCloseTo(8, 3);
  });

  test('a sealed cell that is too low reports the overlap on every tick, and lets nobody through its walls', async () => {
    const scene = await createScene();
    scene.add_body(block('mesh', [-1, -1, 0], [1, 1, 2.2]));
    const character = scene.add_character({ position: [0, 0, 1.1] });
    scene.step(10);
    expect(scene.eventsOf('overlap').map(({ tick }) => tick)).toEqual(range(10).map((index) => index + 1));
    expect(character.get_position().z).toBeCloseTo(1.1, 3);
  });
});

test.each([0.02, 0.1, 0.25])('a capsule of radius %d climbs a step that is taller than its cap', async (radius) => {
  const { scene, rider } = await ride(floor(), standingAt(0, 0, { radius, position: [0, 0, radius + 0.8] }));
  scene.add_body(block('box', [1, -9, 0], [9, 9, 0.38]));
  rider.set_move(1, 0);
  scene.step(60);
  expect(rider.get_position().x).toBeCloseTo(4, 3);
  expect(rider.get_position().z).toBeCloseTo(0.38 + radius + 0.8, 3);
});

test('a body that has held still sweeps all of its next move', async () => {
  const { scene, rider } = await ride(floor());
  const wall = scene.add_body({ ...block('box', [-3.1, -9, 0], [-3, 9, 3]), motion: moving([600, 0, 0]) });
  const stopper = scene.add_body(block('box', [1, -9, 0], [2, 9, 3]));
  scene.step(3);
  expect(wall.is_held()).toBe(true);
  stopper.remove();
  scene.step();
  expect(rider.get_position().x).toBeCloseTo(7.4, 3);
});
