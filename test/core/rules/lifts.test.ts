import type { BodySettings, CharacterOptions, Lift } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../support/expect.js';
import {
  block,
  DECK_KINDS,
  deck,
  floor,
  moving,
  PIVOT,
  pairs,
  pathBy,
  ride,
  standingAt,
} from '../../support/fixtures.js';
import { jumpHeight, STANDING, TICK, WALK_SPEED } from '../../support/formulas.js';
import { about } from '../../support/poses.js';
import { positionOf, RADIUS, spotOn } from '../../support/readings.js';
import { createScene } from '../../support/scene.js';
import { SPEED_TOLERANCE } from '../../support/tolerances.js';
import { add, addScaled, type Vec, Z, ZERO } from '../../support/vectors.js';

const HALF_SIZE = 2;
const DECK = deck('box', HALF_SIZE);
const RISE = 3;
const RUN_TICKS = 60;
const RISING = pathBy(DECK, [0, 0, RISE], 1);
const heightAfter = (ticks: number) => STANDING + (RISE * Math.min(ticks, RUN_TICKS)) / RUN_TICKS;

/** A lift with one rider, told to start in the first step. */
async function started(lift: Lift, settings: BodySettings = {}, character?: CharacterOptions) {
  const riding = await ride({ ...DECK, motion: RISING, lift: { start: 'manual', ...lift }, ...settings }, character);
  riding.platform.start();
  return riding;
}

test.each(DECK_KINDS)('D8 a locked %s starts on boarding, launches once, and waits for reset', async (kind) => {
  const body = deck(kind, HALF_SIZE);
  const lift: Lift = { riders: 'locked', exit: { launch: [0, 0, 12] } };
  const options = { ...body, motion: pathBy(body, [0, 0, RISE], 1), lift };
  const { scene, platform, rider } = await ride(options, { position: [0, 0, STANDING + 0.1] });
  // The fall covers 0.075 m in five ticks, and 0.105 m in six.
  expect(scene.step(6)).toMatchObject([{ type: 'landed', tick: 6 }]);
  expect(platform.get_lift_state()).toBe('waiting');
  rider.set_move(1, 0);
  scene.step(RUN_TICKS, (tick) => {
    expectPosition(rider, [0, 0, heightAfter(tick)], tick);
    expect(platform.get_lift_state()).toBe(tick < RUN_TICKS ? 'running' : 'arrived');
    if (tick < 30) rider.jump();
    else rider.set_move(0, 0);
  });
  scene.step(100, (tick) => expectPosition(rider, [0, 0, STANDING + RISE + jumpHeight(tick, 12)], tick));
  expect(scene.eventsOf('lift_started')).toEqual([{ type: 'lift_started', tick: 7, body: platform.id }]);
  expect(scene.eventsOf('lift_arrived')).toEqual([{ type: 'lift_arrived', tick: 6 + RUN_TICKS, body: platform.id }]);
  expect(scene.ticksOf('jumped')).toEqual([]);

  platform.reset();
  expect(platform.get_lift_state()).toBe('waiting');
  expectPosition(rider, [0, 0, STANDING], 0);
  scene.step(5);
  expect(scene.ticksOf('lift_started')).toHaveLength(2);
});

