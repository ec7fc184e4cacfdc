import type { BodyOptions, Motion, Shape } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../../../support/expect.js';
import { block, moving, pairs, range } from '../../../support/fixtures.js';
import { jumpHeight, LANDING_TICK, STANDING, TICK, WALK_SPEED } from '../../../support/formulas.js';
import { MeshBuilder } from '../../../support/mesh-builder.js';
import { inverse, rotate, toLocal } from '../../../support/poses.js';
import {
  CROUCH_HALF_HEIGHT,
  facingOf,
  HALF_HEIGHT,
  lowerCapOf,
  poseOf,
  positionOf,
  RADIUS,
  spotOn,
} from '../../../support/readings.js';
import { changeLevel, TO_Y_UP } from '../../../support/reflect.js';
import { createScene } from '../../../support/scene.js';
import { ANGLE_TOLERANCE, DRIFT_TOLERANCE, MAX_HOVER } from '../../../support/tolerances.js';
import {
  addScaled,
  distance,
  dot,
  length,
  normalize,
  scale,
  toVec,
  type Vec,
  X,
  Z,
  ZERO,
} from '../../../support/vectors.js';

const PLANET_RADIUS = 20;
const PLANET: BodyOptions = { shape: { type: 'sphere', radius: PLANET_RADIUS }, up_field: 'radial' };
const MOTIONS: Record<string, Motion | undefined> = {
  still: undefined,
  tumbling: moving([50, -20, 5], [0.3, 0.5, -0.4]),
};
/** Metres in one tick. */
const STRIDE = WALK_SPEED * TICK;
/** Radians. Up may be that of where the tick began. */
const UP_LAG = (1.01 * STRIDE) / PLANET_RADIUS;

/** A character at rest on the body, with its lower cap at `cap`. */
async function settle(body: BodyOptions, cap: Vec, up: Vec, walk_speed = WALK_SPEED) {
  const scene = await createScene();
  const frame = scene.add_body({ ...body, motion: undefined });
  const walker = scene.add_character({ position: addScaled(cap, Z, HALF_HEIGHT), walk_speed });
  walker.set_reference_frame(frame, true);
  scene.step();
  expectPosition(walker, addScaled(cap, up, HALF_HEIGHT), 1);
  if (body.motion) frame.configure({ motion: body.motion });
  const inFrame = (direction: Vec) => rotate(inverse(poseOf(frame).rotation), direction);
  return { scene, frame, walker, inFrame, spot: () => spotOn(frame, walker) };
}

const onPlanet = (up: Vec, motion?: Motion) => settle({ ...PLANET, motion }, scale(up, PLANET_RADIUS + RADIUS), up);

