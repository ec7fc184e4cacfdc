import type { Link } from '../host/link.js';
import type { Capsule } from '../host/records/character.js';
import { fillPoses } from '../host/records/pose-arrays.js';
import type { Jolt } from './module.js';
import type { Physics } from './physics.js';

/** The body that takes the shape frees it. */
export function shapeFor({ jolt }: Physics, { radius, halfHeight }: Capsule): Jolt.Shape {
  return halfHeight > 0 ? new jolt.CapsuleShape(halfHeight, radius) : new jolt.SphereShape(radius);
}

/** The poses of all characters in order of id, as arguments for one call to Jolt. */
export class CapsulePoses {
  private readonly link: Link;
  private readonly physics: Physics;
  private arrays = { positions: new Float64Array(), rotations: new Float64Array() };

  constructor(link: Link, physics: Physics) {
    this.link = link;
    this.physics = physics;
  }

  get positions(): Float64Array {
    return this.arrays.positions;
  }

  read(count: number): void {
    if (this.arrays.positions.length < 3 * count)
      this.arrays = { positions: new Float64Array(2 * 3 * count), rotations: new Float64Array(2 * 4 * count) };
    fillPoses(this.link, 'character', this.arrays, undefined);
  }

  position(index: number): Jolt.RVec3 {
    const { positions } = this.arrays;
    const { scratchPosition } = this.physics;
    scratchPosition.Set(positions[3 * index], positions[3 * index + 1], positions[3 * index + 2]);
    return scratchPosition;
  }

  /** Jolt's capsule lies along Y, so with Z up it first takes a quarter turn about X. */
  rotation(index: number): Jolt.Quat {
    const { rotations } = this.arrays;
    const { scratchRotation } = this.physics;
    const x = rotations[4 * index];
    const y = rotations[4 * index + 1];
    const z = rotations[4 * index + 2];
    const w = rotations[4 * index + 3];
    if (this.link.isYUp) scratchRotation.Set(x, y, z, w);
    else
      scratchRotation.Set(
        (x + w) * Math.SQRT1_2,
        (y + z) * Math.SQRT1_2,
        (z - y) * Math.SQRT1_2,
        (w - x) * Math.SQRT1_2,
      );
    return scratchRotation;
  }
}
