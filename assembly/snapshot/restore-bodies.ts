import { areWordsEqual, Block, copyRecord, List, Words } from '../base/storage';
import { bodies, mobileBodies } from '../body/bodies';
import { Body, BodyState } from '../body/body';
import { listFamily, setParent } from '../body/hierarchy';
import { findOwnOrigin } from '../body/motion';
import { Policies } from '../body/policies';
import { pathBytes, pathOf, policiesOf } from '../body/record';
import { beginEdit, endEdit, endEdits, looseBodies } from '../world/level';
import { freeBody, linkBody, newBody, repose, setPath } from '../world/registry';
import { POSE_START, SavedBodies } from './check-bodies';

// Does no more than the differences need: a rollback must not touch a level that stood still.

const POSE_BYTES = offsetof<BodyState>() - POSE_START;

/** Those whose settings, shape or parent have changed, and the other static ones that have changed. */
const relinked = List.create<Body>();
const moved = List.create<Body>();

/** The u32 ids of the bodies that the last restore has added or removed. */
const turnover = Block.reserve();
let turnoverCount = 0;

/** Zero past the last. */
export function turnoverAt(index: i32): u32 {
  return index < turnoverCount ? load<u32>(turnover.start + <usize>index * 4) : 0;
}

function noteTurnover(id: u32): void {
  store<u32>(turnover.ensure(<usize>(turnoverCount + 1) * 4) + <usize>turnoverCount * 4, id);
  turnoverCount++;
}

/** Its children go too, or get other parents. */
function discardUnsaved(body: Body, saved: SavedBodies): void {
  if (saved.keeps(body)) return;
  for (let child = body.firstChild; child; child = body.firstChild) setParent(child, null);
  noteTurnover(body.id);
  freeBody(body);
}

function discardAllUnsaved(listed: List<Body>, saved: SavedBodies): void {
  for (let index = 0; index < listed.count; index++) discardUnsaved(listed.at(index), saved);
}

function discardBodies(saved: SavedBodies): void {
  const level = saved.level;
  if (!level) {
    if (saved.foundCount < bodies.count) discardAllUnsaved(bodies.list(), saved);
    return;
  }
  discardAllUnsaved(mobileBodies.list(), saved);
  discardAllUnsaved(looseBodies.list(), saved);
  for (let index: u32 = 0; index < level.removedCount; index++) {
    const body = bodies.find(level.removedAt(index));
    if (body) discardUnsaved(body, saved);
  }
}

/** Copies the policies, and returns whether the settings among them have stayed the same. */
function restorePolicies(body: Body, record: BodyState): bool {
  if (body.keepsKind && !body.hasPolicies && !record.hasPolicies) return true;
  const saved = policiesOf(record);
  const isSame = areWordsEqual(
    changetype<usize>(body.policies) + 8,
    changetype<usize>(saved) + 8,
    offsetof<Policies>() - 8,
  );
  copyRecord(body.policies, saved);
  return isSame;
}

function restoreBody(body: Body, record: BodyState): void {
  if (!body.isMobile) beginEdit(body);
  const pose = Words.inside(body, POSE_START);
  const savedPose = Words.inside(record, POSE_START);
  const isSameKind = restorePolicies(body, record) && body.keepsKind;
  const isSamePose = isSameKind && body.center.equals(record.center) && pose.equals(savedPose, POSE_BYTES);
  const formerPointCount = body.pointCount;
  // The first word is state too.
  store<u64>(changetype<usize>(body), load<u64>(changetype<usize>(record)));
  if (!body.keepsKind) copyRecord<BodyState>(body, record);
  else if (!isSamePose) pose.copy(savedPose, POSE_BYTES);
  if (!isSameKind || (formerPointCount > 0 && !areWordsEqual(body.path, pathOf(record), pathBytes(record))))
    setPath(body, pathOf(record), formerPointCount);
  if (!isSameKind) {
    relinked.push(body);
    return;
  }
  if (!isSamePose) repose(body);
  else if (body.parent) findOwnOrigin(body);
  if (!body.isMobile) moved.push(body);
}

/** Relatives can be linked only once all are restored. */
function relinkFamilies(): void {
  for (let index = 0; index < relinked.count; index++)
    setParent(relinked.at(index), bodies.find(<u32>relinked.at(index).policies.parentId));
  for (let index = 0; index < relinked.count; index++) {
    const family = listFamily(relinked.at(index));
    for (let member = 0; member < family.count; member++) {
      linkBody(family.at(member));
      repose(family.at(member));
    }
    endEdits(family);
  }
}

/** For bodies that have passed `checkBodies`. */
export function restoreBodies(saved: SavedBodies): void {
  const records = saved.records;
  turnoverCount = 0;
  discardBodies(saved);
  relinked.count = 0;
  relinked.makeRoom(records.count);
  moved.count = 0;
  moved.makeRoom(records.count);
  for (let index = 0; index < records.count; index++) {
    const record = records.at(index);
    const body = saved.owners.at(index);
    if (!body) noteTurnover(record.id);
    restoreBody(body ? body : newBody(record.id), record);
  }
  // Only now, since a body that is back in the level frees the record that it was restored from.
  if (relinked.count > 0) relinkFamilies();
  for (let index = 0; index < moved.count; index++) endEdit(moved.at(index));
}
