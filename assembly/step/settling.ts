import { refreshTrees } from '../body/broadphase';
import { needsSettling, settle } from '../character/modes/placement';
import { characters } from '../character/state/character';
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
    if (world.haveBodiesChanged || needsSettling(character)) settle(character);
    maySettle = maySettle || needsSettling(character);
  }
  world.haveBodiesChanged = 0;
}
