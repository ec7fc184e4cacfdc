import { Random } from '../../support/random.js';
import { changeLevel, changeRotation, changeSettings, TO_Y_UP } from '../../support/reflect.js';
import { toVec } from '../../support/vectors.js';
import type { Case, Command, Rerun } from '../case.js';
import { FAMILIES } from './families.js';
import { times } from './plan.js';
import { Script } from './script.js';

/** A third of the cases are ordinary. */
const ROTA = [...Object.keys(FAMILIES), 'ordinary', 'ordinary', 'ordinary', 'ordinary'];
/** Each of these plays the whole case again, so only some cases get one. */
const LONG_RERUNS: Rerun[][] = [['reordering'], ['replay'], [], [], [], []];

function valueWithYUp(value: unknown): unknown {
  if (Array.isArray(value)) return value.length === 3 ? TO_Y_UP.point(toVec(value)) : changeRotation(TO_Y_UP, value);
  return typeof value === 'object' && value !== null ? changeSettings(TO_Y_UP, value) : value;
}

function withYUp(drawn: Case): Case {
  const commands = drawn.commands.map(
    ([tick, noun, id, call, ...values]): Command => [tick, noun, id, call, ...values.map(valueWithYUp)],
  );
  return { ...drawn, ...changeLevel(TO_Y_UP, drawn), world: { ...drawn.world, up: 'y' }, commands };
}

export const familyOf = (seed: number): string => ROTA[seed % ROTA.length];

export function drawCase(seed: number, ticks: number, family = familyOf(seed)): Case {
  const random = new Random(seed);
  const plan = FAMILIES[family](random);
  const level: Omit<Case, 'commands'> = {
    family,
    seed,
    world: { tick_rate: random.pick(plan.tickRates) },
    ticks,
    reruns: ['rollback', ...random.pick(LONG_RERUNS)],
    bodies: plan.bodies.map((body, index) => ({ ...body, id: index + 1 })),
    characters: times(plan.headcount, (index) => ({ id: index + 1, position: plan.spot(), ...plan.build() })),
  };
  const drawn = { ...level, commands: new Script(random, plan, level).write() };
  // A heightfield has no twin in other axes.
  const mayTurn = random.chance(0.25) && !JSON.stringify(drawn).includes('heightfield');
  return mayTurn ? withYUp(drawn) : drawn;
}
