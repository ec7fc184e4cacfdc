import { assertStage, Stage } from '../../base/debug';
import { Body } from '../../body/body';
import { tickRate } from '../../body/clock';
import { Character, CharacterFlag } from './character';
import { MAX_THREATS, Threat } from './extras';

// No harm comes without a warning. A `Threat` times the warning that one body has given to one character.

/** Each harmful body is looked ahead for once in this many ticks. */
export const FORECAST_PERIOD: i32 = 4;
/** Ages stop here, far beyond the longest warning. */
const MAX_THREAT_AGE: u32 = 0x100_0000;

/** With an id of zero, finds a free place. */
export function findThreat(character: Character, bodyId: u32): Threat | null {
  for (let index = 0; index < MAX_THREATS; index++) {
    const threat = character.extras.threatAt(index);
    if (threat.bodyId === bodyId) return threat;
  }
  return null;
}

/** Whether a body's warning has run, or needs no time and can be given in this tick. */
export function mayHarm(body: Body, character: Character): bool {
  const threat = findThreat(character, body.id);
  if (threat) return threat.age >= <u32>body.policies.warningTicks;
  return body.policies.warningTicks === 0 && findThreat(character, 0) !== null;
}

function clear(threat: Threat): void {
  memory.fill(changetype<usize>(threat), 0, offsetof<Threat>());
}

/** Forgets the warning of one body, or with null of all. */
export function forgetThreats(character: Character, body: Body | null): void {
  let isThreatened = false;
  for (let index = 0; index < MAX_THREATS; index++) {
    const threat = character.extras.threatAt(index);
    if (!body || threat.bodyId === body.id) clear(threat);
    isThreatened = isThreatened || threat.bodyId !== 0;
  }
  character.mark(CharacterFlag.Threatened, isThreatened);
}

/** Counts a tick off each warning. A danger that flickers must not start its warning again and again. */
export function ageThreats(character: Character): void {
  assertStage(Stage.MoveCharacters);
  const longestQuiet = <u32>max<i64>(tickRate / 4, FORECAST_PERIOD);
  let isThreatened = false;
  for (let index = 0; index < MAX_THREATS; index++) {
    const threat = character.extras.threatAt(index);
    if (threat.bodyId === 0) continue;
    threat.age = min(threat.age + 1, MAX_THREAT_AGE);
    if (threat.respite > 0) threat.respite--;
    if (threat.quiet++ >= longestQuiet) clear(threat);
    else isThreatened = true;
  }
  character.mark(CharacterFlag.Threatened, isThreatened);
}
