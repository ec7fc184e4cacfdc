import type { Shape } from 'surefoot';
import { type Bounds, bounds_distance, bounds_of } from './bounds.js';
import type { Segment } from './distances.js';
import { type Piece, pieces_of, type UpAxis } from './pieces.js';
import { subtract } from './vectors.js';

type Tree = Piece | { bounds: Bounds; halves: readonly [Tree, Tree] };

function build_tree(pieces: readonly Piece[]): Tree {
  if (pieces.length === 1) return pieces[0];
  const bounds = bounds_of(pieces.flatMap((piece) => [piece.bounds.low, piece.bounds.high]));
  const size = subtract(bounds.high, bounds.low);
  const axis = size.indexOf(Math.max(...size));
  const place = (piece: Piece) => piece.bounds.low[axis] + piece.bounds.high[axis];
  const sorted = pieces.toSorted((a, b) => place(a) - place(b));
  const middle = sorted.length >> 1;
  return { bounds, halves: [build_tree(sorted.slice(0, middle)), build_tree(sorted.slice(middle))] };
}

function search(tree: Tree, segment: Segment, bounds: Bounds, nearest: number): number {
  if (bounds_distance(tree.bounds, bounds) > Math.max(nearest, 0)) return nearest;
  if (!('halves' in tree)) return Math.min(nearest, tree.distance(segment));
  return search(tree.halves[1], segment, bounds, search(tree.halves[0], segment, bounds, nearest));
}

/** A shape that can be measured, in its own space. */
export class Solid {
  private readonly tree: Tree | undefined;

  constructor(shape: Shape, up: UpAxis = 'z') {
    const pieces = pieces_of(shape, up);
    this.tree = pieces.length > 0 ? build_tree(pieces) : undefined;
  }

  /** The signed distance from the segment, or `reach` if that is less. A short reach is faster. */
  distance(segment: Segment, reach = Infinity): number {
    return this.tree ? search(this.tree, segment, bounds_of(segment), reach) : reach;
  }
}
