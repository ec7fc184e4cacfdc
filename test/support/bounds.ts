import { type Pose, rotate, toWorld } from './poses.js';
import { norm, type Vec } from './vectors.js';

/** A box along the axes. It has plain fields, because the checker tests little else as often. */
export class Bounds {
  lowX = Infinity;
  lowY = Infinity;
  lowZ = Infinity;
  highX = -Infinity;
  highY = -Infinity;
  highZ = -Infinity;

  get low(): Vec {
    return [this.lowX, this.lowY, this.lowZ];
  }

  get high(): Vec {
    return [this.highX, this.highY, this.highZ];
  }

  get middle(): Vec {
    return [(this.lowX + this.highX) / 2, (this.lowY + this.highY) / 2, (this.lowZ + this.highZ) / 2];
  }

  /** Takes in the box that reaches so far along each axis from a point. */
  include(point: Vec, x = 0, y = x, z = x): this {
    this.lowX = Math.min(this.lowX, point[0] - x);
    this.lowY = Math.min(this.lowY, point[1] - y);
    this.lowZ = Math.min(this.lowZ, point[2] - z);
    this.highX = Math.max(this.highX, point[0] + x);
    this.highY = Math.max(this.highY, point[1] + y);
    this.highZ = Math.max(this.highZ, point[2] + z);
    return this;
  }

  /** False only if the two are more than `margin` apart. */
  isNear(other: Bounds, margin: number): boolean {
    return (
      this.lowX - other.highX <= margin &&
      other.lowX - this.highX <= margin &&
      this.lowY - other.highY <= margin &&
      other.lowY - this.highY <= margin &&
      this.lowZ - other.highZ <= margin &&
      other.lowZ - this.highZ <= margin
    );
  }

  /** No point of the box is further from the point. */
  farthestFrom(point: Vec): number {
    return norm(
      Math.max(point[0] - this.lowX, this.highX - point[0]),
      Math.max(point[1] - this.lowY, this.highY - point[1]),
      Math.max(point[2] - this.lowZ, this.highZ - point[2]),
    );
  }

  /** The bounds, in the world, of this box given a pose. */
  placed(pose: Pose): Bounds {
    const x = rotate(pose.rotation, [(this.highX - this.lowX) / 2, 0, 0]);
    const y = rotate(pose.rotation, [0, (this.highY - this.lowY) / 2, 0]);
    const z = rotate(pose.rotation, [0, 0, (this.highZ - this.lowZ) / 2]);
    return new Bounds().include(
      toWorld(pose, this.middle),
      Math.abs(x[0]) + Math.abs(y[0]) + Math.abs(z[0]),
      Math.abs(x[1]) + Math.abs(y[1]) + Math.abs(z[1]),
      Math.abs(x[2]) + Math.abs(y[2]) + Math.abs(z[2]),
    );
  }
}

export function boundsOf(points: readonly Vec[]): Bounds {
  const bounds = new Bounds();
  for (const point of points) bounds.include(point);
  return bounds;
}

export function cornersOf({ low, high }: Pick<Bounds, 'low' | 'high'>): Vec[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [
    (bits & 1 ? high : low)[0],
    (bits & 2 ? high : low)[1],
    (bits & 4 ? high : low)[2],
  ]);
}
