import type { World } from '../../api/world.js';
import type { GameData } from '../../data-types.js';
import type { HostCommand, MatchPlayer } from '../../replay/match/types.js';
import type { ReplayLimits, ReplayMismatch } from '../../replay/types.js';
import type { RenderPose } from '../../types.js';
import type { Drawable, Game, GameEvent, HostAdvance, MatchEvent, Player } from '../types.js';

/** Makes a new copy of a game, as every machine of its match did. */
export type CreateGame<
  Own extends GameEvent = never,
  Button extends string = string,
  Data extends GameData = GameData,
> = () => Game<Own, Button, Data> | Promise<Game<Own, Button, Data>>;

export interface MatchReplayOptions extends ReplayLimits {
  /** Allows what is only the host's word, such as join data and commands. `false` to verify, and `true` to watch. */
  trust_host?: boolean;
  /** The most players that may join in the whole match: 1 for a solo run. 65,536. */
  max_players?: number;
  /** The most host commands. 1,000,000. */
  max_commands?: number;
}

export interface VerifyMatchOptions extends MatchReplayOptions {
  /** The most events that the game may emit. 1,000,000. */
  max_events?: number;
  /** Called after each verified tick, with the ticks done and the ticks in all. */
  on_progress?: (done: number, total: number) => void;
}

export interface MatchVerdict<Own extends GameEvent = never> {
  ok: boolean;
  /** The game's own code made the run, from input alone. */
  judged: 'game';
  /** Ticks that gave the recorded hash. */
  ticks: number;
  /** The hash of the world where verification ended. */
  hash: string;
  /** What the game emitted in those ticks, in order. */
  events: (Own & { tick: number })[];
  /** All who were in the match, in order of id. */
  players: MatchPlayer[];
  commands: HostCommand[];
  /** Its hashes have eight digits, and cover the world, the game's saved state and who has which character. */
  mismatch?: ReplayMismatch;
}

export interface MatchPlayback<
  Own extends GameEvent = never,
  Button extends string = string,
  Data extends GameData = GameData,
> {
  /** The world that is being played. Read it and draw it; a change to it lasts until the next `seek`. */
  readonly world: World<Data>;
  /** What `create_game` gave. */
  readonly game: Game<Own, Button, Data>;
  /** Those who are in the match now. */
  readonly players: readonly Player<Button>[];
  /** The ticks in the replay. */
  readonly length: number;
  /** The ticks played so far. */
  readonly position: number;
  /** Plays the next tick, and returns all its events, as the host had them; `undefined` at the end. */
  step(): MatchEvent<Own>[] | undefined;
  /** Plays the ticks that this much time makes due, as a host's does. At the end it plays none, and `alpha` is 1. */
  advance(seconds: number): HostAdvance<Own>;
  /** As on a host or a client, so that one drawing loop serves all three. */
  get_render_pose<Out extends RenderPose = RenderPose>(object: Drawable, alpha: number, out?: Out): Out;
  /** Goes to the state after this many ticks. */
  seek(position: number): void;
}
