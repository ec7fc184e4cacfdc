import type { Shape } from 'surefoot';
import { type Bounds, boundsOf } from './bounds.js';
import type { Segment } from './distances.js';
import { type Piece, piecesOf, type UpAxis } from './pieces.js';
import { subtract, ZERO } from './vectors.js';

/** A leaf has a piece, and any other node two halves. */
interface Tree {
  bounds: Bounds;
  piece: Piece | undefined;
  halves: readonly [Tree, Tree] | undefined;
}

function buildTree(pieces: readonly Piece[]): Tree {
  if (pieces.length === 1) return { bounds: pieces[0].bounds, piece: pieces[0], halves: undefined };
  const places = pieces.map((piece) => ({ piece, middle: piece.bounds.middle }));
  const spread = boundsOf(places.map(({ middle }) => middle));
  const size = subtract(spread.high, spread.low);
  const axis = size.indexOf(Math.max(...size));
  const sorted = places.sort((a, b) => a.middle[axis] - b.middle[axis]).map(({ piece }) => piece);
  const halves = [buildTree(sorted.slice(0, sorted.length >> 1)), buildTree(sorted.slice(sorted.length >> 1))] as const;
  return { bounds: boundsOf(halves.flatMap(({ bounds }) => [bounds.low, bounds.high])), piece: undefined, halves };
}

function search({ bounds, piece, halves }: Tree, segment: Segment, around: Bounds, nearest: number): number {
  if (!bounds.isNear(around, Math.max(nearest, 0))) return nearest;
  if (halves) return search(halves[1], segment, around, search(halves[0], segment, around, nearest));
  return Math.min(nearest, (piece as Piece).distance(segment, nearest));
}

function reaches({ bounds, piece, halves }: Tree, segment: Segment, around: Bounds, reach: number): boolean {
  if (!bounds.isNear(around, reach)) return false;
  if (halves) return reaches(halves[0], segment, around, reach) || reaches(halves[1], segment, around, reach);
  return (piece as Piece).distance(segment, reach) < reach;
}

function collect({ bounds, piece, halves }: Tree, around: Bounds, reach: number): Piece[] {
  if (!bounds.isNear(around, reach)) return [];
  return halves ? halves.flatMap((half) => collect(half, around, reach)) : [piece as Piece];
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
    return this.tree ? search(this.tree, segment, boundsOf(segment), reach) : reach;
  }

  /** Whether the distance is under a positive `reach`. It stops at the first piece that is. */
  isWithin(segment: Segment, reach: number): boolean {
    return this.tree !== undefined && reaches(this.tree, segment, boundsOf(segment), reach);
  }

  /** All the pieces within `reach` of the segment, and some that are further. */
  piecesNear(segment: Segment, reach: number): Piece[] {
    return this.tree ? collect(this.tree, boundsOf(segment), reach) : [];
  }
}
