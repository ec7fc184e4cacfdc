import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { getCenter } from '../character/state/position';
import { Character, characters } from '../character/state/character';
import { element } from '../base/storage';
import { StoredPose } from '../math/stored-pose';
import { answer, Reading, readCharacter } from './readings';
import { renderBody, renderCharacter } from './render';

// The poses of many objects in one call. Nothing here changes state.

/** Enough to make the call's cost vanish, and few enough to stay in the fastest cache. */
export const POSES_PER_BATCH: i32 = 64;

@unmanaged
export class PoseRecord extends StoredPose {
  id: u32;
  unused: u32;
}

export const batch = memory.data(POSES_PER_BATCH * <i32>offsetof<PoseRecord>(), 8);

function readBodyPose(out: PoseRecord, body: Body, alpha: i64): void {
  out.id = body.id;
  if (alpha >= 0) {
    renderBody(out, body, alpha);
    return;
  }
  out.position.copy(body.pose.origin);
  out.rotation.copy(body.rotation);
}

function readCharacterPose(out: PoseRecord, character: Character, alpha: i64, withRotation: bool): void {
  out.id = character.id;
  if (alpha >= 0) {
    renderCharacter(out, character, alpha);
    return;
  }
  getCenter(out.position, character);
  if (!withRotation) return;
  readCharacter(character, Reading.Rotation);
  out.rotation.copy(answer);
}

/**
 * Fills `batch` from the object at index `first` on, and returns how many objects there are in all. `alpha` is a
 * unit value for render poses, or negative for the present ones.
 */
export function readPoses(ofCharacters: bool, first: i32, alpha: i64, withRotations: bool): i32 {
  const count = ofCharacters ? characters.count : bodies.count;
  for (let index = first; index < min(count, first + POSES_PER_BATCH); index++) {
    const out = element<PoseRecord>(batch, index - first);
    if (ofCharacters) readCharacterPose(out, characters.at(index), alpha, withRotations);
    else readBodyPose(out, bodies.at(index), alpha);
  }
  return count;
}
