import type { Motion, World } from 'surefoot';
import { walkersOnFloor } from './crowd.js';
import type { Contents, Deck, Walker } from './scene.js';
import { CENTER_HEIGHT, hillHeight, hills, ridersOnDecks, walkInCircles } from './scenes.js';
import { spread } from './sequence.js';

const OBJECT_COUNTS = [1000, 10_000, 50_000];
const TRIANGLE_COUNTS = [20_000, 200_000, 2_000_000];
const RIDERS_ON_A_DECK = 10;
/** Few, so that the time is that of the bodies. */
const RIDERS_AMONG_BODIES = 100;
const HIKERS = 1000;
/** Metres between characters at the start. Their circles are 5 m across, so they meet often but do not jam. */
const CROWD_SPACING = 3;
/** Metres from a hiker's start to the edge of the hills, which is more than its circle is across. */
const HILLS_MARGIN = 8;
/** Circles of 1 m radius, which fit on a deck, and of 2.7 m. */
const [ON_DECK, ON_GROUND] = [4, 1.5].map(walkInCircles);

export interface Workload extends Contents {
  /** Adds the bodies that need no call on each tick. */
  addLevel?(world: World): void;
}

/** One kind of world, at sizes that differ in nothing but the number of one thing. */
export interface Series {
  summary: string;
  /** The thing that grows. */
  unit: 'character' | 'body' | 'triangle';
  sizes: readonly number[];
  make(size: number): Workload;
}

function scriptedMotion(deck: Deck, index: number): Motion {
  const [x, y, z] = deck.poseAt(0);
  const motions: Motion[] = [
    { type: 'oscillate', offset: [2, 1, 0.5], axis: [0, 0, 1], angle: 0.5, period: 10 },
    { type: 'path', points: [{ position: [x + 2, y + 1, z + 0.5], seconds: 4 }], ease: 'smooth', repeat: 'ping_pong' },
    { type: 'velocity', angular: [0, 0, 0.3] },
  ];
  return motions[index % motions.length];
}

function scriptedDecks(count: number): Workload {
  const { decks, walkers } = ridersOnDecks(RIDERS_AMONG_BODIES, count, ON_DECK);
  function addLevel(world: World): void {
    for (const [index, deck] of decks.entries()) {
      const position = deck.poseAt(0).slice(0, 3);
      world.add_body({
        shape: { type: 'box', half_extents: deck.halfExtents },
        position,
        motion: scriptedMotion(deck, index),
      });
    }
  }
  return { decks: [], walkers, addLevel };
}

function crowdOnFloor(count: number): Workload {
  return { ...walkersOnFloor(count, CROWD_SPACING), isCrowd: true };
}

/** The hills grow wider, not finer, and the hikers spread over all of them, so the caches cannot hold their ground. */
function wideHills(triangles: number): Workload {
  const cells = Math.round(Math.sqrt(triangles / 2));
  const mesh = hills(cells);
  const walkers = Array.from({ length: HIKERS }, (_, index): Walker => {
    const [x, y] = [0, 1].map((channel) => (spread(index, channel) - 0.5) * (cells - 2 * HILLS_MARGIN));
    return { start: [x, y, hillHeight(x, y) + CENTER_HEIGHT + 0.3], inputAt: (tick) => ON_GROUND(index, tick) };
  });
  return { decks: [], walkers, addLevel: (world) => world.add_body({ shape: { type: 'mesh', ...mesh } }) };
}

export const SERIES: readonly Series[] = [
  {
    summary: `Characters walk and jump, ${RIDERS_ON_A_DECK} to a moving deck`,
    unit: 'character',
    sizes: OBJECT_COUNTS,
    make: (count) => ridersOnDecks(count, count / RIDERS_ON_A_DECK, ON_DECK),
  },
  {
    summary: `Characters ${CROWD_SPACING} m apart on one floor walk, jump and block each other`,
    unit: 'character',
    sizes: OBJECT_COUNTS,
    make: crowdOnFloor,
  },
  {
    summary: `Driven bodies, each with a move_to on every tick, and ${RIDERS_AMONG_BODIES} riders`,
    unit: 'body',
    sizes: OBJECT_COUNTS,
    make: (count) => ridersOnDecks(RIDERS_AMONG_BODIES, count, ON_DECK),
  },
  {
    summary: `Scripted bodies that oscillate, follow a path or spin, and ${RIDERS_AMONG_BODIES} riders`,
    unit: 'body',
    sizes: OBJECT_COUNTS,
    make: scriptedDecks,
  },
  {
    summary: `Triangles of one mesh, on which ${HIKERS.toLocaleString('en')} characters walk and jump`,
    unit: 'triangle',
    sizes: TRIANGLE_COUNTS,
    make: wideHills,
  },
];
