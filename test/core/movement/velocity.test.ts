import type { Character, Shape } from 'surefoot';
import { describe, test } from 'vitest';
import { moving, range } from '../../support/fixtures.js';
import { STANDING, WALK_SPEED } from '../../support/formulas.js';
import { MeshBuilder } from '../../support/mesh-builder.js';
import { about, rotate } from '../../support/poses.js';
import { positionOf, RADIUS } from '../../support/readings.js';
import { POSITION_TOLERANCE } from '../../support/tolerances.js';
import {
  add,
  distance,
  dot,
  heading,
  radians,
  scale,
  subtract,
  toVec,
  type Vec,
  X,
  ZERO,
} from '../../support/vectors.js';
import { lastOf, type Rig } from './rig.js';
import { between, LEVEL } from './scenery.js';
import { allNear, atMost, check, grid, near, SHEER, sweep } from './sweep.js';

/** Metres a second by which a steady speed may vary. */
const STEADY = 0.02;
/** Touches a character at the origin, from +X. */
const WALL_AHEAD = between([RADIUS, -20, 0], [RADIUS + 0.5, 20, 4]);
const WALL_BEHIND = between([-RADIUS - 0.5, -20, 0], [-RADIUS, 20, 4]);

/** Compares `get_velocity` with the change of position in the world, on every tick. */
function reportsTrueVelocity(rig: Rig, character: Character, seconds: number) {
  let last = positionOf(character);
  const errors: number[] = [];
  rig.run(seconds, () => {
    const position = positionOf(character);
    errors.push(distance(toVec(character.get_velocity()), scale(subtract(position, last), 1 / rig.tick)));
    last = position;
  });
  // On a ship that rolls, the soles and the centre differ in velocity, and either is the character's.
  return [atMost('error of get_velocity', Math.max(...errors), STEADY + rig.rollRate * STANDING)];
}

describe('behind a wall that moves off', () => {
  interface Chase {
    speed: number;
    acceleration: number;
    /** Degrees from straight at the wall. */
    heading: number;
  }

  /** Returns once the slowest walker of the sweep has caught up. */
  function catchUp(rig: Rig, chase: Chase) {
    rig.addGround(LEVEL);
    rig.addBlock(WALL_AHEAD, { motion: moving([chase.speed, 0, 0]) });
    const walker = rig.addStanding(0, 0, { acceleration: chase.acceleration });
    walker.set_move(1, 0, radians(chase.heading));
    rig.run(1.1);
    return walker;
  }

  function keepsPace(rig: Rig, chase: Chase) {
    const speeds = rig.follow(catchUp(rig, chase), 0.5).map(({ velocity }) => velocity[0]);
    return allNear('speed', speeds, chase.speed, STEADY);
  }

  const reports = (rig: Rig, chase: Chase) => reportsTrueVelocity(rig, catchUp(rig, chase), 0.3);
  const chase = { speed: 2, acceleration: 20, heading: 0 };
  const chases = [
    ...grid({ speed: [0.5, 3], acceleration: [10, 40, Infinity], heading: [0] }),
    { ...chase, heading: 30 },
  ];

  test('at 2 m/s, a walker with an acceleration of 20 keeps a steady 2 m/s', () => check(keepsPace, chase));
  test('a walker keeps its pace at any speed, acceleration and heading', () => sweep(keepsPace, chases));
  test('at 2 m/s, get_velocity is the true velocity', () => check(reports, chase));
  test('get_velocity is the true velocity at any speed, acceleration and heading', () => sweep(reports, chases));
});

describe('behind a wall that turns', () => {
  function keepsPace(rig: Rig, { arm, speed, acceleration }: { arm: number; speed: number; acceleration: number }) {
    const turnRate = speed / arm;
    rig.addGround(LEVEL);
    rig.addBlock(between([-12, -0.1, 0], [12, 0.1, 4]), { motion: moving(ZERO, [0, 0, turnRate]) });
    const walker = rig.addStanding(arm, -0.1 - RADIUS, { acceleration });
    walker.set_move(0, 1);
    const path = rig.follow(walker, 1.3, ({ time }) => walker.set_move(0, 1, turnRate * (time + rig.tick / 2)));
    const errors = path.slice(rig.ticksIn(0.8)).map(({ time, position, velocity }) => {
      const angle = turnRate * (time - rig.tick / 2);
      const midway = subtract(position, scale(velocity, rig.tick / 2));
      return dot(velocity, heading(angle + Math.PI / 2)) - turnRate * dot(midway, heading(angle));
    });
    return allNear('speed into the wall', errors, 0, STEADY);
  }

  test('a walker keeps the pace of the point that it touches', () =>
    sweep(keepsPace, grid({ arm: [3, 8], speed: [1, 2], acceleration: [20] })));
});

