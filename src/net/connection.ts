import type { ByteReader } from '../bytes/reader.js';
import type { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { Allowance } from './allowance.js';
import { callSafely } from './callbacks.js';
import { NO_PLAYER } from './changes.js';
import { causedBy, closePacket, MAX_REMINDERS, timedOut } from './closing.js';
import { FrameFeed, type FrameSource } from './frame-feed.js';
import { checkGreeting, checkRules, type Terms } from './greeting.js';
import { type InputJudge, InputQueue } from './input-queue.js';
import type { Member } from './member.js';
import { malformed, packetReader, readKind, startPacket } from './packet.js';
import {
  MAX_LEAD_SECONDS,
  MAX_PACKET_BYTES,
  PacketKind,
  QUIET_INTERVAL_SECONDS,
  QUIET_SECONDS,
  TICK_PARTS,
} from './protocol.js';
import { StateFeed, type StateSource } from './state-feed.js';
import { readOrder } from './stock.js';
import { emptyReceipt, readReceipt } from './transfer.js';
import type { Send } from './types.js';

/** Seconds for which a silent player's input holds. After that its character stops, and does not run off an edge. */
const PATIENCE_SECONDS = 0.5;
/** Seconds of a client's time without a packet from the host, after which the host says that it is still there. */
const PAUSE_SECONDS = 0.5;

/** What a connection needs of its host. */
export interface Authority extends FrameSource, StateSource {
  readonly terms: Terms & InputJudge;
  /** The tick that is due, with its fraction. */
  readonly clock: number;
  onHeard(connection: Connection): void;
  onDesync(player: number, tick: number): void;
  onClose(member: Member, error: SurefootError | undefined): void;
}

/** The host's side of the protocol, for one client. */
export class Connection implements Member {
  readonly player: number;
  readonly data: Uint8Array;
  readonly inputs: InputQueue;
  readonly isLocal = false;
  isGreeted = false;
  /** Whether its player is in the match. A state waits for that, so a client that plays always has its player. */
  isSeated = false;
  isClosed = false;
  /** Whether its input for the last tick came in time. Only then is it waited for. */
  isPunctual = false;
  /** Its input in the last tick. Most ticks have the very same, and need not look at the bytes. */
  taken: Uint8Array | undefined;
  /** The last tick whose hash the client has found right. */
  verified = -Infinity;

  private readonly host: Authority;
  private readonly isReliable: boolean;
  private readonly allowance: Allowance;
  private readonly frames: FrameFeed;
  private readonly states: StateFeed;
  private send: Send;
  /** The ticks of time that have passed. Unlike the host's tick, it goes on while the match waits or has ended. */
  private beat = 1;
  /** The client's newest time stamp, and the host's clock when it came. */
  private stamp = 0;
  private arrival = 0;
  /** The stamp when the client was last sent anything. */
  private answered = 0;
  /** Whether a packet has come over the present connection. Before that, nobody may be listening. */
  private isHeard = false;
  private secondsSilent = 0;
  private secondsSinceSent = 0;
  private farewell: Uint8Array | undefined;
  private reminders = 0;

  constructor(host: Authority, player: number, send: Send, isReliable: boolean, data: Uint8Array) {
    const { tickRate } = host.terms;
    this.host = host;
    this.player = player;
    this.send = send;
    this.isReliable = isReliable;
    this.data = data;
    this.frames = new FrameFeed(host, isReliable);
    this.states = new StateFeed(host, player, isReliable);
    this.allowance = new Allowance(tickRate);
    this.inputs = new InputQueue(host.terms, PATIENCE_SECONDS * tickRate);
  }

  /** Whether there is nothing more to be done to bring the client to the host's tick. */
  get isUpToDate(): boolean {
    return !this.isSeated || this.isReliable || (this.frames.isUpToDate && !this.states.isServing);
  }

  receive(packet: Uint8Array): void {
    if (this.isClosed) {
      if (this.farewell && !this.isReliable && this.reminders++ < MAX_REMINDERS) this.post(this.farewell.slice());
      return;
    }
    let isLeaving: boolean;
    try {
      isLeaving = this.read(packet);
    } catch (error) {
      if (!(error instanceof SurefootError)) throw error;
      this.close(error);
      return;
    }
    if (this.isGreeted) this.secondsSilent = 0;
    this.isHeard = true;
    if (isLeaving) this.close(undefined);
    else this.host.onHeard(this);
    // Nothing calls `advance`, as in a lobby or a hidden tab. The client must not take the host for gone.
    if (this.stamp - this.answered > PAUSE_SECONDS * this.host.terms.tickRate * TICK_PARTS)
      this.transmit(startPacket(PacketKind.Paused).take());
  }

  /** Whatever was on its way is lost, and the client may be a new one that knows nothing. */
  reconnect(send: Send): void {
    this.send = send;
    this.isHeard = false;
    this.stamp = this.answered = this.secondsSilent = 0;
    this.frames.forget();
    this.states.suspend();
  }

  pass(seconds: number): void {
    if (this.isClosed) return;
    this.allowance.earn(seconds);
    // Checked first, so that after a stall of the host's own the packets that waited are read before the verdict.
    if (this.secondsSilent > this.host.timeout) this.close(timedOut('The client', this.host.timeout));
    this.secondsSilent += Math.min(seconds, QUIET_SECONDS);
    this.secondsSinceSent += seconds;
    this.states.pass(seconds);
  }

  /** Sends what the client lacks. `ticks` have passed since the last call. */
  flush(ticks: number): void {
    this.beat += ticks;
    if (this.isClosed || !this.isSeated || !this.isHeard) return;
    const isQuiet = this.secondsSilent > QUIET_SECONDS && !this.isReliable;
    if (isQuiet && this.secondsSinceSent < QUIET_INTERVAL_SECONDS) return;
    this.secondsSinceSent = 0;
    const { states, frames } = this;
    const started = states.start(this.beat);
    if (states.refusal) {
      this.close(states.refusal);
      return;
    }
    if (started) {
      frames.startAfter(started.tick);
      this.verified = started.tick;
      if (started.wanted > 0) this.host.onDesync(this.player, started.wanted);
    }
    states.send(this.transmit, this.beat);
    frames.send(this.transmit, this.startFrames, this.beat, states.isBusy);
  }

  close(error: SurefootError | undefined): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.states.clear();
    if (error) {
      this.farewell = closePacket(error);
      this.post(this.farewell.slice());
    }
    this.host.onClose(this, error);
  }

  /** Returns whether the client is leaving. */
  private read(packet: Uint8Array): boolean {
    if (packet.length > MAX_PACKET_BYTES)
      throw new SurefootError(
        'oversized_packet',
        `A packet has ${packet.length} bytes; the limit is ${MAX_PACKET_BYTES}.`,
      );
    this.allowance.spend();
    checkRules(packet);
    const reader = packetReader(packet);
    const kind = readKind(reader);
    if (kind === PacketKind.Inputs) this.readInputs(reader);
    else if (kind === PacketKind.Request) this.readRequest(reader);
    else if (kind === PacketKind.Receipt) this.states.acknowledge(readReceipt(reader), this.beat);
    else if (kind === PacketKind.Order) this.readOrder(reader);
    else if (kind !== PacketKind.Close) throw malformed(`no client sends one of kind ${kind}`);
    return kind === PacketKind.Close;
  }

  private readRequest(reader: ByteReader): void {
    checkGreeting(reader, this.host.terms);
    this.host.stock.checkLevel(reader);
    const request = reader.varint();
    const wanted = this.readTick(reader);
    const beat = reader.varint();
    reader.end();
    this.isGreeted = true;
    this.states.ask(request, wanted);
    this.states.acknowledge(emptyReceipt(request, beat), this.beat);
  }

  private readOrder(reader: ByteReader): void {
    const request = reader.varint();
    const beat = reader.varint();
    this.states.ask(request, 0, readOrder(reader));
    this.states.acknowledge(emptyReceipt(request, beat), this.beat);
  }

  private readInputs(reader: ByteReader): void {
    // It has overtaken the greeting, without which the length of an input is not known to be right.
    if (!this.isGreeted) return;
    const { host } = this;
    const stamp = reader.varint();
    const loaded = reader.varint();
    const received = this.readTick(reader);
    const verified = this.readTick(reader);
    const missed = reader.varint();
    // A spectator's input is not even read.
    if (this.player !== NO_PLAYER) this.inputs.read(reader, host.tick + MAX_LEAD_SECONDS * host.terms.tickRate);
    if (stamp > this.stamp) {
      this.stamp = stamp;
      this.arrival = Math.round(host.clock * TICK_PARTS);
    }
    // It has an earlier answer to that request, from before a reconnection, and needs the frames since.
    if (received < this.states.finish(loaded)) this.frames.forget();
    if (received > 0) this.frames.acknowledge(received, missed);
    this.verified = Math.max(this.verified, verified);
  }

  private readTick(reader: ByteReader): number {
    const tick = reader.varint();
    if (tick > this.host.tick) throw malformed(`it speaks of tick ${tick} as past, at tick ${this.host.tick}`);
    return tick;
  }

  private readonly startFrames = (): ByteWriter => {
    const packet = startPacket(PacketKind.Frames).addVarint(this.host.tick).addVarint(this.inputs.newest);
    return packet.addVarint(this.stamp).addVarint(this.arrival).addVarint(this.beat);
  };

  private readonly transmit = (packet: Uint8Array): void => {
    this.answered = this.stamp;
    if (!this.isClosed) this.post(packet);
  };

  /** A transport that fails costs its own player the match, and nobody else. */
  private post(packet: Uint8Array): void {
    const { send } = this;
    callSafely(
      () => send(packet),
      (cause) => {
        // A promise may be rejected after the player has moved on to another connection.
        if (send === this.send)
          this.close(causedBy(cause, 'connection_lost', "The connection's send function threw an error."));
      },
    );
  }
}
