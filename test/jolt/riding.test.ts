import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../support/expect.js';
import { fallDepth, JUMP_SPEED, jumpHeight, LANDING_TICK, STANDING, TICK, WALK_SPEED } from '../support/formulas.js';
import { about, compose, IDENTITY, rotate, toLocal, toWorld } from '../support/poses.js';
import { lowerCapOf, positionOf, RADIUS } from '../support/readings.js';
import { ANGLE_TOLERANCE, ARC_TOLERANCE, DRIFT_TOLERANCE, SPEED_TOLERANCE } from '../support/tolerances.js';
import { add, addScaled, heading, radians, scale, subtract, type Vec, X, Y, Z, ZERO } from '../support/vectors.js';
import { sized } from '../tiers/size.js';
import { joltPoseOf, openLab, vecOf } from './lab.js';

const MINUTES = sized(2, 60);

/** Metres a second, at 6 m/s some metres out: two roundings of a float, 60 times a second. */
const FLOAT_SPEED_TOLERANCE = 1e-4;

async function ride(reach: number, x: number, options = {}) {
  const lab = await openLab();
  const platform = lab.deck(reach, { motion: 'kinematic' });
  lab.connect(options);
  return { lab, platform, rider: lab.world.add_character({ position: [x, 0, STANDING] }) };
}

