import { MAX_CATCH_UP_SECONDS, SUM_SLACK } from '../api/advance.js';
import { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { callSafely } from './callbacks.js';
import { type Frame, NO_PLAYER } from './changes.js';
import { causedBy, matchClosed } from './closing.js';
import { CommandQueue } from './command-queue.js';
import { type Authority, Connection } from './connection.js';
import { FrameLog } from './frame-log.js';
import { LocalPlayer } from './local-player.js';
import type { Member } from './member.js';
import { reentered } from './options.js';
import { KEPT_FRAME_SECONDS } from './protocol.js';
import { Roster, type RosterLimits } from './roster.js';
import type { Simulation } from './simulation.js';
import type { State } from './state.js';
import { Stock } from './stock.js';
import type { GameEvent, HostAdvance, HostOptions, MatchEvent, Send } from './types.js';
import { changesWorld } from './world-watch.js';

/** States that a client has yet to verify are kept, to show it where it went wrong, within both of these. */
const KEPT_STATE_SECONDS = 2;
const KEPT_STATE_BYTES = 33_554_432;
/** Buffers. Enough for the jitter in how many states are kept; after a slow client, the rest are let go. */
const SPARE_STATES = 4;

interface MatchSettings extends Pick<HostOptions, 'on_leave' | 'on_desync'>, RosterLimits {
  maxWait: number;
  sendInterval: number;
  timeout: number;
}

/** What anyone brings who joins. */
export interface Entry {
  data: Uint8Array;
  onClose: ((error: SurefootError | undefined) => unknown) | undefined;
}

/** The one true run of a game. It settles each tick's inputs, and never rolls back. */
export class Match<Own extends GameEvent> implements Authority {
  readonly terms: Simulation<Own>;
  readonly roster: Roster;
  readonly frames: FrameLog;
  readonly stock: Stock;
  readonly timeout: number;
  readonly startTick: number;
  tick: number;
  clock: number;
  /** Whether `advance` is taking its steps, and so may be in the middle of a tick. */
  isRunning = false;
  /** Told of each whole tick. */
  readonly frameListeners: Set<(frame: Frame) => void> = new Set();

  private readonly settings: MatchSettings;
  private readonly changes = new ByteWriter();
  /** Of consecutive ticks, up to the present one. */
  private readonly states: State[];
  private readonly commands = new CommandQueue();
  /** The members that are open, by how they are reached. A callback may join or close one, so both lists are replaced. */
  private connections: readonly Connection[] = [];
  private locals: readonly LocalPlayer[] = [];
  private readonly entries = new WeakMap<Member, Entry>();
  private lastFlush: number;
  private ending: SurefootError | undefined;
  /** What `advance` has yet to return. It outlasts a call that throws. */
  private news: Omit<HostAdvance<Own>, 'alpha'> = { ticks: 0, events: [] };

  constructor(simulation: Simulation<Own>, settings: MatchSettings) {
    this.terms = simulation;
    this.settings = settings;
    this.timeout = settings.timeout;
    this.roster = new Roster(settings, simulation.format.rest);
    this.startTick = this.tick = this.clock = this.lastFlush = simulation.tick;
    this.frames = new FrameLog(this.tick, KEPT_FRAME_SECONDS * simulation.tickRate);
    this.states = [simulation.save()];
    this.stock = new Stock(simulation.game.world, this.states[0].world);
  }

  get isOver(): boolean {
    return this.ending !== undefined;
  }

  join(send: Send, isReliable: boolean, isSpectator: boolean, entry: Entry): Connection {
    if (this.ending) throw matchClosed();
    const make = (player: number): Connection => new Connection(this, player, send, isReliable, entry.data);
    const connection = isSpectator ? this.roster.addSpectator(make) : this.roster.addPlayer(make);
    this.entries.set(connection, entry);
    this.connections = [...this.connections, connection];
    return connection;
  }

  joinLocally(entry: Entry): LocalPlayer {
    if (this.ending) throw matchClosed();
    const local = this.roster.addPlayer((player) => new LocalPlayer(this.terms, player, entry.data, this.onClose));
    this.entries.set(local, entry);
    this.locals = [...this.locals, local];
    return local;
  }

  command(bytes: Uint8Array): void {
    if (this.ending) throw matchClosed();
    if (!this.terms.game.on_command)
      throw new SurefootError('missing_option', `game needs the hook 'on_command' to take a command.`);
    this.commands.add(bytes);
  }

  advance(seconds: number, beforeInput?: (tick: number) => unknown): HostAdvance<Own> {
    if (this.isRunning) throw reentered();
    this.isRunning = true;
    try {
      this.clock += Math.min(seconds, MAX_CATCH_UP_SECONDS) * this.terms.tickRate;
      for (const connection of this.connections) connection.pass(seconds);
      while (!this.ending && this.isDue(this.tick + 1)) {
        this.askForInput(beforeInput);
        if (!this.ending) this.step();
      }
    } finally {
      this.isRunning = false;
    }
    const passed = Math.floor(this.clock + SUM_SLACK) - this.lastFlush;
    if (passed >= this.settings.sendInterval || this.ending) this.flush(passed);
    const { ticks, events } = this.news;
    this.news = { ticks: 0, events: [] };
    return { ticks, alpha: this.ending ? 1 : Math.max(0, Math.min(this.clock - this.tick, 1)), events };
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

  /** The end of a match does not rest on more calls of `advance`: an error may have stopped the loop that made them. */
  onHeard(connection: Connection): void {
    if (this.ending && !this.isRunning) this.serve(connection, 1);
  }

  onDesync(player: number, tick: number): void {
    if (player !== NO_PLAYER) callSafely(() => this.settings.on_desync?.(player, tick), this.terms.report);
  }

  readonly onClose = (member: Member, error: SurefootError | undefined): void => {
    const { report } = this.terms;
    this.connections = this.connections.filter((connection) => connection !== member);
    this.locals = this.locals.filter((local) => local !== member);
    if (member.player !== NO_PLAYER) callSafely(() => this.settings.on_leave?.(member.player, error), report);
    callSafely(() => this.entries.get(member)?.onClose?.(error), report);
  };

  /** The wait is measured from the clock, so the waits for several players or ticks never add up. */
  private isDue(tick: number): boolean {
    const overdue = this.clock + SUM_SLACK - tick;
    if (overdue < 0 || overdue >= this.settings.maxWait) return overdue >= 0;
    return this.roster.hasInputFor(tick);
  }

  private askForInput(beforeInput: ((tick: number) => unknown) | undefined): void {
    const { tick, terms } = this;
    if (!beforeInput && !this.locals.some((local) => local.beforeInput)) return;
    const isChanged = changesWorld(terms.game.world, () => {
      if (beforeInput) callSafely(() => beforeInput(tick), terms.report);
      for (const { beforeInput, isSeated, isClosed } of this.locals)
        if (beforeInput && isSeated && !isClosed) callSafely(() => beforeInput(tick), terms.report);
    });
    if (!isChanged) return;
    // No other machine runs these callbacks, so the change would part the host from its clients and its match replay.
    terms.restore(this.stateFor(tick));
    const cure = 'Use set_input or command there, and a generator of your own in place of world.random()';
    terms.report(new SurefootError('out_of_turn', `before_input changed the world, which has been undone. ${cure}.`));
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
    for (const listener of this.frameListeners) listener({ changes, hash: state.hash });
    this.keep(state);
  }

  private gatherChanges(tick: number): Uint8Array {
    this.roster.admitSpectators();
    this.roster.writeChanges(this.changes, tick, this.terms.seats);
    this.commands.writeChanges(this.changes);
    return this.changes.take();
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
    if (this.ending) for (const local of this.locals) local.close(this.ending);
  }

  private serve(connection: Connection, ticks: number): void {
    connection.flush(ticks);
    if (this.ending && connection.isUpToDate) connection.close(this.ending);
  }
}
