import { TAKES_SHORT_CUTS } from '../../base/debug';
import { ONE } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { toAxesOf } from './axes';
import { Character, CharacterFlag } from './character';
import { snapToPlane } from './locked-axis';

// A character's position is stored as its anchor: the centre of its lower cap, in the space of what carries it. So
// a rider that stands still is never written to, and cannot drift.

const offset = Vector.scratch();

/** Derives the world position from the anchor. */
export function locate(character: Character): void {
  const carrier = character.carrier;
  if (carrier) carrier.pose.toOuter(character.position, character.anchor);
  else character.position.copy(character.anchor);
}

/** The centre of the capsule, in the world. */
export function getCenter(out: Vector, character: Character): void {
  out.set(0, 0, character.halfHeight);
  character.basis.rotate(out, out);
  out.add(character.position);
  snapToPlane(out, character);
}

/** Derives the anchor from the world position. This rounds, so it is for hand-overs only. */
export function reanchor(character: Character): void {
  const carrier = character.expectedCarrier;
  character.carrier = carrier;
  if (carrier) carrier.pose.toInner(character.anchor, character.position);
  else character.anchor.copy(character.position);
  locate(character);
}

export function forgetBerth(character: Character): void {
  if (character.has(CharacterFlag.LeftBerth)) character.extras.berth.clear();
  character.mark(CharacterFlag.LeftBerth, false);
}

/** Moves the character by an offset in its own axes. */
export function displace(character: Character, by: Vector): void {
  if (by.isZero()) return;
  const carrier = character.carrier;
  // A level's mesh is seldom turned.
  if (TAKES_SHORT_CUTS && !character.frame && carrier && carrier.rotation.vector.isZero()) {
    character.anchor.add(by);
    character.position.setSum(character.anchor, carrier.pose.origin);
    return;
  }
  offset.copy(by);
  toAxesOf(carrier, offset, character, ONE);
  character.anchor.add(offset);
  locate(character);
}