describe('carry on bodies that Jolt moves', () => {
  test(`C1 an idle rider goes round, and is on its spot after ${MINUTES} minutes`, async () => {
    const { lab, platform, rider } = await ride(5, 3, { proxies: false });
    lab.setVelocity(platform, ZERO, [0, 0, Math.PI / 2]);
    const spot = toLocal(joltPoseOf(platform), lowerCapOf(rider));
    lab.run(60);
    expectPosition(rider, [0, 3, STANDING], 60);
    lab.run(3600 * MINUTES - 60);
    expectNear(toLocal(joltPoseOf(platform), lowerCapOf(rider)), spot, DRIFT_TOLERANCE);
    expect(lab.events).toEqual([]);
  });

  test('C2 a rider at 9 m and one turn a second never lags', async () => {
    const { lab, platform, rider } = await ride(10, 9);
    lab.setVelocity(platform, ZERO, [0, 0, 2 * Math.PI]);
    lab.run(120, (tick) => {
      expectPosition(rider, addScaled([0, 0, STANDING], heading(2 * Math.PI * tick * TICK), 9), tick);
      expectGrounded(rider, tick);
    });
    expect(lab.events).toEqual([]);
  });

  test.each([[[20, 20, 20, 20]], [[10, -10, 10, -10, 0]]])(
    'C6 a thin slab at %j m/s keeps its rider',
    async (speeds) => {
      const { lab, platform, rider } = await ride(3, 1);
      let height = 0;
      for (const speed of speeds) {
        lab.setVelocity(platform, [0, 0, speed]);
        lab.run(15, (tick) => {
          height += speed * TICK;
          expectPosition(rider, [1, 0, STANDING + height], tick);
          expectNear(rider.get_position().z - platform.GetPosition().GetZ(), STANDING + 0.1, 10 * DRIFT_TOLERANCE);
          expectGrounded(rider, tick);
        });
      }
      expect(lab.events).toEqual([]);
    },
  );

  test.each([1, 0.5, 0])('D2 a jump at 6 m/s keeps %d of it', async (transfer) => {
    const { lab, platform, rider } = await ride(10, 0, { settings: { transfer } });
    lab.setVelocity(platform, [6, 0, 0]);
    lab.run(10, (tick) => expectPosition(rider, [0.1 * tick, 0, STANDING], tick));
    rider.jump();
    lab.run(LANDING_TICK, (tick) =>
      expectPosition(rider, [1.1 + 0.1 * transfer * (tick - 1), 0, STANDING + jumpHeight(tick)], tick),
    );
    expectGrounded(rider, LANDING_TICK);
    const landed = positionOf(rider);
    lab.run(5, (tick) => expectPosition(rider, addScaled(landed, X, 0.1 * tick), tick));
    expectNear(rider.get_velocity(), [6, 0, 0], FLOAT_SPEED_TOLERANCE);
  });

  test('C10 a loose mirror carries by its share', async () => {
    const { lab, platform, rider } = await ride(10, 0, { settings: () => ({ carry: 0.5 }) });
    lab.setVelocity(platform, [4, 0, 0]);
    lab.run(60);
    expectPosition(rider, [2, 0, STANDING], 60);
  });

  test('P1 a wall pushes an idle character 3 m, and never enters it', async () => {
    const lab = await openLab();
    lab.deck(20);
    const wall = lab.add(lab.box([0.1, 3, 2]), { motion: 'kinematic', position: [-1.1 - RADIUS, 0, 2] });
    lab.connect();
    const player = lab.world.add_character({ position: [0, 0, STANDING] });
    lab.setVelocity(wall, [2, 0, 0]);
    lab.run(120, (tick) => {
      expectPosition(player, [Math.max(0, 2 * tick * TICK - 1), 0, STANDING], tick);
      expect(player.get_position().x - wall.GetPosition().GetX()).toBeGreaterThan(RADIUS + 0.1 - 1e-3);
    });
    expect(lab.events).toEqual([]);
  });

  test('by default a mirror goes on through a crush, and reports it', async () => {
    const lab = await openLab();
    lab.deck(5);
    const ceiling = lab.deck(2, { motion: 'kinematic', position: [0, 0, 3.2] });
    const mirror = lab.connect().get_body(ceiling);
    const player = lab.world.add_character({ position: [0, 0, STANDING] });
    lab.setVelocity(ceiling, [0, 0, -1]);
    lab.run(42);
    expectNear(mirror?.get_position() ?? ZERO, vecOf(ceiling.GetPosition()));
    expectPosition(player, [0, 0, STANDING], 42);
    expect(lab.events.findLast(({ type }) => type === 'overlap')).toMatchObject({
      tick: 42,
      body: mirror?.id,
      depth: expect.closeTo(0.1, 3),
    });
  });

  test('a mirror that stops holds clear of the character, and the game can stop the Jolt body with it', async () => {
    const lab = await openLab();
    lab.deck(5);
    const ceiling = lab.deck(2, { motion: 'kinematic', position: [0, 0, 3.2] });
    const mirror = lab.connect({ settings: { crush: { response: 'stop' } } }).get_body(ceiling);
    const player = lab.world.add_character({ position: [0, 0, STANDING] });
    lab.run(90, () => lab.setVelocity(ceiling, [0, 0, mirror?.is_held() ? 0 : -1]));
    expectNear(mirror?.get_position() ?? ZERO, [0, 0, 2 * STANDING + 0.1], TICK);
    expectNear(vecOf(ceiling.GetPosition()), [0, 0, 2 * STANDING + 0.1], 2 * TICK);
    expectPosition(player, [0, 0, STANDING], 90);
    expect(new Set(lab.events.map(({ type }) => type))).toEqual(new Set(['crush']));
  });

  test.each(['falls asleep', 'is put to sleep'])('a mirror goes on holding when its stopped body %s', async (way) => {
    const lab = await openLab();
    lab.deck(5);
    const ceiling = lab.deck(2, { motion: 'kinematic', position: [0, 0, 3.02] });
    const mirror = lab.connect({ settings: { crush: { response: 'stop' } } }).get_body(ceiling);
    const player = lab.world.add_character({ position: [0, 0, STANDING] });
    lab.setVelocity(ceiling, [0, 0, -3]);
    lab.run(120, () => {
      if (mirror?.is_held() && way === 'falls asleep') lab.setVelocity(ceiling, ZERO);
      else if (mirror?.is_held()) lab.bodies.DeactivateBody(ceiling.GetID());
    });
    expectPosition(player, [0, 0, STANDING], 120);
    expect(mirror?.is_held()).toBe(true);
    player.teleport([4, 0, STANDING]);
    lab.run(1);
    expectNear(mirror?.get_position() ?? ZERO, vecOf(ceiling.GetPosition()));
  });

  test('crush settings with no response leave it at report', async () => {
    const lab = await openLab();
    lab.deck(5);
    const ceiling = lab.deck(5, { motion: 'kinematic', position: [0, 0, 2.8] });
    const mirror = lab.connect({ settings: { crush: { warning_ticks: 5 } } }).get_body(ceiling);
    lab.world.add_character({ position: [0, 0, STANDING] });
    lab.setVelocity(ceiling, [0, 0, -1]);
    lab.run(30);
    expectNear(mirror?.get_position() ?? ZERO, [0, 0, 2.2]);
  });

  test('a Y-up rider goes round, and walks along -Z', async () => {
    const lab = await openLab({ up: 'y' });
    const disc = lab.add(new lab.jolt.CylinderShape(0.25, 8, 0.05), { motion: 'kinematic' });
    lab.connect();
    const rider = lab.world.add_character({ position: [3, 0.25 + STANDING, 0] });
    lab.setVelocity(disc, ZERO, [0, Math.PI / 2, 0]);
    lab.run(60);
    expectPosition(rider, [0, 0.25 + STANDING, -3], 60);
    lab.setVelocity(disc, ZERO);
    rider.set_move(0, 1);
    lab.run(30);
    expectPosition(rider, [0, 0.25 + STANDING, -5], 90);
  });
});

