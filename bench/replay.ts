import { type Recorder, verify_replay } from 'surefoot';
import { build } from './contenders/surefoot.js';
import { timeCalls } from './repeat.js';
import { type Scene, TICK_RATE } from './scene.js';
import { SCENES } from './scenes.js';
import { formatTable } from './table.js';
import { recordTape } from './tape.js';

const HEADER = ['scene', 'ticks verified a second', 'min-max', 'times real time', 'bytes a tick'];

export async function record(scene: Scene): Promise<Uint8Array> {
  const recorders: Recorder[] = [];
  const simulation = await build(scene, (world) => {
    recorders.push(world.record());
    return () => {};
  });
  for (const frame of recordTape(scene)) simulation.step(frame);
  simulation.dispose();
  return recorders[0].finish();
}

/** A whole `verify_replay` is timed: checksums, starting a core, unpacking, stepping and hashing. */
export async function printReplays(rounds: number): Promise<void> {
  console.log('replay: verifying, on one core\n');
  const rows: string[][] = [];
  for (const name of ['match', 'terrain']) {
    const scene = SCENES[name]();
    const replay = await record(scene);
    const { ok, ticks } = await verify_replay(replay);
    if (!ok) throw new Error(`The replay of ${name} does not verify.`);
    const { median, min, max } = await timeCalls(() => verify_replay(replay), rounds);
    const [rate, slowest, fastest] = [median, max, min].map((microseconds) => Math.round((ticks * 1e6) / microseconds));
    const figures = [rate, `${slowest}-${fastest}`, Math.round(rate / TICK_RATE), Math.round(replay.length / ticks)];
    rows.push([`${name}: ${scene.summary}`, ...figures.map(String)]);
  }
  console.log(formatTable(HEADER, rows));
}
