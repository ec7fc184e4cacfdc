import { bodies } from '../../body/bodies';
import { Body } from '../../body/body';
import { pointVelocity } from '../../body/delta';
import { METRE } from '../../math/fixed';
import { Matrix } from '../../math/matrix';
import { Vector, ZERO } from '../../math/vector';
import { Character, CharacterFlag, Impact } from '../state/character';
import { getImpactNormal, isWallOrCeiling, SAME_CONTACT } from '../state/impacts';
import { MAX_TOUCHES, Touch } from '../state/rare';
import { PLACEMENT_SNAP } from '../state/tolerances';
import { Contact, ContactList } from './contact';
import { ContactQuery } from './contact-query';
import { collideCapsule } from './find-contacts';

// A touch is a contact that lasts. It is known by its normal, so that it goes on across seams and from body to body. It
// lasts for as long as each tick brings an impact along that normal, as for a runner that a bar keeps catching, or ends
// with such a surface still near.

/** Bodies whose surfaces advance within this of each other (0.1 m/s) are parts of one wall. */
const SAME_WALL_SPEED: i64 = METRE / 10;

const query = ContactQuery.create();
const normal = Vector.scratch();
const former = Vector.scratch();
const point = Vector.scratch();
const velocity = Vector.scratch();
const otherVelocity = Vector.scratch();

/** Whether a touch goes on in a surface whose normal is `direction`, in the character's axes. */
function goesOnIn(touch: Touch, character: Character, body: Body, direction: Vector): bool {
  touch.getNormal(former);
  if (former.along(direction) <= SAME_CONTACT) return false;
  if (touch.bodyId === body.id) return true;
  const other = bodies.find(touch.bodyId);
  if (!other) return false;
  point.copy(character.position);
  pointVelocity(velocity, body, point);
  pointVelocity(otherVelocity, other, point);
  velocity.subtract(otherVelocity);
  character.basis.unrotate(velocity, velocity);
  return abs(velocity.along(direction)) <= SAME_WALL_SPEED;
}

function isRenewed(touch: Touch, character: Character): bool {
  for (let index = 0; index < <i32>character.impactCount; index++) {
    const impact = character.impactAt(index);
    getImpactNormal(normal, character, impact);
    if (!impact.isFloor && goesOnIn(touch, character, impact.body, normal)) return true;
  }
  return false;
}

function findNear(character: Character): ContactList {
  const limit = character.limit;
  query.begin(character);
  const contacts = collideCapsule(query, ZERO, PLACEMENT_SNAP);
  character.limit = limit;
  return contacts;
}

/** Follows the touches that no impact renews, or ends them. It comes before `beginsContact`. */
export function followTouches(character: Character): void {
  let contacts: ContactList | null = null;
  for (let index = 0; index < MAX_TOUCHES; index++) {
    const touch = character.rare.touchAt(index);
    if (touch.bodyId === 0 || isRenewed(touch, character)) continue;
    if (!contacts) contacts = findNear(character);
    let nearest: Contact | null = null;
    for (let at = 0; at < contacts.count; at++) {
      const contact = contacts.at(at);
      if (nearest && !contact.isDeeperThan(nearest)) continue;
      if (isWallOrCeiling(character, contact) && goesOnIn(touch, character, contact.body, contact)) nearest = contact;
    }
    if (nearest) touch.set(nearest.body.id, nearest);
    else touch.set(0, ZERO);
    character.noteRareChange();
  }
}

/** Takes an impact into the touches, and returns whether it begins a contact. One that there is no room for does not. */
export function beginsContact(character: Character, impact: Impact): bool {
  getImpactNormal(normal, character, impact);
  let free: Touch | null = null;
  for (let index = MAX_TOUCHES - 1; index >= 0; index--) {
    const touch = character.rare.touchAt(index);
    if (touch.bodyId === 0) {
      free = touch;
    } else if (goesOnIn(touch, character, impact.body, normal)) {
      touch.set(impact.body.id, normal);
      return false;
    }
  }
  if (!free) return false;
  free.set(impact.body.id, normal);
  character.noteRareChange();
  return true;
}

export function forgetTouches(character: Character): void {
  if (!character.has(CharacterFlag.HasRareState)) return;
  for (let index = 0; index < MAX_TOUCHES; index++) character.rare.touchAt(index).set(0, ZERO);
  character.noteRareChange();
}

/** For a character whose axes have changed. */
export function turnTouches(character: Character, change: Matrix): void {
  for (let index = 0; index < MAX_TOUCHES; index++) {
    const touch = character.rare.touchAt(index);
    touch.getNormal(normal);
    change.rotate(normal, normal);
    normal.setDirection(normal);
    touch.set(touch.bodyId, normal);
  }
}
