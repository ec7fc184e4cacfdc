// Times the same scenes on two built checkouts, in turns, so that a slow spell of the machine falls on both.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../scripts/root.js';
import type { Contender } from './contender.js';
import type { build } from './contenders/surefoot.js';
import { crowdOf, SIZES } from './crowd.js';
import { crushScene, presses, RESPONSES } from './crush.js';
import { without } from './falls.js';
import { observeAll } from './measure-scene.js';
import { type MeshSettings, wanderersOf } from './mesh.js';
import { sceneNamed } from './named-scenes.js';
import { timeCallsInTurns } from './repeat.js';
import type { Scene } from './scene.js';
import { SCENES } from './scenes.js';
import { batchOf, perRoundTrip, surefootRoundTrip } from './snapshot.js';
import { formatTable } from './table.js';
import { recordTape } from './tape.js';
import { type Timing, timeInTurns, timesFaster } from './timing.js';

type Builder = typeof build;

/** A label, then the timings of today's build and of the other. */
type Row = [label: string, timings: Timing[]];

/** Each gets its own copy of the driver, so that the JIT shapes neither for the other's classes. */
async function builderFor(checkout: string, copy: number): Promise<Builder> {
  const { create_world } = await import(pathToFileURL(join(checkout, 'dist/index.js')).href);
  const driver: { build: Builder } = await import(`./contenders/surefoot.js?copy=${copy}`);
  return (scene, furnish) => driver.build(scene, furnish, create_world);
}

const contenderOf = (builder: Contender['build']): Contender => ({ name: 'Surefoot', setup: '', build: builder });

async function timeSnapshots(builders: Builder[], rounds: number): Promise<Timing[]> {
  const scene = SCENES.match();
  const batches: (() => void)[] = [];
  for (const builder of builders) {
    const [, roundTrip] = await surefootRoundTrip(scene, builder);
    batches.push(batchOf(roundTrip));
  }
  const timings = await timeCallsInTurns(batches, rounds);
  return timings.map(perRoundTrip);
}

async function measure(name: string, builders: Builder[], settings: MeshSettings): Promise<Row[]> {
  const time = (scene: Scene, each: Contender['build'][] = builders): Promise<Timing[]> =>
    timeInTurns(each.map(contenderOf), scene, recordTape(scene), settings.rounds);
  const rows: Row[] = [];
  if (name === 'crowd') {
    for (const count of SIZES) rows.push([`crowd of ${count}`, await time(crowdOf(count))]);
  } else if (name === 'crush') {
    for (const response of RESPONSES) {
      const pressed = builders.map((builder) => (scene: Scene) => builder(scene, presses(scene, response, {})));
      rows.push([`crush: ${response}`, await time(crushScene(), pressed)]);
    }
  } else if (name === 'mesh') {
    const scene = await wanderersOf(settings);
    const { fallers } = await observeAll(builders.map(contenderOf), scene);
    rows.push([name, await time({ ...scene, walkers: without(scene.walkers, fallers) })]);
  } else if (name === 'snapshot') {
    rows.push(['snapshot (save and restore)', await timeSnapshots(builders, settings.rounds)]);
  } else {
    rows.push([name, await time(await sceneNamed(name))]);
  }
  return rows;
}

export async function printPaired(name: string, other: string, settings: MeshSettings): Promise<void> {
  const builders = await Promise.all([ROOT, other].map(builderFor));
  const rows = (await measure(name, builders, settings)).map(([label, [today, theirs]]) => [
    label,
    ...[today.median, theirs.median, timesFaster(theirs, today), today.min / theirs.min].map((value) =>
      value.toFixed(3),
    ),
  ]);
  console.log(formatTable(['scene', 'µs today', 'µs other', 'today / other', 'in the best turns'], rows));
}
