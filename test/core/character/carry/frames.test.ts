import type { BodyOptions, CharacterOptions, Shape } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition, expectRotation } from '../../../support/expect.js';
import {
  BLOCK_KINDS,
  type BlockKind,
  block,
  blockShape,
  deck,
  moving,
  pairs,
  range,
  ride,
  standingAt,
} from '../../../support/fixtures.js';
import {
  fallDepth,
  GRAVITY,
  JUMP_SPEED,
  jumpHeight,
  LANDING_TICK,
  STANDING,
  TICK,
  WALK_SPEED,
} from '../../../support/formulas.js';
import { MeshBuilder } from '../../../support/mesh-builder.js';
import { about, compose, IDENTITY, type Quaternion, rotate, toLocal, toPose, toWorld } from '../../../support/poses.js';
import { facingOf, HALF_HEIGHT, lowerCapOf, poseOf, positionOf, RADIUS, spotOn } from '../../../support/readings.js';
import { ANGLE_TOLERANCE, ARC_TOLERANCE, DRIFT_TOLERANCE, SPEED_TOLERANCE } from '../../../support/tolerances.js';
import {
  add,
  addScaled,
  cross,
  heading,
  mix,
  radians,
  scale,
  subtract,
  toVec,
  type Vec,
  X,
  Y,
  Z,
  ZERO,
} from '../../../support/vectors.js';

/** Metres from a ship's origin to the top of its deck. */
const DECK_TOP = 0.5;

/** A framed character standing in the middle of a ship that has the given rotation. */
async function aboard(kind: BlockKind, rotation: Quaternion, local_gravity: boolean, settings: CharacterOptions = {}) {
  const position = addScaled(rotate(rotation, [0, 0, DECK_TOP + RADIUS]), Z, HALF_HEIGHT);
  const ship = { shape: blockShape(kind, [8, 8, DECK_TOP]), rotation, motion: moving(ZERO) };
  const parts = await ride(ship, { position, ...settings });
  parts.rider.set_reference_frame(parts.platform, local_gravity);
  return parts;
}

/** A weightless character far from a small body, so that only the frame can move it. */
function adrift(body: Partial<BodyOptions>, settings: CharacterOptions = {}) {
  return ride(
    { shape: { type: 'sphere', radius: 0.5 }, ...body },
    { position: [10, 0, 5], gravity: 0, air_control: 0, ...settings },
  );
}

describe('input', () => {
  test('F1 follows the axes of a frame turned by 90°', async () => {
    const { scene, rider } = await aboard('box', about(Z, Math.PI / 2), false);
    rider.set_move(1, 0);
    expectNear(rider.get_world_move_velocity(), [0, 4, 0], SPEED_TOLERANCE);
    scene.step(60);
    expectPosition(rider, [0, 4, DECK_TOP + STANDING], 60);
  });

  test.each(pairs(BLOCK_KINDS, [0.4, 1.6, 3]))(
    'F1 follows a %s frame tilted by %d rad, with no ship motion in the wish',
    async (kind, angle) => {
      const rotation = about([1, 2, 1], angle);
      const { scene, platform, rider } = await aboard(kind, rotation, true);
      scene.step();
      platform.set_velocity([30, -10, 5]);
      rider.set_move(0, 1, 0.5);
      const wish = scale(heading(Math.PI / 2 + 0.5), WALK_SPEED);
      scene.step(60, (tick) => {
        expectNear(rider.get_world_move_velocity(), rotate(rotation, wish), SPEED_TOLERANCE);
        expectNear(spotOn(platform, rider), addScaled([0, 0, DECK_TOP + RADIUS], wish, tick * TICK));
      });
      expectNear(rider.get_relative_velocity(), rotate(rotation, wish), SPEED_TOLERANCE);
      expectNear(rider.get_velocity(), add(rotate(rotation, wish), [30, -10, 5]), SPEED_TOLERANCE);
    },
  );

  test('stays in world axes on a turning deck with no frame', async () => {
    const { scene, rider } = await ride({ ...deck('box', 8), motion: moving(ZERO, [0, 0, 1]) });
    scene.step(60);
    rider.set_move(1, 0);
    scene.step();
    expect(rider.get_reference_frame()).toBeUndefined();
    expectNear(rider.get_world_move_velocity(), [WALK_SPEED, 0, 0], SPEED_TOLERANCE);
    expectPosition(rider, [WALK_SPEED * TICK, 0, STANDING], 61);
  });
});

