import type { ByteWriter } from '../bytes/writer.js';
import type { FrameLog } from './frame-log.js';
import { KEPT_FRAME_SECONDS, PAYLOAD_BYTES } from './protocol.js';
import type { Send } from './types.js';

/** Packets of frames in one go. It bounds what a client that acknowledges nothing can cost. */
const MAX_PACKETS = 8;
/**
 * Over a lossy transport a packet repeats the frames before its own, so that a loss costs no round trip. To repeat all
 * that are unacknowledged would fill a slow link, whose queue would leave still more unacknowledged. So it repeats as
 * many as fit these bytes, and those of the last few packets if they fit half a packet.
 */
const REPEATED_BYTES = 256;
const REPEATED_PACKETS = 3;

export interface FrameSource {
  readonly terms: { readonly tickRate: number };
  readonly frames: FrameLog;
  readonly startTick: number;
  readonly tick: number;
}

/** Sends one client the frames that it lacks. */
export class FrameFeed {
  private readonly host: FrameSource;
  private readonly isReliable: boolean;
  /** The last tick up to which the client has every frame, and the last that was sent to it. */
  private acknowledged = -Infinity;
  private sent = -Infinity;
  /** The host's tick at the last `send`. */
  private lastTick: number;
  /** The beat at which all that the client had missed was sent again. Infinity while that is under way. */
  private mended = 0;

  constructor(host: FrameSource, isReliable: boolean) {
    this.host = host;
    this.isReliable = isReliable;
    this.lastTick = host.tick;
  }

  get isUpToDate(): boolean {
    return this.acknowledged >= this.host.tick;
  }

  /** Nothing is known of what the client has. */
  forget(): void {
    this.acknowledged = this.sent = -Infinity;
  }

  startAfter(tick: number): void {
    this.acknowledged = Math.max(this.acknowledged, tick);
  }

  /** `missed` is the newest beat that the client has heard, if it lacks a frame from before that. */
  acknowledge(received: number, missed: number): void {
    this.acknowledged = Math.max(this.acknowledged, received);
    if (this.isReliable || missed === 0 || missed < this.mended) return;
    this.sent = this.acknowledged;
    this.mended = Infinity;
  }

  /** With no frame to send, one packet still goes, for the clocks. On a link that `isShared`, none is repeated. */
  send(send: Send, startPacket: () => ByteWriter, beat: number, isShared: boolean): void {
    const { tick, frames, terms, startTick } = this.host;
    const fresh = Math.max(tick - this.lastTick, 1);
    this.lastTick = tick;
    // A client that is too far behind will see that, and ask for a state.
    const isInReach = this.acknowledged >= Math.max(tick - KEPT_FRAME_SECONDS * terms.tickRate, startTick);
    if (!isInReach || this.isUpToDate) {
      send(startPacket().take());
      return;
    }
    const sent = Math.max(this.sent, this.acknowledged);
    // A backlog goes a packet at a time, unless that would not gain on the match.
    const goal = this.isReliable ? tick : Math.min(sent + 2 * fresh, tick);
    let last = this.isReliable || isShared ? sent : Math.min(sent, this.firstRepeated(fresh) - 1);
    for (let count = 0; count === 0 || (count < MAX_PACKETS && last < goal); count++) {
      const packet = startPacket();
      if (last < tick) last = frames.write(packet.addVarint(tick - last), last + 1);
      this.sent = last;
      if (last === tick) this.mended = Math.min(this.mended, beat);
      send(packet.take());
    }
  }

  private firstRepeated(fresh: number): number {
    const { frames, tick } = this.host;
    const first = this.acknowledged + 1;
    const recent = Math.max(first, tick + 1 - (1 + REPEATED_PACKETS) * fresh);
    return Math.min(frames.reachBack(tick, REPEATED_BYTES, first), frames.reachBack(tick, PAYLOAD_BYTES / 2, recent));
  }
}
