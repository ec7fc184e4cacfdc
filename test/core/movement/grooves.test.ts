// Grooves, gullies and funnels: steep faces that hold a capsule between them.
import { test } from 'vitest';
import { moving, range } from '../../support/fixtures.js';
import { GRAVITY, JUMP_SPEED, WALK_SPEED } from '../../support/formulas.js';
import { about, compose } from '../../support/poses.js';
import { HALF_HEIGHT, RADIUS } from '../../support/readings.js';
import { MAX_HOVER } from '../../support/tolerances.js';
import { add, distance, radians, type Vec, Y, Z, ZERO } from '../../support/vectors.js';
import { addGroove, restingAt, type Sides, settle, sideBodies, staysGrounded, steer, straight } from './groove.js';
import { lastOf, type Rig, type Sample, solesOf } from './rig.js';
import { anchored, LEVEL } from './scenery.js';
import { allNear, atLeast, atMost, check, grid, near, SHEER, sweep } from './sweep.js';

const SIDES: Sides[] = [
  [52, 52],
  [88, 88],
  [55, 90],
  [55, 105],
];

const speedsOf = (path: Sample[]) => path.map(({ velocity }) => velocity[0]);
const furthestFrom = (point: Vec, path: Sample[]) => Math.max(...path.map(({ position }) => distance(position, point)));

function walksAlong(rig: Rig, { sides, slope, angle }: { sides: Sides; slope: number; angle: number }) {
  const groove = straight(sides, slope);
  addGroove(rig, groove);
  const walker = settle(rig, restingAt(groove, -1));
  steer(walker, angle);
  const path = rig.follow(walker, 0.4);
  const offsets = path.map(({ position }) => distance(position, restingAt(groove, position[0])));
  return [
    ...staysGrounded(rig, path),
    ...allNear('speed', speedsOf(path), WALK_SPEED * Math.cos(radians(angle)), 0.05),
    atMost('way off the crease', Math.max(...offsets), MAX_HOVER),
  ];
}

test('a groove is walked on its crease, by the part of the input that lies along it', () =>
  sweep(walksAlong, grid({ sides: SIDES, slope: [-30, 0, 35], angle: [0, -75] })));

function walksBetweenPipes(rig: Rig, { radius, slope }: { radius: number; slope: number }) {
  const [across, up] = [Math.sin, Math.cos].map((part) => (radius + RADIUS) * part(radians(60)));
  const rotation = about(Y, radians(90 - slope));
  for (const y of [-across, across])
    rig.addBody({ shape: { type: 'capsule', radius, half_height: 8 }, position: [0, y, 0], rotation });
  const walker = settle(rig, [0, 0, up / Math.cos(radians(slope)) + HALF_HEIGHT]);
  const creep = furthestFrom(rig.placeOf(walker), rig.follow(walker, 0.3));
  steer(walker, 10);
  const path = rig.follow(walker, 0.5);
  return [
    atMost('creep', creep, 1e-5),
    ...staysGrounded(rig, path),
    ...allNear('speed', speedsOf(path), WALK_SPEED * Math.cos(radians(10)), 0.1),
  ];
}

test('so is the gap between two pipes', () =>
  sweep(walksBetweenPipes, grid({ radius: [0.1, 2], slope: [0, 20, -20] }), { kinds: ['box'] }));

function standsInFunnel(rig: Rig, { count, degrees }: { count: number; degrees: number }) {
  for (const side of range(count)) {
    const rotation = compose(about(Z, (2 * Math.PI * side) / count), about(Y, -radians(degrees)));
    rig.addBlock(anchored([6, 4, 0.5], rotation, [-5, 0, 0.5], ZERO));
  }
  const bottom: Vec = [0, 0, RADIUS / Math.cos(radians(degrees)) + HALF_HEIGHT];
  const sitter = settle(rig, add(bottom, [0.002, 0.001, 0.02]));
  const creep = furthestFrom(rig.placeOf(sitter), rig.follow(sitter, 0.2));
  steer(sitter, 10);
  const pressed = rig.follow(sitter, 0.15);
  const faults = staysGrounded(rig, pressed);
  sitter.set_move(0, 0);
  sitter.jump();
  const apex = JUMP_SPEED ** 2 / (2 * GRAVITY) - (JUMP_SPEED * rig.tick) / 2;
  return [
    ...faults,
    atMost('creep', creep, 1e-5),
    atMost('way from the bottom', furthestFrom(bottom, pressed), 0.02),
    near('jump', furthestFrom(bottom, rig.follow(sitter, 0.7)), apex, 0.02),
    near('landings', rig.count('landed'), 1, 0),
  ];
}

