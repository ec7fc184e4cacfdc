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
