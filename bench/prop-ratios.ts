// The props' times for the summary. `props/` also measures what each engine makes of a scene, which takes far longer.
import { figuresOf, type Report, rivalsAmong } from './figures.js';
import type { SceneSettings } from './measure-scene.js';
import { type Engine, moverPoses, play, settled } from './props/engine.js';
import { swappingPit, TUNED } from './props/index.js';
import { PROP_SCENES, type PropScene } from './props/scenes.js';
import { surefoot } from './props/surefoot.js';
import { timeCallsInTurns } from './repeat.js';
import { type Pass, Player, playInTurns, type Timing } from './timing.js';

const ENGINES: readonly [name: string, engine: Engine][] = [
  ['Surefoot', surefoot],
  ['Jolt', TUNED[0]],
  ['Rapier', TUNED[1]],
];

function timeSteps(engines: readonly Engine[], scene: PropScene, rounds: number): Promise<Timing[]> {
  const { settlingTicks, timedTicks } = scene;
  const poses = moverPoses(scene, settlingTicks + timedTicks);
  async function begin(engine: Engine): Promise<Pass> {
    const world = await settled(engine, scene);
    return {
      play: (from, to) => play(world, poses, settlingTicks + from, settlingTicks + to),
      dispose: () => world.dispose(),
    };
  }
  const players = engines.map((engine) => new Player(() => begin(engine), timedTicks, 1));
  return playInTurns(players, rounds);
}

async function timeRollback(engines: readonly Engine[], rounds: number): Promise<Timing[]> {
  const swaps: (() => number)[] = [];
  for (const engine of engines) swaps.push(await swappingPit(engine));
  return timeCallsInTurns(swaps, rounds);
}

export async function measurePropRatio(name: string, { rounds, plan }: SceneSettings): Promise<Report> {
  const rivals = rivalsAmong(ENGINES, ([name]) => name, plan);
  const [names, engines] = [rivals.map(([name]) => name), rivals.map(([, engine]) => engine)];
  const timings = name in PROP_SCENES ? timeSteps(engines, PROP_SCENES[name](), rounds) : timeRollback(engines, rounds);
  return { text: '', figures: figuresOf(names, await timings) };
}
