// Generated from src/host/character-table.ts by `npm run options`.

import { Identified } from '../../base/table';
import { isWithin, METRE, ONE } from '../../math/fixed';
import {
  MAX_ACCELERATION,
  MAX_CHARACTER_SIZE,
  MAX_COUNTDOWN,
  MAX_FORCE,
  MAX_HEALTH,
  MAX_MASS,
  MAX_SLOPE,
  MAX_SPEED,
  MIN_MASS,
  MIN_RADIUS,
  UNLIMITED,
} from '../../math/limits';

/** What `configure` sets. After the first, every 8-byte word is one setting. */
@unmanaged
export class CharacterSettings extends Identified {
  /** State, not a setting. */
  flags: u32;
  radius: i64;
  standingHalfHeight: i64;
  walkSpeed: i64;
  jumpSpeed: i64;
  gravity: i64;
  airControl: i64;
  maxFallSpeed: i64;
  /** In turns with 32 fraction bits. */
  maxSlope: i64;
  stepHeight: i64;
  snapDistance: i64;
  coyoteTicks: i64;
  jumpBufferTicks: i64;
  turnWithGround: i64;
  collideWithCharacters: i64;
  knockbackFriction: i64;
  acceleration: i64;
  jumpCut: i64;
  fullHealth: i64;
  crouchHalfHeight: i64;
  crouchSpeed: i64;
  layers: u64;
  mask: u64;
}

/** The settings that most characters leave alone. Every 8-byte word is one. */
@unmanaged
export class RareSettings {
  swimSpeed: i64;
  climbSpeed: i64;
  flySpeed: i64;
  airJumps: i64;
  airDrag: i64;
  lockAxis: i64;
  hitSpeed: i64;
  mass: i64;
  strength: i64;
  pushesCharacters: i64;
  standable: i64;
}

export function isValidCharacterSettings(settings: CharacterSettings): bool {
  if (offsetof<CharacterSettings>() + offsetof<RareSettings>() > 64 * 8)
    ERROR('The `given` mask of a command has bits for only 64 words.');
  return (
    isWithin(settings.radius, MIN_RADIUS, MAX_CHARACTER_SIZE) &&
    isWithin(settings.standingHalfHeight, 0, MAX_CHARACTER_SIZE) &&
    isWithin(settings.walkSpeed, 0, MAX_SPEED) &&
    isWithin(settings.jumpSpeed, 0, MAX_SPEED) &&
    isWithin(settings.gravity, 0, MAX_ACCELERATION) &&
    (isWithin(settings.airControl, 0, MAX_ACCELERATION) || settings.airControl === UNLIMITED) &&
    isWithin(settings.maxFallSpeed, 0, MAX_SPEED) &&
    isWithin(settings.maxSlope, 0, MAX_SLOPE) &&
    isWithin(settings.stepHeight, 0, MAX_CHARACTER_SIZE) &&
    isWithin(settings.snapDistance, 0, MAX_CHARACTER_SIZE) &&
    isWithin(settings.coyoteTicks, 0, MAX_COUNTDOWN) &&
    isWithin(settings.jumpBufferTicks, 0, MAX_COUNTDOWN) &&
    isWithin(settings.turnWithGround, 0, 1) &&
    isWithin(settings.collideWithCharacters, 0, 1) &&
    (isWithin(settings.knockbackFriction, 0, MAX_ACCELERATION) || settings.knockbackFriction === UNLIMITED) &&
    (isWithin(settings.acceleration, 0, MAX_ACCELERATION) || settings.acceleration === UNLIMITED) &&
    isWithin(settings.jumpCut, 0, ONE) &&
    isWithin(settings.fullHealth, 1, MAX_HEALTH) &&
    isWithin(settings.crouchHalfHeight, 0, MAX_CHARACTER_SIZE) &&
    isWithin(settings.crouchSpeed, 0, MAX_SPEED) &&
    settings.layers <= 0xffff_ffff &&
    settings.mask <= 0xffff_ffff
  );
}

export function isValidRareSettings(settings: RareSettings): bool {
  return (
    isWithin(settings.swimSpeed, 0, MAX_SPEED) &&
    isWithin(settings.climbSpeed, 0, MAX_SPEED) &&
    isWithin(settings.flySpeed, 0, MAX_SPEED) &&
    isWithin(settings.airJumps, 0, MAX_COUNTDOWN) &&
    isWithin(settings.airDrag, 0, 100 * METRE) &&
    isWithin(settings.lockAxis, 0, 2) &&
    (isWithin(settings.hitSpeed, 0, MAX_SPEED) || settings.hitSpeed === UNLIMITED) &&
    isWithin(settings.mass, MIN_MASS, MAX_MASS) &&
    (isWithin(settings.strength, 0, MAX_FORCE) || settings.strength === UNLIMITED) &&
    isWithin(settings.pushesCharacters, 0, 1) &&
    isWithin(settings.standable, 0, 1)
  );
}

export function setCharacterDefaults(settings: CharacterSettings): void {
  settings.radius = 6710886;
  settings.standingHalfHeight = 13421773;
  settings.walkSpeed = 67108864;
  settings.jumpSpeed = 92274688;
  settings.gravity = 301989888;
  settings.airControl = 335544320;
  settings.maxFallSpeed = 1677721600;
  settings.maxSlope = 596523236;
  settings.stepHeight = 6710886;
  settings.snapDistance = 8388608;
  settings.coyoteTicks = 6;
  settings.jumpBufferTicks = 6;
  settings.turnWithGround = 1;
  settings.collideWithCharacters = 1;
  settings.knockbackFriction = 335544320;
  settings.acceleration = 4503599627370496;
  settings.jumpCut = 536870912;
  settings.fullHealth = 1677721600;
  settings.crouchHalfHeight = 5033165;
  settings.crouchSpeed = 33554432;
  settings.layers = 1;
  settings.mask = 4294967295;
}

export function setRareDefaults(settings: RareSettings): void {
  settings.swimSpeed = 33554432;
  settings.climbSpeed = 33554432;
  settings.flySpeed = 100663296;
  settings.airJumps = 0;
  settings.airDrag = 0;
  settings.lockAxis = 0;
  settings.hitSpeed = 4503599627370496;
  settings.mass = 1174405120;
  settings.strength = 8388608000;
  settings.pushesCharacters = 0;
  settings.standable = 0;
}
