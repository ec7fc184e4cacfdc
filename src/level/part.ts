import type { Matrix } from '../math/matrix.js';

export interface Triangles {
  /** May hold vertices that no triangle of this part uses. */
  vertices: ArrayLike<number>;
  indices: ArrayLike<number>;
}

/** A piece of a mesh file that `include` and `exclude` take or leave as a whole. */
export interface Part {
  /** Its own, and those of all that it belongs to. */
  names: readonly string[];
  /** Known before it is read, so that too many are refused at once. */
  triangleCount: number;
  /** To the file's own space. */
  matrix: Matrix;
  /** A part that is left out is never read, so it may hold what Surefoot cannot read. */
  read(): Promise<Triangles>;
}
