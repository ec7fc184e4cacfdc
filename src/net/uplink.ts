import { SUM_SLACK } from '../api/advance.js';
import type { ByteReader } from '../bytes/reader.js';
import { SurefootError } from '../error.js';
import { callSafely, type Report } from './callbacks.js';
import { type Frame, readChanges } from './changes.js';
import type { Clock } from './clock.js';
import { readClose } from './closing.js';
import { Download } from './download.js';
import type { Terms } from './greeting.js';
import { HostWatch, type Timeouts } from './host-watch.js';
import type { InputLog } from './input-log.js';
import { malformed, packetReader, readKind, startPacket } from './packet.js';
import {
  KEPT_FRAME_SECONDS,
  MAX_TRANSFER_SECONDS,
  PacketKind,
  QUIET_INTERVAL_SECONDS,
  QUIET_SECONDS,
} from './protocol.js';
import type { ReceivedState } from './state.js';
import type { Stock } from './stock.js';
import type { Send } from './types.js';

export interface UplinkSettings extends Timeouts {
  send: Send;
  sendInterval: number;
  isReliable: boolean;
}

/** The client's side of the protocol. It gathers what the host sends, and never changes the world's state. */
export class Uplink {
  /** By tick: those that have come and are not yet confirmed. */
  readonly frames = new Map<number, Frame>();
  /** The newest tick that the host is known to have run. */
  hostTick = 0;
  /** The tick up to which no frame is missing, once there has been a state to count from. */
  received: number | undefined;
  /** Why the connection is over. */
  ending: SurefootError | undefined;
  readonly watch: HostWatch;

  private readonly terms: Terms;
  private readonly settings: UplinkSettings;
  private readonly clock: Clock;
  private readonly inputs: InputLog;
  private readonly report: Report;
  private readonly download: Download;
  private acknowledged = 0;
  /** The newest of the host's beats. */
  private beat = 0;
  private secondsWithoutEcho = 0;
  /** The whole ticks of local time at the last send. */
  private lastSend = -Infinity;
  /** The last tick whose input has been sent. */
  private sent = 0;
  /** Whether `send` has failed since the host last answered. One outage is reported once. */
  private isFailing = false;

  constructor(terms: Terms, stock: Stock, settings: UplinkSettings, clock: Clock, inputs: InputLog, report: Report) {
    this.terms = terms;
    this.download = new Download(terms, stock);
    this.settings = settings;
    this.clock = clock;
    this.inputs = inputs;
    this.report = report;
    this.watch = new HostWatch(settings);
  }

  /** The host has no frames from before this tick. */
  get oldestTick(): number {
    return this.hostTick - KEPT_FRAME_SECONDS * this.terms.tickRate;
  }

  get isAwaitingState(): boolean {
    return this.download.isActive;
  }

  /** How much has come of the state that is awaited, from 0 to 1. */
  get progress(): number {
    return this.download.progress;
  }

  receive(packet: Uint8Array): void {
    if (this.ending) return;
    try {
      const reader = packetReader(packet);
      const kind = readKind(reader);
      this.watch.hear(kind === PacketKind.Paused);
      if (kind === PacketKind.Frames) this.readFrames(reader);
      else if (kind === PacketKind.Piece) this.readPiece(reader);
      else if (kind === PacketKind.Close) this.ending = readClose(reader);
      else if (kind !== PacketKind.Paused) throw malformed(`no host sends one of kind ${kind}`);
    } catch (error) {
      if (!(error instanceof SurefootError)) throw error;
      this.ending = error;
    }
  }

  pass(seconds: number): void {
    this.ending ??= this.watch.pass(seconds);
    this.secondsWithoutEcho += Math.min(seconds, QUIET_INTERVAL_SECONDS);
  }

  /** Asks for the state after `tick`, unless one is on its way. */
  requestState(tick: number): void {
    if (!this.download.isActive) this.download.request(tick);
  }

  takeState(): ReceivedState | undefined {
    const state = this.download.take();
    if (!state) return undefined;
    for (const tick of this.frames.keys()) if (tick <= state.tick) this.frames.delete(tick);
    this.countFrom(state.tick);
    return state;
  }

  /** Sends the inputs that the host lacks, if it is time. `verified` is the last tick whose hash was right. */
  flush(verified: number): void {
    const { sendInterval } = this.settings;
    const { download, clock, received = 0, beat } = this;
    if (this.isOutOfReach) download.request(0);
    const isQuiet = this.secondsWithoutEcho > QUIET_SECONDS;
    const now = Math.floor(clock.local + SUM_SLACK);
    if (now - this.lastSend < (isQuiet ? QUIET_INTERVAL_SECONDS * this.terms.tickRate : sendInterval)) return;
    if (sendInterval === 1 && this.canWait) return;
    this.lastSend = now;
    this.sent = this.inputs.newest;
    const asking = download.packet(beat);
    if (asking) this.send(asking);
    const packet = startPacket(PacketKind.Inputs).addVarint(clock.stamp).addVarint(download.loaded);
    packet.addVarint(received).addVarint(download.loaded > 0 ? verified : 0);
    packet.addVarint(received < this.hostTick ? beat : 0);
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

  /** Over a link that loses nothing, a packet that only says that input holds is left out if the next will be in time. */
  private get canWait(): boolean {
    const { settings, download, inputs, sent } = this;
    const isRoutine = settings.isReliable && !download.isActive && !inputs.hasChangedAfter(sent);
    return isRoutine && inputs.newest > sent && this.clock.canWait(sent + 1);
  }

  /** Whether a frame is missing that the host no longer has, and no state that is yet to come would make up for it. */
  private get isOutOfReach(): boolean {
    return this.download.tick !== 0 && (this.received ?? Infinity) < this.oldestTick;
  }

  /** The frames that follow a state are gathered while it comes, so it may take longer than the host keeps them. */
  private readPiece(reader: ByteReader): void {
    this.download.read(reader);
    const { tick } = this.download;
    if (!tick) return;
    this.hostTick = Math.max(this.hostTick, tick);
    this.countFrom(Math.max(this.received ?? 0, tick));
  }

  private readFrames(reader: ByteReader): void {
    const hostTick = reader.varint();
    this.hostTick = Math.max(this.hostTick, hostTick);
    this.acknowledged = Math.max(this.acknowledged, reader.varint());
    if (this.clock.echo(reader.varint(), reader.varint())) {
      this.secondsWithoutEcho = 0;
      this.isFailing = false;
    }
    this.beat = Math.max(this.beat, reader.varint());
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
    if (this.frames.size > 2 * MAX_TRANSFER_SECONDS * this.terms.tickRate)
      throw malformed('the host has sent more frames than any client has to keep');
  }

  private countFrom(tick: number): void {
    this.received = tick;
    while (this.frames.has(this.received + 1)) this.received++;
  }
}
