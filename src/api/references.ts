import { SurefootError } from '../error.js';
import { checkId, wrongType } from '../host/encoding/values.js';
import type { Link } from '../host/link.js';
import { Body } from './body.js';
import { Character } from './character.js';

/** The part of a world that finds its objects. */
interface Objects {
  get_body(id: number): Body | undefined;
  get_character(id: number): Character | undefined;
}

function missing(noun: string, id: number, advice = ''): never {
  throw new SurefootError('stale_handle', `The world has no ${noun} ${id}.${advice}`);
}

/** @internal The character of a world that a handle or an id stands for. */
export function findCharacter(world: Objects, link: Link, value: unknown, name: string): Character {
  if (typeof value === 'number') return world.get_character(checkId(value, name)) ?? missing('character', value);
  if (!(value instanceof Character)) throw wrongType(name, 'a Character or its id', value);
  Character.idIn(link, value);
  return value;
}

/** @internal The same for a call that takes either kind. Bodies and characters count their ids apart. */
export function findObject(world: Objects, link: Link, value: unknown, name: string): Body | Character {
  if (value instanceof Character) return findCharacter(world, link, value, name);
  if (value instanceof Body) {
    Body.idIn(link, value);
    return value;
  }
  const { body, character } = Object(value) as { body?: unknown; character?: unknown };
  if ((body === undefined) === (character === undefined))
    throw wrongType(name, 'a Body or a Character, or its id as { body: id } or { character: id }', value);
  if (body === undefined) return findCharacter(world, link, character, `${name}.character`);
  const id = checkId(body, `${name}.body`);
  return world.get_body(id) ?? missing('body', id);
}

/** @internal As `findObject`, where a bare id is a character's. */
export function findDrawn(world: Objects, link: Link, value: unknown, name: string): Body | Character {
  if (typeof value !== 'number') return findObject(world, link, value, name);
  return world.get_character(value) ?? missing('character', value, " Give a body's id as { body: id }.");
}
