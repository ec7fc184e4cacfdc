import { assertStage, DEBUG, Stage, TAKES_SHORT_CUTS } from '../base/debug';
import { Block, List } from '../base/storage';
import { WORLD_CELL_BITS } from '../body/broadphase';
import { perTick } from '../body/clock';
import { fastestTakeOff } from '../character/modes/jump';
import { speedGainInMode } from '../character/modes/modes';
import { MAX_CONSTRAINTS } from '../character/move/constraints';
import { Character, CharacterFlag, characters } from '../character/state/character';
import { givesHits } from '../character/state/impacts';
import { Mode } from '../character/state/mode';
import { Bounds, Leaf } from '../collision/bounds';
import { Tree } from '../collision/tree';
import { UP, Vector } from '../math/vector';
import { MAX_KEPT, MEMBER_BYTES, Member } from './member';

// The living characters that collide with others, and a tree to find each one's neighbours in.

/** Refitting keeps the tree right, but characters wander apart within a second. */
const TICKS_PER_BUILD = 32;

/** One that is hindered gives way to others within this many of its steps. */
export const GIVE_WAY_STEPS: i64 = 3;
/** How many others a member with too many neighbours is weighed against in one round of shoves. */
const SAMPLE_SIZE = 16;

/** What few characters do, and a crowd spends no time on unless one of its members does. */
export enum Trait {
  Standable = 1,
  Pushes = 2,
  GivesHits = 4,
}

let traits: Trait = 0;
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
let refitCount: u64 = 0;
/** Only assertions read this. */
let needsRefit = false;

export function memberAt(index: i32): Member {
  if (DEBUG) assert(<u32>index < <u32>memberCount, 'Past the last member');
  return changetype<Member>(members.start + <usize>index * MEMBER_BYTES);
}

export function indexOfMember(member: Member): i32 {
  return <i32>((changetype<usize>(member) - members.start) / MEMBER_BYTES);
}

export function crowdHas(trait: Trait): bool {
  return (traits & trait) !== 0;
}

/** For when a character has come, gone, died, revived or been configured. */
export function forgetCrowd(): void {
  isListed = false;
}

export function makeRoomForCrowd(count: i32): void {
  members.ensure(<usize>count * MEMBER_BYTES);
  leaves.ensure(<usize>count * offsetof<Leaf>());
  tree.makeRoom(count);
  others.makeRoom(min(count, MAX_CONSTRAINTS));
}

export function joinsCrowd(character: Character): bool {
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
  traits = 0;
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    character.isInCrowd = joinsCrowd(character);
    if (!character.isInCrowd) continue;
    const member = memberAt(memberCount++);
    member.character = character;
    member.bearer = null;
    member.firstRider = null;
    if (!character.has(CharacterFlag.HasRareState)) continue;
    if (character.isStandable) traits |= Trait.Standable;
    if (character.pushesOthers) traits |= Trait.Pushes;
    if (givesHits(character)) traits |= Trait.GivesHits;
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
  if (character.pressLeft > 0) speed += fastestTakeOff(character) + character.rare.jumpVelocity.span();
  if (character.mode !== Mode.Walk) speed += speedGainInMode(character);
  if (character.isGrounded) speed += character.inherited.span();
  return perTick(speed);
}

function stretchAlong(bounds: Bounds, start: Vector, up: Vector, low: i64, high: i64): void {
  point.setAdvanced(start, up, low);
  bounds.include(point);
  point.setAdvanced(start, up, high);
  bounds.include(point);
}

/** Gives a member the capsule that a character has now. */
export function poseMember(member: Member, character: Character): void {
  member.character = character;
  member.id = character.id;
  member.start.copy(character.position);
  if (character.frame) character.basis.rotate(member.up, UP);
  else member.up.copy(UP);
  member.length = 2 * character.halfHeight;
  member.radius = character.radius;
}

