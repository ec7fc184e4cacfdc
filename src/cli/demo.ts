import { verify_replay } from '../index.js';
import { DEMO_LEVEL, findAttractions, loadDemoLevel } from './attractions.js';
import { Crowd } from './crowd.js';
import { EXIT_MISMATCH, EXIT_OK } from './exit.js';
import { type OutputOptions, prepareOutput } from './output-file.js';
import { formatCount, formatTally, printRow } from './terminal.js';
import { describeVerdict } from './verdict.js';

export interface DemoOptions extends OutputOptions {
  ticks: number;
  record?: string;
}

interface Run {
  riders: number;
  /** Spent inside `step`, which also hashes and records each tick. */
  milliseconds: number;
  eventCounts: Map<string, number>;
  hash: string;
  replay: Uint8Array;
}

async function simulate(ticks: number): Promise<Run> {
  const level = await loadDemoLevel();
  const { world } = level;
  const crowd = new Crowd(world, findAttractions(level));
  const recorder = world.record();
  const eventCounts = new Map<string, number>();
  let milliseconds = 0;
  for (let tick = 0; tick < ticks; tick++) {
    crowd.steer(tick);
    const start = performance.now();
    const events = world.step();
    milliseconds += performance.now() - start;
    for (const { type } of events) eventCounts.set(type, (eventCounts.get(type) ?? 0) + 1);
  }
  const run = { riders: crowd.riders.length, milliseconds, eventCounts, hash: world.hash(), replay: recorder.finish() };
  world.dispose();
  return run;
}

/** Simulates, records and verifies the bundled level, and returns the exit status. */
export async function demo({ ticks, record, force }: DemoOptions): Promise<number> {
  const save = record === undefined ? undefined : prepareOutput(record, [DEMO_LEVEL], { force });
  printRow('level', 'a turntable, lifts, a tumbling ship, stairs, a press and hills');
  const { riders, milliseconds, eventCounts, hash, replay } = await simulate(ticks);
  printRow('riders', formatCount(riders));
  printRow('ticks', formatCount(ticks));
  printRow('speed', `${((milliseconds * 1000) / (ticks * riders)).toFixed(2)} µs per character-tick, while recording`);
  printRow('events', formatTally(eventCounts));
  printRow('hash', hash);

  const verdict = await verify_replay(replay);
  printRow('replay', `${formatCount(replay.length)} bytes, ${describeVerdict(verdict)}`);
  if (!verdict.ok) return EXIT_MISMATCH;
  save?.(replay);
  if (record !== undefined) printRow('saved', record);
  return EXIT_OK;
}
