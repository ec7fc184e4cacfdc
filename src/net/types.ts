import type { Character } from '../api/character.js';
import type { World } from '../api/world.js';
import type { SurefootError } from '../error.js';
import type { WorldEvent } from '../types.js';

/** What a player holds down. Whatever is left out is at rest. */
export interface InputOptions {
  /** As for `set_move`. */
  x?: number;
  y?: number;
  yaw?: number;
  /** Going down is `jump()`, and coming up is `release_jump()`. */
  jump?: boolean;
  crouch?: boolean;
  /** Going down is `drop_through()`. */
  drop?: boolean;
  /** The game's own input: exactly `input_bytes` long. */
  data?: Uint8Array;
}

/** An input as every machine sees it, rounded for the wire. `yaw` is from -π up to π. */
export type Input = Readonly<Required<InputOptions>>;

export interface Player {
  /** From 1 up, and never used twice in a match. */
  readonly id: number;
  /** The id of the character that `spawn` gave it. */
  readonly character: number;
  readonly input: Input;
  /** Its input in the tick before, to tell a press from a hold. */
  readonly previous: Input;
  /** The host has had no input for half a second. `x` and `y` are then 0, and the rest is as it last was. */
  readonly is_silent: boolean;
}

/** A game's own event: plain data that JSON can hold. */
export interface GameEvent {
  type: string;
}

export type MatchEvent<Own extends GameEvent = never> =
  | WorldEvent
  | { type: 'player_joined' | 'player_left'; tick: number; player: number; character: number }
  | (Own & { tick: number });

/**
 * One machine's copy of a game. The host and each client make their own, from the same code. The hooks run again after
 * a rollback, so they may depend on nothing but their arguments, the world, and what `save` holds.
 */
export interface Game<Own extends GameEvent = never> {
  world: World;
  /** A client whose `version` is not the host's is refused. */
  version?: string;
  /** The length of `data` in every input: 0 by default, and at most 32. */
  input_bytes?: number;
  /** Adds the character of a player who joins. `data` is what the host gave to `join`. */
  spawn(player: number, data: Uint8Array): Character;
  /** Replaces the removal of a leaving player's character. */
  despawn?(player: Player): void;
  /** Replaces the way an input moves a character. It is called on every tick, unless the character is gone. */
  steer?(character: Character, player: Player): void;
  /** Runs on every tick after steering, with the players in order of id. */
  before_step?(players: readonly Player[], emit: (event: Own) => void): void;
  after_step?(events: readonly WorldEvent[], players: readonly Player[], emit: (event: Own) => void): void;
  /** Asked on the host about each new input. A `false` drops the player who sent it. */
  check_input?(input: Input): boolean;
  /** The game's own state. It is hashed, rolled back and sent to those who join, along with the world. */
  save?(): Uint8Array;
  restore?(bytes: Uint8Array): void;
}

/** Hands a packet to the transport, which may keep it. Packets may be lost, repeated or reordered, but not altered. */
export type Send = (packet: Uint8Array) => void;

export interface HostOptions {
  /** 8 by default, and at most 256. */
  max_players?: number;
  /** The furthest the match falls behind its clock while it waits for input. A tenth of a second's by default. */
  max_wait_ticks?: number;
  /** A player who is silent for this long is dropped, and can reconnect until then. 30 by default. */
  timeout_seconds?: number;
  /** Ticks between packets to a client. 1 by default. */
  send_interval_ticks?: number;
  /** A peer has closed. There is no `error` if its client left by choice. */
  on_leave?: (player: number, error: SurefootError | undefined) => void;
  /** A client says that its state parted from the host's at `tick`. */
  on_desync?: (player: number, tick: number) => void;
  /** A callback or `check_input` threw, or a promise of the game's was rejected. By default it goes to the console. */
  on_error?: (error: unknown) => void;
}

export interface JoinOptions {
  send: Send;
  /** Whether the transport delivers every packet in order, as a WebSocket does. Nothing is then sent twice. */
  reliable?: boolean;
  /** Up to 256 bytes that every machine's `spawn` receives: a name, or a team. */
  data?: Uint8Array;
}

