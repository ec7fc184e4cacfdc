import { Body } from '../body/body';
import { ContactQuery } from '../character/collide/contact-query';
import { probePoint } from '../character/collide/find-contacts';
import { beginsContact, followTouches } from '../character/collide/touches';
import { applyBounce, applyKnock, noteSpringUnderfoot } from '../character/modes/rebound';
import { Character, Impact } from '../character/state/character';
import { TOUCH } from '../character/state/tolerances';
import { Vector, ZERO } from '../math/vector';
import { announceGround, announceHit } from '../world/events';

// What comes of the surfaces that a character has met in a tick: `hit` events, knocks and bounces.

const query = ContactQuery.create();
const offset = Vector.scratch();
const normal = Vector.scratch();
const point = Vector.scratch();

/** A move that meets a corner slides along the corner's plane, so `point` may be beside the body. This puts it on it. */
function moveOntoSurface(character: Character, body: Body): void {
  const limit = character.limit;
  query.begin(character);
  query.origin.copy(point);
  query.testOnly(body);
  const nearest = probePoint(query, ZERO, character.radius).deepest();
  character.limit = limit;
  if (!nearest || nearest.distance <= TOUCH) return;
  nearest.getPoint(offset);
  character.basis.rotate(offset, offset);
  point.add(offset);
}

function announceImpact(character: Character, impact: Impact): void {
  if (impact.closingSpeed < character.rare.hitSpeed) return;
  const body = impact.body;
  point.setAdvanced(impact.center, impact.normal, -character.radius);
  body.pose.toOuter(point, point);
  moveOntoSurface(character, body);
  body.pose.rotate(normal, impact.normal);
  announceHit(character, body.id, 0, point, normal, impact.closingSpeed);
}

/** At the end of its turn. */
export function answerImpacts(character: Character): void {
  if (!character.isAlive) return;
  noteSpringUnderfoot(character);
  followTouches(character);
  // A landing is told before the bounce that ends it.
  announceGround(character);
  for (let index = 0; index < <i32>character.impactCount; index++) {
    const impact = character.impactAt(index);
    const isNew = impact.isFloor || beginsContact(character, impact);
    if (isNew && !impact.isFloor) announceImpact(character, impact);
    if (impact.body.policies.knocks) applyKnock(character, impact, isNew);
    if (impact.body.policies.bounces) applyBounce(character, impact, isNew);
  }
}
