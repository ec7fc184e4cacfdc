import { DEBUG } from '../base/debug';
import { Block, copyRecord, element, List } from '../base/storage';
import { Bounds, Leaf } from '../collision/bounds';
import { Ray } from '../collision/ray';
import { Tree } from '../collision/tree';
import { TreeWalk } from '../collision/tree-walk';
import { METRE } from '../math/fixed';
import { bodies, makeRoomInLists, movers, sortBodies } from './bodies';
import { Body, MAX_NEARBY } from './body';
import { bulge } from './delta';

// Two trees hold the bodies. The still tree has most static ones and is rarely rebuilt. The active tree
// has the movers, and static bodies that came or changed since; it is refitted on every tick.

/** Cells of 1/16 m span the whole world in 32 bits. */
export const WORLD_CELL_BITS: i64 = 20;
/** Refitting keeps a tree right but lets it get slow as bodies wander. */
const REFITS_PER_BUILD = 256;
/** The still tree is rebuilt once the static bodies outside it exceed this share of those inside. */
const STRAY_SHARE = 8;

/** Takes in a character of the default size on the body, and its jump. */
export const VICINITY: i64 = 4 * METRE;

const stillTree = Tree.create();
const activeTree = Tree.create();
const leaves = Block.reserve();
const sweep = Bounds.scratch();
const cells = Leaf.scratch();

const neighbours = List.create<Body>();

let needsBuild = false;
let needsRefit = false;
let refits = 0;
/** Changes whenever the trees do. */
let version: u64 = 1;

export function makeRoomForBodies(count: i32): void {
  makeRoomInLists(count);
  neighbours.makeRoom(count);
  leaves.ensure(<usize>count * offsetof<Leaf>());
  // Lanes are addresses, so a tree that has moved must be built again.
  const stillStart = stillTree.start;
  stillTree.makeRoom(count);
  activeTree.makeRoom(count);
  if (stillTree.start !== stillStart) {
    stillTree.nodeCount = 0;
    for (let index = 0; index < bodies.count; index++) bodies.at(index).isInStillTree = false;
  }
}

/** Takes a body out of the trees. If it still exists at the next `refreshTrees`, it is put back. */
export function unlist(body: Body): void {
  const lane = body.lane;
  if (lane && body.isInStillTree) lane.empty();
  body.lane = null;
  body.isInStillTree = false;
  needsBuild = true;
}

function setLeaf(body: Body, bounds: Bounds): void {
  body.leaf.setBounds(bounds, WORLD_CELL_BITS);
  const lane = body.lane;
  if (lane && !needsBuild) lane.set(body.leaf);
  needsRefit = true;
}

/** Bounds a body whose pose or shape was set, not swept to. */
export function boundPose(body: Body): void {
  if (body.isInStillTree) unlist(body);
  body.bounds.setOuter(body.pose, body.shape);
  body.isSwept = false;
  setLeaf(body, body.bounds);
}

/** Bounds a body's move in this tick: both poses, and the arc between them. */
export function boundSweep(body: Body): void {
  if (!body.isMoving) {
    if (body.isSwept) boundPose(body);
    return;
  }
  sweep.copy(body.bounds);
  body.bounds.setOuter(body.pose, body.shape);
  sweep.mergeAndGrow(body.bounds, bulge(body.radius, body.angleBound) + body.stray);
  boundRegion(body, sweep);
}

/** Lets searches find a mover anywhere in a region, until its pose is next bounded. */
export function boundRegion(body: Body, region: Bounds): void {
  body.isSwept = true;
  setLeaf(body, region);
}

function build(tree: Tree, isStill: bool): void {
  let count = 0;
  for (let index = 0; index < bodies.count; index++) {
    const body = bodies.at(index);
    if (isStill) body.isInStillTree = !body.isMobile;
    if (body.isInStillTree !== isStill) continue;
    body.leaf.item = changetype<usize>(body);
    copyRecord(element<Leaf>(leaves.start, count++), body.leaf);
  }
  tree.build(leaves.start, count);
  for (let index = 0; index < tree.laneCount; index++) {
    const lane = tree.lane(index);
    if (lane.item) changetype<Body>(lane.item).lane = lane;
  }
}

