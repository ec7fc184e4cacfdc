import type { Room } from '@colyseus/core';
import type { GameData } from '../data-types.js';
import type { SurefootError } from '../error.js';
import type { Game, GameEvent, Host, HostOptions, MatchEvent } from '../net/types.js';

/** All but `ip` comes from the client. */
export interface Credentials {
  /** The SDK's `auth.token`. */
  token: string | undefined;
  /** What the client gave to `joinOrCreate` or its kin. */
  options: Record<string, unknown>;
  headers: Headers;
  /** The address of the socket, or with `proxy_count` the one that the outermost proxy saw. None if it is not known. */
  ip: string | undefined;
}

/** A Colyseus room that runs one match. `disconnect()` ends it. */
export interface MatchRoom<
  Own extends GameEvent = never,
  Button extends string = string,
  Data extends GameData = GameData,
> extends Room {
  readonly host: Host<Own, Button, Data>;
  /** The Colyseus session of a player who is in the match. */
  get_session_id(player: number): string | undefined;
  /** The player of a Colyseus session. A spectator has none. */
  get_player(session_id: string): number | undefined;
  /** Removes a player or a bot, if it is still in the match. */
  kick(player: number): void;
}

export interface RoomOptions<
  Own extends GameEvent = never,
  Identity = unknown,
  Button extends string = string,
  Data extends GameData = GameData,
> extends Omit<HostOptions, 'on_leave' | 'on_desync' | 'on_error'> {
  /** How many may watch, by joining with the option `spectator: true`. 0 by default, and at most 1,024. */
  max_spectators?: number;
  /** Makes each room's game. `options` come from the client that made the room, so check them. */
  create_game(options: Record<string, unknown>): Game<Own, Button, Data> | Promise<Game<Own, Button, Data>>;
  /** Runs before a seat or a room is made. It returns who the client is, as JSON can hold it, or else refuses. */
  authenticate?(credentials: Credentials): Identity | false | undefined | Promise<Identity | false | undefined>;
  /** How many proxies of yours every request passes, each adding to `X-Forwarded-For`. 0 by default. */
  proxy_count?: number;
  /** Up to 256 bytes for the game's `spawn`. */
  player_data?(identity: Identity | undefined, options: Record<string, unknown>): Uint8Array;
  /** Where each match leaves its two replays: `replays` by default, or `false` for none. */
  replay_folder?: string | false;
  /** Runs once, before the first tick and the first client: the place to add bots. `options` are `create_game`'s. */
  on_start?(room: MatchRoom<Own, Button, Data>, options: Record<string, unknown>): void;
  /** Runs ahead of each step from `tick`, to set local players' input and give commands. */
  before_input?(tick: number, room: MatchRoom<Own, Button, Data>): void;
  /** The events of the ticks that have just run, if there are any. */
  on_events?(events: MatchEvent<Own>[], room: MatchRoom<Own, Button, Data>): void;
  /** There is no `error` if the player left by choice. */
  on_leave?(player: number, error: SurefootError | undefined, room: MatchRoom<Own, Button, Data>): void;
  on_desync?(player: number, tick: number, room: MatchRoom<Own, Button, Data>): void;
  /** The world's replay is whole and on disk. */
  on_replay?(path: string, room: MatchRoom<Own, Button, Data>): void;
  /** So is the match replay, for `verify_match`. */
  on_match_replay?(path: string, room: MatchRoom<Own, Button, Data>): void;
  /**
   * The game or a callback threw, or the replay could not be written. By default it goes to Colyseus's logger.
   * An error of `authenticate` has no room.
   */
  on_error?(error: unknown, room: MatchRoom<Own, Button, Data> | undefined): void;
}
