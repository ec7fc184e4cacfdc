// Random convex pieces, each known both to the core and to the float checker.
import type { Shape } from 'surefoot';
import { type Segment, segmentToTriangle, type Triangle } from '../../support/distances.js';
import type { Random } from '../../support/random.js';
import { Solid } from '../../support/solid.js';
import { add, addScaled, cross, dot, length, mix, normalize, scale, type Vec } from '../../support/vectors.js';
import { anyDirection, logUniform } from '../harness/draw.js';
import { snap, snapPoint, toLength } from '../harness/exact.js';
import { core, place } from '../harness/module.js';

/** The first members of the core's `ShapeKind`. */
const KINDS = { box: 0n, sphere: 1n, capsule: 2n, cylinder: 3n, hull: 4n };
/** Metres. */
const SMALLEST_SIZE = 0.01;

export interface Piece {
  /** What a failure shows. */
  given: Shape | Triangle;
  /** The core's record. */
  address: number;
  /** No point of the piece is further from the origin. */
  extent: number;
  /** The radius of a sphere or capsule, which the core measures from its centre or axis. */
  rounding: number;
  distance(segment: Segment): number;
  /** How far the piece reaches along a direction. */
  support(direction: Vec): number;
  /** A point of the piece: often on a corner, an edge or a face. */
  point(random: Random): Vec;
}

export const placePoint = (point: Vec) => place(point.map(toLength));

/** Zero if the core refuses the points. */
export function buildHull(points: readonly Vec[]): number {
  return core.buildShape(place([KINDS.hull, BigInt(points.length), 0n, 0n, ...points.flat().map(toLength)]));
}

function primitive(given: Shape & { type: keyof typeof KINDS }, sizes: Vec) {
  const solid = new Solid(given);
  const address = core.buildShape(place([KINDS[given.type], ...sizes.map(toLength)]));
  return { given, address, rounding: 0, distance: (segment: Segment) => solid.distance(segment) };
}

function spannedBy(corners: readonly Vec[]) {
  return {
    extent: Math.max(...corners.map(length)),
    rounding: 0,
    support: (direction: Vec) => Math.max(...corners.map((corner) => dot(corner, direction))),
    point(random: Random) {
      const [a, b, c] = random.shuffled(corners);
      const share = () => random.pick([0, random.next(), logUniform(random, 1e-7, 1)]);
      return mix(mix(a, b, share()), c, share());
    },
  };
}

const anySize = (random: Random, most: number) =>
  snap(random.chance(0.4) ? most * random.between(0.5, 1) : logUniform(random, SMALLEST_SIZE, most));
const endOrBetween = (random: Random) => random.pick([-1, 1, random.between(-1, 1), random.between(-1, 1)]);

function box(random: Random, most: number): Piece {
  const [x, y, z] = [anySize(random, most), anySize(random, most), anySize(random, most)];
  return {
    ...primitive({ type: 'box', half_extents: [x, y, z] }, [x, y, z]),
    extent: length([x, y, z]),
    support: ([a, b, c]) => Math.abs(a) * x + Math.abs(b) * y + Math.abs(c) * z,
    point: (random) => [x * endOrBetween(random), y * endOrBetween(random), z * endOrBetween(random)],
  };
}

function smooth(random: Random, most: number, type: 'sphere' | 'capsule'): Piece {
  const radius = anySize(random, most);
  const half_height = type === 'sphere' ? 0 : anySize(random, most);
  return {
    ...primitive(type === 'sphere' ? { type, radius } : { type, radius, half_height }, [radius, 0, half_height]),
    extent: radius + half_height,
    rounding: radius,
    support: (direction) => radius * length(direction) + Math.abs(direction[2]) * half_height,
    point(random) {
      const share = random.pick([1, 1, 1, 0, random.next()]);
      return addScaled([0, 0, half_height * endOrBetween(random)], anyDirection(random), radius * share);
    },
  };
}

function cylinder(random: Random, most: number): Piece {
  const [radius, half_height] = [anySize(random, most), anySize(random, most)];
  return {
    ...primitive({ type: 'cylinder', radius, half_height }, [radius, 0, half_height]),
    extent: Math.hypot(radius, half_height),
    support: ([x, y, z]) => radius * Math.hypot(x, y) + Math.abs(z) * half_height,
    point(random) {
      const angle = random.pick([0, random.between(-Math.PI, Math.PI)]);
      const out = radius * random.pick([1, 1, 1, 0, random.next()]);
      return [out * Math.cos(angle), out * Math.sin(angle), half_height * endOrBetween(random)];
    },
  };
}

function hull(random: Random, most: number): Piece {
  const size = anySize(random, most);
  const flatness = random.pick([1, logUniform(random, 0.01, 1)]);
  const points = Array.from({ length: 4 + random.below(6) }, () => {
    const [x, y, z] = scale(normalize(random.vector(1)), size);
    return snapPoint([x, y, z * flatness]);
  });
  const given: Shape = { type: 'hull', points };
  const solid = new Solid(given);
  return { given, address: buildHull(points), distance: (segment) => solid.distance(segment), ...spannedBy(points) };
}

/** With the apex `width` from the base, and anywhere along it: needles and caps both. */
function triangle(random: Random, base: number, width: number): Piece {
  const along = anyDirection(random);
  const across = normalize(cross(along, random.vector(1)));
  const first = addScaled(random.vector(base / 10), along, -base / 2);
  const share = random.pick([0, 1, random.next(), random.next()]);
  const apex = add(addScaled(first, along, base * share), scale(across, width));
  const [a, b, c] = random.shuffled([first, addScaled(first, along, base), apex]).map(snapPoint);
  return {
    given: [a, b, c],
    address: core.bakeTriangle(placePoint(a), placePoint(b), placePoint(c)),
    distance: (segment) => segmentToTriangle(segment, [a, b, c]),
    ...spannedBy([a, b, c]),
  };
}

/** Each makes a piece whose sizes are at most `most`. */
export const SOLIDS = {
  box,
  sphere: (random: Random, most: number) => smooth(random, most, 'sphere'),
  capsule: (random: Random, most: number) => smooth(random, most, 'capsule'),
  cylinder,
  hull,
};

export const TRIANGLES = {
  triangle(random: Random, most: number) {
    const base = anySize(random, most);
    return triangle(random, base, base * random.between(0.1, 1));
  },
  sliver: (random: Random, most: number) => triangle(random, anySize(random, most), logUniform(random, 1e-6, 1e-2)),
};
