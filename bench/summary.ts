// The ratios that the manual gives, each as the median of several runs.
import { basename } from 'node:path';
import type { Figures } from './figures.js';
import { SCENE_NAMES } from './named-scenes.js';
import { PROP_MEASUREMENTS } from './props/scenes.js';
import type { Runner, Settings } from './runner.js';
import { formatTable } from './table.js';
import { summarize } from './timing.js';

const RUNS = 3;
const HEADER = ['Measurement', 'Surefoot, µs', 'Others, µs', 'Times faster', 'In each run'];

export const SUMMARISED: readonly string[] = [
  ...SCENE_NAMES,
  'snapshot',
  'jolt-riders',
  'sockets',
  ...PROP_MEASUREMENTS,
];

interface Job {
  label: string;
  name: string;
  settings: Settings;
}

/** `mesh` runs in generated rooms, and then in each of the `files`. */
export function jobsFor(names: readonly string[], settings: Settings, files: readonly string[]): Job[] {
  const place = settings.physx ? ' in Chromium' : '';
  return names.flatMap((name) =>
    [undefined, ...(name === 'mesh' ? files : [])].map((obj) => ({
      label: `${name}${obj ? ` of ${basename(obj)}` : ''}${place}`,
      name,
      settings: { ...settings, obj },
    })),
  );
}

/** Three digits, or all that are whole. */
const brief = (value: number): string => (value < 100 ? value.toPrecision(3) : value.toFixed(0));

export function rowOf(label: string, runs: readonly Figures[]): string[] {
  const medianOf = (wanted: string): string =>
    brief(summarize(runs.flatMap(({ times }) => times.find(([name]) => name === wanted)?.[1] ?? [])).median);
  const [ours, ...others] = runs[0].times.map(([name]) => name);
  const ratios = runs.map(({ ratio }) => ratio);
  const peers = others.map((name) => `${name} ${medianOf(name)}`).join(', ');
  return [label, medianOf(ours), peers, brief(summarize(ratios).median), ratios.map(brief).join(', ')];
}

/** The runs of one measurement are minutes apart, so that one slow spell of the machine spoils only one of them. */
export async function printSummary(
  runner: Runner,
  names: readonly string[],
  { against, physx, ...settings }: Settings,
  files: readonly string[],
): Promise<void> {
  const scenes = names.filter((name) => SCENE_NAMES.includes(name));
  const jobs = [
    ...jobsFor(physx ? [] : names.filter((name) => name !== 'sockets'), settings, files),
    ...jobsFor(scenes, { ...settings, physx: true }, files),
    ...jobsFor(against && names.includes('sockets') ? ['sockets'] : [], { ...settings, against }, []),
  ].map((job) => ({ ...job, runs: [] as Figures[] }));
  for (let run = 0; run < RUNS; run++) {
    for (const { label, name, settings, runs } of jobs.filter(({ runs }) => runs.length === run)) {
      const start = performance.now();
      const figures = (await runner.measure(label, name, { ...settings, plan: runs[0]?.plan }))?.figures;
      if (!figures) continue;
      runs.push(figures);
      const seconds = ((performance.now() - start) / 1000).toFixed(0);
      console.log(`Run ${run + 1} of ${label}: ${brief(figures.ratio)}x, in ${seconds} s`);
    }
  }
  const rows = jobs.filter(({ runs }) => runs.length === RUNS).map(({ label, runs }) => rowOf(label, runs));
  console.log(`\n${formatTable(HEADER, rows)}`);
}
