import { element } from '../base/storage';
import { ONE, ratio, scale, shiftDown } from '../math/fixed';
import { Matrix } from '../math/matrix';
import { IDENTITY } from '../math/pose';
import { Quaternion } from '../math/quaternion';
import { squareRoot } from '../math/roots';
import { Vector, ZERO } from '../math/vector';
import { Placement, placePiece } from './pieces';
import { Shape, ShapeKind } from './shape';
import { Triangle } from './triangle';

// Each solid is replaced by a few point masses that have its volume, its centre and its second moments. The work is
// done at a scale that makes the shape's reach about half a unit value, so its size costs no bits.

const REACH_BITS: i64 = 29;
/** Three scaled lengths make a volume, less this many bits. The largest compound then still adds up. */
const VOLUME_DROP: i64 = 4;
const PI: i64 = 3373259426;
const ROOT_OF_THREE_QUARTERS: i64 = 929887697;
const ROOT_OF_THREE_FIFTHS: i64 = 831716840;
const ROOT_OF_A_FIFTH: i64 = 480191942;
/** Jacobi's method doubles its good bits with each three turns. */
const JACOBI_TURNS = 18;
/** A product of inertia this many bits below the moments is rounding, and turns no axis. */
const NEGLIGIBLE_BITS: i64 = 22;

/** What follows from a prop's shape at an even density. It starts with the centre of mass, in the shape's space. */
@unmanaged
export class MassProperties extends Vector {
  /** From the principal axes to the shape's. Exactly no turn for a primitive. */
  axesX: i64;
  axesY: i64;
  axesZ: i64;
  axesW: i64;
  /** The radii of gyration about the principal axes. Never zero. */
  radiusX: i64;
  radiusY: i64;
  radiusZ: i64;
  /** Half the thickness of its thinnest piece, or a little less for a hull. */
  leastExtent: i64;
  /** No point is further than this from the centre of mass. */
  greatestExtent: i64;
  /** Cubic metres with 36 fraction bits. Where children overlap, each counts. It saturates at 2^61. */
  volume: i64;

  @inline static reserve(): MassProperties {
    return changetype<MassProperties>(memory.data(offsetof<MassProperties>(), 8));
  }

  @inline get center(): Vector {
    return this;
  }

  @inline get axes(): Quaternion {
    return Quaternion.inside(this, offsetof<MassProperties>('axesX'));
  }

  @inline get radii(): Vector {
    return Vector.inside(this, offsetof<MassProperties>('radiusX'));
  }
}

const pose = Placement.create();
const mean = Vector.scratch();
/** The covariance of the points so far. */
const spread = Matrix.scratch();
const turned = Matrix.scratch();
const turn = Quaternion.scratch();
const point = Vector.scratch();
const middle = Vector.scratch();
const centroid = Vector.scratch();
const corners = memory.data(4 * offsetof<Vector>(), 8);

/** Lengths are scaled up by this many bits, which is at least -4. */
let zoom: i64 = 0;
let volume: i64 = 0;

function shifted(value: i64, bits: i64): i64 {
  return bits >= 0 ? value << bits : shiftDown(value, -bits);
}

function partOf(vector: Vector, index: i32): i64 {
  return load<i64>(changetype<usize>(vector) + <usize>index * 8);
}

function rowOf(matrix: Matrix, index: i32): Vector {
  return element<Vector>(changetype<usize>(matrix), index);
}

function zoomed(out: Vector, source: Vector, bits: i64): void {
  out.set(shifted(source.x, bits), shifted(source.y, bits), shifted(source.z, bits));
}

/** Takes in `point`, which is scaled and in the piece's space, by Welford's update. */
function addPoint(weight: i64): void {
  volume += weight;
  const share = ratio(weight, volume);
  pose.toOuter(point, point);
  point.subtract(mean);
  mean.set(mean.x + scale(point.x, share), mean.y + scale(point.y, share), mean.z + scale(point.z, share));
  for (let index = 0; index < 9; index++) {
    const at = changetype<usize>(spread) + <usize>index * 8;
    const product = partOf(point, index / 3) * partOf(point, index % 3);
    store<i64>(at, scale(load<i64>(at) + scale(product, share), ONE - share));
  }
}

/** Six points, a pair on each axis. For a box they are the middles of its faces. */
function addArms(x: i64, y: i64, z: i64, weight: i64): void {
  for (let index = 0; index < 6; index++) {
    point.set(index < 2 ? x : 0, index >> 1 === 1 ? y : 0, index > 3 ? z : 0);
    if (index & 1) point.setMultiple(point, -1);
    addPoint(weight / 6);
  }
}

function volumeOf(x: i64, y: i64, z: i64): i64 {
  return scale((x * y) >> VOLUME_DROP, z);
}

function addPrimitive(out: MassProperties, shape: Shape): void {
  const isBox = shape.kind === ShapeKind.Box;
  out.leastExtent = min(out.leastExtent, min(min(shape.highX, shape.highY), shape.highZ));
  zoomed(middle, shape.size, zoom);
  const radius = middle.x;
  const half = middle.z;
  if (isBox) {
    addArms(radius, middle.y, half, 8 * volumeOf(radius, middle.y, half));
    return;
  }
  const rim = scale(radius, ROOT_OF_THREE_QUARTERS);
  addArms(rim, rim, half, 2 * scale(volumeOf(radius, radius, half), PI));
  if (!shape.isSmooth) return;
  // The two caps together.
  const arm = scale(radius, ROOT_OF_THREE_FIFTHS);
  const along = squareRoot(arm * arm + ((9 * half * radius) >> 2) + 3 * half * half);
  addArms(arm, arm, along, (4 * scale(volumeOf(radius, radius, radius), PI)) / 3);
}

