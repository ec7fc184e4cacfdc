import type { ByteReader } from '../bytes/reader.js';
import { SurefootError } from '../error.js';
import { Allowance } from './allowance.js';
import { callSafely } from './callbacks.js';
import { NO_PLAYER } from './changes.js';
import { causedBy, closePacket, MAX_REMINDERS, timedOut } from './closing.js';
import type { FrameLog } from './frame-log.js';
import { checkGreeting, checkRules, type Terms } from './greeting.js';
import { type InputJudge, InputQueue } from './input-queue.js';
import type { Member } from './member.js';
import { malformed, packetReader, readKind, startPacket } from './packet.js';
import {
  KEPT_FRAME_SECONDS,
  MAX_LEAD_SECONDS,
  MAX_PACKET_BYTES,
  MAX_STATE_BYTES,
  PacketKind,
  QUIET_INTERVAL_SECONDS,
  QUIET_SECONDS,
  TICK_PARTS,
} from './protocol.js';
import { encodeState, type State } from './state.js';
import { OutgoingState } from './transfer.js';
import type { Send } from './types.js';

/** Seconds for which a silent player's input holds. After that its character stops, and does not run off an edge. */
const PATIENCE_SECONDS = 0.5;
/** Seconds between two states for one client, so that asking for them costs the host little. */
const STATE_INTERVAL_SECONDS = 1;
/** Packets of frames in one go. It bounds what a client that acknowledges nothing can cost. */
const MAX_FRAME_PACKETS = 8;

/** What a connection needs of its host. */
export interface Authority {
  readonly terms: Terms & InputJudge;
  readonly frames: FrameLog;
  readonly timeout: number;
  readonly startTick: number;
  readonly tick: number;
  /** The tick that is due, with its fraction. */
  readonly clock: number;
  /** The state after `tick` if it is still kept, or else the newest. */
  stateFor(tick: number): State;
  onHeard(connection: Connection): void;
  onDesync(player: number, tick: number): void;
  onClose(member: Member, error: SurefootError | undefined): void;
}

/** The host's side of the protocol, for one client. */
export class Connection implements Member {
  readonly player: number;
  readonly data: Uint8Array;
  readonly inputs: InputQueue;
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
  private send: Send;
  /** The last tick up to which the client has every frame, and the last that was sent to it. */
  private acknowledged = -Infinity;
  private sent = -Infinity;
  /** The client's newest time stamp, and the host's clock when it came. */
  private stamp = 0;
  private arrival = 0;
  private lastRequest = 0;
  /** The tick of the state that the client has asked for and not yet been given: 0 for the newest. */
  private wanted: number | undefined;
  private outgoing: OutgoingState | undefined;
  /** Whether a packet has come over the present connection. Before that, nobody may be listening. */
  private isHeard = false;
  private secondsSilent = 0;
  private secondsSinceSent = 0;
  private secondsSinceState = Infinity;
  private farewell: Uint8Array | undefined;
  private reminders = 0;

  constructor(host: Authority, player: number, send: Send, isReliable: boolean, data: Uint8Array) {
    const { tickRate } = host.terms;
    this.host = host;
    this.player = player;
    this.send = send;
    this.isReliable = isReliable;
    this.data = data;
    this.allowance = new Allowance(tickRate);
    this.inputs = new InputQueue(host.terms, PATIENCE_SECONDS * tickRate);
  }

  /** Whether there is nothing more to be done to bring the client to the host's tick. */
  get isUpToDate(): boolean {
    return !this.isSeated || this.isReliable || this.acknowledged >= this.host.tick;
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
    this.secondsSilent = 0;
    this.isHeard = true;
    if (isLeaving) this.close(undefined);
    else this.host.onHeard(this);
  }

  /** Whatever was on its way is lost, and the client may be a new one that knows nothing. */
  reconnect(send: Send): void {
    this.send = send;
    this.isHeard = false;
    this.acknowledged = this.sent = -Infinity;
    this.stamp = this.lastRequest = this.secondsSilent = 0;
    this.wanted = this.outgoing = undefined;
  }

  pass(seconds: number): void {
    if (this.isClosed) return;
    this.allowance.earn(seconds);
    // Checked first, so that after a stall of the host's own the packets that waited are read before the verdict.
    if (this.secondsSilent > this.host.timeout) this.close(timedOut('The client', this.host.timeout));
    this.secondsSilent += Math.min(seconds, QUIET_SECONDS);
    this.secondsSinceSent += seconds;
    this.secondsSinceState += seconds;
  }

