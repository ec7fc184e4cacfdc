// `npm run differential`. docs/internals/releases.md is its manual.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { numberFrom } from '../torture/options.js';
import { compare, describeMismatch } from './compare.js';
import { BUILT, readCore, released, releasedRules } from './cores.js';
import { corpusTrials, keptTrials, seedTrial, type Trial } from './scenes.js';

interface Options {
  seed: number;
  seeds: number;
  characterTicks?: number;
  ticks: number;
  onlySeeds?: boolean;
  keepGoing?: boolean;
  rules: string;
  debug?: boolean;
  core?: string;
}

/** Milliseconds between two lines of progress. */
const PROGRESS_PERIOD = 30_000;

const known = releasedRules().map(String);
const program: Command = new Command('npm run differential --')
  .description("Plays the corpus, the kept cases and torture seeds on a released core and on today's, tick by tick.")
  .option('--seed <number>', 'the first seed', numberFrom(0), 1)
  .option('--seeds <count>', 'how many seeds to play', numberFrom(0), 30)
  .addOption(
    new Option('--character-ticks <count>', 'play seeds until the total reaches this')
      .argParser(numberFrom(1))
      .conflicts('seeds'),
  )
  .option('--ticks <count>', 'the length of each seed', numberFrom(1), 600)
  .option('--only-seeds', 'leave out the corpus and the kept cases')
  .option('--keep-going', 'go on to the next scene after a difference')
  .addOption(new Option('--rules <number>', 'the released core to compare with').choices(known).default(known.at(-1)))
  .option('--debug', "take the debug core as today's")
  .addOption(new Option('--core <file>', "take this binary as today's").conflicts('debug'));
const options = program.parse().opts<Options>();

// npm runs scripts in the package's folder, and says in INIT_CWD where it was called from.
const given = options.core && resolve(process.env.INIT_CWD ?? '', options.core);
if (given && !existsSync(given)) program.error(`There is no file ${given}.`);
const path = given || BUILT[options.debug ? 'debug' : 'release'];
const [subject, reference] = [readCore(path), released(Number(options.rules))];
const total = { scenes: 0, characterTicks: 0, differing: 0 };

function* trials(): Generator<Trial> {
  const { seed: first, seeds, characterTicks, ticks, onlySeeds } = options;
  if (!onlySeeds) yield* [...keptTrials(), ...corpusTrials()];
  for (let seed = first; characterTicks ? total.characterTicks < characterTicks : seed < first + seeds; seed++)
    yield seedTrial(seed, ticks);
}

const summary = (last: string): string =>
  `${total.characterTicks.toLocaleString('en')} character-ticks matched in ${total.scenes} scenes, up to ${last}.`;

console.log(`Comparing ${path} with cores/rules-${options.rules}.wasm.`);
let [last, lastProgress] = ['none', performance.now()];
for (const trial of trials()) {
  const { characterTicks, mismatch } = await compare(subject, reference, trial);
  last = trial.name;
  total.scenes++;
  total.characterTicks += characterTicks;
  if (mismatch) {
    total.differing++;
    console.log(describeMismatch(trial.name, mismatch));
    if (!options.keepGoing) break;
  }
  if (performance.now() - lastProgress < PROGRESS_PERIOD) continue;
  lastProgress = performance.now();
  console.error(summary(last));
}
console.log(summary(last));
console.log(total.differing === 0 ? 'No hash or event differs.' : `Scenes that differ: ${total.differing}.`);
process.exitCode = total.differing === 0 ? 0 : 1;
