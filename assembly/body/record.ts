import { areWordsEqual, copyRecord, copyWords, Words } from '../base/storage';
import { Body, BodySettings, BodyState } from './body';
import { PathPoint } from './path';
import { DEFAULT_POLICIES, PolicyState } from './policies';

// A body's record, as a snapshot has it: its `BodyState`, then any policies, then any path. A static body has no path.

export function pathBytes(body: BodySettings): usize {
  return <usize>body.pointCount * offsetof<PathPoint>();
}

export function policyBytes(body: BodySettings): usize {
  return body.hasPolicies ? offsetof<PolicyState>() : 0;
}

export function staticRecordBytes(body: BodySettings): usize {
  return offsetof<BodyState>() + policyBytes(body);
}

export function policiesOf(record: BodyState): PolicyState {
  return record.hasPolicies
    ? changetype<PolicyState>(changetype<usize>(record) + offsetof<BodyState>())
    : DEFAULT_POLICIES;
}

export function pathOf(record: BodyState): usize {
  return changetype<usize>(record) + staticRecordBytes(record);
}

/** Returns where it ends. */
export function writeRecord(at: usize, body: Body): usize {
  const record = changetype<BodyState>(at);
  copyRecord<BodyState>(record, body);
  if (body.hasPolicies) copyRecord(policiesOf(record), body.policies);
  if (body.pointCount > 0) copyWords(pathOf(record), body.path, pathBytes(body));
  return pathOf(record) + pathBytes(body);
}

/** For a static body. */
export function matchesRecord(body: Body, record: BodyState): bool {
  return (
    Words.inside(body, 0).equals(Words.inside(record, 0), offsetof<BodyState>()) &&
    areWordsEqual(changetype<usize>(body.policies), changetype<usize>(policiesOf(record)), policyBytes(body))
  );
}
