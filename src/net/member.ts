import type { SurefootError } from '../error.js';

/** Someone whom the host has let in: a player with a connection or without, or a spectator. */
export interface Member {
  /** `NO_PLAYER` for a spectator. */
  readonly player: number;
  readonly isLocal: boolean;
  /** For the game's `spawn`. */
  readonly data: Uint8Array;
  readonly inputs: {
    /** The last tick for which input has come. */
    readonly newest: number;
    take(tick: number): Uint8Array;
  };
  /** Whether it is known to run the same game, and so can come in. */
  readonly isGreeted: boolean;
  isSeated: boolean;
  readonly isClosed: boolean;
  isPunctual: boolean;
  taken: Uint8Array | undefined;
  close(error: SurefootError | undefined): void;
}
