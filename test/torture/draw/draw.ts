import type { CharacterSettings } from 'surefoot';
import { Random } from '../../support/random.js';
import { RADIUS } from '../../support/readings.js';
import { changeLevel, changeRotation, changeSettings, TO_Y_UP } from '../../support/reflect.js';
import { toVec } from '../../support/vectors.js';
import type { Case, Command, Rerun } from '../case.js';
import { FIRST_PROP_SEED, PROP_FAMILIES } from '../props/families.js';
import { ERRANDS } from './errands.js';
import { FAMILIES } from './families.js';
import { FIRST_FEATURE_SEED, withFeatures } from './features.js';
import { type Mesh, onMesh } from './given-mesh.js';
import { type Pace, times } from './plan.js';
import { Script } from './script.js';

export const ALL_FAMILIES = { ...FAMILIES, ...PROP_FAMILIES };

const PROP_ROTA = [...Object.keys(PROP_FAMILIES), 'heaps', 'cargo', 'linkages'];
const WITH_ERRANDS = [...Object.keys(FAMILIES), 'ordinary', 'ordinary', 'ordinary', 'ordinary'];
/** A third of these cases are ordinary. */
const ROTA = WITH_ERRANDS.filter((family) => !(family in ERRANDS));
/** Seeds from here on also draw the families with steady input. Those below keep the cases that they are known by. */
export const FIRST_ERRAND_SEED = 1_000_000;
/** Each of these plays the whole case again, so only some cases get one. */
const LONG_RERUNS: Rerun[][] = [['reordering'], ['replay'], [], [], [], []];
/** How far the fastest mover may go in one case, in radii of the smallest character. It takes a few seconds. */
const MOST_RADII = 300_000;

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

/** A tick costs as much as the radii that a mover goes in it, so a mouse among bullets gets fewer ticks. */
function shortened(drawn: Case, { speed }: Pace): Case {
  const given = drawn.commands.filter(([, noun, , call]) => noun === 'character' && /^(add|configure)$/.test(call));
  const builds = [...drawn.characters, ...given.map((command) => command[4] as CharacterSettings)];
  const radius = Math.min(...builds.map(({ radius = RADIUS }) => radius));
  const ticks = Math.min(drawn.ticks, Math.ceil((MOST_RADII * radius * (drawn.world.tick_rate ?? 60)) / speed));
  return { ...drawn, ticks, commands: drawn.commands.filter(([tick]) => tick <= ticks) };
}

export function familyOf(seed: number): string {
  const rota = seed < FIRST_ERRAND_SEED ? ROTA : seed < FIRST_PROP_SEED ? WITH_ERRANDS : PROP_ROTA;
  return rota[seed % rota.length];
}

/** With a mesh, that is the level, and `family` is only its name. */
export function drawCase(seed: number, ticks: number, family = familyOf(seed), mesh?: Mesh): Case {
  const random = new Random(seed);
  const plan = mesh ? onMesh(random, mesh) : ALL_FAMILIES[family](random);
  const level: Omit<Case, 'commands'> = {
    family,
    seed,
    world: { tick_rate: random.pick(plan.tickRates) },
    ticks,
    reruns: ['rollback', ...random.pick(LONG_RERUNS)],
    bodies: plan.bodies.map((body, index) => ({ ...body, id: index + 1 })),
    characters: times(plan.headcount, (index) => ({ id: index + 1, position: plan.spot(), ...plan.build() })),
  };
  const commands = plan.script?.(level).sort((a, b) => a[0] - b[0]) ?? new Script(random, plan, level).write();
  const plain = { ...level, commands };
  const drawn = shortened(
    seed < FIRST_FEATURE_SEED || family in PROP_FAMILIES ? plain : withFeatures(plain, plan),
    plan.pace,
  );
  // A heightfield has no twin in other axes.
  const mayTurn = random.chance(0.25) && !JSON.stringify(drawn).includes('heightfield');
  return mayTurn ? withYUp(drawn) : drawn;
}
