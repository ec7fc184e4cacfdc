import { create_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectNear } from '../../support/expect.js';
import { block } from '../../support/fixtures.js';
import { GRAVITY, JUMP_SPEED, STANDING, WALK_SPEED } from '../../support/formulas.js';
import { RADIUS, spotOn } from '../../support/readings.js';
import { createScene } from '../../support/scene.js';
import { radians } from '../../support/vectors.js';
import { addWater, CLIMB_SPEED, DRAG, FLOATING_DEPTH, modesWere, SWIM_SPEED } from './modes.js';
import { lastOf, type Rig, solesOf } from './rig.js';
import { between, flight, incline, LEVEL } from './scenery.js';
import { allNear, atLeast, atMost, EVERY_VESSEL, grid, near, SHEER, sweep, within } from './sweep.js';

const OPEN_WATER = { kinds: ['box', 'hull'] } as const;

/** Water whose surface is at height zero. */
const addSea = (rig: Rig, water = {}) => addWater(rig, [-25, -25, -20], [25, 25, 0], { water });

function addSwimmer(rig: Rig, x: number, surface = 0) {
  const swimmer = rig.addCharacter([x, 0, surface - FLOATING_DEPTH]);
  rig.run(0.5);
  return swimmer;
}

const PARTLY_MESH = {
  type: 'compound',
  children: (['box', 'mesh'] as const).map((kind) => block(kind, [0, 0, 0], [1, 1, 1])),
} as const;

