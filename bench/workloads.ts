// What `npm run profile` plays to learn which of the core's calls are hot.
import { build, type Furnisher } from './contenders/surefoot.js';
import { crowdOf } from './crowd.js';
import { crushScene, presses } from './crush.js';
import { wanderersOf } from './mesh.js';
import { CROWD_SCENES } from './named-scenes.js';
import { moverPoses, play, settled } from './props/engine.js';
import { swappingPit } from './props/index.js';
import { PROP_SCENES, type PropScene } from './props/scenes.js';
import { surefoot } from './props/surefoot.js';
import { LEAD_IN_TICKS, type Scene } from './scene.js';
import { SCENES } from './scenes.js';
import { batchOf, surefootRoundTrip } from './snapshot.js';
import { recordTape } from './tape.js';

/** Makes one world, and returns the part that counts. */
type Workload = () => Promise<() => void>;

const COUNTED_TICKS = 120;
/** Of a scene's characters, as shares of calls need no more. */
const MOST_WALKERS = 200;
const MOST_PROPS = 100;
/** Props that are awake make far more calls, so they settle for this many ticks, and are counted for as many. */
const PROP_TICKS = 45;

async function stepping(whole: Scene, furnish?: Furnisher): Promise<() => void> {
  const scene = { ...whole, walkers: whole.walkers.slice(0, MOST_WALKERS) };
  const simulation = await build(scene, furnish);
  const tape = recordTape(scene);
  for (const frame of tape.slice(0, LEAD_IN_TICKS)) simulation.step(frame);
  return () => {
    for (const frame of tape.slice(LEAD_IN_TICKS, LEAD_IN_TICKS + COUNTED_TICKS)) simulation.step(frame);
  };
}

function cutShort(scene: PropScene): PropScene {
  return {
    ...scene,
    props: scene.props.slice(0, MOST_PROPS),
    settlingTicks: scene.maySleep ? scene.settlingTicks : PROP_TICKS,
  };
}

async function steppingProps(whole: PropScene): Promise<() => void> {
  const scene = cutShort(whole);
  const world = await settled(surefoot, scene);
  const end = scene.settlingTicks + PROP_TICKS;
  return () => play(world, moverPoses(scene, end), scene.settlingTicks, end);
}

export const WORKLOADS: Readonly<Record<string, Workload>> = {
  ...Object.fromEntries(Object.entries(SCENES).map(([name, scene]) => [name, () => stepping(scene())])),
  mesh: async () => stepping(await wanderersOf({ up: 'y', scale: 1, rounds: 1, survey: false })),
  crowd: () => stepping(crowdOf(MOST_WALKERS)),
  'crowd-riders': async () => stepping(await CROWD_SCENES['crowd-riders']()),
  'crush-stop': () => stepping(crushScene(), presses(crushScene(), 'stop', {})),
  'crush-damage': () => stepping(crushScene(), presses(crushScene(), 'damage', {})),
  snapshot: async () => batchOf((await surefootRoundTrip(SCENES.match()))[1]),
  ...Object.fromEntries(
    Object.entries(PROP_SCENES).map(([name, scene]) => [`props-${name}`, () => steppingProps(scene())]),
  ),
  'props-rollback': async () => batchOf(await swappingPit(surefoot, cutShort(PROP_SCENES.pit()))),
};
