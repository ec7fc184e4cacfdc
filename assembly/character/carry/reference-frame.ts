import { Body } from '../../body/body';
import { pointVelocity } from '../../body/delta';
import { applyTransfer } from '../../body/transfer';
import { METRE, ONE } from '../../math/fixed';
import { MAX_SPEED } from '../../math/limits';
import { Matrix } from '../../math/matrix';
import { arcTangent, cosine, sine, toTurn } from '../../math/trigonometry';
import { UP, Vector } from '../../math/vector';
import { turnTouches } from '../collide/touches';
import { Character, CharacterFlag } from '../state/character';
import { keepVelocityInPlane, layPlane } from '../state/locked-axis';
import { forgetBerth, reanchor } from '../state/position';
import { reseat } from '../state/seat';
import { MAX_CHARACTER_SPEED } from '../state/tolerances';
import { alignWithField, clearTilt } from './up-field';

// A character's reference frame is the body whose axes it uses as its own, and that carries it in the air too.

/** Within this of a half turn (0.08°, as one plus the cosine), the shortest arc has no trustworthy axis. */
const HALF_TURN_SLACK: i64 = 1024;

/** From the old axes to the new. */
const change = Matrix.scratch();
const oldBasis = Matrix.scratch();
const inverse = Matrix.scratch();
const forward = Vector.scratch();
const oldUp = Vector.scratch();
const velocity = Vector.scratch();

/** Takes the facing along the shortest arc from the old up to the new. */
function turnFacing(character: Character): void {
  forward.set(cosine(character.facing), sine(character.facing), 0);
  change.rotate(forward, forward);
  change.rotate(oldUp, UP);
  const closeness = ONE + oldUp.z;
  if (closeness > HALF_TURN_SLACK) {
    forward.set(forward.x * closeness - forward.z * oldUp.x, forward.y * closeness - forward.z * oldUp.y, 0);
    forward.setDirection(forward);
  }
  character.facing = toTurn(arcTangent(forward.y, forward.x));
}

/** Restates the velocities in the new axes, and relative to the new frame. */
function convertVelocities(character: Character, last: Body | null): void {
  const next = character.frame;
  const steering = character.steering;
  const inherited = character.inherited;
  const basis = character.basis;
  change.rotate(steering, steering);
  change.rotate(character.fall, character.fall);
  change.rotate(inherited, inherited);
  change.rotate(character.knock, character.knock);
  character.knock.limitLength(MAX_CHARACTER_SPEED);
  if (character.isGrounded) {
    inherited.z = 0;
  } else {
    character.fall.z += steering.z;
    // On a mount, its velocities are relative to that.
    if (last && !character.mount) {
      pointVelocity(velocity, last, character.position);
      // One that other ground has only just let go has had its share, and was never carried by the frame.
      const wasCarried = character.announcedGroundId === 0 || character.announcedGroundId === last.id;
      if (!next && wasCarried) applyTransfer(velocity, last);
      basis.unrotate(velocity, velocity);
      inherited.add(velocity);
    }
    if (next && !character.mount) {
      pointVelocity(velocity, next, character.position);
      basis.unrotate(velocity, velocity);
      inherited.subtract(velocity);
    }
  }
  steering.z = 0;
  inherited.limitLength(MAX_CHARACTER_SPEED);
  character.fall.limitLength(MAX_CHARACTER_SPEED);
}

/** Enters, switches or, with null, clears the frame, or takes up its changed field. The lower cap stays where it is. */
export function setFrame(character: Character, next: Body | null): void {
  const last = character.frame;
  oldBasis.copy(character.basis);
  clearTilt(character);
  character.frame = next;
  character.frameId = next ? next.id : 0;
  alignWithField(character, character.position);
  inverse.setInverse(character.basis);
  change.setProduct(inverse, oldBasis);
  turnFacing(character);
  if (character.isAlive) convertVelocities(character, last);
  forgetBerth(character);
  change.rotate(character.extras.push, character.extras.push);
  turnTouches(character, change);
  change.rotate(character.rare.jumpVelocity, character.rare.jumpVelocity);
  character.rare.jumpVelocity.limitLength(2 * MAX_SPEED - METRE);
  character.flags |= CharacterFlag.Reshaped;
  if (character.carrier !== character.expectedCarrier) reanchor(character);
  if (character.isAttached) reseat(character);
  if (next !== last) layPlane(character);
  else if (character.isInPlane) keepVelocityInPlane(character);
}
