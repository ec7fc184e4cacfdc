import { Body } from '../../body/body';
import { Vector, ZERO } from '../../math/vector';
import { alignWithField } from '../carry/up-field';
import { ContactQuery } from '../collide/contact-query';
import { collideCapsule, depthAt } from '../collide/find-contacts';
import { Character, CharacterFlag } from '../state/character';
import { clearGround, restoreAirJumps } from '../state/landing';
import { Mode } from '../state/mode';
import { dismount, setMode } from '../state/mount';
import { forgetBerth } from '../state/position';
import { levelAboveSeat, reseat } from '../state/seat';
import { OVERLAP } from '../state/tolerances';
import { closeCoyoteWindow, openCoyoteWindow } from './coyote-time';
import { findVehicleAround, setEnclosure } from './enclosure';
import { clearVelocity } from './knockback';

// The mode `attached`: it makes no move of its own. `state/seat.ts` keeps its place, and `carry/seat-sweep.ts` its room.

const ENDED: CharacterFlag =
  CharacterFlag.Reshaped | CharacterFlag.Embedded | CharacterFlag.Dropping | CharacterFlag.Rising;

const query = ContactQuery.create();
const point = Vector.scratch();

/** `center` is in the seat's space. */
export function attach(character: Character, seat: Body, center: Vector): void {
  forgetBerth(character);
  clearGround(character);
  setMode(character, Mode.Attached, seat);
  clearVelocity(character);
  closeCoyoteWindow(character);
  restoreAirJumps(character);
  character.rare.seat.copy(center);
  seat.pose.toOuter(point, center);
  alignWithField(character, point);
  reseat(character);
  character.stepLag = 0;
  character.hasHistory = false;
  character.flags = (character.flags & ~ENDED) | CharacterFlag.Placed;
}

/** Its vehicle is solid to it again, so the next step gets it out as it does one who was put there. It can still jump. */
export function detach(character: Character): void {
  if (!character.isAttached) return;
  const shell = findVehicleAround(character);
  dismount(character);
  openCoyoteWindow(character);
  if (shell) setEnclosure(character, shell);
  // To one that is placed, any mesh is a room.
  character.mark(CharacterFlag.Placed, shell === null);
  character.mark(CharacterFlag.Reshaped, shell !== null);
}

/** An ancestor that it sits inside is part of its vehicle, as the hull under a turret is. */
function findVehicle(character: Character): void {
  query.begin(character);
  const contacts = collideCapsule(query, ZERO, 0);
  let levels = <i32>character.rare.vehicleLevels;
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    if (contact.gap < -OVERLAP) levels = max(levels, levelAboveSeat(character, contact.body));
  }
  character.rare.vehicleLevels = <u16>levels;
}

/** It cannot be moved out of anything, so it is pinned by what it is in. */
export function settleInSeat(character: Character): void {
  reseat(character);
  if (character.has(CharacterFlag.Placed)) findVehicle(character);
  query.begin(character);
  if (depthAt(query, ZERO) > OVERLAP) character.mark(CharacterFlag.Pinned, true);
  character.mark(CharacterFlag.Placed | CharacterFlag.Reshaped, false);
}
