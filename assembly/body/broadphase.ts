import { DEBUG, TAKES_SHORT_CUTS } from '../base/debug';
import { List } from '../base/storage';
import { Bounds, Leaf } from '../collision/bounds';
import { Sweep } from '../collision/sweep';
import { Tree } from '../collision/tree';
import { TreeWalk } from '../collision/tree-walk';
import { METRE } from '../math/fixed';
import { bodies, makeRoomInLists, mobileBodies, movers, sortMovers } from './bodies';
import { Body, MAX_NEARBY } from './body';
import { bulge } from './delta';
import { KEPT_SEARCH_BYTES, KeptSearch, MAX_KEPT_BODIES } from './kept-search';
import {
  awaitLane,
  buildTree,
  fell,
  isAnyWaiting,
  makeRoomInStillTrees,
  plantWaiting,
  stillTrees,
  uproot,
} from './still-trees';

// The active tree has the movers, and is refitted when it is next searched. The still trees have the static bodies,
// and until the next tick the movers that have come or changed.

/** Cells of 1/16 m span the whole world in 32 bits. */
export const WORLD_CELL_BITS: i64 = 20;
/** Refitting keeps a tree right but lets it get slow as bodies wander. */
const REFITS_PER_BUILD = 256;

/** Takes in a character of the default size on the body, and its jump. */
export const VICINITY: i64 = 4 * METRE;

/** A body's list of those nearby serves until anything may have come this much closer, from either side: 0.75 m, in cells. */
const NEARBY_SLACK: i64 = 12;
const VICINITY_CELLS: i64 = VICINITY >> WORLD_CELL_BITS;

/** A search that is kept reaches this much further: to the rest of a tick's searches, and a few steps on. */
const KEPT_MARGIN: i64 = METRE >> 1;

const activeTree = Tree.create();
const sweep = Bounds.scratch();
const cells = Leaf.scratch();

const neighbours = List.create<Body>();

let haveMoversChanged = false;
let hasBodyLeft = false;
let haveLeavesChanged = false;
let needsRefit = false;
let refits = 0;
/** Changes whenever the trees do. */
let version: u64 = 1;
/** The same for the still trees. */
let stillVersion: u64 = 1;
/** No side of any leaf has gone further out, in cells, than this has risen. The second is what the next refresh adds. */
let spread: i64 = 1;
let widestSpread: i64 = 0;

export function makeRoomForBodies(): void {
  makeRoomInLists();
  neighbours.makeRoom(bodies.count);
  makeRoomInStillTrees(bodies.count);
  const start = activeTree.start;
  activeTree.makeRoom(mobileBodies.count);
  // Lanes are addresses. It has grown for new movers, so the next tick builds it again.
  if (activeTree.start !== start) fell(activeTree);
}

/** Takes a body out of the trees and the lists. */
export function unlist(body: Body): void {
  if (body.isMobile || (body.lane && !body.tier)) haveMoversChanged = true;
  hasBodyLeft = true;
  uproot(body);
}

/** For a body that has come, or that has changed in more than its pose. */
export function relist(body: Body): void {
  unlist(body);
  awaitLane(body);
}

/** For a body whose leaf has changed, by up to so many cells outwards. */
export function noteLeaf(body: Body, cellsOut: i64): void {
  const lane = body.lane;
  if (!lane) return;
  lane.set(body.leaf);
  haveLeavesChanged = true;
  // Two changes of one leaf add up.
  widestSpread = body.leafVersion === version ? widestSpread + max<i64>(cellsOut, 0) : max(widestSpread, cellsOut);
  body.leafVersion = version;
}

function setLeaf(body: Body, bounds: Bounds): void {
  body.leaf.setBounds(bounds, WORLD_CELL_BITS);
  noteLeaf(body, NEARBY_SLACK + 1);
}

/** Bounds a body whose pose or shape was set, not swept to. */
export function boundPose(body: Body): void {
  if (body.tier) relist(body);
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
  body.isSwept = true;
  noteLeaf(body, body.leaf.moveTo(sweep, WORLD_CELL_BITS));
}

/** Lets searches find a mover anywhere in a region, until its pose is next bounded. */
export function boundRegion(body: Body, region: Bounds): void {
  body.isSwept = true;
  setLeaf(body, region);
}

/** At the start of a tick: brings the lists of movers and their tree up to date. */
export function listBodies(): void {
  if (!haveMoversChanged) return;
  sortMovers();
  for (let index = 0; index < movers.count; index++) uproot(movers.at(index));
  buildTree(activeTree, movers);
  haveMoversChanged = false;
  haveLeavesChanged = false;
  needsRefit = false;
  refits = 0;
  forgetSearches();
}

function forgetSearches(): void {
  stillVersion = ++version;
  spread += NEARBY_SLACK + 1;
}

/** Brings the trees up to date with the bodies. Every search asserts that they are. */
export function refreshTrees(): void {
  if (hasBodyLeft || isAnyWaiting()) {
    plantWaiting();
    hasBodyLeft = false;
    forgetSearches();
  }
  if (!haveLeavesChanged) return;
  refitTrees();
  refits = (refits + 1) % REFITS_PER_BUILD;
  if (refits === 0 && !haveMoversChanged) buildTree(activeTree, movers);
}

/** For poses that are only tried. They do not bring the next build nearer. */
export function refitTrees(): void {
  version++;
  spread += widestSpread;
  widestSpread = 0;
  haveLeavesChanged = false;
  needsRefit = true;
}

