import { Vector, ZERO } from '../../math/vector';
import { ContactQuery } from '../collide/contact-query';
import { collideCapsule } from '../collide/find-contacts';
import { Character, CharacterFlag } from '../state/character';
import { getGroundNormal } from '../state/ground';
import { surfaceVelocity } from '../state/ground-velocity';
import { takeOff } from '../state/landing';
import { TOUCH } from '../state/tolerances';
import { closeCoyoteWindow } from './coyote-time';
import { forgetPress } from './jump-buffer';

// Dropping down through one-way ground.

const query = ContactQuery.create();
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
  query.begin(character);
  query.isFiltered = false;
  const contacts = collideCapsule(query, ZERO, TOUCH);
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    if (contact.body.policies.isOneWay && contact.distance > 0 && query.isWalkable(contact)) return;
  }
  character.mark(CharacterFlag.Dropping, false);
}
