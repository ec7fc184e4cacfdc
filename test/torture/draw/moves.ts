import type { BodyOptions, CharacterSettings } from 'surefoot';
import type { Random } from '../../support/random.js';
import { scale } from '../../support/vectors.js';
import type { Case } from '../case.js';
import { addHabit, amendBodies, amendCharacters } from './amend.js';
import { anyDirection, anySize } from './plan.js';

function anyMoves(random: Random): CharacterSettings {
  return {
    ...(random.chance(0.3) && { air_jumps: random.pick([0, 1, 1, 3]) }),
    ...(random.chance(0.2) && { air_drag: random.pick([0, 0.5, 3, 100]) }),
    ...(random.chance(0.2) && { lock_axis: random.pick(['x', 'y', 'y', null] as const) }),
    ...(random.chance(0.5) && { hit_speed: random.pick([0, 1, 3, Infinity]) }),
  };
}

function anySurface(random: Random, { trigger, one_way, motion }: BodyOptions): Partial<BodyOptions> {
  if (trigger) return {};
  const share = () => random.pick([1, random.next()]);
  return {
    ...(motion && !one_way && random.chance(0.3) && { knock: random.pick([share(), { share: share(), upward: 5 }]) }),
    ...(random.chance(0.12) && { bounce: random.pick([share(), share(), { speed: anySize(random, 0.3, 15) }]) }),
    ...(random.chance(0.12) && { traction: random.pick([0, 0.1, 0.5, 4]) }),
  };
}

export function withMoves(plain: Case, random: Random): Case {
  const velocity = () => scale(anyDirection(random), anySize(random, 0.5, 15));
  const drawn = amendBodies(
    amendCharacters(plain, () => anyMoves(random)),
    (body) => anySurface(random, body),
  );
  const jumping = addHabit(drawn, random, 400, () =>
    random.pick<[string, ...unknown[]]>([
      ['jump', { velocity: velocity(), force: random.chance(0.5) }],
      ['jump', { force: true }],
      ['set_velocity', velocity(), { steerable: true }],
    ]),
  );
  return addHabit(jumping, random, 1200, () => [
    'set_velocity',
    velocity(),
    { steerable: random.chance(0.5), relative_to: random.pick(['world', 'ground', 'frame']) },
  ]);
}