describe('starting', () => {
  test('a manual lift waits under a rider, and start() does nothing once it runs or has arrived', async () => {
    const { scene, platform, rider } = await ride({ ...DECK, motion: RISING, lift: { start: 'manual' } });
    expect(scene.step(20)).toEqual([]);
    expectPosition(platform, DECK.position, 20);
    platform.start();
    scene.step(80, (tick) => {
      expectPosition(rider, [0, 0, heightAfter(tick)], tick);
      platform.start();
    });
    expect([scene.ticksOf('lift_started'), scene.ticksOf('lift_arrived')]).toEqual([[21], [20 + RUN_TICKS]]);
  });

  test('start() sends an empty on_board lift off', async () => {
    const scene = await createScene();
    const lift = scene.add_body({ ...DECK, motion: RISING, lift: {} });
    expect(scene.step(10)).toEqual([]);
    lift.start();
    scene.step(RUN_TICKS);
    expectPosition(lift, addScaled(DECK.position, Z, RISE), RUN_TICKS);
  });

  test.each([0, 0.2])('a walker starts one %d m over the floor once it is all on the deck', async (height) => {
    const { scene, rider } = await ride(floor(), standingAt(-3.03, 0));
    const body = deck('box', HALF_SIZE, [0, 0, height]);
    scene.add_body({ ...body, motion: pathBy(body, [0, 0, RISE], 1), lift: { riders: 'locked' } });
    rider.set_move(1, 0);
    const boarding = Math.ceil((1.03 + RADIUS) / (WALK_SPEED * TICK));
    scene.step(boarding + RUN_TICKS - 1);
    expect(scene.ticksOf('lift_started')).toEqual([boarding + 1]);
    expectNear(rider.get_position().z, height + heightAfter(RUN_TICKS - 1));
  });

  test('nobody starts it by leaning on it, lying dead on it, or having another mask', async () => {
    const { scene, rider } = await ride(floor(), standingAt(-2, 0));
    const body = block('box', [-1, -1, 0], [1, 1, 1]);
    const lift = scene.add_body({ ...body, motion: pathBy(body, Z, 1), lift: {}, layers: 2 });
    scene.add_character({ position: [0, 0, 1 + STANDING] }).set_health(0);
    scene.add_character({ position: [0.5, 0.5, 1 + STANDING], mask: 1 });
    rider.set_move(1, 0);
    scene.step(40);
    expect(lift.get_lift_state()).toBe('waiting');
  });

  test('the last leg is stretched to a whole tick, so the last tick is as fast as the others', async () => {
    const { scene, rider } = await started({}, { motion: pathBy(DECK, [0, 0, RISE], 30.3 * TICK) });
    scene.step(31, (tick) => expectPosition(rider, [0, 0, STANDING + (RISE * tick) / 31], tick));
    expect(scene.ticksOf('lift_arrived')).toEqual([31]);
  });

  test('ticks spent holding for a crush delay the arrival', async () => {
    const { scene } = await started({});
    const beam = scene.add_body(block('box', [-1, -1, 3.01], [1, 1, 4]));
    scene.step(30);
    beam.remove();
    scene.step(RUN_TICKS);
    // Twelve ticks use 0.6 m of the 0.61.
    expect(scene.ticksOf('lift_arrived')).toEqual([RUN_TICKS + 30 - 12]);
  });
});

describe('starting over', () => {
  test('reset() in mid-run takes the riders back, and gives them no speed', async () => {
    const { scene, platform, rider } = await started({ exit: 'inherit' });
    scene.step(30);
    platform.reset();
    rider.jump();
    scene.step(40, (tick) => expectPosition(rider, [0, 0, STANDING + jumpHeight(tick)], tick));
    expect([platform.get_lift_state(), scene.ticksOf('lift_arrived')]).toEqual(['waiting', []]);
  });

  test('a new motion makes it wait again where it is', async () => {
    const { scene, platform, rider } = await started({});
    scene.step(RUN_TICKS);
    platform.configure({ motion: pathBy(DECK, ZERO, 1) });
    scene.step(10);
    expect(platform.get_lift_state()).toBe('waiting');
    platform.start();
    scene.step(RUN_TICKS, (tick) => expectPosition(rider, [0, 0, heightAfter(RUN_TICKS - tick)], tick));
  });

  test('with its lift taken away, a body runs its path and has no state', async () => {
    const { scene, platform, rider } = await ride({ ...DECK, motion: RISING, lift: { start: 'manual' } });
    scene.step(5);
    platform.configure({ lift: null });
    expect([scene.step(RUN_TICKS), platform.get_lift_state()]).toEqual([[], undefined]);
    expectPosition(rider, [0, 0, STANDING + RISE], RUN_TICKS);
  });
});

