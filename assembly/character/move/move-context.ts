import { copyRecord } from '../../base/storage';
import { Body } from '../../body/body';
import { perTick } from '../../body/clock';
import { Vector } from '../../math/vector';
import { ContactQuery } from '../collide/contact-query';
import { PLANE_SET_BYTES, PlaneSet } from '../collide/plane-solver';
import { Character } from '../state/character';
import { Constraints, NO_CONSTRAINTS } from './constraints';
import { Support } from './support';

/** A support and the position that goes with it, kept so that a try can be undone. */
@unmanaged
export class Foothold extends Support {
  positionX: i64;
  positionY: i64;
  positionZ: i64;

  @inline static reserve(): Foothold {
    return changetype<Foothold>(memory.data(offsetof<Foothold>(), 8));
  }

  @inline get position(): Vector {
    return Vector.inside(this, offsetof<Foothold>('positionX'));
  }
}

/** The context of one character's own move: its contact query, how far it has got, and what it has met. */
@unmanaged
export class MoveContext extends ContactQuery {
  /** The lower cap, from where the move began. */
  positionX: i64;
  positionY: i64;
  positionZ: i64;
  /** How many substeps the tick's move is cut into, or zero for a move that takes no time. */
  substepCount: i64;
  constraints: Constraints;
  /** The lift whose deck it must not leave. */
  lift: Body | null;

  @inline static create(): MoveContext {
    return changetype<MoveContext>(memory.data(<i32>CONTEXT_BYTES, 8));
  }

  @inline get position(): Vector {
    return Vector.inside(this, offsetof<MoveContext>('positionX'));
  }

  /** What is under it at `position`. */
  @inline get support(): Support {
    return changetype<Support>(changetype<usize>(this) + SUPPORT);
  }

  /** What its last air move ran into. */
  @inline get obstacles(): PlaneSet {
    return changetype<PlaneSet>(changetype<usize>(this) + OBSTACLES);
  }

  /** The walls that its last ground move ran into, as they cut the floor, seen from above. */
  @inline get barriers(): PlaneSet {
    return changetype<PlaneSet>(changetype<usize>(this) + BARRIERS);
  }

  /** How far gravity would bend the present substep down. */
  get freeFall(): i64 {
    const count = this.substepCount;
    const wholeTick = count === 0 ? 0 : perTick(perTick(this.character.gravity)) >> 1;
    return count <= 1 ? wholeTick : wholeTick / (count * count);
  }

  /** Starts where the character is, with nothing under it and no constraint. */
  @inline beginMove(character: Character): void {
    this.begin(character);
    this.position.clear();
    this.support.lose();
    this.substepCount = 0;
    this.constraints = NO_CONSTRAINTS;
    this.lift = null;
  }

  keepIn(foothold: Foothold): void {
    copyRecord<Support>(foothold, this.support);
    foothold.position.copy(this.position);
  }

  returnTo(foothold: Foothold): void {
    copyRecord<Support>(this.support, foothold);
    this.position.copy(foothold.position);
  }
}

const SUPPORT: usize = offsetof<MoveContext>();
const OBSTACLES: usize = SUPPORT + offsetof<Support>();
const BARRIERS: usize = OBSTACLES + PLANE_SET_BYTES;
const CONTEXT_BYTES: usize = BARRIERS + PLANE_SET_BYTES;
