/** A vector going in. Typed arrays and three.js vectors work too. */
export type VectorLike = ArrayLike<number> | Readonly<Vector>;
/** A unit quaternion going in, as `[x, y, z, w]` or `{ x, y, z, w }`. */
export type RotationLike = ArrayLike<number> | Readonly<Rotation>;

export interface Vector {
  x: number;
  y: number;
  z: number;
}

export interface Rotation {
  x: number;
  y: number;
  z: number;
  w: number;
}

/** Where to draw something. As an `out`, `{ position: mesh.position, rotation: mesh.quaternion }` moves a three.js mesh. */
export interface RenderPose {
  position: Vector;
  rotation: Rotation;
}
