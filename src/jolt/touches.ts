import type { Character } from '../api/character.js';
import type { Link } from '../host/link.js';
import { type BodyContact, bodyContactsOf, touchesAny } from '../host/records/character.js';
import { dot } from '../math/vectors.js';
import type { Census } from './census.js';
import type { Jolt } from './module.js';
import type { Physics } from './physics.js';
import type { Member } from './roster.js';

export interface Touch {
  contact: BodyContact;
  body: Jolt.Body;
}

/** How one character meets dynamic bodies. */
export interface Touches {
  character: Character;
  /** The one that it stands on. */
  ground: Touch | undefined;
  /** Every contact with the others, but for its frame: nobody moves a ship by leaning on it from inside. */
  others: Touch[];
}

/** In order of character id, for those that touch any. */
export function findTouches(link: Link, members: readonly Member[], census: Census, physics: Physics): Touches[] {
  const found: Touches[] = [];
  if (census.dynamicCount === 0) return found;
  const isDynamic = (bodyId: number): boolean => census.withMirror(bodyId)?.isDynamic === true;
  for (const { character, record } of members) {
    if (!touchesAny(link, record, isDynamic)) continue;
    let touches: Touches | undefined;
    for (const contact of bodyContactsOf(link, record)) {
      const entry = census.withMirror(contact.body);
      const body = entry?.isDynamic && !entry.isSensor && physics.find(entry.joltId);
      if (!body) continue;
      touches ??= { character, ground: undefined, others: [] };
      if (character.is_grounded() && contact.body === character.get_ground_body()?.id) {
        const up = character.get_up();
        if (!touches.ground || dot(contact.normal, up) > dot(touches.ground.contact.normal, up))
          touches.ground = { contact, body };
      } else if (contact.body !== character.get_reference_frame()?.id) {
        touches.others.push({ contact, body });
      }
    }
    if (touches) found.push(touches);
  }
  return found;
}
