import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../../support/expect.js';
import {
  BLOCK_KINDS,
  type BlockKind,
  block,
  floor,
  moving,
  PIVOT,
  pairs,
  range,
  ride,
  standingAt,
} from '../../../support/fixtures.js';
import { STANDING, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { about } from '../../../support/poses.js';
import { lowerCapOf, RADIUS } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { POSITION_TOLERANCE } from '../../../support/tolerances.js';
import { heading, radians, scale, X, Y } from '../../../support/vectors.js';

/** Ten walkers head for a step whose face is at x = 0. Their starts are spread over one tick's travel. */
async function approach(kind: BlockKind, height: number, walk_speed: number) {
  const scene = await createScene();
  scene.add_body(floor());
  scene.add_body(block(kind, [0, -9, 0], [9, 9, height]));
  const walkers = range(10).map((index) => {
    const [x, y] = [-0.45 - (walk_speed * TICK * index) / 10, index - 5];
    const character = scene.add_character(standingAt(x, y, { walk_speed }));
    character.set_move(1, 0);
    return { character, y, freeX: (tick: number) => x + walk_speed * tick * TICK };
  });
  return { scene, walkers, ticks: Math.ceil(0.5 / (walk_speed * TICK)) + 5 };
}

describe.each(BLOCK_KINDS)('a %s step', (kind) => {
  test.each(pairs([0.3, 0.39], [0.2, 4, 12]))(
    'W3 of %d m is climbed at %d m/s with no stall or burst',
    async (height, speed) => {
      const { scene, walkers, ticks } = await approach(kind, height, speed);
      scene.step(ticks, (tick) => {
        for (const { character, y, freeX } of walkers) {
          const position = character.get_position();
          expectNear([position.x, position.y, 0], [freeX(tick), y, 0], POSITION_TOLERANCE, `place on tick ${tick}`);
          expectGrounded(character, tick);
        }
      });
      for (const { character } of walkers) expectNear(character.get_position().z, STANDING + height);
      expect(scene.events).toEqual([]);
    },
  );

  test.each(pairs([0.45, 0.41], [0.2, 4, 12]))('W3 of %d m is never climbed at %d m/s', async (height, speed) => {
    const { scene, walkers } = await approach(kind, height, speed);
    scene.step(45, (tick) => {
      for (const { character, y, freeX } of walkers) {
        expectPosition(character, [Math.min(freeX(tick), -RADIUS), y, STANDING], tick);
      }
    });
  });

  test.each([30, 75])('W3 met at %d° is climbed without being turned aside', async (degrees) => {
    const { scene, rider } = await ride(floor(), standingAt(-0.5, 0));
    scene.add_body(block(kind, [0, -9, 0], [9, 9, 0.3]));
    rider.set_move(1, 0, radians(degrees));
    scene.step(60);
    const [x, y] = scale(heading(radians(degrees)), WALK_SPEED);
    expectPosition(rider, [x - 0.5, y, STANDING + 0.3], 60);
  });

  test.each([
    [0.1, 0.15, false],
    [0.2, 0.15, true],
    [0.7, 0.65, true],
    [0.7, 0.75, false],
  ])('with step_height %d, climbing %d m is %s', async (step_height, height, climbs) => {
    const { scene, rider } = await ride(floor(), standingAt(-1, 0, { step_height }));
    scene.add_body(block(kind, [0, -9, 0], [9, 9, height]));
    rider.set_move(1, 0);
    scene.step(60);
    expectNear(rider.get_position().z, STANDING + (climbs ? height : 0));
  });

  test('is not climbed where there is no headroom over it', async () => {
    const { scene, rider } = await ride(floor(), standingAt(-1, 0));
    scene.add_body(block(kind, [0, -9, 0], [9, 9, 0.3]));
    scene.add_body(block(kind, [-9, -9, 2.5], [9, 9, 3]));
    rider.set_move(1, 0);
    scene.step(60);
    expect(rider.get_position().x).toBeLessThan(0);
    expect(scene.findStuck()).toEqual([]);
  });

  test.each([
    [0.45, true],
    [1, false],
  ])('walking down %d m keeps the ground: %s', async (height, stays) => {
    const { scene, rider } = await ride(floor(), { position: [-1, 0, STANDING + height] });
    scene.add_body(block(kind, [-9, -9, 0], [0, 9, height]));
    rider.set_move(1, 0);
    scene.step(60);
    expectPosition(rider, [3, 0, STANDING], 60);
    expect(scene.events.map((event) => event.type)).toEqual(stays ? [] : ['left_ground', 'landed']);
  });
});

test.each(pairs(BLOCK_KINDS, [0, 50]))(
  '%s stairs moving at %d m/s are walked up and down at full speed',
  async (kind, speed) => {
    const motion = moving([speed, 0, 0]);
    const { scene, rider } = await ride({ ...floor(), motion }, standingAt(-1, 0));
    for (const step of range(8))
      scene.add_body({ ...block(kind, [0.3 * step, -2, 0], [9, 2, 0.18 * (step + 1)]), motion });
    scene.step(120, (tick) => {
      // The first step is taken before any input, to show the rider at rest.
      const walked = tick <= 61 ? tick - 1 : 121 - tick;
      expectNear(
        rider.get_position().x,
        -1 + (speed * tick + WALK_SPEED * walked) * TICK,
        POSITION_TOLERANCE,
        `x on tick ${tick}`,
      );
      if (tick === 61) expectNear(rider.get_position().z, STANDING + 8 * 0.18);
      rider.set_move(tick < 61 ? 1 : -1, 0);
    });
    expectNear(rider.get_position().z, STANDING);
    expect(scene.events).toEqual([]);
  },
);

test.each([
  { height: 1.6, taller: 1.9, lean: -0.2, tilt: -0.1, yaw: 0 },
  { height: 1.3, taller: 1.6, lean: -0.2, tilt: -0.2, yaw: -0.2 },
])('the top of a block $height m tall is no footing for a step onto a leaning one', async (given) => {
  const { scene, rider } = await ride(floor(), standingAt(-1.5, 0));
  scene.add_body({ ...block('box', [1, -3, 0], [2, 3, given.taller]), rotation: about(Y, given.lean) });
  scene.add_body(block('box', [-1, 0.7, 0], [1.5, 1.7, given.height]));
  rider.set_reference_frame(scene.add_body({ ...PIVOT, rotation: about(X, given.tilt) }), true);
  rider.set_move(1, 0, given.yaw);
  scene.step(60, (tick) => expectNear(lowerCapOf(rider)[2], RADIUS, POSITION_TOLERANCE, `height on tick ${tick}`));
  expect(rider.get_position().x).toBeGreaterThan(0);
});
