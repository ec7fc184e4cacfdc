// Scenes of rigid bodies, as plain data. +Y is up, as the peers have it. Nothing bounces or is damped.
import type { Triple } from '../scene.js';

export const GRAVITY: number = 9.81;
export const FRICTION: number = 0.6;
export const DENSITY: number = 1000;

export type PropShape =
  | { type: 'box'; half_extents: Triple }
  | { type: 'sphere'; radius: number }
  | { type: 'capsule' | 'cylinder'; radius: number; half_height: number }
  | { type: 'hull'; points: Triple[] };

/** A position, and then a quaternion. */
export type Pose = [...Triple, number, number, number, number];

export interface Placed {
  shape: PropShape;
  pose: Pose;
}

export interface PropScene {
  summary: string;
  statics: Placed[];
  mover?: { shape: PropShape; poseAt(seconds: number): Pose };
  props: Placed[];
  maySleep: boolean;
  /** Ticks that are played before the clock starts, and then with it running. */
  settlingTicks: number;
  timedTicks: number;
  /**
   * What is held against a contender: how far a prop ends from where it was put, how far one moves over the mover in a
   * minute, or how many leave the pit.
   */
  flaw: 'sinking' | 'drift' | 'escapes';
}

const box = (x: number, y: number, z: number): PropShape => ({ type: 'box', half_extents: [x, y, z] });
const at = (x: number, y: number, z: number, yaw = 0): Pose => [x, y, z, 0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)];
const count = (length: number): number[] => Array.from({ length }, (_, index) => index);

const CRATE = box(0.5, 0.5, 0.5);
const FLOOR: Placed = { shape: box(20, 0.5, 20), pose: at(0, -0.5, 0) };
const STANDING = { maySleep: false, settlingTicks: 120, flaw: 'sinking' } as const;
/** Metres from the middle of the pit to its walls. */
export const PIT_HALF_WIDTH: number = 4;

function icosahedron(scale: number): PropShape {
  const long = (scale * (1 + Math.sqrt(5))) / 2;
  const points = [-scale, scale].flatMap((a) =>
    [-long, long].flatMap((b): Triple[] => [
      [0, a, b],
      [a, b, 0],
      [b, 0, a],
    ]),
  );
  return { type: 'hull', points };
}

function pit(): PropScene {
  const kinds: PropShape[] = [
    box(0.35, 0.35, 0.35),
    { type: 'sphere', radius: 0.4 },
    { type: 'capsule', radius: 0.25, half_height: 0.25 },
    { type: 'cylinder', radius: 0.35, half_height: 0.35 },
    icosahedron(0.24),
  ];
  const walls = [-1, 1].flatMap((side): Placed[] => [
    { shape: box(0.5, 6, 5), pose: at(side * (PIT_HALF_WIDTH + 0.5), 6, 0) },
    { shape: box(5, 6, 0.5), pose: at(0, 6, side * (PIT_HALF_WIDTH + 0.5)) },
  ]);
  const props = count(200).map((index): Placed => {
    const turn = [1, 2, 3, 4].map((part) => Math.sin(1.7 * index * part + part));
    const place = [(index % 6) - 2.5, Math.floor(index / 36) + 1.28, (Math.floor(index / 6) % 6) - 2.5];
    const pose = [...place.map((part) => 1.25 * part), ...turn.map((part) => part / Math.hypot(...turn))];
    return { shape: kinds[index % kinds.length], pose: pose as Pose };
  });
  return {
    summary: '40 each of five shapes in a pit 8 m square, which a paddle stirs at 1 rad/s',
    statics: [FLOOR, ...walls],
    mover: { shape: box(2.8, 0.4, 0.15), poseAt: (seconds) => at(0, 0.42, 0, seconds) },
    props,
    maySleep: false,
    settlingTicks: 120,
    timedTicks: 240,
    flaw: 'escapes',
  };
}

function deck(maySleep: boolean): PropScene {
  function poseAt(seconds: number): Pose {
    // It comes up to speed over two seconds.
    const run = seconds < 2 ? (seconds * seconds) / 4 : seconds - 1;
    return at(2 * run, -0.25 - 0.25 * Math.cos(run), 0, 0.3 * run);
  }
  return {
    summary: `100 crates, ${maySleep ? 'free to sleep' : 'kept awake'}, on a deck that turns, sails and heaves`,
    statics: [],
    mover: { shape: box(40, 0.5, 40), poseAt },
    props: count(100).map((index) => ({
      shape: CRATE,
      pose: at((index % 10) * 2 - 9, 0.5, Math.floor(index / 10) * 2 - 9),
    })),
    maySleep,
    settlingTicks: 180,
    timedTicks: 300,
    flaw: 'drift',
  };
}

export const PROP_SCENES: Readonly<Record<string, () => PropScene>> = {
  stack: () => ({
    ...STANDING,
    statics: [FLOOR],
    summary: 'ten 1 m cubes, one on another, kept awake',
    props: count(10).map((level) => ({ shape: CRATE, pose: at(0, 0.5 + level, 0) })),
    timedTicks: 600,
  }),
  pyramid: () => ({
    ...STANDING,
    statics: [FLOOR],
    summary: '55 cubes in ten rows, kept awake',
    props: count(10).flatMap((row) =>
      count(10 - row).map((index) => ({ shape: CRATE, pose: at(1.05 * (index - (9 - row) / 2), 0.5 + row, 0) })),
    ),
    timedTicks: 300,
  }),
  pit,
  deck: () => deck(false),
  cargo: () => deck(true),
};

export const PROP_PREFIX: string = 'props-';
export const PROP_MEASUREMENTS: readonly string[] = [...Object.keys(PROP_SCENES), 'rollback'].map(
  (name) => PROP_PREFIX + name,
);
