import { DEBUG } from '../../base/debug';
import { Block } from '../../base/storage';
import { Body } from '../../body/body';
import { Part } from '../../collision/gathering';
import { Nearest } from '../../collision/nearest';
import { Triangle } from '../../collision/triangle';
import { scale } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { NOISE } from '../state/tolerances';

/** How a capsule lies to one convex piece, in the character's axes. Its plane has the whole piece behind it. */
@unmanaged
export class Contact extends Nearest {
  /** In the debug core, the version of `part` that it was found with. */
  partVersion: u16;
  body: Body;
  /** The piece: a convex part, or one of a part's triangles. Valid until the next search for contacts. */
  part: Part;
  triangle: Triangle | null;
  /** Between the surfaces; negative when they overlap. */
  gap: i64;
  /** How far the piece is taken to lie behind where it is. */
  allowedPenetration: i64;

  @inline static reserve(): Contact {
    return changetype<Contact>(memory.data(offsetof<Contact>(), 8));
  }

  /** An edge in the plane of a face is never nearer than the face, except by rounding. */
  @inline get rank(): i64 {
    return this.isFace ? this.gap : this.gap + NOISE;
  }

  /** The height of the piece's nearest point over the centre of the lower cap. */
  @inline get pointHeight(): i64 {
    return this.height - scale(this.distance, this.z);
  }

  @inline allowPenetration(depth: i64): void {
    this.allowedPenetration = depth;
    this.distance += depth;
    this.gap += depth;
  }

  /** The piece's nearest point, from the centre of the lower cap. */
  getPoint(out: Vector): void {
    out.set(0, 0, this.height);
    out.advance(this.normal, -this.distance);
  }

  /** How far this contact's point stands out in front of another's plane. Zero on one flat surface. */
  protrusion(other: Contact): i64 {
    return other.distance - scale(this.distance, this.along(other.normal)) + scale(this.height - other.height, other.z);
  }

  /** Whether it is the deeper of two. */
  isDeeperThan(other: Contact): bool {
    return this.gap < other.gap || (this.gap === other.gap && this.precedes(other));
  }

  /** Breaks a tie. Signs come last, so that a mirrored scene makes the mirrored choice. */
  precedes(other: Contact): bool {
    if (this.z !== other.z) return this.z > other.z;
    if (this.gap !== other.gap) return this.gap < other.gap;
    if (abs(this.x) !== abs(other.x)) return abs(this.x) < abs(other.x);
    if (this.isFace !== other.isFace) return this.isFace;
    if (this.height !== other.height) return this.height < other.height;
    if (this.body !== other.body) return this.body.id < other.body.id;
    return this.x !== other.x ? this.x < other.x : this.y < other.y;
  }
}

/** What one search found, in no set order. */
@unmanaged
export class ContactList extends Block {
  count: i32;
  /** Too much was near to be tested, or the query's budget is spent, so the list is empty and shows nothing. */
  hasOverflowed: bool;

  @inline static create(): ContactList {
    return changetype<ContactList>(memory.data(offsetof<ContactList>(), 8));
  }

  makeRoom(count: i32): void {
    this.ensure(<usize>(count + 1) * offsetof<Contact>());
  }

  @inline at(index: i32): Contact {
    if (DEBUG) assert(<u32>index < <u32>this.count, 'Past the last contact');
    return this.recordAt<Contact>(index);
  }

  /** The record after the last, which raising `count` takes in. */
  @inline get next(): Contact {
    return this.recordAt<Contact>(this.count);
  }

  /** Whether the search is sure that nothing is there. */
  @inline get isClear(): bool {
    return this.count === 0 && !this.hasOverflowed;
  }

  /** The contact that follows another in an order that is not the list's, or the first. */
  after(last: Contact | null): Contact | null {
    let next: Contact | null = null;
    for (let index = 0; index < this.count; index++) {
      const contact = this.at(index);
      if ((!last || last.precedes(contact)) && (!next || contact.precedes(next))) next = contact;
    }
    return next;
  }

  /** A face comes before an edge that is only deeper by rounding. */
  deepest(): Contact | null {
    if (this.count === 0) return null;
    let deepest = this.at(0);
    for (let index = 1; index < this.count; index++) {
      const contact = this.at(index);
      if (contact.rank < deepest.rank || (contact.rank === deepest.rank && contact.precedes(deepest)))
        deepest = contact;
    }
    return deepest;
  }
}
