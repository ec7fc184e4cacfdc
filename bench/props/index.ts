// Times rigid bodies beside Jolt's and Rapier's, and shows what each makes of the scene.
import { MeasurementFailure } from '../failure.js';
import { TICK_RATE } from '../scene.js';
import { formatTable } from '../table.js';
import { type Engine, moverPoses, play, settled } from './engine.js';
import { joltWith } from './jolt.js';
import { rapierWith } from './rapier.js';
import { PIT_HALF_WIDTH, type Pose, PROP_SCENES, type PropScene } from './scenes.js';
import { type Round, timeStretches } from './stretches.js';
import { surefoot } from './surefoot.js';

/** Prop-ticks in a stretch, which then lasts about a millisecond. */
const STRETCH_PROP_TICKS = 200;
/** In each round. */
const SWAPS = 100;
const DRIFT_TICKS = 60 * TICK_RATE;
/** The two states that are swapped are this far apart, so that every prop has moved. */
const TICKS_APART = 8;
const FLAW_TITLES = { sinking: 'worst shift, mm', drift: 'worst drift in 60 s, mm', escapes: 'props lost' };

/** Each peer with the least work at which its stack and its pyramid stand about as well as with its defaults. */
export const TUNED: readonly Engine[] = [joltWith(10, 1), rapierWith(3)];
const SURVEYED = [joltWith(10, 2), joltWith(10, 1), joltWith(8, 1), joltWith(4, 1), ...[4, 3, 2].map(rapierWith)];

/** Each round has a new world, since crates that drifted for ever would leave their deck. */
function steppingRound(engine: Engine, scene: PropScene): () => Promise<Round> {
  const end = scene.settlingTicks + scene.timedTicks;
  const poses = moverPoses(scene, end);
  const stride = Math.ceil(STRETCH_PROP_TICKS / scene.props.length);
  return async () => {
    const world = await settled(engine, scene);
    const stretches: (() => void)[] = [];
    for (let tick = scene.settlingTicks; tick < end; tick += stride)
      stretches.push(() => play(world, poses, tick, Math.min(tick + stride, end)));
    return { stretches, dispose: world.dispose };
  };
}

/** The mover only turns about up. */
function onMover([x, y, z]: number[], pose: Pose | undefined): number[] {
  if (!pose) return [x, y, z];
  const [yaw, east, south] = [2 * Math.atan2(pose[4], pose[6]), x - pose[0], z - pose[2]];
  return [east * Math.cos(yaw) - south * Math.sin(yaw), y - pose[1], east * Math.sin(yaw) + south * Math.cos(yaw)];
}

/** In millimetres, or a count of props. */
async function measureFlaw(engine: Engine, scene: PropScene): Promise<number> {
  const { flaw, props, settlingTicks } = scene;
  const end = settlingTicks + (flaw === 'drift' ? DRIFT_TICKS : scene.timedTicks);
  const poses = moverPoses(scene, end);
  const world = await settled(engine, scene);
  const places = (tick: number): number[][] => props.map((_, index) => onMover(world.positionOf(index), poses[tick]));
  const first = flaw === 'drift' ? places(settlingTicks) : props.map(({ pose }) => pose);
  play(world, poses, settlingTicks, end);
  const last = flaw === 'drift' ? places(end) : props.map((_, index) => world.positionOf(index));
  world.dispose();
  if (flaw === 'escapes')
    return last.filter(([x, y, z]) => !(Math.max(Math.abs(x), Math.abs(z)) < PIT_HALF_WIDTH && y > 0)).length;
  return (
    1000 * Math.max(...last.map((place, index) => Math.hypot(...place.map((part, at) => part - first[index][at]))))
  );
}

function timingCells(microseconds: readonly number[], index: number): string[] {
  return [microseconds[index].toFixed(1), `${(microseconds[index] / microseconds[0]).toFixed(2)}x`];
}

async function measureSteps(scene: PropScene, engines: readonly Engine[], rounds: number): Promise<string> {
  const flaws: number[] = [];
  for (const engine of engines) flaws.push(await measureFlaw(engine, scene));
  if (scene.flaw === 'escapes' && flaws[0] > 0) throw new MeasurementFailure('Surefoot lost props from the pit.');
  const contenders = engines.map((engine) => steppingRound(engine, scene));
  const timings = (await timeStretches(contenders, rounds)).map((total) => total / scene.timedTicks);
  const digits = scene.flaw === 'escapes' ? 0 : 3;
  const rows = engines.map(({ label }, index) => [label, ...timingCells(timings, index), flaws[index].toFixed(digits)]);
  return formatTable(['contender', 'µs a step', 'vs Surefoot', FLAW_TITLES[scene.flaw]], rows);
}

/** Returns a round trip that swaps the present state of the pit with one from some ticks before. */
export async function swappingPit(engine: Engine, scene: PropScene = PROP_SCENES.pit()): Promise<() => number> {
  const world = await settled(engine, scene);
  const end = scene.settlingTicks + TICKS_APART;
  world.swap();
  play(world, moverPoses(scene, end), scene.settlingTicks, end);
  return world.swap;
}

async function measureRollback(rounds: number): Promise<string> {
  const engines = [surefoot, ...TUNED];
  const swaps: (() => number)[] = [];
  for (const engine of engines) swaps.push(await swappingPit(engine));
  const contenders = swaps.map((swap) => async () => ({ stretches: Array(SWAPS).fill(swap), dispose() {} }));
  const timings = (await timeStretches(contenders, rounds)).map((total) => total / SWAPS);
  const rows = engines.map(({ label }, index) => {
    const bytes = swaps[index]();
    return [label, ...timingCells(timings, index), Number.isNaN(bytes) ? 'not told' : (bytes / 1000).toFixed(0)];
  });
  return formatTable(['contender', 'µs to save and restore', 'vs Surefoot', 'kB'], rows);
}

export async function measureProps(name: string, asked: number, isSurvey: boolean): Promise<string> {
  // The best of some rounds settles sooner than their median.
  const rounds = Math.ceil(asked / 2);
  if (!(name in PROP_SCENES))
    return `props-${name}: a save and a restore of the pit\n\n${await measureRollback(rounds)}`;
  const scene = PROP_SCENES[name]();
  const table = await measureSteps(scene, [surefoot, ...(isSurvey ? SURVEYED : TUNED)], rounds);
  return `props-${name}: ${scene.summary}\n\n${table}`;
}