describe('gravity', () => {
  const tilt = about(X, radians(30));

  test.each(pairs(BLOCK_KINDS, [0, 20]))(
    'F2 stays along world -Z over a tilted %s, with air control %d',
    async (kind, air_control) => {
      const { scene, rider } = await aboard(kind, tilt, false, { air_control });
      const up = rotate(tilt, Z);
      expectNear(rider.get_up(), up, ANGLE_TOLERANCE);
      scene.step(5);
      const start = positionOf(rider);
      rider.jump();
      scene.step(30, (tick) => {
        expectPosition(rider, addScaled(addScaled(start, up, JUMP_SPEED * tick * TICK), Z, -fallDepth(tick)), tick);
      });
    },
  );

  test.each(pairs(BLOCK_KINDS, [30, 90, 180]))(
    'F2 when local gives the usual arc in the axes of a %s tilted %d°',
    async (kind, degrees) => {
      const rotation = about(X, radians(degrees));
      const { scene, rider } = await aboard(kind, rotation, true);
      expectNear(rider.get_up(), rotate(rotation, Z), ANGLE_TOLERANCE);
      scene.step(5);
      rider.jump();
      scene.step(40, (tick) => {
        expectPosition(rider, rotate(rotation, [0, 0, DECK_TOP + STANDING + jumpHeight(tick)]), tick, ARC_TOLERANCE);
        expectGrounded(rider, tick, tick >= LANDING_TICK);
      });
    },
  );

  test('has a switch and a magnitude of its own', async () => {
    const { scene, platform, rider } = await adrift({ rotation: tilt }, { gravity: GRAVITY });
    rider.set_reference_frame(platform);
    expect([rider.get_reference_frame_gravity(), rider.get_gravity()]).toEqual([false, GRAVITY]);
    scene.step(10);
    rider.set_reference_frame_gravity(true);
    rider.set_gravity(6);
    expect([rider.get_reference_frame_gravity(), rider.get_gravity()]).toEqual([true, 6]);
    scene.step(10);
    const velocity = add(scale(Z, -GRAVITY * 10 * TICK), scale(rotate(tilt, Z), -6 * 10 * TICK));
    expectNear(rider.get_velocity(), velocity, SPEED_TOLERANCE);
  });

  test.each(BLOCK_KINDS)('F4 drops a character off a %s ship that rolls over, unless it is local', async (kind) => {
    const { scene, platform, rider } = await aboard(kind, IDENTITY, false);
    const held = scene.add_character({ position: [3, 0, DECK_TOP + STANDING] });
    held.set_reference_frame(platform, true);
    scene.step();
    platform.set_velocity(ZERO, [Math.PI, 0, 0]);
    scene.step(60, (tick) => expectGrounded(held, tick));
    platform.set_velocity(ZERO, ZERO);
    scene.step(60);
    expect(rider.get_ground_state()).toBe('air');
    expect(rider.get_position().z).toBeLessThan(-DECK_TOP - STANDING - fallDepth(60) / 2);
    expectPosition(held, [3, 0, -DECK_TOP - STANDING], 121);
  });
});

