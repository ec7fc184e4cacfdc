import { Body } from '../../body/body';
import { pointVelocity } from '../../body/delta';
import { METRE } from '../../math/fixed';
import { UP, Vector } from '../../math/vector';
import { Character, CharacterFlag } from './character';

/** No part of a character's velocity exceeds this, whatever flung it. It keeps the arithmetic in range. */
export const MAX_FLING: i64 = 1_000_000 * METRE;

const point = Vector.scratch();
const ofFrame = Vector.scratch();

/** Where the lower cap, `offset` from the character's position, touches a surface. The inputs are in its axes. */
export function touchPoint(out: Vector, character: Character, offset: Vector, normal: Vector): void {
  out.setAdvanced(offset, normal, -character.radius);
  character.basis.rotate(out, out);
  out.add(character.position);
}

/** The velocity of a touched surface relative to the character's frame, in the character's axes. */
export function surfaceVelocity(out: Vector, character: Character, body: Body, offset: Vector, normal: Vector): void {
  const frame = character.frame;
  out.clear();
  if (body === frame) return;
  touchPoint(point, character, offset, normal);
  pointVelocity(out, body, point);
  if (!frame) return;
  pointVelocity(ofFrame, frame, point);
  out.subtract(ofFrame);
  character.basis.unrotate(out, out);
}

/** The direction against gravity, in the character's axes. Valid as `basis` is. */
export function skyward(character: Character): Vector {
  return character.frame && !character.has(CharacterFlag.LocalGravity) ? character.basis.rowZ : UP;
}

/** Whether gravity presses the character against a surface. Only then can it be ground. */
export function isPressedOn(character: Character, normal: Vector): bool {
  return character.gravity > 0 && (character.frame ? normal.along(skyward(character)) : normal.z) > 0;
}
