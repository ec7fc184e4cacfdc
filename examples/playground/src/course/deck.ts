import { at, box, compound, cylinder, gate, mirroredHull, PALETTE, type Piece } from './piece.js';

/** Metres. Platforms stand twice this above the deck, which is one step. */
const SLAB = 0.15;
const LIFT_RISE = 6;

const ground: Piece[] = [
  { name: 'deck', shape: box(28, 0.5, 24), position: [0, -0.5, 3], skin: { color: PALETTE.deck, pattern: 'grid' } },
  {
    name: 'keel',
    shape: mirroredHull(
      [28.4, -0.3, -21.4],
      [28.4, -0.3, 27.4],
      [28.4, -1.6, -21.4],
      [28.4, -1.6, 27.4],
      [17, -8, -12],
      [17, -8, 18],
    ),
    skin: { color: PALETTE.slate },
  },
  gate('ship gate', [-22, 0, -15], PALETTE.blue),
  gate('planet gate', [22, 0, -15], PALETTE.green),
];

const turntable: Piece[] = [
  {
    name: 'turntable',
    shape: cylinder(4.5, SLAB),
    position: [-8, SLAB, 1],
    skin: { color: PALETTE.orange, pattern: 'dial' },
    live: ({ turntable: { spin, carry, transfer } }) => ({
      motion: { type: 'velocity', angular: [0, spin, 0] },
      carry,
      transfer,
    }),
  },
  {
    name: 'turntable post',
    parent: 'turntable',
    shape: compound(at([0, 0.6, 0], cylinder(0.45, 0.5)), at([0, 1.1, 0], cylinder(0.7, 0.08))),
    skin: { color: PALETTE.slate },
  },
];

const ice: Piece = {
  name: 'ice',
  shape: box(3.2, SLAB, 3.8),
  position: [8.5, SLAB, 1],
  motion: { type: 'oscillate', offset: [2.2, 0, 0], period: 4 },
  skin: { color: PALETTE.ice, pattern: 'ice' },
  live: (policies) => policies.ice,
};

const conveyors = [0, 1].map(
  (index): Piece => ({
    name: index === 0 ? 'conveyor' : 'return conveyor',
    shape: box(1.5, SLAB, 7),
    position: [-18.5 - 3.4 * index, SLAB, 1],
    // The second is the first, turned about.
    rotation: [0, index, 0, 1 - index],
    skin: { color: PALETTE.white, pattern: 'arrows' },
    live: ({ conveyor }) => ({ surface_velocity: [0, 0, -conveyor.speed], carry: conveyor.carry }),
  }),
);

/** All that the lift passes through, and a little round it. */
export const LIFT_SHAFT = {
  shape: { type: 'box', half_extents: [2.2, LIFT_RISE, 2.2] },
  position: [20, LIFT_RISE, -1],
} as const;

const lift: Piece[] = [
  {
    name: 'lift',
    shape: box(2, SLAB, 2),
    position: [20, SLAB, -1],
    motion: { type: 'path', points: [{ position: [20, SLAB + LIFT_RISE, -1], seconds: 1.5 }] },
    skin: { color: PALETTE.violet, pattern: 'grid' },
    live: ({ lift: { riders, exit, transfer } }) => ({
      lift: { riders, exit: exit === 'launch' ? { launch: [-9, 13, 0] } : exit },
      transfer,
    }),
  },
  {
    name: 'tower',
    shape: compound(
      at([0, LIFT_RISE, 0], box(2.5, 2 * SLAB, 2.5)),
      ...[-2, 2].flatMap((x) => [-2, 2].map((z) => at([x, LIFT_RISE / 2, z], box(0.25, LIFT_RISE / 2, 0.25)))),
    ),
    position: [20, 0, -5.55],
    skin: { color: PALETTE.slate, pattern: 'grid' },
  },
  ...[1, 2, 3, 4, 5].map(
    (level): Piece => ({
      name: `one-way ledge ${level}`,
      shape: box(1.2, 0.06, 1.5),
      position: [24.2, 1.1 * level, -5.55],
      one_way: true,
      skin: { color: PALETTE.teal },
    }),
  ),
];

const steps: Piece[] = [
  {
    name: 'stairs',
    shape: compound(
      ...[1, 2, 3, 4, 5].map((step) => at([0, 0.15 * step, 4.05 - 0.7 * step], box(1.5, 0.15 * step, 0.35))),
    ),
    position: [20, 0, 17],
    skin: { color: PALETTE.teal, pattern: 'grid' },
  },
  {
    name: 'ramps',
    // The landing of the stairs, with a walkable slope on one side and one of 61° on the other.
    shape: { type: 'hull', points: [-1.5, 1.5].flatMap((z) => [-5.5, 0, z, -1.5, 1.8, z, 1.5, 1.8, z, 2.5, 0, z]) },
    position: [20, 0, 15.7],
    skin: { color: PALETTE.teal, pattern: 'grid' },
  },
  {
    name: 'tunnel',
    shape: compound(
      at([0, 1.85, 0], box(1.6, 0.15, 2)),
      ...[-1.45, 1.45].map((x) => at([x, 0.85, 0], box(0.15, 0.85, 2))),
    ),
    position: [25, 0, 18],
    skin: { color: PALETTE.teal, pattern: 'grid' },
  },
];

export const DECK: readonly Piece[] = [...ground, ...turntable, ice, ...conveyors, ...lift, ...steps];