function fittedTree(): Tree {
  if (needsRefit) activeTree.refit();
  needsRefit = false;
  return activeTree;
}

/** Appends to `neighbours`. False if that would pass `limit`. */
function searchStillTrees(box: Leaf, limit: i32): bool {
  const trees = stillTrees();
  for (let index = 0; index < trees.count; index++) if (!trees.at(index).search(box, neighbours, limit)) return false;
  return true;
}

function searchTrees(isStill: bool, box: Leaf, limit: i32): bool {
  return isStill ? searchStillTrees(box, limit) : fittedTree().search(box, neighbours, limit);
}

/** Appends those in `cells`, from a kept search if that serves. */
function searchKept(isStill: bool, keptSearches: usize): void {
  if (isStill ? stillTrees().count === 0 : activeTree.nodeCount === 0) return;
  if (TAKES_SHORT_CUTS && keptSearches) {
    const kept = changetype<KeptSearch>(keptSearches + (isStill ? KEPT_SEARCH_BYTES : 0));
    const present = isStill ? stillVersion : version;
    if (kept.version !== present || !kept.contains(cells)) {
      const first = neighbours.count;
      kept.version = present;
      kept.setGrown(cells, KEPT_MARGIN >> WORLD_CELL_BITS);
      kept.keep(neighbours, first, searchTrees(isStill, kept, first + MAX_KEPT_BODIES));
    }
    kept.search(cells, neighbours);
    if (kept.count >= 0) return;
  }
  searchTrees(isStill, cells, i32.MAX_VALUE);
}

function nearbyAt(body: Body, index: i32): Body {
  return load<Body>(body.nearby + <usize>index * sizeof<usize>());
}

/** All riders of a body search the same few metres, so the trees are searched once for all of them, and for some ticks. */
function findNearby(body: Body): void {
  const reach = body.vicinity;
  reach.setGrown(body.leaf, VICINITY_CELLS + 2 * NEARBY_SLACK);
  neighbours.count = 0;
  const fits = searchTrees(false, reach, MAX_NEARBY) && searchTrees(true, reach, MAX_NEARBY);
  for (let index = 0; index < neighbours.count; index++)
    store<Body>(body.nearby + <usize>index * sizeof<usize>(), neighbours.at(index));
  reach.setGrown(body.leaf, VICINITY_CELLS + NEARBY_SLACK);
  body.nearbyCount = fits ? neighbours.count : -1;
  body.nearbyUntil = spread + NEARBY_SLACK;
}

function updateNearby(body: Body): void {
  // The debug core lists them afresh, and so shows that a kept list gives the same.
  if (spread > body.nearbyUntil || !TAKES_SHORT_CUTS) findNearby(body);
  body.nearbyVersion = version;
  let isAlone = body.nearbyCount > 0;
  for (let index = 0; isAlone && index < body.nearbyCount; index++) {
    const other = nearbyAt(body, index);
    isAlone = other === body || other.leaf.isFurtherFrom(body.leaf, VICINITY_CELLS);
  }
  body.isAlone = isAlone;
}

function assertTreesAreFresh(): void {
  if (DEBUG)
    assert(!hasBodyLeft && !isAnyWaiting() && !haveLeavesChanged, 'A body has changed since the trees were refreshed');
}

function countNearby(body: Body): i32 {
  if (body.nearbyVersion !== version) updateNearby(body);
  return body.nearbyCount;
}

/** Whether no other body comes within `VICINITY` of this one during the tick. */
export function isAlone(body: Body): bool {
  assertTreesAreFresh();
  countNearby(body);
  return body.isAlone;
}

/**
 * The bodies near a region whose `presence` meets `mask`, in no set order. The list is valid until the next search.
 * Without `withStill`, static bodies may be left out. A `hint`, a body that the region is likely to be near, makes the
 * search faster and changes nothing else. So do `keptSearches`: two of them, for the movers and the static bodies.
 */
export function findBodies(
  region: Bounds,
  withStill: bool,
  hint: Body | null,
  mask: u64,
  keptSearches: usize = 0,
): List<Body> {
  assertTreesAreFresh();
  cells.setBounds(region, WORLD_CELL_BITS);
  const isCovered = hint !== null && countNearby(hint) >= 0 && hint.vicinity.contains(cells);
  neighbours.count = 0;
  if (hint && isCovered) {
    for (let index = 0; index < hint.nearbyCount; index++) {
      const body = nearbyAt(hint, index);
      if (body.leaf.overlaps(cells) && (body.presence & mask) !== 0) neighbours.push(body);
    }
    return neighbours;
  }
  searchKept(false, keptSearches);
  if (withStill) searchKept(true, keptSearches);
  let kept = 0;
  for (let index = 0; index < neighbours.count; index++) {
    if (neighbours.at(index).presence & mask) neighbours.put(kept++, neighbours.at(index));
  }
  neighbours.count = kept;
  return neighbours;
}

/** Sets a walk off along a ray through one of the trees, from 0 on. Its items are bodies. False past the last tree. */
export function beginBodyWalk(walk: TreeWalk, index: i32, ray: Sweep, length: i64): bool {
  assertTreesAreFresh();
  const trees = stillTrees();
  if (index > trees.count) return false;
  walk.begin(index < trees.count ? trees.at(index) : fittedTree(), WORLD_CELL_BITS, ray, length);
  return true;
}
