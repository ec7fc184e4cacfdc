// The centre of mass and the second moments of a shape at an even density, from the textbook's formulas.
import type { Shape, VectorLike } from 'surefoot';
import { type UpAxis, upVector } from '../../support/pieces.js';
import { inverse, rotate, toPose, toWorld } from '../../support/poses.js';
import { add, addScaled, cross, dot, scale, subtract, toVec, type Vec, X, Y, Z, ZERO } from '../../support/vectors.js';

export interface Inertia {
  volume: number;
  centre: Vec;
  /** The mean square of the offsets from the centre, along a vector and in its lengths. */
  spread(along: Vec): number;
}

function combined(parts: readonly Inertia[]): Inertia {
  const volume = parts.reduce((sum, part) => sum + part.volume, 0);
  const centre = parts.reduce((sum, part) => addScaled(sum, part.centre, part.volume / volume), ZERO);
  const about = (part: Inertia, along: Vec) => part.spread(along) + dot(subtract(part.centre, centre), along) ** 2;
  return {
    volume,
    centre,
    spread: (along) => parts.reduce((sum, part) => sum + (part.volume / volume) * about(part, along), 0),
  };
}

function tetrahedron(corners: readonly Vec[]): Inertia {
  const [a, b, c] = corners.slice(1).map((corner) => subtract(corner, corners[0]));
  const centre = scale(corners.reduce(add), 1 / 4);
  const spread = (along: Vec) =>
    corners.reduce((sum, corner) => sum + dot(subtract(corner, centre), along) ** 2, 0) / 20;
  return { volume: Math.abs(dot(cross(a, b), c)) / 6, centre, spread };
}

/** No four of the points may lie in one plane. */
function hull(points: readonly Vec[]): Inertia {
  const inside = scale(points.reduce(add), 1 / points.length);
  const triples = points.flatMap((a, first) =>
    points.slice(0, first).flatMap((b, second) => points.slice(0, second).map((c) => [a, b, c])),
  );
  const faces = triples.filter(([a, b, c]) => {
    const normal = cross(subtract(b, a), subtract(c, a));
    const others = points.filter((point) => ![a, b, c].includes(point));
    return new Set(others.map((point) => dot(subtract(point, a), normal) > 0)).size === 1;
  });
  return combined(faces.map((face) => tetrahedron([inside, ...face])));
}

function round(axis: Vec, volume: number, across: number, lengthwise: number): Inertia {
  const spread = (along: Vec) => across * dot(along, along) + (lengthwise - across) * dot(along, axis) ** 2;
  return { volume, centre: ZERO, spread };
}

export function inertiaOf(shape: Shape, up: UpAxis): Inertia {
  if (shape.type === 'hull') return hull((shape.points as VectorLike[]).map(toVec));
  if (shape.type === 'box') {
    const [x, y, z] = toVec(shape.half_extents);
    return {
      volume: 8 * x * y * z,
      centre: ZERO,
      spread: ([a, b, c]) => ((a * x) ** 2 + (b * y) ** 2 + (c * z) ** 2) / 3,
    };
  }
  if (shape.type === 'compound') {
    return combined(
      shape.children.map((child) => {
        const [{ volume, centre, spread }, pose] = [inertiaOf(child.shape, up), toPose(child.position, child.rotation)];
        return {
          volume,
          centre: toWorld(pose, centre),
          spread: (along) => spread(rotate(inverse(pose.rotation), along)),
        };
      }),
    );
  }
  if (!('radius' in shape)) throw new Error(`A ${shape.type} has no volume.`);
  const [r, h] = [shape.radius, 'half_height' in shape ? shape.half_height : 0];
  const tube = round(upVector(up), 2 * Math.PI * r * r * h, (r * r) / 4, (h * h) / 3);
  const caps = round(upVector(up), (4 / 3) * Math.PI * r ** 3, (r * r) / 5, (r * r) / 5 + 0.75 * h * r + h * h);
  return shape.type === 'cylinder' ? tube : combined([tube, caps]);
}

/** Joules a kilogram, for a spin in the shape's own axes. */
export function spinEnergy({ spread }: Inertia, spin: Vec): number {
  return ((spread(X) + spread(Y) + spread(Z)) * dot(spin, spin) - spread(spin)) / 2;
}
