import type { Character } from 'surefoot';
import { type BodyOptions, create_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { GRAVITY, STANDING, standingOnSlope, WALK_SPEED } from '../../support/formulas.js';
import { RADIUS } from '../../support/readings.js';
import { distance, radians, scale, toVec } from '../../support/vectors.js';
import { lastOf, type Rig, solesOf } from './rig.js';
import { between, incline, LEVEL, profileBodies } from './scenery.js';
import { allNear, atLeast, atMost, check, grid, near, SHEER, sweep } from './sweep.js';

const FRICTION = 20;
const FLOOR = between([-30, -30, -1], [30, 30, 0]);
const velocityOf = (rig: Rig, character: Character) => rig.toShipAxes(toVec(character.get_relative_velocity()));

/** How far a speed goes that loses `rate` after each tick's move. */
const slide = (rig: Rig, speed: number, rate: number) => (speed * speed) / (2 * rate) + (speed * rig.tick) / 2;

describe('knock', () => {
  function ram(rig: Rig, options: Partial<BodyOptions>, speed = 10) {
    rig.addGround(LEVEL);
    const wall = rig.addBlock(between([-2, -5, 0.1], [-1, 5, 9]), {
      ...options,
      motion: { type: 'velocity', linear: [speed, 0, 0] },
    });
    return { wall, idler: rig.addStanding(0, 0) };
  }

  function hitAndStop(rig: Rig, { share, seconds }: { share: number; seconds: number }) {
    const { wall, idler } = ram(rig, { knock: share });
    rig.run(seconds);
    wall.set_velocity([0, 0, 0]);
    const gapOf = () => rig.placeOf(idler)[0] - RADIUS - rig.placeOf(wall)[0] - 0.5;
    const gap = gapOf();
    rig.run(1);
    return [near('gap at the stop', gap, 0, 0.01), near('slide', gapOf(), slide(rig, 10 * share, FRICTION), 0.02)];
  }

  test('a wall at 10 m/s with knock 1 hits an idler and stops, and it slides on 2.5 m', async () => {
    expect(Math.abs(slide({ tick: 1 / 60 } as Rig, 10, FRICTION) - 2.5)).toBeLessThan(0.2);
    await check(hitAndStop, { share: 1, seconds: 0.25 });
  });
  test('the slide is that of the share, however long the push', () =>
    sweep(hitAndStop, grid({ share: [1, 0.5], seconds: [0.1, 0.15, 0.6] }), SHEER));

  test('while it is pushed, it goes at the speed of the wall, and get_velocity says so', () =>
    sweep(
      (rig, { share }) => {
        const { idler } = ram(rig, { knock: share });
        rig.run(0.1);
        const told: number[] = [];
        const path = rig.follow(idler, 0.3, () => void told.push(idler.get_velocity().x));
        return allNear('speed', [...told, ...path.map(({ velocity }) => velocity[0])], 10, 0.02);
      },
      grid({ share: [1, 0.3] }),
      { ...SHEER, vessels: ['land'] },
    ));

  test('upward lifts it once, though a tall wall goes on pushing', () =>
    sweep(
      (rig, { share }) => {
        const { idler } = ram(rig, { knock: { share, upward: 6 } });
        const top = Math.max(...rig.follow(idler, 0.6).map(solesOf));
        return [
          near('height', top, 36 / (2 * GRAVITY) - 3 * rig.tick, 0.02),
          near('take-offs', rig.count('left_ground'), 1, 0),
        ];
      },
      grid({ share: [0, 0.5, 1] }),
      SHEER,
    ));

  test('one in the air keeps the share too', () =>
    sweep(
      (rig, { share }) => {
        const { wall, idler } = ram(rig, { knock: share });
        idler.configure({ gravity: 0 });
        rig.teleport(idler, [0, 0, 4]);
        rig.run(0.3);
        wall.set_velocity([0, 0, 0]);
        return [near('speed', lastOf(rig.follow(idler, 0.2)).velocity[0], 10 * share, 0.02)];
      },
      grid({ share: [0, 0.5, 1] }),
      SHEER,
    ));

  test('a turning compound knocks at the speed of the point that touches', () =>
    sweep(
      (rig, { reach }) => {
        rig.addGround(LEVEL);
        const children = [{ shape: { type: 'box', half_extents: [4, 0.1, 1] }, position: [4, 0, 1.1] }] as const;
        rig.addBody({
          shape: { type: 'compound', children },
          knock: 0.5,
          motion: { type: 'velocity', angular: [0, 0, 2] },
        });
        const idler = rig.addStanding(reach, 0.51);
        rig.step();
        return [near('speed', Math.hypot(...velocityOf(rig, idler)), 0.5 * 2 * reach, 0.02 * reach)];
      },
      grid({ reach: [3, 7] }),
      { kinds: ['box'] },
    ));

  test('a wall that stands still knocks nobody', () =>
    check((rig) => {
      const { idler } = ram(rig, { knock: { upward: 5 } }, 0);
      idler.set_move(-1, 0);
      rig.run(1);
      return [near('events', rig.events.length, 0, 0), near('x', rig.placeOf(idler)[0], RADIUS - 1, 1e-3)];
    }, {}));
});

describe('bounce', () => {
  function drop(rig: Rig, { bounce, height }: { bounce: number | { speed: number }; height: number }) {
    for (const body of profileBodies(rig.setting.kind, LEVEL)) rig.addBody({ ...body, bounce });
    const faller = rig.addCharacter([0, 0, STANDING + height], { max_fall_speed: 10 });
    rig.run(2, () => rig.count('landed') > 0);
    const [landing] = rig.events;
    const fall = landing.type === 'landed' ? landing.speed : Number.NaN;
    const speed = typeof bounce === 'number' ? bounce * fall : bounce.speed;
    expect(rig.events.map(({ type }) => type)).toEqual(['landed', 'left_ground']);
    return [
      near('fall', fall, Math.min(10, Math.sqrt(2 * GRAVITY * height)), height > 3 ? 0.01 : GRAVITY * rig.tick),
      near('leaving speed', velocityOf(rig, faller)[2], speed, 0.01),
      near('next move', rig.follow(faller, rig.tick)[0].velocity[2], speed - GRAVITY * rig.tick, 0.01),
    ];
  }

  test('a fall at 10 m/s on 0.5 leaves at 5 m/s', () => check(drop, { bounce: 0.5, height: 4 }));
  test('any fall leaves with the share, or at the speed', () =>
    sweep(drop, grid({ bounce: [0.5, 1, { speed: 12 }], height: [0.3, 1.5, 4] })));

  test('comes to rest, and each landing but the last is followed by a take-off', () =>
    sweep(
      (rig, { bounce }) => {
        rig.addBlock(FLOOR, { bounce });
        const faller = rig.addCharacter([0, 0, STANDING + 1]);
        rig.run(6);
        const types = rig.events.map(({ type }) => type);
        const rest = rig.follow(faller, 0.5);
        expect(rig.events.map(({ type }) => type).join()).toMatch(/^(landed,left_ground,)+landed$/);
        return [
          near('later events', rig.events.length, types.length, 0),
          ...allNear('height', rest.map(solesOf), 0, 1e-4),
        ];
      },
      grid({ bounce: [0.5, 0.9] }),
      SHEER,
    ));

  test('is relative to ground that rises or sinks, whatever its transfer', () =>
    sweep(
      (rig, { rise, transfer }) => {
        rig.addBlock(FLOOR, { bounce: 0.5, transfer, motion: { type: 'velocity', linear: [0, 0, rise] } });
        const faller = rig.addCharacter([0, 0, STANDING + 6], { max_fall_speed: 10 });
        rig.run(2, () => rig.count('landed') > 0);
        const speed = rise + (10 + rise) / 2;
        return [near('leaving speed', velocityOf(rig, faller)[2], speed, 0.02)];
      },
      grid({ rise: [-2, 3], transfer: [0, 1] }),
      SHEER,
    ));

  test('leaves a slope along its normal', () =>
    sweep(
      (rig, { degrees }) => {
        const slope = radians(degrees);
        for (const body of profileBodies(rig.setting.kind, incline(slope)))
          rig.addBody({ ...body, bounce: { speed: 12 } });
        const faller = rig.addCharacter([0, 0, standingOnSlope(slope) + 1]);
        rig.run(2, () => rig.count('landed') > 0);
        return [
          atMost('error', distance(velocityOf(rig, faller), scale([-Math.sin(slope), 0, Math.cos(slope)], 12)), 0.02),
        ];
      },
      grid({ degrees: [15, 40] }),
    ));

  test('a pad with a speed throws one who walks onto it, and one with a share does not', () =>
    sweep(
      (rig, { bounce, top }) => {
        rig.addBlock(between([-9, -5, -1], [0, 5, 0]));
        rig.addBlock(between([0, -5, -1], [9, 5, top]), { bounce });
        const walker = rig.addStanding(-1, 0);
        walker.set_move(1, 0);
        const height = Math.max(...rig.follow(walker, 0.9).map(solesOf));
        const rise = typeof bounce === 'number' ? 0 : 81 / (2 * GRAVITY) - 4.5 * rig.tick;
        return [near('height', height, top + rise, top + 0.02), near('x', rig.placeOf(walker)[0], 2.6, 0.02)];
      },
      grid({ bounce: [0.8, { speed: 9 }], top: [0, 0.1] }),
      SHEER,
    ));

  test('a wall sends back the share of the closing speed, and leaves the speed along it', () =>
    sweep(
      (rig, { wallSpeed, isWalking }) => {
        rig.addGround(LEVEL);
        rig.addBlock(between([0, -20, 0.1], [1, 20, 9]), {
          bounce: 0.5,
          motion: { type: 'velocity', linear: [wallSpeed, 0, 0] },
        });
        const settings = isWalking ? {} : { gravity: 0, air_control: Infinity };
        const runner = rig.addCharacter([-1.03, 0, isWalking ? STANDING : 3], {
          ...settings,
          hit_speed: 0,
          walk_speed: 10,
        });
        runner.set_move(0.8, 0.6);
        rig.run(1, () => rig.count('hit') > 0);
        const [x, y] = velocityOf(rig, runner);
        return [near('back', x, wallSpeed - (8 - wallSpeed) / 2, 0.02), near('along', y, 6, 0.02)];
      },
      grid({ wallSpeed: [0, -3, 2], isWalking: [true, false] }),
      SHEER,
    ));

  test('one who keeps pressing against a wall comes to rest there', () =>
    sweep(
      (rig, { bounce }) => {
        rig.addGround(LEVEL);
        rig.addBlock(between([0, -20, -1], [1, 20, 9]), { bounce });
        const walker = rig.addStanding(-1, 0);
        walker.set_move(1, 0);
        rig.run(1);
        const xs = rig.follow(walker, 0.3).map(({ position }) => position[0]);
        return [...allNear('x', xs, -RADIUS, 1e-4), atMost('speed', Math.hypot(...velocityOf(rig, walker)), 1e-3)];
      },
      grid({ bounce: [0.5, 1] }),
      SHEER,
    ));

  test('gives back air jumps, and no coyote time', () =>
    check((rig) => {
      rig.addBlock(FLOOR, { bounce: { speed: 12 } });
      const jumpers = [0, 1].map((air_jumps) => rig.addCharacter([3 * air_jumps, 0, STANDING + 0.1], { air_jumps }));
      jumpers[1].jump({ velocity: [0, 0, 0] });
      rig.run(1, () => rig.count('landed') === 2);
      for (const jumper of jumpers) jumper.jump();
      expect(rig.step()).toMatchObject([{ type: 'jumped', character: jumpers[1].id }]);
      return [];
    }, {}));
});

describe('traction', () => {
  test('scales acceleration, or 40 m/s² in place of an instant one', () =>
    sweep(
      (rig, { traction, acceleration }) => {
        rig.addBlock(FLOOR, { traction });
        const walker = rig.addStanding(0, 0, { acceleration });
        const rate = acceleration === Infinity && traction < 1 ? 40 * traction : acceleration * traction;
        walker.set_move(1, 0);
        const speed = lastOf(rig.follow(walker, 0.2)).velocity[0];
        walker.set_move(0, 0);
        return [
          near('speed', speed, Math.min(WALK_SPEED, 0.2 * rate), 0.01),
          near('speed as it stops', lastOf(rig.follow(walker, 0.1)).velocity[0], Math.max(0, speed - 0.1 * rate), 0.01),
        ];
      },
      grid({ traction: [0, 0.1, 0.25, 2], acceleration: [Infinity, 6] }),
      SHEER,
    ));

  test('scales the friction of a knock', () =>
    sweep(
      (rig, { traction }) => {
        rig.addBlock(FLOOR, { traction });
        const idler = rig.addStanding(0, 0);
        idler.add_velocity([5, 0, 0]);
        return [near('slide', lastOf(rig.follow(idler, 1.5)).position[0], slide(rig, 5, FRICTION * traction), 0.03)];
      },
      grid({ traction: [0.25, 1, 2] }),
      { ...SHEER, vessels: ['land'] },
    ));

  test('a runner slides across ice, and stops at once beyond it', () =>
    check((rig) => {
      for (const [index, traction] of [1, 0, 1].entries())
        rig.addBlock(between([3 * index - 3, -5, -1], [3 * index, 5, 0]), { traction });
      const runner = rig.addStanding(-1, 0);
      runner.set_move(1, 0);
      rig.run(0.5);
      runner.set_move(0, 0);
      rig.run(2);
      return [atLeast('x', rig.placeOf(runner)[0], 3), atMost('x', rig.placeOf(runner)[0], 3.1)];
    }, {}));

  test('an idler on an icy turntable does not drift', () =>
    check((rig) => {
      rig.addBlock(FLOOR, { traction: 0, motion: { type: 'velocity', angular: [0, 0, Math.PI] } });
      const idler = rig.addStanding(5, 0);
      rig.run(2);
      return [atMost('drift', distance(rig.placeOf(idler), [5, 0, STANDING]), 1e-5)];
    }, {}));
});

test.each([
  [{ knock: 2 }, 'out_of_range', /^knock must be from 0 to 1/],
  [{ knock: true }, 'wrong_type', /^knock must be a share/],
  [{ knock: { up: 3 } }, 'unknown_option', /'up'/],
  [{ bounce: 12 }, 'out_of_range', /^bounce must be from 0 to 1/],
  [{ bounce: {} }, 'missing_option', /'speed'/],
  [{ traction: -1 }, 'out_of_range', /^traction/],
  [{ trigger: true, bounce: 0.5 }, 'conflicting_options', /trigger.*bounce/],
  [{ one_way: true, knock: 1 }, 'conflicting_options', /one_way.*knock/],
])('a body with %j is refused', async (options, code, message) => {
  const world = await create_world();
  const add = () => world.add_body({ shape: { type: 'sphere', radius: 1 }, ...options });
  expect(add).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
});

test('configure replaces a bounce whole, and zero takes it away', async () => {
  const [world, plain] = [await create_world(), await create_world()];
  const shape = { type: 'sphere', radius: 1 } as const;
  plain.add_body({ shape });
  const body = world.add_body({ shape, bounce: { speed: 3 }, knock: { upward: 2 }, traction: 0.5 });
  body.configure({ bounce: 0.5 });
  body.configure({ bounce: 0, knock: 0, traction: 1 });
  expect(world.save().length).toBe(plain.save().length);
});
