import type { Shape } from 'surefoot';
import { range } from '../../../support/fixtures.js';
import type { Random } from '../../../support/random.js';

export const KINDS = ['box', 'sphere', 'capsule', 'cylinder', 'hull', 'mesh', 'heightfield', 'compound'] as const;
export type Kind = (typeof KINDS)[number];

/** A random shape that reaches about `size` metres from its origin. A compound has one of each kind, nested. */
export function randomShape(kind: Kind, random: Random, size: number, depth = 0): Shape {
  const length = () => size * random.between(0.2, 1);
  switch (kind) {
    case 'box':
      return { type: 'box', half_extents: [length(), length(), length()] };
    case 'sphere':
      return { type: 'sphere', radius: length() };
    case 'capsule':
    case 'cylinder':
      return { type: kind, radius: length() / 2, half_height: length() };
    case 'hull':
      return { type: 'hull', points: range(9).map(() => random.vector(size)) };
    case 'mesh':
      return { type: 'mesh', vertices: range(24).flatMap(() => random.vector(size)), indices: range(24) };
    case 'heightfield': {
      const heights = range(36).map(() => (size * random.between(-1, 1)) / 4);
      return { type: 'heightfield', heights, columns: 6, spacing: [size / 5, size / 6], holes: [7] };
    }
    case 'compound':
      return {
        type: 'compound',
        children: KINDS.filter((inner) => inner !== 'compound' || depth === 0).map((inner) => ({
          shape: randomShape(inner, random, size / 3, depth + 1),
          position: random.vector(size / 2),
          rotation: random.rotation(),
        })),
      };
  }
}
