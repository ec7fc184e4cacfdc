import type { Random } from '../../support/random.js';
import type { Case } from '../case.js';
import { amendCharacters } from './amend.js';

export function withMoves(drawn: Case, random: Random): Case {
  return amendCharacters(drawn, () => (random.chance(0.3) ? { air_jumps: random.pick([0, 1, 1, 3]) } : {}));
}
