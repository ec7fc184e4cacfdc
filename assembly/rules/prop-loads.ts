import { Body } from '../body/body';
import { findBodies } from '../body/broadphase';
import { getWishVelocity } from '../character/modes/steering';
import { Character, CharacterFlag, characters } from '../character/state/character';
import { gravityUp } from '../character/state/gravity';
import { Mode } from '../character/state/mode';
import { Bounds } from '../collision/bounds';
import { Manifold, Manifolds } from '../collision/manifold';
import { findManifolds, MAX_MARGIN } from '../collision/narrow-phase';
import { Shape, ShapeKind, ShapeSource } from '../collision/shape';
import { divideByRadii } from '../dynamics/inertia';
import { sortById } from '../dynamics/pairs';
import { activePropOf, Prop, propOf } from '../dynamics/prop';
import { BoundedRow, gainFor, limitArm, responseOf, speedOf } from '../dynamics/row';
import { sleeperOf } from '../dynamics/sleepers';
import { MAX_GAIN, SPEEDS_BYTES, Speeds } from '../dynamics/speeds';
import { CONTACT_MARGIN, Constraint, ConstraintKind, MAX_TOUCHES, poseOf, Step } from '../dynamics/step';
import { clamp, METRE, ONE, ratio, scale } from '../math/fixed';
import { MAX_SPEED, UNLIMITED } from '../math/limits';
import { Pose } from '../math/pose';
import { Vector, ZERO } from '../math/vector';

// What characters do to props. A rider is a mass that is free to fall, so it weighs nothing on a crate that falls too. A
// capsule is a row that pushes with at most its strength, and takes a blow with its mass. It is never an endless mass,
// except to what lies on its head, which its ground bears. What props do to characters is carry, as for any mover.

/**
 * A rider counts for at most so many times a prop's mass: once for each millimetre of its least extent, within these
 * bounds. More would press a pebble through the floor.
 */
const LEAST_MASS_RATIO: i64 = 10;
const MOST_MASS_RATIO: i64 = 100;
/** Props are kept this far (2 mm) from a capsule, so that a soft contact's sag does not count as a pinch. */
const SKIN: i64 = METRE >> 9;
/** The Z of a normal from which on a prop lies on a head, and the sideways part below which it is underfoot. */
const OVERHEAD: i64 = (7 * ONE) / 10;
const UNDERFOOT: i64 = ONE / 10;
/** Pushed by its top edge, a low crate would tumble. So the push comes down towards its centre, by up to this. */
const MOST_STOOP: i64 = METRE >> 1;

const manifolds = Manifolds.reserve();
const capsule = changetype<Shape>(memory.data(offsetof<Shape>(), 8));
const capsuleSource = changetype<ShapeSource>(memory.data(offsetof<ShapeSource>(), 8));
/** The capsule where the step begins, and a prop's shape in its space. */
const place = Pose.reserve();
const relative = Pose.reserve();
const region = Bounds.scratch();
/** In the world: the velocity that carries it, what it has besides apart from its steering, and what it wishes to add. */
const carried = Vector.scratch();
const own = Vector.scratch();
const wish = Vector.scratch();
const up = Vector.scratch();
const direction = Vector.scratch();
const point = Vector.scratch();
const scratch = Vector.scratch();

function keepCompany(step: Step, prop: Prop, character: Character): void {
  if (step.from > 0) return;
  const anchor = character.anchor;
  const mixed = (anchor.x * 31 + anchor.y) * 31 + anchor.z + character.rare.mass + character.gravity + character.id;
  prop.nextCompany += <u32>((<u64>mixed * 0x9e37_79b9_7f4a_7c15) >> 32);
}

function setArm(arm: Vector, prop: Prop, sign: i64): void {
  arm.setDifference(prop.axes.origin, point);
  arm.setMultiple(arm, sign);
  arm.limitLength(prop.reach + 4 * MOST_STOOP);
  arm.setCross(direction, arm);
  prop.axes.unrotate(arm, arm);
  divideByRadii(arm, arm, prop);
  limitArm(arm);
}

