import { DEBUG } from '../base/debug';
import { element } from '../base/storage';
import { Vector } from '../math/vector';

export const MAX_MANIFOLD_POINTS: i32 = 4;
export const MAX_MANIFOLDS: i32 = 8;

/** It starts with a point on the second shape. That on the first is `gap` further along the manifold's normal. */
@unmanaged
export class ManifoldPoint extends Vector {
  /** Negative where the shapes overlap. */
  gap: i64;
  /** The same while the same features touch. Those of one manifold differ. */
  id: u32;
  /** The narrow phase's own: first the edge that leaves this point, and then the manifold that it is for. */
  tag: u32;

  @inline get position(): Vector {
    return this;
  }
}

/** Where two shapes touch along one normal, which points from the second to the first. Its points follow it. */
@unmanaged
export class Manifold extends Vector {
  /** The same while the same pieces lead the contact. It is 0 for two convex shapes. */
  key: u32;
  /** At least one. */
  count: i32;

  @inline get normal(): Vector {
    return this;
  }

  @inline pointAt(index: i32): ManifoldPoint {
    return element<ManifoldPoint>(changetype<usize>(this) + offsetof<Manifold>(), index);
  }
}

/** Points on their way into a manifold. They follow it. */
@unmanaged
export class PointList {
  count: i32;
  capacity: i32;

  @inline at(index: i32): ManifoldPoint {
    if (DEBUG) assert(index < this.capacity, 'Too many contact points');
    return element<ManifoldPoint>(changetype<usize>(this) + offsetof<PointList>(), index);
  }

  add(position: Vector, id: u32): ManifoldPoint {
    const point = this.at(this.count++);
    point.copy(position);
    point.id = id;
    point.tag = id;
    return point;
  }
}

/** Makes a list of the static memory at `address`, which has room for `capacity` points and one more. */
export function pointListAt(address: usize, capacity: i32): PointList {
  const list = changetype<PointList>(address);
  list.capacity = capacity;
  return list;
}

export const MANIFOLD_BYTES: usize = offsetof<Manifold>() + <usize>MAX_MANIFOLD_POINTS * offsetof<ManifoldPoint>();

/** The manifolds of one pair of shapes, which follow it in order of key. No two have the same key. */
@unmanaged
export class Manifolds {
  count: i32;
  unused: i32;

  @inline static reserve(): Manifolds {
    return changetype<Manifolds>(memory.data(offsetof<Manifolds>() + MAX_MANIFOLDS * <i32>MANIFOLD_BYTES, 8));
  }

  @inline at(index: i32): Manifold {
    if (DEBUG) assert(index < MAX_MANIFOLDS, 'Too many manifolds');
    return changetype<Manifold>(changetype<usize>(this) + offsetof<Manifolds>() + <usize>index * MANIFOLD_BYTES);
  }
}
