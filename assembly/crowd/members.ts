import { WORLD_CELL_BITS } from '../body/broadphase';
import { perTick } from '../body/clock';
import { Character, characters } from '../character/state/character';
import { MAX_FENCES } from '../character/move/constraints';
import { Bounds, Leaf } from '../collision/bounds';
import { Tree } from '../collision/tree';
import { Block, element, List } from '../base/storage';
import { UP, Vector } from '../math/vector';
import { Member } from './member';

// The living characters that collide with others, and a tree to find each one's neighbours in.

/** Refitting keeps the tree right, but characters wander apart within a second. */
const TICKS_PER_BUILD = 32;

const members = Block.reserve();
export let memberCount = 0;
/** What `findOthers` found, in no set order. */
export const others = List.create<Member>();

const tree = Tree.create();
const leaves = Block.reserve();
const cells = Leaf.scratch();
const point = Vector.scratch();
const capsule = Bounds.scratch();

let isListed = false;
let ticksUntilBuild = 0;

export function memberAt(index: i32): Member {
  return element<Member>(members.start, index);
}

/** Call when a character comes, goes, dies, revives or is configured. */
export function forgetCrowd(): void {
  isListed = false;
}

export function makeRoomForCrowd(count: i32): void {
  members.ensure(<usize>count * offsetof<Member>());
  leaves.ensure(<usize>count * offsetof<Leaf>());
  tree.makeRoom(count);
  others.makeRoom(min(count, MAX_FENCES));
}

/** Brings the members up to date. One character alone is no crowd. */
export function listCrowd(): void {
  if (isListed) return;
  isListed = true;
  ticksUntilBuild = 0;
  memberCount = 0;
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    character.isInCrowd = character.collideWithCharacters !== 0 && character.isAlive;
    if (character.isInCrowd) memberAt(memberCount++).character = character;
  }
  if (memberCount !== 1) return;
  memberAt(0).character.isInCrowd = false;
  memberCount = 0;
}

/** No plain move of this tick goes further. */
function reachOf(character: Character): i64 {
  let speed = character.steering.span();
  if (character.moveX | character.moveY) speed = max(speed, max(character.walkSpeed, character.crouchSpeed));
  speed += character.fall.span() + perTick(character.gravity);
  if (character.pressLeft > 0) speed += character.jumpSpeed;
  if (character.isGrounded) speed += character.inherited.span();
  return perTick(speed);
}

function stretchAlong(bounds: Bounds, start: Vector, up: Vector, low: i64, high: i64): void {
  point.setAdvanced(start, up, low);
  bounds.include(point);
  point.setAdvanced(start, up, high);
  bounds.include(point);
}

/** Takes in where the character is now, and where its own move may take it: slopes and steps add height. */
export function freeze(member: Member): void {
  const character = member.character;
  const reach = reachOf(character);
  const climb = reach + max(character.stepHeight, character.snapDistance);
  member.start.copy(character.position);
  if (character.frame) character.basis.rotate(member.up, UP);
  else member.up.copy(UP);
  member.length = 2 * character.halfHeight;
  member.radius = character.radius;
  member.setPoint(member.start);
  stretchAlong(member, member.start, member.up, -climb, 2 * character.standingHalfHeight + climb);
  stretchAlong(member, character.former, member.up, 0, member.length);
  member.grow(character.radius + reach);
}

export function hasLeftBox(member: Member): bool {
  const position = member.character.position;
  capsule.setPoint(position);
  point.setAdvanced(position, member.up, member.length);
  capsule.include(point);
  capsule.grow(member.radius);
  return !member.contains(capsule);
}

/** After its box has changed. Call `refitCrowd` before the next search. */
export function moveLeaf(member: Member): void {
  cells.setBounds(member, WORLD_CELL_BITS);
  member.lane.set(cells);
}

export function refitCrowd(): void {
  tree.refit();
}

function build(): void {
  for (let index = 0; index < memberCount; index++) {
    const leaf = element<Leaf>(leaves.start, index);
    leaf.setBounds(memberAt(index), WORLD_CELL_BITS);
    leaf.item = changetype<usize>(memberAt(index));
  }
  tree.build(leaves.start, memberCount);
  for (let index = 0; index < tree.laneCount; index++) {
    const lane = tree.lane(index);
    if (lane.item) changetype<Member>(lane.item).lane = lane;
  }
}

/** Call once the platforms have moved. */
export function surveyCrowd(): void {
  const isBuilding = ticksUntilBuild === 0;
  ticksUntilBuild = isBuilding ? TICKS_PER_BUILD : ticksUntilBuild - 1;
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    member.id = member.character.id;
    member.isAlone = true;
    member.isSwamped = false;
    member.isSuspect = false;
    member.overlapId = 0;
    member.overlapDepth = 0;
    freeze(member);
    if (!isBuilding) moveLeaf(member);
  }
  if (isBuilding) build();
  else tree.refit();
}

/** Fills `others` with those that may block a member. With too many, it is swamped and finds none. */
export function findOthers(member: Member): void {
  const character = member.character;
  cells.setBounds(member, WORLD_CELL_BITS);
  others.count = 0;
  if (!tree.search(cells, others, MAX_FENCES)) member.isSwamped = true;
  const count = member.isSwamped ? 0 : others.count;
  others.count = 0;
  for (let index = 0; index < count; index++) {
    const other = others.at(index);
    if (other === member || !(character.mask & other.character.layers) || !(other.character.mask & character.layers))
      continue;
    others.push(other);
  }
}
