import type { BodyOptions, BodySettings, CompoundChild, RotationLike, Shape } from 'surefoot';
import type { Policies } from './policies.js';

export type Triple = [number, number, number];

export interface Skin {
  color: number;
  pattern?: 'grid' | 'stripes' | 'arrows' | 'dial' | 'rungs' | 'ice' | 'land' | 'glow';
}

/** One body of the course. Y is up, and the deck's top is at 0. */
export interface Piece extends Omit<BodyOptions, 'id' | 'parent'> {
  name: string;
  /** The name of an earlier piece. */
  parent?: string;
  skin: Skin;
  /** For a prop: the station that puts it back in its place for each visitor. */
  home?: string;
  /** The settings that follow the panel. */
  live?: (policies: Policies) => BodySettings;
}

/** The size of the characters. */
export const BUILD = { radius: 0.5, half_height: 0.5, crouch_half_height: 0.1 };
/** Metres from the soles to the centre of the capsule. */
export const CENTER_HEIGHT = BUILD.radius + BUILD.half_height;

export const PALETTE = {
  deck: 0xd3dcea,
  slate: 0x5b6c96,
  white: 0xf7f9fc,
  orange: 0xff8a4c,
  yellow: 0xffc845,
  green: 0x4cc38a,
  teal: 0x2ec4b6,
  blue: 0x4d96ff,
  ice: 0x9be3ff,
  violet: 0x9d7bff,
  red: 0xef476f,
  brown: 0x8d6748,
} as const;

export function box(x: number, y: number, z: number): Shape {
  return { type: 'box', half_extents: [x, y, z] };
}

export function cylinder(radius: number, half_height: number): Shape {
  return { type: 'cylinder', radius, half_height };
}

export function at(position: Triple, shape: Shape, rotation?: RotationLike): CompoundChild {
  return { shape, position, rotation };
}

export function compound(...children: CompoundChild[]): Shape {
  return { type: 'compound', children };
}

/** The hull of some points and their mirror images across X. */
export function mirroredHull(...points: Triple[]): Shape {
  return { type: 'hull', points: points.flatMap(([x, y, z]) => [x, y, z, -x, y, z]) };
}

/** A trigger that stands on `position`. The rules say where it leads. */
export function gate(name: string, [x, y, z]: Triple, color: number, parent?: string): Piece {
  return {
    name,
    parent,
    shape: cylinder(1, 1.2),
    // Just clear of the floor, with which it would flicker.
    position: [x, y + 1.22, z],
    trigger: true,
    skin: { color, pattern: 'glow' },
  };
}
