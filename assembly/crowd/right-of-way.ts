import { getWishVelocity } from '../character/modes/steering';
import { Character, CharacterFlag } from '../character/state/character';
import { Mode } from '../character/state/mode';
import { ONE } from '../math/fixed';
import { Vector } from '../math/vector';
import { Member } from './member';

// Which of two walkers goes first. Directions are in the world's axes, and `away` leads from the other to the member.

/** The cosine of 45°. Walkers meet head on if their headings are within this of opposite, and of facing each other. */
const HEAD_ON: i64 = 759250125;

export enum Precedence {
  /** The other does not walk, or the two meet head on with nobody else near, and may block each other. */
  None,
  Ahead,
  Behind,
}

export function isWalking(character: Character): bool {
  if (!character.isGrounded || (character.moveX | character.moveY) === 0) return false;
  return !character.has(CharacterFlag.Embedded) && character.mode === Mode.Walk;
}

export const UNKNOWN_SPEED: i64 = -1;

/** The speed that a member's input asks for. After this, its `heading` is known too. */
export function speedOf(member: Member): i64 {
  if (member.speed !== UNKNOWN_SPEED) return member.speed;
  const character = member.character;
  const heading = member.heading;
  getWishVelocity(heading, character);
  if (character.frame) character.basis.rotate(heading, heading);
  member.speed = heading.setDirection(heading);
  return member.speed;
}

/**
 * The other is ahead if it is further along the way that both go. Where paths cross, that can go round a ring, with each
 * ahead of the next. So the more they cross, the clearer the lead must be, and short of that the less obstructed is ahead.
 */
export function precedenceOf(other: Member, member: Member, away: Vector): Precedence {
  if (!isWalking(other.character) || speedOf(other) === 0) return Precedence.None;
  const agreement = member.heading.along(other.heading);
  const facing = -away.along(member.heading);
  const otherFacing = away.along(other.heading);
  const isHeadOn = agreement < -HEAD_ON && facing + otherFacing > 2 * HEAD_ON;
  if (isHeadOn && !member.isInThrong && !other.isInThrong) return Precedence.None;
  let lead = facing - otherFacing;
  if (abs(lead) < ONE - agreement) lead = member.obstruction - other.obstruction;
  // Two that pass each other as equals need no help.
  if (lead === 0 && agreement < -HEAD_ON) return Precedence.None;
  return lead > 0 || (lead === 0 && other.id < member.id) ? Precedence.Ahead : Precedence.Behind;
}
