import { DEBUG } from '../base/debug';
import { clamp, divide, METRE, ONE, ratio, roundProduct, scale, shiftDown } from '../math/fixed';
import { Vector } from '../math/vector';
import { FINE_BITS, MAX_GAIN, SixSpeeds, Speeds } from './speeds';

// A row is one direction in which a constraint acts. Its speed is the dot product of its nine entries with the two
// bodies' speeds. An impulse is a speed too: it is divided by the mass of the lighter body, so that mass enters only as
// each body's share, which is the lighter mass over its own. No number then grows with the range of masses or of sizes.

/** Entries have the fraction bits of a length. A convex solid's stay under about 4. */
export const MAX_ENTRY: i64 = 8 * METRE;
/** A row that is shorter than an eighth is corrected less than it might be. */
const MOST_GAIN: i64 = 64 * METRE;
/** Speeds are limited after a change of impulse of more than this (25 cm/s). Their headroom takes 40 smaller ones. */
export const HARD_BLOW: i64 = METRE >> 2;
/** 2π, with 30 fraction bits. */
const FULL_TURN: i64 = 6746518852;

/** It starts with the direction in the world in which it pushes the first body, and the second the other way. */
@unmanaged
export class Row extends Vector {
  /** For each body, lever × direction over the radii of gyration, in its principal axes. The second is negated. */
  firstArmX: i64;
  firstArmY: i64;
  firstArmZ: i64;
  secondArmX: i64;
  secondArmY: i64;
  secondArmZ: i64;
  /** What its speed has from the velocities that the step began with, and from surfaces that the solver cannot move. */
  drive: i64;
  /** Its error of position, as the speed that covers it in a substep, so that moving rounds nothing. */
  gap: i64;
  /** In one substep. */
  impulse: i64;
  /** Of a contact's point in a step that has bounces: in all the substeps so far. */
  total: i64;
  /** The impulse that changes its speed by one, as a length. */
  gain: i32;
  /** Whether it has had an impulse as the bodies moved, in any substep. */
  hasPushed: bool;
  /** Of a joint's row: where its impulse is kept. */
  slot: u16;

  @inline get direction(): Vector {
    return this;
  }

  @inline get firstArm(): Vector {
    return Vector.inside(this, offsetof<Row>('firstArmX'));
  }

  @inline get secondArm(): Vector {
    return Vector.inside(this, offsetof<Row>('secondArmX'));
  }
}

export const ENTRY_BYTES: usize = offsetof<Row>('drive');

/** A row of a joint or of a character, which has bounds and a softness of its own. */
@unmanaged
export class BoundedRow extends Row {
  /** With a `low` of zero it only pushes, and lets a gap close. */
  low: i64;
  high: i64;
  /** Null if it only governs a speed. */
  softness: Softness | null;
  /** Its entries have been multiplied by two to this power. */
  zoom: i32;
}

/** How a row gives way, as Box2D's soft step has it. The first three are unit values. */
@unmanaged
export class Softness {
  gapShare: i64;
  speedShare: i64;
  leak: i64;
  /** The fastest that it closes a gap. */
  mostBias: i64;
  /** A spring stays soft in the pass that takes the others' bias away. */
  isSpring: bool;

  @inline static reserve(): Softness {
    return changetype<Softness>(memory.data(offsetof<Softness>(), 8));
  }

  /** The frequency and the damping ratio are as lengths, and there are `rate` substeps in a second. */
  set(frequency: i64, damping: i64, mostBias: i64, rate: i64): void {
    const angle = scale((frequency << 6) / rate, FULL_TURN);
    const square = scale(angle, angle);
    const whole = ONE + square + scale(damping << 7, angle);
    this.gapShare = ratio(square, whole);
    this.leak = ratio(ONE, whole);
    this.speedShare = ONE - this.leak;
    this.mostBias = mostBias;
  }
}

/** What the rows of one constraint act on. A body that the solver cannot move has a share of zero, and no speeds. */
@unmanaged
export class Coupling {
  firstShare: i64;
  secondShare: i64;
  /** Of the lighter body. */
  kilograms: i64;
  /** The addresses of their `Speeds`. */
  first: usize;
  second: usize;

  /** A second mass of zero stands for no end of it. */
  setMasses(first: i64, second: i64): void {
    this.kilograms = second ? min(first, second) : first;
    this.firstShare = this.kilograms === first ? ONE : ratio(second, first);
    this.secondShare = second === 0 ? 0 : this.kilograms === second ? ONE : ratio(first, second);
  }
}

/** Times two to a power, which may be negative. */
export function zoomed(value: i64, bits: i64): i64 {
  return bits >= 0 ? value << bits : shiftDown(value, -bits);
}

