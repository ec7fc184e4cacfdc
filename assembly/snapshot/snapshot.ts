import { DEBUG } from '../base/debug';
import { digest } from '../base/digest';
import { Block, copyRecord, copyWords } from '../base/storage';
import { bodies, mobileBodies } from '../body/bodies';
import { BodyState } from '../body/body';
import { PathPoint } from '../body/path';
import { PolicyState } from '../body/policies';
import { writeRecord } from '../body/record';
import { CharacterFlag, CharacterState, characters } from '../character/state/character';
import { EXTRAS_BYTES } from '../character/state/extras';
import { RareState } from '../character/state/rare';
import { owedExits } from '../rules/owed-exits';
import { declaration } from '../world/data/data';
import { statics } from '../world/level';
import { census } from '../world/registry';
import { WorldState, world } from '../world/state';
import { settleData, writeData } from './data';
import { propSectionBytes, writePropSections } from './props';
import { SectionKind, sectionBytes, writeSection } from './sections';
import { Scope, StaticsHeader, staticsBytes, writeStatics } from './statics';

/** "SFSS", as it reads in a file. */
export const SNAPSHOT_MAGIC: u32 = 0x5353_4653;
/** Rises with the first change, after a release, to any record that a snapshot holds. */
export const SNAPSHOT_FORMAT: u32 = 2;
/** Names one released binary, in `cores/`. Between releases it is the next number, whose results may change freely. */
export const RULES_VERSION: u32 = 2;

/**
 * Then `WorldState`; then the static bodies, after a `StaticsHeader`; then the mobile bodies; then each
 * `CharacterState` with any extras and any `RareState`; each list in order of id. Then any sections.
 */
@unmanaged
export class SnapshotHeader {
  magic: u32;
  format: u16;
  rules: u16;
  /** The world's hash. With a level's own checksum, it covers all that follows. */
  checksum: u64;

  @inline get contents(): usize {
    return changetype<usize>(this) + offsetof<SnapshotHeader>();
  }

  @inline get statics(): StaticsHeader {
    return changetype<StaticsHeader>(this.contents + offsetof<WorldState>());
  }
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

/** `changing` is where the mobile bodies start. The hash is a sum, so it is the same however the static ones are stored. */
export function findChecksum(header: SnapshotHeader, staticDigest: u64, changing: usize, end: usize): u64 {
  return digest(header.contents, offsetof<WorldState>()) + staticDigest + digest(changing, end - changing);
}

/** Where a snapshot lies in its block. With no level, its records then lie on multiples of 16, and copy quicker. */
export const SNAPSHOT_OFFSET: usize = (offsetof<WorldState>() + offsetof<StaticsHeader>()) & 8;

/** Fills `snapshot`, which grows if it must, and returns the size. */
export function writeSnapshot(snapshot: Block, scope: Scope): usize {
  const mobiles = mobileBodies.list();
  let bytes = offsetof<SnapshotHeader>() + offsetof<WorldState>() + staticsBytes(scope);
  // Room for the most that they can take is quicker to find than what they do take.
  bytes += <usize>mobiles.count * (offsetof<BodyState>() + offsetof<PolicyState>());
  bytes += <usize>census.pathPoints * offsetof<PathPoint>();
  bytes += <usize>characters.count * (offsetof<CharacterState>() + EXTRAS_BYTES + offsetof<RareState>());
  if (declaration.count > 0) bytes += settleData();
  bytes += sectionBytes(owedExits.bytes) + propSectionBytes();
  const header = changetype<SnapshotHeader>(snapshot.ensure(SNAPSHOT_OFFSET + bytes) + SNAPSHOT_OFFSET);
  world.bodyCount = bodies.count;
  world.characterCount = characters.count;
  copyRecord(changetype<WorldState>(header.contents), world);
  const changing = writeStatics(header.statics, scope);
  let at = changing;
  for (let index = 0; index < mobiles.count; index++) at = writeRecord(at, mobiles.at(index));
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
  at = writeSection(at, SectionKind.OwedExits, owedExits.start, owedExits.bytes);
  at = writePropSections(at);
  header.magic = SNAPSHOT_MAGIC;
  header.format = <u16>SNAPSHOT_FORMAT;
  header.rules = <u16>RULES_VERSION;
  header.checksum = findChecksum(header, statics.digest, changing, at);
  return at - changetype<usize>(header);
}
