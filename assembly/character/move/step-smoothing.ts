import { tickRate } from '../../body/clock';
import { clamp, METRE } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { Character, CharacterFlag } from '../state/character';
import { TOUCH } from '../state/tolerances';
import { Support } from './support';

// A step lifts a capsule within a tick or two, which would jolt a camera. That height is drawn late.

/** A move that leaves the planes at both of its ends by this much (5 cm) has crossed a step whole. */
const LEDGE: i64 = METRE / 20;
/** The lag shrinks by a factor of e in about the inverse of this, in seconds. */
const CATCH_UP_RATE: i64 = 11;

/** For a move over the ground from `firstNormal` to `support`. Slopes are drawn as they are. */
export function addStepLag(character: Character, move: Vector, firstNormal: Vector, support: Support): void {
  const isStep =
    character.has(CharacterFlag.OnEdge) ||
    support.isOnEdge ||
    support.z < character.walkableZ ||
    min(abs(move.along(firstNormal)), abs(move.along(support))) > LEDGE;
  if (isStep) character.stepLag += move.z;
}

export function fadeStepLag(character: Character): void {
  const lag = (character.stepLag * tickRate) / (tickRate + CATCH_UP_RATE);
  const most = max(character.stepHeight, character.snapDistance);
  character.stepLag = abs(lag) < TOUCH ? 0 : clamp(lag, -most, most);
}
