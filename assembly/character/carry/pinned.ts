import { Vector, ZERO } from '../../math/vector';
import { Contact } from '../collide/contact';
import { ContactQuery } from '../collide/contact-query';
import { depenetrateByPlanes } from '../collide/depenetration';
import { collideCapsule } from '../collide/find-contacts';
import { PlaneSet } from '../collide/plane-solver';
import { Character, CharacterFlag, Limit } from '../state/character';
import { displace } from '../state/position';
import { OVERLAP, TOUCH } from '../state/tolerances';
import { gripsAt, openingAt } from './wedge';

// A character is pinned while a body with the `report` response is inside it, or any body while it is attached.

const query = ContactQuery.create();
const push = Vector.scratch();
const pushers = PlaneSet.reserve();

function tryRecovery(character: Character, depth: i64): bool {
  query.begin(character);
  query.recovery = depth;
  if (!depenetrateByPlanes(push, pushers, query, ZERO)) return false;
  for (let index = 0; index < pushers.count; index++) {
    const body = pushers.at(index).body;
    if (body && body.isReported && gripsAt(body, openingAt(pushers, index))) return false;
  }
  return true;
}

/** Takes it a little way out, if there is room, and it is not in a wedge that grips. */
export function easeOut(character: Character): void {
  const limit: Limit = character.limit;
  if (tryRecovery(character, character.radius >> 2) || tryRecovery(character, character.radius >> 6)) {
    displace(character, push);
    character.needsGroundCheck = true;
  }
  character.limit = limit;
}

/** Notes how deep it ends the tick, or that it is free again. */
export function updatePin(character: Character): void {
  query.begin(character);
  query.isFiltered = false;
  const contacts = collideCapsule(query, ZERO, 0);
  let deepest: Contact | null = null;
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    if (!(contact.body.isReported || character.isAttached) || contact.body.policies.isOneWay) continue;
    if (!deepest || contact.isDeeperThan(deepest)) deepest = contact;
  }
  character.mark(CharacterFlag.Pinned, deepest !== null && deepest.gap < -TOUCH);
  if (!deepest || deepest.gap >= -OVERLAP) return;
  character.overlapId = deepest.body.id;
  character.overlapDepth = -deepest.gap;
}
