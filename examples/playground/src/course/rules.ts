import type { Character, World } from 'surefoot';
import { Vector3 } from 'three';
import { bodyNamed, resetProps } from './bodies.js';
import { isPlayer, steerBystanders } from './bystanders.js';
import { LIFT_SHAFT } from './deck.js';
import { SEATS } from './moves.js';
import { BUILD, CENTER_HEIGHT } from './piece.js';
import { type Policies, playerSettings } from './policies.js';
import { STATIONS } from './stations.js';

// The rules keep no state, so a rollback has nothing to undo. Of three.js they use only sums and products, which
// every engine rounds alike.

/** Metres between the spots of players, who would otherwise arrive inside each other. */
const PLAYER_SPACING = 1.5;
/** Metres below the deck, or away from a frame, at which a character or a prop is lost. */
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
  const { name, spot, frame } = STATIONS[station];
  const place = new Vector3(...spot).add(new Vector3(PLAYER_SPACING * ((character.id - 1) % 2), CENTER_HEIGHT, 0));
  const body = frame && bodyNamed(world, frame);
  character.set_mode('walk');
  character.configure({ lock_axis: null });
  if (body) character.set_reference_frame(body, frame === 'planet' || policies.ship.local_gravity);
  else character.clear_reference_frame();
  character.revive(body ? body.get_world_point(place) : place);
  character.set_facing(0);
  resetProps(world, (_, home) => home === name);
}

export function addPlayer(world: World, id: number, policies: Policies, station = 0): Character {
  const character = world.add_character({ id, ...BUILD, standable: true, ...playerSettings(policies) });
  sendToStation(world, character, station, policies);
  return character;
}

function isLost(character: Character): boolean {
  const position = character.get_position(new Vector3());
  const frame = character.get_reference_frame();
  if (!frame) return position.y < -LOST_DISTANCE;
  return position.distanceToSquared(frame.get_position()) > LOST_DISTANCE * LOST_DISTANCE;
}

/** It comes down in an instant, so nobody may be on it, beside it or under it. */
function resetLift(world: World, players: readonly Character[]): void {
  const lift = bodyNamed(world, 'lift');
  if (lift.get_lift_state() !== 'arrived') return;
  const isNear = (character: Character): boolean =>
    lift.get_position(new Vector3()).distanceToSquared(character.get_position()) < LIFT_CLEARANCE * LIFT_CLEARANCE;
  if (!players.some(isNear) && world.overlap(LIFT_SHAFT.shape, LIFT_SHAFT.position).characters.length === 0)
    lift.reset();
}

/** Call between each two steps. */
export function applyRules(world: World, policies: Policies): void {
  const players = world.get_characters().filter(isPlayer);
  const inside = (trigger: string): Character[] => {
    const { characters } = bodyNamed(world, trigger).get_occupants();
    return players.filter(({ id }) => characters.includes(id));
  };
  const inPlane = inside('plane');
  for (const player of players) {
    const lock_axis = inPlane.includes(player) ? 'z' : null;
    if (player.get_settings().lock_axis !== lock_axis) player.configure({ lock_axis });
  }
  for (const [seat, place] of SEATS) {
    const comers = inside(seat);
    // One who has just jumped off is in the air, and is left to go.
    const isFree = comers.every((player) => player.get_mode() !== 'attached');
    if (isFree) comers.find((player) => player.is_grounded())?.attach(bodyNamed(world, 'wheel'), place);
  }
  for (const [gate, destination] of Object.entries(GATES)) {
    for (const player of inside(gate)) sendToStation(world, player, stationNamed(destination), policies);
  }
  for (const player of players.filter(isLost)) {
    const isOverboard = player.get_reference_frame() === bodyNamed(world, 'ship') && policies.ship.local_gravity;
    sendToStation(world, player, stationNamed(isOverboard ? 'Ship' : 'Start'), policies);
  }
  resetLift(world, players);
  resetProps(world, (prop) => prop.get_position().y < -LOST_DISTANCE);
  steerBystanders(world);
}
