import { type Client, ClientState, CloseCode, Room } from '@colyseus/core';
import { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import { Allowance } from '../net/allowance.js';
import { callSafely, type Report, watch } from '../net/callbacks.js';
import type { Connection } from '../net/connection.js';
import { checkMaxPlayers, hostOf, makeMatch } from '../net/host.js';
import type { Match } from '../net/match.js';
import { kick, openConnection } from '../net/peers.js';
import type { GameEvent, Host } from '../net/types.js';
import { CHANNEL } from './channel.js';
import { guardHandlers, guardMethods, NO_MATCH, NO_SEAT, refusal, reporterOf } from './errors.js';
import { ReplayFile } from './replay-file.js';
import { attach, type Drop, dropUnhandled, guardFrames, lendWebSocketGlobal } from './sockets.js';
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
  readonly #settings: RoomOptions<Own, Identity>;
  readonly #report: Report;
  /** By session id. */
  readonly #members = new Map<string, Member>();
  #world: World | undefined;
  #replay: ReplayFile | undefined;
  #timer: NodeJS.Timeout | undefined;
  #disposal: Promise<void> | undefined;
  #lastTime = 0;
  #secondsSinceFlush = 0;

  constructor(settings: RoomOptions<Own, Identity>) {
    super();
    this.#settings = settings;
    this.#report = reporterOf(settings, this);
    this.maxClients = checkMaxPlayers(settings.max_players);
    guardFrames(this, (client) => this.#members.get(client.sessionId)?.allowance.spend(), this.#drop);
    guardHandlers(this, this.#report);
    guardMethods(this, this.#report, {
      onReconnect: lendWebSocketGlobal,
      onLeave: (client: Client, code?: number) => this.#leave(client, code),
      onDispose: () => this.#dispose(),
    });
  }

  get_session_id(player: number): string | undefined {
    return [...this.#members].find(([, { connection }]) => connection.player === player)?.[0];
  }

  kick(player: number): void {
    const member = this.#members.get(this.get_session_id(player) ?? '');
    if (member) kick(member.connection);
  }

  override async onCreate(options: Record<string, unknown>): Promise<void> {
    const { create_game, replay_folder: folder = 'replays', ...settings } = this.#settings;
    try {
      const game = await create_game(options);
      if (game?.world instanceof World) this.#world = game.world;
      this.#match = makeMatch(game, {
        max_players: settings.max_players,
        max_wait_ticks: settings.max_wait_ticks,
        timeout_seconds: settings.timeout_seconds,
        send_interval_ticks: settings.send_interval_ticks,
        on_leave: (player, error) => this.#release(player, error),
        on_desync: (player, tick) => settings.on_desync?.(player, tick, this),
        on_error: this.#report,
      });
      this.host = Object.assign(hostOf(this.#match), { close: () => void this.disconnect() });
      if (folder !== false) this.#replay = await ReplayFile.open(folder, this.roomId, game.world, this.#report);
    } catch (error) {
      this.#report(error);
      throw refusal(NO_MATCH);
    }
    this.onMessageBytes(CHANNEL, (client: Client, packet: Uint8Array) => {
      // Until a client confirms its join, Colyseus queues every answer to it, without limit.
      if (client.state === ClientState.JOINED) this.#members.get(client.sessionId)?.connection.receive(packet);
    });
    dropUnhandled(this, this.#drop);
    this.#lastTime = performance.now();
    this.#timer = setInterval(() => this.#advance(), 1000 / this.#match.terms.tickRate);
  }

  override onJoin(client: Client, options?: Record<string, unknown>): void {
    try {
      const data = watch(this.#settings.player_data?.(client.auth, options ?? {}), this.#report);
      const send = attach(client, this.#drop, this.#report);
      const connection = openConnection(this.#match, { send, reliable: true, data });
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

  #advance(): void {
    const now = performance.now();
    const seconds = (now - this.#lastTime) / 1000;
    this.#lastTime = now;
    if (this.#match.isOver) return;
    for (const { allowance } of this.#members.values()) allowance.earn(seconds);
    try {
      this.#runTicks(seconds);
      this.#secondsSinceFlush += seconds;
      if (this.#secondsSinceFlush < FLUSH_SECONDS) return;
      this.#secondsSinceFlush = 0;
      this.#replay?.flush();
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
    const { events } = this.#match.advance(seconds);
    if (events.length > 0) callSafely(() => this.#settings.on_events?.(events, this), this.#report);
  }

  readonly #drop: Drop = (client, error) => this.#members.get(client.sessionId)?.connection.close(error);

  #leave(client: Client, code: number | undefined): void {
    const message = `The connection closed with code ${code}, and was not restored.`;
    const error = code === CloseCode.CONSENTED ? undefined : new SurefootError('connection_lost', message);
    this.#members.get(client.sessionId)?.connection.close(error);
  }

  #release(player: number, error: SurefootError | undefined): void {
    callSafely(() => this.#settings.on_leave?.(player, error, this), this.#report);
    const sessionId = this.get_session_id(player);
    if (sessionId === undefined) return;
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
    clearInterval(this.#timer);
    this.#match?.close();
    try {
      const path = await this.#replay?.finish();
      if (path) await this.#settings.on_replay?.(path, this);
    } catch (error) {
      this.#report(error);
    }
    this.#world?.dispose();
  }
}
