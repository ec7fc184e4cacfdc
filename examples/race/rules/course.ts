import type { DataOf, Vector, World } from 'surefoot';
import { type Level, load_level } from 'surefoot/level';
import { NAME_BYTES } from './names.js';

/** All of the race's state is in the world, so it is rolled back, sent to late joiners and verified with it. */
const DATA = {
  world: { start_tick: 'u32', end_tick: 'u32' },
  character: {
    name: ['u8', NAME_BYTES],
    lane: 'u8',
    is_ready: 'bool',
    checkpoint: 'u8',
    next_dash_tick: 'u32',
    /** In ticks from the start, or 0 until it has finished. */
    time: 'u32',
  },
} as const;
export type RaceData = DataOf<typeof DATA>;

/** The custom properties under `surefoot.data` in course.py. */
interface Marks {
  checkpoint?: number;
  aboard?: number;
  waypoint?: number;
  wait_for?: string;
}

/** The race runs along -Z, with Y up. */
export interface Course {
  level: Level;
  world: World<RaceData>;
  /** In order, from the start to the finish. */
  checkpoints: { trigger: number; position: Vector }[];
  /** Whoever is in one of these triggers has its parent as a reference frame. */
  decks: number[];
  waypoints: { position: Vector; obstacle?: number }[];
  presses: number[];
  props: number[];
}

export async function loadCourse(file: Uint8Array): Promise<Course> {
  const level = await load_level(file, { world: { up: 'y', data: DATA } });
  const bodies = level.bodies.map(({ id, name, data, options }) => ({
    ...(data as Marks | undefined),
    id,
    position: level.get_body(name ?? '').get_position(),
    isPress: options.crush?.response === 'kill',
    isProp: options.motion?.type === 'dynamic',
  }));
  return {
    level,
    world: level.world,
    checkpoints: bodies
      .filter(({ checkpoint }) => checkpoint !== undefined)
      .sort((a, b) => Number(a.checkpoint) - Number(b.checkpoint))
      .map(({ id, position }) => ({ trigger: id, position })),
    decks: bodies.filter(({ aboard }) => aboard).map(({ id }) => id),
    waypoints: bodies
      .filter(({ waypoint }) => waypoint)
      .sort((a, b) => b.position.z - a.position.z)
      .map(({ position, wait_for }) => ({ position, obstacle: wait_for ? level.get_body(wait_for).id : undefined })),
    presses: bodies.filter(({ isPress }) => isPress).map(({ id }) => id),
    props: bodies.filter(({ isProp }) => isProp).map(({ id }) => id),
  };
}
