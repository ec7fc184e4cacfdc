import { movers } from '../body/bodies';
import { boundSweep, listBodies, refreshTrees } from '../body/broadphase';
import { proposePose } from '../body/motion';
import { getCenter } from '../character/anchor';
import { commitCarry } from '../character/carry';
import { Character, CharacterFlag, characters, Limit } from '../character/character';
import { jump } from '../character/jump';
import { countCoyoteTime, takePress } from '../character/leniency';
import { moveOnItsOwn, takeInput } from '../character/locomotion';
import { needsSettling, place, settle } from '../character/placement';
import { clamp } from '../math/fixed';
import { MAX_CHARACTER_SIZE, MAX_COORDINATE, MAX_TICK } from '../math/limits';
import { Vector } from '../math/vector';
import { resolveCarries } from './crush';
import { announceGround, announceLimit, announceTrouble, clearEvents, EventKind, emit } from './events';
import { world } from './state';

const center = Vector.scratch();

/** False only when no character needs settling. It saves a pass over them, and is not state. */
let maySettle = false;

export function expectSettling(): void {
  maySettle = true;
}

function settleCharacters(): void {
  if (!maySettle && !world.haveBodiesChanged) return;
  refreshTrees();
  maySettle = false;
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    if (world.haveBodiesChanged || needsSettling(character)) settle(character);
    maySettle = maySettle || needsSettling(character);
  }
  world.haveBodiesChanged = 0;
}

function moveBodies(): void {
  listBodies();
  for (let index = 0; index < movers.count; index++) {
    const body = movers.at(index);
    proposePose(body);
    boundSweep(body);
    if (body.isAtEdge) emit(EventKind.LimitReached, 0, body.id, Limit.Coordinates);
  }
  refreshTrees();
}

/** The limit is on the capsule's centre, which is what the game gives and gets. */
function keepInWorld(character: Character): void {
  if (character.position.isWithin(MAX_COORDINATE - 2 * MAX_CHARACTER_SIZE)) return;
  getCenter(center, character);
  if (center.isWithin(MAX_COORDINATE)) return;
  center.set(
    clamp(center.x, -MAX_COORDINATE, MAX_COORDINATE),
    clamp(center.y, -MAX_COORDINATE, MAX_COORDINATE),
    clamp(center.z, -MAX_COORDINATE, MAX_COORDINATE),
  );
  place(character, center);
  character.limit = Limit.Coordinates;
  maySettle = true;
}

function moveCharacter(character: Character): void {
  announceTrouble(character);
  announceGround(character);
  commitCarry(character);
  announceGround(character);
  if (!character.has(CharacterFlag.Embedded)) {
    takeInput(character);
    if (takePress(character)) {
      emit(EventKind.Jumped, character.id, character.announcedGroundId);
      jump(character);
      announceGround(character);
    }
    moveOnItsOwn(character);
  }
  keepInWorld(character);
  character.isUnsure = false;
  countCoyoteTime(character);
  announceGround(character);
  announceLimit(character);
}

export function tick(): void {
  clearEvents();
  settleCharacters();
  moveBodies();
  resolveCarries();
  for (let index = 0; index < characters.count; index++) moveCharacter(characters.at(index));
  world.tick = min(world.tick + 1, MAX_TICK);
}
