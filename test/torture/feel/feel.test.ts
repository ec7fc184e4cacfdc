// Each rule is shown a made-up trace that breaks it, and the nearest one that does not.
import { describe, expect, test } from 'vitest';
import { block, floor, range } from '../../support/fixtures.js';
import { GRAVITY, JUMP_SPEED, TICK, WALK_SPEED } from '../../support/formulas.js';
import { toPose } from '../../support/poses.js';
import { RADIUS } from '../../support/readings.js';
import { Solid } from '../../support/solid.js';
import { add, scale, type Vec, X, Z, ZERO } from '../../support/vectors.js';
import type { BodyView, CharacterView } from '../../support/view.js';
import { MAX_SLOPE, SNAP_DISTANCE, STEP_HEIGHT } from '../rules/turn.js';
import { Chase } from './catch-up.js';
import { Climb } from './climb.js';
import { Flicker, Landing } from './footing.js';
import { Progress } from './progress.js';
import { compareLegs } from './ship.js';
import { Hitch, Judder } from './smoothness.js';
import { PASSED, type Stride, UNJUDGED, type Verdict } from './stride.js';
import { judgeSurge } from './surge.js';
import { Terrain } from './terrain.js';

const BUILD = {
  walkSpeed: WALK_SPEED,
  jumpSpeed: JUMP_SPEED,
  gravity: GRAVITY,
  maxSlope: MAX_SLOPE,
  stepHeight: STEP_HEIGHT,
  snapDistance: SNAP_DISTANCE,
  acceleration: Infinity,
};

function terrainOf(...bodies: ReturnType<typeof floor>[]): Terrain {
  const views = bodies.map(
    ({ shape, position }): BodyView => ({
      solid: new Solid(shape),
      pose: toPose(position),
      kind: 'solid',
      layers: 1,
      warningTicks: 0,
    }),
  );
  return new Terrain(new Map(views.map((view, index) => [index + 1, view])));
}

/** By the point under its lower cap. */
function capsule(feet: Vec, isGrounded = true): CharacterView {
  const axis = [add(feet, scale(Z, RADIUS)), add(feet, scale(Z, 2))] as const;
  return {
    axis,
    radius: RADIUS,
    ground: isGrounded ? 1 : undefined,
    isAlive: true,
    health: 1,
    blocksOthers: true,
    layers: 1,
    mask: 1,
  };
}

const FLAT = terrainOf(floor());
const AIRBORNE = capsule(ZERO, false);
const along = (speed: number) => scale(X, speed * TICK);
const stairs = (rise: number, tread: number) =>
  terrainOf(
    floor(),
    ...range(8).map((index) => block('box', [RADIUS + index * tread, -5, 0], [9, 5, (index + 1) * rise])),
  );

/** A default character that walks along +X on a floor, but for what is given. */
function stride(given: Partial<Stride> = {}): Stride {
  const made: Stride = {
    ...{ id: 1, seconds: TICK, build: BUILD, up: Z, start: capsule(ZERO), end: capsule(ZERO), terrain: FLAT },
    ...{ level: along(WALK_SPEED), rise: 0, wish: scale(X, WALK_SPEED), events: [], reach: WALK_SPEED * TICK },
    ...{ isSteady: true, isUpset: false, isUpright: true, thrown: 0, push: 0, leverage: 2, isPushSteady: true },
    crowd: [],
    ...given,
  };
  made.crowd.push(made);
  return made;
}

const isFault = (verdict: Verdict) => typeof verdict === 'string';
const breaks = (rule: { judge(stride: Stride): Verdict }, trace: Partial<Stride>[]) =>
  trace.some((given) => isFault(rule.judge(stride(given))));

