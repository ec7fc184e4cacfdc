import {
  type BodyOptions,
  type BodySettings,
  type CharacterSettings,
  type JointOptions,
  SurefootError,
  type World,
} from 'surefoot';
import type { Stage } from '../support/carnival.js';
import { positionOf } from '../support/readings.js';
import { across, add, addScaled, dot, length, subtract, toVec, type Vec } from '../support/vectors.js';
import type { Case, Command } from './case.js';

/** Calls that change nothing before the next step, and whose order between objects must not matter. */
const INPUTS = new Set([
  'set_move',
  'set_rise',
  'jump',
  'release_jump',
  'set_crouch',
  'drop_through',
  'move_to',
  'start',
]);

export const isInput = (command: Command): boolean => INPUTS.has(command[3]) && !(command[3] === 'jump' && command[4]);

/** The commands that build a case's level. */
export function additions({ bodies, characters }: Case): Command[] {
  return [
    ...bodies.map((body): Command => [0, 'body', body.id, 'add', body]),
    ...characters.map((character): Command => [0, 'character', character.id, 'add', character]),
  ];
}

/** Metres from a place within which a character has got there. */
const ARRIVAL = 0.3;

/** A `hop_on` is a teleport to some metres aside from another character and above it, or nothing if that one is gone. */
function aimHop(world: World, [tick, noun, id, , otherId, x, y, height]: Command): Command {
  const other = world.get_character(otherId as number);
  if (!other) return [tick, noun, id, 'release_jump'];
  const up = toVec(other.get_up());
  const aside = across(world.up === 'z' ? [x as number, y as number, 0] : [x as number, 0, y as number], up);
  return [tick, noun, id, 'teleport', addScaled(add(positionOf(other), aside), up, height as number)];
}

/** Turns a `head_for` into the `set_move` that it means now. A place is behind one who is nearer than it to the last. */
export function aim(world: World, command: Command): Command {
  const [tick, noun, id, call, ...values] = command;
  if (call === 'hop_on') return aimHop(world, command);
  const character = call === 'head_for' && world.get_character(id);
  if (!character) return command;
  const [places, up] = [values as Vec[], toVec(character.get_up())];
  const ways = places.map((place) => across(subtract(place, positionOf(character)), up));
  const onwards = (index: number) => subtract(places[places.length - 1], places[index]);
  const way = ways.find((ahead, index) => length(ahead) > ARRIVAL && dot(ahead, onwards(index)) >= 0);
  if (!way) return [tick, noun, id, 'set_move', 0, 0];
  return [tick, noun, id, 'set_move', 1, 0, Math.atan2(world.up === 'z' ? way[1] : -way[2], way[0])];
}

function invoke(target: object, call: string, values: unknown[]): void {
  (target as Record<string, (...values: unknown[]) => void>)[call](...values);
}

function send(stage: Stage, [, noun, id, call, ...values]: Command): void {
  const { world } = stage;
  if (noun === 'world') {
    invoke(world, call, values);
  } else if (noun === 'body') {
    const body = world.get_body(id);
    if (call === 'add') stage.add_body({ ...(values[0] as BodyOptions), id });
    else if (body && call === 'configure') stage.configureBody(body, values[0] as BodySettings);
    else if (body && call === 'add_joint') world.add_joint({ ...(values[0] as JointOptions), body });
    else if (call === 'remove_joint') world.get_joint(values[0] as number)?.remove();
    else if (body) invoke(body, call, values);
  } else {
    const character = world.get_character(id);
    const body = call === 'set_reference_frame' || call === 'attach' ? world.get_body(values[0] as number) : null;
    if (call === 'add') stage.add_character({ ...(values[0] as CharacterSettings), id });
    else if (character && call === 'configure') stage.configureCharacter(character, values[0] as CharacterSettings);
    else if (character && call === 'write') Object.assign(character.data, values[0]);
    else if (character && call === 'roll') character.data[values[0] as string] = world.random();
    else if (character && body && call === 'attach') stage.attach(character, body, values[1] as Vec);
    else if (character && body !== undefined) invoke(character, call, body ? [body, values[1]] : values);
  }
}

/** False if the call is refused. One on an object that is gone does nothing, so any part of a case is a case. */
export function obey(stage: Stage, command: Command): boolean {
  try {
    send(stage, command);
    return true;
  } catch (error) {
    if (error instanceof SurefootError) return false;
    throw error;
  }
}
