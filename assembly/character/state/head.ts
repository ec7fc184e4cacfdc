import { scale } from '../../math/fixed';
import { cosine, sine } from '../../math/trigonometry';
import { Vector } from '../../math/vector';
import { Character } from './character';

// One who stands on a head is a rider, and the one below is its bearer. The rider keeps its place on the head, and
// borrows the ground that the whole tower stands on, so that the platforms carry and crush it as they do anyone.

export function turnAboutUp(place: Vector, turn: u32): void {
  const cos = cosine(turn);
  const sin = sine(turn);
  place.set(scale(place.x, cos) - scale(place.y, sin), scale(place.x, sin) + scale(place.y, cos), place.z);
}

/** From the centre of its bearer's upper cap to that of its own lower cap, in its axes. */
export function getHeadPlace(out: Vector, character: Character): void {
  out.copy(character.rare.headPlace);
  turnAboutUp(out, character.rare.headTurn);
}

export function setHeadPlace(character: Character, place: Vector): void {
  character.rare.headPlace.copy(place);
  character.rare.headTurn = 0;
}

export function getHeadNormal(out: Vector, character: Character): void {
  getHeadPlace(out, character);
  out.setDirection(out);
}

/** It takes nothing with it. */
export function leaveHead(character: Character): void {
  const rare = character.rare;
  rare.bearerId = 0;
  rare.headTurn = 0;
  rare.headPlace.clear();
  rare.bearerVelocity.clear();
  character.noteRareChange();
}
