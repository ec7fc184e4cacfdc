import { perTick, setPerTick } from '../../body/clock';
import { Vector } from '../../math/vector';
import { MoveIntent } from '../move/move-intent';
import { Character } from '../state/character';
import { gravityUp } from '../state/gravity';
import { MAX_CHARACTER_SPEED } from '../state/tolerances';

// The mode of a character with no ground: it steers, and gravity pulls it.

/** The speed that this tick's gravity adds against `sky`. */
function gravityGain(character: Character, sky: Vector): i64 {
  // It stops speeding up at the limit, and its own fall is slowed to it. An inherited fall is left alone.
  const ownRoom = character.maxFallSpeed + character.fall.along(sky);
  const inheritedRise = character.inherited.along(sky);
  const room = inheritedRise > 0 ? ownRoom + inheritedRise : min(ownRoom, max<i64>(ownRoom + inheritedRise, 0));
  return min(perTick(character.gravity), room);
}

/** Its inherited velocity is no part of this: that has moved it already, with the platforms. */
export function proposeFall(intent: MoveIntent, character: Character): void {
  const sky = gravityUp(character);
  intent.fall.setAdvanced(character.fall, sky, -gravityGain(character, sky));
  intent.fall.limitLength(MAX_CHARACTER_SPEED);
  intent.displacement.setSum(character.steering, intent.fall);
  setPerTick(intent.displacement, intent.displacement);
  intent.snapDistance = character.snapDistance;
  intent.mayStep = true;
  intent.staysAloft = false;
}
