import { List } from '../../base/storage';
import { Body } from '../../body/body';
import { findBodies } from '../../body/broadphase';
import { Bounds } from '../../collision/bounds';
import { Character } from '../state/character';

/** As `findBodies`, and quicker for a region that is near the character. */
export function findBodiesNear(character: Character, region: Bounds, withStill: bool, mask: u64): List<Body> {
  return findBodies(region, withStill, character.searchHint, mask, character.keptSearches);
}
