import { Vector, ZERO } from '../../math/vector';
import { getGroundNormal } from '../state/position';
import { Character, CharacterFlag } from '../state/character';
import { takeOff } from '../state/landing';
import { NO_LEEWAY, setRelief } from '../collide/contact-filter';
import { closeCoyoteWindow, forgetPress } from './jump-buffer';
import { surfaceVelocity } from '../state/gravity';
import { contactAt, contactCount, enter, isWalkable, scan } from '../collide/find-contacts';
import { TOUCH } from '../state/tolerances';

const normal = Vector.scratch();
const surface = Vector.scratch();

/** Uses up a request to drop through the ground. */
export function takeDrop(character: Character): void {
  const ground = character.ground;
  character.mark(CharacterFlag.WantsDrop, false);
  if (!ground || !ground.policies.isOneWay || !character.isGrounded || character.has(CharacterFlag.Contained)) return;
  getGroundNormal(normal, character);
  surfaceVelocity(surface, character, ground, ZERO, normal);
  takeOff(character);
  // Whatever the transfer, ground that sinks must not get away from under it.
  character.inheritedZ = min(character.inheritedZ, surface.z);
  forgetPress(character);
  closeCoyoteWindow(character);
  character.mark(CharacterFlag.Dropping, true);
}

/** A drop lasts until the lower cap's centre is level with the surface, so that no piece beside it catches it. */
export function followDrop(character: Character): void {
  enter(character);
  setRelief(NO_LEEWAY);
  scan(ZERO, TOUCH);
  for (let index = 0; index < contactCount; index++) {
    const contact = contactAt(index);
    if (contact.body.policies.isOneWay && contact.distance > 0 && isWalkable(contact)) return;
  }
  character.mark(CharacterFlag.Dropping, false);
}
