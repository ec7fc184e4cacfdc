// A groove as bodies of each type of shape, and where a capsule rests in it.
import type { BodyOptions, Character, CharacterSettings } from 'surefoot';
import type { RampKind } from '../../support/fixtures.js';
import { MeshBuilder } from '../../support/mesh-builder.js';
import { about, compose } from '../../support/poses.js';
import { HALF_HEIGHT, RADIUS } from '../../support/readings.js';
import {
  add,
  addScaled,
  cross,
  mix,
  normalize,
  radians,
  scale,
  subtract,
  type Vec,
  X,
  Y,
} from '../../support/vectors.js';
import type { Rig, Sample } from './rig.js';
import { anchored, blockBody } from './scenery.js';
import { atMost, type Fault } from './sweep.js';

/** Degrees from level, of the sides towards -Y and +Y. Over 90 is an overhang. */
export type Sides = readonly [number, number];

export interface Groove {
  sides: Sides;
  /** The line where the sides meet, evenly spaced along +X. Boxes need it straight, and a heightfield needs its Y zero. */
  bed: Vec[];
}

/** Metres up each side, enough for a capsule between sides of 88°. */
const SIDE_LENGTH = 16;
const SIGNS = [-1, 1];

export function straight(sides: Sides, slope = 0): Groove {
  return { sides, bed: [-12, 12].map((x) => [x, 0, x * Math.tan(radians(slope))]) };
}

const upSide = ({ sides }: Groove, side: number): Vec => [
  0,
  SIGNS[side] * Math.cos(radians(sides[side])),
  Math.sin(radians(sides[side])),
];

/** The bodies of side 0 or 1. A mesh stands in for a heightfield, and a hull for boxes that would not meet. */
export function sideBodies(kind: RampKind, groove: Groove, side: number): BodyOptions[] {
  const { bed } = groove;
  const up = upSide(groove, side);
  const sign = SIGNS[side];
  if (kind === 'box' && bed.length === 2) {
    const [run, , rise] = subtract(bed[1], bed[0]);
    const pitch = Math.atan2(rise, run);
    const rotation = compose(about(Y, -pitch), about(X, sign * Math.atan2(up[2] * Math.cos(pitch), sign * up[1])));
    const halfExtents: Vec = [Math.hypot(run, rise) / 2, SIDE_LENGTH / 2, 0.5];
    return [
      blockBody(kind, anchored(halfExtents, rotation, [0, -sign * halfExtents[1], 0.5], mix(bed[0], bed[1], 0.5))),
    ];
  }
  const faces = bed
    .slice(1)
    .map((to, index) => [bed[index], to, addScaled(to, up, SIDE_LENGTH), addScaled(bed[index], up, SIDE_LENGTH)]);
  if (kind === 'mesh' || kind === 'heightfield')
    return [{ shape: faces.reduce((mesh, face) => mesh.polygon(...face), new MeshBuilder()).shape() }];
  const back = scale(cross(up, X), sign);
  return faces.map((face) => ({ shape: { type: 'hull', points: face.flatMap((point) => [point, add(point, back)]) } }));
}

export function addGroove(rig: Rig, groove: Groove): void {
  const { bed, sides } = groove;
  const { kind } = rig.setting;
  if (kind === 'heightfield' && Math.max(...sides) < 90 && bed.every(([, y]) => y === 0)) {
    const rises = [2 * Math.tan(radians(sides[0])), 0, 2 * Math.tan(radians(sides[1]))];
    const heights = rises.flatMap((rise) => bed.map(([, , z]) => z + rise));
    const spacing = [bed[1][0] - bed[0][0], 2] as const;
    rig.addBody({ shape: { type: kind, heights, columns: bed.length, spacing }, position: [bed[0][0], -2, 0] });
  } else for (const side of [0, 1]) for (const body of sideBodies(kind, groove, side)) rig.addBody(body);
}

/** The centre of a default capsule that touches both sides at `x`, away from any corner of the bed. */
export function restingAt(groove: Groove, x: number): Vec {
  const next = groove.bed.findIndex((point) => point[0] > x);
  const [from, to] = groove.bed.slice(next - 1);
  const [a, b] = SIGNS.map((sign, side) => scale(normalize(cross(subtract(to, from), upSide(groove, side))), sign));
  const [reachA, reachB] = [a, b].map((normal) => RADIUS + HALF_HEIGHT * Math.abs(normal[2]));
  const determinant = a[1] * b[2] - a[2] * b[1];
  const offset: Vec = [0, reachA * b[2] - reachB * a[2], a[1] * reachB - b[1] * reachA];
  return addScaled(mix(from, to, (x - from[0]) / (to[0] - from[0])), offset, 1 / determinant);
}

/** Drops a character from 2 cm over `centre`, and forgets the events of its landing. */
export function settle(rig: Rig, centre: Vec, settings: CharacterSettings = {}): Character {
  const character = rig.addCharacter(add(centre, [0, 0, 0.02]), settings);
  rig.run(0.2);
  rig.events.length = 0;
  return character;
}

export function steer(character: Character, degrees: number): void {
  character.set_move(Math.cos(radians(degrees)), Math.sin(radians(degrees)));
}

export function staysGrounded(rig: Rig, path: Sample[]): Fault[] {
  return [
    atMost('events', rig.count('left_ground', 'landed', 'crush', 'overlap'), 0),
    atMost('ticks in the air', path.filter(({ isGrounded }) => !isGrounded).length, 0),
  ];
}
