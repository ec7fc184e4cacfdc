import { expect, test } from 'vitest';
import { deck, pairs } from '../../support/fixtures.js';
import { about } from '../../support/poses.js';
import { sized } from '../../tiers/size.js';
import { positionOf, prop, run, withFloor } from './rig.js';

const DISCS = [
  { radius: 0.3, half_height: 0.02 },
  { radius: 0.12, half_height: 0.01 },
  { radius: 0.35, half_height: 0.1 },
  { radius: 1, half_height: 0.1 },
];
const COUNT = sized(4, 12);

test.each(pairs(DISCS, ['box', 'mesh'] as const))(
  'a dropped disc %j lies flat on a %s, and sleeps',
  async (size, kind) => {
    const [world] = await withFloor({}, deck(kind, 100));
    const discs = Array.from({ length: COUNT }, (_, index) => {
      const rotation = about([Math.cos(index), Math.sin(index), 0], (1.2 * (index + 0.2)) / COUNT);
      return world.add_body(prop({ type: 'cylinder', ...size }, [5 * index, 0, 1.5], { mass: 5 }, { rotation }));
    });
    run(world, 6);
    expect(discs.map((disc) => [disc.is_asleep(), positionOf(disc)[2]])).toEqual(
      discs.map(() => [true, expect.closeTo(size.half_height, 2.5)]),
    );
  },
);
