// One character's tick as the rules of feel see it. It is plain data, so a test can make one up.
import type { WorldEvent } from 'surefoot';
import type { Vec } from '../../support/vectors.js';
import type { CharacterView } from '../../support/view.js';
import type { Terrain } from './terrain.js';

export const FEEL_RULES = [
  'surge',
  'catch_up',
  'climb',
  'stall',
  'jam',
  'judder',
  'hitch',
  'flicker',
  'landing',
  'ship',
] as const;
export type FeelRule = (typeof FEEL_RULES)[number];

export const UNJUDGED = undefined;
export const PASSED = true;
/** A text says how the rule was broken. */
export type Verdict = typeof UNJUDGED | typeof PASSED | string;

/** A character's settings, with the defaults filled in. */
export interface Build {
  walkSpeed: number;
  jumpSpeed: number;
  gravity: number;
  /** Radians. */
  maxSlope: number;
  stepHeight: number;
  snapDistance: number;
  acceleration: number;
  /** Whether it has a locked axis, and so cannot go round anything. */
  isInPlane?: boolean;
  pushes?: boolean;
}

export interface Stride {
  id: number;
  seconds: number;
  build: Build;
  up: Vec;
  /** The capsule where carrying alone would have put it, and where it ended. */
  start: CharacterView;
  end: CharacterView;
  /** The bodies as the tick left them. */
  terrain: Terrain;
  /** Its move from `start` to `end`: across its up, and in metres along it. */
  level: Vec;
  rise: number;
  /** The velocity that its input asks for. */
  wish: Vec;
  /** Whether its input is that of the tick before. */
  isSteady: boolean;
  /** Whether a call other than input may have put it, or a body, somewhere new. */
  isUpset: boolean;
  /** Whether its up is fixed in what carries it, and gravity acts against that. */
  isUpright: boolean;
  events: readonly WorldEvent['type'][];
  /** The most metres that its input, jumps, gravity, knocks and the ground that it left can move it. */
  reach: number;
  /** The most m/s that it has from knocks and the ground that it left. */
  thrown: number;
  /** The most metres that the bodies which may touch it move, seen from it. Infinity if that cannot be told. */
  push: number;
  /** The metres by which an up field has swung its head round its feet, which may push it off what the head meets. */
  swing?: number;
  /** How many times as far as they move a wedge may squeeze it. */
  leverage: number;
  /** Whether those bodies keep their velocities. */
  isPushSteady: boolean;
  /** Itself, and all who may have touched it or each other in a chain. */
  crowd: Stride[];
}

/** Whether no body and no other character can have had a part in its move, but by standing in the way. */
export const isUndisturbed = ({ push, crowd }: Stride): boolean => push === 0 && crowd.length === 1;

export const isWalking = ({ start, end, events }: Stride): boolean =>
  start.ground !== undefined && end.ground !== undefined && events.length === 0;

/** Whether any in its crowd may have been pushed or thrown into the others. */
export const mayBeShoved = ({ crowd }: Stride): boolean =>
  crowd.length > 1 && crowd.some(({ push, thrown }) => push > 0 || thrown > 0);

export const figure = (value: number): string => value.toPrecision(3);
