import { type Body, create_world, type JointOptions, type World } from 'surefoot';
import { addBystanders } from './bystanders.js';
import { CONTACT_PIECES } from './contacts.js';
import { DECK } from './deck.js';
import { MOVE_PIECES } from './moves.js';
import type { Piece } from './piece.js';
import type { Policies } from './policies.js';
import { PRESS_PIECES } from './presses.js';
import { JOINTS, liveJoints, PROP_PIECES } from './props.js';
import { SKY } from './sky.js';

export const TICK_RATE = 60;
/** In m/s², as the player's is at first. */
const PROP_GRAVITY = 22;
const PIECES: readonly Piece[] = [...DECK, ...PRESS_PIECES, ...SKY, ...CONTACT_PIECES, ...MOVE_PIECES, ...PROP_PIECES];
/** Ids that another world is unlikely to have, so that a replay of the course is known, and drawn as the course. */
const FIRST_ID = 70_001;
const IDS = new Map(PIECES.map(({ name }, index) => [name, FIRST_ID + index]));

export function pieceWithId(id: number): Piece | undefined {
  return PIECES[id - FIRST_ID];
}

export function bodyNamed(world: World, name: string): Body {
  const body = world.get_body(IDS.get(name) ?? 0);
  if (!body) throw new Error(`The course has no body named '${name}'.`);
  return body;
}

export function isCourse(world: World): boolean {
  return world.get_bodies().length === PIECES.length && PIECES.every((_, index) => world.get_body(FIRST_ID + index));
}

export async function buildCourse(policies: Policies): Promise<World> {
  const world = await create_world({ up: 'y', tick_rate: TICK_RATE, gravity: PROP_GRAVITY });
  for (const [index, { name, parent, skin, live, home, ...options }] of PIECES.entries()) {
    const id = FIRST_ID + index;
    world.add_body({
      ...options,
      ...live?.(policies),
      id,
      parent: parent === undefined ? null : bodyNamed(world, parent),
    });
  }
  for (const [name, options] of Object.entries(JOINTS))
    world.add_joint({ ...options, ...liveJoints(policies)[name], body: bodyNamed(world, name) } as JointOptions);
  addBystanders(world);
  return world;
}

export function configureCourse(world: World, policies: Policies): void {
  for (const { name, live } of PIECES) if (live) bodyNamed(world, name).configure(live(policies));
  for (const joint of world.get_joints())
    joint.configure(liveJoints(policies)[pieceWithId(joint.body)?.name ?? ''] ?? {});
}

/** Puts the props that `isDue` picks back where they began, at rest. */
export function resetProps(world: World, isDue: (prop: Body, home: string) => boolean): void {
  for (const { name, home, position = [0, 0, 0], rotation = [0, 0, 0, 1] } of PROP_PIECES) {
    const prop = bodyNamed(world, name);
    if (!home || !isDue(prop, home)) continue;
    prop.teleport(position, rotation);
    prop.set_velocity([0, 0, 0]);
  }
}
