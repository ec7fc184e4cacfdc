import { type Client, ClientState, CloseCode, Room } from '@colyseus/core';
import { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import { Allowance } from '../net/allowance.js';
import { callSafely, type Report, watch } from '../net/callbacks.js';
import { NO_PLAYER } from '../net/changes.js';
import type { Connection } from '../net/connection.js';
import { checkMaxPlayers, hostOf, makeMatch } from '../net/host.js';
import type { Match } from '../net/match.js';
import { kick, openConnection } from '../net/peers.js';
import { matchFull } from '../net/roster.js';
import type { Game, GameEvent, Host, LocalJoinOptions } from '../net/types.js';
import { guardHandlers, guardMethods, NO_MATCH, NO_SEAT, refusal, reporterOf } from './errors.js';
import { ReplayFile, stemFor } from './replay-file.js';
import { Seats } from './seats.js';
import { attach, type Drop, dropUnhandled, guardFrames, lendWebSocketGlobal } from './sockets.js';
import { everyTick } from './ticker.js';
import type { MatchRoom, RoomOptions } from './types.js';

/** Seconds between writes of the replay. */
const FLUSH_SECONDS = 1;

interface Member {
  readonly connection: Connection;
  /** The host counts its own packets. This counts all that Colyseus reads. */
  readonly allowance: Allowance;
}

/** It leaves Colyseus's state, patch rate and timestep to a subclass. */
export class HostRoom<Own extends GameEvent, Identity> extends Room implements MatchRoom<Own> {
  host!: Host<Own>;
  #match!: Match<Own>;
  #seats!: Seats;
  readonly #settings: RoomOptions<Own, Identity>;
  readonly #report: Report;
  /** By session id. */
  readonly #members = new Map<string, Member>();
  #game: Game<Own> | undefined;
  /** Each with the option that is told of it once it is whole. */
  #replays: [ReplayFile, 'on_replay' | 'on_match_replay'][] = [];
  #stopTicking: (() => void) | undefined;
  #disposal: Promise<void> | undefined;
  #lastTime = 0;
  #secondsSinceFlush = 0;

  constructor(settings: RoomOptions<Own, Identity>) {
    super();
    this.#settings = settings;
    this.#report = reporterOf(settings, this);
    this.maxClients = checkMaxPlayers(settings.max_players) + (settings.max_spectators ?? 0);
    guardFrames(this, (client) => this.#members.get(client.sessionId)?.allowance.spend(), this.#receive, this.#drop);
    guardHandlers(this, this.#report);
    guardMethods(this, this.#report, {
      onReconnect: lendWebSocketGlobal,
      onLeave: (client: Client, code?: number) => this.#leave(client, code),
      onDispose: () => this.#dispose(),
    });
  }

  get_session_id(player: number): string | undefined {
    if (player === NO_PLAYER) return undefined;
    return [...this.#members].find(([, { connection }]) => connection.player === player)?.[0];
  }

  get_player(session_id: string): number | undefined {
    const player = this.#members.get(session_id)?.connection.player;
    return player === NO_PLAYER ? undefined : player;
  }

  kick(player: number): void {
    const member = this.#match.roster.players.find((member) => member.player === player);
    if (member) kick(member);
  }

  override async onCreate(options: Record<string, unknown>): Promise<void> {
    const { create_game, replay_folder: folder = 'replays', ...settings } = this.#settings;
    try {
      const game = await create_game(options);
      if (game?.world instanceof World) this.#game = game;
      this.#match = makeMatch(game, {
        max_players: settings.max_players,
        max_spectators: settings.max_spectators ?? 0,
        max_wait_ticks: settings.max_wait_ticks,
        timeout_seconds: settings.timeout_seconds,
        send_interval_ticks: settings.send_interval_ticks,
        on_leave: (player, error) => settings.on_leave?.(player, error, this),
        on_desync: (player, tick) => settings.on_desync?.(player, tick, this),
        on_error: this.#report,
      });
      this.#seats = new Seats(this, this.#match.roster, this.#report);
      this.host = this.#makeHost();
      await settings.on_start?.(this, options);
      if (folder !== false) await this.#openReplays(stemFor(folder, this.roomId));
    } catch (error) {
      this.#report(error);
      throw refusal(NO_MATCH);
    }
    dropUnhandled(this, this.#drop);
    this.#lastTime = performance.now();
    this.#stopTicking = everyTick(this.#match.terms.tickRate, () => this.#advance());
  }

  override onJoin(client: Client, options?: Record<string, unknown>): void {
    const spectator = this.#seats.take(client.sessionId);
    // Otherwise `authenticate` and the room could disagree on who only watches.
    if (typeof (options?.spectator ?? false) !== 'boolean')
      throw refusal("The option 'spectator' must be true or false.");
    if (spectator && !this.#settings.max_spectators) throw refusal('This room takes no spectators.');
    try {
      const data = spectator
        ? undefined
        : watch(this.#settings.player_data?.(client.auth, options ?? {}), this.#report);
      const send = attach(client, this.#drop, this.#report);
      const on_close = (error: SurefootError | undefined): void => this.#release(client.sessionId, error);
      const connection = openConnection(this.#match, { send, reliable: true, spectator, data, on_close });
      this.#members.set(client.sessionId, { connection, allowance: new Allowance(this.#match.terms.tickRate) });
    } catch (error) {
      this.#report(error);
      throw refusal(NO_SEAT);
    }
  }

  override onDrop(client: Client): void {
    const member = this.#members.get(client.sessionId);
    if (!member) return;
    member.connection.reconnect(() => {});
    // If nobody comes, Colyseus goes on to `onLeave`.
    this.allowReconnection(client, this.#match.timeout).catch(() => {});
  }

  override onReconnect(client: Client): void {
    const member = this.#members.get(client.sessionId);
    if (member) member.connection.reconnect(attach(client, this.#drop, this.#report));
    else client.leave(CloseCode.FAILED_TO_RECONNECT, 'timed_out');
  }

  override onLeave(client: Client, code?: number): void {
    this.#leave(client, code);
  }

  /** The last frames go out first, so that every client ends on the host's tick. */
  override disconnect(code?: number): Promise<void> {
    this.#match?.close();
    // From a hook or a callback, they go out only when the host's `advance` ends.
    if (this.#match?.isRunning) return Promise.resolve().then(() => super.disconnect(code));
    return super.disconnect(code);
  }

  override onDispose(): Promise<void> {
    return this.#dispose();
  }

  #makeHost(): Host<Own> {
    const host = hostOf(this.#match);
    const { join } = host;
    return Object.assign(host, {
      join: (options: LocalJoinOptions) => {
        const isPlayer = !(options as { spectator?: unknown } | undefined)?.spectator;
        // A client that has been promised the last seat keeps it.
        if (isPlayer && !this.#match.isOver && !this.#seats.hasFreeSeat) throw matchFull(this.#match.roster.limits);
        return join(options);
      },
      close: () => void this.disconnect(),
    });
  }

  async #openReplays(stem: string): Promise<void> {
    const [ofWorld, ofMatch] = [this.host.world.record({ rollback_ticks: 0 }), this.host.record()];
    const world = await ReplayFile.open(stem, 'replay', ofWorld, this.#report);
    const match = await ReplayFile.open(stem, 'match', ofMatch, this.#report).catch(async (error) => {
      await world.discard();
      throw error;
    });
    this.#replays = [
      [world, 'on_replay'],
      [match, 'on_match_replay'],
    ];
  }

  #advance(): void {
    const now = performance.now();
    const seconds = (now - this.#lastTime) / 1000;
    this.#lastTime = now;
    if (this.#match.isOver) return;
    for (const { allowance } of this.#members.values()) allowance.earn(seconds);
    try {
      this.#runTicks(seconds);
      this.#seats.update();
      this.#secondsSinceFlush += seconds;
      if (this.#secondsSinceFlush < FLUSH_SECONDS) return;
      this.#secondsSinceFlush = 0;
      for (const [file] of this.#replays) file.flush();
    } catch (error) {
      // Left uncaught, it would end every room in the process.
      this.#report(error);
      this.#match.close();
      // The ticks before the one that failed have events to tell.
      this.#runTicks(0);
      callSafely(() => this.disconnect(CloseCode.WITH_ERROR), this.#report);
    }
  }

  #runTicks(seconds: number): void {
    const { before_input } = this.#settings;
    const { events } = this.#match.advance(seconds, before_input && ((tick) => before_input(tick, this)));
    if (events.length > 0) callSafely(() => this.#settings.on_events?.(events, this), this.#report);
  }

  readonly #receive = (client: Client, packet: Uint8Array): void => {
    // Until a client confirms its join, Colyseus queues every answer to it, without limit.
    if (client.state !== ClientState.JOINED) return;
    callSafely(() => this.#members.get(client.sessionId)?.connection.receive(packet), this.#report);
  };

  readonly #drop: Drop = (client, error) => this.#members.get(client.sessionId)?.connection.close(error);

  #leave(client: Client, code: number | undefined): void {
    const message = `The connection closed with code ${code}, and was not restored.`;
    const error = code === CloseCode.CONSENTED ? undefined : new SurefootError('connection_lost', message);
    this.#members.get(client.sessionId)?.connection.close(error);
  }

  #release(sessionId: string, error: SurefootError | undefined): void {
    this.#members.delete(sessionId);
    // At the end of a match, `disconnect` closes the sockets with its own code.
    if (!this.#match.isOver)
      this.kickClient(sessionId, error ? CloseCode.WITH_ERROR : CloseCode.CONSENTED, error?.code);
  }

  #dispose(): Promise<void> {
    this.#disposal ??= this.#finish();
    return this.#disposal;
  }

  async #finish(): Promise<void> {
    this.#stopTicking?.();
    this.#match?.close();
    // Both files are finished before any callback, which may take its time or never return.
    const paths = await Promise.all(this.#replays.map(([file]) => file.finish().catch(this.#report)));
    for (const [index, path] of paths.entries()) {
      try {
        if (path) await this.#settings[this.#replays[index][1]]?.(path, this);
      } catch (error) {
        this.#report(error);
      }
    }
    callSafely(() => this.#game?.dispose?.(), this.#report);
    this.#game?.world.dispose();
  }
}
