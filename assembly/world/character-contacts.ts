import { List } from '../base/storage';
import { Character, characters } from '../character/state/character';
import { PLACEMENT_SNAP } from '../character/state/tolerances';
import { Bounds, Leaf } from '../collision/bounds';
import { blockEachOther, joinsCrowd } from '../crowd/members';
import { findPointOn, gapFrom } from '../crowd/posed-pair';
import { Vector } from '../math/vector';
import { CHARACTER_CELL_BITS, makeRoomForCharacterTree, takeCharacterTree } from './character-tree';

// The other characters that one touches, for `get_contacts`. Nothing here changes state.

const touched = List.create<Character>();
const region = Bounds.scratch();
const cells = Leaf.scratch();
const apart = Vector.scratch();

function findNearby(character: Character): List<Character> {
  makeRoomForCharacterTree();
  const tree = takeCharacterTree();
  if (!tree) return characters;
  region.setPoint(character.position);
  region.grow(character.radius + 2 * character.halfHeight + PLACEMENT_SNAP);
  cells.setBounds(region, CHARACTER_CELL_BITS);
  tree.search(cells, touched, i32.MAX_VALUE);
  return touched;
}

/** In no set order. Valid until the next call. */
export function findTouched(character: Character): List<Character> {
  touched.makeRoom(characters.count);
  touched.count = 0;
  if (!joinsCrowd(character)) return touched;
  const nearby = findNearby(character);
  let count = 0;
  for (let index = 0; index < nearby.count; index++) {
    const other = nearby.at(index);
    if (joinsCrowd(other) && blockEachOther(character, other) && gapFrom(apart, character, other) <= PLACEMENT_SNAP)
      touched.put(count++, other);
  }
  touched.count = count;
  return touched;
}

/** Sets `out` to the point on the other, or else the normal, and returns the gap. */
export function readTouch(out: Vector, character: Character, other: Character, isPoint: bool): i64 {
  const gap = gapFrom(out, character, other);
  if (isPoint) findPointOn(out, character, other);
  return gap;
}
