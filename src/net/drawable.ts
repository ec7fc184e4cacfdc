import type { Body } from '../api/body.js';
import type { Character } from '../api/character.js';
import { findDrawn } from '../api/references.js';
import { World } from '../api/world.js';

/** The handle for what `get_render_pose` is given. */
export function findDrawable(world: World, object: unknown): Body | Character {
  return findDrawn(world, World.linkOf(world), object, 'object');
}
