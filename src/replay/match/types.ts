/** One who was in a match. One who leaves and comes back is another player. */
export interface MatchPlayer {
  id: number;
  /** The ticks of its `player_joined` and its `player_left`. It has no `left` if it stayed to the end. */
  joined: number;
  left?: number;
  /** What the host gave to `join`. */
  data: Uint8Array;
  /** The ticks in which it was `is_silent`. */
  silent_ticks: number;
}

export interface HostCommand {
  tick: number;
  data: Uint8Array;
}
