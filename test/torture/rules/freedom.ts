// A character with room can walk away. The level is calmed first, so that nothing else can be what keeps it.
import type { Character, World } from 'surefoot';
import { findStuck, HEADINGS } from '../../support/progress.js';
import { addScaled, normalize, toVec, ZERO } from '../../support/vectors.js';
import { type CharacterView, existsFor, gapBetween, type View } from '../../support/view.js';

/** Metres of clear way that count as room: twice what it is asked to walk. */
const ROOM = 0.5;
/** Metres. The core's own idea of touching. */
const TOUCHING = 61e-6;
/** Metres between the places at which the way is tried. A wall any nearer is met at the first. */
const PACE = 0.005;

const WALKER = {
  walk_speed: 4,
  crouch_speed: 4,
  acceleration: Infinity,
  air_control: Infinity,
  knockback_friction: Infinity,
  collide_with_characters: false,
};

function hasClearWay(character: Character, capsule: CharacterView, view: View): boolean {
  const near = [...view.bodies.values()].filter(
    (body) => body.kind !== 'trigger' && existsFor(capsule, body) && gapBetween(capsule, body, 2 * ROOM) <= ROOM,
  );
  for (let heading = 0; heading < HEADINGS; heading++) {
    character.set_move(1, 0, (2 * Math.PI * heading) / HEADINGS);
    const way = normalize(toVec(character.get_world_move_velocity()));
    let metres = 0;
    for (; metres <= ROOM; metres += PACE) {
      const there: CharacterView = {
        ...capsule,
        axis: [addScaled(capsule.axis[0], way, metres), addScaled(capsule.axis[1], way, metres)],
      };
      if (near.some((body) => gapBetween(there, body, 0) < -TOUCHING)) break;
    }
    if (metres > ROOM) return true;
  }
  return false;
}

/** The ids of those who stand beside a clear way and cannot take it. `world` is a copy of what `view` shows, and is spoilt. */
export function findCaptives(world: World, view: View): number[] {
  for (const body of world.get_bodies())
    body.configure({ motion: { type: 'static' }, lift: null, surface_velocity: ZERO });
  for (const character of world.get_characters()) {
    const capsule = view.characters.get(character.id) as CharacterView;
    character.configure(WALKER);
    // One in the air may be about to fall into a pit.
    if (capsule.ground === undefined || !hasClearWay(character, capsule, view)) character.remove();
  }
  return findStuck(world, false);
}
