import type { Transfer } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../../support/expect.js';
import { BLOCK_KINDS, block, DECK_KINDS, deck, moving, pairs, ride, standingAt } from '../../../support/fixtures.js';
import {
  GRAVITY,
  JUMP_SPEED,
  jumpHeight,
  LANDING_TICK,
  STANDING,
  TICK,
  WALK_SPEED,
} from '../../../support/formulas.js';
import { positionOf, RADIUS } from '../../../support/readings.js';
import { SPEED_TOLERANCE } from '../../../support/tolerances.js';
import { add, addScaled, heading, scale, subtract, type Vec, Z, ZERO } from '../../../support/vectors.js';

/** A share of the speed. It admits no tick's worth of turning, which would be 1.7%. */
const TANGENT_SHARE = 0.001;

describe('jumping on a moving deck', () => {
  test.each(pairs(DECK_KINDS, [0, 20, Infinity]))(
    'D2 lands on its spot of a %s, with air control %d',
    async (kind, air_control) => {
      const { scene, rider } = await ride(
        { ...deck(kind, 3), motion: moving([6, 0, 0]) },
        standingAt(0, 0, { air_control }),
      );
      scene.step(50, (tick) => {
        expectPosition(rider, [0.1 * tick, 0, STANDING + jumpHeight(Math.max(tick - 5, 0))], tick);
        if (tick === 5) rider.jump();
      });
      expect(scene.eventsOf('landed').map((event) => event.tick)).toEqual([5 + LANDING_TICK]);
    },
  );

  test.each([0.5, 0.25, 0])('D2 keeps %d of the speed in flight, and all of it on the deck', async (transfer) => {
    const { scene, rider } = await ride({ ...deck('box', 10), motion: moving([6, 0, 0]), transfer });
    let x = 0;
    rider.jump();
    scene.step(45, (tick) => {
      // The tick of take-off is still carried; the tick of landing is still flown.
      x += tick === 1 || tick > LANDING_TICK ? 0.1 : 0.1 * transfer;
      expectPosition(rider, [x, 0, STANDING + jumpHeight(tick)], tick);
    });
  });

  test.each(pairs(DECK_KINDS, [-5.5, -20, 20]))(
    'D3, D11 the arc over a %s lift at %d m/s is the usual one',
    async (kind, speed) => {
      const { scene, rider } = await ride({ ...deck(kind, 3), motion: moving([0, 0, speed]) });
      scene.step(3);
      rider.jump();
      scene.step(40, (tick) => {
        expectPosition(rider, [0, 0, STANDING + speed * (3 + tick) * TICK + jumpHeight(tick)], tick);
        expectGrounded(rider, tick, tick >= LANDING_TICK);
      });
    },
  );

  test.each(pairs([1, -2.5], [1, 20, 77]))(
    'D4 off a disc at %d rad/s on tick %d, flight follows the tangent',
    async (rate, jumpTick) => {
      const { scene, rider } = await ride(
        { ...deck('cylinder', 6), motion: moving(ZERO, [0, 0, rate]) },
        standingAt(5, 0),
      );
      scene.step(jumpTick - 1);
      rider.jump();
      scene.step();
      const angle = rate * jumpTick * TICK;
      const tangent = scale(heading(angle + Math.PI / 2), 5 * rate);
      let last = positionOf(rider);
      expectNear(last, addScaled([0, 0, STANDING + jumpHeight(1)], heading(angle), 5));
      scene.step(30, (tick) => {
        const [x, y] = subtract(positionOf(rider), last);
        expectNear([x / TICK, y / TICK, 0], tangent, TANGENT_SHARE * 5 * Math.abs(rate), `velocity on tick ${tick}`);
        last = positionOf(rider);
      });
    },
  );

  test.each(pairs(BLOCK_KINDS, [50, -50]))(
    'D11 a %s wall 5 cm away on a train at %d m/s does not push',
    async (kind, speed) => {
      const motion = moving([speed, 0, 0]);
      const { scene, rider } = await ride({ ...deck(kind, 3), motion });
      scene.add_body({ ...block(kind, [-1, -3, 0], [-RADIUS - 0.05, 3, 4]), motion });
      rider.jump();
      scene.step(40, (tick) => expectPosition(rider, [speed * tick * TICK, 0, STANDING + jumpHeight(tick)], tick));
    },
  );

  test('D11 nor does a wall that is part of the train', async () => {
    const children = [block('box', [-3, -3, -1], [3, 3, 0]), block('box', [-1, -3, 0], [-RADIUS - 0.05, 3, 4])];
    const { scene, rider } = await ride({ shape: { type: 'compound', children }, motion: moving([50, 0, 0]) });
    rider.jump();
    scene.step(40, (tick) => expectPosition(rider, [50 * tick * TICK, 0, STANDING + jumpHeight(tick)], tick));
  });

  test('what the deck does after take-off does not reach the character', async () => {
    const { scene, platform, rider } = await ride({ ...deck('box', 20), motion: moving([6, 0, 0]) });
    rider.jump();
    scene.step();
    platform.set_velocity([-6, 3, 0]);
    scene.step(30, (tick) => expectPosition(rider, [0.1 * (tick + 1), 0, STANDING + jumpHeight(tick + 1)], tick));
  });
});

