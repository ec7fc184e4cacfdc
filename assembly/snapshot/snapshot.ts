import { DEBUG } from '../base/debug';
import { digest } from '../base/digest';
import { Block, copyRecord, copyWords } from '../base/storage';
import { bodies } from '../body/bodies';
import { BodySettings, BodyState } from '../body/body';
import { PathPoint } from '../body/path';
import { PolicyState } from '../body/policies';
import { CharacterFlag, CharacterState, characters } from '../character/state/character';
import { EXTRAS_BYTES } from '../character/state/extras';
import { RareState } from '../character/state/rare';
import { declaration } from '../world/data/data';
import { WorldState, world } from '../world/state';
import { settleData, writeData } from './data';

/** "SFSS", as it reads in a file. */
export const SNAPSHOT_MAGIC: u32 = 0x5353_4653;
/** Rises with the first change, after a release, to any record that a snapshot holds. */
export const SNAPSHOT_FORMAT: u32 = 2;
/** Names one released binary, in `cores/`. Between releases it is the next number, whose results may change freely. */
export const RULES_VERSION: u32 = 2;

/**
 * Then `WorldState`; then each `BodyState` with any policies and any path; then each `CharacterState` with any
 * extras and any `RareState`; all in order of id. Then any sections.
 */
@unmanaged
export class SnapshotHeader {
  magic: u32;
  format: u16;
  rules: u16;
  /** The digest of all that follows, which is also the world's hash. */
  checksum: u64;

  @inline get contents(): usize {
    return changetype<usize>(this) + offsetof<SnapshotHeader>();
  }
}

export function pathBytes(body: BodySettings): usize {
  return <usize>body.pointCount * offsetof<PathPoint>();
}

export function policyBytes(body: BodySettings): usize {
  return body.hasPolicies ? offsetof<PolicyState>() : 0;
}

export function extrasBytes(character: CharacterState): usize {
  return character.has(CharacterFlag.HasExtras) ? EXTRAS_BYTES : 0;
}

const ATTACHMENTS: CharacterFlag = CharacterFlag.HasExtras | CharacterFlag.HasRareState;

/** Of its extras and its rare state. */
export function attachedBytes(character: CharacterState): usize {
  if (!character.has(ATTACHMENTS)) return 0;
  return extrasBytes(character) + (character.has(CharacterFlag.HasRareState) ? offsetof<RareState>() : 0);
}

/** Fills `snapshot`, which grows if it must, and returns the size. */
export function writeSnapshot(snapshot: Block): usize {
  let bytes =
    offsetof<SnapshotHeader>() + offsetof<WorldState>() + <usize>characters.count * offsetof<CharacterState>();
  for (let index = 0; index < bodies.count; index++)
    bytes += offsetof<BodyState>() + policyBytes(bodies.at(index)) + pathBytes(bodies.at(index));
  for (let index = 0; index < characters.count; index++) bytes += attachedBytes(characters.at(index));
  if (declaration.count > 0) bytes += settleData();
  const header = changetype<SnapshotHeader>(snapshot.ensure(bytes));
  world.bodyCount = bodies.count;
  world.characterCount = characters.count;
  copyRecord(changetype<WorldState>(header.contents), world);
  let at = header.contents + offsetof<WorldState>();
  for (let index = 0; index < bodies.count; index++) {
    const body = bodies.at(index);
    copyRecord<BodyState>(changetype<BodyState>(at), body);
    at += offsetof<BodyState>();
    if (!body.hasPolicies && body.pointCount === 0) continue;
    copyWords(at, changetype<usize>(body.policies), policyBytes(body));
    at += policyBytes(body);
    copyWords(at, body.path, pathBytes(body));
    at += pathBytes(body);
  }
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    copyRecord<CharacterState>(changetype<CharacterState>(at), character);
    at += offsetof<CharacterState>();
    if (DEBUG) assert(character.rare.isDefault !== character.has(CharacterFlag.HasRareState), 'An unnoted rare change');
    if (!character.has(ATTACHMENTS)) continue;
    copyWords(at, changetype<usize>(character.extras), extrasBytes(character));
    if (character.has(CharacterFlag.HasRareState))
      copyRecord(changetype<RareState>(at + extrasBytes(character)), character.rare);
    at += attachedBytes(character);
  }
  if (declaration.count > 0) at = writeData(at);
  header.magic = SNAPSHOT_MAGIC;
  header.format = <u16>SNAPSHOT_FORMAT;
  header.rules = <u16>RULES_VERSION;
  header.checksum = digest(header.contents, at - header.contents);
  return bytes;
}
