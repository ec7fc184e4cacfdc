import { Body } from '../api/body.js';
import { Character } from '../api/character.js';
import { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import { checkId, wrongType } from '../host/encoding/values.js';

function missing(noun: string, id: number, hint = ''): never {
  throw new SurefootError('stale_handle', `The world has no ${noun} ${id}.${hint}`);
}

/** The handle for what `get_render_pose` is given. Bodies and characters count their ids apart. */
export function findDrawable(world: World, object: unknown): Body | Character {
  const link = World.linkOf(world);
  if (object instanceof Character) Character.idIn(link, object);
  else if (object instanceof Body) Body.idIn(link, object);
  else return findById(world, object);
  return object;
}

function findById(world: World, object: unknown): Body | Character {
  if (typeof object === 'number')
    return world.get_character(object) ?? missing('character', object, " Give a body's id as { body: id }.");
  const { body, character } = (object ?? {}) as { body?: unknown; character?: unknown };
  if ((body === undefined) === (character === undefined))
    throw wrongType('object', "a Character, a Body, a character's id, { character: id } or { body: id }", object);
  const id = checkId(body ?? character);
  if (body === undefined) return world.get_character(id) ?? missing('character', id);
  return world.get_body(id) ?? missing('body', id);
}
