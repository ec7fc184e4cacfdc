import { readFileSync } from 'node:fs';
import { type Level, load_level } from 'surefoot/level';
import { describe, expect, test } from 'vitest';
import { about, FLOOR, listOf, loadScene, type NodeSpec, noted, stepTo } from './scenes.js';
import { expectNear, refusal } from './support.js';

const khr = (body: object, more: object = {}): NodeSpec => ({
  extensions: { KHR_physics_rigid_bodies: body },
  ...more,
});
const omi = (body: object, more: object = {}): NodeSpec => ({ extensions: { OMI_physics_body: body }, ...more });
const library = (fields: object = {}) => ({
  extensions: { KHR_implicit_shapes: { shapes: [{ type: 'box' }] }, KHR_physics_rigid_bodies: fields },
});
const collider = { geometry: { shape: 0 } };
const ground = (more: object = {}) => khr({ collider: { ...collider, ...more } }, FLOOR);
const placeOf = (level: Level, name: string) => listOf(level.get_body(name).get_position());
const motionOf = (level: Level, name: string) => level.get_body(name).get_settings().motion;

describe('a dynamic body', () => {
  test('is a prop made of the colliders below it, which falls by the gravity of the file', async () => {
    const shape = omi({ collider: { shape: 0 } }, { translation: [0, -1, 0] });
    const nodes = [omi({ motion: { type: 'dynamic' } }, { name: 'Box', translation: [0, 9, 0], children: [shape] })];
    const shapes = [{ type: 'box', box: { size: [1, 2, 3] } }];
    const extensions = { OMI_physics_shape: { shapes }, OMI_physics_gravity: { gravity: 10 } };
    const level = await loadScene([omi({ collider: { shape: 0 } }, { scale: [9, 1, 9] }), ...nodes], { extensions });
    level.get_character('player').remove();
    expect(motionOf(level, 'Box')).toMatchObject({ type: 'dynamic', mass: 1 });
    stepTo(level, 30);
    expect(level.get_body('Box').get_velocity().y).toBeCloseTo(-5, 3);
    stepTo(level, 150);
    expectNear(placeOf(level, 'Box'), [0, 1 + 2, 0], 1);
  });

  test('has its mass, material, centre and velocities, which are in its own axes', async () => {
    const motion = {
      mass: 7,
      gravityFactor: 0,
      linearVelocity: [2, 0, 0],
      angularVelocity: [1, 0, 0],
      centerOfMass: [0.1, 0.2, 0],
    };
    const fields = { name: 'Box', rotation: about([0, 1, 0], Math.PI / 2), scale: [2, 2, 2] };
    const physicsMaterials = [{ dynamicFriction: 0.25, restitution: 0.5 }];
    const box = khr({ motion, collider: { ...collider, physicsMaterial: 0 } }, fields);
    const body = (await loadScene([box], library({ physicsMaterials }), { world: { up: 'z' } })).get_body('Box');
    expect(body.get_settings()).toMatchObject({
      friction: 0.25,
      restitution: 0.5,
      motion: { mass: 7, gravity_scale: 0 },
    });
    const vectors = [body.get_velocity(), body.get_angular_velocity(), body.get_settings().center_of_mass];
    expectNear(
      vectors.map(listOf),
      [
        [0, 2, 0],
        [0, 1, 0],
        [0.2, 0, 0.4],
      ],
      5,
    );
  });

  test('leaves its parent, and carries only triggers and marks', async () => {
    const keys = [{ path: 'translation', times: [0, 1, 2], values: [0, 1, 0].map((y) => [0, y, 0]) }];
    const children = [
      khr({ trigger: collider }, { name: 'Aura', children: [khr({ collider }, { translation: [1, 0, 0] })] }),
      { name: 'Mark', extras: { 'surefoot.data': 1 } },
      khr({ collider }, { name: 'Lid', keys }),
      khr({ motion: {}, collider }, { name: 'Other', translation: [0, 0, 4] }),
    ];
    const box = khr({ motion: {}, collider }, { name: 'Box', translation: [3, 0, 0], children });
    const level = await loadScene([khr({ collider }, { name: 'Ship', keys, children: [box] })], library());
    const parents = level.bodies.map(({ name, options }) => [name, options.parent]);
    expect(Object.fromEntries(parents)).toEqual({
      Ship: undefined,
      Box: undefined,
      Aura: 2,
      Mark: 2,
      Other: undefined,
    });
    expect(level.bodies[1].options.shape).toMatchObject({ children: { length: 3 } });
    expect(placeOf(level, 'Other')).toEqual([3, 0, 4]);
    expect(level.notes).toEqual([noted('cannot be animated', "'Lid'")]);
  });

  test('gets the nearest that a prop can have, with a note', async () => {
    const nodes = [
      khr({ motion: { inertiaDiagonal: [0, 1, 0] }, collider: { geometry: { mesh: 0 } } }, { name: 'Hollow' }),
      khr({ motion: {}, collider }, { name: 'Crumb', translation: [3, 1, 0], scale: [0.01, 0.01, 0.01] }),
      khr({ motion: {}, collider }, { name: 'Rock', translation: [0, 9, 9], scale: [9, 9, 9] }),
      khr({ motion: { mass: 0 }, collider }, { name: 'Endless', translation: [-3, 1, 0] }),
      khr({ motion: {} }, { name: 'Ghost' }),
    ];
    const level = await loadScene([ground(), ...nodes], library());
    const motions = ['Crumb', 'Rock', 'Endless', 'Ghost'].map((name) => motionOf(level, name));
    expect(motions).toMatchObject([
      { mass: expect.closeTo(0.01) },
      { mass: 1e5 },
      { type: 'driven' },
      { type: 'static' },
    ]);
    expect(level.notes).toEqual([
      noted('convex hulls', 'Hollow'),
      noted('inertia', 'Hollow'),
      noted('mass', "'Crumb', 'Rock'"),
      noted('nothing solid', 'Ghost'),
    ]);
  });

  test('passes through what either filter keeps out', async () => {
    const collisionFilters = [
      { collisionSystems: ['floor'], notCollideWithSystems: ['dust'] },
      { collisionSystems: ['dust'] },
      { collideWithSystems: ['dust'] },
      { collisionSystems: ['crate'], collideWithSystems: ['floor'] },
    ];
    const boxes = [1, 2, 3, undefined].map((collisionFilter, at) =>
      khr(
        { motion: {}, collider: { ...collider, collisionFilter } },
        { name: `${at}`, translation: [3 * at + 5, 0.5, 9] },
      ),
    );
    const level = await loadScene([ground({ collisionFilter: 0 }), ...boxes], library({ collisionFilters }));
    stepTo(level, 40);
    expect(boxes.map(({ name }) => placeOf(level, name as string)[1] > 0.4)).toEqual([false, false, true, true]);
  });
});

