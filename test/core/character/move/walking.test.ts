import type { BodyOptions } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../../support/expect.js';
import {
  BLOCK_KINDS,
  type BlockKind,
  block,
  blockShape,
  floor,
  pairs,
  range,
  ride,
  standingAt,
} from '../../../support/fixtures.js';
import { STANDING, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { MeshBuilder } from '../../../support/mesh-builder.js';
import { about, rotate } from '../../../support/poses.js';
import { Random } from '../../../support/random.js';
import { positionOf, RADIUS } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { ANGLE_TOLERANCE, DRIFT_TOLERANCE, MAX_OVERLAP, SPEED_TOLERANCE } from '../../../support/tolerances.js';
import { addScaled, heading, radians, type Vec, Z, ZERO } from '../../../support/vectors.js';

describe('input', () => {
  test.each<[number, number, number, Vec]>([
    [1, 0, 0, [4, 0, 0]],
    [0, -0.5, 0, [0, -2, 0]],
    [3, 4, 0, [2.4, 3.2, 0]],
    [1, 0, Math.PI / 2, [0, 4, 0]],
    [0, 1, Math.PI / 2, [-4, 0, 0]],
  ])('set_move(%d, %d, %d) is capped, turned and scaled, and holds until changed', async (x, y, yaw, velocity) => {
    const { scene, rider } = await ride(floor());
    rider.set_move(x, y, yaw);
    scene.step(60, (tick) => expectPosition(rider, addScaled([0, 0, STANDING], velocity, tick * TICK), tick));
    expectNear(rider.get_velocity(), velocity, SPEED_TOLERANCE);
    const stop = positionOf(rider);
    rider.set_move(0, 0);
    scene.step(5, (tick) => expectPosition(rider, stop, tick, DRIFT_TOLERANCE));
  });

  test.each([
    [0.2, 0.3],
    [1, 0.1],
    [0.6, 2],
  ])('a capsule of radius %d and half height %d stands and stops by its own size', async (radius, half_height) => {
    const { scene, rider } = await ride(floor(), { position: [0, 0, 4], radius, half_height });
    scene.add_body(block('box', [3, -5, 0], [4, 5, 9]));
    rider.set_move(1, 0);
    scene.step(90);
    expectPosition(rider, [3 - radius, 0, radius + half_height], 90);
  });
});

describe('seams', () => {
  const tiles = (kind: BlockKind) =>
    range(64).map((index) => {
      const [x, y] = [(index % 8) - 1, Math.floor(index / 8) - 1];
      return block(kind, [x, y, -0.2], [x + 1, y + 1, 0]);
    });
  const scattered = (column: number, row: number): Vec => {
    const [x, y] = new Random(column, row).vector(0.12);
    return [column / 2 - 1 + x, row / 2 - 1 + y, 0];
  };
  const floors: Record<string, BodyOptions[]> = {
    'separate boxes': tiles('box'),
    'separate hulls': tiles('hull'),
    'separate meshes': tiles('mesh'),
    'a compound': [{ shape: { type: 'compound', children: tiles('box') } }],
    'even triangles': [{ shape: new MeshBuilder().grid(8, 8, (column, row) => [column - 1, row - 1, 0]).shape() }],
    'uneven triangles': [{ shape: new MeshBuilder().grid(16, 16, scattered).shape() }],
    'a heightfield': [
      {
        shape: { type: 'heightfield', heights: new Array(33 * 33).fill(0), columns: 33, spacing: 0.25 },
        position: [-1, -1, 0],
      },
    ],
  };

  test.each(Object.keys(floors))('W1 a floor of %s causes no bump or snag at 9 m/s', async (name) => {
    const scene = await createScene();
    for (const body of floors[name]) scene.add_body(body);
    // From the origin, 0°, 45° and 90° run exactly along seams and over their crossings.
    const walkers = pairs([0, 0.37], [0, 17, 45, 90]).map(([start, degrees]) => {
      const character = scene.add_character(standingAt(start, start, { walk_speed: 9 }));
      character.set_move(1, 0, radians(degrees));
      return { character, start, direction: heading(radians(degrees)) };
    });
    scene.step(40, (tick) => {
      for (const { character, start, direction } of walkers) {
        expectPosition(character, addScaled([start, start, STANDING], direction, 0.15 * tick), tick);
        expectNear(character.get_ground_normal(), Z, ANGLE_TOLERANCE, `normal on tick ${tick}`);
      }
    });
    expect(scene.events).toEqual([]);
  });

  test.each(pairs(BLOCK_KINDS, [20, 45, 80]))(
    'a wall of %s panels met at %d° is slid along without a snag',
    async (kind, degrees) => {
      const { scene, rider } = await ride(floor());
      for (const y of range(8)) scene.add_body(block(kind, [RADIUS, y - 1, 0], [1, y, 3]));
      rider.set_move(1, 0, radians(degrees));
      const along = WALK_SPEED * Math.sin(radians(degrees));
      scene.step(90, (tick) => expectPosition(rider, [0, along * tick * TICK, STANDING], tick));
    },
  );
});

describe('corners', () => {
  test.each(pairs(BLOCK_KINDS, [120, 90, 30]))(
    'W5 %s walls that meet at %d° give a dead stop, and let go at once',
    async (kind, degrees) => {
      const halfAngle = radians(degrees / 2);
      for (const [turn, aim] of pairs([0, 0.7], [0, 0.3])) {
        const turned = (x: number): Vec => rotate(about(Z, turn), [x, 0, STANDING]);
        const rest = -RADIUS / Math.sin(halfAngle);
        const { scene, rider } = await ride(floor(), { position: turned(rest - 1) });
        for (const side of [-1, 1]) {
          const rotation = about(Z, turn - side * halfAngle);
          scene.add_body({
            shape: blockShape(kind, [6, 0.25, 2]),
            position: rotate(rotation, [-5, side * 0.25, 2]),
            rotation,
          });
        }
        rider.set_move(1, 0, turn + aim);
        scene.step(60);
        expectPosition(rider, turned(rest), 60);
        const stop = positionOf(rider);
        scene.step(20, (tick) => {
          expectPosition(rider, stop, tick, DRIFT_TOLERANCE);
          expectNear(rider.get_velocity(), ZERO, SPEED_TOLERANCE, 'velocity in the corner');
        });
        rider.set_move(-1, 0, turn);
        scene.step(5, (tick) => expectPosition(rider, turned(rest - WALK_SPEED * tick * TICK), tick));
        expect(scene.events).toEqual([]);
      }
    },
  );

  test.each(pairs(BLOCK_KINDS, [0.1, 0.3]))(
    'the outer corner of a %s, missed by %d m, is rounded',
    async (kind, miss) => {
      const { scene, rider } = await ride(floor(), standingAt(0, miss));
      scene.add_body(block(kind, [1, -3, 0], [2, 0, 3]));
      rider.set_move(1, 0);
      scene.step(90, (tick) => expectGrounded(rider, tick));
      expect(rider.get_position().x).toBeGreaterThan(3);
      // It is turned aside by no more than it needs, give or take a tick's walk.
      expectNear(rider.get_position().y, RADIUS, WALK_SPEED * TICK);
    },
  );

  test.each(BLOCK_KINDS)('a %s corridor 2 mm wider than the capsule is walked at full speed', async (kind) => {
    const { scene, rider } = await ride(floor());
    scene.add_body(block(kind, [1, RADIUS + 0.001, 0], [5, 2, 3]));
    scene.add_body(block(kind, [1, -2, 0], [5, -RADIUS - 0.001, 3]));
    rider.set_move(1, 0);
    scene.step(90, (tick) => expectPosition(rider, [WALK_SPEED * tick * TICK, 0, STANDING], tick));
  });
});

describe('starting inside something', () => {
  const obstacles: Record<string, BodyOptions> = {
    ...Object.fromEntries(BLOCK_KINDS.map((kind) => [kind, block(kind, [0, -3, -1], [4, 5, 6])])),
    sphere: { shape: { type: 'sphere', radius: 2 }, position: [2, 0, STANDING] },
    capsule: { shape: { type: 'capsule', radius: 2, half_height: 3 }, position: [2, 0, 0] },
    cylinder: { shape: { type: 'cylinder', radius: 2, half_height: 6 }, position: [2, 0, 0] },
  };

  test.each(pairs(Object.keys(obstacles), [0.05, RADIUS, 0.6]))(
    'W6 a character in a %s by %d m ends outside, at rest',
    async (name, depth) => {
      const { scene, rider } = await ride(floor(), standingAt(depth - RADIUS, 0));
      const obstacle = scene.add_body(obstacles[name]);
      scene.step(60, (tick) => expectNear(rider.get_velocity(), ZERO, SPEED_TOLERANCE, `velocity on tick ${tick}`));
      expect(scene.events[0]).toMatchObject({ type: 'overlap', tick: 1, character: rider.id, body: obstacle.id });
      expect(scene.gap(rider, obstacle)).toBeGreaterThan(-MAX_OVERLAP);
      // A mesh is hollow, so there the nearer side of the face may be the inner one.
      if (name !== 'mesh' || depth < RADIUS) {
        expectNear(scene.eventsOf('overlap')[0].depth, depth);
        expectPosition(rider, [-RADIUS, 0, STANDING], 60);
      }
      const rest = positionOf(rider);
      expect(scene.step(10, (tick) => expectPosition(rider, rest, tick, DRIFT_TOLERANCE))).toEqual([]);
      expect(scene.findStuck()).toEqual([]);
    },
  );

  test.each(pairs(BLOCK_KINDS, [0.1, 1]))(
    'W6 a character sunk into a %s floor by %d m rises without being thrown',
    async (kind, depth) => {
      const { scene, rider } = await ride(block(kind, [-9, -7, -5], [9, 11, 0]), {
        position: [1, 0, STANDING - depth],
      });
      scene.step(60, () => expect(rider.get_position().z).toBeLessThan(STANDING + MAX_OVERLAP));
      expectPosition(rider, [1, 0, STANDING], 60);
      expectGrounded(rider, 60);
      expectNear(rider.get_velocity(), ZERO, SPEED_TOLERANCE);
    },
  );
});

test('the contacts name the floor and the wall, with points on them and normals out of them', async () => {
  const { scene, platform, rider } = await ride(floor());
  const wall = scene.add_body(block('box', [1, -3, 0], [2, 3, 4]));
  rider.set_move(1, 0);
  scene.step(30);
  const [below, ahead, ...others] = rider.get_contacts().toSorted((a, b) => a.body - b.body);
  expect([below.body, ahead.body, ...others]).toEqual([platform.id, wall.id]);
  expectNear(below.point, [1 - RADIUS, 0, 0]);
  expectNear(below.normal, Z, ANGLE_TOLERANCE);
  expectNear(ahead.point.x, 1);
  expectNear(ahead.normal, [-1, 0, 0], ANGLE_TOLERANCE);
  expectNear([below.distance, ahead.distance, 0], ZERO);
});