describe('a planet', () => {
  test.each(pairs(Object.keys(MOTIONS), [0, 2]))('F6 one lap of a %s one, heading %d', async (name, yaw) => {
    const { scene, walker, inFrame, spot } = await onPlanet(Z, MOTIONS[name]);
    const start = spot();
    const [ahead, side]: Vec[] = [
      [Math.cos(yaw), Math.sin(yaw), 0],
      [-Math.sin(yaw), Math.cos(yaw), 0],
    ];
    const lapTicks = Math.round((2 * Math.PI * (PLANET_RADIUS + RADIUS)) / STRIDE);
    let facing = inFrame(facingOf(walker));
    walker.set_move(1, 0, yaw);
    const events = scene.step(lapTicks, (tick) => {
      expectGrounded(walker, tick);
      expectNear(dot(spot(), side), 0);
      expectNear(inFrame(toVec(walker.get_up())), normalize(spot()), UP_LAG, `up on tick ${tick}`);
      expectNear(inFrame(facingOf(walker)), facing, 2 * UP_LAG, `facing on tick ${tick}`);
      facing = inFrame(facingOf(walker));
      if (tick === Math.round(lapTicks / 4)) expectNear(spot(), scale(ahead, length(start)), STRIDE);
    });
    expect(events).toEqual([]);
    expectNear(spot(), start, STRIDE);
  });

  const places: Vec[] = [Z, X, [0, 0, -1], normalize([-1, 2, -2])];

  test.each(pairs(Object.keys(MOTIONS), places))('on a %s one at %j, it rests and jumps as usual', async (name, up) => {
    const { scene, walker, spot } = await onPlanet(up, MOTIONS[name]);
    const start = spot();
    scene.step(60, (tick) => expectNear(spot(), start, 2 * DRIFT_TOLERANCE, `spot on tick ${tick}`));
    walker.jump();
    scene.step(40, (tick) => expectNear(spot(), addScaled(start, up, jumpHeight(tick))));
    expect(scene.ticksOf('landed')).toEqual([61 + LANDING_TICK]);
  });

  test("the axes of set_move start as the body's, tipped by the shortest arc", async () => {
    const { walker } = await onPlanet(X);
    walker.set_move(0.6, 0.8);
    expectNear(walker.get_world_move_velocity(), scale([0, 0.8, -0.6], WALK_SPEED));
  });

  test('two that set off in opposite directions meet on the far side, and block each other', async () => {
    const speed = 10 * WALK_SPEED;
    const { scene, frame, walker } = await settle(PLANET, [0, 0, PLANET_RADIUS + RADIUS], Z, speed);
    walker.set_move(1, 0);
    scene.step(2);
    const other = scene.add_character({ position: [0, 0, PLANET_RADIUS + STANDING], walk_speed: speed });
    other.set_reference_frame(frame, true);
    other.set_move(-1, 0);
    expect(scene.step(150)).toEqual([]);
    expectNear(distance(lowerCapOf(walker), lowerCapOf(other)), 2 * RADIUS, MAX_HOVER);
    expectNear(walker.get_up(), [0, 0, -1], (2 * speed * TICK) / PLANET_RADIUS);
  });

  test('one-way ground and crouching follow its up', async () => {
    const { scene, walker, spot } = await onPlanet(X);
    scene.add_body({ ...block('box', [PLANET_RADIUS + 0.5, -2, -2], [PLANET_RADIUS + 0.6, 2, 2]), one_way: true });
    walker.jump();
    scene.step(40);
    expectNear(spot(), [PLANET_RADIUS + 0.6 + RADIUS, 0, 0]);
    walker.drop_through();
    walker.set_crouch(true);
    scene.step(30);
    expectPosition(walker, [PLANET_RADIUS + RADIUS + CROUCH_HALF_HEIGHT, 0, 0], 71);
  });

  test('up points away from the centre of mass, not the origin', async () => {
    const children = [{ shape: PLANET.shape, position: [0, 0, -30] }];
    const body: BodyOptions = { ...PLANET, shape: { type: 'compound', children }, center_of_mass: [0, 0, -30] };
    const { walker } = await settle(body, [PLANET_RADIUS + RADIUS, 0, -30], X);
    expectNear(walker.get_up(), X, ANGLE_TOLERANCE);
  });

  test('a character dropped from far off falls straight to it', async () => {
    const up = normalize([1, 1, -1]);
    const scene = await createScene();
    const [planet, faller] = [scene.add_body(PLANET), scene.add_character()];
    faller.set_reference_frame(planet, true);
    faller.teleport(scale(up, 2 * PLANET_RADIUS));
    scene.step(100);
    expectGrounded(faller, 100);
    expectNear(normalize(positionOf(faller)), up, HALF_HEIGHT / PLANET_RADIUS);
    expectNear(length(positionOf(faller)), PLANET_RADIUS + STANDING);
  });

  test('at its very centre a character keeps a sound up', async () => {
    const scene = await createScene();
    const [field, drifter] = [
      scene.add_body({ ...PLANET, layers: 0 }),
      scene.add_character({ position: [0, 0, HALF_HEIGHT] }),
    ];
    drifter.set_reference_frame(field, true);
    scene.step(30, () => expectNear(length(toVec(drifter.get_up())), 1, ANGLE_TOLERANCE));
    expect(length(lowerCapOf(drifter))).toBeLessThan(2 * STANDING);
  });

  test('it has no effect without the frame, and null takes the field away', async () => {
    const up = normalize([1, 0, 3]);
    const { scene, frame, walker } = await onPlanet(up);
    const stranger = scene.add_character({ position: [0, 30, 0] });
    frame.configure({ up_field: null });
    scene.step();
    for (const character of [walker, stranger]) expectNear(character.get_up(), Z, ANGLE_TOLERANCE);
  });

  test('a capsule with no room to turn keeps its up until it has', async () => {
    const scene = await createScene();
    const field = scene.add_body({ ...PLANET, layers: 0 });
    const character = scene.add_character({ position: [0, 0, 5], gravity: 0, air_control: Infinity });
    character.set_reference_frame(field, true);
    // A slot that fits the capsule, and would have it lean along X as it goes along Y.
    const walls = [-1, 1].map((side) =>
      scene.add_body({ ...block('box', [-1, -9, 0], [1, 9, 9]), position: [side * (1.005 + RADIUS), 0, 4.5] }),
    );
    field.configure({ center_of_mass: [-4, 0, 0.2] });
    scene.step(10);
    expectNear(character.get_up(), Z, 0.01);
    for (const wall of walls) wall.remove();
    scene.step(2);
    expectNear(character.get_up(), normalize(addScaled(lowerCapOf(character), [-4, 0, 0.2], -1)), ANGLE_TOLERANCE);
  });
});

