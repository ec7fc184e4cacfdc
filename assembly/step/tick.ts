import { hasDetachers, hazards, lifts, movers } from '../body/bodies';
import { boundSweep, listBodies, refreshTrees } from '../body/broadphase';
import { proposePose } from '../body/motion';
import { characters, Limit } from '../character/state/character';
import { keepFences } from '../character/move/constraints';
import { rememberCarriedVelocity } from '../character/state/ground-velocity';
import { isAtRest } from '../character/modes/modes';
import { listCrowd, memberAt, memberCount, surveyCrowd } from '../crowd/members';
import { declareIntent, fenceIn, findOverlaps, isUnderAnother } from '../crowd/gap-sharing';
import { untangle } from '../crowd/separation';
import { MAX_TICK } from '../math/limits';
import { clearEvents, EventKind, emit } from '../world/events';
import { forecast } from '../rules/forecast';
import { resolveCarries } from '../rules/holds';
import { boardLifts, finishLifts } from '../rules/lifts';
import { settleCharacters } from './settling';
import { world } from '../world/state';
import { actAlone, beCarried, decide, finish, move, wantsToStand } from './turn';

/** What must be seen while the bodies are still where the last tick left them. */
function prepare(): void {
  listBodies();
  if (lifts.count > 0) {
    refreshTrees();
    boardLifts();
  }
  if (hazards.count > 0) forecast();
  for (let index = 0; hasDetachers && index < characters.count; index++) rememberCarriedVelocity(characters.at(index));
}

function moveBodies(): void {
  for (let index = 0; index < movers.count; index++) {
    const body = movers.at(index);
    proposePose(body);
    boundSweep(body);
    if (body.isAtEdge) emit(EventKind.LimitReached, 0, body.id, Limit.Coordinates);
  }
  refreshTrees();
}

function moveCrowd(): void {
  surveyCrowd();
  untangle();
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    decide(member.character, wantsToStand(member.character) && !isUnderAnother(member));
  }
  for (let index = 0; index < memberCount; index++) declareIntent(memberAt(index));
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    const character = member.character;
    if (!member.isAlone && (character.frame !== null || !isAtRest(character))) fenceIn(member);
    move(character);
    keepFences(0);
  }
  findOverlaps();
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    finish(member.character);
    if (member.overlapId) emit(EventKind.Overlap, member.id, 0, member.overlapId, member.overlapDepth);
  }
}

function moveCharacters(): void {
  listCrowd();
  const hasCrowd = memberCount > 0;
  if (hasCrowd) {
    for (let index = 0; index < characters.count; index++) beCarried(characters.at(index));
    // Some may have died.
    listCrowd();
    moveCrowd();
  }
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    if (character.isInCrowd) continue;
    if (!hasCrowd) beCarried(character);
    actAlone(character);
  }
}

export function tick(): void {
  clearEvents();
  settleCharacters();
  prepare();
  moveBodies();
  resolveCarries(movers, characters, false);
  finishLifts();
  moveCharacters();
  world.tick = min(world.tick + 1, MAX_TICK);
}
