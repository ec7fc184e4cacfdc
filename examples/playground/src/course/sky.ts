import { type CompoundChild, cos, rotation_about, type Shape, sin } from 'surefoot';
import { at, box, compound, cylinder, gate, mirroredHull, PALETTE, type Piece, type Triple } from './piece.js';

export const SHIP_POSITION: Triple = [-15, 15, -46];
export const PLANET_POSITION: Triple = [17, 14, -50];
/** Metres. */
export const PLANET_RADIUS = 7;

const ALONG_Z = rotation_about([1, 0, 0], Math.PI / 2);
const SIDES = [-1, 1];

const ship: Piece[] = [
  {
    name: 'ship',
    shape: compound(
      at([0, -0.2, 0], box(3.6, 0.2, 6)),
      at([0, 0, 0], mirroredHull([3.6, 0, -6], [0.8, 0, -11], [3.6, -0.4, -6], [0.8, -0.4, -11])),
      at([0, 0.5, 4.8], box(2, 0.5, 1)),
    ),
    position: SHIP_POSITION,
    rotation: rotation_about([0.3, -0.56, -0.22], 1.48),
    skin: { color: PALETTE.white, pattern: 'grid' },
    live: ({ ship: { tumble } }) => ({
      motion: { type: 'velocity', angular: [0.6 * tumble, 0.3 * tumble, 0.74 * tumble] },
    }),
  },
  {
    name: 'ship hull',
    parent: 'ship',
    shape: compound(
      at([0, -0.4, 0], mirroredHull([3.6, 0, 6], [3.6, 0, -6], [0.8, 0, -11], [1.8, -1.8, 5], [1.4, -1.8, -5])),
      at([0, -0.6, 0], mirroredHull([3, 0.15, -1], [3, -0.15, -1], [8.5, 0.1, 4], [8.5, 0.1, 5.8], [8.5, -0.1, 5.8])),
      ...SIDES.map((side) =>
        at([8.4 * side, -0.6, 0], mirroredHull([0.12, 0, 3.8], [0.12, 0, 5.8], [0.06, 2, 5.6], [0.06, 2, 6.6])),
      ),
      ...SIDES.map((side) => at([3.5 * side, 0.35, 0], box(0.1, 0.35, 6))),
    ),
    skin: { color: PALETTE.blue },
  },
  {
    name: 'ship cargo',
    parent: 'ship',
    shape: compound(
      ...SIDES.map((side) => at([5.2 * side, -0.5, 4.4], { type: 'capsule', radius: 0.8, half_height: 1.6 }, ALONG_Z)),
      at([-2.2, 0.5, -3], box(0.7, 0.5, 0.7)),
      at([2.2, 0.4, -1.5], box(0.6, 0.4, 0.9)),
    ),
    skin: { color: PALETTE.orange },
  },
  gate('ship exit', [0, 0, -8.5], PALETTE.orange, 'ship'),
];

const TREE_COUNT = 11;
/** Radians. Steps of this angle spread things evenly round an axis. */
const GOLDEN_ANGLE = 2.399963;

/** One copy of a shape for each tree, standing `height` above the surface. Both poles are left clear. */
function plant(shape: Shape, height: number): Shape {
  const children = Array.from({ length: TREE_COUNT }, (_, index): CompoundChild => {
    const fromPole = 0.7 + (1.75 * index) / (TREE_COUNT - 1);
    const [x, z] = [cos(GOLDEN_ANGLE * index), sin(GOLDEN_ANGLE * index)];
    const out = (PLANET_RADIUS + height) * sin(fromPole);
    return at(
      [out * x, (PLANET_RADIUS + height) * cos(fromPole), out * z],
      shape,
      rotation_about([z, 0, -x], fromPole),
    );
  });
  return compound(...children);
}

const CROWN: Shape = {
  type: 'hull',
  points: [
    0,
    2,
    0,
    ...[0, 1, 2, 3, 4, 5].flatMap((side) => [0.85 * cos((side * Math.PI) / 3), 0, 0.85 * sin((side * Math.PI) / 3)]),
  ],
};

const planet: Piece[] = [
  {
    name: 'planet',
    shape: { type: 'sphere', radius: PLANET_RADIUS },
    position: PLANET_POSITION,
    up_field: 'radial',
    skin: { color: PALETTE.white, pattern: 'land' },
    live: ({ planet: { spin } }) => ({ motion: { type: 'velocity', angular: [0, spin, 0] } }),
  },
  { name: 'trunks', parent: 'planet', shape: plant(cylinder(0.16, 0.4), 0.3), skin: { color: PALETTE.brown } },
  { name: 'trees', parent: 'planet', shape: plant(CROWN, 0.6), skin: { color: 0x1f8a5b } },
  { ...gate('planet exit', [0, -PLANET_RADIUS - 2.44, 0], PALETTE.orange, 'planet'), rotation: [1, 0, 0, 0] },
];

export const SKY: readonly Piece[] = [...ship, ...planet];
