import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../../support/expect.js';
import {
  BLOCK_KINDS,
  block,
  blockShape,
  floor,
  moving,
  pairs,
  range,
  ride,
  standingAt,
} from '../../../support/fixtures.js';
import { jumpHeight, STANDING, TICK } from '../../../support/formulas.js';
import { MeshBuilder } from '../../../support/mesh-builder.js';
import { about } from '../../../support/poses.js';
import { RADIUS, spotOn } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { SPEED_TOLERANCE } from '../../../support/tolerances.js';
import { addScaled, heading, radians, scale, Z, ZERO } from '../../../support/vectors.js';

/** Metres. How far a pushed character may be from touching the pusher. */
const PUSH_TOLERANCE = 0.01;

describe('a slow wall', () => {
  test.each(pairs(BLOCK_KINDS, [0, 35, 180]))(
    'P1 a %s coming on at %d° pushes 3 m and leaves no speed',
    async (kind, degrees) => {
      const { scene, rider } = await ride(floor());
      const direction = heading(radians(degrees));
      const wall = scene.add_body({
        shape: blockShape(kind, [0.25, 3, 2]),
        position: addScaled([0, 0, 2], direction, -(RADIUS + 1 + 0.25)),
        rotation: about(Z, radians(degrees)),
        motion: moving(scale(direction, 2)),
      });
      const pushed = (metres: number) => addScaled([0, 0, STANDING], direction, metres);
      scene.step(120, (tick) => {
        expectPosition(rider, pushed(Math.max(0, 2 * tick * TICK - 1)), tick, PUSH_TOLERANCE);
        expectNear(rider.get_velocity(), scale(direction, tick > 30 ? 2 : 0), SPEED_TOLERANCE);
        expectGrounded(rider, tick);
      });
      wall.set_velocity(ZERO);
      scene.step(30, (tick) => {
        expectPosition(rider, pushed(3), tick, PUSH_TOLERANCE);
        expectNear(rider.get_velocity(), ZERO, SPEED_TOLERANCE);
      });
      expect(scene.events).toEqual([]);
    },
  );

  test.each(BLOCK_KINDS)('a %s pushes a character that walks against it, or jumps', async (kind) => {
    const { scene, rider } = await ride(floor());
    scene.add_body({ ...block(kind, [-1, -3, 0], [-RADIUS, 3, 5]), motion: moving([2, 0, 0]) });
    rider.set_move(-1, 0);
    scene.step(30);
    rider.jump();
    scene.step(40, (tick) => {
      expectPosition(rider, [2 * (30 + tick) * TICK, 0, STANDING + jumpHeight(tick)], tick, PUSH_TOLERANCE);
    });
  });

  test('a slanted wall squeezes a character out along a fixed one instead of crushing it', async () => {
    const { scene, rider } = await ride(floor());
    scene.add_body(block('box', [RADIUS, -20, 0], [2, 20, 4]));
    const normal = heading(radians(45));
    scene.add_body({
      shape: blockShape('box', [0.25, 10, 2]),
      position: addScaled([0, 0, 2], normal, -(RADIUS + 0.25)),
      rotation: about(Z, radians(45)),
      motion: moving([1, 0, 0]),
    });
    scene.step(120, (tick) => expectPosition(rider, [0, tick * TICK, STANDING], tick, PUSH_TOLERANCE));
    expect(scene.events).toEqual([]);
  });

  test('a rising slab picks up a character that stands over it', async () => {
    const { scene, rider } = await ride(floor());
    const slab = scene.add_body({ ...block('box', [-1, -1, -0.7], [1, 1, -0.51]), motion: moving([0, 0, 3]) });
    scene.step(60, (tick) => {
      expectPosition(rider, [0, 0, STANDING + Math.max(0, 3 * tick * TICK - 0.51)], tick);
      expectGrounded(rider, tick);
    });
    expect(rider.get_ground_body()?.id).toBe(slab.id);
  });
});

describe('a fast, thin mover', () => {
  const walls = {
    ...Object.fromEntries(BLOCK_KINDS.map((kind) => [kind, block(kind, [-0.1, -15, 0], [0, 15, 8])])),
    sheet: { shape: new MeshBuilder().polygon([0, -15, 0], [0, 15, 0], [0, 15, 8], [0, -15, 8]).shape() },
  };

  test.each(pairs(Object.keys(walls), [30, 300]))(
    'P2 a %s at %d m/s never passes through, from 20 offsets',
    async (name, speed) => {
      const scene = await createScene();
      scene.add_body(floor(200));
      scene.add_body({ ...walls[name as keyof typeof walls], motion: moving([speed, 0, 0]) });
      const starts = range(20).map((index) => [1 + (speed * TICK * index) / 20, index - 10]);
      const characters = starts.map(([x, y]) => scene.add_character(standingAt(x, y)));
      scene.step(12, (tick) => {
        starts.forEach(([x, y], index) => {
          const pushed = Math.max(x, speed * tick * TICK + RADIUS);
          expectPosition(characters[index], [pushed, y, STANDING], tick, PUSH_TOLERANCE);
        });
      });
      expect(scene.events).toEqual([]);
    },
  );

  test.each(pairs(BLOCK_KINDS, [10, -10, 30]))(
    'P2 a %s rotor blade at %d rad/s never passes through',
    async (kind, rate) => {
      const scene = await createScene();
      scene.add_body(floor());
      const shape = blockShape(kind, [10, 0.025, 2]);
      const blade = scene.add_body({ shape, position: [0, 0, 2], motion: moving(ZERO, [0, 0, rate]) });
      const ahead = Math.sign(rate);
      const characters = range(20).map((index) => {
        const [x, y] = scale(heading(ahead * (0.6 + 0.037 * index)), 1.5 + 0.4 * index);
        return scene.add_character(standingAt(x, y));
      });
      // Once past the tip a character may fall behind the blade; until then it must stay ahead.
      const withinReach = new Set(characters);
      scene.step(40, (tick) => {
        for (const character of withinReach) {
          const [x, y] = spotOn(blade, character);
          if (Math.hypot(x, y) > 10) withinReach.delete(character);
          else expect(y * ahead, `character ${character.id} on tick ${tick}`).toBeGreaterThan(RADIUS);
        }
      });
      expect(scene.eventsOf('crush')).toEqual([]);
      expect(scene.eventsOf('limit_reached')).toEqual([]);
    },
  );

  test('a driven wall that jumps 30 m in one tick sweeps the character along', async () => {
    const { scene, rider } = await ride(floor());
    const wall = scene.add_body({ ...block('box', [-5.1, -30, 0], [-5, 30, 30]), motion: { type: 'driven' } });
    wall.move_to([24.95, 0, 15]);
    scene.step(5, (tick) => expectPosition(rider, [25 + RADIUS, 0, STANDING], tick, PUSH_TOLERANCE));
  });
});
