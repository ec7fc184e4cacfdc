// The south deck: dynamic bodies, and joints between them.
import { type JointOptions, type JointSettings, rotation_about, type Shape } from 'surefoot';
import { at, box, compound, cylinder, PALETTE, type Piece, type Skin, type Triple } from './piece.js';
import type { Policies } from './policies.js';

const deck: Piece[] = [
  { name: 'south deck', shape: box(24, 1, 13), position: [0, -1, 44], skin: { color: PALETTE.deck, pattern: 'grid' } },
  {
    name: 'south bridge',
    shape: box(4, 0.25, 2),
    position: [0, -0.25, 29],
    skin: { color: PALETTE.yellow, pattern: 'stripes' },
  },
];

/** One whose mass and surface follow the panel. */
function loose(name: string, shape: Shape, position: Triple, skin: Skin): Piece {
  return {
    name,
    shape,
    position,
    skin,
    home: 'Props',
    live: ({ props: { mass, friction, restitution } }) => ({
      // Nothing else would stop a ball before the edge.
      motion: { type: 'dynamic', mass, angular_damping: shape.type === 'box' ? 0.05 : 1 },
      friction,
      restitution,
    }),
  };
}

const CRATE = box(0.45, 0.45, 0.45);
const WOOD: Skin = { color: PALETTE.yellow, pattern: 'grid' };

const pyramid = [0, 1, 2].flatMap((row) =>
  [0, 1, 2]
    .slice(row)
    .map((column) =>
      loose(`crate ${row + 1}-${column + 1}`, CRATE, [-13 + column - row / 2, 0.45 + 0.9 * row, 42], WOOD),
    ),
);

const props: Piece[] = [
  ...pyramid,
  loose('ball', { type: 'sphere', radius: 0.8 }, [-12, 0.8, 47], { color: PALETTE.red, pattern: 'stripes' }),
  loose('barrel', cylinder(0.5, 0.65), [-8.5, 0.65, 45], { color: PALETTE.blue, pattern: 'rungs' }),
  {
    name: 'ferry',
    shape: cylinder(2.5, 0.1),
    position: [-18.5, 0.1, 44],
    motion: { type: 'velocity', angular: [0, 0.6, 0] },
    skin: { color: PALETTE.orange, pattern: 'dial' },
  },
  loose('cargo', CRATE, [-17.2, 0.65, 44], WOOD),
  {
    name: 'raft',
    shape: box(1.2, 0.25, 1.2),
    position: [44, 0, 10],
    motion: { type: 'dynamic', density: 200 },
    home: 'Swimming',
    skin: WOOD,
  },
];

function jointed(name: string, shape: Shape, position: Triple, mass: number, color: number): Piece {
  return { name, shape, position, motion: { type: 'dynamic', mass }, home: 'Joints', skin: { color, pattern: 'grid' } };
}

/** Radians. Its near end lies on the deck. */
const SEE_SAW_TILT = 0.17;

const machines: Piece[] = [
  {
    ...jointed('see-saw', box(1, 0.08, 4), [8, 0.8, 44], 60, PALETTE.green),
    rotation: rotation_about([1, 0, 0], SEE_SAW_TILT),
  },
  jointed('door', box(1, 1.1, 0.08), [13, 1.2, 47], 20, PALETTE.violet),
  jointed('paddle', box(2, 0.3, 0.1), [18.5, 0.5, 44], 40, PALETTE.orange),
  jointed('bob', { type: 'sphere', radius: 0.7 }, [13, 1.1, 40], 40, PALETTE.red),
  jointed('sled', box(0.6, 0.5, 0.6), [3.5, 0.55, 46], 30, PALETTE.blue),
  {
    name: 'joint frames',
    shape: compound(
      at([8, 0.3, 44], box(0.8, 0.3, 0.15)),
      at([11.8, 1.2, 47], cylinder(0.1, 1.2)),
      at([13, 5.1, 40], box(2.1, 0.1, 0.1)),
      ...[11, 15].map((x) => at([x, 2.5, 40], box(0.1, 2.5, 0.1))),
      at([3.5, 0.01, 44], box(0.1, 0.01, 2.6)),
    ),
    skin: { color: PALETTE.slate },
  },
];

export const PROP_PIECES: readonly Piece[] = [...deck, ...props, ...machines];

/** Each joins the body of this name to the world. */
type Link = { [Type in JointOptions['type']]: Omit<JointOptions & { type: Type }, 'body'> }[JointOptions['type']];

export const JOINTS: Readonly<Record<string, Link>> = {
  'see-saw': { type: 'hinge', axis: [1, 0, 0] },
  door: { type: 'hinge', anchor: [12, 1.2, 47], axis: [0, 1, 0], limits: [-1.9, 1.9] },
  paddle: { type: 'hinge', axis: [0, 1, 0] },
  bob: { type: 'rope', anchor: [13, 1.8, 40], to_anchor: [13, 5, 40] },
  sled: { type: 'slider', axis: [0, 0, 1], limits: [-4, 0] },
};

/** The settings of joints that follow the panel. */
export function liveJoints({ joints: { speed, max_force, frequency } }: Policies): Record<string, JointSettings> {
  const spring = { frequency, damping: 0.5 };
  return { door: { spring }, sled: { spring }, paddle: { motor: { speed, max_force } } };
}
