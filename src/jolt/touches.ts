import type { Character } from '../api/character.js';
import { BodyLayout, ContactLayout } from '../generated/layout.js';
import type { Link } from '../host/link.js';
import type { Contact } from '../types.js';
import { dot } from './algebra.js';
import type { Census } from './census.js';
import type { Jolt } from './module.js';
import type { Physics } from './physics.js';
import type { Member } from './roster.js';

export interface Touch {
  contact: Contact;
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

/** Most characters touch none, and this finds that out at a fraction of the cost of `get_contacts`. */
function touchesDynamic(link: Link, record: number, census: Census): boolean {
  const { core } = link;
  for (let index = core.countContacts(record) - 1; index >= 0; index--) {
    const body = link.field(core.contact(record, index, 0), ContactLayout.body);
    if (census.withMirror(link.field(body, BodyLayout.id))?.isDynamic) return true;
  }
  return false;
}

/** In order of character id, for those that touch any. */
export function findTouches(link: Link, members: readonly Member[], census: Census, physics: Physics): Touches[] {
  const found: Touches[] = [];
  if (census.dynamicCount === 0) return found;
  for (const { character, record } of members) {
    if (!touchesDynamic(link, record, census)) continue;
    let touches: Touches | undefined;
    for (const contact of character.get_contacts()) {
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
