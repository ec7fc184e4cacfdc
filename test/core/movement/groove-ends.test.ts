// Where a groove changes: its crests, its mouths and its ends.
import { test } from 'vitest';
import { range } from '../../support/fixtures.js';
import { STANDING, WALK_SPEED } from '../../support/formulas.js';
import { about } from '../../support/poses.js';
import { RADIUS } from '../../support/readings.js';
import { radians, type Vec, Y } from '../../support/vectors.js';
import { addGroove, restingAt, type Sides, settle, staysGrounded, steer, straight } from './groove.js';
import { lastOf, type Rig, type Sample } from './rig.js';
import { between, LEVEL } from './scenery.js';
import { allNear, atMost, check, grid, near, SHEER, sweep } from './sweep.js';

const SIDES: Sides[] = [
  [55, 55],
  [55, 90],
  [55, 105],
];

/** A crest turns the sides' normals within a tick, which may cost or gain this many metres in it. */
const CREST_SLIP = 0.007;

const speedsOf = (path: Sample[]) => path.map(({ velocity }) => velocity[0]);

function crossesHumps(rig: Rig, { sides, slope, angle }: { sides: Sides; slope: number; angle: number }) {
  const bed = range(7).map((index): Vec => [2 * index - 4, 0, (index % 2) * 2 * Math.tan(radians(slope))]);
  addGroove(rig, { sides, bed });
  const walker = settle(rig, restingAt({ sides, bed }, -1));
  steer(walker, angle);
  const path = rig.follow(walker, 1.2);
  const tolerance = Math.max(0.1 * WALK_SPEED, CREST_SLIP / rig.tick);
  return [
    ...staysGrounded(rig, path),
    ...allNear('speed', speedsOf(path), WALK_SPEED * Math.cos(radians(angle)), tolerance),
  ];
}

test('crests and dips cost no speed', async () => {
  await check(crossesHumps, { sides: [55, 55], slope: 3, angle: 30 }, 'mesh');
  const variants = grid({ sides: SIDES.slice(0, 2), slope: [3, 12], angle: [0, 30] });
  await sweep(crossesHumps, variants, { kinds: ['hull', 'mesh', 'heightfield'] });
});

function leavesAndReturns(rig: Rig, { sides, slope }: { sides: Sides; slope: number }) {
  const groove = straight(sides, -slope);
  addGroove(rig, groove);
  const floor = restingAt(groove, 0)[2] - STANDING;
  rig.addBlock(between([-9, -5, floor - 1], [9, 5, floor]));
  const walker = settle(rig, restingAt(groove, -1));
  steer(walker, 0);
  const out = rig.follow(walker, 0.6);
  steer(walker, 180);
  const back = rig.follow(walker, 0.8);
  return [...staysGrounded(rig, [...out, ...back]), atMost('X', lastOf(back).position[0], -0.6)];
}

test('a groove is left for a floor, and entered from it, though one side is upright', () =>
  sweep(leavesAndReturns, grid({ sides: SIDES, slope: [5, 25] }), SHEER));

function entersPipes(rig: Rig, { slope }: { slope: number }) {
  const [across, up] = [Math.sin, Math.cos].map((part) => (0.5 + RADIUS) * part(radians(60)));
  const shape = { type: 'capsule', radius: 0.5, half_height: 8 } as const;
  const [z, rotation] = [RADIUS - up / Math.cos(radians(slope)), about(Y, radians(90 - slope))];
  for (const y of [-across, across]) rig.addBody({ shape, position: [0, y, z], rotation });
  rig.addGround(LEVEL);
  const walker = rig.addStanding(-1, 0);
  steer(walker, 0);
  const path = rig.follow(walker, 0.6);
  return [...staysGrounded(rig, path), ...allNear('speed', speedsOf(path), WALK_SPEED, 0.1 * WALK_SPEED)];
}

test('so is the gap between two pipes that rise out of a floor', async () => {
  await check(entersPipes, { slope: 20 });
  await sweep(entersPipes, grid({ slope: [5, 20] }), { kinds: ['box'] });
});

function stepsOut(rig: Rig, { sides }: { sides: Sides }) {
  const groove = straight(sides);
  addGroove(rig, groove);
  const start = restingAt(groove, 11);
  const top = start[2] - STANDING + 0.3;
  rig.addBlock(between([12, -5, top - 1], [29, 5, top]));
  const walker = settle(rig, start);
  steer(walker, 0);
  const path = rig.follow(walker, 1);
  return [...staysGrounded(rig, path), near('Z', lastOf(path).position[2], top + STANDING, 0.001)];
}

test('a step at its end is climbed, beside an overhang too', async () => {
  await check(stepsOut, { sides: [55, 105] });
  await sweep(stepsOut, grid({ sides: SIDES }), SHEER);
});
