// The same few pieces of scenery, built from each type of shape. +Z is up.
import type { BodyOptions, CharacterOptions, Motion, Shape } from 'surefoot';
import { STANDING } from './formulas.js';
import { box_corners, MeshBuilder } from './mesh_builder.js';
import { about, rotate } from './poses.js';
import { create_scene } from './scene.js';
import { add, mix, subtract, type Vec, Y, ZERO } from './vectors.js';

export const BLOCK_KINDS = ['box', 'hull', 'mesh', 'compound'] as const;
export const DECK_KINDS = [...BLOCK_KINDS, 'cylinder', 'heightfield'] as const;
export const RAMP_KINDS = ['box', 'hull', 'mesh', 'heightfield'] as const;
export type BlockKind = (typeof BLOCK_KINDS)[number];
export type DeckKind = (typeof DECK_KINDS)[number];
export type RampKind = (typeof RAMP_KINDS)[number];

/** Metres. */
export const DECK_HALF_THICKNESS = 0.1;

/** Every pair of one item from each list, for `test.each`. */
export function pairs<First, Second>(firsts: readonly First[], seconds: readonly Second[]): [First, Second][] {
  return firsts.flatMap((first) => seconds.map((second): [First, Second] => [first, second]));
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

export function block_shape(kind: BlockKind, half_extents: Vec): Shape {
  const [x, y, z] = half_extents;
  switch (kind) {
    case 'box':
      return { type: 'box', half_extents };
    case 'hull':
      return { type: 'hull', points: box_corners(half_extents) };
    case 'mesh':
      return new MeshBuilder().box(ZERO, half_extents).shape();
    case 'compound': {
      const shape: Shape = { type: 'box', half_extents: [x, y / 2, z] };
      return { type: 'compound', children: [-1, 1].map((side) => ({ shape, position: [0, (side * y) / 2, 0] })) };
    }
  }
}

/** A block that fills the space between two opposite corners. */
export function block(kind: BlockKind, low: Vec, high: Vec): BodyOptions & { position: Vec } {
  const position = mix(low, high, 0.5);
  return { shape: block_shape(kind, subtract(high, position)), position };
}

/** A level deck with the middle of its top at `top`, which is also the point that it turns about. */
export function deck(kind: DeckKind, half_size: number, top: Vec = ZERO): BodyOptions & { position: Vec } {
  if (kind === 'heightfield') {
    return {
      shape: { type: 'heightfield', heights: new Array(25).fill(0), columns: 5, spacing: half_size / 2 },
      position: add(top, [-half_size, -half_size, 0]),
      center_of_mass: [half_size, half_size, 0],
    };
  }
  return {
    shape:
      kind === 'cylinder'
        ? { type: 'cylinder', radius: half_size, half_height: DECK_HALF_THICKNESS }
        : block_shape(kind, [half_size, half_size, DECK_HALF_THICKNESS]),
    position: add(top, [0, 0, -DECK_HALF_THICKNESS]),
    center_of_mass: [0, 0, DECK_HALF_THICKNESS],
  };
}

export const floor = (half_size = 100): BodyOptions => deck('box', half_size);

/** A slope that rises along +X from the Y axis, for `run` metres across. */
export function ramp(kind: RampKind, slope: number, run: number, half_width = 20): BodyOptions {
  const rise = run * Math.tan(slope);
  const face: Vec[] = [
    [0, -half_width, 0],
    [run, -half_width, rise],
    [run, half_width, rise],
    [0, half_width, 0],
  ];
  switch (kind) {
    case 'box': {
      const [rotation, half_length] = [about(Y, -slope), Math.hypot(run, rise) / 2];
      const position = rotate(rotation, [half_length, 0, -0.5]);
      return { shape: { type: 'box', half_extents: [half_length, half_width, 0.5] }, position, rotation };
    }
    case 'hull':
      return { shape: { type: 'hull', points: [...face, [run, -half_width, 0], [run, half_width, 0]] } };
    case 'mesh':
      return { shape: new MeshBuilder().polygon(...face).shape() };
    case 'heightfield': {
      const heights = range(3 * 11).map((sample) => ((sample % 11) * rise) / 10);
      const shape: Shape = { type: 'heightfield', heights, columns: 11, spacing: [run / 10, half_width] };
      return { shape, position: [0, -half_width, 0] };
    }
  }
}

export const moving = (linear: Vec, angular: Vec = ZERO): Motion => ({ type: 'velocity', linear, angular });

/** A character's options for standing on level ground at height zero. */
export function standing_at(x: number, y: number, settings: CharacterOptions = {}): CharacterOptions {
  return { position: [x, y, STANDING], collide_with_characters: false, ...settings };
}

/** The usual set-up: one body with one character on it. */
export async function ride(body: BodyOptions, character: CharacterOptions = standing_at(0, 0)) {
  const scene = await create_scene();
  return { scene, platform: scene.add_body(body), rider: scene.add_character(character) };
}
