import type { Character } from '../api/character.js';
import type { World } from '../api/world.js';
import type { Link } from '../host/link.js';
import { type BodyContact, bearerIdOf, bodyContactsOf, mountIdOf, touchesAny } from '../host/records/character.js';
import { dot } from '../math/vectors.js';
import type { Vector } from '../types.js';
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
  /** The one that it stands on, sits on or climbs. */
  ground: { contact: Pick<BodyContact, 'body' | 'point' | 'normal'>; body: Jolt.Body } | undefined;
  /** Every contact with the others, but for its frame: nobody moves a ship by leaning on it from inside. */
  others: Touch[];
  /** Those who stand on its head, or on theirs. */
  riders: Character[];
  /** The velocity of its seat, ladder or water where it is, if that carries it. */
  mountVelocity: Vector | undefined;
}

function ridersByBearer(link: Link, members: readonly Member[]): Map<number, Character[]> {
  const riders = new Map<number, Character[]>();
  for (const { character, record } of members) {
    const bearer = bearerIdOf(link, record);
    if (bearer !== 0) riders.set(bearer, [...(riders.get(bearer) ?? []), character]);
  }
  return riders;
}

/** In order of character id, for those that touch any. */
export function findTouches(
  world: World,
  link: Link,
  members: readonly Member[],
  census: Census,
  physics: Physics,
): Touches[] {
  const found: Touches[] = [];
  if (census.dynamicCount === 0) return found;
  const isDynamic = (bodyId: number): boolean => census.withMirror(bodyId)?.isDynamic === true;
  const findSolid = (bodyId: number): Jolt.Body | undefined => {
    const entry = census.withMirror(bodyId);
    return (entry?.isDynamic && !entry.isSensor && physics.find(entry.joltId)) || undefined;
  };
  const onHeads = ridersByBearer(link, members);
  const above = ({ id }: Character): Character[] => onHeads.get(id)?.flatMap((one) => [one, ...above(one)]) ?? [];
  for (const { character, record } of members) {
    const mountId = mountIdOf(link, record);
    if (!(mountId !== 0 && isDynamic(mountId)) && !touchesAny(link, record, isDynamic)) continue;
    const point = character.get_position();
    const mount = mountId === 0 ? undefined : world.get_body(mountId);
    const holder = mount && character.get_mode() !== 'swim' ? findSolid(mountId) : undefined;
    const touches: Touches = {
      character,
      ground: holder && { contact: { body: mountId, point, normal: character.get_up() }, body: holder },
      others: [],
      riders: above(character),
      mountVelocity: mount?.get_point_velocity(point),
    };
    for (const contact of bodyContactsOf(link, record)) {
      const body = findSolid(contact.body);
      if (!body || contact.body === mountId) continue;
      if (character.is_grounded() && contact.body === character.get_ground_body()?.id) {
        const up = character.get_up();
        if (!touches.ground || dot(contact.normal, up) > dot(touches.ground.contact.normal, up))
          touches.ground = { contact, body };
      } else if (contact.body !== character.get_reference_frame()?.id) {
        touches.others.push({ contact, body });
      }
    }
    if (touches.ground || touches.others.length > 0) found.push(touches);
  }
  return found;
}