describe('a swimmer', () => {
  test('that falls in is slowed, comes up without bobbing, and then lies still', () =>
    sweep(
      (rig, { height }) => {
        addSea(rig);
        const path = rig.follow(rig.addCharacter([0, 0, height]), 9);
        const heights = path.map(({ position }) => position[2]);
        const deepest = heights.indexOf(Math.min(...heights));
        const speed = Math.sqrt(2 * GRAVITY * height);
        return [
          modesWere(rig, 'swim'),
          atMost('plunge', -heights[deepest], FLOATING_DEPTH + speed / DRAG + 2 * speed * rig.tick),
          atMost('rebound', Math.max(...heights.slice(deepest)), -FLOATING_DEPTH + 1e-3),
          ...allNear('height at rest', heights.slice(-rig.ticksIn(0.5)), heights[heights.length - 1], 1e-6),
          near('depth', -heights[heights.length - 1], FLOATING_DEPTH, 1e-3),
        ];
      },
      grid({ height: [0.01, 1, 3, 8] }),
      OPEN_WATER,
    ));

  test('dives, rises, stops at the surface and swims along it at swim_speed', () =>
    sweep(
      (rig) => {
        addSea(rig);
        const swimmer = addSwimmer(rig, 0);
        swimmer.set_rise(-1);
        const dive = lastOf(rig.follow(swimmer, 2));
        swimmer.set_rise(1);
        const ascent = rig.follow(swimmer, 4);
        swimmer.set_move(1, 0);
        const stroke = lastOf(rig.follow(swimmer, 1));
        return [
          modesWere(rig, 'swim'),
          near('diving speed', dive.velocity[2], -SWIM_SPEED, 1e-3),
          near('rising speed', Math.max(...ascent.map(({ velocity }) => velocity[2])), SWIM_SPEED, 1e-3),
          atMost('height', Math.max(...ascent.map(({ position }) => position[2])), -FLOATING_DEPTH + 1e-3),
          near('speed', stroke.velocity[0], SWIM_SPEED, 1e-3),
        ];
      },
      [{}, {}, {}],
      OPEN_WATER,
    ));

  test('drifts with the flow, afloat or on the bottom', () =>
    sweep(
      (rig, { depth }) => {
        rig.addGround(LEVEL);
        addWater(rig, [-25, -25, -1], [25, 25, depth], { water: { flow: [1, -0.5, 0] } });
        const { velocity } = lastOf(rig.follow(rig.addStanding(0, 0), 3));
        return [modesWere(rig, 'swim'), near('x', velocity[0], 1, 1e-3), near('y', velocity[1], -0.5, 1e-3)];
      },
      grid({ depth: [1.4, 2.5] }),
    ));

  test('jumps as far over the surface as over the ground, but not from under it', () =>
    sweep(
      (rig, { depth }) => {
        addSea(rig);
        const swimmer = rig.addCharacter([0, 0, -depth]);
        rig.step();
        swimmer.jump();
        const top = Math.max(...rig.follow(swimmer, 1.5).map(({ position }) => position[2]));
        if (depth > 1) return [modesWere(rig, 'swim'), atMost('jumps', rig.count('jumped'), 0)];
        const apex = JUMP_SPEED ** 2 / (2 * GRAVITY);
        return [modesWere(rig, 'swim', 'walk', 'swim'), within('top', top, apex - JUMP_SPEED * rig.tick, apex)];
      },
      grid({ depth: [0.3, FLOATING_DEPTH, 3] }),
      OPEN_WATER,
    ));

  test('walks out up a beach or stairs, and back in, with no stall', () =>
    sweep(
      (rig, { slope, rise }) => {
        const surface = slope ? 0 : 2.6;
        rig.addGround(slope ? incline(radians(slope)) : flight(rise, 0.4, Math.ceil(3 / rise)));
        addWater(rig, [-25, -25, -20], [25, 25, surface]);
        const start = slope ? -2 / Math.tan(radians(slope)) - 1.5 : -1.5;
        const swimmer = addSwimmer(rig, start, surface);
        swimmer.set_move(1, 0);
        const out = rig.follow(swimmer, 8, (sample) => solesOf(sample) > surface + 0.2);
        swimmer.set_move(-1, 0);
        const back = rig.follow(swimmer, 8, ({ position }) => position[0] < start);
        const way = lastOf(out).position[0] - start;
        return [
          modesWere(rig, 'swim', 'walk', 'swim'),
          atMost('time out', lastOf(out).time, way / SWIM_SPEED + 0.4),
          atMost('time back', lastOf(back).time, way / SWIM_SPEED + 0.4),
          near('depth', surface - lastOf(back).position[2], FLOATING_DEPTH, 0.1),
          atMost('landings', rig.count('landed'), 1),
        ];
      },
      [...[15, 30, 45].map((slope) => ({ slope, rise: 0 })), ...[0.15, 0.25, 0.38].map((rise) => ({ slope: 0, rise }))],
    ));

  test('gets out over an edge that is at most a step above the surface', () =>
    sweep(
      (rig, { edge, depth, turn }) => {
        rig.addBlock(between([-9, -9, -5], [0, 9, -depth]));
        rig.addBlock(between([0, -9, -5], [12, 9, edge]));
        addWater(rig, [-9, -9, -5], [0.5, 9, 0]);
        const swimmer = addSwimmer(rig, -1, depth < 1.8 ? 0.35 : 0);
        swimmer.set_move(1, 0, radians(turn));
        const end = lastOf(rig.follow(swimmer, 3, ({ position }) => position[0] > 1));
        if (edge > 0.4) return [modesWere(rig, 'swim'), atMost('x', end.position[0], -RADIUS + 0.03)];
        return [
          modesWere(rig, 'swim', 'climb', 'walk'),
          near('soles', solesOf(end), edge, 2e-3),
          atMost('time', end.time, (edge + 1.8) / CLIMB_SPEED + 1.3),
        ];
      },
      grid({ edge: [-0.5, 0, 0.35, 0.5], depth: [1.5, 3], turn: [0, 35] }),
      { ...SHEER, ...EVERY_VESSEL },
    ));

  test('gets out over the low side of a corner', () =>
    sweep(
      (rig, { side }) => {
        rig.addBlock(between([0, -9, -5], [20, 9, 0.2]));
        rig.addBlock(between([-9, side - 0.5, -5], [20, side + 0.5, 9]));
        addSea(rig);
        const swimmer = addSwimmer(rig, -RADIUS - 0.1);
        swimmer.set_move(1, side);
        const end = lastOf(rig.follow(swimmer, 3));
        return [modesWere(rig, 'swim', 'climb', 'walk'), near('soles', solesOf(end), 0.2, 1e-3)];
      },
      grid({ side: [-1, 1] }),
      SHEER,
    ));

  test('does not start up an edge where a ceiling is in the way', () =>
    sweep(
      (rig) => {
        rig.addBlock(between([0, -9, -5], [9, 9, 0.2]));
        rig.addBlock(between([-9, -9, 1.5], [-0.5, 9, 2]));
        addSea(rig);
        addSwimmer(rig, -1).set_move(1, 0);
        rig.run(2);
        return [modesWere(rig, 'swim')];
      },
      [{}],
      SHEER,
    ));

  test('is not lifted out by a steep bank, in still water or in a current', () =>
    sweep(
      (rig, { slope, current }) => {
        rig.addGround({
          corners: [
            [-8, -4],
            [0, -4],
            [8, -4 + 8 * Math.tan(radians(slope))],
          ],
          spacing: 1,
        });
        addSea(rig, { flow: [current, 0, 0] });
        const swimmer = addSwimmer(rig, -1);
        swimmer.set_move(1, 0);
        swimmer.set_rise(1);
        const heights = rig.follow(swimmer, 3).map(({ position }) => position[2]);
        return [modesWere(rig, 'swim'), ...allNear('height', heights, -FLOATING_DEPTH, 0.02)];
      },
      grid({ slope: [55, 75], current: [0, 3] }),
    ));

  test('crosses the seams between waters, and a current in a lake takes it along', () =>
    sweep(
      (rig) => {
        addWater(rig, [-9, -9, -9], [0, 9, -2]);
        addWater(rig, [-9, -9, -2], [0, 9, 0]);
        addWater(rig, [0, -9, -9], [20, 9, 0]);
        addWater(rig, [3, -2, -2], [12, 2, 0], { water: { flow: [1, 0, 0] } });
        const swimmer = rig.addCharacter([-5, 0, -3]);
        swimmer.set_move(1, 0);
        const end = lastOf(rig.follow(swimmer, 6));
        return [
          modesWere(rig, 'swim'),
          near('depth', -end.position[2], FLOATING_DEPTH, 1e-3),
          near('speed', end.velocity[0], SWIM_SPEED + 1, 0.01),
        ];
      },
      [{}, {}, {}],
      OPEN_WATER,
    ));
});