describe('the transfer rule', () => {
  test.each<[Transfer, Vec, Vec]>([
    [{}, [3, 4, 2], [3, 4, 2]],
    [{ horizontal: 0.5 }, [3, 4, 2], [1.5, 2, 2]],
    [{ upward: 0.25, downward: 0 }, [3, 4, 2], [3, 4, 0.5]],
    [{ upward: 0, downward: 0.5 }, [3, 4, -2], [3, 4, -1]],
    [{ max_speed: 2.5 }, [3, 4, 0], [1.5, 2, 0]],
    [{ max_speed: 3.5 }, [2, 3, 6], [1, 1.5, 3]],
    [{ max_speed: 9 }, [3, 4, 0], [3, 4, 0]],
  ])('%j of %j keeps %j', async (transfer, velocity, kept) => {
    const { scene, rider } = await ride({ ...deck('box', 10), motion: moving(velocity), transfer });
    rider.jump();
    scene.step(3, (tick) => {
      expectNear(rider.get_velocity(), addScaled(kept, Z, JUMP_SPEED - GRAVITY * tick * TICK), SPEED_TOLERANCE);
    });
  });

  test.each([1, 0.5, 0])('walking off keeps %d of the velocity too', async (transfer) => {
    const { scene, rider } = await ride({ ...deck('box', 1), motion: moving([6, 0, 0]), transfer });
    rider.set_move(0, 1);
    scene.step(45);
    expect(rider.get_ground_state()).toBe('air');
    const { x, y } = rider.get_velocity();
    expectNear([x, y, 0], [6 * transfer, WALK_SPEED, 0], SPEED_TOLERANCE);
  });

  test('spin counts about the centre of mass, not the origin', async () => {
    const body = { ...deck('box', 10), center_of_mass: [2, 0, 0], motion: moving([1, 0, 0], [0, 0, 2]) };
    const { scene, rider } = await ride(body, standingAt(5, 0));
    rider.jump();
    scene.step();
    const spin = scale(heading(2 * TICK + Math.PI / 2), 2 * 3);
    expectNear(rider.get_velocity(), add(spin, [1, 0, JUMP_SPEED - GRAVITY * TICK]), SPEED_TOLERANCE);
  });

  test('landing on other ground ends the inherited motion', async () => {
    const { scene, rider } = await ride({ ...deck('box', 1), motion: moving([6, 0, 0]) });
    scene.add_body(deck('box', 50, [0, 0, -1]));
    rider.set_move(0, 1);
    rider.jump();
    scene.step(60);
    rider.set_move(0, 0);
    scene.step();
    expectGrounded(rider, 61);
    expectNear(rider.get_velocity(), ZERO, SPEED_TOLERANCE);
  });
});
