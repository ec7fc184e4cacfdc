import { perTick, setPerTick } from '../../body/clock';
import { ONE } from '../../math/fixed';
import { UNLIMITED } from '../../math/limits';
import { Vector, ZERO } from '../../math/vector';
import { MoveIntent } from '../move/move-intent';
import { Character } from '../state/character';

// What the modes with no gravity share.

const change = Vector.scratch();

/** The velocity that its move and a rise ask for together, which is no faster than `speed`. */
export function getFreeWish(out: Vector, character: Character, speed: i64, rise: i64): void {
  out.set(character.moveX, character.moveY, rise);
  out.limitLength(ONE);
  out.setAdvanced(ZERO, out, speed);
}

/** Takes its own velocity towards `wish`, as fast as an acceleration allows. */
export function steerFreely(character: Character, wish: Vector, acceleration: i64): void {
  change.setDifference(wish, character.steering);
  change.subtract(character.fall);
  if (acceleration !== UNLIMITED) change.limitLength(perTick(acceleration));
  change.add(character.steering);
  change.add(character.fall);
  character.setOwnVelocity(change);
}

/** A move by its own velocity alone, for one with no ground. */
export function proposeFreeMove(intent: MoveIntent, character: Character, staysAloft: bool): void {
  intent.fall.copy(character.fall);
  intent.displacement.setSum(character.steering, character.fall);
  setPerTick(intent.displacement, intent.displacement);
  intent.snapDistance = character.snapDistance;
  intent.mayStep = true;
  intent.staysAloft = staysAloft;
}
