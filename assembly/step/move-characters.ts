import { isAtRest } from '../character/modes/walk';
import { Constraints } from '../character/move/constraints';
import { characters } from '../character/state/character';
import { declareIntents, findOverlaps, isUnderAnother, notePostures, shareGaps } from '../crowd/gap-sharing';
import { giveRightOfWay, noteHindrance } from '../crowd/giving-way';
import { crowdHas, listCrowd, memberAt, memberCount, surveyCrowd, Trait } from '../crowd/members';
import { pushOthers, rememberPush } from '../crowd/pushing';
import { separateMembers } from '../crowd/separation';
import { findTowers, planRides } from '../crowd/towers';
import { announceMeetings, noteCarries } from '../rules/meetings';
import { EventKind, emit } from '../world/events';
import { world } from '../world/state';
import { moveTower } from './move-towers';
import { beCarried, endTurn, makeOwnMove, takeInput, takeTurnAlone, wantsToStand } from './turn';

const constraints = Constraints.reserve();

/** The members take each part of their turns together, so that it cannot matter who is first. */
function moveCrowd(): void {
  const hasStandables = crowdHas(Trait.Standable);
  surveyCrowd();
  if (crowdHas(Trait.GivesHits)) noteCarries();
  if (hasStandables) findTowers();
  separateMembers(world.tick);
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    takeInput(member.character, wantsToStand(member.character) && !isUnderAnother(member));
  }
  notePostures();
  giveRightOfWay();
  if (crowdHas(Trait.Pushes)) pushOthers();
  declareIntents();
  if (hasStandables) planRides();
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    const character = member.character;
    if (hasStandables && (member.bearer || member.firstRider)) {
      if (!member.bearer) moveTower(member);
      continue;
    }
    constraints.count = 0;
    if (!member.isAlone && (character.frame !== null || !isAtRest(character))) shareGaps(constraints, member);
    makeOwnMove(character, constraints);
    noteHindrance(member);
  }
  if (crowdHas(Trait.GivesHits)) announceMeetings();
  findOverlaps();
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    endTurn(member.character);
    if (member.overlapId) emit(EventKind.Overlap, member.id, 0, member.overlapId, member.overlapDepth);
  }
}

export function moveCharacters(): void {
  listCrowd();
  const hasCrowd = memberCount > 0;
  if (hasCrowd) {
    for (let index = 0; crowdHas(Trait.Pushes) && index < memberCount; index++) rememberPush(memberAt(index).character);
    for (let index = 0; index < characters.count; index++) beCarried(characters.at(index));
    // Some may have died.
    listCrowd();
    moveCrowd();
  }
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    if (character.isInCrowd) continue;
    if (!hasCrowd) beCarried(character);
    takeTurnAlone(character);
  }
}
