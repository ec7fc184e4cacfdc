import { DEBUG } from '../../base/debug';
import { element } from '../../base/storage';
import { Body } from '../../body/body';
import { METRE, ONE, ratio } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { MAX_ROUNDS, NOISE } from '../state/tolerances';

// The plane solver, as in Box2D's `b2SolvePlanes` or Jolt's `SolveConstraints`. It is exact, and does not iterate.

/** A plane asks that a shift go at least `minShift` along its normal. */
@unmanaged
export class Plane extends Vector {
  minShift: i64;
  /** Where on the capsule's axis it acts. */
  height: i64;
  /** For a plane that is no surface: the least velocity along its normal that it leaves, or `NO_CLIP`. */
  minSpeed: i64;
  /** Null for a plane that is no surface. */
  body: Body | null;
  /** Whether it is that of a face, which goes on, and not of an edge. */
  isFace: bool;
  /** Set on a ground move's barriers: whether the wall behind it faces down. */
  isOverhang: bool;
  /** In a ground move, the wall that it was cut from, or else its own index. */
  wallIndex: u16;

  @inline get normal(): Vector {
    return this;
  }

  @inline shortfall(shift: Vector): i64 {
    return this.minShift - shift.along(this);
  }
}

/** For a plane that only shapes one answer, and takes no velocity. */
export const NO_CLIP: i64 = i64.MIN_VALUE;

/** Room for planes that are no surface, beside the one surface of each round. */
export const MAX_EXTRA_PLANES = 16;
export const MAX_PLANES = MAX_ROUNDS + MAX_EXTRA_PLANES;
/** Planes whose normals differ by a smaller sine (0.05 seconds of arc) have no crease that can be trusted. */
const MIN_SINE: i64 = ONE >> 22;
/** Sines carry this many more bits than unit values, because a thin wedge magnifies their rounding. */
const SINE_BITS: i64 = 14;
/** A crease further off than this is no solution. It keeps the arithmetic in range. */
const MAX_SHIFT: i64 = 4_000_000 * METRE;

const onFirst = Vector.scratch();
const across = Vector.scratch();
const crease = Vector.scratch();

function bit(index: i32): u64 {
  if (MAX_PLANES > 64) ERROR('`binding` has a bit for each plane.');
  return (<u64>1) << (<u64>index);
}

/** Finds the shortest shift that satisfies every plane. The planes follow these fields. */
@unmanaged
export class PlaneSet {
  /** After `solve`, a bit for each plane that holds the shift where it is, or that makes it impossible. */
  binding: u64;
  count: i32;
  unused: i32;

  @inline static reserve(): PlaneSet {
    return changetype<PlaneSet>(memory.data(<i32>PLANE_SET_BYTES, 8));
  }

  @inline at(index: i32): Plane {
    if (DEBUG) assert(<u32>index < <u32>min(this.count, MAX_PLANES), 'Past the last plane');
    return element<Plane>(changetype<usize>(this) + offsetof<PlaneSet>(), index);
  }

  @inline isBinding(index: i32): bool {
    return (this.binding & bit(index)) !== 0;
  }

  add(normal: Vector, minShift: i64, body: Body | null, height: i64 = 0): Plane {
    this.count++;
    const plane = this.at(this.count - 1);
    plane.copy(normal);
    plane.minShift = minShift;
    plane.minSpeed = NO_CLIP;
    plane.body = body;
    plane.height = height;
    plane.isFace = false;
    plane.wallIndex = <u16>(this.count - 1);
    return plane;
  }

  /** If a plane fails the best shift for the planes before it, the new best lies on that plane. */
  solve(shift: Vector): bool {
    shift.clear();
    this.binding = 0;
    for (let index = 0; index < this.count; index++) {
      if (this.at(index).shortfall(shift) > NOISE && !this.solveOnPlane(shift, index)) return false;
    }
    return true;
  }

  /**
   * As `solve`, for a shift from the end of `move`. Planes that its start satisfies can only shorten a move, but from a hair
   * inside a thin wedge the nearest free point is far along it. So this fails if the move would end beyond `longest`.
   */
  solveMove(shift: Vector, move: Vector, longest: i64): bool {
    if (!this.solve(shift)) return false;
    across.setSum(move, shift);
    return across.span() <= longest || across.length() <= longest;
  }

  private solveOnPlane(shift: Vector, first: i32): bool {
    const plane = this.at(first);
    onFirst.setAdvanced(ZERO, plane, plane.minShift);
    shift.copy(onFirst);
    this.binding = bit(first);
    for (let index = 0; index < first; index++) {
      if (this.at(index).shortfall(shift) > NOISE && !this.solveOnCrease(shift, first, index)) return false;
    }
    return true;
  }

  private solveOnCrease(shift: Vector, first: i32, second: i32): bool {
    const plane = this.at(first);
    const other = this.at(second);
    const pair = bit(first) | bit(second);
    this.binding = pair;
    crease.set(
      plane.y * other.z - plane.z * other.y,
      plane.z * other.x - plane.x * other.z,
      plane.x * other.y - plane.y * other.x,
    );
    const sine = crease.setDirection(crease) >> (30 - SINE_BITS);
    across.setCross(crease, plane);
    shift.copy(onFirst);
    if (!advanceToPlane(shift, other, across, sine)) return false;

    // Along the crease, the planes that push forwards must leave room for those that push back.
    let pusher = -1;
    let pushSign: i64 = 0;
    for (let index = 0; index < second; index++) {
      const third = this.at(index);
      if (third.shortfall(shift) <= NOISE) continue;
      const rate = third.along(crease);
      const isOpposed = rate * pushSign < 0;
      this.binding = pair | bit(index) | (isOpposed ? bit(pusher) : 0);
      if (isOpposed) return false;
      pusher = index;
      pushSign = rate < 0 ? -1 : 1;
      across.setMultiple(crease, pushSign);
      if (!advanceToPlane(shift, third, across, abs(rate) << SINE_BITS)) return false;
    }
    for (let index = 0; index < pusher; index++) {
      if (this.at(index).shortfall(shift) <= 2 * NOISE) continue;
      this.binding |= bit(index);
      return false;
    }
    return true;
  }
}

export const PLANE_SET_BYTES: usize = offsetof<PlaneSet>() + <usize>MAX_PLANES * offsetof<Plane>();

/** Moves `shift` onto a plane, along a direction that meets it with the given sine. */
function advanceToPlane(shift: Vector, plane: Plane, direction: Vector, sine: i64): bool {
  if (sine < MIN_SINE << SINE_BITS) return false;
  const distance = ratio(plane.shortfall(shift) << SINE_BITS, sine);
  if (abs(distance) > MAX_SHIFT) return false;
  shift.advance(direction, distance);
  return true;
}