describe('a joint', () => {
  const lock = (kind: string, ...axes: number[]) => ({ [`${kind}Axes`]: axes, min: 0, max: 0 });
  const PIN = lock('linear', 0, 1, 2);
  const HINGE = [PIN, lock('angular', 0, 1)];
  const SLIDER = [lock('linear', 0, 2), lock('angular', 0, 1, 2)];

  /** A box at (2, 5, 0), tied to the world at (0, 5, 0). The joint is on the world's end, or else on the box's. */
  function hang(settings: object, { isOnBox = false, turn = 0, arm = 2, up = 'y' as 'y' | 'z' } = {}) {
    const end = (isJoint: boolean, connectedNode: number, more: object) =>
      isJoint ? khr({ joint: { joint: 0, connectedNode } }, { name: 'Joint', ...more }) : (more as NodeSpec);
    const children = [end(isOnBox, 0, { translation: [-arm, 0, 0], rotation: about([0, 0, 1], turn) })];
    const box = khr({ motion: { mass: 2 }, collider }, { name: 'Box', translation: [2, 5, 0], children });
    const nodes = [end(!isOnBox, 2, { translation: [0, 5, 0] }), box];
    return loadScene(
      nodes,
      { ...library({ physicsJoints: [settings] }), extras: { 'surefoot.characters': [] } },
      { world: { up } },
    );
  }

  test.each([
    ['as it is', {}, 0.3],
    ['seen from the box', { isOnBox: true }, 0.9],
    ['that starts turned', { turn: 0.2 }, 0.5],
  ])("stops at a hinge's limit, %s", async (_, options, drop) => {
    const level = await hang({ limits: [...HINGE, { angularAxes: [2], min: -0.3, max: 0.9 }] }, options);
    stepTo(level, 120);
    expectNear(placeOf(level, 'Box'), [2 * Math.cos(drop), 5 - 2 * Math.sin(drop), 0], 1);
    expect(level).toMatchObject({ notes: [], joints: [{ name: 'Joint', options: { type: 'hinge' } }] });
  });

  test("stops at a slider's limit, with either up", async () => {
    const settings = { limits: [...SLIDER, { linearAxes: [1], min: -1.5, max: 3 }] };
    for (const up of ['y', 'z'] as const) {
      const level = await hang(settings, { up });
      stepTo(level, 90);
      expect(level.get_body('Box').get_position()[up]).toBeCloseTo(3.5, 1);
    }
  });

  test('with nothing free is a weld', async () => {
    const level = await hang({ limits: [{ ...PIN, angularAxes: [0, 1, 2] }] });
    stepTo(level, 60);
    expectNear(placeOf(level, 'Box'), [2, 5, 0], 1);
  });

  test('with a greatest distance is a rope', async () => {
    const level = await hang({ limits: [{ linearAxes: [0, 1, 2], max: 3 }] }, { arm: 0 });
    const distances = [10, 50, 80].map(
      (tick) => stepTo(level, tick) && Math.hypot(...placeOf(level, 'Box').map((part, at) => part - [0, 5, 0][at])),
    );
    expect(distances[0]).toBeLessThan(2.1);
    expectNear(distances.slice(1), [3, 3], 1);
  });

  test('with a drive has a motor, or a spring', async () => {
    const motor = { type: 'angular', mode: 'acceleration', axis: 2, velocityTarget: 1.5, damping: 1 };
    const turning = await hang({ limits: HINGE, drives: [motor] });
    stepTo(turning, 30);
    expect(turning.get_body('Box').get_angular_velocity().z).toBeCloseTo(1.5, 1);
    const sagging = await hang({ limits: SLIDER, drives: [{ type: 'linear', axis: 1, stiffness: 72, damping: 24 }] });
    stepTo(sagging, 180);
    expect(placeOf(sagging, 'Box')[1]).toBeCloseTo(5 - (2 * 18) / 72, 1);
  });

  test.each<[object, object, string | undefined, string]>([
    [{ limits: [PIN, { angularAxes: [1, 2], max: 0.5 }] }, {}, 'ball', 'read as a ball'],
    [{ limits: [lock('linear', 1, 2), lock('angular', 1, 2)] }, {}, 'slider', 'read as a slider'],
    [{ limits: [{ ...PIN, stiffness: 9 }] }, {}, 'ball', 'soft limits'],
    [{ limits: [PIN] }, { arm: 1 }, 'ball', 'as they stand'],
    [{ limits: HINGE, drives: [{ type: 'angular', axis: 2, damping: 1 }] }, {}, 'hinge', 'drives'],
    [{ limits: [lock('linear', 1)] }, {}, undefined, 'passed over'],
  ])('%j has no equal, and a note', async (settings, options, type, reason) => {
    const level = await hang(settings, options);
    expect([level.joints[0]?.options.type, level.notes]).toEqual([type, [noted(reason, "'Joint'")]]);
  });

  test("of OMI's first draft has one frame, and limits for each axis", async () => {
    const shape = { extensions: { OMI_physics_shape: { shape: 0 } } };
    const nodes = [
      omi({ type: 'rigid' }, { name: 'Box', children: [shape] }),
      omi({ type: 'static' }, { children: [shape] }),
      { extensions: { OMI_physics_joint: { constraints: [0, 1], nodeA: 0, nodeB: 2 } } },
    ];
    const constraints = [
      { linearAxes: [0, 1, 2], angularAxes: [0, 1, 2] },
      { linearAxes: [1], lowerLimit: -1, upperLimit: 2 },
    ];
    const extensions = { OMI_physics_shape: { shapes: [{ type: 'box' }] }, OMI_physics_joint: { constraints } };
    const level = await loadScene(nodes, { extensions, extras: { 'surefoot.characters': [] } });
    stepTo(level, 90);
    expectNear(placeOf(level, 'Box'), [0, -2, 0], 1);
  });

  test('in properties is at its node, and must have a body', async () => {
    const hook = { name: 'Hook', translation: [0, 6, 0], extras: { surefoot: 1 } };
    const knot = { translation: [0, 0.5, 0], extras: { 'surefoot.joint': 'rope', 'surefoot.joint.to': 'Hook' } };
    const lamp: NodeSpec = {
      name: 'Lamp',
      mesh: 'cube',
      translation: [0, 4, 0],
      extras: { 'surefoot.motion': 'dynamic' },
      children: [knot],
    };
    const level = await loadScene([FLOOR, hook, lamp]);
    expect(level.world.get_joints()[0].get_settings()).toMatchObject({ length: 1.5 });
    expect((await refusal(loadScene([FLOOR, knot]))).message).toContain('nodes[1]: A joint belongs on a prop');
    expect((await refusal(loadScene([FLOOR, lamp]))).message).toMatch(/nodes\[2\]: to: .*'Hook'/);
  });
});

test.each(['z', 'y'] as const)('the see-saw that Blender exported tips under its crate, with %s up', async (up) => {
  const level = await load_level(readFileSync(new URL('../../examples/levels/park.glb', import.meta.url)), {
    world: { up },
  });
  stepTo(level, 150);
  expect(level.get_joint('Seesaw').get_offset()).toBeCloseTo(0.2, 1);
  // On the plank, 2 m from its pivot.
  expect(level.get_body('Crate').get_position()[up]).toBeCloseTo(1 - 2 * Math.sin(0.2) + 0.5, 0.7);
  expect(level.bodies.find(({ name }) => name === 'Crate')?.options.shape.type).toBe('box');
});
