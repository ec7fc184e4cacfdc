import {
  CHARACTER,
  type Deck,
  type Input,
  type Mesh,
  REST_TICKS,
  type Scene,
  TICK_SECONDS,
  type Walker,
} from './scene.js';

export const JUMP_PERIOD_TICKS = 240;
export const CENTER_HEIGHT = CHARACTER.halfHeight + CHARACTER.radius;
const DECK_HALF_THICKNESS = 0.25;
const DECK_SPACING = 30;
const TERRAIN_CELLS = 100;

/** Metres. A jump that lands a tick later ends 0.07 m further on, and peers differ by two such ticks. */
const DECK_TOLERANCE = 0.3;
/** Metres. The peers lose speed on slopes, which Surefoot does not: up to 0.9 m over the tape. */
const SLOPE_TOLERANCE = 1.5;

type Script = (walker: number, tick: number) => Input;

export const NO_INPUT: Input = { x: 0, y: 0, jump: false };

/** Headings and jumps are staggered, so that every tick holds about the same work. */
export function walkInCircles(radiansPerSecond: number): Script {
  return (walker, tick) => {
    if (tick < REST_TICKS) return NO_INPUT;
    const heading = walker * 2.4 + radiansPerSecond * tick * TICK_SECONDS;
    return {
      x: CHARACTER.walkSpeed * Math.cos(heading),
      y: CHARACTER.walkSpeed * Math.sin(heading),
      jump: (tick + walker * 37) % JUMP_PERIOD_TICKS === 0,
    };
  };
}

/** Sways, heaves and spins about its place in a square grid. */
function swayingDeck(index: number, deckCount: number): Deck {
  const columns = Math.ceil(Math.sqrt(deckCount));
  const homeX = ((index % columns) - columns / 2) * DECK_SPACING;
  const homeY = (Math.floor(index / columns) - columns / 2) * DECK_SPACING;
  const swayRate = 0.5 + (index % 7) * 0.08;
  const spinRate = (0.2 + (index % 5) * 0.05) * (index % 2 === 0 ? -1 : 1);
  return {
    halfExtents: [8, 8, DECK_HALF_THICKNESS],
    poseAt(seconds) {
      const sway = swayRate * seconds;
      const halfTurn = (spinRate * seconds) / 2;
      const x = homeX + 2 * Math.sin(sway);
      const y = homeY + 1 - Math.cos(sway);
      return [x, y, 0.5 * Math.sin(1.3 * sway), 0, 0, Math.sin(halfTurn), Math.cos(halfTurn)];
    },
  };
}

export function ridersOnDecks(riderCount: number, deckCount: number, script: Script): Pick<Scene, 'decks' | 'walkers'> {
  const decks = Array.from({ length: deckCount }, (_, index) => swayingDeck(index, deckCount));
  const walkers = Array.from({ length: riderCount }, (_, index): Walker => {
    const deck = index % deckCount;
    const [x, y] = decks[deck].poseAt(0);
    return {
      start: [x + 1.5 * Math.cos(index), y + 1.5 * Math.sin(index), DECK_HALF_THICKNESS + CENTER_HEIGHT + 0.05],
      deck,
      inputAt: (tick) => script(index, tick),
    };
  });
  return { decks, walkers };
}

export function hillHeight(x: number, y: number): number {
  return 0.8 * Math.sin(0.35 * x) * Math.cos(0.3 * y) + 0.15 * Math.sin(1.3 * x + 0.9 * y);
}

/** A square of cells of 1 m, with two triangles each. */
export function hills(cells: number): Mesh {
  const vertices: number[] = [];
  const indices: number[] = [];
  const edge = cells / 2;
  for (let y = -edge; y <= edge; y++) {
    for (let x = -edge; x <= edge; x++) {
      const here = vertices.length / 3;
      const above = here + cells + 1;
      vertices.push(x, y, hillHeight(x, y));
      if (x < edge && y < edge) indices.push(here, here + 1, above + 1, here, above + 1, above);
    }
  }
  return { vertices: new Float32Array(vertices), indices: new Uint32Array(indices) };
}

function hikers(count: number, script: Script): Walker[] {
  return Array.from({ length: count }, (_, index): Walker => {
    const x = (index % 32) * 2.1 - 33;
    const y = Math.floor(index / 32) * 2.1 - 33;
    return { start: [x, y, hillHeight(x, y) + CENTER_HEIGHT + 0.3], inputAt: (tick) => script(index, tick) };
  });
}

/** A scene added here becomes a measurement of the same name. */
export const SCENES: Readonly<Record<string, () => Scene>> = {
  riders: () => ({
    summary: '1,000 characters walk and jump on 100 moving decks',
    ...ridersOnDecks(1000, 100, walkInCircles(4)),
    timedTicks: JUMP_PERIOD_TICKS,
    positionTolerance: DECK_TOLERANCE,
  }),
  idle: () => ({
    summary: '1,000 characters stand on 100 moving decks',
    ...ridersOnDecks(1000, 100, () => NO_INPUT),
    timedTicks: JUMP_PERIOD_TICKS,
    positionTolerance: DECK_TOLERANCE,
  }),
  match: () => ({
    summary: '8 characters walk and jump among 16 moving decks',
    ...ridersOnDecks(8, 16, walkInCircles(4)),
    timedTicks: 600,
    positionTolerance: DECK_TOLERANCE,
  }),
  terrain: () => ({
    summary: '1,000 characters walk and jump on 20,000 static triangles',
    decks: [],
    mesh: hills(TERRAIN_CELLS),
    walkers: hikers(1000, walkInCircles(1.5)),
    timedTicks: JUMP_PERIOD_TICKS,
    positionTolerance: SLOPE_TOLERANCE,
  }),
};
