// The west deck: what happens when a character meets a body, or another character.
import { at, box, compound, cylinder, PALETTE, type Piece, type Triple } from './piece.js';

const deck: Piece[] = [
  { name: 'west deck', shape: box(21, 1, 24), position: [-53, -1, 3], skin: { color: PALETTE.deck, pattern: 'grid' } },
  {
    name: 'west bridge',
    shape: box(2, 0.25, 4),
    position: [-30, -0.25, 20],
    skin: { color: PALETTE.yellow, pattern: 'stripes' },
  },
];

const hits: Piece[] = [
  { name: 'wall', shape: box(3.5, 1.5, 0.3), position: [-39, 1.5, 10], skin: { color: PALETTE.red, pattern: 'grid' } },
  {
    name: 'ram',
    shape: box(0.6, 0.6, 0.8),
    position: [-39, 0.9, 13.5],
    motion: { type: 'oscillate', offset: [3, 0, 0], period: 2.5 },
    skin: { color: PALETTE.slate },
  },
];

const knocks: Piece[] = [
  {
    name: 'bar',
    shape: box(5, 0.2, 0.2),
    position: [-52, 0.6, 13],
    skin: { color: PALETTE.yellow, pattern: 'stripes' },
    live: ({ knocks: { spin, share, upward } }) => ({
      motion: { type: 'velocity', angular: [0, spin, 0] },
      knock: { share, upward },
    }),
  },
  { name: 'hub', shape: cylinder(0.6, 0.6), position: [-52, 0.6, 13], skin: { color: PALETTE.slate } },
];

const bounces: Piece[] = [
  {
    name: 'spring',
    shape: cylinder(1.3, 0.1),
    position: [-66, 0.1, 17],
    skin: { color: PALETTE.green, pattern: 'dial' },
    live: ({ bounces: { speed } }) => ({ bounce: { speed } }),
  },
  {
    name: 'trampoline',
    shape: box(2.5, 0.1, 3),
    position: [-66, 0.1, 10],
    skin: { color: PALETTE.blue, pattern: 'grid' },
    live: ({ bounces: { share } }) => ({ bounce: share }),
  },
  {
    name: 'bumper',
    shape: cylinder(0.8, 0.9),
    position: [-70.5, 0.9, 16],
    skin: { color: PALETTE.red },
    live: ({ bounces: { speed } }) => ({ bounce: { speed } }),
  },
];

const rink: Piece = {
  name: 'rink',
  shape: box(5, 0.05, 7),
  position: [-39, 0.05, -11],
  skin: { color: PALETTE.ice, pattern: 'ice' },
  live: ({ rink: { traction } }) => ({ traction }),
};

/** Its top is as high as a head. */
const mountingBlock: Piece = {
  name: 'mounting block',
  shape: compound(
    ...[1, 2, 3, 4, 5, 6, 7].map((step) => at([0, 0.15 * step, -0.6 * step], box(1.2, 0.15 * step, 0.3))),
  ),
  position: [-58, 0, -4],
  skin: { color: PALETTE.teal, pattern: 'grid' },
};

/** Each is too high for one jump from the one before. */
const pillars = [1, 2, 3].map(
  (level): Piece => ({
    name: `pillar ${level}`,
    shape: box(2, 1.1 * level, 2),
    position: [-68, 1.1 * level, -3 - 4 * level],
    skin: { color: PALETTE.violet, pattern: 'grid' },
  }),
);

export const CONTACT_PIECES: readonly Piece[] = [
  ...deck,
  ...hits,
  ...knocks,
  ...bounces,
  rink,
  mountingBlock,
  ...pillars,
];

/** A character that no player steers. */
interface Bystander {
  /** Where its soles start. */
  spot: Triple;
  mass: number;
  /** Metres that it walks to either side. */
  beat?: number;
}

export const BYSTANDERS: readonly Bystander[] = [
  { spot: [-49, 0, -6], mass: 70 },
  { spot: [-49, 0, -9], mass: 70 },
  { spot: [-46.5, 0, -7], mass: 280 },
  // The porter, who stops in front of the block, and another with a rider.
  { spot: [-55.5, 0, -9.3], mass: 70, beat: 2.5 },
  { spot: [-57, 0, -14], mass: 70, beat: 3 },
  { spot: [-57, 2.01, -14], mass: 70 },
];