describe('surge', () => {
  test('sees speed that nothing explains, across and up', () => {
    expect(judgeSurge(stride({ rise: STEP_HEIGHT }))).toBe(PASSED);
    expect(judgeSurge(stride({ level: along(6) }))).toMatch(/6.00 m\/s across/);
    expect(judgeSurge(stride({ rise: 34 * TICK }))).toMatch(/34.0 m\/s up/);
  });

  test('lets a wedge squeeze at twice the closing speed, and no faster', () => {
    const squeezed = (speed: number, push = 5 * TICK) => judgeSurge(stride({ reach: 0, push, level: along(speed) }));
    expect([squeezed(10), squeezed(12, Infinity)]).toEqual([PASSED, UNJUDGED]);
    expect(squeezed(12)).toMatch(/pushed/);
  });
});

test('catch_up sees a held deck that leaps to its targets, and a rider that inherits its haste', () => {
  const released = (speed: number) => {
    const chase = new Chase(toPose(), ZERO);
    chase.follow(toPose(), false, toPose());
    for (const tick of range(36)) chase.follow(toPose(), true, toPose(along(8 * (tick + 1))));
    chase.follow(toPose(along(speed)), false, toPose(along(8 * 37)));
    return chase;
  };
  expect(released(16).isBehind).toBe(true);
  expect(released(16).judgeCarry(ZERO, TICK)).toBe(PASSED);
  expect(released(17).judgeCarry(ZERO, TICK)).toMatch(/17.0 m\/s after targets that go at 8.00/);
  expect(released(16).judgeLeaving(ZERO, scale(X, 8), 0, TICK)).toBe(PASSED);
  expect(released(16).judgeLeaving(ZERO, scale(X, 16), 0, TICK)).toMatch(/leaves at 16.0/);
});

describe('climb', () => {
  const flight = (rise: number, ticksToATread: number) =>
    range(200).map((tick) => ({ rise: tick % ticksToATread ? 0 : rise }));

  test('tells stairs from a wall of ledges', () => {
    expect(breaks(new Climb(), flight(0.3, 4))).toBe(false);
    expect(breaks(new Climb(), flight(0.3, 3))).toBe(true);
  });

  test('tells a jump from floating up', () => {
    const rising = (gravity: number) =>
      range(60).map(
        (tick): Partial<Stride> => ({
          end: AIRBORNE,
          level: ZERO,
          events: tick ? [] : ['jumped'],
          rise: (JUMP_SPEED - gravity * tick * TICK) * TICK,
        }),
      );
    expect(breaks(new Climb(), rising(GRAVITY))).toBe(false);
    expect(breaks(new Climb(), rising(0))).toBe(true);
  });
});

/** What is said of a group that gets nowhere for four seconds. */
function standStill(...group: Partial<Stride>[]): Verdict[] {
  const crowd: Stride[] = [];
  const strides = group.map((given, id) => stride({ ...given, id, crowd, level: ZERO }));
  const watches = strides.map(() => new Progress());
  return range(240).flatMap(() => {
    for (const one of strides) watches[one.id].follow(one);
    return [watches[0].judgeStall(strides[0]), watches[0].judgeJam(strides[0], (id) => watches[id])].filter(isFault);
  });
}

describe('stall', () => {
  const wall = terrainOf(floor(), block('box', [RADIUS, -5, 0], [1, 5, 3]));

  test('sees one that stands on a floor, before stairs, or beside a wall that it could slide along', () => {
    for (const given of [{}, { terrain: stairs(0.2, 0.25) }, { terrain: wall, wish: [3, 3, 0] as const }]) {
      expect(standStill(given)).toEqual([expect.stringMatching(/free way/)]);
    }
  });

  test('lets a wall, a tall step and a wall of ledges stop it', () => {
    for (const terrain of [wall, stairs(0.5, 1), stairs(0.3, 0.04), stairs(0.3, 0.15)])
      expect(standStill({ terrain })).toEqual([]);
  });
});

