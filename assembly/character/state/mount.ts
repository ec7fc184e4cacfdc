import { Body } from '../../body/body';
import { lastingVelocityBetween } from '../../body/own-velocity';
import { applyTransfer } from '../../body/transfer';
import { Vector } from '../../math/vector';
import { Character, CharacterFlag } from './character';
import { takePlaneAlong } from './locked-axis';
import { Mode } from './mode';
import { getCenter, reanchor } from './position';
import { forgetPush } from './push-velocity';
import { MAX_CHARACTER_SPEED } from './tolerances';

// A mount carries a character that has no ground. As with ground, its motion reaches the character exactly once: as
// carry while it is the mount, and as velocity afterwards.

const point = Vector.scratch();
const velocity = Vector.scratch();

/** The point of the character that keeps its place on its carrier, in the world. */
export function getCarriedPoint(out: Vector, character: Character): void {
  if (character.isAttached) getCenter(out, character);
  else out.copy(character.position);
}

/** Restates the inherited velocity for another mount. One who leaves for none keeps the share that `transfer` gives. */
function handOver(character: Character, next: Body | null): void {
  const last = character.mount;
  getCarriedPoint(point, character);
  lastingVelocityBetween(velocity, character.airCarrier, next ? next : character.frame, point);
  velocity.limitLength(MAX_CHARACTER_SPEED);
  character.basis.unrotate(velocity, velocity);
  if (last && !next) applyTransfer(velocity, last);
  character.inherited.add(velocity);
  character.inherited.limitLength(MAX_CHARACTER_SPEED);
  if (character.has(CharacterFlag.Pushed)) forgetPush(character);
}

/** Every change of mode or of mount ends here. */
export function setMode(character: Character, mode: Mode, mount: Body | null): void {
  const rare = character.rare;
  if (mount !== character.mount && !character.isGrounded) handOver(character, mount);
  if (character.isAttached) {
    rare.seat.clear();
    rare.vehicleLevels = 0;
    character.mark(CharacterFlag.Pinned, false);
  }
  if (mode !== Mode.Climb) rare.mantleLeft = 0;
  rare.mode = <u8>mode;
  rare.mountId = mount ? mount.id : 0;
  character.noteRareChange();
  character.mount = mount;
  if (mount) character.searchHint = mount;
  if (character.carrier !== character.expectedCarrier) reanchor(character);
  takePlaneAlong(character);
}

/** Ends a mode that has a mount, and leaves any other alone. */
export function dismount(character: Character): void {
  if (character.mount) setMode(character, Mode.Walk, null);
}
