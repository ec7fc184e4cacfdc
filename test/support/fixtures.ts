// The same few pieces of scenery, built from each type of shape. +Z is up.
import type { BodyOptions, CharacterOptions, Motion, Shape } from 'surefoot';
import { STANDING } from './formulas.js';
import { boxCorners, MeshBuilder } from './mesh-builder.js';
import { about, rotate } from './poses.js';
import { createScene } from './scene.js';
import { add, mix, subtract, type Vec, Y, ZERO } from './vectors.js';

export const BLOCK_KINDS = ['box', 'hull', 'mesh', 'compound'] as const;
export const DECK_KINDS = [...BLOCK_KINDS, 'cylinder', 'heightfield'] as const;
export const RAMP_KINDS = ['box', 'hull', 'mesh', 'heightfield'] as const;
export type BlockKind = (typeof BLOCK_KINDS)[number];
export type DeckKind = (typeof DECK_KINDS)[number];
export type RampKind = (typeof RAMP_KINDS)[number];

/** Metres. */
export const DECK_HALF_THICKNESS = 0.1;

/** A body that nobody meets, for its motion alone. */
export const PIVOT = { shape: { type: 'sphere', radius: 0.1 }, layers: 0 } as const;

/** Every pair of one item from each list, for `test.each`. */
export function pairs<First, Second>(firsts: readonly First[], seconds: readonly Second[]): [First, Second][] {
  return firsts.flatMap((first) => seconds.map((second): [First, Second] => [first, second]));
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

export function blockShape(kind: BlockKind, half_extents: Vec): Shape {
  const [x, y, z] = half_extents;
  switch (kind) {
    case 'box':
      return { type: 'box', half_extents };
    case 'hull':
      return { type: 'hull', points: boxCorners(half_extents) };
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
  return { shape: blockShape(kind, subtract(high, position)), position };
}

/** A level deck with the middle of its top at `top`, which is also the point that it turns about. */
export function deck(kind: DeckKind, halfSize: number, top: Vec = ZERO): BodyOptions & { position: Vec } {
  if (kind === 'heightfield') {
    return {
      shape: { type: 'heightfield', heights: new Array(25).fill(0), columns: 5, spacing: halfSize / 2 },
      position: add(top, [-halfSize, -halfSize, 0]),
      center_of_mass: [halfSize, halfSize, 0],
    };
  }
  return {
    shape:
      kind === 'cylinder'
        ? { type: 'cylinder', radius: halfSize, half_height: DECK_HALF_THICKNESS }
        : blockShape(kind, [halfSize, halfSize, DECK_HALF_THICKNESS]),
    position: add(top, [0, 0, -DECK_HALF_THICKNESS]),
    center_of_mass: [0, 0, DECK_HALF_THICKNESS],
  };
}

export const floor = (halfSize = 100): BodyOptions => deck('box', halfSize);

/** A slope that rises along +X from the Y axis, for `run` metres across. */
export function ramp(kind: RampKind, slope: number, run: number, halfWidth = 20): BodyOptions {
  const rise = run * Math.tan(slope);
  const face: Vec[] = [
    [0, -halfWidth, 0],
    [run, -halfWidth, rise],
    [run, halfWidth, rise],
    [0, halfWidth, 0],
  ];
  switch (kind) {
    case 'box': {
      const [rotation, halfLength] = [about(Y, -slope), Math.hypot(run, rise) / 2];
      const position = rotate(rotation, [halfLength, 0, -0.5]);
      return { shape: { type: 'box', half_extents: [halfLength, halfWidth, 0.5] }, position, rotation };
    }
    case 'hull':
      return { shape: { type: 'hull', points: [...face, [run, -halfWidth, 0], [run, halfWidth, 0]] } };
    case 'mesh':
      return { shape: new MeshBuilder().polygon(...face).shape() };
    case 'heightfield': {
      const heights = range(3 * 11).map((sample) => ((sample % 11) * rise) / 10);
      const shape: Shape = { type: 'heightfield', heights, columns: 11, spacing: [run / 10, halfWidth] };
      return { shape, position: [0, -halfWidth, 0] };
    }
  }
}

export const moving = (linear: Vec, angular: Vec = ZERO): Motion => ({ type: 'velocity', linear, angular });

/** A character's options for standing on level ground at height zero. */
export function standingAt(x: number, y: number, settings: CharacterOptions = {}): CharacterOptions {
  return { position: [x, y, STANDING], collide_with_characters: false, ...settings };
}

/** The same, for one that blocks other characters. */
export function blockingAt(x: number, y: number, settings: CharacterOptions = {}): CharacterOptions {
  return standingAt(x, y, { collide_with_characters: true, ...settings });
}

/** A block a metre thick that stands across the X axis, from `x` onwards. */
export const wallAt = (x: number, kind: BlockKind = 'box') => block(kind, [x, -5, 0], [x + 1, 5, 4]);

/** A path of one leg, from where the body is. */
export function pathBy({ position }: { position: Vec }, offset: Vec, seconds: number): Motion {
  return { type: 'path', points: [{ position: add(position, offset), seconds }] };
}

/** The usual set-up: one body with one character on it. */
export async function ride(body: BodyOptions, character: CharacterOptions = standingAt(0, 0)) {
  const scene = await createScene();
  return { scene, platform: scene.add_body(body), rider: scene.add_character(character) };
}
