import type { Level, MeshShape } from '../level/index.js';
import { DEFAULT_MAX_TICKS } from '../replay/replay-file.js';
import { EXIT_OK } from './exit.js';
import { type LevelOptions, loadLevelFile } from './level-file.js';
import { type OutputOptions, prepareOutput } from './output-file.js';
import { measureMesh, printReport, type RunReport, reportCharacters, toArray } from './run-report.js';
import { stroller } from './stroll.js';
import { printJson } from './terminal.js';
import { TickProgress } from './tick-progress.js';

export interface RunOptions extends LevelOptions, OutputOptions {
  ticks?: number;
  record?: string;
  json?: boolean;
}

/** The longest replay that `verify` takes unasked. */
export const MAX_RUN_TICKS: number = DEFAULT_MAX_TICKS;
const DEFAULT_SECONDS = 10;
/** Seconds after a level's last input, in which to see what comes of it. */
const SETTLING_SECONDS = 2;

function defaultTicks({ world, last_input_tick: lastInput = 0 }: Level): number {
  const ticks = Math.max(DEFAULT_SECONDS * world.tick_rate, lastInput + SETTLING_SECONDS * world.tick_rate);
  if (ticks <= MAX_RUN_TICKS) return ticks;
  throw new Error(`the level has an input at tick ${lastInput}, and a run has at most ${MAX_RUN_TICKS}; give --ticks`);
}

/** Returns how often each event came. */
function play(level: Level, ticks: number): RunReport['events'] {
  const { world } = level;
  const walker = level.is_model && level.last_input_tick === undefined ? world.get_characters().at(0) : undefined;
  const steer = walker ? stroller(world, walker) : level.apply_inputs;
  const events: RunReport['events'] = {};
  const progress = new TickProgress(ticks);
  try {
    while (world.tick < ticks) {
      steer();
      for (const { type } of world.step()) events[type] = (events[type] ?? 0) + 1;
      progress.update(world.tick);
    }
  } finally {
    progress.stop();
  }
  return events;
}

/** Plays a level or walks about a model, prints what came of it, and returns the exit status. */
export async function run(path: string, options: RunOptions): Promise<number> {
  const { ticks, record, json } = options;
  const level = await loadLevelFile(path, options);
  const save = record === undefined ? undefined : prepareOutput(record, level.files, options);

  const { world, bodies } = level;
  const starts = new Map(world.get_characters().map((character) => [character.id, toArray(character.get_position())]));
  const recorder = save && world.record({ rollback_ticks: 0 });
  const events = play(level, ticks ?? defaultTicks(level));
  if (recorder) save(recorder.finish());

  const report: RunReport = {
    level: path,
    bodies: bodies.length,
    mesh: level.is_bare_mesh ? measureMesh(bodies[0].options.shape as MeshShape) : undefined,
    ticks: world.tick,
    hash: world.hash(),
    events,
    characters: reportCharacters(level, starts),
    notes: level.notes,
    record,
  };
  if (json) printJson(report);
  else printReport(report, level);
  return EXIT_OK;
}
