export type Triple = [x: number, y: number, z: number];
export type Pose = [x: number, y: number, z: number, qx: number, qy: number, qz: number, qw: number];

/** A box that is told its pose on every tick. */
export interface Deck {
  halfExtents: Triple;
  poseAt(seconds: number): Pose;
}

export interface Mesh {
  vertices: Float32Array;
  indices: Uint32Array;
}

/** A velocity wanted in world axes, in m/s, and whether jump is pressed. */
export interface Input {
  x: number;
  y: number;
  jump: boolean;
}

export interface Walker {
  /** The centre of the capsule. */
  start: Triple;
  /** The index of the deck it rides, if it rides one. */
  deck?: number;
  inputAt(tick: number): Input;
}

/** How far the outcomes of two contenders may differ. */
export interface Tolerances {
  /** A share of all character-ticks. */
  grounded: number;
  /** A share of the longer distance. */
  walked: number;
  /** A share of the larger count. */
  jumps: number;
}

/** What every contender simulates. Metres and seconds, with +Z up. */
export interface Scene {
  summary: string;
  decks: Deck[];
  mesh?: Mesh;
  walkers: Walker[];
  /** Whether the characters block each other. */
  isCrowd?: boolean;
  /** How many ticks follow the lead-in. */
  timedTicks: number;
  /** How far apart two contenders may leave the same character, in metres. */
  positionTolerance: number;
  /** Left out, those for open ground. */
  tolerances?: Tolerances;
  /** Whether characters may walk off the level. */
  hasEdges?: boolean;
  /** Metres. A character whose centre gets below this has fallen. */
  fallenHeight?: number;
}

/** What a world is built from. */
export type Contents = Pick<Scene, 'decks' | 'mesh' | 'walkers' | 'isCrowd'>;

export const TICK_RATE: number = 60;
export const TICK_SECONDS: number = 1 / TICK_RATE;
/** Nothing moves at first, so that characters can drop to the ground. */
export const REST_TICKS: number = 30;
/** Neither timed nor counted: the rest, and as long again for the motion to get going. */
export const LEAD_IN_TICKS: number = 2 * REST_TICKS;

/** The character that every contender is set up to be. */
export const CHARACTER = {
  radius: 0.4,
  halfHeight: 0.8,
  walkSpeed: 4,
  jumpSpeed: 5.5,
  gravity: 18,
  stepHeight: 0.4,
  snapDistance: 0.5,
  maxSlope: (50 * Math.PI) / 180,
} as const;
