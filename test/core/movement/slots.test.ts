// Slots: gaps between still faces that the capsule touches on both sides.
import { test } from 'vitest';
import { PIVOT } from '../../support/fixtures.js';
import { STANDING, WALK_SPEED } from '../../support/formulas.js';
import { about } from '../../support/poses.js';
import { HALF_HEIGHT, RADIUS } from '../../support/readings.js';
import { radians, Y, Z } from '../../support/vectors.js';
import { staysGrounded, steer } from './groove.js';
import { lastOf, type Rig } from './rig.js';
import { anchored, between, LEVEL } from './scenery.js';
import { allNear, atLeast, atMost, check, grid, near, SHEER, sweep } from './sweep.js';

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

function leavesTightCorridor(rig: Rig, { millimetres, jumps }: { millimetres: number; jumps: boolean }) {
  const half = RADIUS - millimetres / 2000;
  rig.addGround(LEVEL);
  rig.addBlock(between([-5, half, -1], [3, 2, 5]));
  rig.addBlock(between([-5, -2, -1], [3, -half, 5]));
  const walker = rig.addStanding(0, 0);
  rig.run(0.1);
  rig.events.length = 0;
  walker.set_move(1, 0);
  if (jumps) walker.jump();
  const speeds = rig.follow(walker, 1.1).map(({ velocity }) => velocity[0]);
  return [...allNear('speed', speeds, WALK_SPEED, 0.1), near('landings', rig.count('landed'), jumps ? 1 : 0, 0)];
}

test('a corridor that is a hair too tight is walked and jumped along at full speed', () =>
  sweep(leavesTightCorridor, grid({ millimetres: [0.1, 0.4], jumps: [false, true] }), SHEER));

/** The ceiling touches the head of one who stands at the origin. */
function meetsSlopingCeiling(rig: Rig, { degrees }: { degrees: number }) {
  const slope = radians(degrees);
  const height = STANDING + HALF_HEIGHT + RADIUS * Math.cos(slope);
  rig.addGround(LEVEL);
  rig.addBlock(anchored([5, 9, 0.5], about(Y, slope), [0, 0, -0.5], [RADIUS * Math.sin(slope), 0, height]));
  const walker = rig.addStanding(-1, 0);
  steer(walker, 45);
  rig.run(0.5);
  const path = rig.follow(walker, 0.3);
  const speeds = path.map(({ velocity }) => velocity[1]);
  return [
    ...staysGrounded(rig, path),
    near('X', lastOf(path).position[0], 0, 0.01),
    ...allNear('speed', speeds, WALK_SPEED * Math.SQRT1_2, 0.05),
  ];
}

test('a sloping ceiling turns a walker aside as a wall does', () =>
  sweep(meetsSlopingCeiling, grid({ degrees: [3, 10, 60] })));
