import { type Body, create_world, type World } from 'surefoot';
import { DECK } from './deck.js';
import type { Piece } from './piece.js';
import type { Policies } from './policies.js';
import { PRESS_PIECES } from './presses.js';
import { SKY } from './sky.js';

export const TICK_RATE = 60;
const PIECES: readonly Piece[] = [...DECK, ...PRESS_PIECES, ...SKY];
/** Ids that another world is unlikely to have, so that a replay of the course is known, and drawn as the course. */
const FIRST_ID = 70_001;

export function pieceWithId(id: number): Piece | undefined {
  return PIECES[id - FIRST_ID];
}

export function bodyNamed(world: World, name: string): Body {
  const body = world.get_body(FIRST_ID + PIECES.findIndex((piece) => piece.name === name));
  if (!body) throw new Error(`The course has no body named '${name}'.`);
  return body;
}

export function isCourse(world: World): boolean {
  return world.get_bodies().length === PIECES.length && PIECES.every((_, index) => world.get_body(FIRST_ID + index));
}

export async function buildCourse(policies: Policies): Promise<World> {
  const world = await create_world({ up: 'y', tick_rate: TICK_RATE });
  for (const [index, { name, parent, skin, live, ...options }] of PIECES.entries()) {
    const id = FIRST_ID + index;
    world.add_body({
      ...options,
      ...live?.(policies),
      id,
      parent: parent === undefined ? null : bodyNamed(world, parent),
    });
  }
  return world;
}

export function configureCourse(world: World, policies: Policies): void {
  for (const { name, live } of PIECES) if (live) bodyNamed(world, name).configure(live(policies));
}
