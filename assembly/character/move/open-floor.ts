import { TAKES_SHORT_CUTS } from '../../base/debug';
import { Body } from '../../body/body';
import { isAlone, VICINITY } from '../../body/broadphase';
import { Bounds } from '../../collision/bounds';
import { Excess } from '../../collision/excess';
import { ShapeKind } from '../../collision/shape';
import { measureSolid } from '../../collision/solids';
import { UP, Vector } from '../../math/vector';
import { findBodiesNear } from '../collide/near-bodies';
import { Character, CharacterFlag, Stance } from '../state/character';
import { locate } from '../state/position';
import { Constraints } from './constraints';

// The commonest move is a short one over the level top of a solid, with nothing else near. A ground move would
// collide once, find a gap of zero, and change nothing, so this short cut does that alone.

const anchor = Vector.scratch();
const excess = Excess.reserve();
const region = Bounds.scratch();

/** Whether a ground move of at most half a radius would gather no other body. */
function hasOnlyGroundNear(character: Character, ground: Body): bool {
  if (3 * character.radius + 2 * character.halfHeight < VICINITY && isAlone(ground)) return true;
  region.setPoint(character.position);
  region.highZ += 2 * character.halfHeight;
  region.grow(2 * character.radius);
  return findBodiesNear(character, region, true, character.mask).count === 1;
}

/** Does all that `moveAndSlide` would, or else nothing and returns false. */
export function crossOpenFloor(character: Character, move: Vector, constraints: Constraints): bool {
  const ground = character.ground;
  if (!TAKES_SHORT_CUTS || !ground || ground.shape.kind > ShapeKind.Hull) return false;
  if (
    character.stance !== Stance.Ground ||
    character.frame ||
    character.has(CharacterFlag.Pinned | CharacterFlag.Contained)
  )
    return false;
  if (!character.groundNormal.isUp() || !ground.pose.isLevel || (ground.isPenetrable && ground.policies.isOneWay))
    return false;
  if (abs(move.x) + abs(move.y) > character.radius >> 1 || !hasOnlyGroundNear(character, ground)) return false;
  anchor.set(move.x, move.y, 0);
  if (constraints.count > 0 && constraints.crossedAt(anchor)) return false;
  ground.pose.unrotate(anchor, anchor);
  anchor.add(character.anchor);
  measureSolid(excess, ground.shape, anchor, UP);
  if (!excess.isFace || (excess.x | excess.y) !== 0 || excess.z !== character.radius) return false;
  character.anchor.copy(anchor);
  locate(character);
  character.mark(CharacterFlag.Rising | CharacterFlag.Dropping | CharacterFlag.OnEdge, false);
  return true;
}
