import { DEBUG, spoil } from '../../base/debug';
import { Body } from '../../body/body';
import { dotFlat, ratio } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { Stance } from '../state/character';

/** What is under a character during a move. It starts with its normal, in the character's axes. */
@unmanaged
export class Support extends Vector {
  stance: Stance;
  body: Body | null;
  isOnEdge: bool;
  unused: u32;

  @inline static reserve(): Support {
    return changetype<Support>(memory.data(offsetof<Support>(), 8));
  }

  @inline get normal(): Vector {
    return this;
  }

  @inline get isGround(): bool {
    return this.stance >= Stance.Ground;
  }

  @inline restOn(stance: Stance, body: Body | null, normal: Vector): void {
    this.stance = stance;
    this.body = body;
    this.isOnEdge = false;
    this.copy(normal);
  }

  @inline lose(): void {
    if (DEBUG) spoil(this, offsetof<Vector>());
    this.stance = Stance.Air;
    this.body = null;
  }
}

/** How far a level vector rises along ground with this normal. */
export function riseOf(level: Vector, groundNormal: Vector): i64 {
  return ratio(-dotFlat(level.x, level.y, groundNormal.x, groundNormal.y), groundNormal.z);
}
