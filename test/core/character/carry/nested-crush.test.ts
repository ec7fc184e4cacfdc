import type { BodySettings, CrushResponse } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectNear, expectPosition } from '../../../support/expect.js';
import { block, floor, moving, PIVOT, pairs, range, ride, standingAt, wallAt } from '../../../support/fixtures.js';
import { STANDING, TICK } from '../../../support/formulas.js';
import { about, toLocal, toWorld } from '../../../support/poses.js';
import { PINCH_TICK, PRESS } from '../../../support/press.js';
import { poseOf, positionOf, RADIUS } from '../../../support/readings.js';
import { createScene } from '../../../support/scene.js';
import { scale, type Vec, Z, ZERO } from '../../../support/vectors.js';

const sinking = (speed: number) => moving([0, 0, -speed]);

describe('on a ship', () => {
  const courses: [Vec, number][] = [
    [[20, 0, 0], 0],
    [[-20, 0, 3], 0],
    [[5, 5, 0], 1],
  ];

  test.each(pairs(courses, [false, true]))(
    'going %j a door holds alone; framed: %s',
    async ([linear, spin], isFramed) => {
      const scene = await createScene();
      const children = [block('box', [-9, -9, -1], [9, 9, 0]), wallAt(RADIUS)];
      const ship = scene.add_body({ shape: { type: 'compound', children }, motion: moving(linear, [0, 0, spin]) });
      const door = scene.add_body({ ...wallAt(-1.31 - RADIUS), parent: ship, motion: moving([1, 0, 0]) });
      const sailor = scene.add_character(standingAt(0, 0));
      if (isFramed) sailor.set_reference_frame(ship);
      scene.step(40, (tick) => {
        const pose = { position: scale(linear, tick * TICK), rotation: about(Z, spin * tick * TICK) };
        expectPosition(ship, pose.position, tick);
        expectPosition(sailor, toWorld(pose, [0, 0, STANDING]), tick);
        expectPosition(door, toWorld(pose, [-0.81 - RADIUS + Math.min(tick, 18) * TICK, 0, 2]), tick);
        expect([ship.is_held(), door.is_held()]).toEqual([false, tick > 18]);
      });
      expect(new Set(scene.eventsOf('crush').map((event) => event.body))).toEqual(new Set([door.id]));
    },
  );

  test.each<CrushResponse>(['stop', 'kill', 'report'])(
    'whose response is %s, a press four levels down holds only the arm that moves it',
    async (response) => {
      const scene = await createScene();
      const ship = scene.add_body({ ...PIVOT, motion: moving([10, 0, -4]), crush: { response } });
      const cabin = scene.add_body({ ...PIVOT, parent: ship, motion: moving([0, 2, 1]) });
      scene.add_body({ ...floor(3), parent: cabin });
      const arm = scene.add_body({ ...PIVOT, parent: cabin, motion: sinking(1) });
      const press = scene.add_body({ ...PRESS, parent: scene.add_body({ ...PIVOT, parent: arm }) });
      const sailor = scene.add_character(standingAt(0, 0));
      scene.step(60);
      expectPosition(sailor, [10, 2, STANDING - 3], 60);
      expectNear(toLocal(poseOf(cabin), positionOf(arm)), [0, 0, -(PINCH_TICK - 1) * TICK]);
      expect([ship, cabin, arm].map((body) => body.is_held())).toEqual([false, false, true]);
      expect(scene.events).toMatchObject(range(61 - PINCH_TICK).map(() => ({ type: 'crush', body: press.id })));
    },
  );
});

describe('against the world', () => {
  async function pressOnArm(pressSettings: BodySettings, armSettings: BodySettings) {
    const { scene, rider } = await ride(floor());
    const arm = scene.add_body({ ...PIVOT, ...armSettings });
    return { scene, rider, arm, press: scene.add_body({ ...PRESS, parent: arm, ...pressSettings }) };
  }

  test("the child's own motion holds first, and its parent's only when that is not enough", async () => {
    // Together they use 0.55 m of the 0.61 in five ticks. The arm alone then fits five more.
    const { scene, arm, press } = await pressOnArm({ motion: sinking(5.94) }, { motion: sinking(0.66) });
    scene.step(15, (tick) => {
      expect([press.is_held(), arm.is_held()], `tick ${tick}`).toEqual([tick > 5, tick > 10]);
      expectPosition(arm, [0, 0, -0.011 * Math.min(tick, 10)], tick);
    });
  });

  test('a held parent holds its other children, whose own motion goes on', async () => {
    const { scene, arm } = await pressOnArm({}, { motion: sinking(1) });
    const sibling = scene.add_body({ ...PIVOT, parent: arm, motion: moving([1, 0, 0]) });
    scene.step(60);
    expectPosition(sibling, [1, 0, -(PINCH_TICK - 1) * TICK], 60);
  });

  test.each<[CrushResponse, CrushResponse, boolean]>([
    ['kill', 'stop', false],
    ['stop', 'kill', true],
  ])('a child with %s on a parent with %s answers for itself', async (own, parents, isSpared) => {
    const { scene, rider, arm } = await pressOnArm(
      { crush: { response: own } },
      { motion: sinking(1), crush: { response: parents } },
    );
    scene.step(90);
    expect([rider.is_alive(), arm.is_held()]).toEqual([isSpared, isSpared]);
  });

  test('yield backs up the ancestor that held', async () => {
    const { scene, arm } = await pressOnArm({ crush: { response: 'yield' } }, { motion: sinking(1) });
    scene.step(PINCH_TICK + 20);
    expectPosition(arm, [0, 0, -(PINCH_TICK - 1 - 20) * TICK], PINCH_TICK + 20);
  });

  test('yield only holds an ancestor that is driven', async () => {
    const { scene, arm } = await pressOnArm({ crush: { response: 'yield' } }, { motion: { type: 'driven' } });
    arm.move_to([0, 0, -1]);
    scene.step();
    expect(arm.is_held()).toBe(true);
    scene.step(10);
    expectPosition(arm, ZERO, 11);
  });

  test('a pinch that would hold a report ancestor is reported', async () => {
    const { scene, arm, press } = await pressOnArm({}, { motion: sinking(1), crush: { response: 'report' } });
    scene.step(50, (tick) => expectPosition(arm, [0, 0, -tick * TICK], tick));
    expect(scene.eventsOf('overlap')).toMatchObject(
      range(51 - PINCH_TICK).map((index) => ({ tick: PINCH_TICK + index, body: press.id })),
    );
  });
});

test.each(['stop', 'damage'] as const)(
  'a %s door that pinches a sailor never holds its pitching ship',
  async (response) => {
    const motion = { type: 'oscillate', axis: [0, 1, 0], angle: 0.1, period: 6 } as const;
    const children = [block('box', [-9, -9, -1], [9, 9, 0]), wallAt(RADIUS + 0.1)];
    const { scene, platform: ship } = await ride({ shape: { type: 'compound', children }, motion });
    scene.add_body({ ...wallAt(-1.5 - RADIUS), parent: ship, motion: moving([1, 0, 0]), crush: { response } });
    scene.step(180, () => expect(ship.is_held()).toBe(false));
    expect(scene.ticksOf('crush')).not.toEqual([]);
  },
);
