import type { Body } from 'surefoot';
import { expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition, expectRotation } from '../../support/expect.js';
import { deck, floor, moving, PIVOT, pathBy, range, ride, standingAt, wallAt } from '../../support/fixtures.js';
import { jumpHeight, STANDING, TICK } from '../../support/formulas.js';
import { about, compose, type Pose, toPose, toWorld } from '../../support/poses.js';
import { Random } from '../../support/random.js';
import { poseOf, positionOf, RADIUS, spotOn } from '../../support/readings.js';
import { createScene } from '../../support/scene.js';
import { DRIFT_TOLERANCE, SPEED_TOLERANCE } from '../../support/tolerances.js';
import { addScaled, length, X, Z, ZERO } from '../../support/vectors.js';

const QUARTER_TURN = about(Z, Math.PI / 2);

const inside = (parent: Pose, child: Pose): Pose => ({
  position: toWorld(parent, child.position),
  rotation: compose(parent.rotation, child.rotation),
});

test.each([[[1, 2, 3]], [[3, 2, 1]]])(
  'C12 a rider on a turntable on a lift on a rolling ship never drifts; ids %j',
  async (ids) => {
    const scene = await createScene();
    const rolling = { type: 'oscillate', axis: X, angle: 0.3, offset: [9, 0, 0], period: 6 } as const;
    const ship = scene.add_body({ ...PIVOT, id: ids[0], motion: rolling });
    const points = [{ position: [0, 0, 4], seconds: 1.3 }];
    const lift = scene.add_body({
      ...PIVOT,
      id: ids[1],
      parent: ship,
      motion: { type: 'path', points, repeat: 'ping_pong' },
    });
    const table = scene.add_body({ ...deck('cylinder', 4), id: ids[2], parent: lift, motion: moving(ZERO, [0, 0, 2]) });
    const rider = scene.add_character(standingAt(3, 0));
    const spot = spotOn(table, rider);
    const expectOnSpot = (tick: number) => {
      expectGrounded(rider, tick);
      expectNear(spotOn(table, rider), spot, DRIFT_TOLERANCE, `spot on tick ${tick}`);
    };
    expect(scene.step(360, expectOnSpot)).toEqual([]);
    for (const _ of range(20_000)) scene.world.step();
    expectOnSpot(scene.world.tick);
  },
);

test.each([4, 16])('the poses of %d levels compose in the same tick, whatever their ids', async (levels) => {
  const [scene, random] = [await createScene(), new Random(levels)];
  let leaf: Body | undefined;
  const links = random.shuffled(range(levels)).map((index) => {
    const [start, linear, angular] = [toPose(random.vector(1), random.rotation()), random.vector(1), random.vector(1)];
    leaf = scene.add_body({ ...PIVOT, ...start, id: index + 1, parent: leaf, motion: moving(linear, angular) });
    const poseAt = (time: number): Pose => ({
      position: addScaled(start.position, linear, time),
      rotation: compose(about(angular, length(angular) * time), start.rotation),
    });
    return { body: leaf, poseAt };
  });
  scene.step(60, (tick) => {
    let pose = toPose();
    for (const { body, poseAt } of links) {
      pose = inside(pose, poseAt(tick * TICK));
      expectPosition(body, pose.position, tick);
      expectRotation(body.get_rotation(), pose.rotation);
    }
  });
  expect(links.map(({ body }) => body.get_parent())).toEqual([
    undefined,
    ...links.slice(0, -1).map(({ body }) => body),
  ]);
});

test("a child's path, move_to and teleport are in its parent's space", async () => {
  const scene = await createScene();
  const parent = scene.add_body({ ...PIVOT, position: [10, 0, 0], rotation: QUARTER_TURN });
  const onPath = scene.add_body({ ...PIVOT, parent: parent.id, motion: pathBy({ position: ZERO }, [60, 0, 0], 1) });
  const driven = scene.add_body({ ...PIVOT, parent, motion: { type: 'driven' } });
  const still = scene.add_body({ ...PIVOT, parent });
  driven.move_to([2, 0, 0], QUARTER_TURN);
  still.teleport([3, 0, 0]);
  scene.step();
  for (const [index, body] of [onPath, driven, still].entries()) expectPosition(body, [10, index + 1, 0], 1);
  expectRotation(driven.get_rotation(), about(Z, Math.PI));
  expectNear(onPath.get_point_velocity(ZERO), [0, 60, 0], SPEED_TOLERANCE);
});

