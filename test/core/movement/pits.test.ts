// Pits: three or more steep faces that hold a capsule at one point.
import { test } from 'vitest';
import { range } from '../../support/fixtures.js';
import { STANDING, WALK_SPEED } from '../../support/formulas.js';
import { about, compose, rotate } from '../../support/poses.js';
import { Random } from '../../support/random.js';
import { RADIUS } from '../../support/readings.js';
import { distance, radians, scale, Y, Z } from '../../support/vectors.js';
import { lastOf, type Rig } from './rig.js';
import { anchored, between } from './scenery.js';
import { atMost, check, grid, near, SHEER, sweep } from './sweep.js';

/** Its sides have unequal slopes, and all come within a touch of a lower cap at the origin. */
function restsInPit(rig: Rig, { sides, seed }: { sides: number; seed: number }) {
  const random = new Random(seed, sides);
  for (const side of range(sides)) {
    const heading = (2 * Math.PI * (side + random.between(-0.1, 0.1))) / sides;
    const rotation = compose(about(Z, heading), about(Y, radians(random.between(30, 70))));
    const touched = scale(rotate(rotation, Z), -RADIUS - random.between(0, 5e-5));
    rig.addBlock(anchored([3, 3, 0.2], rotation, [0, 0, 0.2], touched));
  }
  const sitter = rig.addCharacter([0, 0, STANDING - RADIUS + 0.1], { max_slope: radians(15) });
  const start = lastOf(rig.follow(sitter, 0.3)).position;
  const end = lastOf(rig.follow(sitter, 0.3)).position;
  return [
    near('landings', rig.count('landed'), 1, 0),
    atMost('take-offs', rig.count('left_ground'), 0),
    atMost('creep', distance(start, end), 2e-6),
    atMost('way from the bottom', distance(end, [0, 0, STANDING - RADIUS]), 1e-3),
  ];
}

test('one who drops into a pit of many sides lands once, and stays', async () => {
  for (const seed of range(12)) await check(restsInPit, { sides: 6, seed });
  await sweep(restsInPit, grid({ sides: [3, 4, 7], seed: [1, 2] }), SHEER);
});

/** A wall and the edge of a low block hold its lower cap at the origin, `above` metres over a floor. */
function walksJustOverFloor(rig: Rig, { above }: { above: number }) {
  rig.addBlock(between([-9, -9, -2], [9, 9, -RADIUS - above]));
  rig.addBlock(between([-9, -2, -1], [9, -RADIUS, 3]));
  rig.addBlock(between([-9, 0.6 * RADIUS, -1], [9, 2, -0.8 * RADIUS]));
  const settings = { max_slope: radians(25), step_height: 0, snap_distance: 0.02 };
  const walker = rig.addCharacter([0, 0, STANDING - RADIUS + 0.02], settings);
  rig.run(0.3);
  walker.set_move(1, 0);
  return [near('way', lastOf(rig.follow(walker, 0.5)).position[0], 0.5 * WALK_SPEED, 0.01)];
}

test('one that a wedge holds a hair over a floor walks along it', async () => {
  for (const above of [7e-5, 9e-5, 1.1e-4, 1.3e-4, 1e-3]) await check(walksJustOverFloor, { above });
});
