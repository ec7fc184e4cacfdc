// Lets a crowd wander and jump through a mesh under the checker, and counts what went wrong.
import type { Character } from 'surefoot';
import { type Triangle, triangleNormal } from './distances.js';
import { meshTriangles, type UpAxis, upVector } from './pieces.js';
import { Random } from './random.js';
import { HALF_HEIGHT, positionOf, RADIUS } from './readings.js';
import { createScene, type Scene } from './scene.js';
import { Solid } from './solid.js';
import { across, addScaled, dot, length, mix, normalize, subtract, type Vec } from './vectors.js';

interface Mesh {
  vertices: ArrayLike<number>;
  indices: ArrayLike<number>;
}

interface WanderOptions {
  /** Default 100. */
  characters?: number;
  /** Default 3,600: a minute. */
  ticks?: number;
  up?: UpAxis;
  seed?: number;
}

interface WanderFigures {
  /** Metres, of overlaps that no event announced. */
  worstDepth: number;
  /** Character-ticks that ended over 1 mm inside without an event. */
  overlaps: number;
  /** Everyone starts in the clear, so these are faults too. */
  overlapEvents: number;
  hovers: number;
  passThroughs: number;
  limitEvents: number;
  /** Characters that could not walk away at one of the checks, and where. */
  stuck: { character: number; tick: number; position: Vec }[];
  /** Times that someone fell off the level and was put back. */
  falls: number;
  jumps: number;
  /** The level distance covered by the average character. */
  metresWalked: number;
  violations: Scene['violations'];
}

/** Chances a tick: a new heading about once a second, and a jump about every two. */
const TURN_CHANCE = 1 / 60;
const JUMP_CHANCE = 1 / 120;
const TICKS_BETWEEN_PROGRESS_CHECKS = 600;
/** Metres below the lowest vertex at which a character has left the level. */
const FALL_DEPTH = 5;
/** Metres above a floor at which a character starts, enough to clear any floor that is chosen. */
const SPAWN_DROP = 0.15;
const LEAST_FLOOR_COSINE = Math.cos(Math.PI / 6);
const SPAWN_TRIES = 10_000;

/** Picks places over the flatter triangles, evenly by area, where a capsule touches nothing. */
function spawner(mesh: Mesh, triangles: Triangle[], upAxis: UpAxis, random: Random): () => Vec {
  const up = upVector(upAxis);
  const solid = new Solid({ type: 'mesh', vertices: mesh.vertices, indices: mesh.indices }, upAxis);
  const floors = triangles.filter((face) => Math.abs(dot(normalize(triangleNormal(face)), up)) > LEAST_FLOOR_COSINE);
  let total = 0;
  const runningAreas = floors.map((face) => {
    total += length(triangleNormal(face));
    return total;
  });
  return () => {
    for (let attempt = 0; attempt < SPAWN_TRIES && floors.length > 0; attempt++) {
      const area = random.between(0, total);
      const [a, b, c] = floors[runningAreas.findIndex((running) => running >= area)];
      const point = mix(a, mix(b, c, random.next()), Math.sqrt(random.next()));
      const lowerCap = addScaled(point, up, RADIUS + SPAWN_DROP);
      const room = solid.distance([lowerCap, addScaled(lowerCap, up, 2 * HALF_HEIGHT)], 2 * RADIUS);
      if (room > RADIUS) return addScaled(lowerCap, up, HALF_HEIGHT);
    }
    throw new Error('The mesh has no floor with room for a character.');
  };
}

function steer(character: Character, tick: number, random: Random): void {
  if (tick === 1 || random.chance(TURN_CHANCE)) character.set_move(1, 0, random.between(-Math.PI, Math.PI));
  if (random.chance(JUMP_CHANCE)) character.jump();
}

export async function wander(mesh: Mesh, options: WanderOptions = {}): Promise<WanderFigures> {
  const { characters = 100, ticks = 3600, up: upAxis = 'z', seed = 1 } = options;
  const [up, random] = [upVector(upAxis), new Random(seed)];
  const triangles = meshTriangles(mesh.vertices, mesh.indices);
  const lowest = triangles.flat().reduce((least, vertex) => Math.min(least, dot(vertex, up)), Infinity);
  const spawn = spawner(mesh, triangles, upAxis, random);
  const scene = await createScene({ up: upAxis, onViolation: 'collect', isRewound: false });
  scene.add_body({ shape: { type: 'mesh', vertices: mesh.vertices, indices: mesh.indices } });
  const crowd = Array.from({ length: characters }, () =>
    scene.add_character({ position: spawn(), collide_with_characters: false }),
  );

  const stuck = new Map<number, WanderFigures['stuck'][number]>();
  let [falls, metres] = [0, 0];
  for (let tick = 1; tick <= ticks; tick++) {
    for (const character of crowd) steer(character, tick, random);
    const starts = crowd.map(positionOf);
    scene.step();
    crowd.forEach((character, index) => {
      const position = positionOf(character);
      metres += length(across(subtract(position, starts[index]), up));
      if (dot(position, up) > lowest - FALL_DEPTH) return;
      character.teleport(spawn());
      falls++;
    });
    if (tick % TICKS_BETWEEN_PROGRESS_CHECKS !== 0 && tick !== ticks) continue;
    const ids = scene.findStuck();
    for (const character of crowd.filter(({ id }) => ids.includes(id) && !stuck.has(id))) {
      stuck.set(character.id, { character: character.id, tick, position: positionOf(character) });
    }
  }

  const count = (kind: string) => scene.violations.filter((violation) => violation.kind === kind).length;
  return {
    worstDepth: scene.worstDepth,
    overlaps: count('overlap'),
    overlapEvents: scene.eventsOf('overlap').length,
    hovers: count('hover'),
    passThroughs: count('pass_through'),
    limitEvents: scene.eventsOf('limit_reached').length,
    stuck: [...stuck.values()],
    falls,
    jumps: scene.eventsOf('jumped').length,
    metresWalked: metres / characters,
    violations: scene.violations,
  };
}