test('a jump from a child inherits the motion of every level, once', async () => {
  const scene = await createScene();
  const train = scene.add_body({ ...PIVOT, motion: moving([30, 0, 0]) });
  const cart = scene.add_body({ ...PIVOT, parent: train, motion: moving([0, 5, 2]) });
  scene.add_body({ ...deck('box', 1), parent: cart });
  const rider = scene.add_character(standingAt(0, 0));
  rider.jump();
  scene.step(45, (tick) =>
    expectPosition(rider, addScaled([0, 0, STANDING + jumpHeight(tick)], [30, 5, 2], tick * TICK), tick),
  );
});

test.each([2, 120])('a child with no motion of its own pushes, on a parent at %d m/s', async (speed) => {
  const { scene, rider } = await ride(floor());
  scene.add_body({ ...wallAt(-2), parent: scene.add_body({ ...PIVOT, motion: moving([speed, 0, 0]) }) });
  scene.step(30);
  expectPosition(rider, [speed / 2 - 1 + RADIUS, 0, STANDING], 30);
});

test('a child is found where a parent that was static takes it', async () => {
  const scene = await createScene();
  const parent = scene.add_body(PIVOT);
  scene.add_body({ ...deck('box', 1), parent });
  scene.step();
  parent.configure({ motion: moving([60, 0, 0]) });
  scene.step(20);
  parent.configure({ motion: { type: 'static' } });
  const faller = scene.add_character({ position: [20, 0, 2] });
  scene.step(30);
  expectPosition(faller, [20, 0, STANDING], 51);
});

test('a teleport takes children and their riders along, and gives nobody speed', async () => {
  const scene = await createScene();
  const root = scene.add_body(PIVOT);
  const child = scene.add_body({ ...deck('box', 1, [3, 0, 0]), parent: scene.add_body({ ...PIVOT, parent: root }) });
  const rider = scene.add_character(standingAt(3, 0));
  scene.step();
  root.teleport([100, 0, 0], QUARTER_TURN);
  expectPosition(child, [100, 3, -0.1], 1);
  rider.jump();
  scene.step(40, (tick) => expectPosition(rider, [100, 3, STANDING + jumpHeight(tick)], tick));
});

test.each(['removed', 'taken away', 'changed'] as const)(
  'a child whose parent is %s keeps its pose and its rider, and goes on in the new space',
  async (change) => {
    const scene = await createScene();
    const first = scene.add_body({ ...PIVOT, rotation: QUARTER_TURN, motion: moving([6, 0, 0]) });
    const second = scene.add_body({
      ...PIVOT,
      position: [5, 5, 5],
      rotation: about(Z, Math.PI),
      motion: moving([0, 0, 1]),
    });
    const child = scene.add_body({ ...deck('box', 2), parent: first, motion: moving([2, 0, 0]) });
    const rider = scene.add_character(standingAt(0, 0));
    scene.step(30);
    const pose = poseOf(child);
    if (change === 'removed') first.remove();
    else child.configure({ parent: change === 'changed' ? second : null });
    expectNear(positionOf(child), pose.position);
    expectRotation(child.get_rotation(), pose.rotation);
    expect(child.get_parent()).toBe(change === 'changed' ? second : undefined);
    expect(scene.step(30)).toEqual([]);
    expectPosition(rider, change === 'changed' ? [2, 1, STANDING + 0.5] : [4, 1, STANDING], 60);
  },
);

test("a new body with a removed parent's id does not get its children", async () => {
  const scene = await createScene();
  const parent = scene.add_body(PIVOT);
  const child = scene.add_body({ ...PIVOT, parent, position: X });
  parent.remove();
  scene.add_body({ ...PIVOT, id: parent.id, motion: moving([0, 9, 0]) });
  scene.step(5);
  expectPosition(child, X, 5);
});
