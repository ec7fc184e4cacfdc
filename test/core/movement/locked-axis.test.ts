import { type Character, create_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { moving, PIVOT, range } from '../../support/fixtures.js';
import { STANDING, WALK_SPEED } from '../../support/formulas.js';
import { about } from '../../support/poses.js';
import { Random } from '../../support/random.js';
import { RADIUS } from '../../support/readings.js';
import { MAX_OVERLAP } from '../../support/tolerances.js';
import { radians, toVec, X, Z } from '../../support/vectors.js';
import { lastOf, type Rig } from './rig.js';
import { anchored, between, incline, LEVEL } from './scenery.js';
import { atLeast, atMost, check, type Fault, grid, near, SHEER, sweep } from './sweep.js';

const LOCKED = { lock_axis: 'y' } as const;

/** Runs, and tells if Y ever changes (aboard, by more than the rounding of the ship's pose), or anyone is inside something. */
function keepY(rig: Rig, characters: Character[], seconds: number, afterEach?: () => void): Fault[] {
  const ys = characters.map((character) => rig.placeOf(character)[1]);
  let [stray, depth] = [0, 0];
  rig.run(seconds, () => {
    for (const [index, character] of characters.entries()) {
      stray = Math.max(stray, Math.abs(rig.placeOf(character)[1] - ys[index]));
      depth = Math.max(depth, ...character.get_contacts().map(({ body, distance }) => (body ? -distance : 0)));
    }
    afterEach?.();
  });
  return [atMost('change of Y', stray, rig.setting.vessel === 'land' ? 0 : 3e-6), atMost('depth', depth, MAX_OVERLAP)];
}

describe('with its Y locked, a character', () => {
  test('stops at a round pillar, where the two touch', () =>
    sweep(
      (rig, { aside }) => {
        rig.addGround(LEVEL);
        rig.addBody({ shape: { type: 'cylinder', radius: 1, half_height: 5 }, position: [3, aside, 0] });
        const walker = rig.addStanding(0, 0, LOCKED);
        walker.set_move(0.8, 0.6);
        const faults = keepY(rig, [walker], 1.5);
        const stop = 3 - Math.sqrt((1 + RADIUS) ** 2 - aside ** 2);
        return [
          ...faults,
          near('x', rig.placeOf(walker)[0], stop, 1e-3),
          atMost('speed', Math.hypot(...toVec(walker.get_relative_velocity())), 1e-3),
        ];
      },
      grid({ aside: [0.1, -0.7, 1.3] }),
      { kinds: ['box'] },
    ));

  test('walks at its pace along a bank, even a steep one, and can jump from it', () =>
    sweep(
      (rig, { degrees }) => {
        rig.addBlock(anchored([20, 5, 1], about(X, radians(degrees)), [0, 0, 1], [0, 0, 0]));
        const walker = rig.addCharacter([0, 0, 3], LOCKED);
        const faults = keepY(rig, [walker], 1);
        walker.set_move(1, 0);
        faults.push(...keepY(rig, [walker], 0.5));
        const [x, , z] = rig.placeOf(walker);
        walker.jump();
        faults.push(...keepY(rig, [walker], 0.1));
        return [
          ...faults,
          near('x', x, 0.5 * WALK_SPEED, 0.01),
          near('height', z, STANDING - RADIUS + RADIUS / Math.cos(radians(degrees)), 1e-3),
          near('jumps', rig.count('jumped'), 1, 0),
        ];
      },
      grid({ degrees: [30, 70] }),
      SHEER,
    ));

  test('gets the part of a turntable that is along its plane', () =>
    sweep(
      (rig, { y }) => {
        rig.addBlock(between([-12, -12, -1], [12, 12, 0]), { motion: { type: 'velocity', angular: [0, 0, 0.4] } });
        const idler = rig.addStanding(0, y, LOCKED);
        const faults = keepY(rig, [idler], 1);
        const velocity = rig.toShipAxes(toVec(idler.get_velocity()));
        return [
          ...faults,
          near('x', rig.placeOf(idler)[0], -0.4 * y, 0.02),
          near('events', rig.events.length, 0, 0),
          rig.setting.vessel === 'land' ? near('velocity across', velocity[1], 0, 1e-3) : undefined,
        ];
      },
      grid({ y: [0.7, -3] }),
      SHEER,
    ));

  test('rides a ferry along its plane with no drift, and is left behind by one that crosses it', () =>
    sweep(
      (rig, { across }) => {
        const ferry = rig.addBlock(between([-2, -2, -1], [2, 2, 0]), {
          motion: { type: 'velocity', linear: [3, across, 0] },
        });
        const idler = rig.addStanding(0.5, 0.3, LOCKED);
        const faults = keepY(rig, [idler], 0.5);
        faults.push(near('place', rig.placeOf(idler)[0] - rig.placeOf(ferry)[0], 0.5, 3e-6), ...keepY(rig, [idler], 1));
        return [...faults, near('falls', rig.count('left_ground'), Math.sign(across), 0)];
      },
      grid({ across: [0, 3] }),
      SHEER,
    ));

  test('is driven along its plane by a slanted mover', () =>
    sweep(
      (rig, { linear }) => {
        rig.addGround(LEVEL);
        const block = anchored([0.5, 9, 1], about(Z, radians(45)), [0.5, 0, -1], [-1, 0, 0.1]);
        rig.addBlock(block, { motion: { type: 'velocity', linear } });
        const idler = rig.addStanding(0, 0, LOCKED);
        const faults = keepY(rig, [idler], 1);
        return [
          ...faults,
          near('x', rig.placeOf(idler)[0], 1 + RADIUS * Math.SQRT2, 1e-3),
          near('crushes', rig.count('crush'), 0, 0),
        ];
      },
      grid({
        linear: [
          [2, 0, 0],
          [0, 2, 0],
        ] as const,
      }),
      SHEER,
    ));

  test('is crushed, after the warning, by a mover that crosses its plane', () =>
    sweep(
      (rig, { degrees, response }) => {
        rig.addGround(LEVEL);
        const block = anchored([9, 0.5, 1], about(Z, radians(degrees)), [0, 0.5, -1], [0, -1, 0.1]);
        const press = rig.addBlock(block, {
          motion: { type: 'velocity', linear: [0, 2, 0] },
          crush: { response, warning_ticks: 10 },
        });
        const idler = rig.addStanding(0, 0, LOCKED);
        const faults = keepY(rig, [idler], 1);
        const tickOf = (type: string) => rig.events.find((event) => event.type === type)?.tick ?? Number.NaN;
        return [
          ...faults,
          near('x', rig.placeOf(idler)[0], 0, 0.05),
          atLeast('crushes', rig.count('crush'), 1),
          response === 'kill'
            ? atLeast('warning', tickOf('killed') - tickOf('crush_warning'), 10)
            : near('held', Number(press.is_held()), 1, 0),
        ];
      },
      grid({ degrees: [0, 15], response: ['stop', 'kill'] as const }),
      SHEER,
    ));

  test('holds a frame that takes its plane into a wall, and is neither flung along that nor stops the ship', () =>
    sweep(
      (rig, { degrees }) => {
        rig.addBlock(anchored([99, 0.5, 9], about(Z, radians(degrees)), [0, -0.5, 0], [0, 1, 0]));
        const frame = rig.addBody({ ...PIVOT, position: [0, 0, 50], motion: moving([0, 2, 0]) });
        const flyer = rig.addCharacter([0, 0, 0], LOCKED);
        flyer.set_reference_frame(frame, true);
        flyer.set_mode('fly');
        rig.run(1);
        const crushes = rig.events.filter((event) => event.type === 'crush');
        return [
          near('x', rig.placeOf(flyer)[0], 0, 0.05),
          atLeast('crushes', crushes.length, 1),
          near('crushes by others', crushes.filter(({ body }) => body !== frame.id).length, 0, 0),
          near('held', Number(frame.is_held()), 1, 0),
        ];
      },
      grid({ degrees: [0, 5, 15] }),
      SHEER,
    ));

  test('gets out of a body within its plane, though the way across is shorter', () =>
    sweep(
      (rig) => {
        rig.addGround(LEVEL);
        rig.addBlock(between([-1, 0.2, 0], [5, 1, 9]));
        const intruder = rig.addStanding(0, 0, LOCKED);
        return [
          ...keepY(rig, [intruder], 0.2),
          atMost('x', rig.placeOf(intruder)[0], -1),
          near('overlaps', rig.count('overlap'), 1, 0),
        ];
      },
      [{}],
      { kinds: ['box', 'hull'] },
    ));

  test('is pushed along its plane by another, and not across it', () =>
    check((rig) => {
      rig.addGround(LEVEL);
      const [post, sled] = [0, 9].map((x) => rig.addStanding(x, 0, LOCKED));
      rig.addStanding(0, -1, { pushes_characters: true }).set_move(0, 1);
      rig.addStanding(8, 0, { pushes_characters: true }).set_move(1, 0);
      return [
        ...keepY(rig, [post, sled], 1),
        near('x', rig.placeOf(post)[0], 0, 1e-3),
        atLeast('x', rig.placeOf(sled)[0], 10),
      ];
    }, {}));

  test('keeps its Y among round obstacles, pushes, knocks, turntables and a crowd', () =>
    sweep(
      (rig, { seed }) => {
        const random = new Random(seed);
        rig.addGround(LEVEL);
        rig.addBlock(between([-3, -3, -0.5], [3, 3, 0.2]), { motion: { type: 'velocity', angular: [0, 0, 1.5] } });
        for (const index of range(6)) {
          const motion = { type: 'oscillate', offset: random.vector(index % 2), period: 1.5 } as const;
          const position = [2.5 * index - 6, random.between(-1.5, 1.5), random.between(0, 1)];
          rig.addBody({
            shape: { type: 'sphere', radius: 0.6 },
            position,
            motion,
            knock: index % 3 === 1 ? 1 : 0,
            bounce: index === 2 ? 0.8 : 0,
          });
        }
        const all = range(10).map((index) =>
          rig.addCharacter([1.3 * index - 6, random.between(-1, 1), 4], {
            lock_axis: index % 4 ? 'y' : null,
            pushes_characters: index < 5,
            standable: index > 6,
          }),
        );
        const starts = all.map((character) => rig.placeOf(character)[0]);
        const faults = keepY(
          rig,
          all.filter((_, index) => index % 4),
          2.5,
          () => {
            for (const character of all) {
              if (random.chance(2 * rig.tick)) character.set_move(1, 0, random.between(-3, 3));
              if (random.chance(rig.tick)) character.jump();
              if (random.chance(rig.tick / 2)) character.add_velocity(random.vector(6));
            }
          },
        );
        return [
          ...faults,
          atLeast('travel', Math.max(...all.map((one, index) => Math.abs(rig.placeOf(one)[0] - starts[index]))), 2),
        ];
      },
      grid({ seed: [1, 2] }),
    ));

  test('walks round a planet in its plane', () =>
    check((rig) => {
      const planet = rig.addBody({ shape: { type: 'sphere', radius: 4 }, up_field: 'radial' });
      const walker = rig.addCharacter([0, 1, 6], LOCKED);
      walker.set_reference_frame(planet, true);
      walker.set_move(1, 0);
      let lowest = 0;
      const faults = keepY(rig, [walker], 4, () => {
        lowest = Math.min(lowest, rig.placeOf(walker)[2]);
      });
      return [...faults, near('lowest', lowest, -Math.sqrt((4 + RADIUS) ** 2 - 1) - (STANDING - RADIUS), 0.01)];
    }, {}));
});

test('a teleport of it or of its ground moves the plane, and null frees it', () =>
  check((rig) => {
    const floor = rig.addBlock(between([-9, -9, -1], [9, 9, 0]));
    const walker = rig.addStanding(0, 0.25, LOCKED);
    walker.set_move(0, 1);
    const yAfter = (change: () => void) => {
      change();
      return lastOf(rig.follow(walker, 0.25)).position[1];
    };
    expect(yAfter(() => walker.teleport([0, 2, STANDING]))).toBe(2);
    expect(yAfter(() => floor.teleport([0, 1, -0.5]))).toBe(3);
    expect(yAfter(() => walker.attach(floor, [0, 3, 2]))).toBe(4);
    expect(yAfter(() => walker.detach())).toBe(4);
    expect(yAfter(() => walker.configure({ lock_axis: null }))).toBeCloseTo(5, 1);
    return [];
  }, {}));

test('in a new frame, the plane is across the axis of that frame', () =>
  check((rig) => {
    const deck = rig.addBlock({ position: [0, 0, -1], halfExtents: [9, 9, 1], rotation: about(Z, Math.PI / 2) });
    const walker = rig.addStanding(2, 1, LOCKED);
    walker.set_reference_frame(deck);
    walker.set_move(0.6, 0.8);
    const [x, y] = lastOf(rig.follow(walker, 1)).position;
    return [near('x', x, 2, 1e-6), near('y', y, 1 + 0.6 * WALK_SPEED, 1e-4)];
  }, {}));

test('with Y up the axes are x and z, and up itself is refused', async () => {
  const world = await create_world({ up: 'y' });
  const flyer = world.add_character({ lock_axis: 'z', position: [0, 0, 1.5], gravity: 0 });
  flyer.add_velocity([3, 3, 3]);
  world.step();
  expect(flyer.get_velocity()).toEqual({ x: 3, y: 3, z: 0 });
  expect([flyer.get_position().z, flyer.get_render_pose(0.5).position.z]).toEqual([1.5, 1.5]);
  expect(flyer.get_settings().lock_axis).toBe('z');
  expect(() => flyer.configure({ lock_axis: 'y' })).toThrow(
    "lock_axis cannot be 'y', which is up here. It takes 'x' or 'z'.",
  );
  expect(() => flyer.configure({ lock_axis: true })).toThrow(/lock_axis must be one of 'x', 'z'/);
});

function walksAcrossSteepSlope(rig: Rig, { degrees }: { degrees: number }) {
  const slope = radians(degrees);
  rig.addGround(incline(slope));
  const height = STANDING - RADIUS + RADIUS / Math.cos(slope);
  const walker = rig.addCharacter([0, -1, height + 0.05], { lock_axis: 'x', max_slope: radians(5) });
  rig.run(0.5);
  walker.set_move(0, 1);
  const speeds = rig.follow(walker, 0.5).map(({ velocity }) => velocity[1]);
  return [
    near('landings', rig.count('landed'), 1, 0),
    atMost('take-offs', rig.count('left_ground'), 0),
    atLeast('speed', Math.min(...speeds), 0.99 * WALK_SPEED),
  ];
}

test('the plane of a locked axis holds one on a steep slope across it, which is then walked as level ground', async () => {
  await check(walksAcrossSteepSlope, { degrees: 10 });
  await sweep(walksAcrossSteepSlope, grid({ degrees: [10, 20, 45, 70] }), { vessels: ['land'] });
});
