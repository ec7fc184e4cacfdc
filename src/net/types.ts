import type { Body } from '../api/body.js';
import type { Character } from '../api/character.js';
import type { World } from '../api/world.js';
import type { GameData } from '../data-types.js';
import type { SurefootError } from '../error.js';
import type { Recorder } from '../replay/types.js';
import type { RenderPose, WorldEvent } from '../types.js';

/** What a player holds down. Whatever is left out is at rest. */
export interface InputOptions<Button extends string = string> {
  /** As for `set_move`. */
  x?: number;
  y?: number;
  yaw?: number;
  /** As `set_rise` takes it, in steps of 1/64. */
  rise?: number;
  /** Going down is `jump()`, and coming up is `release_jump()`. */
  jump?: boolean;
  crouch?: boolean;
  /** Going down is `drop_through()`. */
  drop?: boolean;
  /** The game's own `buttons`, by name. */
  buttons?: { readonly [Name in Button]?: boolean };
  /** The game's own input: exactly `input_bytes` long. */
  data?: Uint8Array;
}

/** An input as every machine sees it, rounded for the wire. `yaw` is from -π up to π. */
export type Input<Button extends string = string> = Readonly<Required<Omit<InputOptions, 'buttons'>>> & {
  readonly buttons: { readonly [Name in Button]: boolean };
};

