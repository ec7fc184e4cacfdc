import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { Response } from '../body/policies';
import { die } from '../character/modes/health';
import { Character, CharacterFlag, CrushOutcome } from '../character/state/character';
import { findThreat } from '../character/state/crush-warnings';
import { Threat } from '../character/state/extras';
import { forgetCrowd } from '../crowd/members';
import { EventKind, emit } from '../world/events';

/** The harmful body, if any, that is the character's crusher at an index and closed the gap. */
export function harmfulCloser(character: Character, index: i32): Body | null {
  if (!((<i32>character.closerBits >> index) & 1)) return null;
  const body = bodies.find(character.crusherAt(index));
  return body && body.policies.isHarmful ? body : null;
}

export function forgetCrush(character: Character): void {
  character.crusherCount = 0;
  character.closerBits = 0;
  character.closerId = 0;
}

/** Starts a body's warning, or keeps it alive. Null if the character has no room for another. */
export function warn(character: Character, body: Body, ticksAhead: i32): Threat | null {
  let threat = findThreat(character, body.id);
  if (!threat) {
    threat = findThreat(character, 0);
    if (!threat) return null;
    threat.bodyId = body.id;
    character.mark(CharacterFlag.Threatened, true);
    emit(EventKind.CrushWarning, character.id, body.id, max(ticksAhead, body.policies.warningTicks));
  }
  threat.quiet = 0;
  return threat;
}

function kill(character: Character, bodyId: u32): void {
  die(character);
  forgetCrowd();
  emit(EventKind.Killed, character.id, bodyId);
}

function threaten(character: Character, body: Body): void {
  const policies = body.policies;
  const threat = warn(character, body, 0);
  if (!threat || policies.response !== Response.Damage) return;
  if (threat.age < <u32>policies.warningTicks || threat.respite > 0) return;
  threat.respite = policies.intervalTicks;
  const amount = min(policies.damage, character.health);
  character.health -= amount;
  emit(EventKind.Damage, character.id, body.id, 0, amount).health = character.health;
  if (character.health === 0) kill(character, body.id);
}

/** Tells of this tick's crush, and does the harm that is due. */
export function answerCrush(character: Character): void {
  emit(EventKind.Crush, character.id, character.closerId, character.crusherCount, <i64>character.crushers);
  const killer = character.crushOutcome === CrushOutcome.Killed ? bodies.find(character.killerId) : null;
  if (killer) {
    warn(character, killer, 0);
    kill(character, killer.id);
  }
  for (let index = 0; index < <i32>character.crusherCount && character.isAlive; index++) {
    const body = harmfulCloser(character, index);
    if (body) threaten(character, body);
  }
  forgetCrush(character);
}
