import { copyWords } from '../base/storage';

// What only some worlds have follows the characters, in sections. They are in order of kind, and none is empty.

export enum SectionKind {
  /** `DataField` records. */
  DataFields = 1,
  /** `DataRow` records, with a kind for each `DataOwner` in its order. */
  WorldData,
  BodyData,
  CharacterData,
  /** `OwedExit` records. */
  OwedExits,
  /** A `DynamicsState`; `PropState`, `JointState` and `PropContact` records; and the props' visits to triggers. */
  Dynamics,
  Props,
  Joints,
  PropContacts,
  PropVisits,
}

const LAST_KIND = SectionKind.PropVisits;

@unmanaged
export class Section {
  kind: u32;
  /** Of the contents, which follow: whole 8-byte words. */
  bytes: u32;

  @inline get contents(): usize {
    return changetype<usize>(this) + offsetof<Section>();
  }

  @inline get end(): usize {
    return this.contents + this.bytes;
  }
}

/** Stands for a section that a snapshot lacks. */
const EMPTY = changetype<Section>(memory.data(offsetof<Section>(), 8));

/** What contents of this size take in a snapshot. */
export function sectionBytes(bytes: usize): usize {
  return bytes ? offsetof<Section>() + bytes : 0;
}

/** Returns where the next one goes. */
export function writeSection(at: usize, kind: SectionKind, contents: usize, bytes: usize): usize {
  if (bytes === 0) return at;
  const section = changetype<Section>(at);
  section.kind = kind;
  section.bytes = <u32>bytes;
  copyWords(section.contents, contents, bytes);
  return section.end;
}

/** Whether they are of known kinds, in order, and fill the space. Their contents are not looked at. */
export function areValidSections(start: usize, end: usize): bool {
  let lastKind: u32 = 0;
  for (let at = start; at < end; at = changetype<Section>(at).end) {
    const section = changetype<Section>(at);
    if (end - at < offsetof<Section>() || section.kind <= lastKind || section.kind > <u32>LAST_KIND) return false;
    if (section.bytes === 0 || section.bytes % 8 !== 0 || <usize>section.bytes > end - section.contents) return false;
    lastKind = section.kind;
  }
  return true;
}

/** Among valid sections. One that is not there has no bytes. */
export function findSection(start: usize, end: usize, kind: SectionKind): Section {
  for (let at = start; at < end; at = changetype<Section>(at).end) {
    if (changetype<Section>(at).kind === <u32>kind) return changetype<Section>(at);
  }
  return EMPTY;
}
