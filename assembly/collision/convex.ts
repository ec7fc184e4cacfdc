import { element } from '../base/storage';
import { scale } from '../math/fixed';
import { Pose } from '../math/pose';
import { Vector, ZERO } from '../math/vector';
import { Shape, ShapeKind } from './shape';
import { Triangle } from './triangle';

enum Core {
  /** A sphere's centre and a capsule's axis are boxes with no width. */
  Box,
  Cylinder,
  Points,
}

const radial = Vector.scratch();
const ownDirection = Vector.scratch();

/** Straight across an axis, every point is as far as any other. The middle keeps mirrored scenes mirrored. */
function towards(part: i64, half: i64): i64 {
  return part === 0 ? 0 : part > 0 ? half : -half;
}

/** All that lies within `radius` of a convex core. It starts with half extents that hold the core, about its origin. */
@unmanaged
export class Convex extends Vector {
  radius: i64;
  core: Core;
  /** Of a core that is the hull of points. They are not its own. */
  points: usize;
  pointCount: i32;

  @inline static reserve(): Convex {
    return changetype<Convex>(memory.data(offsetof<Convex>(), 8));
  }

  @inline get extents(): Vector {
    return this;
  }

  /** At least the distance of any of its points from its origin. */
  @inline get reach(): i64 {
    return this.span() + this.radius;
  }

  /** `size` is as a `Shape` has it. */
  setPrimitive(kind: ShapeKind, size: Vector): void {
    this.core = kind === ShapeKind.Cylinder ? Core.Cylinder : Core.Box;
    this.radius = kind === ShapeKind.Sphere || kind === ShapeKind.Capsule ? size.x : 0;
    const width = size.x - this.radius;
    this.set(width, kind === ShapeKind.Box ? size.y : width, size.z);
  }

  setPoints(points: usize, count: i32, extents: Vector): void {
    this.core = Core.Points;
    this.radius = 0;
    this.points = points;
    this.pointCount = count;
    this.copy(extents);
  }

  /** For a primitive or a hull. */
  setSolid(shape: Shape): void {
    if (shape.kind !== ShapeKind.Hull) {
      this.setPrimitive(shape.kind, shape.size);
      return;
    }
    this.set(max(-shape.lowX, shape.highX), max(-shape.lowY, shape.highY), max(-shape.lowZ, shape.highZ));
    this.setPoints(shape.corners, shape.cornerCount, this);
  }

  /** In the triangle's own space. `corners` is room for three vectors. */
  setTriangle(triangle: Triangle, corners: usize): void {
    const apexY = scale(triangle.nearLength, triangle.nearY);
    element<Vector>(corners, 0).clear();
    element<Vector>(corners, 1).set(triangle.base, 0, 0);
    element<Vector>(corners, 2).set(scale(triangle.nearLength, triangle.nearX), apexY, 0);
    this.set(triangle.base, apexY, 0);
    this.setPoints(corners, 3, this);
  }

  /** The support point: that of the core which is furthest along a unit vector. */
  findSupport(out: Vector, direction: Vector): void {
    if (this.core === Core.Box) {
      out.set(towards(direction.x, this.x), towards(direction.y, this.y), towards(direction.z, this.z));
    } else if (this.core === Core.Cylinder) {
      radial.set(direction.x, direction.y, 0);
      radial.setDirection(radial);
      out.setAdvanced(ZERO, radial, this.x);
      out.z = towards(direction.z, this.z);
    } else {
      let furthest = i64.MIN_VALUE;
      for (let index = 0; index < this.pointCount; index++) {
        const point = element<Vector>(this.points, index);
        const height = point.along(direction);
        if (height <= furthest) continue;
        furthest = height;
        out.copy(point);
      }
    }
  }
}

/** A point of a pair's Minkowski difference: one of the first core, less one of the second. */
@unmanaged
export class Support extends Vector {
  secondX: i64;
  secondY: i64;
  secondZ: i64;

  @inline static reserve(): Support {
    return changetype<Support>(memory.data(offsetof<Support>(), 8));
  }

  @inline get onSecond(): Vector {
    return Vector.inside(this, offsetof<Support>('secondX'));
  }
}

/** Half a micrometre: the rounding of a support point, and of its height along a direction. */
const LEAST_TOLERANCE: i64 = 8;
/** A rotation and a direction are each good to about 30 bits, so together they keep this many of a length. */
const GOOD_BITS: i64 = 28;

/** Two convex shapes, in the space of the second. It starts with the pose of the first. */
@unmanaged
export class ConvexPair extends Pose {
  first: Convex;
  second: Convex;

  @inline static create(): ConvexPair {
    return changetype<ConvexPair>(memory.data(offsetof<ConvexPair>(), 8));
  }

  @inline get radii(): i64 {
    return this.first.radius + this.second.radius;
  }

  /** Distances that differ by less cannot be told apart. It is 2 µm where both shapes are 100 m across. */
  get tolerance(): i64 {
    return LEAST_TOLERANCE + ((this.first.reach + this.second.reach + this.origin.span()) >> GOOD_BITS);
  }

  /** Finds where the cores come nearest along a normal from the second to the first, and returns the gap there. */
  findSupport(out: Support, normal: Vector): i64 {
    ownDirection.setMultiple(normal, -1);
    this.unrotate(ownDirection, ownDirection);
    this.first.findSupport(out, ownDirection);
    this.toOuter(out, out);
    this.second.findSupport(out.onSecond, normal);
    out.subtract(out.onSecond);
    return out.along(normal);
  }
}
