import { MAX_CATCH_UP_SECONDS, SUM_SLACK } from '../api/advance.js';
import { areBytesEqual, NO_BYTES } from '../bytes/bytes.js';
import { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { callSafely } from './callbacks.js';
import { ChangeKind, writeChange } from './changes.js';
import { causedBy, matchClosed } from './closing.js';
import { type Authority, Connection } from './connection.js';
import { FrameLog } from './frame-log.js';
import { reentered } from './options.js';
import { malformed } from './packet.js';
import { KEPT_FRAME_SECONDS } from './protocol.js';
import type { Simulation } from './simulation.js';
import type { State } from './state.js';
import type { GameEvent, HostAdvance, HostOptions, MatchEvent, Send } from './types.js';

/** States that a client has yet to verify are kept, to show it where it went wrong, within both of these. */
const KEPT_STATE_SECONDS = 2;
const KEPT_STATE_BYTES = 33_554_432;
/** Buffers. Enough for the jitter in how many states are kept; after a slow client, the rest are let go. */
const SPARE_STATES = 4;

export interface MatchSettings extends Pick<HostOptions, 'on_leave' | 'on_desync'> {
  maxPlayers: number;
  maxWait: number;
  sendInterval: number;
  timeout: number;
}

/** The one true run of a game. It settles each tick's inputs, and never rolls back. */
export class Match<Own extends GameEvent> implements Authority {
  readonly terms: Simulation<Own>;
  readonly frames: FrameLog;
  readonly timeout: number;
  readonly startTick: number;
  tick: number;
  clock: number;
  /** Whether `advance` is taking its steps, and so may be in the middle of a tick. */
  isRunning = false;

  private readonly settings: MatchSettings;
  private readonly changes = new ByteWriter();
  /** Of consecutive ticks, up to the present one. */
  private readonly states: State[];
  /** In order of player. A closed one stays until the tick in which its player leaves. */
  private connections: Connection[] = [];
  private lastPlayer = 0;
  private lastFlush: number;
  private ending: SurefootError | undefined;
  /** What `advance` has yet to return. It outlasts a call that throws. */
  private news: HostAdvance<Own> = { ticks: 0, events: [] };

  constructor(simulation: Simulation<Own>, settings: MatchSettings) {
    this.terms = simulation;
    this.settings = settings;
    this.timeout = settings.timeout;
    this.startTick = this.tick = this.clock = this.lastFlush = simulation.tick;
    this.frames = new FrameLog(this.tick, KEPT_FRAME_SECONDS * simulation.tickRate);
    this.states = [simulation.save()];
  }

  get isOver(): boolean {
    return this.ending !== undefined;
  }

  join(send: Send, isReliable: boolean, data: Uint8Array): Connection {
    const { maxPlayers } = this.settings;
    if (this.ending) throw matchClosed();
    if (this.connections.filter(({ isClosed }) => !isClosed).length >= maxPlayers)
      throw new SurefootError('limit_exceeded', `The match is full: max_players is ${maxPlayers}.`);
    const connection = new Connection(this, ++this.lastPlayer, send, isReliable, data);
    this.connections = [...this.connections, connection];
    return connection;
  }

  advance(seconds: number): HostAdvance<Own> {
    if (this.isRunning) throw reentered();
    this.isRunning = true;
    try {
      this.clock += Math.min(seconds, MAX_CATCH_UP_SECONDS) * this.terms.tickRate;
      for (const connection of this.connections) connection.pass(seconds);
      while (!this.ending && this.isDue(this.tick + 1)) this.step();
    } finally {
      this.isRunning = false;
    }
    const passed = Math.floor(this.clock + SUM_SLACK) - this.lastFlush;
    if (passed >= this.settings.sendInterval || this.ending) this.flush(passed);
    const { news } = this;
    this.news = { ticks: 0, events: [] };
    return news;
  }

  close(): void {
    this.ending ??= matchClosed();
    // From a hook, the tick that is under way is finished first.
    if (!this.isRunning) this.flush(0);
  }

  stateFor(tick: number): State {
    const { states } = this;
    return states[tick > 0 && tick >= states[0].tick ? tick - states[0].tick : states.length - 1];
  }

  checkInput(record: Uint8Array): void {
    let isAccepted: boolean;
    try {
      isAccepted = this.terms.accepts(record);
    } catch (cause) {
      this.terms.report(cause);
      throw causedBy(cause, 'malformed_packet', "The game's check_input threw an error at an input.");
    }
    if (!isAccepted) throw malformed("the game's check_input refuses an input in it");
  }

  /** The end of a match does not rest on more calls of `advance`: an error may have stopped the loop that made them. */
  onHeard(connection: Connection): void {
    if (this.ending && !this.isRunning) this.serve(connection, 1);
  }

  onDesync(player: number, tick: number): void {
    callSafely(() => this.settings.on_desync?.(player, tick), this.terms.report);
  }

  onClose(player: number, error: SurefootError | undefined): void {
    callSafely(() => this.settings.on_leave?.(player, error), this.terms.report);
  }

  /** The wait is measured from the clock, so the waits for several players or ticks never add up. */
  private isDue(tick: number): boolean {
    const overdue = this.clock + SUM_SLACK - tick;
    if (overdue < 0 || overdue >= this.settings.maxWait) return overdue >= 0;
    return this.connections.every(
      ({ isClosed, isPunctual, inputs }) => isClosed || !isPunctual || inputs.newest >= tick,
    );
  }

  private step(): void {
    const changes = this.gatherChanges(this.tick + 1);
    let events: MatchEvent<Own>[];
    let state: State;
    try {
      events = this.terms.step(changes);
      state = this.terms.save();
    } catch (cause) {
      // The tick is half run, so nothing can follow it.
      this.ending = causedBy(
        cause,
        'match_closed',
        'The match has ended, because the game threw an error on the host.',
      );
      this.flush(0);
      throw cause;
    }
    this.tick++;
    this.news.ticks++;
    for (const event of events) this.news.events.push(event);
    this.frames.add(changes, state.hash);
    this.keep(state);
  }

  private gatherChanges(tick: number): Uint8Array {
    const { changes } = this;
    const { seats } = this.terms;
    let index = 0;
    let hasClosed = false;
    for (const connection of this.connections) {
      const { player, inputs } = connection;
      const seat = seats[index]?.id === player ? seats[index++] : undefined;
      if (connection.isClosed) {
        hasClosed = true;
        if (seat) writeChange(changes, player, ChangeKind.Leave, NO_BYTES);
      } else if (seat) {
        const record = inputs.take(tick);
        connection.isPunctual = inputs.newest >= tick;
        if (record === connection.taken) continue;
        connection.taken = record;
        if (!areBytesEqual(record, seat.record)) writeChange(changes, player, ChangeKind.Input, record);
      } else if (connection.isGreeted) {
        connection.isSeated = true;
        writeChange(changes, player, ChangeKind.Join, connection.data);
      }
    }
    if (hasClosed) this.connections = this.connections.filter(({ isClosed }) => !isClosed);
    return changes.take();
  }

  private keep(state: State): void {
    const most = Math.min(KEPT_STATE_SECONDS * this.terms.tickRate, KEPT_STATE_BYTES / state.world.length);
    let oldest = state.tick;
    for (const { verified } of this.connections)
      if (verified >= state.tick - most) oldest = Math.min(oldest, verified + 1);
    this.states.push(state);
    while (this.states[0].tick < oldest) this.terms.recycle(this.states.shift() as State, SPARE_STATES);
  }

  private flush(ticks: number): void {
    this.lastFlush += ticks;
    for (const connection of this.connections) this.serve(connection, ticks);
  }

  private serve(connection: Connection, ticks: number): void {
    connection.flush(ticks);
    if (this.ending && connection.isUpToDate) connection.close(this.ending);
  }
}