describe('a ring', () => {
  const [RING_RADIUS, FACES] = [10, 96];
  /** The middle of a face is on +X. */
  const corner = (column: number, row: number): Vec => {
    const [angle, reach] = [(2 * Math.PI * (column - 0.5)) / FACES, RING_RADIUS / Math.cos(Math.PI / FACES)];
    return [reach * Math.cos(angle), reach * Math.sin(angle), 10 * row - 5];
  };
  const shape: Shape = new MeshBuilder().grid(FACES, 1, corner).shape();
  const inRing = (motion?: Motion) =>
    settle({ shape, up_field: 'axial', motion }, [RING_RADIUS - RADIUS, 0, 2], [-1, 0, 0], 3 * WALK_SPEED);

  test.each(Object.keys(MOTIONS))('F6 a lap inside a %s one keeps up towards the axis', async (name) => {
    const { scene, frame, walker, inFrame, spot } = await inRing(MOTIONS[name]);
    const [start, stride] = [spot(), 3 * STRIDE];
    walker.set_move(0, 1);
    const passes: number[] = [];
    const events = scene.step(Math.round((2 * Math.PI * (RING_RADIUS - RADIUS)) / stride), (tick) => {
      const [x, y, z] = toLocal(poseOf(frame), lowerCapOf(walker));
      expectGrounded(walker, tick);
      expectNear(z, 2);
      expectNear(inFrame(toVec(walker.get_up())), normalize([-x, -y, 0]), (1.1 * stride) / RING_RADIUS);
      passes.push(distance(spot(), start));
    });
    expect(events).toEqual([]);
    expectNear(Math.max(...passes), 2 * (RING_RADIUS - RADIUS), stride);
    expectNear(spot(), start, stride);
  });

  test("with up: 'y' its axis is the body's Y", async () => {
    const scene = await createScene({ up: 'y' });
    const [ring] = changeLevel(TO_Y_UP, { bodies: [{ id: 1, shape, up_field: 'axial' }], characters: [] }).bodies;
    const walker = scene.add_character({ position: [RING_RADIUS - 1, 2 + HALF_HEIGHT, 0] });
    walker.set_reference_frame(scene.add_body(ring), true);
    scene.step(30);
    expectPosition(walker, [RING_RADIUS - STANDING, 2, 0], 30);
    expectNear(walker.get_up(), [-1, 0, 0], ANGLE_TOLERANCE);
  });

  test('a jump in a spinning one lands on its spot', async () => {
    const { scene, walker, spot } = await inRing(moving(ZERO, [0, 0, 1]));
    const start = spot();
    walker.jump();
    for (const tick of range(40)) {
      scene.step();
      expectNear(spot(), addScaled(start, X, -jumpHeight(tick + 1)));
    }
  });
});
