import type { LoadCore, ReplayLimits } from '../replay/types.js';
import type { Difference } from '../storage/types.js';
import type { WorldEvent } from '../types.js';
import type { Level } from './level-types.js';
import type { World } from './world.js';

export interface ReplayOptions extends ReplayLimits {
  /** Fetches the core for a replay of an earlier release. Node reads it from the package, so only a page needs this. */
  load_core?: LoadCore;
  /** A serialized world or a level, which the replay must start from. A level's script must be followed too. */
  world?: Uint8Array | ArrayBuffer | Level;
  /** Refuses any command but the players' input and a level's script. By default on with `world` or `players`. */
  inputs_only?: boolean;
  /** The ids of the characters that may be given input. By default a level's `player`, or else the lowest id. */
  players?: readonly number[];
  /** `false` refuses a replay of an earlier release's rules, as a leaderboard should for new runs. `true`. */
  allow_past_rules?: boolean;
}

export interface VerifyOptions extends ReplayOptions {
  /** Called after each verified step, with the steps done and the steps in all. */
  on_progress?: (done: number, total: number) => void;
}

export interface Playback {
  /** The world that is being played. Read it and draw it; a change to it lasts until the next `seek`. */
  readonly world: World;
  /** The steps in the replay. */
  readonly length: number;
  /** The steps played so far. */
  readonly position: number;
  /** Only for a replay of an earlier release: the rules version that it runs under. */
  readonly past_rules?: number;
  /** Plays the next step, and returns its events; `undefined` at the end. */
  step(): WorldEvent[] | undefined;
  /** Goes to the state after this many steps, by way of the nearest keyframe. */
  seek(position: number): void;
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