describe('a tumbling ship', () => {
  const parts: [Vec, Vec][] = [
    [
      [-3, -3, -1],
      [12, 3, 0],
    ],
    ...range(4).map((step): [Vec, Vec] => [
      [2 + step / 2, -3, 0],
      [12, 3, 0.25 * (step + 1)],
    ]),
    [
      [8, -3, 0],
      [9, 3, 6],
    ],
  ];
  const mesh = new MeshBuilder();
  for (const [low, high] of parts) mesh.box(mix(low, high, 0.5), scale(subtract(high, low), 0.5));
  const hulls: Record<string, Shape> = {
    boxes: { type: 'compound', children: parts.map(([low, high]) => block('box', low, high)) },
    triangles: mesh.shape(),
  };

  async function pathAboard(shape: Shape, type: 'static' | 'velocity' | 'driven'): Promise<Vec[]> {
    const { scene, platform, rider } = await ride(
      { shape, motion: { type }, center_of_mass: [4, 1, -2] },
      standingAt(0.01, 0),
    );
    rider.set_reference_frame(platform, true);
    scene.step();
    let rotation = IDENTITY;
    return range(240).map((tick) => {
      const axis = rotate(about([1, 1, 0], tick / 50), Z);
      rotation = compose(about(axis, 0.7 * TICK), rotation);
      if (type === 'velocity') platform.set_velocity([50, 0, 0], scale(axis, 0.7));
      if (type === 'driven') platform.move_to([50 * (tick + 1) * TICK, 0, 0], rotation);
      rider.set_move(tick < 170 ? 1 : -0.5, tick < 170 ? 0 : 0.3);
      if (tick === 75 || tick === 150) rider.jump();
      scene.step();
      return toLocal(poseOf(platform), positionOf(rider));
    });
  }

  test.each(pairs(Object.keys(hulls), ['velocity', 'driven'] as const))(
    'F3 of %s with %s motion is walked, climbed and jumped on as if at rest',
    async (name, type) => {
      const atRest = await pathAboard(hulls[name], 'static');
      expectNear(atRest[74], [0.01 + 75 * WALK_SPEED * TICK, 0, 1 + STANDING]);
      expectNear(atRest[167], [8 - RADIUS, 0, 1 + STANDING + jumpHeight(18)]);
      (await pathAboard(hulls[name], type)).forEach((place, tick) => {
        expectNear(place, atRest[tick], undefined, `place aboard on tick ${tick}`);
      });
    },
  );
});