  /** Sends what the client lacks. `ticks` have passed since the last call. */
  flush(ticks: number): void {
    if (this.isClosed || !this.isSeated || !this.isHeard) return;
    const isQuiet = this.secondsSilent > QUIET_SECONDS && !this.isReliable;
    if (isQuiet && this.secondsSinceSent < QUIET_INTERVAL_SECONDS) return;
    this.secondsSinceSent = 0;
    if (this.wanted !== undefined && this.secondsSinceState >= STATE_INTERVAL_SECONDS) this.startState(this.wanted);
    this.outgoing?.send(this.transmit, ticks, this.isReliable);
    this.sendFrames();
  }

  close(error: SurefootError | undefined): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.outgoing = undefined;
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
    else if (kind !== PacketKind.Close) throw malformed(`no client sends one of kind ${kind}`);
    return kind === PacketKind.Close;
  }

  private readRequest(reader: ByteReader): void {
    checkGreeting(reader, this.host.terms);
    const request = reader.varint();
    const wanted = this.readTick(reader);
    const stateTick = this.readTick(reader);
    const pieces = reader.varint();
    reader.end();
    this.isGreeted = true;
    if (request > this.lastRequest) {
      this.lastRequest = request;
      this.wanted = wanted;
      this.outgoing = undefined;
    } else if (request === this.outgoing?.request && stateTick === this.outgoing.tick) {
      this.outgoing.acknowledge(pieces);
    }
  }

  private readInputs(reader: ByteReader): void {
    // It has overtaken the greeting, without which the length of an input is not known to be right.
    if (!this.isGreeted) return;
    const { host } = this;
    const stamp = reader.varint();
    const loaded = reader.varint();
    const received = this.readTick(reader);
    const verified = this.readTick(reader);
    // A spectator's input is not even read.
    if (this.player !== NO_PLAYER) this.inputs.read(reader, host.tick + MAX_LEAD_SECONDS * host.terms.tickRate);
    if (stamp > this.stamp) {
      this.stamp = stamp;
      this.arrival = Math.round(host.clock * TICK_PARTS);
    }
    if (loaded === 0) return;
    if (this.outgoing && loaded >= this.outgoing.request) {
      // It has an earlier answer to that request, from before a reconnection, and needs the frames since.
      if (received < this.outgoing.tick) this.acknowledged = this.sent = received;
      this.outgoing = undefined;
    }
    this.acknowledged = Math.max(this.acknowledged, received);
    this.verified = Math.max(this.verified, verified);
  }

  private readTick(reader: ByteReader): number {
    const tick = reader.varint();
    if (tick > this.host.tick) throw malformed(`it speaks of tick ${tick} as past, at tick ${this.host.tick}`);
    return tick;
  }

  private startState(wanted: number): void {
    const state = this.host.stateFor(wanted);
    const bytes = encodeState(state, this.player);
    this.wanted = undefined;
    this.secondsSinceState = 0;
    if (bytes.length > MAX_STATE_BYTES) {
      const message = `The match's state has ${bytes.length} bytes; the most that can be sent is ${MAX_STATE_BYTES}.`;
      this.close(new SurefootError('limit_exceeded', message));
      return;
    }
    this.outgoing = new OutgoingState(this.lastRequest, state.tick, bytes);
    this.acknowledged = Math.max(this.acknowledged, state.tick);
    this.verified = state.tick;
    if (wanted > 0) this.host.onDesync(this.player, wanted);
  }

  /** With no frame to send, one packet still goes, for the clocks. */
  private sendFrames(): void {
    const { tick, frames, terms, startTick } = this.host;
    let last = this.isReliable ? Math.max(this.sent, this.acknowledged) : this.acknowledged;
    // A client that is too far behind will see that, and ask for a state.
    const isInReach = this.acknowledged >= Math.max(tick - KEPT_FRAME_SECONDS * terms.tickRate, startTick);
    for (let count = 0; count < MAX_FRAME_PACKETS; count++) {
      const packet = startPacket(PacketKind.Frames).addVarint(tick).addVarint(this.inputs.newest);
      packet.addVarint(this.stamp).addVarint(this.arrival);
      if (isInReach && last < tick) this.sent = last = frames.write(packet.addVarint(tick - last), last + 1);
      this.transmit(packet.take());
      if (!isInReach || last >= tick) return;
    }
  }

  private readonly transmit = (packet: Uint8Array): void => {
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
