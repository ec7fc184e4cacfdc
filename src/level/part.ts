import type { Matrix } from '../math/matrix.js';

export interface Triangles {
  /** May hold vertices that no triangle of this part uses. */
  vertices: ArrayLike<number>;
  indices: ArrayLike<number>;
}

/** What a modelling tool shows as one object. */
export interface ModelObject {
  readonly name?: string;
  /** How a message names it. */
  readonly label: string;
  readonly parent?: ModelObject;
  /** It has no mesh but those of its children. */
  readonly isGroup?: boolean;
}

/** A piece of a mesh file that `include` and `exclude` take or leave as a whole. */
export interface Part {
  /** Its own, and those of all that it belongs to. */
  names: readonly string[];
  object: ModelObject;
  /** At least as many as it has. Known before it is read, so that too many are refused at once. */
  triangleCount: number;
  /** To the file's own space. The parts of one copy of a mesh share the array. */
  matrix: Matrix;
  /** A part that is left out is never read, so it may hold what Surefoot cannot read. */
  read(): Promise<Triangles>;
}

/** A file that is read for its triangles alone. */
export interface Model {
  parts: Part[];
  /** Those of the chosen parts that belong in a mesh, with a note of what is lost. `isNamed` is whether `include` chose. */
  sift?(chosen: readonly Part[], isNamed: boolean): readonly Part[];
}
