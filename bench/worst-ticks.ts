// Prints the longest tick of each costly scene: npx tsx bench/worst-ticks.ts
import type { Crush } from 'surefoot';
import {
  alongRails,
  alongTriggers,
  besidePassingRail,
  besideSpinner,
  build,
  type CostlyScene,
  insideHeap,
  LONGEST_WARNING,
} from './costly-scenes.js';
import { formatTable } from './table.js';

/** Two rounds of the look-ahead, which runs on every fourth tick. */
const TICKS = 8;
const ROUNDS = 5;
/** Milliseconds. A scene with a tick this long is not played on. */
const PATIENCE = 1000;

/** Milliseconds, from the quickest round: every round does the same work, so the rest is warming up and noise. */
async function longestTick(scene: CostlyScene): Promise<number> {
  let least = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const { world } = await build(scene);
    let longest = 0;
    while (world.tick < TICKS && longest < PATIENCE) {
      const start = performance.now();
      world.step();
      longest = Math.max(longest, performance.now() - start);
    }
    world.dispose();
    least = Math.min(least, longest);
    if (least >= PATIENCE) break;
  }
  return least;
}

async function compare(name: string, scene: (crush: Crush) => CostlyScene): Promise<string[]> {
  const without = await longestTick(scene({}));
  const withCrush = await longestTick(scene(LONGEST_WARNING));
  return [name, without.toFixed(3), withCrush.toFixed(3), (withCrush / without).toFixed(1)];
}

async function time(name: string, scene: CostlyScene): Promise<string[]> {
  return [name, (await longestTick(scene)).toFixed(3), '', ''];
}

const rows = [
  await compare('spinner, 2 mm from a radius of 0.01', (crush) => besideSpinner(0.01, 0.002, crush)),
  await compare('spinner, 10 cm from a radius of 0.4', (crush) => besideSpinner(0.4, 0.1, crush)),
  await time('ten inside 1,000 static boxes', insideHeap(1000)),
  await time('a run along 5,000 rails', alongRails()),
  await time('a run along 5,000 triggers', alongTriggers()),
  await time('a mover passes, by 5,000 rails', besidePassingRail()),
];
console.log(formatTable(['longest tick', 'ms, no crush', 'ms, kill', 'ratio'], rows));
