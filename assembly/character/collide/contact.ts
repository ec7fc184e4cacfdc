import { Body } from '../../body/body';
import { Nearest } from '../../collision/nearest';
import { Part } from '../../collision/pieces';
import { Triangle } from '../../collision/triangle';
import { scale } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { NOISE } from '../state/tolerances';

/** How a capsule lies to one convex piece, in the character's axes. Its plane has the whole piece behind it. */
@unmanaged
export class Contact extends Nearest {
  body: Body;
  /** The piece. Valid until the surroundings are gathered again. */
  part: Part;
  triangle: Triangle | null;
  /** Between the surfaces; negative when they overlap. */
  gap: i64;
  /** How far the piece is taken to lie behind where it is. */
  leeway: i64;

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

  @inline setBack(leeway: i64): void {
    this.leeway = leeway;
    this.distance += leeway;
    this.gap += leeway;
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
