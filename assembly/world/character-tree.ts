import { Block } from '../base/storage';
import { characters } from '../character/state/character';
import { getCenter } from '../character/state/position';
import { Bounds, Leaf } from '../collision/bounds';
import { Tree } from '../collision/tree';
import { Vector } from '../math/vector';

// Queries and edits of bodies find characters through a tree of their own. It is built on demand, so a step never pays for it.

/** Cells of 1/16 m span the whole world in 32 bits. */
export const CHARACTER_CELL_BITS: i64 = 20;
/** Building the tree costs about as much as this many passes over the characters, so the first queries make those. */
const SCANS_PER_BUILD = 16;

const characterTree = Tree.create();
const leaves = Block.reserve();
const bounds = Bounds.scratch();
const center = Vector.scratch();
const half = Vector.scratch();

/** The queries since a character last moved, came or went. The tree is up to date once this passes the scans. */
let queryCount = 0;
let buildCount: u64 = 0;

/** Differs for each build, and is not zero after the first. */
export function characterTreeVersion(): u64 {
  return buildCount;
}

export function makeRoomForCharacterTree(): void {
  leaves.ensure(<usize>characters.count * offsetof<Leaf>());
  characterTree.makeRoom(characters.count);
}

export function forgetCharacterTree(): void {
  queryCount = 0;
}

function build(): void {
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    getCenter(center, character);
    half.set(0, 0, character.halfHeight);
    character.basis.rotateExtents(half, half);
    bounds.setAround(center, half);
    bounds.grow(character.radius);
    const leaf = leaves.recordAt<Leaf>(index);
    leaf.setBounds(bounds, CHARACTER_CELL_BITS);
    leaf.item = changetype<usize>(character);
  }
  characterTree.build(leaves.start, characters.count);
  buildCount++;
}

/** Counts a query, and returns the tree for it. Null if it should try every character instead. */
export function takeCharacterTree(): Tree | null {
  if (queryCount > SCANS_PER_BUILD) return characterTree;
  if (queryCount++ < SCANS_PER_BUILD) return null;
  build();
  return characterTree;
}
