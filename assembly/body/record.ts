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
  copyRecord<BodyState>(changetype<BodyState>(at), body);
  if (!body.hasPolicies && body.pointCount === 0) return at + offsetof<BodyState>();
  const path = at + staticRecordBytes(body);
  copyWords(at + offsetof<BodyState>(), changetype<usize>(body.policies), policyBytes(body));
  copyWords(path, body.path, pathBytes(body));
  return path + pathBytes(body);
}

/** For a static body. */
export function matchesRecord(body: Body, record: BodyState): bool {
  return (
    Words.inside(body, 0).equals(Words.inside(record, 0), offsetof<BodyState>()) &&
    areWordsEqual(changetype<usize>(body.policies), changetype<usize>(policiesOf(record)), policyBytes(body))
  );
}