/** The host's end of one client's connection. */
export interface Peer {
  readonly player: number;
  readonly is_closed: boolean;
  /** Takes a packet from the client. A bad one closes this peer, and throws nothing. */
  receive(packet: Uint8Array | ArrayBuffer): void;
  /** Carries on over a new connection, with the same client or a new one. */
  reconnect(send: Send): void;
  /** Removes the player from the match. */
  kick(): void;
}

export interface HostAdvance<Own extends GameEvent = never> {
  ticks: number;
  /** All are confirmed: the host never rolls back. */
  events: MatchEvent<Own>[];
}

export interface Host<Own extends GameEvent = never> {
  readonly world: World;
  readonly players: readonly Player[];
  /** Gives a new player a seat. Its character appears once its client has been heard. */
  join(options: JoinOptions): Peer;
  /** Lets `seconds` of real time pass: takes the steps that are due, and sends what clients lack. */
  advance(seconds: number): HostAdvance<Own>;
  /** Ends the match at this tick. Over a lossy transport, a peer closes once its client has that tick, or times out. */
  close(): void;
}

/** Where a client's confirmed state first parted from the host's. */
export interface Desync {
  tick: number;
  /** `game` is the game's own saved state. It is `unknown` if the host's state of that tick could not be had. */
  object: 'world' | 'body' | 'character' | 'game' | 'unknown';
  /** Of the body or character. */
  id?: number;
  field: string;
  /** All of that in a sentence, with both values. */
  message: string;
}

export interface ClientOptions {
  send: Send;
  /** `rollback`, the default, predicts. `lockstep` shows only confirmed ticks. */
  mode?: 'rollback' | 'lockstep';
  /** Ticks from reading an input to showing it. By default 2 with rollback; in lockstep, what the link needs. */
  input_delay_ticks?: number;
  /** With rollback, the world waits once it is this far past the confirmed tick. Half a second's by default. */
  max_prediction_ticks?: number;
  /** The client closes once the host has been silent for this long. 30 by default. */
  timeout_seconds?: number;
  /** Ticks between packets to the host. 1 by default. */
  send_interval_ticks?: number;
  /** Called once the client has been put right again, or just before it closes. */
  on_desync?: (desync: Desync) => void;
  /** There is no `error` after the client's own `close`. */
  on_close?: (error: SurefootError | undefined) => void;
  /** A callback or `send` threw, or a promise of the game's was rejected. By default it goes to the console. */
  on_error?: (error: unknown) => void;
}

export interface ClientAdvance<Own extends GameEvent = never> {
  /** How far the world's tick moved on. */
  ticks: number;
  /** For `get_render_pose`. */
  alpha: number;
  /** Each event once, as soon as it is known, however often its tick is run again. For sound and effects. */
  events: (MatchEvent<Own> & { status: 'predicted' | 'confirmed' })[];
  /** The host's events, in its order, whether or not they were predicted. For scores. */
  confirmed: MatchEvent<Own>[];
  /** Events that came as `predicted`, and did not happen. */
  cancelled: MatchEvent<Own>[];
  /** The ticks that were undone. */
  rolled_back: number;
  /** Whether the host's state replaced the client's: on joining, after a desync, or after a long gap. */
  resynced: boolean;
}

export interface Client<Own extends GameEvent = never> {
  readonly world: World;
  readonly status: 'joining' | 'playing' | 'closed';
  /** Why it closed. */
  readonly error: SurefootError | undefined;
  /** This client's player and character, once they are in the match. */
  readonly player: number | undefined;
  readonly character: Character | undefined;
  readonly players: readonly Player[];
  /** The last tick that ran on the host's inputs, and the world's hash there. */
  readonly confirmed_tick: number;
  readonly confirmed_hash: string;
  readonly round_trip_seconds: number;
  /** Holds until the next call. A button that goes down and up between two ticks is still pressed for one. */
  set_input(input: InputOptions): void;
  /** Takes a packet from the host. The world changes only in `advance`. */
  receive(packet: Uint8Array | ArrayBuffer): void;
  /** Lets `seconds` of real time pass. `before_input` is called ahead of reading the input for each step from `tick`. */
  advance(seconds: number, before_input?: (tick: number) => void): ClientAdvance<Own>;
  /** Leaves the match. */
  close(): void;
}
