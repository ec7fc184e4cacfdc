import { dotFlat, ONE, ratio, scale } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { Contact } from '../collide/contact';
import { isFloor } from '../collide/contact-planes';
import { Character } from '../state/character';
import { isPressedOn } from '../state/gravity';
import { mayFeelImpacts } from '../state/impacts';
import { isRisingPast } from '../state/landing';
import { TOUCH, WALL_LEAN } from '../state/tolerances';
import { clipAirVelocity } from './clip-velocity';
import { groundMove } from './ground-move';
import { MoveContext } from './move-context';
import { noteBarriers } from './note-impacts';
import { isStep } from './stair-step';

// An air move that meets a floor or a stair hands its substep to a ground move.

const before = Vector.scratch();

/** For a contact of the capsule at `probe`. */
export function isLanding(context: MoveContext, contact: Contact, probe: Vector): bool {
  if (!isFloor(context, contact, context.position) || !isPressedOn(context.character, contact)) return false;
  // A floor that is overlapped lifts even a rising character, which keeps its speed.
  return contact.gap < -TOUCH || !isRisingPast(context.character, contact.body, probe, contact);
}

/** The edge of a stair does not stop a jumper who runs into it, and could have walked up it. */
export function isStairEdge(context: MoveContext, contact: Contact, probe: Vector, move: Vector): bool {
  if (contact.isFace || contact.z <= WALL_LEAN || !isPressedOn(context.character, contact)) return false;
  return dotFlat(move.x, move.y, contact.x, contact.y) < 0 && isStep(context, contact, probe);
}

/** Being lifted over a stair uses up as much of a jump as rising so far would, so that the jump ends no higher. */
function spendRise(character: Character, lift: i64): void {
  if (lift > 0 && character.fallZ > 0)
    character.fallZ -= min(character.fallZ, scale(character.gravity, min(ratio(lift, character.fallZ), ONE)));
}

/** False, with the character where it was, if there is no footing. */
export function touchDown(context: MoveContext, move: Vector, mayStep: bool, isStair: bool): bool {
  const character = context.character;
  const support = context.support;
  before.copy(context.position);
  support.lose();
  const hasMoved = groundMove(context, move, context.radius >> 1, mayStep);
  const body = support.body;
  if (!hasMoved || !body) {
    context.position.copy(before);
    return false;
  }
  if (mayFeelImpacts(character)) noteBarriers(context, character.isGrounded ? character.ground : null);
  if (!isRisingPast(character, body, context.position, support) && isPressedOn(character, support)) return true;
  // It has been lifted, and flies on.
  support.lose();
  if (isStair) spendRise(character, context.positionZ - before.z - move.z);
  if (context.obstacles.count > 0) clipAirVelocity(character, context.obstacles, context.position, false);
  if (context.barriers.count > 0) clipAirVelocity(character, context.barriers, context.position, false);
  return true;
}
