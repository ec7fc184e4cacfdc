import { element } from '../base/storage';
import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { Character, characters } from '../character/state/character';
import { getCenter } from '../character/state/position';
import { StoredPose } from '../math/stored-pose';
import { readRotation } from './readings';
import { renderBody, renderCharacter } from './render';

// The poses of many objects in one call. Nothing here changes state.

/** Enough to make the call's cost vanish, and few enough to stay in the fastest cache. */
export const POSES_PER_BATCH: i32 = 64;

@unmanaged
export class PoseRecord extends StoredPose {
  id: u32;
  unused: u32;
}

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
  if (withRotation) readRotation(out.rotation, character);
}

/**
 * Fills a batch of records from the object at index `first` on, and returns how many objects there are in all. `alpha` is a
 * unit value for render poses, or negative for the present ones.
 */
export function readPoses(batch: usize, ofCharacters: bool, first: i32, alpha: i64, withRotations: bool): i32 {
  const count = ofCharacters ? characters.count : bodies.count;
  for (let index = first; index < min(count, first + POSES_PER_BATCH); index++) {
    const out = element<PoseRecord>(batch, index - first);
    if (ofCharacters) readCharacterPose(out, characters.at(index), alpha, withRotations);
    else readBodyPose(out, bodies.list().at(index), alpha);
  }
  return count;
}
