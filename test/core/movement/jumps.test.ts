import { describe, test } from 'vitest';
import { moving, PIVOT, range } from '../../support/fixtures.js';
import {
  GRAVITY,
  HEAD_HEIGHT,
  JUMP_SPEED,
  jumpHeight,
  STANDING,
  standingOnSlope,
  WALK_SPEED,
} from '../../support/formulas.js';
import { about } from '../../support/poses.js';
import { RADIUS } from '../../support/readings.js';
import { MAX_HOVER, POSITION_TOLERANCE, SPEED_TOLERANCE } from '../../support/tolerances.js';
import { length, radians, toVec, Y } from '../../support/vectors.js';
import { lastOf, type Rig, solesOf } from './rig.js';
import { anchored, between, flight, incline, LEVEL, type Profile } from './scenery.js';
import { allNear, atLeast, atMost, check, grid, near, SHEER, sweep, within } from './sweep.js';

const arc = (rig: Rig, ticks: number) => jumpHeight(ticks, JUMP_SPEED, GRAVITY, rig.tick);
/** The height of a free jump. It loses half a tick's rise: 0.71 m at 20 Hz, 0.80 at 60 and 0.83 at 240. */
const apex = (rig: Rig) => Math.max(...range(rig.ticksIn(0.5)).map((ticks) => arc(rig, ticks)));

describe('a jump while running up stairs', () => {
  /** `takeOff` is how many treads past the first riser the jump begins. */
  function keepsGoing(rig: Rig, { steps, speed, takeOff }: { steps: number[]; speed: number; takeOff: number }) {
    rig.addGround(flight(steps[0], steps[1], 30));
    const runner = rig.addStanding(-0.6, 0, { walk_speed: speed });
    runner.set_move(1, 0);
    rig.follow(runner, 1, ({ position }) => position[0] >= takeOff * steps[1]);
    runner.jump();
    const speeds = rig.follow(runner, 0.7).map(({ velocity }) => velocity[0]);
    return [atLeast('least speed', Math.min(...speeds), speed / 2), near('jumps', rig.count('jumped'), 1, 0)];
  }
  const steps = [0.2, 0.25];

  test('of 0.2 by 0.25 at 5 m/s keeps half its speed', () => check(keepsGoing, { steps, speed: 5, takeOff: 2 }));
  test('keeps half its speed, wherever on a tread it begins', () =>
    sweep(keepsGoing, grid({ steps: [steps, [0.18, 0.28]], speed: [3, 7], takeOff: [2, 2.5] })));
});

describe('a jump at a ledge', () => {
  /** Metres over the soles at which an edge meets the lower cap at `max_slope`, and so is ground. */
  const CAP_REACH = RADIUS * (1 - Math.cos(radians(50)));
  /** Metres more. A jumper that meets the edge while it rises slides further up it, by 4.1 cm at most under rules 1. */
  const SLIDE = 0.045;

  /** `over` is the ledge's height over the apex, and `runUp` the gap to it at take-off. */
  function leap(rig: Rig, { over, speed, runUp }: { over: number; speed: number; runUp: number }) {
    rig.addGround(flight(apex(rig) + over, 1, 1));
    const jumper = rig.addStanding(-RADIUS - runUp - speed * rig.tick, 0, { walk_speed: speed });
    jumper.set_move(1, 0);
    rig.step();
    jumper.jump();
    return rig.follow(jumper, 1, ({ position }) => position[0] > 1);
  }
  type Leap = Parameters<typeof leap>[1];

  function fallsShort(rig: Rig, variant: Leap) {
    const path = leap(rig, variant);
    return [
      atMost('height', Math.max(...path.map(solesOf)), apex(rig) + SLIDE),
      near('final height', solesOf(lastOf(path)), 0, MAX_HOVER),
    ];
  }

  function mounts(rig: Rig, variant: Leap) {
    return [near('final height', solesOf(lastOf(leap(rig, variant))), apex(rig) + variant.over, MAX_HOVER)];
  }

  test('gains no step at the top of its arc', () =>
    sweep(fallsShort, grid({ over: [CAP_REACH + SLIDE, 0.39], speed: [4, 7], runUp: [0, 0.5, 1] }), SHEER));
  test('mounts one that its lower cap reaches', () =>
    sweep(mounts, grid({ over: [CAP_REACH - 0.02], speed: [4], runUp: [0, 0.5, 1] }), SHEER));
});

