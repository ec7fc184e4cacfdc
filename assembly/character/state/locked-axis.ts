import { poseAt } from '../../body/delta';
import { clamp, METRE, ONE, ratio } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { toAxesOf } from './axes';
import { Character, CharacterFlag, Stance } from './character';
import { LockAxis } from './rare';
import { NOISE, TOUCH } from './tolerances';

// The plane of a `lockAxis`. Its place along the axis is state, and the character is brought back to that, so no error
// accumulates. The axis is the same in the character's axes as in its frame's, since an up field turns it only about that.

/** No carry goes this far (100 km) in a tick. It keeps the arithmetic in range. */
const LONGEST_WAY_BACK: i64 = 100_000 * METRE;

const X_AXIS = changetype<Vector>(memory.data<i64>([ONE, 0, 0]));
const Y_AXIS = changetype<Vector>(memory.data<i64>([0, ONE, 0]));
const point = Vector.scratch();
const way = Vector.scratch();
const end = Vector.scratch();

export function lockedAxisOf(character: Character): Vector {
  return character.rare.lockAxis === LockAxis.X ? X_AXIS : Y_AXIS;
}

export function lockedPart(vector: Vector, character: Character): i64 {
  return character.rare.lockAxis === LockAxis.X ? vector.x : vector.y;
}

/** With zero, it takes a direction into the plane. */
export function setLockedPart(vector: Vector, character: Character, value: i64): void {
  if (character.rare.lockAxis === LockAxis.X) vector.x = value;
  else vector.y = value;
}

export function keepVelocityInPlane(character: Character): void {
  setLockedPart(character.steering, character, 0);
  setLockedPart(character.fall, character, 0);
  setLockedPart(character.inherited, character, 0);
  setLockedPart(character.knock, character, 0);
  setLockedPart(character.extras.push, character, 0);
}

/** Where a point of its carrier's space lies along the axis, at a moment of the tick. */
function coordinateAt(character: Character, anchor: Vector, time: i64): i64 {
  const carrier = character.carrier;
  const frame = character.frame;
  point.copy(anchor);
  if (carrier && carrier !== frame) poseAt(carrier, time).toOuter(point, point);
  if (frame && carrier !== frame) poseAt(frame, time).toInner(point, point);
  return lockedPart(point, character);
}

/** Sets `out` to the level way from an anchor to the plane, in its axes. False if the rounding of its carrier's pose is all there is to it. */
function findWayBack(out: Vector, character: Character, anchor: Vector, time: i64): bool {
  const distance = character.rare.lockedCoordinate - coordinateAt(character, anchor, time);
  out.setAdvanced(ZERO, lockedAxisOf(character), clamp(distance, -LONGEST_WAY_BACK, LONGEST_WAY_BACK));
  return abs(distance) > (character.carrier === character.frame ? 0 : NOISE);
}

/** Moves an anchor onto the plane as it is at a moment of the tick. True if it was off it. */
export function returnToPlane(anchor: Vector, character: Character, time: i64): bool {
  if (!findWayBack(way, character, anchor, time)) return false;
  toAxesOf(character.carrier, way, character, time);
  anchor.add(way);
  return true;
}

/** Adds to a tick's drift the slip, along ground with this normal, that undoes what the carry does across the plane. */
export function slipBackToPlane(drift: Vector, character: Character, groundNormal: Vector): void {
  end.setSum(character.anchor, drift);
  if (!findWayBack(way, character, end, ONE)) return;
  const isOnFace = character.stance === Stance.Ground && !character.has(CharacterFlag.OnEdge);
  if (isOnFace && groundNormal.z >= character.walkableZ) way.z = ratio(-way.along(groundNormal), groundNormal.z);
  toAxesOf(character.carrier, way, character, ONE);
  drift.add(way);
}

/** Puts the plane, if it has one, through where the character is. */
export function layPlane(character: Character): void {
  const rare = character.rare;
  rare.lockedCoordinate = rare.lockAxis === LockAxis.None ? 0 : coordinateAt(character, character.anchor, ONE);
  character.noteRareChange();
  if (character.isInPlane) keepVelocityInPlane(character);
}

/** For one that a body has taken along outside a step. The plane stays, to the bit, if it has not been taken off it. */
export function takePlaneAlong(character: Character): void {
  if (!character.isInPlane) return;
  if (abs(character.rare.lockedCoordinate - coordinateAt(character, character.anchor, ONE)) > TOUCH)
    layPlane(character);
}

/** Takes the rounding of its carrier's pose out of a point of the world that is on its axis. */
export function snapToPlane(position: Vector, character: Character): void {
  if (character.isInPlane && !character.frame) setLockedPart(position, character, character.rare.lockedCoordinate);
}
