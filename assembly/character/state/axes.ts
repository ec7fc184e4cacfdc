import { Body } from '../../body/body';
import { changeAxes, poseAt } from '../../body/delta';
import { Matrix } from '../../math/matrix';
import { IDENTITY } from '../../math/pose';
import { Vector } from '../../math/vector';
import { Character, CharacterFlag } from './character';

// A character's axes at a moment of the tick. A body that is null stands for the world.

/** Valid until the next call for any character. */
export function axesAt(character: Character, time: i64): Matrix {
  const frame = character.frame;
  return frame ? character.axesIn(poseAt(frame, time)) : IDENTITY;
}

export function toAxesOf(body: Body | null, vector: Vector, character: Character, time: i64): void {
  if (character.has(CharacterFlag.Tilted)) character.tiltAxes.rotate(vector, vector);
  changeAxes(vector, character.frame, body, time);
}

export function fromAxesOf(body: Body | null, vector: Vector, character: Character, time: i64): void {
  changeAxes(vector, body, character.frame, time);
  if (character.has(CharacterFlag.Tilted)) character.tiltAxes.unrotate(vector, vector);
}
