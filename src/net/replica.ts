import { MAX_CATCH_UP_SECONDS, SUM_SLACK } from '../api/advance.js';
import { areBytesEqual, NO_BYTES } from '../bytes/bytes.js';
import { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { callSafely } from './callbacks.js';
import { ChangeKind, NO_PLAYER, writeChange } from './changes.js';
import { Clock } from './clock.js';
import { causedBy, closePacket, type Interruption, interrupted, isClosePacket, MAX_REMINDERS } from './closing.js';
import { describeDesync } from './desync.js';
import { InputLog } from './input-log.js';
import { reentered } from './options.js';
import { MAX_LEAD_SECONDS } from './protocol.js';
import type { Simulation } from './simulation.js';
import { Smoother } from './smoother.js';
import { Stock } from './stock.js';
import { Timeline } from './timeline.js';
import type { ClientAdvance, ClientOptions, ClientStatus, Desync, GameEvent } from './types.js';
import { Uplink, type UplinkSettings } from './uplink.js';

/** Seconds behind the host. Further back a client is out of step, and what it catches up on after a state is not told. */
const LAG_SECONDS = 2;
/** One `advance` catches up on this many seconds of the match, and on this many for each that has passed. */
const CATCH_UP_SECONDS = 1;
const CATCH_UP_SPEED = 4;

export interface ReplicaSettings extends UplinkSettings, Pick<ClientOptions, 'on_status' | 'on_desync' | 'on_close'> {
  /** In ticks; none to follow the link. */
  inputDelay: number | undefined;
  /** In ticks; 0 is lockstep. */
  maxPrediction: number;
  /** In seconds. */
  smoothing: number;
}

/** A client's copy of a match: it reads input on time, and keeps the world as near to the present as it may. */
export class Replica<Own extends GameEvent> {
  readonly simulation: Simulation<Own>;
  readonly inputs: InputLog;
  readonly clock: Clock;
  readonly uplink: Uplink;
  readonly timeline: Timeline<Own>;
  readonly smoother: Smoother;
  status: ClientStatus = 'joining';
  error: SurefootError | undefined;
  interruption: SurefootError | undefined;
  player: number | undefined;
  /** A spectator has no input to hide the delay of, so it predicts nothing. */
  isSpectator = false;

  private readonly settings: ReplicaSettings;
  private readonly guesses = new ByteWriter();
  private desync: Desync | undefined;
  private hasState = false;
  /** Whether a state has been loaded, and the ticks that passed while it came are still being run. */
  private isCatchingUp = false;
  private isRunning = false;
  private reminders = 0;

  constructor(simulation: Simulation<Own>, settings: ReplicaSettings) {
    this.simulation = simulation;
    this.settings = settings;
    this.inputs = new InputLog(simulation.format, (record) => simulation.acceptsMixture(record));
    // An input may wait for the next frame, and then for the next packet.
    this.clock = new Clock(simulation.tickRate, 1 + settings.sendInterval, settings.inputDelay);
    const { world } = simulation.game;
    this.uplink = new Uplink(simulation, new Stock(world), settings, this.clock, this.inputs, simulation.report);
    this.smoother = new Smoother(world, settings.smoothing);
    this.timeline = new Timeline(simulation, this.uplink.frames, this.smoother);
  }

  advance(seconds: number, beforeInput: ((tick: number) => void) | undefined): ClientAdvance<Own> {
    if (this.isRunning) throw reentered();
    const { simulation, timeline, clock } = this;
    const before = simulation.tick;
    const undone = timeline.undone;
    let resynced = false;
    this.isRunning = true;
    try {
      if (this.status !== 'closed') resynced = this.run(seconds, beforeInput);
    } finally {
      this.isRunning = false;
    }
    const isLive = this.hasState && this.status !== 'closed';
    const alpha = isLive ? Math.max(0, Math.min(clock.shown - simulation.tick, 1)) : 1;
    if (isLive) this.smoother.finish(alpha, timeline.confirmed.tick);
    const { events, confirmed, cancelled } = timeline.ledger.take(isLive ? timeline.confirmed.tick : Infinity);
    return {
      ticks: Math.max(simulation.tick - before, 0),
      alpha,
      events,
      confirmed,
      cancelled,
      rolled_back: timeline.undone - undone,
      resynced,
    };
  }

  close(error: SurefootError | undefined): void {
    if (this.status === 'closed') return;
    this.status = 'closed';
    this.error = error;
    this.interruption = undefined;
    this.smoother.clear();
    this.uplink.ending ??= new SurefootError('match_closed', 'The client has closed.');
    this.uplink.send(closePacket());
    this.tellDesync();
    if (this.timeline.isDesynced) this.desync = describeDesync(this.timeline.confirmed);
    this.tellDesync();
    callSafely(() => this.settings.on_status?.('closed', error), this.simulation.report);
    callSafely(() => this.settings.on_close?.(error), this.simulation.report);
  }

  receive(packet: Uint8Array): void {
    if (this.status !== 'closed') this.uplink.receive(packet);
    // A host that goes on sending has not heard.
    else if (!isClosePacket(packet) && this.reminders++ < MAX_REMINDERS) this.uplink.send(closePacket());
  }

  private tellDesync(): void {
    const { desync } = this;
    this.desync = undefined;
    if (desync) callSafely(() => this.settings.on_desync?.(desync), this.simulation.report);
  }

  /** Returns whether a state has taken effect. */
  private run(seconds: number, beforeInput: ((tick: number) => void) | undefined): boolean {
    const { uplink, timeline } = this;
    const { tickRate } = this.simulation;
    uplink.pass(seconds);
    this.smoother.begin(seconds);
    this.loadState();
    this.clock.pass(seconds * tickRate, uplink.hostTick + MAX_LEAD_SECONDS * tickRate, uplink.received);
    const resynced = this.isCatchingUp && this.catchUp(seconds);
    if (this.isFollowing && !this.isSpectator) this.readInputs(beforeInput);
    if (this.isFollowing) this.simulate();
    if (uplink.ending) this.close(uplink.ending);
    else uplink.flush(timeline.confirmed.tick - Number(timeline.isDesynced));
    this.tellDesync();
    if (this.status !== 'closed') this.updateStatus();
    return resynced;
  }

  private get isFollowing(): boolean {
    return this.hasState && !this.isCatchingUp && this.status !== 'closed';
  }

  private get isInStep(): boolean {
    const { uplink, clock } = this;
    if (!this.isFollowing || uplink.isAwaitingState || clock.shown === -Infinity) return false;
    // Once it plays, a few late frames do not interrupt it.
    const slack = this.status === 'playing' ? LAG_SECONDS * this.simulation.tickRate : 0;
    return this.timeline.confirmed.tick + slack >= Math.min(Math.floor(clock.shown), uplink.hostTick);
  }

  private updateStatus(): void {
    const isJoining = this.status === 'joining';
    let trouble: Interruption | undefined = this.uplink.watch.trouble;
    let status: ClientStatus = 'playing';
    if (trouble || !this.isInStep) status = isJoining ? 'joining' : 'interrupted';
    if (status === 'interrupted') trouble ??= 'out_of_step';
    if (status === this.status && trouble === this.interruption?.code) return;
    this.status = status;
    this.interruption = trouble && interrupted(trouble);
    callSafely(() => this.settings.on_status?.(status, this.interruption), this.simulation.report);
  }

  /** A slow transfer leaves minutes to run, which would freeze a page if one call ran them. Returns whether it is done. */
  private catchUp(seconds: number): boolean {
    const { timeline, uplink } = this;
    const { tickRate } = this.simulation;
    const goal = uplink.hostTick - LAG_SECONDS * tickRate;
    const most = (CATCH_UP_SECONDS + CATCH_UP_SPEED * seconds) * tickRate;
    try {
      if (!uplink.isAwaitingState) timeline.confirm(Math.min(goal, timeline.confirmed.tick + most), false);
    } catch (error) {
      this.fail(error);
    }
    this.isCatchingUp = timeline.confirmed.tick < goal && !timeline.isDesynced && !uplink.ending;
    return !this.isCatchingUp;
  }

  private loadState(): void {
    const { timeline } = this;
    try {
      const state = this.uplink.takeState();
      if (!state) return;
      const own = timeline.isDesynced ? timeline.confirmed : undefined;
      timeline.load(state);
      // This world's own snapshot of that state holds its level.
      if (own) this.desync = describeDesync(own, { ...state, world: timeline.confirmed.world });
      this.isSpectator = state.player === NO_PLAYER;
      if (this.isSpectator) this.clock.followLink();
      else this.player = state.player;
      this.hasState = this.isCatchingUp = true;
    } catch (error) {
      if (!(error instanceof SurefootError)) this.fail(error);
      this.close(new SurefootError(error.code, `The host's state does not fit this client's game. ${error.message}`));
    }
  }

  private readInputs(beforeInput: ((tick: number) => void) | undefined): void {
    const { inputs } = this;
    const due = Math.floor(this.clock.input + SUM_SLACK);
    // On joining there is nothing to make up for, and after a stall the host has long since passed the older ticks.
    const most = inputs.newest === 0 ? 1 : Math.ceil(MAX_CATCH_UP_SECONDS * this.simulation.tickRate);
    for (let tick = Math.max(inputs.newest, due - most) + 1; tick <= due; tick++) {
      if (beforeInput) callSafely(() => beforeInput(tick - 1), this.simulation.report);
      inputs.commit(tick);
    }
    inputs.forgetBefore(this.uplink.oldestTick);
  }

  private simulate(): void {
    const { timeline, uplink } = this;
    const goal = Math.max(Math.floor(this.clock.shown + SUM_SLACK), this.simulation.tick);
    try {
      // The frames that follow a state are kept for it.
      if (!uplink.isAwaitingState) timeline.confirm(uplink.ending ? Infinity : goal);
      // At the end, the world is left as the host last had it, with no guess in it.
      if (uplink.ending) timeline.rollBack();
      else if (!this.isSpectator)
        timeline.predict(Math.min(goal, timeline.confirmed.tick + this.settings.maxPrediction), this.guess);
    } catch (error) {
      this.fail(error);
    }
    if (timeline.isDesynced) uplink.requestState(timeline.confirmed.tick);
  }

  /** The others are taken to hold what they held. */
  private readonly guess = (tick: number): Uint8Array => {
    const seat = this.simulation.seatOf(this.player);
    const record = this.inputs.at(tick);
    if (!seat || !record || areBytesEqual(record, seat.record)) return NO_BYTES;
    return writeChange(this.guesses, seat.id, ChangeKind.Input, record).take();
  };

  /** A tick is half run, so nothing can follow it. */
  private fail(cause: unknown): never {
    this.timeline.dropPredictions();
    this.close(causedBy(cause, 'match_closed', 'The client has closed, because the game threw an error.'));
    throw cause;
  }
}
