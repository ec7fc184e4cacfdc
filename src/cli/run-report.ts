import type { GroundState, Vector } from '../index.js';
import type { Level, MeshShape } from '../level/index.js';
import { formatCount, formatTally, printRow } from './terminal.js';

/** Characters that the plain report lists. */
const MAX_LISTED = 10;
/** Metres a second. It takes a fall of 25 m to get this fast. */
const PLUNGING_SPEED = 30;

interface CharacterReport {
  id: number;
  name?: string;
  start: number[];
  position: number[];
  velocity: number[];
  state: GroundState | 'dead';
  /** The id of the body that it stands on. */
  ground?: number;
}

/** What `--json` prints. */
export interface RunReport {
  level: string;
  bodies: number;
  mesh?: { triangles: number; size: number[] };
  ticks: number;
  hash: string;
  events: Record<string, number>;
  characters: CharacterReport[];
  notes: readonly string[];
  record?: string;
}

export function toArray({ x, y, z }: Vector): number[] {
  return [x, y, z];
}

export function measureMesh({ vertices, indices }: MeshShape): RunReport['mesh'] {
  const [low, high] = [[...vertices.subarray(0, 3)], [...vertices.subarray(0, 3)]];
  vertices.forEach((value, at) => {
    low[at % 3] = Math.min(low[at % 3], value);
    high[at % 3] = Math.max(high[at % 3], value);
  });
  return { triangles: indices.length / 3, size: high.map((value, axis) => value - low[axis]) };
}

export function reportCharacters(
  { world, characters }: Level,
  starts: ReadonlyMap<number, number[]>,
): CharacterReport[] {
  const names = new Map(characters.map(({ id, name }) => [id, name]));
  return world.get_characters().map((character) => ({
    id: character.id,
    name: names.get(character.id),
    start: starts.get(character.id) as number[],
    position: toArray(character.get_position()),
    velocity: toArray(character.get_velocity()),
    state: character.is_alive() ? character.get_ground_state() : 'dead',
    ground: character.get_ground_body()?.id,
  }));
}

function inCentimetres(lengths: readonly number[]): number[] {
  return lengths.map((length) => Math.round(100 * length) / 100);
}

function describeState({ state, ground, velocity }: CharacterReport, { world, bodies }: Level): string {
  if (state === 'dead') return 'dead';
  if (state === 'air')
    return velocity[world.up === 'y' ? 1 : 2] < -PLUNGING_SPEED ? 'falling: is there ground under it?' : 'in the air';
  const name = bodies.find(({ id }) => id === ground)?.name;
  return `${state === 'steep' ? 'sliding down' : 'on'} ${name === undefined ? `body ${ground}` : `'${name}'`}`;
}

export function printReport(report: RunReport, level: Level): void {
  const { mesh, characters } = report;
  const print = (label: string, value: string): void => printRow(`${label} `, value, 11);
  const point = (values: number[]): string => `[${inCentimetres(values).join(', ')}]`;
  print('level', report.level);
  if (mesh) {
    const [width, depth, height] = inCentimetres(mesh.size);
    print('triangles', formatCount(mesh.triangles));
    print('size', `${width} by ${depth} m, and ${height} m high`);
  } else print('bodies', formatCount(report.bodies));
  for (const note of report.notes) print('note', note);
  print('ticks', formatCount(report.ticks));
  print('events', formatTally(Object.entries(report.events)));
  for (const character of characters.slice(0, MAX_LISTED)) {
    const { id, name = `character ${id}`, start, position } = character;
    print(name, `from ${point(start)} to ${point(position)}, ${describeState(character, level)}`);
  }
  if (characters.length > MAX_LISTED)
    print('', `and ${formatCount(characters.length - MAX_LISTED)} more, which --json lists`);
  if (characters.length === 0) print('characters', 'none');
  print('hash', report.hash);
  if (report.record !== undefined) print('saved', report.record);
}
