import type { World } from 'surefoot';
import { build } from './contenders/surefoot.js';
import { MeasurementFailure } from './failure.js';
import { coreBytes, formatMebibytes, liveHeapBytes } from './memory.js';
import { SERIES, type Series, type Workload } from './scale-series.js';
import { LEAD_IN_TICKS } from './scene.js';
import { formatTable } from './table.js';
import { emptyFrame, fillFrame } from './tape.js';
import { startStopwatch, summarize, type Timing } from './timing.js';

/** Jumps are staggered, so any stretch holds every kind of tick. More would take minutes at the largest sizes. */
const TIMED_TICKS = 90;
/** Jumps leave about 85% of the characters on the ground. With far fewer, they have fallen, which is cheap. */
const LEAST_GROUNDED_SHARE = 0.7;

/** Times are in microseconds. */
interface ScaleFigures {
  tick: Timing;
  /** It sorts out all that was added. */
  firstTick: number;
  build: number;
  /** The part of `build` that `addLevel` took. */
  addLevel: number;
  coreBytes: number;
  heapBytes: number;
}

export async function measureWorkload(workload: Workload): Promise<ScaleFigures> {
  const frame = emptyFrame(workload);
  const heapBefore = await liveHeapBytes();
  const worlds: World[] = [];
  let addLevel = 0;
  const readBuild = startStopwatch();
  const simulation = await build(workload, (world) => {
    const readLevel = startStopwatch();
    workload.addLevel?.(world);
    addLevel = readLevel();
    worlds.push(world);
    return () => {};
  });
  const built = readBuild();
  const heapBytes = (await liveHeapBytes()) - heapBefore;

  const ticks = Array.from({ length: LEAD_IN_TICKS + TIMED_TICKS }, (_, tick) => {
    // A whole tape for the largest worlds would take gigabytes.
    fillFrame(frame, workload, tick);
    const readTick = startStopwatch();
    simulation.step(frame);
    return readTick();
  });
  const grounded = workload.walkers.filter((_, walker) => simulation.isGrounded(walker)).length;
  if (grounded < LEAST_GROUNDED_SHARE * workload.walkers.length)
    throw new MeasurementFailure(`Only ${grounded} of ${workload.walkers.length} characters ended on the ground.`);
  const bytes = coreBytes(worlds[0]);
  simulation.dispose();
  const tick = summarize(ticks.slice(LEAD_IN_TICKS));
  return { tick, firstTick: ticks[0], build: built, addLevel, coreBytes: bytes, heapBytes };
}

const milliseconds = (microseconds: number): string => (microseconds / 1000).toFixed(2);

async function measureSeries({ unit, sizes, make }: Series): Promise<string> {
  // Thrown away: it gets the code optimised.
  await measureWorkload(make(sizes[0]));
  const isMesh = unit === 'triangle';
  const rows: string[][] = [];
  let lastCost: number | undefined;
  for (const size of sizes) {
    const workload = make(size);
    const figures = await measureWorkload(workload);
    const cost = figures.tick.median / (isMesh ? workload.walkers.length : size);
    rows.push([
      size.toLocaleString('en'),
      ...[figures.tick.median, figures.tick.max, figures.firstTick].map(milliseconds),
      cost.toFixed(3),
      lastCost === undefined ? '' : `${(cost / lastCost).toFixed(2)}x`,
      formatMebibytes(figures.coreBytes),
      (figures.coreBytes / size).toFixed(0),
      formatMebibytes(figures.heapBytes),
      milliseconds(isMesh ? figures.addLevel : figures.build),
    ]);
    lastCost = cost;
  }
  const times = ['median ms', 'worst ms', 'first ms', `µs a ${isMesh ? 'character' : unit}-tick`, 'growth'];
  const memory = ['core MiB', `bytes a ${unit}`, 'heap MiB'];
  return formatTable(['count', ...times, ...memory, isMesh ? 'mesh build ms' : 'build ms'], rows);
}

export async function printScale(): Promise<void> {
  console.log(`scale: Surefoot alone; ${TIMED_TICKS} ticks of each world, timed one by one`);
  for (const series of SERIES) console.log(`\n${series.summary}\n\n${await measureSeries(series)}`);
}
