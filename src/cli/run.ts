import { statSync } from 'node:fs';
import type { Level, MeshOptions, MeshShape } from '../level/index.js';
import { DEFAULT_MAX_TICKS } from '../replay/replay-file.js';
import { EXIT_OK } from './exit.js';
import { checkWritable, writeWholeFile } from './files.js';
import { loadLevelFile } from './level-file.js';
import { measureMesh, printReport, type RunReport, reportCharacters, toArray } from './run-report.js';
import { stroller } from './stroll.js';
import { printJson } from './terminal.js';
import { TickProgress } from './tick-progress.js';

export interface RunOptions extends MeshOptions {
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

/** A slip of the hand must not put a replay in the place of a level or a model. */
function checkDestination(record: string, levelPath: string): void {
  checkWritable(record);
  const [target, level] = [record, levelPath].map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  const isTheLevel = target !== undefined && target.ino === level?.ino && target.dev === level.dev;
  if (isTheLevel || (target && /\.(?:jsonc?|obj|gltf|glb|bin)$/i.test(record)))
    throw new Error(`cannot write '${record}': a replay would replace what looks like a level or a mesh`);
}

/** Returns how often each event came. */
function play(level: Level, ticks: number): RunReport['events'] {
  const { world } = level;
  const steer = level.is_bare_mesh ? stroller(world, level.get_character('player')) : level.apply_inputs;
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

/** Plays a level or walks about a mesh, prints what came of it, and returns the exit status. */
export async function run(path: string, { ticks, record, json, ...mesh }: RunOptions): Promise<number> {
  if (record !== undefined) checkDestination(record, path);
  const level = await loadLevelFile(path, mesh);
  const [meshOption] = Object.keys(mesh);
  if (meshOption !== undefined && !level.is_bare_mesh)
    throw new Error(`--${meshOption} is for a bare mesh; in a level, give "${meshOption}" beside the mesh's "file"`);

  const { world, bodies } = level;
  const starts = new Map(world.get_characters().map((character) => [character.id, toArray(character.get_position())]));
  const recorder = record === undefined ? undefined : world.record({ rollback_ticks: 0 });
  const events = play(level, ticks ?? defaultTicks(level));
  if (record !== undefined && recorder) writeWholeFile(record, recorder.finish());

  const report: RunReport = {
    level: path,
    bodies: bodies.length,
    mesh: level.is_bare_mesh ? measureMesh(bodies[0].options.shape as MeshShape) : undefined,
    ticks: world.tick,
    hash: world.hash(),
    events,
    characters: reportCharacters(level, starts),
    record,
  };
  if (json) printJson(report);
  else printReport(report, level);
  return EXIT_OK;
}
