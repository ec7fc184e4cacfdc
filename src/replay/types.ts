import type { World } from '../api/world.js';
import type { Level } from '../level/types.js';
import type { Rotation, Vector, WorldEvent } from '../types.js';

export interface RecordOptions {
  /** How many of the newest steps a `restore` can still take out of the recording. Older ones are final. 120. */
  rollback_ticks?: number;
  /** Only `confirm` makes steps final, and `finish` leaves out the rest. For a client that predicts. `false`. */
  manual_confirm?: boolean;
  /** Steps between the keyframes that `seek` starts from, or `Infinity` for none. 1800. */
  keyframe_ticks?: number;
}

export interface Recorder {
  /** Makes the steps final that ended on this tick or before. */
  confirm(tick: number): void;
  /** The final bytes that have not been taken yet, which may be none. The recorder forgets them. */
  take(): Uint8Array;
  /** Ends the recording, and returns all that `take` has not: the whole replay, if it was never called. */
  finish(): Uint8Array;
}

export interface ReplayLimits {
  /** The most steps that a replay may have. 10,000,000. */
  max_ticks?: number;
  /** The most bytes that a replay may have, as a file and unpacked. 1 GiB. */
  max_bytes?: number;
}

/** Gives the file `surefoot/cores/rules-N.wasm` for rules N: its bytes, a `Response` or a `WebAssembly.Module`. */
export type LoadCore = (rules: number) => object | Promise<object>;

export interface ReplayOptions extends ReplayLimits {
  /** Fetches the core for a replay of an earlier release. Node reads it from the package, so only a page needs this. */
  load_core?: LoadCore;
  /** A serialized world or a level, which the replay must start from. A level's script must be followed too. */
  world?: Uint8Array | ArrayBuffer | Level;
  /** Refuses any command but the players' input and a level's script. By default on with `world` or `players`. */
  inputs_only?: boolean;
  /** The ids of the characters that may be given input. By default a level's `player`, or else the lowest id. */
  players?: readonly number[];
}

export interface VerifyOptions extends ReplayOptions {
  /** Called after each verified step, with the steps done and the steps in all. */
  on_progress?: (done: number, total: number) => void;
}

export interface ReplayMismatch {
  /** The first tick whose hash is not the recorded one. */
  tick: number;
  expected: string;
  actual: string;
}

export interface ReplayVerdict {
  ok: boolean;
  /** `'hashes'`: that the commands give the hashes. `'inputs'`: also that they are the players' input. */
  judged: 'hashes' | 'inputs';
  /** Steps that gave the recorded hash. */
  ticks: number;
  /** The hash of the world where verification ended. */
  hash: string;
  mismatch?: ReplayMismatch;
  /** Only for a replay of an earlier release: the rules version that it was run under. */
  past_rules?: number;
}

export interface Recovery {
  /** A whole replay. */
  replay: Uint8Array;
  /** Its steps. */
  ticks: number;
  /** The bytes at the end of what was given that could not be used. */
  lost_bytes: number;
}

export interface Playback {
  /** The world that is being played. Read it and draw it; a change to it lasts until the next `seek`. */
  readonly world: World;
  /** The steps in the replay. */
  readonly length: number;
  /** The steps played so far. */
  readonly position: number;
  /** Plays the next step, and returns its events; `undefined` at the end. */
  step(): WorldEvent[] | undefined;
  /** Goes to the state after this many steps, by way of the nearest keyframe. */
  seek(position: number): void;
}

export type FieldValue = number | string | boolean | null | Vector | Rotation;

/** The first place where two states part. */
export interface Difference {
  /** Only `sync_test` gives `game`, for the game's own state, and `events`. */
  object: 'world' | 'body' | 'character' | 'game' | 'events';
  /** Of the body or character. */
  id?: number;
  /** For people to read: the names of inner state may change with the rules version. */
  field: string;
  first: FieldValue;
  second: FieldValue;
  unit?: string;
}

export interface SyncTestOptions<State = unknown> {
  /** How many steps to take. */
  ticks: number;
  /** How far to go back after each of them. 7. */
  rollback_ticks?: number;
  /** The game's input and logic ahead of a step. It is called again for each tick that is run again. */
  before_tick?: (tick: number) => void;
  /** The game's logic after a step. */
  after_tick?: (events: WorldEvent[]) => void;
  /** The game's own state, as plain data, and the way to go back to it. Give both or neither. */
  save?: () => State;
  restore?: (state: State) => void;
}

/** `first` is from the straight run, and `second` from the run after a rollback. */
export interface SyncMismatch extends Difference {
  tick: number;
  /** All of it in one sentence. */
  message: string;
}

export interface SyncVerdict {
  ok: boolean;
  /** Steps after which a rollback changed nothing. */
  ticks: number;
  mismatch?: SyncMismatch;
}
