import { refreshTrees } from '../body/broadphase';
import { updateEnclosure } from '../character/modes/enclosure';
import { shareGivenVelocity } from '../character/modes/knockback';
import { needsSettling, settle } from '../character/modes/placement';
import { CharacterFlag, characters } from '../character/state/character';
import { world } from '../world/state';

/** False only when no character needs settling. It saves a pass over them, and is not state. */
let maySettle = false;

export function expectSettling(): void {
  maySettle = true;
}

export function settleCharacters(): void {
  if (!maySettle && !world.haveBodiesChanged) return;
  refreshTrees();
  maySettle = false;
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    if (character.has(CharacterFlag.VelocityGiven)) shareGivenVelocity(character);
    if (character.has(CharacterFlag.Enclosed)) updateEnclosure(character);
    if (world.haveBodiesChanged || needsSettling(character)) settle(character);
    maySettle = maySettle || needsSettling(character) || character.has(CharacterFlag.Enclosed);
  }
  world.haveBodiesChanged = 0;
}
