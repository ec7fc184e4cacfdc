import { type Client, ClientState, CloseCode, logger, Room } from '@colyseus/core';
import { SurefootError } from '../error.js';
import { Allowance } from '../net/allowance.js';
import { malformed } from '../net/bytes.js';
import type { Connection } from '../net/connection.js';
import { checkMaxPlayers, hostOf, makeMatch, openConnection } from '../net/host.js';
import type { Match } from '../net/match.js';
import { MAX_PACKET_BYTES, MAX_STATE_BYTES } from '../net/protocol.js';
import type { GameEvent, Host, Send } from '../net/types.js';
import { CHANNEL } from './channel.js';
import { ReplayFile } from './replay-file.js';
import type { MatchRoom, RoomOptions } from './types.js';

/** Bytes waiting on a socket. A client that lets more pile up is not reading. */
const MAX_BACKLOG_BYTES = 2 * MAX_STATE_BYTES;
/** Seconds between writes of the replay. */
const FLUSH_SECONDS = 1;

interface Member {
  readonly connection: Connection;
  /** The host counts its own packets. This counts all that Colyseus reads. */
  readonly allowance: Allowance;
}

/** The method through which Colyseus reads every frame. It has no public hook that comes before its decoder. */
interface FrameReader {
  _onMessage(client: Client, frame: Uint8Array): void;
}

/** Just after `onReconnect`, Colyseus reads `WebSocket.OPEN` from a global that Node 20 lacks, and so refuses everyone. */
function lendWebSocketGlobal(): void {
  if ('WebSocket' in globalThis) return;
  Object.assign(globalThis, { WebSocket: { OPEN: 1 } });
  setImmediate(() => Reflect.deleteProperty(globalThis, 'WebSocket'));
}

export class HostRoom<Own extends GameEvent, Identity> extends Room implements MatchRoom<Own> {
  host!: Host<Own>;
  #match!: Match<Own>;
  readonly #settings: RoomOptions<Own, Identity>;
  /** By session id. */
  readonly #members = new Map<string, Member>();
  #replay: ReplayFile | undefined;
  #lastTime = 0;
  #secondsSinceFlush = 0;

  constructor(settings: RoomOptions<Own, Identity>) {
    super();
    this.#settings = settings;
    this.maxClients = checkMaxPlayers(settings.max_players);
    this.#guardFrames();
  }