describe('a jump while walking up a slope', () => {
  interface Climb {
    degrees: number;
    speed: number;
  }

  function takeOff(rig: Rig, { degrees, speed }: Climb) {
    const slope = radians(degrees);
    rig.addGround(incline(slope));
    const jumper = rig.addCharacter([0, 0, standingOnSlope(slope)], { walk_speed: speed });
    jumper.set_move(1, 0);
    const start = lastOf(rig.follow(jumper, 0.2)).position;
    jumper.jump();
    return { start, slope, path: rig.follow(jumper, 1, ({ isGrounded }) => isGrounded) };
  }

  // Both are measured along up, from the slope under the character.
  function clears(rig: Rig, climb: Climb) {
    const { slope, path } = takeOff(rig, climb);
    const gaps = path.map(({ position: [x, , z] }) => z - x * Math.tan(slope) - standingOnSlope(slope));
    // Gravity has already acted for one tick when the first is measured.
    const parting = gaps[0] / rig.tick + GRAVITY * rig.tick;
    return [
      atLeast('speed off the slope', parting, JUMP_SPEED / 2 - 10 * SPEED_TOLERANCE),
      atLeast('clearance', Math.max(...gaps), 0.1),
    ];
  }

  function keepsArc(rig: Rig, climb: Climb) {
    const { start, path } = takeOff(rig, climb);
    const aloft = path.slice(0, -1);
    const errors = aloft.map(({ position }, index) => position[2] - start[2] - arc(rig, index + 1));
    const speeds = aloft.map(({ velocity }) => velocity[0]);
    return [
      ...allNear('height off the arc', errors, 0, POSITION_TOLERANCE),
      ...allNear('speed', speeds, climb.speed, 0.02),
    ];
  }

  test('of 40° at 6 m/s leaves it at half of jump_speed, and clears it', () =>
    check(clears, { degrees: 40, speed: 6 }));
  test('clears any walkable slope at any speed', () =>
    sweep(clears, grid({ degrees: [30, 40, 48], speed: [4, 6, 10] })));
  test('of 20° at 4 m/s has the arc of a level jump', () => check(keepsArc, { degrees: 20, speed: WALK_SPEED }));
  test('has the arc of a level jump where that clears the slope', () =>
    sweep(keepsArc, grid({ degrees: [10, 20], speed: [2, 4] })));
});

describe('a jump while pressing on a face that leans back', () => {
  /** It keeps to the face, which gives way by the cotangent of its slope for each metre of rise. */
  function followsFace(
    rig: Rig,
    { degrees, speed, airControl }: { degrees: number; speed: number; airControl: number },
  ) {
    rig.addGround(LEVEL);
    const slab = anchored([9, 9, 0.5], about(Y, -radians(degrees)), [0, 0, 0.5], [0, 0, 0]);
    rig.addBlock(slab, { motion: moving([speed, 0, 0]) });
    const jumper = rig.addStanding(-1, 0, { air_control: airControl });
    jumper.set_move(1, 0);
    rig.run(1);
    jumper.jump();
    const errors = rig.follow(jumper, 0.25).map(({ velocity: [x, , z] }) => x - speed - z / Math.tan(radians(degrees)));
    return allNear('speed off that of the face', errors, 0, 0.05);
  }

  test('of 80° slides up it, with no sawtooth', () => check(followsFace, { degrees: 80, speed: 0, airControl: 20 }));
  test('keeps to a face that moves off too', () =>
    sweep(followsFace, grid({ degrees: [70, 80, 89], speed: [0, 1.5], airControl: [20, Infinity] }), SHEER));
});

describe('a jump while pressing on an overhang', () => {
  function rises(rig: Rig, { degrees, speed, heading }: { degrees: number; speed: number; heading: number }) {
    const lean = radians(degrees);
    rig.addGround(LEVEL);
    rig.addBlock(anchored([0.5, 20, 4], about(Y, -lean), [-0.5, 0, 0], [RADIUS + 0.1, 0, HEAD_HEIGHT - RADIUS]));
    const jumper = rig.addStanding(0, 0, { walk_speed: speed });
    jumper.set_move(1, 0, radians(heading));
    rig.run(0.2);
    jumper.jump();
    const height = Math.max(...rig.follow(jumper, 0.5).map(solesOf));
    // Turning along the face keeps cos² of the upward speed, so cos⁴ of the height. At 10° and 60 Hz this is 0.7 to 0.8.
    return [within('height', height, apex(rig) * Math.cos(lean) ** 4 - 0.047, apex(rig) + MAX_HOVER)];
  }

  test('of 10° is 0.7 to 0.8 m high', () => check(rises, { degrees: 10, speed: WALK_SPEED, heading: 0 }));
  test('loses only what the face turns aside', () =>
    sweep(rises, [
      ...grid({ degrees: [2, 10, 20], speed: [2, 8], heading: [0] }),
      { degrees: 10, speed: 4, heading: 45 },
    ]));
});

