import { create_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../../support/expect.js';
import { characterOf } from '../../../support/fairground.js';
import {
  BLOCK_KINDS,
  type BlockKind,
  block,
  DECK_KINDS,
  deck,
  floor,
  moving,
  pairs,
  range,
  ride,
  standingAt,
} from '../../../support/fixtures.js';
import {
  GRAVITY,
  JUMP_SPEED,
  jumpHeight,
  LANDING_TICK,
  STANDING,
  TICK,
  WALK_SPEED,
} from '../../../support/formulas.js';
import { RADIUS } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { ARC_TOLERANCE, SPEED_TOLERANCE } from '../../../support/tolerances.js';
import { radians, type Vec, ZERO } from '../../../support/vectors.js';

describe('the arc', () => {
  test.each(DECK_KINDS)('D1 a jump on a %s peaks at 0.795 m on tick 18 and lands on tick 36', async (kind) => {
    const { scene, rider } = await ride(deck(kind, 5));
    rider.jump();
    scene.step(40, (tick) => {
      expectPosition(rider, [0, 0, STANDING + jumpHeight(tick)], tick, ARC_TOLERANCE);
      expectGrounded(rider, tick, tick >= LANDING_TICK);
      if (tick === 18) expectNear(rider.get_position().z, STANDING + 0.795, ARC_TOLERANCE);
    });
  });

  test.each([
    { tick_rate: 10, jump_speed: 5.5, gravity: 18 },
    { tick_rate: 30, jump_speed: 8, gravity: 9.81 },
    { tick_rate: 144, jump_speed: 5.5, gravity: 18 },
    { tick_rate: 360, jump_speed: 12, gravity: 40 },
  ])('D1 the formula holds at $tick_rate Hz, $jump_speed m/s and $gravity m/s²', async ({ tick_rate, ...settings }) => {
    const scene = await createScene({ tick_rate });
    scene.add_body(floor());
    const character = scene.add_character(standingAt(0, 0, settings));
    character.jump();
    scene.step(2 * tick_rate, (tick) => {
      const height = jumpHeight(tick, settings.jump_speed, settings.gravity, 1 / tick_rate);
      expectPosition(character, [0, 0, STANDING + height], tick, ARC_TOLERANCE);
    });
  });

  test.each(pairs(BLOCK_KINDS, [0, 40, 80]))(
    'D9 pressing into a %s wall at %d° does not change it',
    async (kind, degrees) => {
      const { scene, rider } = await ride(floor());
      scene.add_body(block(kind, [RADIUS, -10, 0], [2, 10, 6]));
      rider.set_move(1, 0, radians(degrees));
      scene.step(5);
      rider.jump();
      scene.step(40, (tick) => {
        expectNear(rider.get_position().z, STANDING + jumpHeight(tick), ARC_TOLERANCE, `height on tick ${tick}`);
        expectNear(rider.get_position().x, 0);
        expectGrounded(rider, tick, tick >= LANDING_TICK);
      });
    },
  );

  test.each(BLOCK_KINDS)('a %s ceiling ends the rise, and the character does not cling to it', async (kind) => {
    const { scene, rider } = await ride(floor());
    scene.add_body(block(kind, [-3, -3, 2.7], [3, 3, 3]));
    const touchingTick = range(18).findIndex((tick) => jumpHeight(tick) > 0.3);
    rider.jump();
    scene.step(touchingTick);
    expectNear(rider.get_position().z, STANDING + 0.3);
    scene.step();
    expectNear(rider.get_velocity().z, -GRAVITY * TICK, SPEED_TOLERANCE);
    expect(scene.eventsOf('crush')).toEqual([]);
  });
});

/** Walks along +Y off a ledge, until `airTicks` steps have ended in the air. */
async function walkOff(
  kind: BlockKind,
  airTicks: number,
  { velocity = ZERO as Vec, coyote_ticks = 6, start = 0 } = {},
) {
  const ledge = { ...block(kind, [-3, -3, -1], [3, 1, 0]), motion: moving(velocity) };
  const { scene, rider } = await ride(ledge, standingAt(0, start, { coyote_ticks }));
  rider.set_move(0, 1);
  do scene.step();
  while (rider.is_grounded() && scene.world.tick < 60);
  scene.step(airTicks - 1, (tick) => expectGrounded(rider, tick, false));
  return { scene, rider };
}

describe('coyote time', () => {
  test.each(pairs(BLOCK_KINDS, [0, 0.023, 0.051]))('D5 lasts 6 steps off a %s, starting at %d', async (kind, start) => {
    for (const airTicks of [1, 6, 7]) {
      const { scene, rider } = await walkOff(kind, airTicks, { start });
      rider.jump();
      scene.step();
      if (airTicks <= 6) expectNear(rider.get_velocity().z, JUMP_SPEED - GRAVITY * TICK, SPEED_TOLERANCE);
      scene.step(20);
      expect(scene.eventsOf('jumped'), `after ${airTicks} steps`).toHaveLength(airTicks <= 6 ? 1 : 0);
    }
  });

  test.each([0, 2, 12])('D5 follows coyote_ticks: %d', async (coyote_ticks) => {
    for (const airTicks of [Math.max(coyote_ticks, 1), coyote_ticks + 1]) {
      const { scene, rider } = await walkOff('box', airTicks, { coyote_ticks });
      rider.jump();
      scene.step(5);
      expect(scene.eventsOf('jumped')).toHaveLength(airTicks <= coyote_ticks ? 1 : 0);
    }
  });

  test.each([6, 7])('D5 is the same after a restore, %d steps into the fall', async (airTicks) => {
    const { scene, rider } = await walkOff('box', airTicks);
    const saved = scene.world.save();
    scene.step(30);
    for (const world of [scene.world, await create_world()]) {
      world.restore(saved);
      characterOf(world, rider.id).jump();
      expect(world.step().filter((event) => event.type === 'jumped')).toHaveLength(airTicks === 6 ? 1 : 0);
    }
  });

  test.each([1, 3, 6])('D5 a jump opens no window: a second press after %d steps does nothing', async (delay) => {
    for (const { scene, rider } of [await ride(floor()), await walkOff('box', 1)]) {
      rider.jump();
      scene.step(delay);
      rider.jump();
      scene.step(60);
      expect(scene.eventsOf('jumped')).toHaveLength(1);
    }
  });

  test.each(pairs(BLOCK_KINDS, [1, 6]))(
    'D6 a jump off a moving %s after %d steps has its velocity once',
    async (kind, airTicks) => {
      const { scene, rider } = await walkOff(kind, airTicks, { velocity: [6, 0, 0] });
      rider.jump();
      scene.step(20, (tick) => {
        expectNear(rider.get_position().x, 6 * scene.world.tick * TICK);
        expectNear(rider.get_velocity(), [6, WALK_SPEED, JUMP_SPEED - GRAVITY * tick * TICK], SPEED_TOLERANCE);
      });
    },
  );
});

describe('the jump buffer', () => {
  test.each([0, 2, 6, 15])('a press waits %d more steps for the ground, and no longer', async (jump_buffer_ticks) => {
    const firstChance = LANDING_TICK + 1;
    for (const early of [0, jump_buffer_ticks, jump_buffer_ticks + 1]) {
      const { scene, rider } = await ride(floor(), standingAt(0, 0, { jump_buffer_ticks }));
      rider.jump();
      scene.step(firstChance - early - 1);
      rider.jump();
      scene.step(100);
      const ticks = scene.eventsOf('jumped').map((event) => event.tick);
      expect(ticks, `pressed ${early} steps early`).toEqual(early <= jump_buffer_ticks ? [1, firstChance] : [1]);
    }
  });

  test('several presses before one step are one jump', async () => {
    const { scene, rider } = await ride(floor());
    rider.jump();
    rider.jump();
    scene.step(100, (tick) => expectPosition(rider, [0, 0, STANDING + jumpHeight(tick)], tick, ARC_TOLERANCE));
  });
});
