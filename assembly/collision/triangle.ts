import { areNarrow, clamp, dot, dotFlat, dotWide, ONE, roundProduct, scale } from '../math/fixed';
import { Matrix } from '../math/matrix';
import { Vector } from '../math/vector';
import { ExactCross } from '../math/wide';
import { Excess } from './excess';

/** A point this near (0.2 µm) to an edge is over the face, so that rounding leaves no crack along a seam. */
const SEAM: i64 = 3;

const toSecond = Vector.scratch();
const toThird = Vector.scratch();
const direction = Vector.scratch();
const normal = Vector.scratch();
const cross = ExactCross.reserve();

/**
 * A triangle baked into a space of its own, where no query multiplies two lengths. There it lies in
 * z = 0, with its longest edge from the origin to (base, 0) and its third corner, the apex, at y > 0.
 */
@unmanaged
export class Triangle {
  /** The middle of the base. Measuring from here halves the rounding on a long triangle. */
  middleX: i64;
  middleY: i64;
  middleZ: i64;
  base: i64;
  /** The edges that rise to the apex: from the origin, and from the far end of the base. */
  nearLength: i64;
  farLength: i64;
  nearX: i32;
  nearY: i32;
  farX: i32;
  farY: i32;
  alongX: i32;
  alongY: i32;
  alongZ: i32;
  acrossX: i32;
  acrossY: i32;
  acrossZ: i32;
  normalX: i32;
  normalY: i32;
  normalZ: i32;
  unused: i32;
  /** In a mesh, the middle and the planes of its prism, as `prism.ts` keeps them. */
  coarseXY: i32;
  coarseZ: i32;
  planesXY: u64;
  morePlanesXY: u64;
  planesZ: u64;
  morePlanesZ: u64;

  @inline get prism(): usize {
    return changetype<usize>(this) + offsetof<Triangle>('planesXY');
  }

  @inline get middle(): Vector {
    return changetype<Vector>(this);
  }

  /** False if the triangle has no area. Counter-clockwise corners face the normal. */
  bake(a: Vector, b: Vector, c: Vector): bool {
    const ab = distanceBetween(a, b);
    const bc = distanceBetween(b, c);
    const ca = distanceBetween(c, a);
    if (ab >= bc && ab >= ca) return this.bakeOnBase(a, b, c);
    return bc >= ca ? this.bakeOnBase(b, c, a) : this.bakeOnBase(c, a, b);
  }

  private bakeOnBase(first: Vector, second: Vector, apex: Vector): bool {
    toSecond.setDifference(second, first);
    toThird.setDifference(apex, first);
    cross.set(toSecond, toThird);
    if (!cross.toDirection(normal)) return false;
    this.middle.set((first.x + second.x) / 2, (first.y + second.y) / 2, (first.z + second.z) / 2);
    this.base = direction.setDirection(toSecond);
    toThird.setDifference(apex, this.middle);
    const apexX = toThird.along(direction) + (this.base >> 1);
    storeUnit(changetype<usize>(this) + offsetof<Triangle>('alongX'), direction);
    storeUnit(changetype<usize>(this) + offsetof<Triangle>('normalX'), normal);
    direction.setCross(normal, direction);
    storeUnit(changetype<usize>(this) + offsetof<Triangle>('acrossX'), direction);
    const apexY = toThird.along(direction);
    direction.set(apexX, apexY, 0);
    this.nearLength = direction.setDirection(direction);
    this.nearX = <i32>direction.x;
    this.nearY = <i32>direction.y;
    direction.set(apexX - this.base, apexY, 0);
    this.farLength = direction.setDirection(direction);
    this.farX = <i32>direction.x;
    this.farY = <i32>direction.y;
    return apexY > 0;
  }

  @inline heightOf(point: Vector): i64 {
    const x = point.x - this.middleX;
    return dot(x, point.y - this.middleY, point.z - this.middleZ, this.normalX, this.normalY, this.normalZ);
  }

  /** The cosine between its normal and a direction. */
  @inline tiltOf(unit: Vector): i64 {
    return roundProduct(unit.x * this.normalX + unit.y * this.normalY + unit.z * this.normalZ);
  }

  /** A direction, or an offset from the middle, in the triangle's space. */
  @inline toOwnSpace(out: Vector, x: i64, y: i64, z: i64): void {
    if (areNarrow(x, y, z)) {
      out.x = roundProduct(x * this.alongX + y * this.alongY + z * this.alongZ);
      out.y = roundProduct(x * this.acrossX + y * this.acrossY + z * this.acrossZ);
      out.z = roundProduct(x * this.normalX + y * this.normalY + z * this.normalZ);
    } else {
      out.x = dotWide(x, y, z, this.alongX, this.alongY, this.alongZ);
      out.y = dotWide(x, y, z, this.acrossX, this.acrossY, this.acrossZ);
      out.z = dotWide(x, y, z, this.normalX, this.normalY, this.normalZ);
    }
  }

