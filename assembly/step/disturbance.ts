import { List } from '../base/storage';
import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { Character, CharacterFlag, characters } from '../character/state/character';
import { MAX_THREATS } from '../character/state/extras';
import { PLACEMENT_SNAP } from '../character/state/tolerances';
import { Bounds, Leaf } from '../collision/bounds';
import {
  CHARACTER_CELL_BITS,
  characterTreeVersion,
  makeRoomForCharacterTree,
  takeCharacterTree,
} from '../world/character-tree';
import { EditKind, world } from '../world/state';
import { expectSettling } from './settling';

// A body that comes, goes, jumps or changes makes the characters settle that are near it, before or after.

/** With no more characters than this, looking at each is as quick as searching for some. */
const FEW_CHARACTERS = 32;

const bystanders = List.create<Character>();
const familyBounds = Bounds.scratch();
const region = Bounds.scratch();
const cells = Leaf.scratch();

/** The tree of characters for which the ties are marked, and the longest reach in it. */
let surveyedTree: u64 = 0;
let longestReach: i64 = 0;

/** From the centre of its lower cap: as far as its capsule, or the footing under a step that it is perched on. */
function reachOf(character: Character): i64 {
  return 2 * (character.radius + character.standingHalfHeight) + character.stepHeight + PLACEMENT_SNAP;
}

function markTie(body: Body | null): void {
  if (body) body.tiedInTree = surveyedTree;
}

function surveyCharacters(): void {
  surveyedTree = characterTreeVersion();
  longestReach = 0;
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    longestReach = max(longestReach, reachOf(character));
    markTie(character.ground);
    markTie(character.frame);
    markTie(character.mount);
    markTie(character.searchHint);
    for (let threat = 0; threat < MAX_THREATS && character.has(CharacterFlag.Threatened); threat++)
      markTie(bodies.find(character.extras.threatAt(threat).bodyId));
  }
}

function boundFamily(family: List<Body>): void {
  familyBounds.copy(family.at(0).bounds);
  for (let index = 1; index < family.count; index++) familyBounds.merge(family.at(index).bounds);
}

/** At least the characters that are near these bodies or refer to one, in no set order. Valid until the next call. */
export function findBystanders(family: List<Body>): List<Character> {
  if (characters.count <= FEW_CHARACTERS) return characters;
  makeRoomForCharacterTree();
  const tree = takeCharacterTree();
  if (!tree) return characters;
  if (surveyedTree !== characterTreeVersion()) surveyCharacters();
  for (let index = 0; index < family.count; index++)
    if (family.at(index).tiedInTree === surveyedTree) return characters;
  boundFamily(family);
  familyBounds.grow(longestReach);
  cells.setBounds(familyBounds, CHARACTER_CELL_BITS);
  bystanders.makeRoom(characters.count);
  bystanders.count = 0;
  tree.search(cells, bystanders, i32.MAX_VALUE);
  return bystanders;
}

/** One that was placed settles anyway, and must not show whether that came before the edit or after. */
function disturb(character: Character): void {
  if (!character.has(CharacterFlag.Placed)) character.flags |= CharacterFlag.Reshaped;
}

function isAffected(character: Character, family: List<Body>): bool {
  region.setPoint(character.position);
  region.grow(reachOf(character));
  const isNear = region.overlaps(familyBounds);
  for (let index = 0; index < family.count; index++) {
    const body = family.at(index);
    if (body === character.ground || body === character.frame || body === character.mount) return true;
    if (isNear && region.overlaps(body.bounds)) return true;
  }
  return false;
}

/** Makes those settle who are near these bodies as they are now, or are carried by one. */
export function disturbNear(family: List<Body>): void {
  if (!world.localEdits) return;
  const found = findBystanders(family);
  boundFamily(family);
  for (let index = 0; index < found.count; index++) {
    const character = found.at(index);
    if (!character.has(CharacterFlag.Placed | CharacterFlag.Reshaped) && isAffected(character, family))
      disturb(character);
  }
}

/**
 * Call once for each command that may call `disturbNear`, before it does. Between a teleport and a new shape, or a
 * teleport and an edit of a child, a body may be in a place that the other order never gives it. So after both
 * everyone settles, and the order cannot matter.
 */
export function noteEdit(body: Body, kind: EditKind): void {
  if (!world.haveBodiesChanged) world.localEdits = EditKind.Plain;
  world.haveBodiesChanged = 1;
  expectSettling();
  const earlier = world.localEdits;
  if (!earlier) return;
  const kinds = body.parent ? kind | EditKind.Relative : kind;
  world.localEdits |= kinds;
  if (!isClash(earlier, kinds) && !isClash(kinds, earlier)) return;
  world.localEdits = 0;
  for (let index = 0; index < characters.count; index++) disturb(characters.at(index));
}

function isClash(first: i32, second: i32): bool {
  return (first & EditKind.Teleport) !== 0 && (second & EditKind.Relative) !== 0;
}
