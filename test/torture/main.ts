// `npm run torture`. docs/internals/torture.md is its manual.
import { readFile, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { Command, Option } from 'commander';
import { Arena, OUTPUT } from './arena.js';
import { describeFailure, type Failure, formatCase } from './case.js';
import { ALL_FAMILIES, drawCase, familyOf } from './draw/draw.js';
import { readMesh } from './mesh-file.js';
import { numberFrom } from './options.js';
import { shrink } from './shrink.js';
import { addTally, formatTallies, newTally, type Tally } from './tally.js';

interface Options {
  seed: number;
  seeds?: number;
  ticks: number;
  minutes?: number;
  workers: number;
  family?: string;
  shrink: number;
  rule?: string;
  case?: string;
  plant?: string;
  obj?: string;
  up: 'y' | 'z';
  scale: number;
}

interface Found extends Failure {
  seed: number;
  family: string;
}

/** What the cases on the mesh of `--obj` are listed as. */
const MESH_FAMILY = 'mesh';
/** Seconds spent on making one case smaller. */
const SHRINK_SECONDS = 30;
/** Failures listed under each rule. */
const LISTED = 5;
/** Milliseconds between two lines of progress. */
const PROGRESS_PERIOD = 30_000;

async function playSeeds(arena: Arena, options: Options): Promise<Found[]> {
  const { seed: first, ticks, minutes, seeds = minutes === undefined ? 1 : Infinity } = options;
  const [start, total] = [performance.now(), newTally()];
  const tallies = new Map<string, Tally>(
    [...Object.keys(ALL_FAMILIES), MESH_FAMILY].map((family) => [family, newTally()]),
  );
  const found: Found[] = [];
  const seconds = () => (performance.now() - start) / 1000;
  const pace = () => `${Math.round(total.characterTicks / seconds()).toLocaleString('en')} character-ticks a second`;
  const progress = setInterval(
    () => console.error(`${total.cases} cases, ${found.length} failures, ${pace()}`),
    PROGRESS_PERIOD,
  );
  let next = first;
  const work = async () => {
    while (next < first + seeds && seconds() < 60 * (minutes ?? Infinity)) {
      const seed = next++;
      const family = mesh ? MESH_FAMILY : (options.family ?? familyOf(seed));
      const { tally, failures } = await arena.drawAndPlay({ seed, ticks, family, mesh });
      for (const sum of [total, tallies.get(family) as Tally]) addTally(sum, tally);
      // At once, so that a long run which is cut short has still told what it found.
      for (const failure of failures) {
        if ((options.rule ?? failure.rule) === failure.rule)
          console.error(`seed ${seed} (${family}): ${describeFailure(failure)}`);
      }
      found.push(...failures.map((failure) => ({ ...failure, seed, family })));
    }
  };
  await Promise.all(Array.from({ length: options.workers }, work)).finally(() => clearInterval(progress));
  console.log(formatTallies(new Map([...[...tallies].filter(([, tally]) => tally.cases > 0), ['all', total]])));
  console.log(`\nSeeds ${first} to ${next - 1} in ${seconds().toFixed(1)} s: ${pace()}.`);
  return found.sort((a, b) => a.seed - b.seed);
}

async function report(arena: Arena, found: Found[], options: Options): Promise<void> {
  for (const rule of new Set(found.map((failure) => failure.rule))) {
    const group = found.filter((failure) => failure.rule === rule);
    const families = [...new Set(group.map(({ family }) => family))];
    const counts = families.map((name) => `${name} ${group.filter(({ family }) => family === name).length}`);
    console.log(`\n${rule}: ${counts.join(', ')}`);
    if ((options.rule ?? rule) !== rule) continue;
    const toShrink = rule === 'hang' ? 0 : options.shrink;
    for (const [index, failure] of group.slice(0, Math.max(LISTED, toShrink)).entries()) {
      const { seed, family } = failure;
      console.log(`  seed ${seed} (${family}): ${describeFailure(failure)}`);
      if (index >= toShrink) continue;
      const drawn = drawCase(seed, options.ticks, family, mesh);
      const [small, last] = await shrink(drawn, failure, (given) => arena.play(given), SHRINK_SECONDS);
      const file = join(OUTPUT, `${rule}-${family}-${seed}.json`);
      await writeFile(file, formatCase(small));
      console.log(`    ${relative('.', file)}: ${describeFailure(last)}`);
    }
  }
}

async function playFile(arena: Arena, file: string): Promise<Failure[]> {
  const { trace = '', failures } = await arena.trace(JSON.parse(await readFile(file, 'utf8')));
  console.log([trace, ...failures.map(describeFailure)].join('\n'));
  return failures;
}

/** The compiler takes seconds to load, so only this loads it. */
async function faultyCore(name: string): Promise<Uint8Array> {
  const { FAULTS, plant } = await import('./plant.js');
  return FAULTS[name] ? plant(FAULTS[name]) : program.error(`--plant takes one of ${Object.keys(FAULTS).join(', ')}.`);
}

const program: Command = new Command('npm run torture --')
  .option('--seed <number>', 'the first seed', numberFrom(0), 1)
  .option('--seeds <count>', 'how many seeds to play (default: 1, or all that fit in --minutes)', numberFrom(1))
  .option('--ticks <count>', 'the length of each case', numberFrom(1), 600)
  .option('--minutes <number>', 'start no case after this long', numberFrom(0, false))
  .option('--workers <count>', 'threads to play in', numberFrom(1), 1)
  .addOption(new Option('--family <name>', 'draw only this family').choices(Object.keys(ALL_FAMILIES)))
  .option('--shrink <count>', 'how many failures of each rule to shrink', numberFrom(0), 1)
  .option('--rule <name>', 'list and shrink only the failures of this rule')
  .option('--case <file>', 'play one case from a file, with a trace')
  .addOption(new Option('--obj <file>', 'play on this mesh').conflicts(['family', 'case']))
  .addOption(new Option('--up <axis>', 'the axis that points up in it').choices(['y', 'z']).default('y'))
  .option('--scale <number>', 'metres to one of its units', numberFrom(0, false), 1)
  .option('--plant <fault>', 'play on a core with a known fault');

const options = program.parse().opts<Options>();
const mesh = options.obj
  ? await readMesh(options.obj, options.up, options.scale).catch((error: Error) => program.error(error.message))
  : undefined;
const arena = await Arena.open(
  options.workers,
  options.plant ? { subject: await faultyCore(options.plant) } : undefined,
);
try {
  const failures = options.case ? await playFile(arena, options.case) : await playSeeds(arena, options);
  if (!options.case) await report(arena, failures as Found[], options);
  if (failures.length === 0) console.log('No rule was broken.');
  process.exitCode = failures.length > 0 ? 1 : 0;
} finally {
  await arena.close();
}
