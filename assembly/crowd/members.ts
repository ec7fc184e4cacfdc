import { assertStage, DEBUG, Stage } from '../base/debug';
import { Block, List } from '../base/storage';
import { WORLD_CELL_BITS } from '../body/broadphase';
import { perTick } from '../body/clock';
import { MAX_CONSTRAINTS } from '../character/move/constraints';
import { Character, characters } from '../character/state/character';
import { Bounds, Leaf } from '../collision/bounds';
import { Tree } from '../collision/tree';
import { UP, Vector } from '../math/vector';
import { Member } from './member';

// The living characters that collide with others, and a tree to find each one's neighbours in.

/** Refitting keeps the tree right, but characters wander apart within a second. */
const TICKS_PER_BUILD = 32;

const members = Block.reserve();
export let memberCount = 0;
const others = List.create<Member>();

const tree = Tree.create();
const leaves = Block.reserve();
const cells = Leaf.scratch();
const point = Vector.scratch();
const capsule = Bounds.scratch();

let isListed = false;
let ticksUntilBuild = 0;
/** Only assertions read this. */
let needsRefit = false;

export function memberAt(index: i32): Member {
  if (DEBUG) assert(<u32>index < <u32>memberCount, 'Past the last member');
  return members.recordAt<Member>(index);
}

/** For when a character has come, gone, died, revived or been configured. */
export function forgetCrowd(): void {
  isListed = false;
}

export function makeRoomForCrowd(count: i32): void {
  members.ensure(<usize>count * offsetof<Member>());
  leaves.ensure(<usize>count * offsetof<Leaf>());
  tree.makeRoom(count);
  others.makeRoom(min(count, MAX_CONSTRAINTS));
}

function joinsCrowd(character: Character): bool {
  return character.collideWithCharacters !== 0 && character.isAlive;
}

/** Brings the members up to date. One character alone is no crowd. */
export function listCrowd(): void {
  if (!isListed) relist();
  if (DEBUG) assert(isListRight(), 'The crowd has changed, and `forgetCrowd` was not called');
}

function isListRight(): bool {
  let count = 0;
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    if (!joinsCrowd(character)) continue;
    if (count < memberCount && memberAt(count).character !== character) return false;
    count++;
  }
  return memberCount === (count === 1 ? 0 : count);
}

function relist(): void {
  isListed = true;
  ticksUntilBuild = 0;
  memberCount = 0;
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    character.isInCrowd = joinsCrowd(character);
    if (character.isInCrowd) members.recordAt<Member>(memberCount++).character = character;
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
export function boundMember(member: Member): void {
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

/** Puts its box in the tree, which then needs `refitCrowd`. */
export function moveLeaf(member: Member): void {
  if (DEBUG) needsRefit = true;
  cells.setBounds(member, WORLD_CELL_BITS);
  member.lane.set(cells);
}

export function refitCrowd(): void {
  if (DEBUG) needsRefit = false;
  tree.refit();
}

function build(): void {
  for (let index = 0; index < memberCount; index++) {
    const leaf = leaves.recordAt<Leaf>(index);
    leaf.setBounds(memberAt(index), WORLD_CELL_BITS);
    leaf.item = changetype<usize>(memberAt(index));
  }
  tree.build(leaves.start, memberCount);
  for (let index = 0; index < tree.laneCount; index++) {
    const lane = tree.lane(index);
    if (lane.item) changetype<Member>(lane.item).lane = lane;
  }
}

/** Bounds every member where the platforms have left it. */
export function surveyCrowd(): void {
  assertStage(Stage.MoveCharacters);
  const isBuilding = ticksUntilBuild === 0;
  ticksUntilBuild = isBuilding ? TICKS_PER_BUILD : ticksUntilBuild - 1;
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    member.id = member.character.id;
    member.isAlone = true;
    member.hasTooManyNeighbours = false;
    member.needsOverlapCheck = false;
    member.overlapId = 0;
    member.overlapDepth = 0;
    boundMember(member);
    if (!isBuilding) moveLeaf(member);
  }
  if (isBuilding) build();
  else refitCrowd();
}

/** Those that may block a member, in no set order. Valid until the next call. With too many, it notes that and finds none. */
export function findOthers(member: Member): List<Member> {
  if (DEBUG) assert(!needsRefit, 'A member has moved since the crowd was refitted');
  const character = member.character;
  cells.setBounds(member, WORLD_CELL_BITS);
  others.count = 0;
  if (!tree.search(cells, others, MAX_CONSTRAINTS)) member.hasTooManyNeighbours = true;
  let kept = 0;
  for (let index = 0; index < others.count && !member.hasTooManyNeighbours; index++) {
    const other = others.at(index);
    if (other !== member && character.mask & other.character.layers && other.character.mask & character.layers)
      others.put(kept++, other);
  }
  others.count = kept;
  return others;
}
