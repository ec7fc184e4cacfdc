import { refreshTrees } from '../body/broadphase';
import { applyAirDrag } from '../character/modes/air-drag';
import { prepareAirJump } from '../character/modes/air-jump';
import { updateEnclosure } from '../character/modes/enclosure';
import { shareGivenVelocity } from '../character/modes/knockback';
import { needsSettling, settle } from '../character/modes/placement';
import { CharacterFlag, characters } from '../character/state/character';
import { keepVelocityInPlane } from '../character/state/locked-axis';
import { world } from '../world/state';

const SETTLES_EVERY_TICK: CharacterFlag = CharacterFlag.Enclosed | CharacterFlag.HasRareState;

/** False only when no character needs settling. It saves a pass over them, and is not state. */
let maySettle = false;

export function expectSettling(): void {
  maySettle = true;
}

export function settleCharacters(): void {
  if (!maySettle) return;
  const isForAll = world.haveBodiesChanged && !world.localEdits;
  refreshTrees();
  maySettle = false;
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    if (character.has(CharacterFlag.VelocityGiven)) shareGivenVelocity(character);
    if (character.has(CharacterFlag.Enclosed)) updateEnclosure(character);
    if (isForAll || needsSettling(character)) settle(character);
    if (character.has(CharacterFlag.HasRareState)) {
      if (character.isInPlane) keepVelocityInPlane(character);
      applyAirDrag(character);
      prepareAirJump(character);
    }
    maySettle = maySettle || needsSettling(character) || character.has(SETTLES_EVERY_TICK);
  }
  world.haveBodiesChanged = 0;
  world.localEdits = 0;
}
