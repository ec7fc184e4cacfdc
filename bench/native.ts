// Times the C host beside `verify_replay` on the same files, in turns. Run it with `npm run bench:native`.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { verify_replay } from 'surefoot';
import { record } from './replay.js';
import { SCENES } from './scenes.js';
import { formatTable } from './table.js';

const ROUNDS = 9;
const PROGRAM = 'build/native-bench/verify';
const FILE = 'build/native-bench/bench.replay';

/** By the clock, since one of the two is another process. Starting it counts. */
async function secondsOf(run: () => unknown): Promise<number> {
  const start = performance.now();
  await run();
  return (performance.now() - start) / 1000;
}

const rows: string[][] = [];
for (const name of ['match', 'riders', 'terrain']) {
  const replay = await record(SCENES[name]());
  writeFileSync(FILE, replay);
  const { ticks } = await verify_replay(replay);
  let [node, native] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    node = Math.min(node, await secondsOf(() => verify_replay(replay)));
    native = Math.min(native, await secondsOf(() => execFileSync(PROGRAM, [FILE])));
  }
  const rates = [node, native].map((seconds) => String(Math.round(ticks / seconds)));
  rows.push([name, String(ticks), ...rates, `${(node / native).toFixed(2)}x`]);
}
console.log(formatTable(['scene', 'ticks', 'verified a second in Node', 'in C', 'C over Node'], rows));
