import { tickRate } from '../../body/clock';
import { Vector } from '../../math/vector';
import { Character, CharacterFlag } from './character';
import { MAX_CHARACTER_SPEED, NOISE } from './tolerances';

// A push moves a character and leaves it no velocity. The last tick's pushes are kept only so that `get_velocity` is true.

const velocity = Vector.scratch();

/** `offset` is how far it was pushed, in its axes. */
export function notePush(character: Character, offset: Vector): void {
  if (offset.span() <= NOISE) return;
  velocity.setMultiple(offset, tickRate);
  character.extras.push.add(velocity);
  character.extras.push.limitLength(MAX_CHARACTER_SPEED);
  character.mark(CharacterFlag.Pushed, true);
}

export function forgetPush(character: Character): void {
  character.extras.push.clear();
  character.mark(CharacterFlag.Pushed, false);
}

/** For one whose ground is about to change. A push is relative to that, and may only have undone its carry. */
export function leavePushBehind(character: Character): void {
  const ground = character.ground;
  if (ground && ground.isTransport) forgetPush(character);
}
