import { Vector } from '../../math/vector';

/**
 * The move that a character means to make in this tick, in its axes. Its mode fills this in, the crowd shares out
 * room by it, and `moveAndSlide` carries it out. It starts with the displacement.
 */
@unmanaged
export class MoveIntent extends Vector {
  /** The character's `fall` velocity during the move: with this tick's gravity, if the mode has any. */
  fallX: i64;
  fallY: i64;
  fallZ: i64;
  /** Once it is on the ground: how far it follows that down, and whether it steps up stairs. */
  snapDistance: i64;
  mayStep: bool;
  /** For one with no ground: whether a floor is only an obstacle to slide along. */
  staysAloft: bool;
  unused: u32;

  @inline static create(): MoveIntent {
    return changetype<MoveIntent>(memory.data(offsetof<MoveIntent>(), 8));
  }

  @inline get displacement(): Vector {
    return this;
  }

  @inline get fall(): Vector {
    return Vector.inside(this, offsetof<MoveIntent>('fallX'));
  }
}
