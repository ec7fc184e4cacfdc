// Runs in Node and in a page.
import { rooms } from './rooms.js';
import type { Mesh, Scene, Tolerances } from './scene.js';
import { JUMP_PERIOD_TICKS, ridersOnDecks, SCENES, walkInCircles } from './scenes.js';
import { wanderersIn } from './wanderers.js';

/** Enough for averages to agree, and few enough for the slowest peer to be checked in seconds. */
const WANDERERS = 400;
/** Metres between neighbours at the start. Each walks in a circle of 2 m across, so they keep meeting. */
const RIDER_SPACING = 1.5;
/** Each controller has its own way of sliding round a neighbour, and of being pushed by one. */
const CROWD_TOLERANCES: Tolerances = { grounded: 0.04, walked: 0.1, jumps: 0.1 };

/** The riders of each deck start in a ring. Any further decks are empty. */
function ridersInRings(rings: number, ringSize: number, deckCount: number): Omit<Scene, 'summary' | 'timedTicks'> {
  const script = walkInCircles(4);
  const { decks, walkers } = ridersOnDecks(rings, deckCount, script);
  const radius = RIDER_SPACING / 2 / Math.sin(Math.PI / ringSize);
  return {
    decks,
    walkers: Array.from({ length: rings * ringSize }, (_, index) => {
      const deck = Math.floor(index / ringSize);
      const [x, y] = decks[deck].poseAt(0);
      const angle = (2 * Math.PI * index) / ringSize;
      return {
        start: [x + radius * Math.cos(angle), y + radius * Math.sin(angle), walkers[deck].start[2]],
        deck,
        inputAt: (tick) => script(index, tick),
      };
    }),
    isCrowd: true,
    // One meeting more or less sends a character another way.
    positionTolerance: Infinity,
    tolerances: CROWD_TOLERANCES,
  };
}

/** Those in which characters block each other, as they do by default. */
export const CROWD_SCENES: Readonly<Record<string, () => Scene | Promise<Scene>>> = {
  'crowd-match': () => ({
    summary: '8 characters walk, jump and block each other on 2 of 16 moving decks',
    ...ridersInRings(2, 4, 16),
    timedTicks: 600,
  }),
  'crowd-riders': () => ({
    summary: '1,000 characters walk, jump and block each other on 100 moving decks',
    ...ridersInRings(100, 10, 100),
    timedTicks: JUMP_PERIOD_TICKS,
  }),
  // As dense as `mesh`, but few enough that a controller which tries every pair is not far behind for that.
  'crowd-rooms': async () => ({ ...(await wanderersIn(rooms(2), 64, true)), timedTicks: 600 }),
};

/** All that are timed beside the other controllers. */
export const SCENE_NAMES: readonly string[] = [...Object.keys(CROWD_SCENES), ...Object.keys(SCENES), 'mesh'];

/** `level` is for `mesh`, which otherwise has generated rooms. */
export async function sceneNamed(name: string, level?: Mesh): Promise<Scene> {
  return name === 'mesh' ? wanderersIn(level ?? rooms(), WANDERERS) : (CROWD_SCENES[name] ?? SCENES[name])();
}
