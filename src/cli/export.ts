import {
  type Body,
  type Character,
  load_replay,
  type Playback,
  type ReplayLimits,
  SurefootError,
  type WorldEvent,
} from '../node.js';
import { EXIT_MISMATCH, EXIT_OK } from './exit.js';
import { printTable, type Row } from './table.js';
import { printError } from './terminal.js';

export interface ExportOptions {
  json?: boolean;
  trajectories?: boolean;
  events?: boolean;
  /** Steps between the samples of a trajectory. */
  every: number;
}

const POSE_COLUMNS = ['tick', 'object', 'id', 'x', 'y', 'z', 'qx', 'qy', 'qz', 'qw'];
const TRAJECTORY_COLUMNS = [...POSE_COLUMNS, 'vx', 'vy', 'vz', 'ground_state', 'ground_body', 'health'];

type FieldOf<Event> = Event extends unknown ? keyof Event : never;

/** The type checker holds this to every field of every event. A new one goes last, so that no column moves. */
const EVENT_COLUMNS = Object.keys({
  tick: true,
  type: true,
  character: true,
  body: true,
  other: true,
  bodies: true,
  speed: true,
  depth: true,
  ticks: true,
  amount: true,
  health: true,
  limit: true,
  point: true,
  normal: true,
  prop: true,
  mode: true,
  previous: true,
} satisfies Record<FieldOf<WorldEvent>, true>);

function poseOf(handle: Body | Character): Row {
  const { x: qx, y: qy, z: qz, w: qw } = handle.get_rotation();
  return { ...handle.get_position(), qx, qy, qz, qw };
}

function stateOf(character: Character): Row {
  const { x: vx, y: vy, z: vz } = character.get_velocity();
  const ground = { ground_state: character.get_ground_state(), ground_body: character.get_ground_body()?.id };
  return { ...poseOf(character), vx, vy, vz, ...ground, health: character.get_health() };
}

/** A level is mostly still, so a body only gets a row when its pose is new. */
function* trajectories(playback: Playback, every: number): Generator<Row> {
  const { world } = playback;
  let poses = new Map<number, string>();
  do {
    if (playback.position % every !== 0 && playback.position < playback.length) continue;
    const { tick } = world;
    const former = poses;
    poses = new Map();
    for (const body of world.get_bodies()) {
      const pose = poseOf(body);
      poses.set(body.id, Object.values(pose).join());
      if (poses.get(body.id) !== former.get(body.id)) yield { tick, object: 'body', id: body.id, ...pose };
    }
    for (const character of world.get_characters())
      yield { tick, object: 'character', id: character.id, ...stateOf(character) };
  } while (playback.step());
}

function rowOf(event: WorldEvent): Row {
  return event.type === 'hit'
    ? { ...event, point: Object.values(event.point), normal: Object.values(event.normal) }
    : { ...event };
}

function* events(playback: Playback): Generator<Row> {
  for (let batch = playback.step(); batch; batch = playback.step()) for (const event of batch) yield rowOf(event);
}

/** Prints trajectories or events up to any mismatch, and returns the exit status. */
export async function exportRows(replay: Uint8Array, limits: ReplayLimits, options: ExportOptions): Promise<number> {
  const playback = await load_replay(replay, limits);
  const format = options.json ? 'json' : 'csv';
  try {
    if (options.events) await printTable(EVENT_COLUMNS, events(playback), format);
    else await printTable(TRAJECTORY_COLUMNS, trajectories(playback, options.every), format);
    return EXIT_OK;
  } catch (error) {
    if (!(error instanceof SurefootError) || error.code !== 'replay_mismatch') throw error;
    printError(`the table stops early. ${error.message}`);
    return EXIT_MISMATCH;
  }
}