export interface Player<Button extends string = string> {
  /** From 1 up, and never used twice in a match. */
  readonly id: number;
  /** The id of the character that it was last given, or 0 for none. `world.get_character` finds it, if it is there. */
  readonly character: number;
  readonly input: Input<Button>;
  /** Its input in the tick before, to tell a press from a hold. */
  readonly previous: Input<Button>;
  /** The host has had no input for half a second. `x`, `y` and `rise` are then 0, and the rest is as it last was. */
  readonly is_silent: boolean;
  /** Gives it another character, or none. The one it had stops walking, and stays. Only the hooks of a tick may call it. */
  set_character(character: Character | number | undefined): void;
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
export interface Game<Own extends GameEvent = never, Button extends string = string, Data extends GameData = GameData> {
  world: World<Data>;
  /** A client whose `version` is not the host's is refused. */
  version?: string;
  /** The names of up to 16 buttons, besides `jump`, `crouch` and `drop`. No press of one is lost. */
  buttons?: readonly Button[];
  /** The length of `data` in every input: 0 by default, and at most 32. */
  input_bytes?: number;
  /** Adds the character of a player who joins, or returns nothing if it has none yet. `data` is what the host gave to `join`. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement must fit
  spawn(player: number, data: Uint8Array): Character | number | void;
  /** Replaces the removal of a leaving player's character. */
  despawn?(player: Player<Button>): void;
  /** Takes what the host gave to `command`, after that tick's joins and leaves and before its steering. */
  on_command?(bytes: Uint8Array, emit: (event: Own) => void, players: readonly Player<Button>[]): void;
  /** Replaces the way an input moves a character. It is called on every tick, for each player who has a character. */
  steer?(character: Character<Data>, player: Player<Button>): void;
  /** Runs on every tick after steering, with the players in order of id. */
  before_step?(players: readonly Player<Button>[], emit: (event: Own) => void): void;
  /** Replaces the world's step. It must step the world exactly once, and return the events of that. */
  step?(): readonly WorldEvent[];
  after_step?(events: readonly WorldEvent[], players: readonly Player<Button>[], emit: (event: Own) => void): void;
  /** Asked on the host about each new input, and a `false` drops its sender. Clients and verifiers ask it too. */
  check_input?(input: Input<Button>): boolean;
  /** The game's own state. It is hashed, rolled back and sent to those who join, along with the world. */
  save?(): Uint8Array;
  restore?(bytes: Uint8Array): void;
  /** Frees what the collector cannot, such as a Jolt world. `verify_match` and a room call it when they are done. */
  dispose?(): void;
}

/** Hands a packet to the transport, which may keep it. Packets may be lost, repeated or reordered, but not altered. */
export type Send = (packet: Uint8Array) => void;

/** What can be drawn. A bare id is a character's. */
export type Drawable = Character | Body | number | { character: number } | { body: number };

export interface HostOptions {
  /** 8 by default, and at most 256. */
  max_players?: number;
  /** 8 by default, and at most 1,024. They take no player's seat. */
  max_spectators?: number;
  /** The furthest the match falls behind its clock while it waits for input. A tenth of a second's by default. */
  max_wait_ticks?: number;
  /** A player who is silent for this long is dropped, and can reconnect until then. 30 by default. */
  timeout_seconds?: number;
  /** Ticks between packets to a client. 1 by default. */
  send_interval_ticks?: number;
  /** A player's peer has closed. There is no `error` if its client left by choice. */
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
  /** The peer has closed. There is no `error` if it left by choice. */
  on_close?: (error: SurefootError | undefined) => void;
}

export interface SpectatorJoinOptions extends JoinOptions {
  /** One who watches: it has no player, input or seat, and takes no `data`. */
  spectator: boolean;
}

export interface LocalJoinOptions<Button extends string = string, Data extends GameData = GameData>
  extends Pick<JoinOptions, 'data' | 'on_close'> {
  /** A player with no connection: for solo play, the host's own player, or a bot. */
  local: true;
  /** Called ahead of each step from `tick`, once the player is in the match. It may read the world, but not change it. */
  before_input?: (tick: number, peer: LocalPeer<Button, Data>) => void;
}

/** A player on the host's own machine. */
export interface LocalPeer<Button extends string = string, Data extends GameData = GameData> {
  readonly player: number;
  /** Its character, while it has one. */
  readonly character: Character<Data> | undefined;
  readonly is_closed: boolean;
  /** As a client's, and it counts from the very next tick. It throws if the game's `check_input` refuses. */
  set_input(input: InputOptions<Button>): void;
  /** Leaves the match by choice. */
  close(): void;
  /** Removes the player from the match. */
  kick(): void;
}

/** The host's end of one client's connection. */
export interface Peer<Id extends number | undefined = number> {
  /** A spectator has none. */
  readonly player: Id;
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
  /** For `get_render_pose`. */
  alpha: number;
  /** All are confirmed: the host never rolls back. */
  events: MatchEvent<Own>[];
}

export type MatchRecorder = Pick<Recorder, 'take' | 'finish'>;

export interface Host<Own extends GameEvent = never, Button extends string = string, Data extends GameData = GameData> {
  readonly world: World<Data>;
  readonly players: readonly Player<Button>[];
  /** Gives a seat to a player who has no connection. It appears in the next tick. */
  join(options: LocalJoinOptions<Button, Data>): LocalPeer<Button, Data>;
  /** Lets a client watch, if `spectator` is true. */
  join(options: SpectatorJoinOptions): Peer<number | undefined>;
  /** Gives a new player a seat. Its character appears once its client has been heard. */
  join(options: JoinOptions): Peer;
  /** Has every machine's `on_command` take up to 1,024 bytes in the same tick: the next that has room for them. */
  command(bytes: Uint8Array | ArrayBuffer): void;
  /**
   * Lets `seconds` of real time pass: takes the steps that are due, and sends what clients lack. `before_input` is
   * called ahead of each step from `tick`, to set local players' input and give commands.
   */
  advance(seconds: number, before_input?: (tick: number) => void): HostAdvance<Own>;
  /** Starts a match replay. It must come before the first tick, since only a whole match can be verified. */
  record(): MatchRecorder;
  /** As on a client, so that one drawing loop serves both. A host has nothing to correct. */
  get_render_pose<Out extends RenderPose = RenderPose>(object: Drawable, alpha: number, out?: Out): Out;
  /** Ends the match at this tick. Over a lossy transport, a peer closes once its client has that tick, or times out. */
  close(): void;
}

/** Where a client's confirmed state first parted from the host's. */
export interface Desync {
  tick: number;
  /** `game` is the game's own saved state. It is `unknown` if the host's state of that tick could not be had. */
  object: 'world' | 'body' | 'character' | 'joint' | 'game' | 'unknown';
  /** Of the body, character or joint. */
  id?: number;
  field: string;
  /** All of that in a sentence, with both values. */
  message: string;
}

/** `playing` means in step with the host. A client that was so and no longer is, is `interrupted`, and may recover. */
export type ClientStatus = 'joining' | 'playing' | 'interrupted' | 'closed';

export interface ClientOptions {
  send: Send;
  /** Whether the transport loses nothing. While input holds, a steady link then gets about half of the packets. */
  reliable?: boolean;
  /** `rollback`, the default, predicts. `lockstep` shows only confirmed ticks. */
  mode?: 'rollback' | 'lockstep';
  /** Ticks from reading an input to showing it. By default 2 with rollback; in lockstep, what the link needs. */
  input_delay_ticks?: number;
  /** With rollback, the world waits once it is this far past the confirmed tick. Half a second's by default. */
  max_prediction_ticks?: number;
  /** The time over which `get_render_pose` fades a correction out. 0.1 by default, and 0 for none. */
  smoothing_seconds?: number;
  /** The client closes once the host has been silent for this long. By default 30, and 10 for its first answer. */
  timeout_seconds?: number;
  /** Ticks between packets to the host. 1 by default. */
  send_interval_ticks?: number;
  /** `status` or `interruption` has changed. `reason` is the `interruption`, or the `error` that it closed with. */
  on_status?: (status: ClientStatus, reason: SurefootError | undefined) => void;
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

export interface Client<
  Own extends GameEvent = never,
  Button extends string = string,
  Data extends GameData = GameData,
> {
  readonly world: World<Data>;
  readonly status: ClientStatus;
  /** Why it closed. */
  readonly error: SurefootError | undefined;
  /** Why it is `interrupted`, or why its join is held up: `host_silent`, `host_paused` or `out_of_step`. */
  readonly interruption: SurefootError | undefined;
  /** How much has come of the state that it is waiting for, from 0 to 1. It is 1 when it waits for none. */
  readonly progress: number;
  /** This client's player and character, once they are in the match. */
  readonly player: number | undefined;
  readonly character: Character<Data> | undefined;
  /** Whether the host has let it in only to watch. It then has no player, and its input counts for nothing. */
  readonly is_spectator: boolean;
  readonly players: readonly Player<Button>[];
  /** The last tick that ran on the host's inputs, and the world's hash there. */
  readonly confirmed_tick: number;
  readonly confirmed_hash: string;
  readonly round_trip_seconds: number;
  /** Holds until the next call. A button that goes down and up between two ticks is still pressed for one. */
  set_input(input: InputOptions<Button>): void;
  /** The object's render pose, with each correction faded out in the space of what carries it. A teleport snaps. */
  get_render_pose<Out extends RenderPose = RenderPose>(object: Drawable, alpha: number, out?: Out): Out;
  /** Takes a packet from the host. The world changes only in `advance`. */
  receive(packet: Uint8Array | ArrayBuffer): void;
  /** Lets `seconds` of real time pass. `before_input` is called ahead of reading the input for each step from `tick`. */
  advance(seconds: number, before_input?: (tick: number) => void): ClientAdvance<Own>;
  /** Leaves the match. */
  close(): void;
}
