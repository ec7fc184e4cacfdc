import { hasModeBodies } from '../../body/bodies';
import { tickRate } from '../../body/clock';
import { Vector, ZERO } from '../../math/vector';
import { Contact } from '../collide/contact';
import { Character, CharacterFlag, Stance } from '../state/character';
import { clearGround, takeOff } from '../state/landing';
import { Mode } from '../state/mode';
import { dismount, setMode } from '../state/mount';
import { TOUCH } from '../state/tolerances';
import { detach } from './attached';
import { ascentOf, isGoingSideways, pressureOn, startClimbing, startMantling } from './climb';
import { allowJump, closeCoyoteWindow } from './coyote-time';
import { startCustom } from './custom';
import { startFlying } from './fly';
import { findGrip, findLedge, findWallAhead, isNearClimbable, isOverEdge, NO_LEDGE, Walls } from './grip';
import { isAtSurface, startSwimming } from './swim';
import { findImmersion } from './water';

// The rules for changing mode. Besides these, death ends every mode, and a teleport or the loss of a mount ends those
// that have one.

/** The Z of a normal at 14°. One who climbs by `set_rise` alone is taken this far round an edge, to stand well on it. */
const CREST: i64 = 1041847290;
/** One who has jumped off, dropped off or been knocked off does not catch a ladder for this share of a second. */
const CLIMB_DELAYS_PER_SECOND: i64 = 2;

const away = Vector.scratch();
const heading = Vector.scratch();

/** The game's own choice of `Walk`, `Fly` or `Custom`. Asking again changes nothing. */
export function chooseMode(character: Character, mode: Mode): void {
  detach(character);
  // Swimming and climbing are what a walker comes to by itself.
  if (mode === character.mode || (mode === Mode.Walk && character.mount !== null)) return;
  if (character.isOnHead) takeOff(character);
  if (mode === Mode.Fly) startFlying(character);
  else if (mode === Mode.Custom) startCustom(character);
  else setMode(character, Mode.Walk, null);
  character.mark(CharacterFlag.Rising, false);
  if (!character.isGrounded) closeCoyoteWindow(character);
}

/** It keeps no rise, which would throw it up past the top. */
function letGo(character: Character): void {
  character.fallZ = min<i64>(character.fallZ, 0);
  dismount(character);
}

function breakAway(character: Character): void {
  character.rare.climbDelay = <u16>(tickRate / CLIMB_DELAYS_PER_SECOND);
  letGo(character);
}

function jumpOff(character: Character, grip: Contact): void {
  away.set(grip.x, grip.y, 0);
  away.setDirection(away);
  character.steering.setAdvanced(ZERO, away, character.walkSpeed);
  breakAway(character);
  allowJump(character);
}

/** It comes down on the top in this tick's move. */
function topOut(character: Character, grip: Contact): void {
  if ((character.moveX | character.moveY) === 0) character.steering.clear();
  character.fallZ = -(max<i64>(grip.gap, 0) + 2 * TOUCH) * tickRate;
  dismount(character);
}

function isAtTop(character: Character, grip: Contact): bool {
  if (grip.z < character.walkableZ) return false;
  if (grip.isFace || grip.z >= CREST) return true;
  // With any gap, a wall behind a narrow top may be keeping it off.
  return grip.gap <= character.radius >> 7 && pressureOn(character, grip) > 0;
}

/** Its grip, which is on any body for as long as it mantles. */
function findHold(character: Character): Contact | null {
  const rare = character.rare;
  if (rare.mantleLeft > 0 && --rare.mantleLeft > 0) {
    const grip = findGrip(character, true);
    if (grip && (ascentOf(character, grip) > 0 || isAtTop(character, grip))) return grip;
    rare.mantleLeft = 0;
  }
  return findGrip(character, false);
}

/** Before a climber's move: its grip, or null if it has left the mode. */
export function holdOnOrLeave(character: Character): Contact | null {
  const grip = findHold(character);
  if (!character.inherited.isZero() || character.has(CharacterFlag.WantsDrop)) breakAway(character);
  else if (!grip) letGo(character);
  else if (isAtTop(character, grip)) topOut(character, grip);
  else if (character.pressLeft > 0 && character.rare.mantleLeft === 0) jumpOff(character, grip);
  else if (isGoingSideways(character, grip) && grip.gap > character.radius / 6) letGo(character);
  else if (pressureOn(character, grip) < 0 && findImmersion(character).water) letGo(character);
  else return grip;
  return null;
}

