import { ZERO } from '../math/vector';
import { Character, CharacterFlag } from './character';
import { takeOff } from './ground';
import { NO_LEEWAY, setRelief } from './leeway';
import { closeCoyoteWindow, forgetPress } from './leniency';
import { contactAt, contactCount, enter, isWalkable, scan } from './surroundings';
import { TOUCH } from './tolerances';

/** Uses up a request to drop through the ground. */
export function takeDrop(character: Character): void {
  const ground = character.ground;
  character.mark(CharacterFlag.WantsDrop, false);
  if (!ground || !ground.policies.isOneWay || !character.isGrounded || character.has(CharacterFlag.Contained)) return;
  takeOff(character);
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
