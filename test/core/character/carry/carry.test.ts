import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../../support/expect.js';
import {
  BLOCK_KINDS,
  block,
  blockShape,
  DECK_KINDS,
  deck,
  floor,
  moving,
  pairs,
  ride,
  standingAt,
} from '../../../support/fixtures.js';
import { STANDING, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { about, rotate } from '../../../support/poses.js';
import { facingOf, positionOf, RADIUS, spotOn } from '../../../support/readings.js';
import { ANGLE_TOLERANCE, DRIFT_TOLERANCE, POSITION_TOLERANCE, SPEED_TOLERANCE } from '../../../support/tolerances.js';
import { add, addScaled, heading, radians, scale, type Vec, X, Y, Z, ZERO } from '../../../support/vectors.js';

const TICKS_IN_AN_HOUR = 216_000;

describe.each(DECK_KINDS)('on a %s deck', (kind) => {
  test.each([0, 100_000])('C1 an idle rider goes round and has not drifted after an hour, %d m out', async (far) => {
    const centre: Vec = [far, -far, 0];
    const disc = { ...deck(kind, 5, centre), motion: moving(ZERO, [0, 0, Math.PI / 2]) };
    const { scene, platform, rider } = await ride(disc, standingAt(far + 3, -far));
    const spot = spotOn(platform, rider);
    scene.step(60);
    expectPosition(rider, add(centre, [0, 3, STANDING]), 60);
    while (scene.world.tick < TICKS_IN_AN_HOUR) scene.world.step();
    scene.step();
    expectNear(spotOn(platform, rider), spot, DRIFT_TOLERANCE);
    expectGrounded(rider, TICKS_IN_AN_HOUR);
  });

  test.each([1, -1, 4])('C2 a rider far out at %d turns a second never lags', async (turns) => {
    const rate = 2 * Math.PI * turns;
    const { scene, rider } = await ride({ ...deck(kind, 10), motion: moving(ZERO, [0, 0, rate]) }, standingAt(9, 0));
    scene.step(120, (tick) => {
      expectPosition(rider, addScaled([0, 0, STANDING], heading(rate * tick * TICK), 9), tick);
      expectGrounded(rider, tick);
    });
    expect(scene.events).toEqual([]);
  });

  test.each(['velocity', 'driven'] as const)(
    'C3 a rider keeps its offset as a %s deck starts and reverses',
    async (type) => {
      const { scene, platform, rider } = await ride({ ...deck(kind, 3), motion: { type } }, standingAt(1, 0.5));
      const start = positionOf(platform);
      let x = 0;
      for (const speed of [0, 6, -6, 0]) {
        for (let done = 0; done < 60; done++) {
          x += speed * TICK;
          if (type === 'driven') platform.move_to(add(start, [x, 0, 0]));
          else platform.set_velocity([speed, 0, 0]);
          scene.step();
          expectPosition(rider, [1 + x, 0.5, STANDING], scene.world.tick);
        }
      }
      expect(scene.events).toEqual([]);
    },
  );

  test('C4 a rider turns with the deck, unless told not to', async () => {
    const { scene, rider } = await ride({ ...deck(kind, 5), motion: moving(ZERO, [0, 0, Math.PI / 2]) });
    const steady = scene.add_character(standingAt(2, 0, { turn_with_ground: false }));
    const turned = scene.add_character(standingAt(0, 2));
    turned.set_facing(1);
    scene.step(60, (tick) => {
      const angle = (Math.PI / 2) * tick * TICK;
      expectNear(facingOf(rider), heading(angle), ANGLE_TOLERANCE);
      expectNear(facingOf(turned), heading(1 + angle), ANGLE_TOLERANCE);
      expectNear(facingOf(steady), X, ANGLE_TOLERANCE);
      expect(turned.get_facing()).toBeCloseTo(1 + angle, 6);
    });
    expectNear(facingOf(rider), Y, ANGLE_TOLERANCE);
    expectPosition(steady, [0, 2, STANDING], 60);
  });

  test.each(['driven', 'velocity'] as const)(
    'C5 walking on a %s deck at rest is walking on a static one',
    async (type) => {
      const fixed = await ride(deck(kind, 10));
      const resting = await ride({ ...deck(kind, 10), motion: { type } });
      fixed.rider.set_move(1, 0);
      resting.rider.set_move(1, 0);
      fixed.scene.step(120, (tick) => {
        resting.scene.step();
        expectPosition(fixed.rider, [WALK_SPEED * tick * TICK, 0, STANDING], tick);
        expectPosition(resting.rider, positionOf(fixed.rider), tick, DRIFT_TOLERANCE);
      });
    },
  );

  test.each([20, -20, 300])('C6 a thin slab going up at %d m/s keeps its rider on top', async (speed) => {
    const { scene, rider } = await ride({ ...deck(kind, 3), motion: moving([0, 0, speed]) }, standingAt(1, 1));
    scene.step(60, (tick) => {
      expectPosition(rider, [1, 1, STANDING + speed * tick * TICK], tick);
      expectGrounded(rider, tick);
    });
    expect(scene.events).toEqual([]);
  });

  test('C6 a lift reversing at 10 m/s keeps its rider on top', async () => {
    const { scene, platform, rider } = await ride({ ...deck(kind, 3), motion: moving(ZERO) });
    for (const speed of [10, -10, 10, -10, 0]) {
      platform.set_velocity([0, 0, speed]);
      scene.step(15, (tick) => {
        expectNear(scene.gap(rider), 0);
        expectGrounded(rider, tick);
      });
    }
    expect(scene.events).toEqual([]);
  });

  test.each([0, 90, 30])('C7 the lower cap keeps its spot as the deck rolls about an axis at %d°', async (degrees) => {
    const [x, y] = scale(heading(radians(degrees + 90)), 3);
    const motion = { type: 'oscillate', axis: heading(radians(degrees)), angle: radians(20), period: 6 } as const;
    const { scene, platform, rider } = await ride({ ...deck(kind, 5), motion }, standingAt(x, y));
    const spot = spotOn(platform, rider);
    scene.step(400, (tick) => {
      expectNear(spotOn(platform, rider), spot, DRIFT_TOLERANCE, `spot on tick ${tick}`);
      expectNear(rider.get_up(), Z, ANGLE_TOLERANCE);
      expectGrounded(rider, tick);
    });
  });

  test.each([180, 0, 70])(
    'C8 walking at %d° to a fast train covers the usual distance along its deck',
    async (degrees) => {
      const { scene, rider } = await ride({ ...deck(kind, 6), motion: moving([50, 0, 0]) });
      const walk = scale(heading(radians(degrees)), WALK_SPEED);
      rider.set_move(1, 0, radians(degrees));
      scene.step(60, (tick) => {
        expectPosition(rider, addScaled([0, 0, STANDING], add(walk, [50, 0, 0]), tick * TICK), tick);
      });
      expectNear(rider.get_relative_velocity(), walk, SPEED_TOLERANCE);
      expectNear(rider.get_ground_velocity(), [50, 0, 0], SPEED_TOLERANCE);
      expectNear(rider.get_velocity(), add(walk, [50, 0, 0]), SPEED_TOLERANCE);
    },
  );
});

describe('a rider carried into a static wall', () => {
  test.each(pairs(BLOCK_KINDS, [2, 15]))('C9 is scraped off by a %s at %d m/s, with no crush', async (kind, speed) => {
    const { scene, platform, rider } = await ride({ ...deck(kind, 2), motion: moving([speed, 0, 0]) });
    scene.add_body(block(kind, [3, -5, 0.05], [3.5, 5, 4]));
    const ticksToEdge = Math.floor((3 - RADIUS + 2) / speed / TICK);
    scene.step(ticksToEdge, (tick) => {
      expectPosition(rider, [Math.min(speed * tick * TICK, 3 - RADIUS), 0, STANDING], tick);
    });
    scene.step(60);
    expectNear(platform.get_position().x, speed * scene.world.tick * TICK);
    expect(rider.get_ground_state()).toBe('air');
    expect(rider.get_position().z).toBeLessThan(0);
    expect(scene.eventsOf('crush')).toEqual([]);
  });

  test.each(pairs(BLOCK_KINDS, [30, 60]))('C9 slides along a %s turned by %d°', async (kind, degrees) => {
    const { scene, rider } = await ride({ ...deck('box', 20), motion: moving([2, 0, 0]) });
    const [normal, along] = [heading(radians(degrees)), heading(radians(degrees - 90))];
    const position = addScaled([0, 0, 2.05], normal, RADIUS + 0.25);
    scene.add_body({ shape: blockShape(kind, [0.25, 10, 2]), position, rotation: about(Z, radians(degrees)) });
    scene.step(90, (tick) => {
      expectPosition(rider, addScaled([0, 0, STANDING], along, 2 * along[0] * tick * TICK), tick);
    });
    expect(scene.events).toEqual([]);
  });
});

describe('a teleported platform', () => {
  test.each(pairs(BLOCK_KINDS, ['static', 'driven', 'velocity'] as const))(
    'C13 takes its rider along, pushes nobody and gives no speed: %s, %s',
    async (kind, type) => {
      const slab = { ...block(kind, [-2, -2, 0], [2, 2, 1]), motion: { type } };
      const { scene, platform, rider } = await ride(slab, { position: [1, 0, 1 + STANDING] });
      scene.add_body(floor(200));
      const bystander = scene.add_character(standingAt(50, 0));
      scene.step();
      platform.teleport([100, 0, 0.5]);
      scene.step(5, (tick) => {
        expectPosition(rider, [101, 0, 1 + STANDING], tick);
        expectPosition(bystander, [50, 0, STANDING], tick);
        expectNear(rider.get_velocity(), ZERO, SPEED_TOLERANCE);
        expectNear(bystander.get_velocity(), ZERO, SPEED_TOLERANCE);
        expectNear(platform.get_point_velocity([101, 0, 1]), ZERO, SPEED_TOLERANCE);
      });
      expect(scene.events).toEqual([]);
    },
  );

  test('C13 turns its rider with it, and a jump on the next tick goes straight up', async () => {
    const { scene, platform, rider } = await ride({ ...deck('box', 5), motion: { type: 'driven' } }, standingAt(3, 0));
    scene.step();
    const rotation = about(Z, 2);
    platform.teleport(add(positionOf(platform), [0, 100, 0]), rotation);
    rider.jump();
    scene.step(40);
    expectNear(rider.get_position(), add([0, 100, 0], rotate(rotation, [3, 0, STANDING])), POSITION_TOLERANCE);
    expectNear(facingOf(rider), heading(2), ANGLE_TOLERANCE);
  });
});

test('a rider who walks from one deck to another is carried by the one under its feet', async () => {
  const { scene, rider } = await ride(
    { ...block('box', [-3, -30, -1], [0, 30, 0]), motion: moving([0, 2, 0]) },
    standingAt(-2, 0),
  );
  const second = scene.add_body({ ...block('box', [0, -30, -1], [9, 30, 0]), motion: moving([0, -3, 0]) });
  rider.set_move(1, 0);
  let lastY = 0;
  scene.step(60, (tick) => {
    const { x, y } = rider.get_position();
    expectNear(x, -2 + WALK_SPEED * tick * TICK);
    // Within a radius of the seam the capsule is over both, and either may carry it, but never both.
    const onFirst = x < -RADIUS || (x < RADIUS && y > lastY);
    expectNear(y - lastY, (onFirst ? 2 : -3) * TICK);
    lastY = y;
  });
  expect(rider.get_ground_body()?.id).toBe(second.id);
});

test('a rider whose platform is removed falls', async () => {
  const { scene, platform, rider } = await ride({ ...deck('box', 3), motion: moving(ZERO) });
  scene.step();
  platform.remove();
  scene.step(10);
  expect(rider.get_ground_state()).toBe('air');
  expect(rider.get_ground_body()).toBeUndefined();
  expect(rider.get_position().z).toBeLessThan(STANDING - 0.2);
});
