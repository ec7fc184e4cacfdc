import { bitOf, movers } from '../body/bodies';
import { holdBody } from '../body/motion';
import { clearBlame, hasBlamed } from '../character/blame';
import { planCarry } from '../character/carry';
import { characters, Limit } from '../character/character';
import { EventKind, emit } from './events';

/** Each round holds at least one more body, so only a chain of this many holds, each causing the next, gets here. */
const MAX_HOLD_ROUNDS = 64;

/** Holds the blamed bodies, or all, and returns them as a set. */
function holdBodies(isAll: bool): u64 {
  let held: u64 = 0;
  for (let index = 0; index < movers.count; index++) {
    const body = movers.at(index);
    if (!body.isBlamed && !(isAll && body.isMoving)) continue;
    if (!body.isBlamed) emit(EventKind.LimitReached, 0, body.id, Limit.Holds);
    body.isBlamed = false;
    holdBody(body);
    held |= bitOf(body);
  }
  return held;
}

/**
 * Plans every character's carry, holding bodies until nobody is pinched. All characters of a round see the
 * same poses, and the holds come after it, so their order cannot matter. With every body held, the world is
 * as the last tick left it, which was sound.
 */
export function resolveCarries(): void {
  clearBlame();
  for (let index = 0; index < characters.count; index++) planCarry(characters.at(index));
  for (let round = 1; hasBlamed; round++) {
    const held = holdBodies(round >= MAX_HOLD_ROUNDS);
    clearBlame();
    for (let index = 0; index < characters.count; index++) {
      const character = characters.at(index);
      if (character.dependencies & held) planCarry(character);
    }
  }
}
