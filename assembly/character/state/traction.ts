import { hasContactRules } from '../../body/bodies';
import { METRE, ONE, scale } from '../../math/fixed';
import { UNLIMITED } from '../../math/limits';
import { Character } from './character';

/** What a `traction` below 1 scales in place of a rate that is instant: 40 m/s², which reaches a walk in a tenth of a second. */
const FULL_GRIP: i64 = 40 * METRE;

/** A grounded character's `acceleration` or `knockbackFriction`, on the ground that it has. */
export function withTraction(character: Character, rate: i64): i64 {
  return hasContactRules ? scaleByGround(character, rate) : rate;
}

function scaleByGround(character: Character, rate: i64): i64 {
  const ground = character.ground;
  const traction = ground && character.isGrounded && !character.isOnHead ? ground.policies.traction : ONE;
  if (rate !== UNLIMITED) return scale(rate, traction);
  return traction < ONE ? scale(FULL_GRIP, traction) : UNLIMITED;
}