/** As a tetrahedron from the mean of its corners to each triangle. */
function addHull(out: MassProperties, shape: Shape): void {
  middle.clear();
  for (let index = 0; index < shape.cornerCount; index++) middle.add(element<Vector>(shape.corners, index));
  middle.set(middle.x / shape.cornerCount, middle.y / shape.cornerCount, middle.z / shape.cornerCount);
  for (let index = 0; index < shape.itemCount; index++) {
    const triangle = element<Triangle>(shape.items, index);
    const depth = max<i64>(-triangle.heightOf(middle), 0);
    const apexY = scale(triangle.nearLength, triangle.nearY);
    out.leastExtent = min(out.leastExtent, depth);
    centroid.clear();
    for (let at = 0; at < 4; at++) {
      const corner = element<Vector>(corners, at);
      if (at < 3) triangle.getCorner(corner, at);
      zoomed(corner, at < 3 ? corner : middle, zoom);
      centroid.add(corner);
    }
    zoomed(centroid, centroid, -2);
    const weight = volumeOf(shifted(triangle.base, zoom), shifted(apexY, zoom), shifted(depth, zoom)) / 24;
    for (let at = 0; at < 4; at++) {
      point.setBetween(centroid, element<Vector>(corners, at), ROOT_OF_A_FIFTH);
      addPoint(weight);
    }
  }
}

/** The distance of a piece's furthest point from `from`, which is in its space. */
function furthestFrom(from: Vector, shape: Shape): i64 {
  if (shape.kind === ShapeKind.Hull) {
    let furthest: i64 = 0;
    for (let index = 0; index < shape.cornerCount; index++) {
      point.setDifference(element<Vector>(shape.corners, index), from);
      furthest = max(furthest, point.length());
    }
    return furthest;
  }
  point.set(abs(from.x), abs(from.y), 0);
  if (shape.kind === ShapeKind.Cylinder) point.set(point.length(), 0, 0);
  point.z = abs(from.z);
  point.add(shape.size);
  if (!shape.isSmooth) return point.length();
  point.x -= shape.sizeX;
  return point.length() + shape.sizeX;
}

/** The covariance between two of the axes that are the rows of `turned`. */
function spreadAlong(first: i32, second: i32): i64 {
  const axis = rowOf(turned, first);
  point.set(spread.rowX.along(axis), spread.rowY.along(axis), spread.rowZ.along(axis));
  return point.along(rowOf(turned, second));
}

function findAxes(out: MassProperties): void {
  out.axes.setIdentity();
  for (let round = 0; round < JACOBI_TURNS; round++) {
    turn.setInverse(out.axes);
    turned.setRotation(turn);
    const about = round % 3;
    const first = spreadAlong((about + 1) % 3, (about + 1) % 3);
    const second = spreadAlong((about + 2) % 3, (about + 2) % 3);
    const mixed = spreadAlong((about + 1) % 3, (about + 2) % 3);
    store<i64>(
      changetype<usize>(out.radii) + <usize>about * 8,
      max<i64>(shifted(squareRoot(first + second), -zoom), 1),
    );
    if (abs(mixed) <= (first + second) >> NEGLIGIBLE_BITS) continue;
    // This direction is at twice the angle to turn by, and a quaternion holds half of that angle.
    point.set(abs(first - second), first < second ? -2 * mixed : 2 * mixed, 0);
    for (let halving = 0; halving < 3; halving++) {
      if (halving > 0) point.x += ONE;
      point.setDirection(point);
    }
    turn.set(0, 0, 0, point.x);
    store<i64>(changetype<usize>(turn) + <usize>about * 8, point.y);
    out.axes.setProduct(out.axes, turn);
    out.axes.normalize();
  }
}

/** For a shape that has no `propShapeFault`. It takes microseconds, and more for a large hull, so keep the result. */
export function measureMass(out: MassProperties, shape: Shape): void {
  let reach = shape.reach;
  for (let index = 0; index < shape.pieceCount; index++) {
    reach = max(reach, placePiece(pose, shape, IDENTITY, index).reach + pose.origin.span());
  }
  zoom = clz(reach) - (64 - REACH_BITS);
  volume = 0;
  mean.clear();
  for (let index = 0; index < 3; index++) rowOf(spread, index).clear();
  out.leastExtent = reach;
  for (let index = 0; index < shape.pieceCount; index++) {
    const piece = placePiece(pose, shape, IDENTITY, index);
    zoomed(pose.origin, pose.origin, zoom);
    if (piece.kind === ShapeKind.Hull) addHull(out, piece);
    else addPrimitive(out, piece);
  }
  zoomed(out.center, shape.kind < ShapeKind.Hull ? ZERO : mean, -zoom);
  const bits = VOLUME_DROP - 6 - 3 * zoom;
  out.volume = bits >= clz(volume) - 2 ? (<i64>1) << 61 : shifted(volume, max<i64>(bits, -62));
  findAxes(out);
  out.greatestExtent = 0;
  for (let index = 0; index < shape.pieceCount; index++) {
    const piece = placePiece(pose, shape, IDENTITY, index);
    pose.toInner(middle, out.center);
    out.greatestExtent = max(out.greatestExtent, furthestFrom(middle, piece));
  }
}

/** Kilograms, from kilograms a cubic metre below 2^40. Both have the fraction bits of a length. It saturates at 2^52. */
export function massOf(properties: MassProperties, density: i64): i64 {
  const volume = properties.volume;
  if (clz(volume) + clz(density) < 40) return (<i64>1) << 52;
  return shiftDown(scale(volume, density & (ONE - 1)) + volume * (density >> 30), 6);
}