  pointToOwnSpace(out: Vector, point: Vector): void {
    this.toOwnSpace(out, point.x - this.middleX, point.y - this.middleY, point.z - this.middleZ);
    out.x += this.base >> 1;
  }

  @inline directionToOwnSpace(out: Vector, unit: Vector): void {
    // A capsule is mostly upright in the space of what it walks on.
    if (unit.isUp()) out.set(this.alongZ, this.acrossZ, this.normalZ);
    else this.tiltToOwnSpace(out, unit);
  }

  private tiltToOwnSpace(out: Vector, unit: Vector): void {
    this.toOwnSpace(out, unit.x, unit.y, unit.z);
  }

  fromOwnSpace(vector: Vector): void {
    const x = vector.x;
    const y = vector.y;
    const z = vector.z;
    if (areNarrow(x, y, z)) {
      vector.x = roundProduct(x * this.alongX + y * this.acrossX + z * this.normalX);
      vector.y = roundProduct(x * this.alongY + y * this.acrossY + z * this.normalY);
      vector.z = roundProduct(x * this.alongZ + y * this.acrossZ + z * this.normalZ);
    } else {
      vector.x = dotWide(x, y, z, this.alongX, this.acrossX, this.normalX);
      vector.y = dotWide(x, y, z, this.alongY, this.acrossY, this.normalY);
      vector.z = dotWide(x, y, z, this.alongZ, this.acrossZ, this.normalZ);
    }
  }

  pointFromOwnSpace(point: Vector): void {
    point.x -= this.base >> 1;
    this.fromOwnSpace(point);
    point.add(this.middle);
  }

  /** Corner 0, 1 or 2, in the shape's space. It is within rounding of the one that was given. */
  getCorner(out: Vector, index: i32): void {
    out.set(index === 1 ? this.base : 0, 0, 0);
    if (index === 2) out.set(scale(this.nearLength, this.nearX), scale(this.nearLength, this.nearY), 0);
    this.pointFromOwnSpace(out);
  }

  /** The rotation into the triangle's space. */
  getAxes(out: Matrix): void {
    out.rowX.set(this.alongX, this.alongY, this.alongZ);
    out.rowY.set(this.acrossX, this.acrossY, this.acrossZ);
    out.rowZ.set(this.normalX, this.normalY, this.normalZ);
  }

  /** Fills `excess` for a point and an axis in the triangle's space. */
  measurePoint(excess: Excess, point: Vector, axis: Vector): void {
    const x = point.x;
    const y = point.y;
    const farX = x - this.base;
    excess.z = point.z;
    if (y < -SEAM) {
      excess.x = x - clamp(x, 0, this.base);
      excess.y = y;
      excess.isCorner = excess.x !== 0;
      excess.slope = excess.isCorner ? ONE : ONE - roundProduct(axis.x * axis.x);
      excess.isFace = false;
      return;
    }
    // The tests on x keep rounding from stretching a needle beyond its tip.
    const isPastNear = x < -SEAM || dotFlat(x, y, -this.nearY, this.nearX) > SEAM;
    const isPastFar = farX > SEAM || dotFlat(farX, y, this.farY, -this.farX) > SEAM;
    excess.isFace = !isPastNear && !isPastFar;
    if (excess.isFace) {
      excess.x = 0;
      excess.y = 0;
      excess.slope = roundProduct(axis.z * axis.z);
    } else if (
      isPastNear
        ? dotFlat(x, y, this.nearX, this.nearY) < this.nearLength
        : dotFlat(farX, y, this.farX, this.farY) >= this.farLength
    ) {
      measureEdge(excess, x, y, this.nearX, this.nearY, this.nearLength, axis);
    } else {
      measureEdge(excess, farX, y, this.farX, this.farY, this.farLength, axis);
    }
  }
}

/** For an edge that starts at the origin. */
function measureEdge(excess: Excess, x: i64, y: i64, unitX: i64, unitY: i64, length: i64, axis: Vector): void {
  const along = dotFlat(x, y, unitX, unitY);
  const nearest = clamp(along, 0, length);
  excess.x = x - scale(nearest, unitX);
  excess.y = y - scale(nearest, unitY);
  excess.isCorner = nearest !== along;
  const parallel = excess.isCorner ? 0 : roundProduct(axis.x * unitX + axis.y * unitY);
  excess.slope = ONE - roundProduct(parallel * parallel);
}

function storeUnit(address: usize, unit: Vector): void {
  store<i32>(address, <i32>unit.x);
  store<i32>(address, <i32>unit.y, 4);
  store<i32>(address, <i32>unit.z, 8);
}

function distanceBetween(a: Vector, b: Vector): i64 {
  direction.setDifference(a, b);
  return direction.length();
}