describe('following', () => {
  test('position and rotation follow the frame in the air, and its velocities are those of the centre of mass', async () => {
    const [centre, linear, angular]: Vec[] = [
      [1, 2, 0],
      [5, -3, 1],
      [0.3, -0.4, 1.2],
    ];
    const { scene, platform, rider } = await adrift({ center_of_mass: centre, motion: moving(ZERO) });
    rider.set_reference_frame(platform);
    expect(rider.get_reference_frame()?.id).toBe(platform.id);
    platform.set_velocity(linear, angular);
    scene.step(120, (tick) => {
      const pose = toPose(addScaled(centre, linear, tick * TICK), about(angular, 1.3 * tick * TICK));
      expectPosition(rider, toWorld(pose, subtract([10, 0, 5], centre)), tick);
      expectRotation(rider.get_rotation(), pose.rotation);
      expectNear(rider.get_reference_frame_velocity(), linear, SPEED_TOLERANCE);
      expectNear(rider.get_reference_frame_angular_velocity(), angular, SPEED_TOLERANCE);
      expectNear(rider.get_relative_velocity(), ZERO, SPEED_TOLERANCE);
    });
  });

  test('velocity relative to the frame turns with it', async () => {
    const { scene, platform, rider } = await adrift({ motion: moving(ZERO) });
    rider.set_velocity([2, 0, 0]);
    rider.set_reference_frame(platform);
    platform.set_velocity(ZERO, [0, 0, 1]);
    scene.step(90, (tick) => {
      const turned = about(Z, tick * TICK);
      expectPosition(rider, rotate(turned, [10 + 2 * tick * TICK, 0, 5]), tick);
      expectNear(rider.get_relative_velocity(), rotate(turned, [2, 0, 0]), SPEED_TOLERANCE);
    });
  });

  test('a jump in a frame comes down on its spot, however the ship swerves', async () => {
    const { scene, platform, rider } = await aboard('box', IDENTITY, false);
    scene.step();
    platform.set_velocity([20, 0, 0]);
    rider.jump();
    scene.step(40, (tick) => {
      expectNear(spotOn(platform, rider), [0, 0, DECK_TOP + RADIUS + jumpHeight(tick)], undefined, `tick ${tick}`);
      if (tick === 10) platform.set_velocity([-20, 15, 8], [0, 0, 2]);
    });
  });

  test.each<[Vec]>([[[5, 0, 0]], [[5, 2, 0]], [[0, 0, 0]]])(
    'other ground moving at %j carries as usual, and the frame adds nothing',
    async (velocity) => {
      const { scene, rider } = await ride({ ...deck('box', 3), motion: moving(velocity) });
      const frame = scene.add_body({
        shape: { type: 'sphere', radius: 1 },
        position: [0, 0, -9],
        motion: moving([5, 0, 0]),
      });
      scene.step();
      rider.set_reference_frame(frame);
      scene.step(60, (tick) => {
        expectPosition(rider, addScaled([0, 0, STANDING], velocity, (tick + 1) * TICK), tick);
        expectNear(rider.get_velocity(), velocity, SPEED_TOLERANCE);
      });
    },
  );

  test('a frame cannot drag a character through a static wall', async () => {
    const { scene, platform, rider } = await adrift({ motion: moving(ZERO) });
    scene.add_body(block('box', [12, -9, 2], [12.1, 9, 12]));
    rider.set_reference_frame(platform);
    platform.set_velocity([30, 0, 0]);
    scene.step(10, (tick) => expectPosition(rider, [Math.min(10 + tick / 2, 12 - RADIUS), 0, 5], tick));
  });

  test("a body's teleport takes a framed character along, and a character's keeps its frame", async () => {
    const { scene, platform, rider } = await adrift({ motion: { type: 'driven' } });
    rider.set_reference_frame(platform, true);
    const pose = toPose([100, 0, 0], about(Y, 1));
    platform.teleport(pose.position, pose.rotation);
    scene.step(3);
    expectPosition(rider, toWorld(pose, [10, 0, 5]), 3);
    expectNear(rider.get_velocity(), ZERO, SPEED_TOLERANCE);
    rider.teleport([0, 0, 7]);
    scene.step();
    expectPosition(rider, [0, 0, 7], 4);
    expect(rider.get_reference_frame()?.id).toBe(platform.id);
    expect(rider.get_reference_frame_gravity()).toBe(true);
  });
});

