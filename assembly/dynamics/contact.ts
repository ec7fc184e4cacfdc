import { DEBUG } from '../base/debug';
import { Block, copyWords, element } from '../base/storage';
import { MAX_MANIFOLD_POINTS } from '../collision/manifold';
import { clamp } from '../math/fixed';
import { Vector } from '../math/vector';

// Contacts last from step to step, and are state: their impulses start the next solve, and their points are kept while
// the pair barely moves. A prop's space is here that of its principal axes, and any other body's is its shape's.

/** A world has room for this many for each prop, and some more. A block of cubes needs 13. */
const CONTACTS_PER_PROP: i32 = 14;
const SPARE_CONTACTS: i32 = 256;

/** Three parts of 32 bits. */
@unmanaged
export class ShortVector {
  x: i32;
  y: i32;
  z: i32;

  @inline static inside<T>(record: T, offset: usize): ShortVector {
    return changetype<ShortVector>(changetype<usize>(record) + offset);
  }

  read(out: Vector): void {
    out.set(this.x, this.y, this.z);
  }

  write(source: Vector): void {
    this.x = toShort(source.x);
    this.y = toShort(source.y);
    this.z = toShort(source.z);
  }

  spanFrom(other: Vector): i64 {
    return abs(other.x - this.x) + abs(other.y - this.y) + abs(other.z - this.z);
  }
}

export function toShort(value: i64): i32 {
  return <i32>clamp(value, -i32.MAX_VALUE, i32.MAX_VALUE);
}

@unmanaged
export class ContactPoint {
  /** On the prop, in its space. */
  positionX: i32;
  positionY: i32;
  positionZ: i32;
  /** The gap where the contact was found, less what the prop's rotation there gave it. */
  height: i32;
  feature: u32;
  impulse: i32;

  @inline get position(): ShortVector {
    return changetype<ShortVector>(this);
  }
}

/** One manifold of a prop with another body. Of two props, the first has the lower id. Its points follow it. */
@unmanaged
export class PropContact {
  propId: u32;
  otherId: u32;
  key: u32;
  pointCount: u32;
  /** The rest is in the other body's space. The normal is towards the prop. */
  normalX: i32;
  normalY: i32;
  normalZ: i32;
  /** The impulses of friction: across the normal, and about it. */
  frictionX: i32;
  frictionY: i32;
  frictionZ: i32;
  twist: i32;
  /** The prop's pose where the contact was found: the low words of its centre, and two rows of its rotation. */
  placeX: i32;
  placeY: i32;
  placeZ: i32;
  firstRowX: i32;
  firstRowY: i32;
  firstRowZ: i32;
  secondRowX: i32;
  secondRowY: i32;
  secondRowZ: i32;

  @inline get normal(): ShortVector {
    return ShortVector.inside(this, offsetof<PropContact>('normalX'));
  }

  @inline get friction(): ShortVector {
    return ShortVector.inside(this, offsetof<PropContact>('frictionX'));
  }

  /** How far the prop's centre is from where it was. No step takes it far enough for the low words to wrap. */
  getShift(out: Vector, center: Vector): void {
    out.set(<i32>center.x - this.placeX, <i32>center.y - this.placeY, <i32>center.z - this.placeZ);
  }

  @inline get firstRow(): ShortVector {
    return ShortVector.inside(this, offsetof<PropContact>('firstRowX'));
  }

  @inline get secondRow(): ShortVector {
    return ShortVector.inside(this, offsetof<PropContact>('secondRowX'));
  }

  /** Gives it a pose that nothing is near, so that the next step finds its points anew. */
  expire(): void {
    this.firstRowX = this.firstRowY = this.firstRowZ = 0;
  }

  @inline pointAt(index: i32): ContactPoint {
    return element<ContactPoint>(changetype<usize>(this) + offsetof<PropContact>(), index);
  }

  @inline get end(): usize {
    return changetype<usize>(this.pointAt(this.pointCount));
  }

  /** A list is in order of this, and then of key. */
  @inline get pair(): u64 {
    return pairOf(this.propId, this.otherId);
  }
}

export function pairOf(first: u32, second: u32): u64 {
  return ((<u64>first) << 32) | <u64>second;
}

const LONGEST_CONTACT: usize = offsetof<PropContact>() + <usize>MAX_MANIFOLD_POINTS * offsetof<ContactPoint>();

/** Records of any length, one after another. */
@unmanaged
export class Records extends Block {
  bytes: usize;

  @inline static create(): Records {
    return changetype<Records>(memory.data(offsetof<Records>(), 8));
  }

  @inline get end(): usize {
    return this.start + this.bytes;
  }

  /** Returns where they now are. */
  append(start: usize, end: usize): usize {
    const at = this.end;
    this.bytes += end - start;
    if (DEBUG) assert(this.bytes <= this.capacity, 'No room was made for these records');
    copyWords(at, start, end - start);
    return at;
  }

  replace(start: usize, end: usize): void {
    this.ensure(end - start);
    this.bytes = 0;
    this.append(start, end);
  }

  swap(other: Records): void {
    for (let at: usize = 0; at < offsetof<Records>(); at += sizeof<usize>()) {
      const own = load<usize>(changetype<usize>(this) + at);
      store<usize>(changetype<usize>(this) + at, load<usize>(changetype<usize>(other) + at));
      store<usize>(changetype<usize>(other) + at, own);
    }
  }
}

export const contacts = Records.create();
/** The steps of a tick write to these in turn, so that the tick can begin again from `contacts`. */
const evenDraft = Records.create();
const oddDraft = Records.create();

export function draftFor(stepIndex: i64): Records {
  return stepIndex & 1 ? oddDraft : evenDraft;
}

export function contactRoomFor(propCount: i32): i32 {
  return propCount * CONTACTS_PER_PROP + SPARE_CONTACTS;
}

export function makeRoomForPropContacts(propCount: i32, stepCount: i64): void {
  const bytes = <usize>contactRoomFor(propCount) * LONGEST_CONTACT;
  contacts.ensure(bytes);
  evenDraft.ensure(bytes);
  if (stepCount > 1) oddDraft.ensure(bytes);
}

/** Forgets the contacts of a body that has changed or gone. */
export function dropContactsOf(id: u32): void {
  const end = contacts.end;
  contacts.bytes = 0;
  for (let at = contacts.start, next: usize = 0; at < end; at = next) {
    const contact = changetype<PropContact>(at);
    next = contact.end;
    if (contact.propId !== id && contact.otherId !== id) contacts.append(at, next);
  }
}