describe('walking off a sheer ledge', () => {
  function fallsSmoothly(rig: Rig, { speed, offset, heading }: { speed: number; offset: number; heading: number }) {
    rig.addGround(flight(-10, 1, 1));
    const walker = rig.addStanding(-0.2 - offset * speed * rig.tick, 0, { walk_speed: speed });
    walker.set_move(1, 0, radians(heading));
    const path = rig.follow(walker, 2, (sample) => solesOf(sample) < -2);
    const slowings = path.slice(1).map(({ velocity }, index) => velocity[2] - path[index].velocity[2]);
    // The bound is on a jolt, which is no smaller when ticks are shorter, so it is the same at every rate.
    return [
      atMost('downward speed lost in a tick', Math.max(...slowings), 0.3),
      atMost('final height', solesOf(lastOf(path)), -2),
    ];
  }

  test('at 4 m/s, the fall never slows by over 0.3 m/s', () =>
    check(fallsSmoothly, { speed: WALK_SPEED, offset: 0, heading: 0 }));
  test('the fall never slows, wherever in a tick the edge comes', () =>
    sweep(fallsSmoothly, grid({ speed: [1, 4, 8], offset: [0.3, 0.7], heading: [0, 45] }), SHEER));
});

describe('a bevelled edge', () => {
  const bevelled = (height: number, bevel: number): Profile => ({
    corners:
      height > 0
        ? [
            [-4, 0],
            [0, 0],
            [0, height - bevel],
            [bevel, height],
            [9, height],
          ]
        : [
            [-4, 0],
            [-bevel, 0],
            [0, -bevel],
            [0, height],
            [9, height],
          ],
    spacing: bevel,
  });
  const variants = grid({ bevel: [0.01, 0.03], speed: [4, 7], offset: [0.1, 0.4, 0.7] });
  type Variant = (typeof variants)[number];

  function isWalkedOff(rig: Rig, { bevel, speed, offset }: Variant) {
    rig.addGround(bevelled(-10, bevel));
    const walker = rig.addStanding(-0.3 - offset * speed * rig.tick, 0, { walk_speed: speed });
    walker.set_move(1, 0);
    const path = rig.follow(walker, 2, (sample) => solesOf(sample) < -0.5);
    const excess = path.map((sample) => -sample.velocity[2] - Math.sqrt(2 * GRAVITY * Math.max(-solesOf(sample), 0)));
    // A tick's gravity comes whole, at its start.
    return [atMost('m/s over a free fall', Math.max(...excess), GRAVITY * rig.tick)];
  }

  function isJumpedFrom(rig: Rig, { bevel, speed, offset }: Variant) {
    rig.addGround(bevelled(0.15, bevel));
    const jumper = rig.addStanding(-0.6 - offset * speed * rig.tick, 0, { walk_speed: speed });
    jumper.set_move(1, 0);
    rig.follow(jumper, 1, ({ position }) => position[0] > -RADIUS * Math.SQRT1_2);
    jumper.jump();
    return [atMost('height', Math.max(...rig.follow(jumper, 0.6).map(solesOf)), 0.15 + apex(rig) + MAX_HOVER)];
  }

  test('throws nobody down who walks off it', () => sweep(isWalkedOff, variants, { kinds: ['hull', 'mesh'] }));
  test('adds nothing to a jump', () => sweep(isJumpedFrom, variants, { kinds: ['hull', 'mesh'] }));
});

test('one whose floor a change of frame has made a wall jumps no faster than any other', () =>
  check((rig) => {
    const floor = rig.addBlock(between([-9, -9, -1], [9, 9, 0]), {
      rotation: about(Y, radians(90.01)),
      position: [0, 0, 0],
    });
    const walker = rig.addCharacter([0, 0, 0]);
    walker.set_reference_frame(floor, true);
    walker.teleport([STANDING + 0.5, 0, 0]);
    rig.run(0.5);
    const wasGrounded = walker.is_grounded();
    return [0.02, -0.02].flatMap((tilt) => {
      const snapshot = rig.world.save();
      const other = rig.addBody({ ...PIVOT, position: [50, 0, 0], rotation: about(Y, radians(tilt)) });
      walker.set_move(1, 0);
      rig.step();
      walker.set_reference_frame(other, true);
      walker.add_velocity([-0.5, 0, 0]);
      walker.jump();
      rig.step();
      const speed = length(toVec(walker.get_velocity()));
      rig.world.restore(snapshot);
      return [wasGrounded ? undefined : 'it never stood', atMost('speed', speed, JUMP_SPEED + 2 * WALK_SPEED)];
    });
  }, {}));
