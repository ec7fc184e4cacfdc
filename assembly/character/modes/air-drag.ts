import { assertStage, Stage } from '../../base/debug';
import { tickRate } from '../../body/clock';
import { divide, METRE, ONE, roundProduct } from '../../math/fixed';
import { Character } from '../state/character';

/** The series for e^-x is exact to the last bit with this many terms, while x is at most a sixteenth. */
const TERMS: i64 = 5;

/** e^(-rate / tickRate): the share that a tick leaves. A second then leaves the same at every tick rate. */
function decayPerTick(rate: i64): i64 {
  const exponent = divide(rate * (ONE / METRE), tickRate);
  let halvings: i64 = 0;
  while (exponent >> halvings > ONE >> 4) halvings++;
  let share = ONE;
  for (let term = TERMS; term > 0; term--) share = ONE - divide(roundProduct((exponent >> halvings) * share), term);
  for (; halvings > 0; halvings--) share = roundProduct(share * share);
  return share;
}

/** It comes before the carry, in which the inherited velocity moves the character. */
export function applyAirDrag(character: Character): void {
  assertStage(Stage.Settle);
  if (character.rare.airDrag === 0 || character.isGrounded || character.isHeldAloft || character.isOnHead) return;
  const share = decayPerTick(character.rare.airDrag);
  character.inherited.setScaled(character.inherited, share);
  character.knock.setScaled(character.knock, share);
}