describe('riders', () => {
  /** Metres. One that walks straight at a rim stops with its side exactly on it, to the core's last bits. */
  const RIM_ROUNDING = 1e-6;
  const SLOW = { motion: pathBy(DECK, [0, 0, RISE], 3) };

  test('free ones jump, and walk off', async () => {
    const { scene, rider } = await started({});
    rider.jump();
    rider.set_move(1, 0);
    scene.step(55);
    expect([scene.ticksOf('jumped'), rider.get_ground_state()]).toEqual([[1], 'air']);
  });

  test.each(pairs(DECK_KINDS, [0, 0.6, 2.4]))('contained ones stay on a %s, heading %d', async (kind, yaw) => {
    const body = deck(kind, HALF_SIZE);
    const { scene, platform, rider } = await started(
      { riders: 'contained' },
      { ...body, motion: pathBy(body, [2, 0, RISE], 2) },
    );
    const start = spotOn(platform, rider);
    rider.set_move(1, 0, yaw);
    scene.step(80, (tick) => expectGrounded(rider, tick));
    const [x, y] = spotOn(platform, rider);
    expect(Math.hypot(x - start[0], y - start[1])).toBeGreaterThan(HALF_SIZE - RADIUS - RIM_ROUNDING);
  });

  test('contained ones slide along the edge, walk back at once, and leave after arrival', async () => {
    const { scene, rider } = await started({ riders: 'contained' }, {}, standingAt(1.5, -1.5));
    rider.set_move(0.8, 0.6);
    scene.step(50);
    const [x, y] = positionOf(rider);
    expectNear(x, HALF_SIZE, RADIUS);
    expectNear(y, -1.5 + 0.6 * WALK_SPEED * 50 * TICK, WALK_SPEED * TICK);
    rider.set_move(-1, 0);
    scene.step(10);
    expectNear(rider.get_position().x, x - WALK_SPEED * 10 * TICK);
    rider.set_move(1, 0);
    scene.step(40);
    expect(rider.get_ground_state()).toBe('air');
  });

  test('contained ones do not step onto a landing that they pass', async () => {
    const { scene, platform, rider } = await started({ riders: 'contained' }, SLOW, standingAt(1.5, 0));
    scene.add_body(block('box', [HALF_SIZE, -3, 0], [9, 3, 0.5]));
    rider.set_move(1, 0);
    scene.step(120);
    expect(rider.get_ground_body()).toBe(platform);
    expectNear(rider.get_position().z, STANDING + 2, RADIUS / 2);
  });

  test.each(['contained', 'locked'] as const)('%s ones cannot jump, drop or be knocked off', async (riders) => {
    const { scene, rider } = await started({ riders }, { ...SLOW, one_way: true });
    scene.step();
    for (const act of [() => rider.jump(), () => rider.drop_through(), () => rider.add_velocity([20, 0, 9])]) {
      act();
      expect(scene.step(20)).toEqual([]);
      expectGrounded(rider, scene.world.tick);
    }
    expectNear(rider.get_position().x, HALF_SIZE, RADIUS);
  });

  test("a locked one's move and crouch wait for the arrival", async () => {
    const { scene, rider } = await started({ riders: 'locked' });
    rider.set_move(1, 0);
    rider.set_crouch(true);
    scene.step(RUN_TICKS - 1, (tick) => expectPosition(rider, [0, 0, heightAfter(tick)], tick));
    scene.step(11);
    expect(rider.is_crouching()).toBe(true);
    expectNear(rider.get_relative_velocity(), [2, 0, 0], SPEED_TOLERANCE);
  });

  test('the rule holds on a child of the deck, and not on other ground', async () => {
    const { scene, platform } = await started({ riders: 'locked' });
    scene.add_body({ ...block('box', [3, -1, -0.1], [5, 1, 0.1]), parent: platform });
    scene.add_body(deck('box', 5, [20, 0, 0]));
    const [aboard, ashore] = [4, 20].map((x) => scene.add_character(standingAt(x, 0)));
    for (const character of [aboard, ashore]) character.set_move(1, 0);
    scene.step(30);
    expectPosition(aboard, [4, 0, heightAfter(30)], 30);
    expectPosition(ashore, [22, 0, STANDING], 30);
  });

  test('removing the lift frees them', async () => {
    const { scene, platform, rider } = await started({ riders: 'locked' });
    scene.add_body(deck('box', 20, [0, 0, -1]));
    rider.set_move(1, 0);
    scene.step(10);
    platform.remove();
    scene.step(60);
    expectNear(rider.get_velocity(), [WALK_SPEED, 0, 0], SPEED_TOLERANCE);
  });
});