describe('a Jolt body as a reference frame', () => {
  test.each([false, true])('F2 on a body tilted 30°, with local gravity %s', async (isLocal) => {
    const lab = await openLab();
    const tilt = about(X, radians(30));
    const ramp = lab.add(lab.box([10, 10, 0.25]), { motion: 'kinematic', rotation: tilt });
    lab.connect();
    const player = lab.world.add_character();
    const up = rotate(tilt, Z);
    player.set_reference_frame(ramp, isLocal);
    player.teleport(scale(up, 0.25 + STANDING));
    lab.setVelocity(ramp, [3, 0, 0]);
    lab.run(5);
    expectNear(player.get_up(), up, ANGLE_TOLERANCE);
    const start = subtract(positionOf(player), vecOf(ramp.GetPosition()));
    player.configure({ air_control: 0 });
    player.jump();
    lab.run(30, (tick) => {
      const arc = addScaled(scale(up, JUMP_SPEED * tick * TICK), isLocal ? up : Z, -fallDepth(tick));
      expectPosition(player, add(add(vecOf(ramp.GetPosition()), start), arc), tick, ARC_TOLERANCE);
    });
  });

  async function pathAboard(motion: 'static' | 'kinematic' | 'dynamic'): Promise<Vec[]> {
    const lab = await openLab();
    lab.system.SetGravity(lab.vector(ZERO));
    const stairs = [1, 2, 3, 4].map((step): [Vec, Vec] => [
      [4 - step / 4, 2, 0.125],
      [6 + step / 4, 0, step / 4 - 0.125],
    ]);
    const deck: [Vec, Vec] = [
      [10, 4, 0.25],
      [0, 0, -0.25],
    ];
    const ship = lab.add(lab.compound([deck, ...stairs]), { motion });
    lab.connect();
    const player = lab.world.add_character({ position: [0.01, 0, STANDING] });
    player.set_reference_frame(ship, true);
    return Array.from({ length: 150 }, (_, tick) => {
      const axis = rotate(compose(about(Z, tick / 40), about(Y, tick / 70)), X);
      if (motion !== 'static') lab.setVelocity(ship, [30, 40, 0], scale(axis, 0.7));
      player.set_move(tick < 100 ? 1 : 0, 0);
      if (tick === 105) player.jump();
      lab.run(1);
      return toLocal(joltPoseOf(ship), positionOf(player));
    });
  }

  test.each(['kinematic', 'dynamic'] as const)('F3 a tumbling %s ship is walked on as if at rest', async (motion) => {
    const atRest = await pathAboard('static');
    expectNear(atRest[99], [0.01 + 100 * WALK_SPEED * TICK, 0, 1 + STANDING]);
    expectNear(atRest[122], add(atRest[99], [0, 0, jumpHeight(18)]));
    for (const [tick, place] of (await pathAboard(motion)).entries())
      expectNear(place, atRest[tick], undefined, `place aboard on tick ${tick}`);
  });

  test("the frame calls answer for Jolt's centre of mass", async () => {
    const lab = await openLab();
    const center: Vec = [2, 1, 0];
    const shape = new lab.jolt.OffsetCenterOfMassShape(lab.box([1, 1, 1]), lab.vector(center));
    const ship = lab.add(shape, { motion: 'kinematic', rotation: about(Z, Math.PI / 2) });
    const { get_jolt_body } = lab.connect();
    const player = lab.world.add_character({ position: [10, 0, 5], gravity: 0 });
    const spot = toLocal(joltPoseOf(ship), positionOf(player));
    player.set_reference_frame(ship.GetID());
    player.set_move(1, 0);
    expectNear(player.get_world_move_velocity(), [0, WALK_SPEED, 0], SPEED_TOLERANCE);
    player.set_move(0, 0);
    player.set_reference_frame_gravity(true);
    lab.setVelocity(ship, [5, -3, 1], [0.3, -0.4, 1.2]);
    lab.run(60, (tick) => {
      expectPosition(player, toWorld(joltPoseOf(ship), spot), tick);
      expectNear(player.get_reference_frame_velocity(), [5, -3, 1], SPEED_TOLERANCE);
      expectNear(player.get_reference_frame_angular_velocity(), [0.3, -0.4, 1.2], SPEED_TOLERANCE);
    });
    expect(get_jolt_body(player.get_reference_frame())).toBe(ship);

    const velocity = player.get_velocity();
    player.clear_reference_frame();
    expect([player.get_reference_frame(), player.get_reference_frame_gravity()]).toEqual([undefined, false]);
    expectNear(player.get_up(), Z, ANGLE_TOLERANCE);
    expectNear(player.get_velocity(), velocity, SPEED_TOLERANCE);
  });

  test('an empty body made a moment ago is a frame and a parent, and is not solid', async () => {
    const lab = await openLab();
    lab.connect();
    const anchor = lab.add(lab.build(new lab.jolt.EmptyShapeSettings()), { motion: 'kinematic' });
    const player = lab.world.add_character({ gravity: 0 });
    player.set_reference_frame(anchor);
    const child = lab.world.add_body({ shape: { type: 'sphere', radius: 1 }, position: [0, 5, 0], parent: anchor });
    lab.moveKinematic(anchor, [0.5, 0, 0], IDENTITY);
    lab.run(2);
    expectPosition(player, [1, 0, 0], 2);
    expectPosition(child, [1, 5, 0], 2);
    expect(lab.events).toEqual([]);
  });

  test('destroying the body clears the frame', async () => {
    const { lab, platform, rider } = await ride(5, 0);
    rider.set_reference_frame(platform, true);
    lab.destroy(platform);
    lab.run(1);
    expect([rider.get_reference_frame(), rider.is_grounded()]).toEqual([undefined, false]);
  });
});
