// A seeded level with everything going on at once, as plain data that tests can reorder, mirror or swap.
import type { BodyOptions, CharacterOptions, Shape, World } from 'surefoot';
import { block, blockShape, deck, floor, moving, range } from './fixtures.js';
import { STANDING } from './formulas.js';
import { about } from './poses.js';
import { Random } from './random.js';
import { type Vec, X, Z } from './vectors.js';

export interface Level {
  bodies: (BodyOptions & { id: number })[];
  characters: (CharacterOptions & { id: number })[];
}

interface Input {
  move?: readonly [number, number];
  jump: boolean;
}

export const SHIP_ID = 3;
/** Stands under the press and takes no input, so that every run has holds in it. */
const PINNED_ID = 1;

function movers(random: Random): BodyOptions[] {
  return [
    { ...deck('box', 2.5, [5, 0, 0.3]), motion: moving([0, 0, 0], [0, 0, random.between(-2, 2)]) },
    {
      ...deck('box', 2.5, [-5, 0, 1]),
      motion: { type: 'oscillate', axis: X, angle: 0.3, offset: [1, 0, 0], period: 3 },
    },
    {
      ...deck('box', 1.5, [0, 5, 0.2]),
      transfer: 0.5,
      motion: { type: 'path', points: [{ position: [1, 5, 2], seconds: random.between(0.7, 2) }], repeat: 'ping_pong' },
    },
    { ...block('box', [-1, -6, 2.8], [1, -4, 3.2]), motion: { type: 'oscillate', offset: [0, 0, -1], period: 1.5 } },
    { ...block('box', [-3, -0.1, 0], [3, 0.1, 2]), motion: moving([0, 0, 0], [0, 0, random.between(0.5, 3)]) },
  ];
}

function clutterShapes(onlyBoxes: boolean, random: Random): Shape[] {
  const size = (): Vec => [random.between(0.3, 1), random.between(0.3, 1), random.between(0.1, 0.8)];
  if (onlyBoxes) return range(7).map(() => blockShape('box', size()));
  return [
    blockShape('box', size()),
    blockShape('mesh', size()),
    blockShape('compound', size()),
    { type: 'hull', points: range(10).map(() => random.vector(1)) },
    { type: 'sphere', radius: 0.8 },
    { type: 'capsule', radius: 0.4, half_height: 0.7 },
    { type: 'cylinder', radius: 0.8, half_height: 0.3 },
  ];
}

export function fairground(seed: number, { onlyBoxes = false } = {}): Level {
  const random = new Random(seed);
  const clutter = clutterShapes(onlyBoxes, random).map((shape, index) => ({
    shape,
    position: [-6 + 2 * index, 8.5, 0.1],
    rotation: index % 2 === 0 ? random.rotation() : about(Z, random.between(-3, 3)),
  }));
  const starts: Vec[] = [
    [0, -5, 0],
    [6, 1, 0.3],
    [-5, 1, 1],
    [0.5, 5, 0.2],
    [2, 0.8, 0],
    [-1.5, -1, 0],
    ...range(4).map((index): Vec => [-5.5 + 3.5 * index + random.next(), 8.5, 2]),
  ];
  return {
    bodies: [floor(), ...movers(random), ...clutter].map((body, index) => ({ ...body, id: index + 1 })),
    characters: starts.map(([x, y, z], index) => ({
      id: index + 1,
      position: [x, y, z + STANDING],
      collide_with_characters: false,
    })),
  };
}

/** Depends only on its arguments, so a tick can be played again, and characters in any order. */
export function inputAt(seed: number, tick: number, id: number): Input {
  if (id === PINNED_ID) return { jump: false };
  const random = new Random(seed, tick, id);
  const jump = random.chance(0.02);
  return random.chance(0.06) ? { move: [random.between(-1, 1), random.between(-1, 1)], jump } : { jump };
}

export function giveInput(world: World, id: number, { move, jump }: Input): void {
  const character = characterOf(world, id);
  if (move) character.set_move(move[0], move[1]);
  if (jump) character.jump();
}

export function populate(target: Pick<World, 'add_body' | 'add_character'>, { bodies, characters }: Level): void {
  for (const body of bodies) target.add_body(body);
  for (const character of characters) target.add_character(character);
}

export function bodyOf(world: World, id: number) {
  const body = world.get_body(id);
  if (!body) throw new Error(`There is no body ${id}.`);
  return body;
}

export function characterOf(world: World, id: number) {
  const character = world.get_character(id);
  if (!character) throw new Error(`There is no character ${id}.`);
  return character;
}
