import type { Arbitrary } from 'fast-check';
import type { ClientAdvance, Game, GameEvent, InputOptions, MatchEvent, Player } from '../net/types.js';

// A script is plain JSON, so that a failure can be printed and pasted back. Its ticks count from the start of the match.

/** What a link does to packets, in each direction. Whatever is left out is zero. */
export interface LinkFaults {
  /** Seconds, one way. */
  latency?: number;
  /** Each packet is up to this many seconds early or late, which also reorders them. */
  jitter?: number;
  /** The shares of packets that are lost, and that come twice. */
  loss?: number;
  duplicates?: number;
  /** From this tick on nothing gets through for a while. */
  outage?: { tick: number; seconds: number };
}

/** What a player holds down from `tick` until its next input. */
export interface ScriptInput extends Omit<InputOptions, 'data'> {
  tick: number;
  data?: readonly number[];
}

/** How one player or spectator takes part. */
export interface ScriptJoin {
  /** `rollback` by default. A `local` player has no client. */
  mode?: 'rollback' | 'lockstep' | 'local' | 'spectator';
  /** When its client starts, and when it leaves. By default it is there from the start to the end. */
  join?: number;
  leave?: number;
  /** What `spawn` receives. */
  data?: readonly number[];
  link?: LinkFaults;
  inputs?: readonly ScriptInput[];
}

export interface ScriptCommand {
  tick: number;
  data: readonly number[];
}

/** One match. */
export interface Script {
  ticks: number;
  /** Players get their ids in this order, even if a later one appears first. */
  joins?: readonly ScriptJoin[];
  commands?: readonly ScriptCommand[];
}

/** A fast-check arbitrary, or a list to pick from. */
export type Choices<Value> = Arbitrary<Value> | readonly Value[];

export interface JoinChoices<Button extends string = string> {
  /** The length of a match. Three seconds' worth by default. */
  ticks?: number;
  /** By default any move, with any of the game's buttons and any `data`. */
  inputs?: Choices<InputOptions<Button>>;
  /** What `spawn` receives. By default up to four bytes. */
  join_data?: Choices<Uint8Array>;
  /** By default anything from a perfect link to one with 200 ms of latency, 20% loss and an outage. */
  links?: Choices<LinkFaults>;
}

/** Takes what one `client.advance` has returned, and gives what the player has been shown so far, as plain data. */
export type View<Own extends GameEvent = never> = (advance: ClientAdvance<Own>) => unknown;

export interface CheckOptions<Own extends GameEvent = never, Button extends string = string, Made = Game<Own, Button>>
  extends JoinChoices<Button> {
  /** The matches to play. 10 by default. */
  runs?: number;
  /** A 32-bit integer. The same seed plays the same matches. 0 by default. */
  seed?: number;
  /** The most players in one match. 4 by default. */
  max_players?: number;
  /** What the host gives to `command`. By default one to four bytes, if the game has `on_command`. */
  commands?: Choices<Uint8Array>;
  /** Asked after each tick. It fails by returning `false` or by throwing. */
  invariant?: (game: Made, players: readonly Player<Button>[], events: readonly MatchEvent<Own>[]) => unknown;
  /** Makes one client's code outside the hooks, such as its scoreboard. Wrong predictions must leave no trace in it. */
  create_view?: (game: Made) => View<Own>;
  /** Plays only this match, such as one that a failure printed. */
  script?: Script;
}

/** What the matches came to, so that a test can tell whether they reached its rules. */
export interface CheckReport {
  runs: number;
  ticks: number;
  /** Ticks that clients undid. */
  rolled_back: number;
  /** How many events of each type the hosts had. */
  events: Record<string, number>;
}

export type Check = 'error' | 'input_order' | 'replay' | 'invariant' | 'rollback' | 'late_join' | 'effects';

/** Where a game went wrong. */
export interface CheckFailure {
  check: Check;
  /** The world's. */
  tick: number;
  /** Where two copies of the game first part. `game` is what its `save` returns, and `events` are those that it emits. */
  object?: 'world' | 'body' | 'character' | 'joint' | 'player' | 'game' | 'events' | 'view';
  /** Of the body, character, joint or player. */
  id?: number;
  field?: string;
}
