import type { Shape } from 'surefoot';
import { type Bounds, boundsDistance, boundsOf } from './bounds.js';
import type { Segment } from './distances.js';
import { type Piece, piecesOf, type UpAxis } from './pieces.js';
import { subtract, ZERO } from './vectors.js';

type Tree = Piece | { bounds: Bounds; halves: readonly [Tree, Tree] };

function buildTree(pieces: readonly Piece[]): Tree {
  if (pieces.length === 1) return pieces[0];
  const bounds = boundsOf(pieces.flatMap((piece) => [piece.bounds.low, piece.bounds.high]));
  const size = subtract(bounds.high, bounds.low);
  const axis = size.indexOf(Math.max(...size));
  const place = (piece: Piece) => piece.bounds.low[axis] + piece.bounds.high[axis];
  const sorted = pieces.toSorted((a, b) => place(a) - place(b));
  const middle = sorted.length >> 1;
  return { bounds, halves: [buildTree(sorted.slice(0, middle)), buildTree(sorted.slice(middle))] };
}

function search(tree: Tree, segment: Segment, nearest: number): number {
  if (boundsDistance(tree.bounds, segment[0], segment[1]) > Math.max(nearest, 0)) return nearest;
  if (!('halves' in tree)) return Math.min(nearest, tree.distance(segment, nearest));
  return search(tree.halves[1], segment, search(tree.halves[0], segment, nearest));
}

/** A shape that can be measured, in its own space. */
export class Solid {
  readonly bounds: Bounds;
  private readonly tree: Tree | undefined;

  constructor(shape: Shape, up: UpAxis = 'z') {
    const pieces = piecesOf(shape, up);
    this.tree = pieces.length > 0 ? buildTree(pieces) : undefined;
    this.bounds = this.tree?.bounds ?? boundsOf([ZERO]);
  }

  /** The signed distance from the segment, or `reach` if that is less. A short reach is faster. */
  distance(segment: Segment, reach = Infinity): number {
    return this.tree ? search(this.tree, segment, reach) : reach;
  }
}