describe('entering', () => {
  test('keeps the world velocity, and so does switching', async () => {
    const { scene, platform, rider } = await adrift({ motion: moving([6, 0, 0]) });
    const other = scene.add_body({
      shape: { type: 'sphere', radius: 1 },
      rotation: about(X, 1),
      motion: moving([0, -20, 3]),
    });
    const velocity: Vec = [1, 2, 3];
    rider.set_velocity(velocity);
    scene.step();
    for (const frame of [platform, other]) {
      const start = lowerCapOf(rider);
      rider.set_reference_frame(frame);
      expectNear(rider.get_velocity(), velocity, SPEED_TOLERANCE);
      const relative = subtract(velocity, toVec(frame.get_point_velocity(start)));
      expectNear(rider.get_relative_velocity(), relative, SPEED_TOLERANCE);
      scene.step(20, (tick) => expectNear(lowerCapOf(rider), addScaled(start, velocity, tick * TICK)));
    }
  });

  test('the frame of the deck underfoot does not disturb a rider', async () => {
    const { scene, platform, rider } = await ride(
      { ...deck('box', 8), motion: moving([50, 0, 0], [0, 0, 1]) },
      standingAt(5, 0),
    );
    const spot = spotOn(platform, rider);
    scene.step(30, (tick) => {
      expectNear(spotOn(platform, rider), spot, DRIFT_TOLERANCE, `spot on tick ${tick}`);
      if (tick === 10) rider.set_reference_frame(platform);
      if (tick === 20) rider.clear_reference_frame();
    });
    expect(scene.events).toEqual([]);
  });

  test.each([0.3, 1.5, 3])(
    'a tilt of %d rad turns the capsule about its lower cap by the shortest arc',
    async (angle) => {
      const tilt = about([1, 2, 0], angle);
      // The frame's own heading must not reach the character.
      const { platform, rider } = await adrift({ rotation: compose(tilt, about(Z, 2)) });
      rider.set_facing(0.7);
      rider.set_reference_frame(platform);
      expectNear(rider.get_position(), addScaled([10, 0, 5 - HALF_HEIGHT], rotate(tilt, Z), HALF_HEIGHT));
      expectRotation(rider.get_rotation(), compose(tilt, about(Z, 0.7)));
    },
  );

  test.each([0, 0.7, 2])('an upside-down frame turns the capsule about its facing of %d rad', async (yaw) => {
    const { platform, rider } = await adrift({ rotation: [0, 1, 0, 0] });
    rider.set_facing(yaw);
    rider.set_reference_frame(platform);
    expectNear(rider.get_position(), [10, 0, 5 - 2 * HALF_HEIGHT]);
    expectNear(rider.get_up(), [0, 0, -1], ANGLE_TOLERANCE);
    expectNear(facingOf(rider), heading(yaw), ANGLE_TOLERANCE);
  });
});

describe('leaving', () => {
  test.each(pairs(['cleared', 'removed'], [0, 0.7]))(
    'F5 a frame %s in mid-air, spinning at %d rad/s, leaves no trace but its velocity',
    async (how, spin) => {
      const { scene, platform, rider } = await aboard('box', about(X, 0.5), true, { air_control: 0 });
      scene.step();
      platform.set_velocity([50, 5, -3], [spin, 0, 0]);
      rider.jump();
      scene.step(15);
      const [velocity, lowerCap] = [toVec(rider.get_velocity()), lowerCapOf(rider)];
      if (how === 'cleared') rider.clear_reference_frame();
      else platform.remove();
      expect(rider.get_reference_frame()).toBeUndefined();
      expect(rider.get_reference_frame_gravity()).toBe(false);
      expectNear(rider.get_up(), Z, ANGLE_TOLERANCE);
      expectRotation(rider.get_rotation(), IDENTITY);
      expectNear(lowerCapOf(rider), lowerCap);
      expectNear(rider.get_reference_frame_velocity(), ZERO, 0);
      expectNear(rider.get_reference_frame_angular_velocity(), ZERO, 0);
      expectNear(rider.get_velocity(), velocity, SPEED_TOLERANCE);
      scene.step(5, (tick) => {
        expectNear(lowerCapOf(rider), addScaled(addScaled(lowerCap, velocity, tick * TICK), Z, -fallDepth(tick)));
      });
    },
  );

  test.each([1, 0.5, 0])(
    "hands over %d of the frame's motion by its transfer rule, and keeps the heading",
    async (transfer) => {
      const { scene, platform, rider } = await adrift({ motion: moving(ZERO), transfer });
      rider.set_reference_frame(platform);
      platform.set_velocity([6, 0, 0], [0, 0, 1]);
      scene.step(30);
      rider.clear_reference_frame();
      const velocity = add([6, 0, 0], cross(Z, scale(heading(0.5), 10)));
      expectNear(rider.get_velocity(), scale(velocity, transfer), SPEED_TOLERANCE);
      expectNear(facingOf(rider), heading(0.5), ANGLE_TOLERANCE);
    },
  );
});