  get_session_id(player: number): string | undefined {
    return [...this.#members].find(([, { connection }]) => connection.player === player)?.[0];
  }

  kick(player: number): void {
    this.#members.get(this.get_session_id(player) ?? '')?.connection.kick();
  }

  override async onCreate(options: Record<string, unknown>): Promise<void> {
    const { create_game, replay_folder: folder = 'replays', ...settings } = this.#settings;
    try {
      const game = await create_game(options);
      this.#match = makeMatch(game, {
        max_players: settings.max_players,
        max_wait_ticks: settings.max_wait_ticks,
        timeout_seconds: settings.timeout_seconds,
        send_interval_ticks: settings.send_interval_ticks,
        on_leave: (player, error) => this.#release(player, error),
        on_desync: (player, tick) => this.#safely(() => settings.on_desync?.(player, tick, this)),
      });
      this.host = Object.assign(hostOf(this.#match), { close: () => void this.disconnect() });
      if (folder !== false) this.#replay = await ReplayFile.open(folder, this.roomId, game.world, this.#report);
    } catch (error) {
      // Colyseus hands the message to the client, and it may name the server's files.
      this.#report(error);
      throw new Error('The server could not start a match.');
    }
    this.onMessageBytes(CHANNEL, (client: Client, packet: Uint8Array) => {
      // Until a client confirms its join, Colyseus queues every answer to it, without limit.
      if (client.state === ClientState.JOINED) this.#members.get(client.sessionId)?.connection.receive(packet);
    });
    this.onMessage('*', (client: Client) => this.#drop(client, malformed('the room has no handler for its type')));
    this.#lastTime = performance.now();
    this.setTimestep(() => this.#advance(), 1000 / this.#match.terms.tickRate);
    // There is no schema state to patch.
    this.patchRate = null;
  }

  override onJoin(client: Client, options?: Record<string, unknown>): void {
    const data = this.#settings.player_data?.(client.auth, options ?? {});
    const connection = openConnection(this.#match, { send: this.#attach(client), reliable: true, data });
    this.#members.set(client.sessionId, { connection, allowance: new Allowance(this.#match.terms.tickRate) });
  }

  override onDrop(client: Client): void {
    const member = this.#members.get(client.sessionId);
    if (!member) return;
    member.connection.reconnect(() => {});
    // If nobody comes, Colyseus goes on to `onLeave`.
    this.allowReconnection(client, this.#match.timeout).catch(() => {});
  }

  override onReconnect(client: Client): void {
    lendWebSocketGlobal();
    const member = this.#members.get(client.sessionId);
    if (member) member.connection.reconnect(this.#attach(client));
    else client.leave(CloseCode.FAILED_TO_RECONNECT, 'timed_out');
  }

  override onLeave(client: Client, code?: number): void {
    const message = `The connection closed with code ${code}, and was not restored.`;
    const error = code === CloseCode.CONSENTED ? undefined : new SurefootError('connection_lost', message);
    this.#members.get(client.sessionId)?.connection.close(error);
  }

  /** The last frames go out first, so that every client ends on the host's tick. */
  override disconnect(code?: number): Promise<void> {
    this.#match?.close();
    return super.disconnect(code);
  }

  override async onDispose(): Promise<void> {
    this.#match?.close();
    try {
      const path = await this.#replay?.finish();
      if (path) await this.#settings.on_replay?.(path, this);
    } catch (error) {
      this.#report(error);
    }
    this.host?.world.dispose();
  }

  #advance(): void {
    const now = performance.now();
    const seconds = (now - this.#lastTime) / 1000;
    this.#lastTime = now;
    if (this.#match.isOver) return;
    for (const { allowance } of this.#members.values()) allowance.earn(seconds);
    try {
      const { events } = this.host.advance(seconds);
      if (events.length > 0) this.#safely(() => this.#settings.on_events?.(events, this));
      this.#secondsSinceFlush += seconds;
      if (this.#secondsSinceFlush < FLUSH_SECONDS) return;
      this.#secondsSinceFlush = 0;
      this.#replay?.flush();
    } catch (error) {
      // Left uncaught, it would end every room in the process.
      this.#report(error);
      void this.disconnect(CloseCode.WITH_ERROR);
    }
  }

  /** Watches a client's socket, and returns the way to send over it. */
  #attach(client: Client): Send {
    const socket = client.ref as Client['ref'] & { bufferedAmount?: number };
    // These are breaches of the WebSocket protocol, not failures of the network, so no seat is kept.
    socket.on('error', ({ code }: { code?: string }) => {
      if (code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH')
        this.#drop(client, new SurefootError('oversized_packet', `A packet has over ${MAX_PACKET_BYTES} bytes.`));
      else if (code?.startsWith('WS_ERR_')) this.#drop(client, malformed('it is no WebSocket frame'));
    });
    return (packet) => {
      if ((socket.bufferedAmount ?? 0) <= MAX_BACKLOG_BYTES) client.sendBytes(CHANNEL, packet);
      else this.#drop(client, new SurefootError('connection_lost', 'The client does not read what it is sent.'));
    };
  }

  /** Colyseus lets an error in decoding a frame escape, which stops the process. */
  #guardFrames(): void {
    const reader = this as unknown as FrameReader;
    const read = reader._onMessage.bind(this);
    reader._onMessage = (client, frame) => {
      try {
        this.#members.get(client.sessionId)?.allowance.spend();
        read(client, frame);
      } catch (cause) {
        const isFlood = cause instanceof SurefootError && cause.code === 'flooding';
        this.#drop(client, isFlood ? cause : Object.assign(malformed('reading it threw an error'), { cause }));
      }
    };
  }

  #drop(client: Client, error: SurefootError): void {
    this.#members.get(client.sessionId)?.connection.close(error);
  }

  #release(player: number, error: SurefootError | undefined): void {
    this.#safely(() => this.#settings.on_leave?.(player, error, this));
    const sessionId = this.get_session_id(player);
    if (sessionId === undefined) return;
    this.#members.delete(sessionId);
    // At the end of a match, `disconnect` closes the sockets with its own code.
    if (!this.#match.isOver)
      this.kickClient(sessionId, error ? CloseCode.WITH_ERROR : CloseCode.CONSENTED, error?.code);
  }

  #safely(callback: () => unknown): void {
    try {
      const result = callback();
      if (result instanceof Promise) result.catch(this.#report);
    } catch (error) {
      this.#report(error);
    }
  }

  readonly #report = (error: unknown): void => {
    const { on_error } = this.#settings;
    const log = (...more: unknown[]): void => logger.error(`surefoot: room ${this.roomId}:`, error, ...more);
    // An error that escaped from `on_error` would end every room in the process.
    if (on_error) new Promise((resolve) => resolve(on_error(error, this))).catch(log);
    else log();
  };
}
