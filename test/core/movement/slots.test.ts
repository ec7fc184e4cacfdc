// Slots and grooves: gaps between still faces that the capsule touches on both sides.
import { test } from 'vitest';
import { PIVOT } from '../../support/fixtures.js';
import { STANDING, WALK_SPEED } from '../../support/formulas.js';
import { about } from '../../support/poses.js';
import { RADIUS } from '../../support/readings.js';
import { MAX_HOVER } from '../../support/tolerances.js';
import { radians, Y, Z } from '../../support/vectors.js';
import { type Rig, solesOf } from './rig.js';
import { anchored, between, LEVEL } from './scenery.js';
import { allNear, atLeast, atMost, check, grid, SHEER, sweep } from './sweep.js';

function fallsPastEdge(rig: Rig, { above }: { above: number }) {
  rig.addBlock(between([-5, -2, -20], [10, -RADIUS, 5]));
  rig.addBlock(anchored([10, 1, 5], about(Y, radians(15)), [0, -1, 5], [0, RADIUS, 0]));
  const faller = rig.addCharacter([0, 0, STANDING - RADIUS + above]);
  faller.set_move(0.5, -0.2);
  const path = rig.follow(faller, 0.5);
  return [
    atMost('landings', rig.count('landed'), 0),
    atMost('ticks on the ground', path.filter(({ isGrounded }) => isGrounded).length, 0),
  ];
}

test('the sloping edge of a slot that the capsule just fits is no ground', async () => {
  for (const above of [0.005, 0.01, 0.02, 0.03]) await check(fallsPastEdge, { above });
  await sweep(fallsPastEdge, grid({ above: [0.005, 0.02, 0.04] }), { ...SHEER, vessels: ['land'] });
});

/** The walls open towards +Y, and the frame tips the head against one and so the feet against the other. */
function isSwung(rig: Rig, { degrees }: { degrees: number }) {
  rig.addGround(LEVEL);
  const half = radians(degrees) / 2;
  for (const side of [-1, 1]) {
    const touched = [(side * (RADIUS + 0.02)) / Math.cos(half), 0, 0] as const;
    rig.addBlock(anchored([0.5, 4, 4], about(Z, -side * half), [-side * 0.5, 0, 0], [...touched]));
  }
  const frame = rig.addBody({ ...PIVOT, motion: { type: 'velocity', angular: [0, 0.3, 0] } });
  const sitter = rig.addStanding(0, 0);
  sitter.set_reference_frame(frame, true);
  const path = rig.follow(sitter, 0.5);
  return [
    atLeast('crush events', rig.count('crush'), 1),
    atMost('way along the slot', Math.max(...path.map(({ position }) => Math.abs(position[1]))), 0.05),
  ];
}

test('a frame that tips a capsule in a narrow V holds, and does not shoot it out', async () => {
  await check(isSwung, { degrees: 10 });
  await sweep(isSwung, grid({ degrees: [4, 10, 20] }), { ...SHEER, vessels: ['land'] });
});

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