/** Before a swimmer's move: true if it leaves the mode to jump. */
export function leavesToJump(character: Character, depth: i64): bool {
  if (character.pressLeft === 0 || !isAtSurface(character, depth)) return false;
  // What is left of a plunge must not weaken it.
  character.inheritedZ = max<i64>(character.inheritedZ, 0);
  dismount(character);
  allowJump(character);
  return true;
}

/** A ladder may end up to a step below the floor that it leads to. */
function reachPastLadder(character: Character): void {
  const grip = character.rare.mantleLeft === 0 && character.fallZ > 0 ? findGrip(character, false) : null;
  if (!grip || !isOverEdge(grip)) return;
  const highest = grip.pointHeight + character.stepHeight;
  const wall = findWallAhead(character, -grip.x, -grip.y, Walls.Plain);
  const top = wall ? findLedge(character, wall, highest) : NO_LEDGE;
  if (top !== NO_LEDGE) startMantling(character, top);
}

function wantsToClimb(character: Character): bool {
  const rare = character.rare;
  if ((character.moveX | character.moveY) === 0 || rare.climbDelay > 0 || rare.climbSpeed === 0) return false;
  return rare.rise >= 0 || !character.isGrounded;
}

function catchLadder(character: Character): bool {
  if (!wantsToClimb(character) || !isNearClimbable(character)) return false;
  const wall = findWallAhead(character, character.moveX, character.moveY, Walls.Climbable);
  if (wall) startClimbing(character, wall.body);
  return wall !== null;
}

/** A swimmer climbs an edge that is at most a step above the surface. */
function climbOutOfWater(character: Character, depth: i64): void {
  if (!wantsToClimb(character) || character.rare.rise < 0 || !isAtSurface(character, depth)) return;
  heading.set(character.moveX, character.moveY, 0);
  // In a corner, one wall may be too tall and the other not.
  for (let side = 0; side < 2; side++) {
    const wall = findWallAhead(character, heading.x, heading.y, Walls.Plain);
    if (!wall || pressureOn(character, wall) <= 0) return;
    const top = findLedge(character, wall, character.halfHeight + depth + character.stepHeight);
    if (top !== NO_LEDGE) {
      startClimbing(character, wall.body);
      startMantling(character, top);
      return;
    }
    heading.flatten(wall);
  }
}

function followWater(character: Character): void {
  const immersion = findImmersion(character);
  const water = immersion.water;
  if (!water) {
    dismount(character);
  } else if (character.mode === Mode.Swim) {
    if (water !== character.mount) setMode(character, Mode.Swim, water);
    climbOutOfWater(character, immersion.depth);
  } else if (character.fallZ <= 0 || !isAtSurface(character, immersion.depth)) {
    // Otherwise it is on its way out, in a jump.
    startSwimming(character, water);
  }
}

/** One that was put in water swims from its first move, and does not fall for a tick. */
export function swimIfPutInWater(character: Character): void {
  if (character.mode === Mode.Walk && !character.has(CharacterFlag.Contained)) followWater(character);
}

/** After its own move: the changes that follow from where it has got to. A ladder comes before water. */
export function followSurroundings(character: Character): void {
  if (character.rare.climbDelay > 0) {
    character.rare.climbDelay--;
    character.noteRareChange();
  }
  if (character.mode !== Mode.Walk && character.mode < Mode.Swim) return;
  if (character.mount && character.stance === Stance.Steep) clearGround(character);
  if (character.mode === Mode.Climb) {
    if (!character.isGrounded) {
      reachPastLadder(character);
      return;
    }
    dismount(character);
  }
  // A lift that contains its riders takes them under water too.
  if (!hasModeBodies || character.has(CharacterFlag.Contained)) dismount(character);
  else if (!catchLadder(character)) followWater(character);
}
