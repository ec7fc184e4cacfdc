import { cornersOf } from './bounds.js';
import { IDENTITY, type Quaternion, toWorld } from './poses.js';
import { scale, type Vec } from './vectors.js';

/** Corners of each face of a box, numbered as `cornersOf` lists them. */
const BOX_FACES = [
  [0, 2, 3, 1],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
];

export function boxCorners(half_extents: Vec): Vec[] {
  return cornersOf({ low: scale(half_extents, -1), high: half_extents });
}

/** Collects triangles. No vertex is shared, so the core gets no help in finding seams. */
export class MeshBuilder {
  private readonly vertices: number[] = [];

  /** A convex face, as a fan. */
  polygon(...corners: Vec[]): this {
    for (let index = 2; index < corners.length; index++) {
      this.vertices.push(...corners[0], ...corners[index - 1], ...corners[index]);
    }
    return this;
  }

  box(position: Vec, half_extents: Vec, rotation: Quaternion = IDENTITY): this {
    const corners = boxCorners(half_extents).map((corner) => toWorld({ position, rotation }, corner));
    for (const face of BOX_FACES) this.polygon(...face.map((corner) => corners[corner]));
    return this;
  }

  /** A surface of `columns` by `rows` cells, with its corners wherever `corner` puts them. */
  grid(columns: number, rows: number, corner: (column: number, row: number) => Vec): this {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        this.polygon(
          corner(column, row),
          corner(column + 1, row),
          corner(column + 1, row + 1),
          corner(column, row + 1),
        );
      }
    }
    return this;
  }

  shape(): { type: 'mesh'; vertices: number[]; indices: number[] } {
    const indices = Array.from({ length: this.vertices.length / 3 }, (_, index) => index);
    return { type: 'mesh', vertices: [...this.vertices], indices };
  }
}
