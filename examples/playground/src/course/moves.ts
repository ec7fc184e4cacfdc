// The east deck: the modes other than walking, and a locked axis.
import { cos, rotation_about, sin } from 'surefoot';
import { at, box, compound, cylinder, PALETTE, type Piece, type Triple } from './piece.js';

/** Four slabs round the pool, and its floor. */
const deck: Piece[] = [
  {
    name: 'east deck',
    shape: compound(
      at([53, -2.5, -7.5], box(21, 2.5, 13.5)),
      at([53, -2.5, 22.5], box(21, 2.5, 4.5)),
      at([34, -2.5, 12], box(2, 2.5, 6)),
      at([60, -2.5, 12], box(14, 2.5, 6)),
      at([41, -4.75, 12], box(5, 0.25, 6)),
    ),
    skin: { color: PALETTE.deck, pattern: 'grid' },
  },
  {
    name: 'east bridge',
    shape: box(2, 0.25, 4),
    position: [30, -0.25, 20],
    skin: { color: PALETTE.yellow, pattern: 'stripes' },
  },
];

const pool: Piece = {
  name: 'pool',
  shape: box(5, 2.2, 6),
  // Its surface is under a step below the deck, so that a swimmer can climb out.
  position: [41, -2.4, 12],
  skin: { color: PALETTE.blue, pattern: 'glow' },
  live: ({ swimming: { drag, flow } }) => ({ water: { drag, flow: [flow, 0, 0] } }),
};

const climbing: Piece[] = [
  { name: 'keep', shape: box(2.5, 3, 2.5), position: [54, 3, 12], skin: { color: PALETTE.slate, pattern: 'grid' } },
  {
    name: 'ladder',
    shape: box(0.6, 3, 0.05),
    position: [54, 3, 14.55],
    climbable: true,
    skin: { color: PALETTE.yellow, pattern: 'rungs' },
  },
  {
    name: 'climbing drum',
    shape: cylinder(1.2, 3),
    position: [59.5, 3, 13],
    motion: { type: 'velocity', angular: [0, 0.6, 0] },
    climbable: true,
    skin: { color: PALETTE.orange, pattern: 'rungs' },
  },
];

/** Things spaced evenly round the Z axis. Each is given its place, and its angle from the X axis. */
function around<Thing>(count: number, radius: number, make: (place: Triple, angle: number) => Thing): Thing[] {
  return Array.from({ length: count }, (_, index) => (2 * Math.PI * index) / count).map((angle) =>
    make([radius * cos(angle), radius * sin(angle), 0], angle),
  );
}

function hoop(radius: number): ReturnType<typeof at>[] {
  const side = box(0.12, 0.28 * radius, 0.12);
  return around(12, radius, (place, angle) => at(place, side, rotation_about([0, 0, 1], angle)));
}

const hoops = [0, 1, 2].map(
  (index): Piece => ({
    name: `hoop ${index + 1}`,
    shape: compound(...hoop(2)),
    position: [68 - 1.5 * (index % 2), 4 + 3 * index, 14 - 8 * index],
    skin: { color: PALETTE.green },
  }),
);

const WHEEL_RADIUS = 4;
/** Metres in front of the wheel. */
const SEAT_OFFSET = 1.1;

/** Where the centre of a rider goes, in the wheel's space, by the name of the seat. */
export const SEATS: ReadonlyMap<string, Triple> = new Map(
  around(4, WHEEL_RADIUS, ([x, y]): Triple => [x, y, SEAT_OFFSET]).map((place, index) => [`seat ${index + 1}`, place]),
);

const wheel: Piece[] = [
  {
    name: 'wheel',
    shape: compound(...hoop(WHEEL_RADIUS), at([0, 0, 0], box(4, 0.1, 0.1)), at([0, 0, 0], box(0.1, 4, 0.1))),
    position: [41, 5.3, -11],
    skin: { color: PALETTE.orange },
    live: ({ seats: { spin, transfer } }) => ({ motion: { type: 'velocity', angular: [0, 0, spin] }, transfer }),
  },
  {
    name: 'wheel stand',
    // A post behind the wheel, and a rail that stops a visitor where the seats come by.
    shape: compound(at([0, 2.8, -0.5], box(0.25, 2.8, 0.25)), at([0, 0.5, 0.35], box(3, 0.5, 0.1))),
    position: [41, 0, -11],
    skin: { color: PALETTE.slate },
  },
  ...[...SEATS].map(
    ([name, position]): Piece => ({
      name,
      parent: 'wheel',
      shape: { type: 'sphere', radius: 0.6 },
      position,
      trigger: true,
      skin: { color: PALETTE.yellow, pattern: 'glow' },
    }),
  ),
];

const LANE_Z = -12;

const lane: Piece[] = [
  {
    name: 'plane',
    shape: box(10, 3, 0.02),
    position: [61, 3.02, LANE_Z - 0.5],
    trigger: true,
    skin: { color: PALETTE.teal, pattern: 'glow' },
  },
  {
    name: 'lane disc',
    shape: cylinder(2.2, 0.1),
    position: [56, 0.1, LANE_Z + 1],
    motion: { type: 'velocity', angular: [0, 1, 0] },
    skin: { color: PALETTE.orange, pattern: 'dial' },
  },
  {
    name: 'lane blocks',
    shape: compound(
      at([64, 0.5, -0.4], cylinder(0.7, 0.5)),
      at([67, 1.9, 0], box(1, 0.15, 1)),
      at([62.5, 3.4, 0], box(1.5, 0.15, 1)),
    ),
    position: [0, 0, LANE_Z],
    skin: { color: PALETTE.violet, pattern: 'grid' },
  },
];

export const MOVE_PIECES: readonly Piece[] = [...deck, pool, ...climbing, ...hoops, ...wheel, ...lane];
