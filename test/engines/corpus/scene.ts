// What scenes are made of. They run in browsers too, so they import nothing from Node or from the test runner.
import type { BodyOptions, Character, Shape, World, WorldOptions } from 'surefoot';
import { Random } from '../../support/random.js';

/** Takes an answer that every engine must give alike, though it is no part of the world's hash. */
export type Note = (...answers: unknown[]) => void;

/** Runs before each step, with the steps taken so far. */
export type Script = (tick: number) => void | Promise<void>;

export interface Scene {
  name: string;
  options: WorldOptions;
  ticks: number;
  /** Every getter of every object is read once in this many ticks. Default 5. */
  readingInterval?: number;
  build(world: World, note: Note): Script;
}

/** The height of a default character's centre above its floor. */
export const STANDING = 1.2;

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function box(x: number, y: number, z: number): Shape {
  return { type: 'box', half_extents: [x, y, z] };
}

/** A square whose top has its middle at the point given. */
export function slab(halfWidth: number, x = 0, y = 0, top = 0): BodyOptions {
  return { shape: box(halfWidth, halfWidth, 0.25), position: [x, y, top - 0.25] };
}

/** Random input that depends only on the tick and the id, so that a tick can be played again. */
export function wander(characters: readonly Character[], tick: number): void {
  for (const character of characters) {
    const random = new Random(tick, character.id);
    if (tick === 0 || random.chance(0.05))
      character.set_move(random.between(-1.2, 1.2), random.between(-1.2, 1.2), random.between(-7, 7));
    if (random.chance(0.03)) character.jump();
    if (random.chance(0.05)) character.release_jump();
    if (random.chance(0.02)) character.set_crouch(random.chance(0.3));
    if (random.chance(0.02)) character.set_facing(random.between(-4, 4));
  }
}