test('wading is walking', () =>
  sweep(
    (rig) => {
      rig.addGround(LEVEL);
      addWater(rig, [1, -9, -1], [9, 9, STANDING - 0.05]);
      const wader = rig.addStanding(0, 0);
      wader.set_move(1, 0);
      return [modesWere(rig), atLeast('x', lastOf(rig.follow(wader, 1)).position[0], WALK_SPEED - 1e-3)];
    },
    [{}],
  ));

describe('water', () => {
  const POOL = { ...block('box', [-5, -5, -5], [5, 5, 0]), water: {} };

  test('that moves and turns carries its swimmer with no drift, and hands it on when it goes', async () => {
    const scene = await createScene();
    const motion = { type: 'velocity', linear: [1, 0.5, 0.2], angular: [0, 0, 0.3] } as const;
    const pool = scene.add_body({ ...POOL, motion, transfer: 0.5 });
    const swimmer = scene.add_character({ position: [1, 0, -FLOATING_DEPTH] });
    scene.step(180);
    const spot = spotOn(pool, swimmer);
    scene.step(120);
    expectNear(spotOn(pool, swimmer), spot, 1e-6);
    const { x, y, z } = pool.get_point_velocity(swimmer.get_position());
    expectNear(swimmer.get_velocity(), [x, y, z], 1e-5);
    pool.remove();
    expectNear(swimmer.get_velocity(), [x / 2, y / 2, z / 2], 1e-5);
    expect(swimmer.get_mode()).toBe('walk');
  });

  test('is met by no query unless it asks for triggers, and gives trigger events only as a trigger', async () => {
    const scene = await createScene();
    const { world } = scene;
    const pool = scene.add_body(POOL);
    const swimmer = scene.add_character({ position: [3, 0, -1] });
    expect(world.raycast([0, 0, 2], [0, 0, -1])).toBeFalsy();
    expect(world.raycast([0, 0, 2], [0, 0, -1], { triggers: true })).toMatchObject({ body: pool.id, distance: 2 });
    expect(scene.step(2)).toMatchObject([{ type: 'mode_changed', mode: 'swim', body: pool.id }]);
    expect(swimmer.get_contacts()).toEqual([]);
    scene.configureBody(pool, { trigger: true });
    expect(scene.step(2)).toMatchObject([{ type: 'trigger_enter' }]);
    scene.configureBody(pool, { water: null });
    expect(scene.step(2)).toMatchObject([{ type: 'mode_changed', mode: 'walk' }]);
  });

  test('does not exist for a flyer, or for a mask that leaves it out', async () => {
    const scene = await createScene();
    scene.add_body({ ...POOL, layers: 2 });
    scene.add_character({ position: [3, 0, -1], mask: 1 });
    scene.add_character({ position: [0, 0, -1] }).set_mode('fly');
    expect(scene.step(5)).toMatchObject([{ mode: 'fly' }]);
  });

  test('floats a swimmer and flows with up: y', async () => {
    const world = await create_world({ up: 'y' });
    world.add_body({ ...block('box', [-9, -9, -9], [9, 0, 9]), water: { flow: [0, 0, 1] } });
    const swimmer = world.add_character();
    for (let tick = 0; tick < 200; tick++) world.step();
    expectNear(swimmer.get_position().y, -FLOATING_DEPTH, 1e-3);
    expectNear(swimmer.get_velocity(), [0, 0, 1], 1e-3);
  });

  test.each([
    [{ ...POOL, one_way: true }, 'water is not solid'],
    [{ ...POOL, climbable: true }, 'water is not solid'],
    [{ ...POOL, water: null, climbable: true, trigger: true }, 'needs solid sides'],
    [{ ...block('mesh', [0, 0, 0], [1, 1, 1]), water: {} }, 'needs a shape with an inside'],
    [{ shape: PARTLY_MESH, water: {} }, 'even in a compound'],
    [{ ...POOL, water: true as never }, 'an object, such as {}'],
    [{ ...POOL, water: { drag: -1 } }, 'water.drag'],
  ])('is refused where it makes no sense: case %#', async (options, message) => {
    const world = await create_world();
    expect(() => world.add_body(options)).toThrow(message);
    expect(world.get_bodies()).toEqual([]);
  });
});

test('a compound that holds a mesh cannot be made water later', async () => {
  const body = (await create_world()).add_body({ shape: PARTLY_MESH });
  expect(() => body.configure({ water: {} })).toThrow('even in a compound');
  expect(body.get_settings().water).toBeNull();
});
