import { Block, copyRecord, element, List } from '../base/storage';
import { Leaf } from '../collision/bounds';
import { Tree } from '../collision/tree';
import { Body, Tier } from './body';

// Bodies at rest lie in a few trees, each with room for eight times as many as the one before. Newcomers go into the
// smallest tree that has room for them and for the trees below it, which is built again: the logarithmic method of
// Bentley and Saxe. So a large tree is built once for many newcomers, and a body that comes and goes never touches it.

const FIRST_CAPACITY = 16;
const GROWTH_BITS = 3;
/** The last has room for more than `MAX_BODIES`. */
const TIERS = 6;

const tiers = memory.data(TIERS * <i32>offsetof<Tier>(), 8);
/** The trees that had bodies after the last `plantWaiting`. */
const planted = List.create<Tree>();
const waiting = List.create<Body>();
const leaves = Block.reserve();
let roomCount = 0;

function capacityOf(index: i32): i32 {
  return FIRST_CAPACITY << (GROWTH_BITS * index);
}

export function stillTrees(): List<Tree> {
  return planted;
}

export function isAnyWaiting(): bool {
  return waiting.count > 0;
}

/** For a body that is in no tree. */
export function awaitLane(body: Body): void {
  waiting.makeRoom(waiting.count + 1);
  waiting.push(body);
  body.waitingPlace = waiting.count;
}

/** Takes a body out of whichever tree it is in, or waits for. */
export function uproot(body: Body): void {
  const lane = body.lane;
  const tier = body.tier;
  if (lane) lane.empty();
  if (tier && --tier.bodyCount === 0) tier.nodeCount = 0;
  if (body.waitingPlace > 0) {
    const last = waiting.at(waiting.count - 1);
    waiting.put(body.waitingPlace - 1, last);
    last.waitingPlace = body.waitingPlace;
    waiting.count--;
  }
  body.lane = null;
  body.tier = null;
  body.waitingPlace = 0;
}

/** Empties a tree, whose bodies then wait. Its memory may have moved. */
export function fell(tree: Tree): void {
  for (let index = 0; index < tree.laneCount; index++) {
    const item = tree.lane(index).item;
    if (!item) continue;
    const body = changetype<Body>(item);
    const tier = body.tier;
    if (tier) tier.bodyCount--;
    body.lane = null;
    body.tier = null;
    awaitLane(body);
  }
  tree.nodeCount = 0;
}

/** Builds a tree of bodies that are in no other. */
export function buildTree(tree: Tree, members: List<Body>): void {
  for (let index = 0; index < members.count; index++) {
    const body = members.at(index);
    body.leaf.item = changetype<usize>(body);
    copyRecord(leaves.recordAt<Leaf>(index), body.leaf);
  }
  tree.build(leaves.start, members.count);
  for (let index = 0; index < tree.laneCount; index++) {
    const lane = tree.lane(index);
    if (lane.item) changetype<Body>(lane.item).lane = lane;
  }
}

export function makeRoomInStillTrees(count: i32): void {
  if (count <= roomCount) return;
  roomCount = count;
  planted.makeRoom(TIERS);
  waiting.makeRoom(count);
  leaves.ensure(<usize>count * offsetof<Leaf>());
  for (let index = 0; index < TIERS; index++) {
    const tier = element<Tier>(tiers, index);
    const start = tier.start;
    tier.makeRoom(min(count, capacityOf(index)));
    // Lanes are addresses.
    if (tier.start !== start) fell(tier);
    if (count <= capacityOf(index)) break;
  }
}

/** Gives a lane to each body that waits. */
export function plantWaiting(): void {
  for (let index = 0; waiting.count > 0; index++) {
    const tier = element<Tier>(tiers, index);
    if (waiting.count + tier.bodyCount <= capacityOf(index)) plantIn(tier);
    else fell(tier);
  }
  planted.count = 0;
  for (let index = 0; index < TIERS; index++) {
    if (element<Tier>(tiers, index).bodyCount > 0) planted.push(element<Tier>(tiers, index));
  }
}

function plantIn(tier: Tier): void {
  fell(tier);
  buildTree(tier, waiting);
  for (let index = 0; index < waiting.count; index++) {
    waiting.at(index).tier = tier;
    waiting.at(index).waitingPlace = 0;
  }
  tier.bodyCount = waiting.count;
  waiting.count = 0;
}
