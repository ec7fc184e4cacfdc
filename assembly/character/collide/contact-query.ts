import { DEBUG } from '../../base/debug';
import { Body } from '../../body/body';
import { closestToSolid, closestToTriangle } from '../../collision/closest';
import { Part } from '../../collision/gathering';
import { Triangle } from '../../collision/triangle';
import { clamp, ONE } from '../../math/fixed';
import { IDENTITY, Pose } from '../../math/pose';
import { Vector } from '../../math/vector';
import { Character, CharacterFlag } from '../state/character';
import { MAX_SQUEEZE } from '../state/tolerances';
import { Contact } from './contact';
import { MAX_WORK } from './work';

const spare = Contact.reserve();
const start = Vector.scratch();

/**
 * The context of every collision test of one capsule at one moment. Positions and normals are in the query's space,
 * whose origin is the centre of the lower cap and whose axes are the character's. There the capsule is always upright,
 * and numbers are small. The record starts with that space's pose, whose rotation is set only if there is a frame.
 */
@unmanaged
export class ContactQuery extends Pose {
  /** The origin in the carrier's space. */
  anchorX: i64;
  anchorY: i64;
  anchorZ: i64;
  /** Where the tests to come are heading, so that one gathering serves several. */
  headingX: i64;
  headingY: i64;
  headingZ: i64;
  /** Where the present substep of a move began. The contact filter looks from there. */
  substepStartX: i64;
  substepStartY: i64;
  substepStartZ: i64;
  /** In a sweep, the same in the world, and when; otherwise the time is negative. */
  sweepStartX: i64;
  sweepStartY: i64;
  sweepStartZ: i64;
  sweepStartTime: i64;
  /** The sweep that it belongs to, or zero. It outlasts `begin`. */
  sweepNumber: u64;
  /** The character's radius, less any squeeze. */
  radius: i64;
  /** Between the centres of the caps. */
  length: i64;
  /** The moment of the tick at which the bodies are posed. */
  time: i64;
  /** How much less deep than before a reported body may be in a character that it has pinned. */
  recovery: i64;
  /** What is left of its budget, which `work.ts` describes. It outlasts `beginAt`. */
  workLeft: i32;
  character: Character;
  /** The one body to test, or null for all that are solid to the character. */
  onlyBody: Body | null;
  /** False to see one-way and reported bodies as they are, with their true depths. */
  isFiltered: bool;
  isPinned: bool;
  hasGathered: bool;
  unused: u16;

  @inline static create(): ContactQuery {
    return changetype<ContactQuery>(memory.data(offsetof<ContactQuery>(), 8));
  }

  @inline get anchor(): Vector {
    return Vector.inside(this, offsetof<ContactQuery>('anchorX'));
  }

  @inline get heading(): Vector {
    return Vector.inside(this, offsetof<ContactQuery>('headingX'));
  }

  @inline get substepStart(): Vector {
    return Vector.inside(this, offsetof<ContactQuery>('substepStartX'));
  }

  @inline get sweepStart(): Vector {
    return Vector.inside(this, offsetof<ContactQuery>('sweepStartX'));
  }

  /** Puts the origin at a point, given both in the world and in the carrier's space, at a moment of the tick. */
  beginAt(character: Character, position: Vector, anchor: Vector, time: i64): void {
    this.origin.copy(position);
    this.anchor.copy(anchor);
    this.heading.clear();
    this.substepStart.clear();
    this.sweepStartTime = -1;
    this.radius = character.radius;
    this.length = 2 * character.halfHeight;
    this.time = time;
    this.recovery = 0;
    this.character = character;
    this.onlyBody = null;
    this.isFiltered = true;
    this.isPinned = character.has(CharacterFlag.Pinned);
    this.hasGathered = false;
  }

  /** Puts the origin where the character is, with the bodies where they end the tick, and gives it a whole budget. */
  begin(character: Character): void {
    this.beginAt(character, character.position, character.anchor, ONE);
    this.workLeft = MAX_WORK;
  }

  @inline get isSpent(): bool {
    return this.workLeft < 0;
  }

  testOnly(body: Body): void {
    if (DEBUG) assert(!this.hasGathered, 'Other bodies have been gathered already');
    this.onlyBody = body;
  }

  /** It only saves work. */
  expectMove(move: Vector): void {
    const most = 4 * this.radius;
    this.heading.set(clamp(move.x, -most, most), clamp(move.y, -most, most), clamp(move.z, -most, most));
  }

  /** Thins the capsule by a depth that it already had. Zero gives it its own radius. */
  squeeze(depth: i64): void {
    this.radius = this.character.radius - clamp(depth, 0, MAX_SQUEEZE);
  }

  @inline isWalkable(normal: Vector): bool {
    return normal.z >= this.character.walkableZ;
  }

  /** So near the capsule's axis that the next move could cross the surface. No solve goes on from here. */
  @inline isTooDeep(contact: Contact): bool {
    return contact.distance <= this.radius >> 4;
  }

  /** The narrow phase: whether a piece is within `reach` of an upright segment from `from`, in the part's space. */
  measure(out: Contact, part: Part, triangle: Triangle | null, from: Vector, height: i64, reach: i64): bool {
    const rotation = part.rotation;
    const isNear = triangle
      ? closestToTriangle(out, triangle, from, rotation.rowZ, height, reach)
      : closestToSolid(out, part.shape, from, rotation.rowZ, height, reach);
    if (!isNear) return false;
    if (out.isUp()) out.set(rotation.xz, rotation.yz, rotation.zz);
    else if (rotation !== IDENTITY) rotation.rotate(out.normal, out.normal);
    if (DEBUG) out.partVersion = part.version;
    out.body = changetype<Body>(part.owner);
    out.part = part;
    out.triangle = triangle;
    out.gap = out.distance - this.radius;
    out.allowedPenetration = 0;
    return true;
  }

  /** The contact with the same piece from another position, if its gap there is at most `range`. */
  measureFrom(out: Contact, contact: Contact, position: Vector, range: i64): bool {
    this.partOf(contact).toShapeSpace(start, position);
    if (!this.measure(out, contact.part, contact.triangle, start, this.length, this.radius + range)) return false;
    out.allowPenetration(contact.allowedPenetration);
    return true;
  }

  /** Whether a contact's piece is within `reach` of a point. */
  isPieceNear(contact: Contact, point: Vector, reach: i64): bool {
    this.partOf(contact).toShapeSpace(start, point);
    return this.measure(spare, contact.part, contact.triangle, start, 0, reach);
  }

  @inline partOf(contact: Contact): Part {
    if (DEBUG) assert(contact.partVersion === contact.part.version, "A later search has replaced the contact's part");
    return contact.part;
  }
}
