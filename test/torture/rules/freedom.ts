// A character with room can walk away. The level is calmed first, so that nothing else can be what keeps it.
import type { Character, CharacterSettings, World } from 'surefoot';
import { findStuck, HEADINGS } from '../../support/progress.js';
import { length, mix, normalize, scale, toVec, type Vec, ZERO } from '../../support/vectors.js';
import { type BodyView, type CharacterView, existsFor, gapBetween, moved, type View } from '../../support/view.js';
import { remembered } from '../../support/witness.js';
import { PROBE } from './course.js';
import { MAX_SLOPE, SNAP_DISTANCE } from './turn.js';

/** Metres of clear way that count as room: twice what it is asked to walk. */
const ROOM = 0.5;
/** Metres. The core's own idea of touching. */
const TOUCHING = 61e-6;
/** Metres between the places at which the way is tried. A wall any nearer is met at the first. */
const PACE = 0.005;
/** Metres from the origin, along any axis, at which a character is put back. */
const EDGE_OF_WORLD = 120_000_000;
/** Where along the way the ground under it is looked at. */
const PIT_SHARES = [0.1, 0.2, 0.3, 0.4, 0.5];

const WALKER = {
  walk_speed: 4,
  crouch_speed: 4,
  swim_speed: 4,
  acceleration: Infinity,
  air_control: Infinity,
  knockback_friction: Infinity,
  collide_with_characters: false,
};

/** Whether a capsule that follows the ground down comes onto a face that it cannot climb, as in a pit. */
function sinksOntoSteep(capsule: CharacterView, near: BodyView[], up: Vec, settings: CharacterSettings): boolean {
  const { max_slope = MAX_SLOPE, snap_distance = SNAP_DISTANCE } = settings;
  const gapAt = (depth: number) =>
    Math.min(...near.map((body) => gapBetween(moved(capsule, scale(up, -depth)), body, ROOM)));
  for (let depth = 0; depth <= snap_distance; depth += Math.max(gapAt(depth), PACE)) {
    // The gap closes by the cosine of the slope.
    if (gapAt(depth) < -TOUCHING) return gapAt(depth - PROBE) - gapAt(depth) < PROBE * Math.cos(max_slope);
  }
  return false;
}

function hasClearWay(character: Character, capsule: CharacterView, view: View, settings: CharacterSettings): boolean {
  const near = [...view.bodies.values()].filter(
    (body) => body.kind !== 'trigger' && existsFor(capsule, body) && gapBetween(capsule, body, 2 * ROOM) <= ROOM,
  );
  for (let heading = 0; heading < HEADINGS; heading++) {
    character.set_move(1, 0, (2 * Math.PI * heading) / HEADINGS);
    const wish = toVec(character.get_world_move_velocity());
    // It is across a locked axis.
    if (length(wish) < WALKER.walk_speed / 2) continue;
    const way = normalize(wish);
    let metres = 0;
    for (; metres <= ROOM; metres += PACE) {
      const there = moved(capsule, scale(way, metres));
      const isOutside = mix(...there.axis, 0.5).some((coordinate) => Math.abs(coordinate) > EDGE_OF_WORLD);
      if (isOutside || near.some((body) => gapBetween(there, body, 0) < -TOUCHING)) break;
    }
    const isPit = (share: number) =>
      sinksOntoSteep(moved(capsule, scale(way, share * ROOM)), near, toVec(character.get_up()), settings);
    if (metres > ROOM && !PIT_SHARES.some(isPit)) return true;
  }
  return false;
}

/** The ids of those who stand beside a clear way and cannot take it. `world` is a copy of what `view` shows, and is spoilt. */
export function findCaptives(world: World, view: View, settings: Map<number, CharacterSettings>): number[] {
  for (const body of world.get_bodies())
    body.configure({
      motion: { type: 'static' },
      lift: null,
      surface_velocity: ZERO,
      bounce: 0,
      traction: 1,
      climbable: false,
    });
  for (const character of world.get_characters()) {
    const capsule = view.characters.get(character.id) as CharacterView;
    character.configure(WALKER);
    if (capsule.mode) {
      character.remove();
      continue;
    }
    // One in the air may be about to fall into a pit.
    if (capsule.ground === undefined || !hasClearWay(character, capsule, view, remembered(settings, character.id)))
      character.remove();
  }
  return findStuck(world, false);
}
