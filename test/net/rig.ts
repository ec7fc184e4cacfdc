import type { SurefootError, WorldOptions } from 'surefoot';
import {
  type Client,
  type ClientAdvance,
  type ClientOptions,
  create_client,
  create_host,
  type Desync,
  type Host,
  type HostOptions,
  type InputOptions,
  type JoinOptions,
  type MatchEvent,
  type Peer,
} from 'surefoot/net';
import { expect } from 'vitest';
import { type Arena, createArena, type Shot } from './arena.js';
import { type Weather, Wire } from './wire.js';

export const TICK = 1 / 60;

export interface GuestOptions extends Omit<ClientOptions, 'send'>, Omit<JoinOptions, 'send'> {
  weather?: Weather;
  input?: (tick: number) => InputOptions;
  /** How fast its clock runs. */
  rate?: number;
  game?: Arena;
  spectator?: boolean;
}

/** The members that replace the arena's own, on every machine. */
export type Adapt = (game: Arena) => Partial<Arena>;

/** A client, its link, and all that it has been told. */
export class Guest {
  readonly up: Wire;
  readonly down: Wire;
  readonly peer: Peer<number | undefined>;
  readonly desyncs: Desync[] = [];
  readonly events: ClientAdvance<Shot>['events'] = [];
  readonly confirmed: MatchEvent<Shot>[] = [];
  readonly cancelled: MatchEvent<Shot>[] = [];
  game!: Arena;
  client!: Client<Shot>;
  last!: ClientAdvance<Shot>;
  rolledBack = 0;
  resyncs = 0;
  /** Packets come, but nothing calls `advance`, as in a hidden tab. */
  isFrozen = false;
  private owed = 0;
  private readonly options: GuestOptions;

  constructor(host: Host<Shot>, game: Arena, options: GuestOptions, seed: number) {
    const { weather = { latency: 3 * TICK }, reliable, data, spectator = false } = options;
    this.options = options;
    this.up = new Wire(weather, seed, 1);
    this.down = new Wire(weather, seed, 2);
    this.peer = host.join({ send: this.down.send, reliable, data, spectator });
    this.start(game);
  }

  /** Makes a new client, as a page does when it loads. */
  start(game: Arena): void {
    const { weather, input, rate, game: _, data, spectator, ...options } = this.options;
    this.game = game;
    this.client = create_client(game, {
      ...options,
      send: this.up.send,
      on_desync: (found) => this.desyncs.push(found),
    });
  }

  /** Seconds of the rig's time that it takes to be `playing`. */
  timeToPlay(rig: Rig, most: number): number {
    const start = rig.frames;
    while (this.client.status !== 'playing' && (rig.frames - start) * TICK <= most) rig.run(1);
    return (rig.frames - start) * TICK;
  }

  set weather(weather: Weather) {
    this.up.weather = this.down.weather = weather;
  }

  frame(now: number, seconds: number): void {
    const { client } = this;
    const { input, rate = 1 } = this.options;
    this.down.deliver(now, client.receive);
    this.owed += seconds * rate;
    if (this.isFrozen) return;
    this.last = client.advance(this.owed, input && ((tick) => client.set_input(input(tick))));
    this.owed = 0;
    this.events.push(...this.last.events);
    this.confirmed.push(...this.last.confirmed);
    this.cancelled.push(...this.last.cancelled);
    this.rolledBack += this.last.rolled_back;
    this.resyncs += Number(this.last.resynced);
  }
}

/** A host and its guests, in simulated time. */
export class Rig {
  readonly game: Arena;
  readonly host: Host<Shot>;
  readonly guests: Guest[] = [];
  readonly events: MatchEvent<Shot>[] = [];
  readonly leaves: [player: number, code: SurefootError['code'] | undefined][] = [];
  readonly desyncs: [player: number, tick: number][] = [];
  frames = 0;
  isHostFrozen = false;
  private owed = 0;
  readonly createGame: () => Promise<Arena>;

  private constructor(game: Arena, options: HostOptions, createGame: Rig['createGame']) {
    this.game = game;
    this.createGame = createGame;
    this.host = create_host(game, {
      ...options,
      on_leave: (player, error) => this.leaves.push([player, error?.code]),
      on_desync: (player, tick) => this.desyncs.push([player, tick]),
    });
  }

  static async create(options: HostOptions = {}, worldOptions: WorldOptions = {}, adapt?: Adapt): Promise<Rig> {
    const createGame = async (): Promise<Arena> => {
      const game = await createArena(worldOptions);
      return Object.assign(game, adapt?.(game));
    };
    return new Rig(await createGame(), options, createGame);
  }

  /** For a game that has been built further. */
  static of(game: Arena, options: HostOptions = {}): Rig {
    return new Rig(game, options, createArena);
  }

  async add(options: GuestOptions = {}): Promise<Guest> {
    const game = options.game ?? (await this.createGame());
    const guest = new Guest(this.host, game, options, this.guests.length + 1);
    this.guests.push(guest);
    return guest;
  }

  /** Runs frames of a sixtieth of a second. */
  run(frames: number, afterEach?: () => void): void {
    for (let frame = 0; frame < frames; frame++) {
      const now = ++this.frames * TICK;
      for (const { up, peer } of this.guests) up.deliver(now, this.isHostFrozen ? this.hold(peer) : peer.receive);
      this.owed += TICK;
      if (!this.isHostFrozen) this.advanceHost(now);
      for (const guest of this.guests) guest.frame(now, TICK);
      afterEach?.();
    }
  }

  /** Ends the match, and expects each of `guests` to end on the host's tick, hash and game state. */
  finish(guests = this.guests): void {
    this.host.close();
    this.run(240);
    const { world } = this.host;
    for (const { client, game, peer } of guests) {
      expect([client.status, client.error?.code, peer.is_closed]).toEqual(['closed', 'match_closed', true]);
      expect([client.world.tick, client.world.hash(), game.shots]).toEqual([world.tick, world.hash(), this.game.shots]);
      expect([client.confirmed_tick, client.confirmed_hash]).toEqual([world.tick, world.hash()]);
    }
  }

  private readonly held: [Guest['peer'], Uint8Array][] = [];

  private hold(peer: Guest['peer']): (packet: Uint8Array) => void {
    return (packet) => this.held.push([peer, packet]);
  }

  private advanceHost(now: number): void {
    for (const [peer, packet] of this.held.splice(0)) peer.receive(packet);
    // Nothing is due yet that `frame` would not deliver; this sets the time at which the host's packets leave.
    for (const { down, client } of this.guests) down.deliver(now, client.receive);
    this.events.push(...this.host.advance(this.owed).events);
    this.owed = 0;
  }
}