describe('the exit', () => {
  const exits: [Lift['exit'], number, Vec][] = [
    ['stay', 1, ZERO],
    ['inherit', 1, [1, 0, RISE]],
    ['inherit', 0.5, [0.5, 0, RISE / 2]],
    [{ launch: [0, 2, 8] }, 1, [0, 2, 8]],
    [{ launch: [0, 2, 8] }, 0.5, [0, 1, 4]],
  ];

  test.each(pairs(['free', 'contained', 'locked'] as const, exits))(
    'for %s riders, %j',
    async (riders, [exit, transfer, velocity]) => {
      const settings = { motion: pathBy(DECK, [1, 0, RISE], 1), transfer, rotation: about(Z, 1) };
      const { scene, rider } = await started({ riders, exit }, settings);
      scene.step(RUN_TICKS);
      scene.step(8, (tick) => {
        const flown = addScaled([0, 0, jumpHeight(tick, velocity[2])], [velocity[0], velocity[1], 0], tick * TICK);
        expectPosition(rider, add([1, 0, STANDING + RISE], flown), tick);
      });
    },
  );

  test('a level one is a knock, which fades on the deck', async () => {
    const { scene, rider } = await started({ exit: 'inherit' }, { motion: pathBy(DECK, [6, 0, 0], 1) });
    scene.step(RUN_TICKS + 40);
    expectNear(rider.get_position().x, 6 + 6 ** 2 / (2 * 20), 6 * TICK);
    expect(scene.ticksOf('left_ground')).toEqual([]);
  });

  test('one who is in the air at the arrival gets nothing', async () => {
    const { scene, rider } = await started({ exit: { launch: [9, 0, 9] } });
    scene.step(RUN_TICKS - 5);
    rider.jump();
    scene.step(80);
    expectPosition(rider, [0, 0, STANDING + RISE], 135);
  });

  test.each<[Lift['exit'], number]>([
    [{ launch: [0, 0, 8] }, 8],
    ['inherit', RISE],
  ])("%j comes on top of a parent's velocity, once", async (exit, speed) => {
    const scene = await createScene();
    const parent = scene.add_body({ ...PIVOT, motion: moving([20, 0, 0]) });
    scene.add_body({ ...DECK, parent, motion: RISING, lift: { exit } }).start();
    const rider = scene.add_character(standingAt(0, 0));
    scene.step(RUN_TICKS);
    scene.step(60, (tick) =>
      expectPosition(rider, [20 + 20 * tick * TICK, 0, STANDING + RISE + jumpHeight(tick, speed)], tick),
    );
  });
});

describe('beside a landing', () => {
  const landingAt = (height: number) => block('box', [-20, -5, height - 0.5], [-HALF_SIZE, 5, height]);

  test('one who boards a locked lift at its very rim is not jammed under the landing above', async () => {
    const rise = 6;
    const lift = { ...DECK, motion: pathBy(DECK, [0, 0, rise], 2), lift: { riders: 'locked' } } as const;
    const { scene, platform, rider } = await ride(lift, standingAt(-HALF_SIZE, 0));
    for (const height of [0, rise]) scene.add_body(landingAt(height));
    rider.set_move(1, 0);
    scene.step(200, () => platform.get_lift_state() === 'arrived' && rider.set_move(0, 0));
    expect(platform.get_lift_state()).toBe('arrived');
    expectNear(rider.get_position().z, STANDING + rise, 0.001, 'height');
  });

  test('a contained rider at the rim goes down with a slow lift', async () => {
    const [depth, seconds] = [4, 5];
    const lift = { ...DECK, motion: pathBy(DECK, [0, 0, -depth], seconds), lift: { riders: 'contained' } } as const;
    const { scene, platform, rider } = await ride(lift, standingAt(-HALF_SIZE + RADIUS, 0));
    scene.add_body(landingAt(0));
    rider.set_move(-1, 0);
    scene.step(seconds / TICK - 1, () => expect(rider.get_ground_body()).toBe(platform));
  });
});

test('a contained rider is not shoved off the deck by one who is put inside it', async () => {
  const spot = (x: number) => standingAt(x, 0, { collide_with_characters: true });
  const { scene, platform, rider } = await started({ riders: 'contained' }, {}, spot(HALF_SIZE - 0.1));
  scene.add_character(spot(HALF_SIZE - 1));
  scene.step(10);
  scene.add_character({ position: [HALF_SIZE - 0.4, 0, heightAfter(10) + 1] });
  scene.step(RUN_TICKS - 11, () => expect(rider.get_ground_body()).toBe(platform));
  expect(rider.get_position().x).toBeLessThanOrEqual(HALF_SIZE + 0.001);
});

test('a rider whose lift stops being one can jump in the next step', async () => {
  const { scene, platform, rider } = await started({ riders: 'locked' });
  scene.step(10);
  platform.configure({ lift: null });
  rider.jump();
  expect(scene.step().map((event) => event.type)).toContain('jumped');
});
