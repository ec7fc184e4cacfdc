import { CHARACTER, type Input, type Mesh, REST_TICKS, type Scene, type Tolerances } from './scene.js';
import { JUMP_PERIOD_TICKS, NO_INPUT } from './scenes.js';
import { spread } from './sequence.js';
import { findStarts } from './starts.js';

/** Ticks of walking between turns: 6 m, which is far enough to meet a wall or a stair in most rooms. */
const LEG_TICKS = 90;
const TURN_TICKS = 20;
/** Metres below the lowest vertex at which a capsule's centre has left the level. */
const FALL_DEPTH = 1;
/** Metres between the starts of characters that block each other. */
const CROWD_SPACING = 1;

/**
 * Each controller has its own way with stairs, ledges and walls.
 * In a real dungeon, two peers' grounded shares differ by 0.04.
 */
const MESH_TOLERANCES: Tolerances = { grounded: 0.06, walked: 0.08, jumps: 0.1 };

/** Straight legs, joined by turns of up to half a circle. Turns and jumps are staggered among the wanderers. */
function wander(wanderer: number, tick: number): Input {
  if (tick < REST_TICKS) return NO_INPUT;
  const ownTick = tick + Math.floor(spread(wanderer, 3) * JUMP_PERIOD_TICKS);
  let heading = 2 * Math.PI * spread(wanderer, 4);
  for (let leg = 0; leg * LEG_TICKS < ownTick; leg++) {
    const turn = 2 * Math.PI * (spread(wanderer + leg * leg, 5) - 0.5);
    heading += turn * Math.min((ownTick - leg * LEG_TICKS) / TURN_TICKS, 1);
  }
  return {
    x: CHARACTER.walkSpeed * Math.cos(heading),
    y: CHARACTER.walkSpeed * Math.sin(heading),
    jump: ownTick % JUMP_PERIOD_TICKS === 0,
  };
}

/** Characters that walk, turn and jump all over a mesh, blind to its walls and edges. */
export async function wanderersIn(mesh: Mesh, count: number, isCrowd = false): Promise<Scene> {
  const starts = await findStarts(mesh, count, isCrowd ? CROWD_SPACING : 0);
  const deeds = isCrowd ? 'walk, turn, jump and block each other' : 'walk, turn and jump';
  const lowest = mesh.vertices.reduce((least, value, at) => (at % 3 === 2 ? Math.min(least, value) : least), Infinity);
  return {
    summary: `${count} characters ${deeds} on ${(mesh.indices.length / 3).toLocaleString('en')} triangles`,
    decks: [],
    mesh,
    walkers: starts.map((start, index) => ({ start, inputAt: (tick) => wander(index, tick) })),
    isCrowd,
    hasEdges: true,
    timedTicks: JUMP_PERIOD_TICKS,
    // Two that pass a pillar on different sides never meet again.
    positionTolerance: Infinity,
    tolerances: MESH_TOLERANCES,
    fallenHeight: lowest - FALL_DEPTH,
  };
}