/** Brings the lists of bodies and the trees' members up to date. */
export function listBodies(): void {
  if (!needsBuild) return;
  let stillCount = 0;
  sortBodies();
  for (let index = 0; index < bodies.count; index++) stillCount += <i32>bodies.at(index).isInStillTree;
  if (bodies.count - movers.count - stillCount > stillCount / STRAY_SHARE) build(stillTree, true);
  build(activeTree, false);
  version++;
  needsBuild = false;
  needsRefit = false;
  refits = 0;
}

/** Brings the trees up to date with the bodies. Every search asserts that they are. */
export function refreshTrees(): void {
  listBodies();
  if (!needsRefit) return;
  version++;
  needsRefit = false;
  refits = (refits + 1) % REFITS_PER_BUILD;
  if (refits === 0) build(activeTree, false);
  else activeTree.refit();
}

/** For poses that are only tried. They do not bring the next build nearer. */
export function refitTrees(): void {
  version++;
  needsRefit = false;
  activeTree.refit();
}

/** All riders of a body search the same few metres, so the trees are searched once a tick for all of them. */
function findNearby(body: Body): void {
  body.vicinity.setGrown(body.leaf, VICINITY >> WORLD_CELL_BITS);
  neighbours.count = 0;
  const fits =
    activeTree.search(body.vicinity, neighbours, MAX_NEARBY) && stillTree.search(body.vicinity, neighbours, MAX_NEARBY);
  for (let index = 0; index < neighbours.count; index++)
    store<Body>(body.nearby + <usize>index * sizeof<usize>(), neighbours.at(index));
  body.nearbyCount = fits ? neighbours.count : -1;
  body.nearbyVersion = version;
}

function assertTreesAreFresh(): void {
  if (DEBUG) assert(!needsBuild && !needsRefit, 'A body has changed since the trees were refreshed');
}

function countNearby(body: Body): i32 {
  if (body.nearbyVersion !== version) findNearby(body);
  return body.nearbyCount;
}

/** Whether no other body comes within `VICINITY` of this one during the tick. */
export function isAlone(body: Body): bool {
  assertTreesAreFresh();
  return countNearby(body) === 1;
}

/**
 * The bodies near a region whose `presence` meets `mask`, in no set order. The list is valid until the next search.
 * Without `withStill`, static bodies may be left out. A `hint`, a body that the region is likely to be near, makes the
 * search faster and changes nothing else.
 */
export function findBodies(region: Bounds, withStill: bool, hint: Body | null, mask: u64): List<Body> {
  assertTreesAreFresh();
  cells.setBounds(region, WORLD_CELL_BITS);
  const isCovered = hint !== null && countNearby(hint) >= 0 && hint.vicinity.contains(cells);
  neighbours.count = 0;
  if (hint && isCovered) {
    for (let index = 0; index < hint.nearbyCount; index++) {
      const body = load<Body>(hint.nearby + <usize>index * sizeof<usize>());
      if (body.leaf.overlaps(cells) && (body.presence & mask) !== 0) neighbours.push(body);
    }
    return neighbours;
  }
  activeTree.search(cells, neighbours, i32.MAX_VALUE);
  if (withStill) stillTree.search(cells, neighbours, i32.MAX_VALUE);
  let kept = 0;
  for (let index = 0; index < neighbours.count; index++) {
    if (neighbours.at(index).presence & mask) neighbours.put(kept++, neighbours.at(index));
  }
  neighbours.count = kept;
  return neighbours;
}

/** Sets a walk off along a ray through one of the two trees. Its items are bodies. */
export function beginBodyWalk(walk: TreeWalk, isStill: bool, ray: Ray, length: i64): void {
  assertTreesAreFresh();
  walk.begin(isStill ? stillTree : activeTree, WORLD_CELL_BITS, ray, length);
}
