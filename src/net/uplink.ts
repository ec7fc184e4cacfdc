import { SUM_SLACK } from '../api/advance.js';
import type { ByteReader } from '../bytes/reader.js';
import { SurefootError } from '../error.js';
import { callSafely, type Report } from './callbacks.js';
import { type Frame, readChanges } from './changes.js';
import type { Clock } from './clock.js';
import { readClose, timedOut } from './closing.js';
import { type Terms, writeGreeting } from './greeting.js';
import type { InputLog } from './input-log.js';
import { malformed, packetReader, readKind, startPacket } from './packet.js';
import { KEPT_FRAME_SECONDS, PacketKind, QUIET_INTERVAL_SECONDS, QUIET_SECONDS } from './protocol.js';
import { decodeState, type ReceivedState } from './state.js';
import { IncomingState } from './transfer.js';
import type { Send } from './types.js';

export interface UplinkSettings {
  send: Send;
  sendInterval: number;
  timeout: number;
}

/** The client's side of the protocol. It gathers what the host sends, and never touches the world. */
export class Uplink {
  /** By tick: those that have come and are not yet confirmed. */
  readonly frames = new Map<number, Frame>();
  /** The newest tick that the host is known to have run. */
  hostTick = 0;
  /** The tick up to which no frame is missing, once there has been a state to count from. */
  received: number | undefined;
  /** Why the connection is over. */
  ending: SurefootError | undefined;

  private readonly terms: Terms;
  private readonly settings: UplinkSettings;
  private readonly clock: Clock;
  private readonly inputs: InputLog;
  private readonly report: Report;
  private incoming: IncomingState | undefined = new IncomingState(1);
  private wanted = 0;
  /** The number of the last request whose state has been taken. */
  private loaded = 0;
  private acknowledged = 0;
  private secondsSilent = 0;
  private secondsWithoutEcho = 0;
  /** The whole ticks of local time at the last send. */
  private lastSend = -Infinity;
  /** Whether `send` has failed since the host last answered. One outage is reported once. */
  private isFailing = false;

  constructor(terms: Terms, settings: UplinkSettings, clock: Clock, inputs: InputLog, report: Report) {
    this.terms = terms;
    this.settings = settings;
    this.clock = clock;
    this.inputs = inputs;
    this.report = report;
  }

  /** The host has no frames from before this tick. */
  get oldestTick(): number {
    return this.hostTick - KEPT_FRAME_SECONDS * this.terms.tickRate;
  }

  get isAwaitingState(): boolean {
    return this.incoming !== undefined;
  }

  receive(packet: Uint8Array): void {
    if (this.ending) return;
    this.secondsSilent = 0;
    try {
      const reader = packetReader(packet);
      const kind = readKind(reader);
      if (kind === PacketKind.Frames) this.readFrames(reader);
      else if (kind === PacketKind.Piece) this.incoming?.read(reader);
      else if (kind === PacketKind.Close) this.ending = readClose(reader);
      else throw malformed(`no host sends one of kind ${kind}`);
    } catch (error) {
      if (!(error instanceof SurefootError)) throw error;
      this.ending = error;
    }
  }

  pass(seconds: number): void {
    const { timeout } = this.settings;
    if (this.secondsSilent > timeout) this.ending ??= timedOut('The host', timeout);
    // A stall of the client's own says little about the host.
    this.secondsSilent += Math.min(seconds, QUIET_SECONDS);
    this.secondsWithoutEcho += Math.min(seconds, QUIET_INTERVAL_SECONDS);
  }

  /** Asks for the state after `tick`, or with 0 for the newest, unless one is on its way. */
  requestState(tick: number): void {
    if (this.incoming) return;
    this.incoming = new IncomingState(this.loaded + 1);
    this.wanted = tick;
  }

  takeState(): ReceivedState | undefined {
    const { incoming } = this;
    if (!incoming?.isWhole) return undefined;
    this.incoming = undefined;
    this.loaded = incoming.request;
    this.hostTick = Math.max(this.hostTick, incoming.tick);
    this.forgetFrames(incoming.tick);
    this.countFrom(incoming.tick);
    return decodeState(incoming.bytes, incoming.tick, this.terms.recordBytes);
  }

  /** Sends the inputs that the host lacks, if it is time. `verified` is the last tick whose hash was right. */
  flush(verified: number): void {
    const { sendInterval } = this.settings;
    const { incoming, clock } = this;
    const isQuiet = this.secondsWithoutEcho > QUIET_SECONDS;
    const now = Math.floor(clock.local + SUM_SLACK);
    if (now - this.lastSend < (isQuiet ? QUIET_INTERVAL_SECONDS * this.terms.tickRate : sendInterval)) return;
    this.lastSend = now;
    if (incoming) {
      const request = writeGreeting(startPacket(PacketKind.Request), this.terms).addVarint(incoming.request);
      this.send(request.addVarint(this.wanted).addVarint(incoming.tick).addVarint(incoming.pieces).take());
    }
    const packet = startPacket(PacketKind.Inputs).addVarint(clock.stamp).addVarint(this.loaded);
    packet.addVarint(this.received ?? 0).addVarint(this.loaded > 0 ? verified : 0);
    this.inputs.write(packet, this.acknowledged);
    this.send(packet.take());
  }

  /** A packet that cannot be sent is a lost packet: the socket may be opening, or about to be replaced. */
  send(packet: Uint8Array): void {
    const { send } = this.settings;
    callSafely(() => send(packet), this.onSendError);
  }

  private readonly onSendError = (error: unknown): void => {
    // By the time of a goodbye the connection is often gone. The host's timeout then does what it would have.
    if (this.isFailing || this.ending) return;
    this.isFailing = true;
    this.report(error);
  };

  private readFrames(reader: ByteReader): void {
    const hostTick = reader.varint();
    this.hostTick = Math.max(this.hostTick, hostTick);
    this.acknowledged = Math.max(this.acknowledged, reader.varint());
    if (this.clock.echo(reader.varint(), reader.varint())) {
      this.secondsWithoutEcho = 0;
      this.isFailing = false;
    }
    if (reader.left === 0) return;
    for (let tick = hostTick - reader.varint() + 1; reader.left > 0; tick++) {
      if (tick > hostTick) throw malformed('it has a frame that the host has not run');
      if (tick <= (this.received ?? 0) || this.frames.has(tick)) {
        reader.skip(reader.varint() + 4);
        continue;
      }
      const changes = reader.sized();
      readChanges(changes, this.terms.recordBytes);
      this.frames.set(tick, { changes, hash: reader.word() });
    }
    if (this.received !== undefined) this.countFrom(this.received);
    // Packets may go on coming while nothing calls `advance`, as in a hidden tab.
    if (this.frames.size > 2 * KEPT_FRAME_SECONDS * this.terms.tickRate) this.forgetFrames(this.oldestTick);
  }

  private countFrom(tick: number): void {
    this.received = tick;
    while (this.frames.has(this.received + 1)) this.received++;
  }

  private forgetFrames(last: number): void {
    for (const tick of this.frames.keys()) if (tick <= last) this.frames.delete(tick);
  }
}
