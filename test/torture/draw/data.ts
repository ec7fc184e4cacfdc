import type { Random } from '../../support/random.js';
import type { Case } from '../case.js';
import { addHabit, amendBodies } from './amend.js';

/** Ticks between two writes to one character. */
const WRITE_PERIOD = 40;

/** The game's own state, which must last through every rerun, removal and rollback as the rest does. */
export function withData(drawn: Case, random: Random): Case {
  if (random.chance(0.5)) return drawn;
  const data = { body: { worth: 'u8' }, character: { luck: 'number', home: 'vector', keys: ['bool', 2] } } as const;
  const declared = { ...drawn, world: { ...drawn.world, data, seed: random.below(1000) } };
  const amended = amendBodies(declared, () => (random.chance(0.3) ? { data: { worth: random.below(3) } } : {}));
  // An object whose fields are all zero is stored in another way.
  const zeros = { luck: 0, home: [0, 0, 0], keys: [false, false] };
  const some = () => ({ home: [random.between(-9, 9), 0, 1], keys: [random.chance(0.5), true] });
  return addHabit(amended, random, WRITE_PERIOD, () =>
    random.chance(0.3) ? ['roll', 'luck'] : ['write', random.chance(0.4) ? zeros : some()],
  );
}
