import { Body } from '../api/body.js';
import { Character } from '../api/character.js';
import { SurefootError } from '../error.js';
import { checkId, wrongType } from '../host/encoding/values.js';
import type { Bridge } from './bridge.js';
import type { Jolt } from './module.js';

// From what a user has in one engine to what stands for it in the other.

export function checkJoltId({ physics }: Bridge, value: unknown): number {
  const joltId = physics.idOf(value);
  if (joltId === undefined) throw wrongType('jolt_body', 'a Body or a BodyID of the connected Jolt module', value);
  return joltId;
}

export function findJoltBody({ physics }: Bridge, joltId: number): Jolt.Body {
  const body = physics.find(joltId);
  if (!body) throw new SurefootError('stale_handle', `There is no Jolt body ${joltId}: it may have been destroyed.`);
  return body;
}

export function bodyFor({ drives, mirrors }: Bridge, joltId: number): Body | undefined {
  return drives.platformOf(joltId) ?? mirrors.bodyOf(joltId);
}

/** For a call of the main entry that cannot do without the body. */
export function requireBodyFor(bridge: Bridge, joltId: number): Body {
  const source = findJoltBody(bridge, joltId);
  const body = bodyFor(bridge, joltId);
  if (body) return body;
  let reason = source.IsInBroadPhase() ? 'the filter leaves it out, or its mirror was removed' : 'it needs AddBody';
  if (bridge.proxies.ownerOf(joltId) !== undefined) reason = 'it is the proxy of a character';
  throw new SurefootError('not_mirrored', `Jolt body ${joltId} has no mirror in the world: ${reason}.`);
}

export function joltBodyFor({ link, drives, mirrors, physics }: Bridge, body: unknown): Jolt.Body | undefined {
  if (body === undefined) return undefined;
  const bodyId = typeof body === 'number' ? checkId(body, 'body') : Body.idIn(link, body);
  const joltId = mirrors.joltIdOf(bodyId) ?? drives.joltIdOf(bodyId);
  return joltId === undefined ? undefined : physics.find(joltId);
}

export function characterFor({ world, proxies }: Bridge, joltId: number): Character | undefined {
  const owner = proxies.ownerOf(joltId);
  return owner === undefined ? undefined : world.get_character(owner);
}

function characterIdOf({ world }: Bridge, character: unknown): number {
  if (typeof character === 'number') return checkId(character, 'character');
  if (!(character instanceof Character)) throw wrongType('character', 'a Character or its id', character);
  // This throws for one that is gone.
  character.is_alive();
  if (world.get_character(character.id) === character) return character.id;
  throw new SurefootError('foreign_handle', `Character ${character.id} belongs to another world.`);
}

export function proxyFor(bridge: Bridge, character: unknown): Jolt.Body | undefined {
  const { world, proxies, physics } = bridge;
  const id = characterIdOf(bridge, character);
  if (!world.get_character(id)?.is_alive()) return undefined;
  if (proxies.joltIdOf(id) === undefined) proxies.update();
  const joltId = proxies.joltIdOf(id);
  return joltId === undefined ? undefined : physics.find(joltId);
}