/** One row that pushes a prop along `direction` at `point`, and the other body the other way. */
function addLoad(step: Step, kind: ConstraintKind, prop: Prop, other: Body | null): Constraint {
  const constraint = step.newConstraint(kind, prop, other, offsetof<BoundedRow>());
  const row = constraint.boundedRowAt(0);
  const otherProp = constraint.otherProp;
  step.constraints.push(constraint);
  constraint.count = 1;
  constraint.normal.copy(direction);
  constraint.point.copy(point);
  memory.fill(changetype<usize>(row), 0, offsetof<BoundedRow>());
  row.setAdvanced(ZERO, direction, METRE);
  row.high = MAX_GAIN;
  setArm(row.firstArm, prop, 1);
  if (otherProp) setArm(row.secondArm, otherProp, -1);
  return constraint;
}

/** A force, as the impulse of a row in one substep. */
function impulseOf(step: Step, constraint: Constraint, force: i64): i64 {
  return min(ratio(force, constraint.kilograms * step.substepRate) >> 6, MAX_GAIN);
}

function addWeight(step: Step, prop: Prop, character: Character): void {
  const massRatio = clamp((1000 * prop.leastExtent) / METRE, LEAST_MASS_RATIO, MOST_MASS_RATIO);
  const kilograms = min(character.rare.mass, massRatio * prop.stepKilograms);
  const gravity = min(character.gravity, MAX_GAIN);
  scratch.copy(gravityUp(character));
  character.basis.rotate(direction, scratch);
  direction.setMultiple(direction, -1);
  point.setAdvanced(character.anchor, character.groundNormal, -character.radius);
  prop.pose.toOuter(point, point);
  const constraint = addLoad(step, ConstraintKind.Rider, prop, null);
  const row = constraint.boundedRowAt(0);
  const speeds = changetype<Speeds>(step.take(SPEEDS_BYTES));
  speeds.begin(ZERO);
  speeds.acceleration.linear.setAdvanced(ZERO, direction, gravity);
  constraint.second = changetype<usize>(speeds);
  constraint.setMasses(prop.stepKilograms, kilograms);
  // The rider begins the step at the speed of the point that it stands on.
  row.drive = -speedOf(constraint, row, 0);
  row.gain = gainFor(responseOf(constraint, row, row));
  row.impulse = impulseOf(step, constraint, scale(kilograms << 6, gravity));
}

/** Sets `direction` and `point` in the world, and returns the gap. `direction` is zero if it only stands on the prop. */
function aimAt(manifold: Manifold, character: Character): i64 {
  let nearest = manifold.pointAt(0);
  for (let index = 1; index < manifold.count; index++)
    if (manifold.pointAt(index).gap < nearest.gap) nearest = manifold.pointAt(index);
  place.toOuter(point, nearest.position);
  direction.copy(manifold.normal);
  if (character.isGrounded && direction.z < 0) {
    direction.z = 0;
    if (direction.setDirection(direction) < UNDERFOOT) direction.clear();
  }
  place.rotate(direction, direction);
  return nearest.gap;
}

function addPush(step: Step, prop: Prop, character: Character, gap: i64, isOverhead: bool): void {
  if (!isOverhead) {
    scratch.setDifference(point, prop.axes.origin);
    point.advance(up, -clamp(scratch.along(up), 0, MOST_STOOP));
  }
  const constraint = addLoad(step, ConstraintKind.Capsule, prop, character.carrier);
  const row = constraint.boundedRowAt(0);
  const otherProp = constraint.otherProp;
  scratch.setDifference(prop.stepVelocity, otherProp ? otherProp.stepVelocity : carried);
  row.drive = scratch.along(direction);
  row.gain = gainFor(responseOf(constraint, row, row));
  row.softness = step.fixedSoftness;
  row.gap = (gap - SKIN) * step.substepRate;
  constraint.strength = MAX_GAIN;
  if (isOverhead) return;
  const advance = own.along(direction) + wish.along(direction);
  place.rotate(scratch, character.extras.push);
  const closing = own.along(direction) + scratch.along(direction) - speedOf(constraint, row, 0);
  row.drive -= advance;
  row.gap -= scale(advance, step.from) * step.substeps * step.count;
  if (character.rare.strength !== UNLIMITED) constraint.strength = impulseOf(step, constraint, character.rare.strength);
  // The impulse of a collision with a free mass, after which the two go on together.
  const yielding = ratio(constraint.kilograms, character.rare.mass) >> 6;
  const blow = ratio(clamp(closing, 0, MAX_GAIN), responseOf(constraint, row, row) + yielding) >> 6;
  row.high = min(constraint.strength + blow, MAX_GAIN);
  prop.isBusy = prop.isBusy || wish.along(direction) > 0;
}