test('a funnel holds a character still, and lets it jump', () =>
  sweep(standsInFunnel, grid({ count: [4, 7], degrees: [62, 84] }), SHEER));

/** Each side moves outwards at `speed`. */
function followsSides(rig: Rig, { speed, walk }: { speed: number; walk: number }) {
  const groove = straight([55, 55]);
  const sides = [0, 1].map((side) =>
    rig.addBody({ ...sideBodies(rig.setting.kind, groove, side)[0], motion: moving(ZERO) }),
  );
  const start = restingAt(groove, 0);
  const walker = settle(rig, start);
  sides[0].configure({ motion: moving([0, -speed, 0]) });
  sides[1].configure({ motion: moving([0, speed, 0]) });
  walker.set_move(walk, 0);
  const path = rig.follow(walker, 0.6);
  const [x, , z] = lastOf(path).position;
  return [
    ...staysGrounded(rig, path),
    near('X', x, 0.6 * walk * WALK_SPEED, 0.06),
    near('Z', z, start[2] - 0.6 * speed * Math.tan(radians(55)), 0.02),
  ];
}

test('sides that close lift a character, and sides that slowly part lower it', () =>
  sweep(followsSides, grid({ speed: [-0.2, 0.05], walk: [0, 1] }), SHEER));

function meetsAnother(rig: Rig, { slope, other }: { slope: number; other: number }) {
  const groove = straight([55, 55], slope);
  addGroove(rig, groove);
  const [behind, ahead] = [-1, 1].map((x) => settle(rig, restingAt(groove, x)));
  behind.set_move(1, 0);
  ahead.set_move(other, 0);
  const path = rig.follow(behind, 1);
  return [
    ...staysGrounded(rig, path),
    atLeast('way apart', rig.placeOf(ahead)[0] - rig.placeOf(behind)[0], 2 * RADIUS - 0.001),
    ...allNear('speed', speedsOf(path.slice(-rig.ticksIn(0.3))), Math.max(other, 0) * WALK_SPEED, 0.1),
  ];
}

test('one who meets another in a groove stops, or follows at its pace', () =>
  sweep(meetsAnother, grid({ slope: [0, 20], other: [-1, 0.5] }), { kinds: ['box', 'heightfield'] }));

/** A gully with sides of 55°, whose bed comes out of a level floor at the origin. */
function walksAtGully(rig: Rig, degrees: number) {
  rig.addGround(LEVEL);
  const heights = [-3, 0, 3].flatMap((y) =>
    [-15, 15].map((x) => x * Math.tan(radians(degrees)) + Math.abs(y) * Math.tan(radians(55))),
  );
  rig.addBody({ shape: { type: 'heightfield', heights, columns: 2, spacing: [30, 3] }, position: [-15, -3, 0] });
  const walker = rig.addStanding(-8, 0);
  walker.set_move(1, 0);
  return rig.follow(walker, 3);
}

function entersGully(rig: Rig, { degrees }: { degrees: number }) {
  const path = walksAtGully(rig, degrees);
  const speeds = path.map(({ velocity }) => velocity[0]);
  return [...allNear('speed', speeds, WALK_SPEED, 0.05 * WALK_SPEED), atMost('take-offs', rig.count('left_ground'), 0)];
}

test('a walker goes from a floor up a gully at its full speed', async () => {
  await check(entersGully, { degrees: 3 });
  await sweep(entersGully, grid({ degrees: [3, 10, 25, 35] }), { kinds: ['box', 'heightfield'] });
});

test('but not up a corner between steep faces', () =>
  sweep(
    (rig, { degrees }) => [atMost('height', Math.max(...walksAtGully(rig, degrees).map(solesOf)), MAX_HOVER)],
    grid({ degrees: [45, 55] }),
    { kinds: ['box'] },
  ));