describe('pushed by a wall', () => {
  const PUSH_SECONDS = 0.4;

  function push(rig: Rig, speed: number, acceleration: number) {
    rig.addGround(LEVEL);
    const points = [{ position: add(WALL_BEHIND.position, scale(X, speed * PUSH_SECONDS)), seconds: PUSH_SECONDS }];
    rig.addBlock(WALL_BEHIND, { motion: { type: 'path', points } });
    return rig.addStanding(0, 0, { acceleration });
  }

  function reports(rig: Rig, { speed, acceleration }: { speed: number; acceleration: number }) {
    const idler = push(rig, speed, acceleration);
    rig.step();
    return reportsTrueVelocity(rig, idler, PUSH_SECONDS + 0.2);
  }

  function stopsWithIt(rig: Rig, { speed, acceleration }: { speed: number; acceleration: number }) {
    const path = rig.follow(push(rig, speed, acceleration), PUSH_SECONDS + 0.3);
    return [near('distance pushed', lastOf(path).position[0], speed * PUSH_SECONDS, POSITION_TOLERANCE)];
  }
  const shove = { speed: 10, acceleration: Infinity };
  const shoves = grid({ speed: [1, 30], acceleration: [20, Infinity] });

  test('at 10 m/s, get_velocity is the true velocity', () => check(reports, shove));
  test('get_velocity is the true velocity at any speed', () => sweep(reports, shoves));
  test('at 10 m/s, an idler stops when the wall does', () => check(stopsWithIt, shove));
  test('an idler keeps no velocity from a push of any speed', () => sweep(stopsWithIt, shoves));
});

describe('on a rolling log', () => {
  const FACETS = 48;

  /** Along Z. The kind `box` stands for the primitive shapes, so it is a true cylinder. */
  function logShape(rig: Rig, radius: number): Shape {
    const corner = (facet: number, end: number): Vec =>
      add(scale(heading((2 * Math.PI * facet) / FACETS), radius), [0, 0, 4 * end - 2]);
    if (rig.setting.kind === 'mesh') return new MeshBuilder().grid(FACETS, 1, corner).shape();
    if (rig.setting.kind === 'box') return { type: 'cylinder', radius, half_height: 2 };
    return { type: 'hull', points: range(FACETS).flatMap((facet) => [corner(facet, 0), corner(facet, 1)]) };
  }

  function staysOnTop(rig: Rig, { radius, speed }: { radius: number; speed: number }) {
    rig.addBody({
      shape: logShape(rig, radius),
      position: [0, 0, -radius],
      rotation: about(X, Math.PI / 2),
      motion: moving(ZERO, [0, -speed / radius, 0]),
    });
    const walker = rig.addStanding(0, 0, { walk_speed: speed });
    walker.set_move(1, 0);
    const path = rig.follow(walker, 2, ({ isGrounded }) => !isGrounded);
    return [
      atMost('distance from the top', Math.max(...path.map(({ position }) => Math.abs(position[0]))), 0.1),
      near('ticks on the log', path.length, rig.ticksIn(2), 0),
    ];
  }

  test('of radius 0.5, walking against its 2 m/s stays on top', () => check(staysOnTop, { radius: 0.5, speed: 2 }));
  test('walking against its surface stays on top, at any radius and speed', () =>
    sweep(staysOnTop, grid({ radius: [0.5, 2], speed: [1, 2] }), SHEER));
});

describe('set_velocity', () => {
  type Stick = 'held already' | 'moved just before' | 'moved just after';

  function flies(rig: Rig, { stick, speed }: { stick: Stick; speed: number }) {
    rig.addGround(LEVEL);
    const flyer = rig.addStanding(0, 0);
    rig.run(0.1);
    const carried = toVec(flyer.get_velocity());
    if (stick !== 'moved just after') flyer.set_move(1, 0);
    if (stick === 'held already') rig.step();
    flyer.set_velocity(add(carried, rotate(rig.pose().rotation, [speed, 0, 8])));
    if (stick === 'moved just after') flyer.set_move(1, 0);
    const speeds = rig.follow(flyer, 0.5).map(({ velocity }) => velocity[0]);
    return allNear('speed', speeds, speed, STEADY + rig.rollRate * STANDING);
  }

  test('of [4, 0, 8] in the tick of set_move flies at 4 m/s', () =>
    check(flies, { stick: 'moved just before', speed: WALK_SPEED }));
  test('gives the speed asked for in the tick of set_move', () =>
    sweep(flies, grid<{ stick: Stick; speed: number }>({ stick: ['moved just before'], speed: [4, 6, 9] })));
  test('gives the speed asked for when set_move follows it, along the stick', () =>
    sweep(flies, [{ stick: 'moved just after', speed: WALK_SPEED }]));
  test('gives the speed asked for when the stick was already held', () =>
    sweep(flies, grid<{ stick: Stick; speed: number }>({ stick: ['held already'], speed: [4, 6, 9] })));
});