/** Returns how many rows it has added, which is at most `room`. */
function touch(step: Step, prop: Prop, character: Character, room: i32): i32 {
  const body = prop.body;
  if (prop.isActive) scratch.copy(prop.stepVelocity);
  else scratch.setMultiple(body.travel, step.rate / step.count);
  scratch.subtract(carried);
  const passing = (scratch.span() + own.span() + wish.span()) / step.rate;
  relative.setRelative(place, poseOf(body, step.from));
  const margin = CONTACT_MARGIN + passing + (prop.isActive ? prop.swing : 0);
  findManifolds(manifolds, body.shape, capsule, relative, min(margin, MAX_MARGIN));
  let count = 0;
  for (let index = 0; index < manifolds.count && count < room; index++) {
    const manifold = manifolds.at(index);
    const gap = aimAt(manifold, character);
    if (gap < CONTACT_MARGIN >> 1) keepCompany(step, prop, character);
    if (direction.isZero()) continue;
    if (prop.isActive) {
      const ground = sleeperOf(character.carrier);
      if (ground) step.stir(ground);
      addPush(step, prop, character, gap, character.isGrounded && manifold.normal.z > OVERHEAD);
      count++;
      continue;
    }
    scratch.setMultiple(body.travel, -step.rate / step.count);
    const closing = scratch.along(direction) + carried.along(direction) + own.along(direction) + wish.along(direction);
    if (closing / step.rate > max<i64>(gap, SKIN >> 4)) step.stir(prop);
  }
  return count;
}

function placeCapsule(step: Step, character: Character): void {
  const carrier = character.carrier;
  const carrierProp = activePropOf(carrier);
  place.copy(character.basis);
  up.set(place.xz, place.yz, place.zz);
  poseOf(carrier, step.to).toOuter(carried, character.anchor);
  poseOf(carrier, step.from).toOuter(place.origin, character.anchor);
  carried.subtract(place.origin);
  carried.setMultiple(carried, step.rate);
  if (carrierProp) carried.copy(carrierProp.stepVelocity);
  carried.limitLength(4 * MAX_SPEED);
  place.origin.advance(up, character.halfHeight);
  own.setSum(character.fall, character.inherited);
  own.limitLength(MAX_SPEED);
  place.rotate(own, own);
  getWishVelocity(wish, character);
  place.rotate(wish, wish);
  capsuleSource.kind = ShapeKind.Capsule;
  capsuleSource.size.set(character.radius, 0, character.halfHeight);
  capsule.setPrimitive(capsuleSource);
  region.setOuter(place, capsule);
  region.grow(CONTACT_MARGIN + (carried.span() + own.span() + wish.span()) / (step.rate / step.count));
}

/** Whether a character's row is likely to push in this step. What lies on its head takes none of its strength. */
function takesStrength(step: Step, constraint: Constraint): bool {
  const row = constraint.boundedRowAt(0);
  return constraint.strength < MAX_GAIN && row.gap + speedOf(constraint, row, 0) * step.substeps < 0;
}

/** Among a character's last rows. */
function shareStrength(step: Step, count: i32): void {
  const first = step.constraints.count - count;
  let sharers: i64 = 0;
  for (let index = first; index < first + count; index++)
    sharers += <i64>takesStrength(step, step.constraints.at(index));
  for (let index = first; sharers > 1 && index < first + count; index++) {
    const constraint = step.constraints.at(index);
    if (constraint.strength === MAX_GAIN) continue;
    const spared = constraint.strength - constraint.strength / sharers;
    constraint.strength -= spared;
    constraint.boundedRowAt(0).high -= spared;
  }
}

export function addCharacterRows(step: Step): void {
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    if (character.has(CharacterFlag.Dead | CharacterFlag.Embedded)) continue;
    const bearer = propOf(character.carrier);
    if (bearer && (character.isGrounded || (character.mount && character.mode !== Mode.Swim))) {
      keepCompany(step, bearer, character);
      if (bearer.isActive) addWeight(step, bearer, character);
    }
    placeCapsule(step, character);
    const found = sortById(findBodies(region, false, null, character.mask));
    let room = MAX_TOUCHES;
    for (let at = 0; at < found.count; at++) {
      const prop = propOf(found.at(at));
      if (prop && prop !== bearer && prop.holds === 0 && (character.layers & prop.mask) !== 0)
        room -= touch(step, prop, character, room);
    }
    shareStrength(step, MAX_TOUCHES - room);
  }
}