export function sumOfProducts(entries: Vector, fine: Vector): i64 {
  if (DEBUG) {
    const bound = (entries.span() >> 8) * (max(max(abs(fine.x), abs(fine.y)), abs(fine.z)) >> FINE_BITS);
    assert(bound < (<i64>1) << 53, "A row's speed would overflow");
  }
  return entries.x * (fine.x >> FINE_BITS) + entries.y * (fine.y >> FINE_BITS) + entries.z * (fine.z >> FINE_BITS);
}

/** `offset` chooses which of the records of `Speeds` is read. */
export function speedOf(coupling: Coupling, row: Row, offset: usize): i64 {
  const first = changetype<SixSpeeds>(coupling.first + offset);
  let sum = sumOfProducts(row, first) + sumOfProducts(row.firstArm, first.spin);
  if (coupling.secondShare) {
    const second = changetype<SixSpeeds>(coupling.second + offset);
    sum += sumOfProducts(row.secondArm, second.spin) - sumOfProducts(row, second);
  }
  return ((sum + (METRE >> 1)) >> FINE_BITS) + row.drive;
}

export function addMultiple(fine: Vector, entries: Vector, times: i64): void {
  fine.set(fine.x + entries.x * times, fine.y + entries.y * times, fine.z + entries.z * times);
}

/** A body's part of an impulse. */
export function partOf(impulse: i64, share: i64): i64 {
  return (impulse * share + (ONE >> 1)) >> 30;
}

export function push(coupling: Coupling, row: Row, impulse: i64, offset: usize): void {
  if (impulse === 0) return;
  const first = changetype<SixSpeeds>(coupling.first + offset);
  let part = partOf(impulse, coupling.firstShare);
  addMultiple(first, row, part);
  addMultiple(first.spin, row.firstArm, part);
  if (!coupling.secondShare) return;
  const second = changetype<SixSpeeds>(coupling.second + offset);
  part = partOf(impulse, coupling.secondShare);
  addMultiple(second, row, -part);
  addMultiple(second.spin, row.secondArm, part);
}

export function limitSpeeds(coupling: Coupling): void {
  changetype<Speeds>(coupling.first).limit();
  if (coupling.secondShare) changetype<Speeds>(coupling.second).limit();
}

export function setImpulse(coupling: Coupling, row: Row, impulse: i64): void {
  push(coupling, row, impulse - row.impulse, 0);
  if (abs(impulse - row.impulse) > HARD_BLOW) limitSpeeds(coupling);
  row.impulse = impulse;
}

/** The change of impulse that takes an error of speed away. */
export function correctionFor(row: Row, error: i64): i64 {
  return ((METRE >> 1) - clamp(error, -MAX_GAIN, MAX_GAIN) * <i64>row.gain) >> FINE_BITS;
}

function overlap(a: Vector, b: Vector): i64 {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

/** How much one row's speed changes for a unit impulse on another, as a length. */
export function responseOf(coupling: Coupling, row: Row, other: Row): i64 {
  const linear = overlap(row, other);
  const first = ((linear + overlap(row.firstArm, other.firstArm)) >> FINE_BITS) * coupling.firstShare;
  if (!coupling.secondShare) return first >> 30;
  return (
    (first >> 30) + ((((linear + overlap(row.secondArm, other.secondArm)) >> FINE_BITS) * coupling.secondShare) >> 30)
  );
}

export function gainFor(response: i64): i32 {
  return <i32>divide(METRE * METRE, max(response, (METRE * METRE) / MOST_GAIN));
}

/** With no `softness` it takes no account of a negative gap, which is how the relaxing pass calls it. */
export function solveRow(coupling: Coupling, row: Row, softness: Softness | null, low: i64, high: i64): void {
  let error = speedOf(coupling, row, 0);
  let impulse = row.impulse;
  if (low === 0 && row.gap > 0) {
    error += row.gap;
  } else if (softness) {
    const bias = clamp(scale(row.gap, softness.gapShare), -softness.mostBias, softness.mostBias);
    error = roundProduct(clamp(error, -MAX_GAIN, MAX_GAIN) * softness.speedShare) + bias;
    impulse -= roundProduct(impulse * softness.leak);
  }
  setImpulse(coupling, row, clamp(impulse + correctionFor(row, error), low, high));
}

export function limitArm(arm: Vector): void {
  if (arm.span() <= MAX_ENTRY) return;
  arm.set(
    clamp(arm.x, -MAX_ENTRY, MAX_ENTRY),
    clamp(arm.y, -MAX_ENTRY, MAX_ENTRY),
    clamp(arm.z, -MAX_ENTRY, MAX_ENTRY),
  );
}
