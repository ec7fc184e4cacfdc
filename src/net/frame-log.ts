import { ByteWriter } from '../bytes/writer.js';
import { PAYLOAD_BYTES } from './protocol.js';

/** The host's recent frames, end to end as they go into packets. */
export class FrameLog {
  private readonly log = new ByteWriter();
  /** Where each frame starts, and then where the last one ends. */
  private starts = [0];
  private firstTick: number;
  private readonly kept: number;

  /** It holds at least the last `kept` frames, from the one after `tick` on. */
  constructor(tick: number, kept: number) {
    this.firstTick = tick + 1;
    this.kept = kept;
  }

  add(changes: Uint8Array, hash: number): void {
    if (this.starts.length > 2 * this.kept) this.forgetOldest();
    this.starts.push(this.log.addSized(changes).addWord(hash).length);
  }

  /** The earliest tick, down to `least`, from which the frames up to `last` have at most so many bytes. */
  reachBack(last: number, bytes: number, least: number): number {
    const { starts, firstTick } = this;
    const end = starts[last + 1 - firstTick];
    let first = last + 1;
    while (first > least && end - starts[first - 1 - firstTick] <= bytes) first--;
    return first;
  }

  /** Adds the frames from `first` on that fit a packet, or one that does not, and returns the last one's tick. */
  write(packet: ByteWriter, first: number): number {
    const { starts } = this;
    const from = first - this.firstTick;
    let to = from + 1;
    while (to + 1 < starts.length && starts[to + 1] - starts[from] <= PAYLOAD_BYTES) to++;
    packet.append(this.log.array, starts[from], starts[to]);
    return this.firstTick + to - 1;
  }

  private forgetOldest(): void {
    const cut = this.starts[this.kept];
    this.log.array.copyWithin(0, cut, this.log.length);
    this.log.length -= cut;
    this.starts = this.starts.slice(this.kept).map((start) => start - cut);
    this.firstTick += this.kept;
  }
}
