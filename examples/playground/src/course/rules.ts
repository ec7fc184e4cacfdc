import type { Character, World, WorldEvent } from 'surefoot';
import { Quaternion, Vector3 } from 'three';
import { bodyNamed, pieceWithId } from './bodies.js';
import type { Policies } from './policies.js';
import { STATIONS } from './stations.js';

// The rules keep no state, so a rollback has nothing to undo. Of three.js they use only sums and products, which
// every engine rounds alike.

const BUILD = { radius: 0.5, half_height: 0.5, crouch_half_height: 0.1 };
/** Metres from the soles to the centre of the capsule. */
const CENTER_HEIGHT = BUILD.radius + BUILD.half_height;
/** Metres between the spots of players, who would otherwise arrive inside each other. */
const PLAYER_SPACING = 1.5;
/** Metres below the deck, or away from a frame, at which a character is lost. */
const LOST_DISTANCE = 25;
/** Metres. The lift goes back down once nobody is this near. */
const LIFT_CLEARANCE = 5;

const GATES: Readonly<Record<string, string>> = {
  'ship gate': 'Ship',
  'planet gate': 'Planet',
  'ship exit': 'Start',
  'planet exit': 'Start',
};

function stationNamed(name: string): number {
  return STATIONS.findIndex((station) => station.name === name);
}

export function sendToStation(world: World, character: Character, station: number, policies: Policies): void {
  const { spot, frame } = STATIONS[station];
  const position = new Vector3(...spot).add(new Vector3(PLAYER_SPACING * ((character.id - 1) % 2), CENTER_HEIGHT, 0));
  if (frame) {
    const body = bodyNamed(world, frame);
    position.applyQuaternion(body.get_rotation(new Quaternion())).add(body.get_position());
    character.set_reference_frame(body, frame === 'planet' || policies.ship.local_gravity);
  } else {
    character.clear_reference_frame();
  }
  character.revive(position);
  character.set_facing(0);
}

export function addPlayer(world: World, policies: Policies): Character {
  const character = world.add_character({ ...BUILD, ...policies.character });
  sendToStation(world, character, 0, policies);
  return character;
}

function isLost(character: Character): boolean {
  const position = character.get_position(new Vector3());
  const frame = character.get_reference_frame();
  if (!frame) return position.y < -LOST_DISTANCE;
  return position.distanceToSquared(frame.get_position()) > LOST_DISTANCE * LOST_DISTANCE;
}

export function applyRules(world: World, events: readonly WorldEvent[], policies: Policies): void {
  for (const event of events) {
    if (event.type !== 'trigger_enter') continue;
    const destination = GATES[pieceWithId(event.body)?.name ?? ''];
    const character = world.get_character(event.character);
    if (destination && character) sendToStation(world, character, stationNamed(destination), policies);
  }
  const characters = world.get_characters();
  for (const character of characters.filter(isLost)) {
    const isOverboard = character.get_reference_frame() === bodyNamed(world, 'ship') && policies.ship.local_gravity;
    sendToStation(world, character, stationNamed(isOverboard ? 'Ship' : 'Start'), policies);
  }
  const lift = bodyNamed(world, 'lift');
  const isNear = (character: Character): boolean =>
    lift.get_position(new Vector3()).distanceToSquared(character.get_position()) < LIFT_CLEARANCE * LIFT_CLEARANCE;
  if (lift.get_lift_state() === 'arrived' && !characters.some(isNear)) lift.reset();
}
