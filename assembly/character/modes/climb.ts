import { Body } from '../../body/body';
import { tickRate } from '../../body/clock';
import { clamp, divide, ONE, ratio, scale } from '../../math/fixed';
import { MAX_COUNTDOWN } from '../../math/limits';
import { Vector, ZERO } from '../../math/vector';
import { Contact } from '../collide/contact';
import { Character, CharacterFlag } from '../state/character';
import { clearGround, restoreAirJumps } from '../state/landing';
import { Mode } from '../state/mode';
import { setMode } from '../state/mount';
import { WALL_LEAN } from '../state/tolerances';
import { closeCoyoteWindow } from './coyote-time';
import { FACING, facingOf, isOverEdge } from './grip';
import { clearVelocity } from './knockback';

// The mode `climb`: it moves along the surface of its grip, which at the top takes it round the edge and onto the floor.
// To mantle is to climb a low ledge that is not climbable, straight up and for no longer than that should take.

const level = Vector.scratch();
const slope = Vector.scratch();
const velocity = Vector.scratch();

export function startClimbing(character: Character, body: Body): void {
  clearGround(character);
  setMode(character, Mode.Climb, body);
  clearVelocity(character);
  closeCoyoteWindow(character);
  restoreAirJumps(character);
  character.mark(CharacterFlag.Rising | CharacterFlag.Dropping, false);
}

/** For a climber. `top` is the ledge's height over the centre of the lower cap. */
export function startMantling(character: Character, top: i64): void {
  const ticks = divide((top + 2 * character.radius) * tickRate, character.rare.climbSpeed);
  character.rare.mantleLeft = <u16>clamp(ticks + 2, 1, MAX_COUNTDOWN);
}

/** How its move lies to the grip: 1 towards it, -1 away from it, and 0 along it or with no move. */
export function pressureOn(character: Character, grip: Contact): i64 {
  const facing = facingOf(character.moveX, character.moveY, grip);
  return <i64>(facing >= FACING) - <i64>(facing <= -FACING);
}

export function isGoingSideways(character: Character, grip: Contact): bool {
  return (character.moveX | character.moveY) !== 0 && pressureOn(character, grip) === 0;
}

/** The input along the surface, up being positive. */
export function ascentOf(character: Character, grip: Contact): i64 {
  if (character.rare.rise !== 0) return character.rare.rise;
  slope.set(character.moveX, character.moveY, 0);
  return pressureOn(character, grip) * slope.length();
}

/** Sets `velocity` to the input along a wall. It goes straight on past a corner, and does not follow that round. */
function findSidestep(character: Character, grip: Contact): void {
  velocity.set(character.moveX, character.moveY, 0);
  if (grip.isFace || velocity.along(level) < 0) velocity.flatten(level);
}

export function steerClimber(character: Character, grip: Contact): void {
  const isMantling = character.rare.mantleLeft > 0;
  const isSideways = !isMantling && isGoingSideways(character, grip);
  let ascent = isMantling ? ONE : ascentOf(character, grip);
  let speed = character.rare.climbSpeed;
  if (isOverEdge(grip)) {
    // No tick takes it far round the edge, and it comes to rest under whatever keeps it from following that.
    speed = min(speed, (character.radius >> 1) * tickRate);
    if (ascent > 0) ascent = scale(ascent, clamp(ONE - ratio(grip.gap, character.radius >> 2), 0, ONE));
  }
  const isDroppingOff = ascent < 0 && !grip.isFace && grip.z < -WALL_LEAN;
  level.set(grip.x, grip.y, 0);
  const sine = level.setDirection(level);
  if (isDroppingOff) slope.set(0, 0, ONE);
  else slope.set(-scale(level.x, grip.z), -scale(level.y, grip.z), sine);
  velocity.clear();
  if (isSideways) findSidestep(character, grip);
  velocity.advance(slope, ascent);
  velocity.limitLength(ONE);
  // One who is idle closes only a wide gap, and so does not drift.
  const isActive = !velocity.isZero() || grip.gap > character.radius >> 3;
  velocity.setAdvanced(ZERO, velocity, speed);
  if (isActive && !isDroppingOff && (grip.isFace || !isSideways))
    velocity.advance(grip, -clamp(grip.gap * tickRate, 0, speed));
  if (isActive && !isMantling && grip.body !== character.mount) startClimbing(character, grip.body);
  character.setOwnVelocity(velocity);
}
