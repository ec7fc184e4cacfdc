import type { Random } from '../../support/random.js';
import type { Case } from '../case.js';
import { addHabit, amendCharacters } from './amend.js';

/** Ticks between two drops of one character onto another. */
const HOP_PERIOD = 200;

/** Characters that push and that can be stood on. Few would meet from above by chance, so they are dropped there. */
export function withScrums(drawn: Case, random: Random): Case {
  if (random.chance(0.3)) return drawn;
  const amended = amendCharacters(drawn, () => ({
    ...(random.chance(0.5) && { collide_with_characters: true, standable: true }),
    ...(random.chance(0.4) && { pushes_characters: true, strength: random.pick([0, 500, 500, 1e5]) }),
    ...(random.chance(0.3) && { mass: random.pick([0.01, 20, 300, 1e5]) }),
  }));
  const aside = () => random.between(-0.2, 0.2);
  return addHabit(amended, random, HOP_PERIOD, () => [
    'hop_on',
    random.pick(drawn.characters).id,
    aside(),
    aside(),
    random.between(2.4, 3.2),
  ]);
}