/** Takes in where the character is now, and where its own move may take it: slopes and steps add height. */
export function boundMember(member: Member): void {
  const character = member.character;
  const reach = reachOf(character);
  const climb = reach + max(character.stepHeight, character.snapDistance);
  poseMember(member, character);
  member.setPoint(member.start);
  const top = 2 * character.standingHalfHeight + climb;
  if (TAKES_SHORT_CUTS && !character.frame) {
    member.include(character.former);
    member.lowZ = min(member.lowZ, member.startZ - climb);
    member.highZ = max(member.startZ + top, character.formerZ + member.length);
  } else {
    stretchAlong(member, member.start, member.up, -climb, top);
    stretchAlong(member, character.former, member.up, 0, member.length);
  }
  member.grow(character.radius + (character.has(CharacterFlag.Hindered) ? GIVE_WAY_STEPS * reach : reach));
}

export function hasLeftBox(member: Member): bool {
  const position = member.character.position;
  capsule.setPoint(position);
  if (TAKES_SHORT_CUTS && !member.character.frame) capsule.highZ += member.length;
  else stretchAlong(capsule, position, member.up, 0, member.length);
  capsule.grow(member.radius);
  return !member.contains(capsule);
}

/** Puts its box in the tree, which then needs `refitCrowd`. */
export function moveLeaf(member: Member): void {
  if (DEBUG) needsRefit = true;
  cells.setBounds(member, WORLD_CELL_BITS);
  member.lane.set(cells);
}

/** For when who blocks whom has changed. */
export function forgetOthers(): void {
  refitCount++;
}

export function refitCrowd(): void {
  if (DEBUG) needsRefit = false;
  forgetOthers();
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
    member.isAlone = true;
    member.keptUntilRefit = 0;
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

export function blockEachOther(first: Character, second: Character): bool {
  return first !== second && (first.mask & second.layers) !== 0 && (second.mask & first.layers) !== 0;
}

function mayBlock(member: Member, other: Member): bool {
  if (crowdHas(Trait.Standable) && (member.bearer === other || other.bearer === member)) return false;
  return blockEachOther(member.character, other.character);
}

/** Those that may block a member, in no set order. Valid until the next call. With too many, it notes that and finds none. */
export function findOthers(member: Member): List<Member> {
  if (DEBUG) assert(!needsRefit, 'A member has moved since the crowd was refitted');
  if (TAKES_SHORT_CUTS && member.keptUntilRefit > refitCount) {
    others.count = member.keptCount;
    for (let index = 0; index < others.count; index++)
      others.put(index, load<Member>(member.kept + <usize>index * sizeof<usize>()));
    return others;
  }
  cells.setBounds(member, WORLD_CELL_BITS);
  others.count = 0;
  if (!tree.search(cells, others, MAX_CONSTRAINTS)) member.hasTooManyNeighbours = true;
  let kept = 0;
  for (let index = 0; index < others.count && !member.hasTooManyNeighbours; index++) {
    const other = others.at(index);
    if (mayBlock(member, other)) others.put(kept++, other);
  }
  others.count = kept;
  if (kept <= MAX_KEPT) keepOthers(member);
  return others;
}

function keepOthers(member: Member): void {
  member.keptCount = others.count;
  member.keptUntilRefit = refitCount + 1;
  for (let index = 0; index < others.count; index++)
    store<Member>(member.kept + <usize>index * sizeof<usize>(), others.at(index));
}

/**
 * Some of those that may block the member at `index`, for when there are too many to find. The sample goes by order of
 * ids, as the tree's order is not state, and moves on with each `turn`, so every pair comes up in time.
 */
export function sampleOthers(index: i32, turn: i64): List<Member> {
  const member = memberAt(index);
  const first = <i32>((turn * SAMPLE_SIZE + index) % memberCount);
  others.count = 0;
  for (let at = 0; at < SAMPLE_SIZE; at++) {
    const other = memberAt((first + at) % memberCount);
    if (member.overlaps(other) && mayBlock(member, other)) others.put(others.count++, other);
  }
  return others;
}