describe('jam', () => {
  const walls = (from: number, half: number) =>
    terrainOf(floor(), block('box', [from, half, 0], [3, 9, 3]), block('box', [from, -9, 0], [3, -half, 3]));
  const oncoming = { end: capsule([0.8, 0, 0]), wish: scale(X, -WALK_SPEED) };

  test('sees two that stick in a door, or face each other in the open', () => {
    const atDoor = (side: number) => ({
      terrain: walls(0, 0.5),
      end: capsule([-0.39, side * 0.4, 0]),
      wish: [3, -side * 2, 0] as const,
    });
    expect(standStill(atDoor(1), atDoor(-1))).toEqual([expect.stringMatching(/going one way/)]);
    expect(standStill({}, oncoming)).toEqual([expect.stringMatching(/in the open/)]);
  });

  test('lets an idler, or a meeting in a passage, hold one up', () => {
    const terrain = walls(-3, 0.5);
    expect(standStill({}, { ...oncoming, wish: ZERO })).toEqual([]);
    expect(standStill({ terrain }, { ...oncoming, terrain })).toEqual([]);
  });
});

test('judder sees a sawtooth, unless something is in the way or the input changes', () => {
  const sawtooth = (given: Partial<Stride>) =>
    range(60).map((tick) => ({ ...given, level: along(((tick % 11) + 1) / 3) }));
  const wall = terrainOf(floor(), block('box', [RADIUS + TICK / 3, -5, 0], [1, 5, 3]));
  expect(breaks(new Judder(), sawtooth({}))).toBe(true);
  expect(breaks(new Judder(), sawtooth({ terrain: wall }))).toBe(false);
  expect(breaks(new Judder(), sawtooth({ isSteady: false }))).toBe(false);
});

test('hitch sees a fall that starts again after rolling round a ledge', () => {
  const terrain = terrainOf(block('box', [-5, -5, -5], [0, 5, 0]));
  const onEdge = capsule([0.6 * RADIUS, 0, -0.2 * RADIUS]);
  const [off, further] = [capsule([0.33, 0, -0.15], false), capsule([0.4, 0, -0.16], false)];
  const leaving = (speed: number): Partial<Stride>[] => [
    { terrain, start: onEdge, end: off, rise: -4.5 * TICK, events: ['left_ground'] },
    { terrain, start: off, end: further, rise: -speed * TICK },
  ];
  expect(breaks(new Hitch(), leaving(0.3))).toBe(true);
  expect(breaks(new Hitch(), leaving(4.3))).toBe(false);
});

test('flicker sees blinks in a row, but not hops or drops', () => {
  const blinks = (first: Partial<Stride>) =>
    range(3).flatMap((): Partial<Stride>[] => [
      { end: AIRBORNE, events: ['left_ground'], ...first },
      { start: AIRBORNE, events: ['landed'] },
      {},
    ]);
  expect(breaks(new Flicker(), blinks({}))).toBe(true);
  expect(breaks(new Flicker(), blinks({ events: ['jumped', 'left_ground'] }))).toBe(false);
  expect(breaks(new Flicker(), blinks({ rise: -0.6 }))).toBe(false);
});

test('landing sees a fall that ends in no event, or in two', () => {
  const ending = (...events: Stride['events']) => new Landing().judge(stride({ start: AIRBORNE, events }));
  expect(ending('landed')).toBe(PASSED);
  expect(ending()).toMatch(/no landed/);
  expect(ending('landed', 'landed')).toMatch(/landed came while it was on/);
  expect(new Landing().judge(stride({ end: AIRBORNE }))).toMatch(/no left_ground/);
});

test('ship sees paths that part, unless a nudge parts them too', () => {
  const compare = (endOf: (isAboard: boolean, nudge: number) => number) =>
    compareLegs((isAboard, nudge) => new Map([[1, [ZERO, scale(X, endOf(isAboard, nudge))]]]));
  expect(compare((isAboard) => (isAboard ? 0.009 : 0))).toEqual({ judged: 1, parted: [] });
  expect(compare((isAboard) => (isAboard ? 0.5 : 0))).toEqual({ judged: 1, parted: [{ id: 1, metres: 0.5 }] });
  expect(compare((isAboard, nudge) => (isAboard || nudge === 3 ? 0.5 : 0))).toEqual({ judged: 0, parted: [] });
});
