import { areBytesEqual } from '../bytes/bytes.js';
import type { ByteWriter } from '../bytes/writer.js';
import { HeldInput } from './held-input.js';
import type { InputChange, InputFormat } from './input.js';
import { PAYLOAD_BYTES } from './protocol.js';

/** Bytes for the length of a run. Only the first can need more, and the header has room for that. */
const COUNT_BYTES = 2;

/** A client's own inputs, for as long as they may be sent or run again. */
export class InputLog {
  /** The last tick for which input has been read. */
  newest = 0;
  readonly held: HeldInput;

  private readonly format: InputFormat;
  private readonly changes: InputChange[] = [];

  constructor(format: InputFormat, accepts: (record: Uint8Array) => boolean) {
    this.format = format;
    this.held = new HeldInput(format, accepts);
  }

  /** Makes what is held the input of a tick. */
  commit(tick: number): void {
    const record = this.held.take();
    const last = this.changes.at(-1);
    if (!last || !areBytesEqual(last.record, record)) this.changes.push({ tick, record });
    this.newest = tick;
  }

  hasChangedAfter(tick: number): boolean {
    return (this.changes.at(-1)?.tick ?? Infinity) > tick;
  }

  at(tick: number): Uint8Array | undefined {
    return this.changes.findLast((change) => change.tick <= tick)?.record;
  }

  forgetBefore(tick: number): void {
    while (this.changes.length > 1 && this.changes[1].tick <= tick) this.changes.shift();
  }

  /** Writes the inputs after the tick `acknowledged`, as `InputQueue` reads them. */
  write(packet: ByteWriter, acknowledged: number): void {
    const { changes, newest } = this;
    if (changes.length === 0 || acknowledged >= newest) return void packet.addVarint(0);
    const most = Math.floor(PAYLOAD_BYTES / (COUNT_BYTES + this.format.recordBytes));
    const needed = changes.findLastIndex((change) => change.tick <= acknowledged + 1);
    const runs = this.thin(changes.slice(Math.max(needed, 0)), most);
    let tick = Math.max(runs[0].tick, acknowledged + 1);
    packet.addVarint(tick);
    // Presses that still do not fit follow once these have been acknowledged.
    for (let index = 0; index < Math.min(runs.length, most); index++) {
      const end = runs[index + 1]?.tick ?? newest + 1;
      packet.addVarint(end - tick).append(runs[index].record);
      tick = end;
    }
  }

  /** Leaves out the oldest changes in which no button goes down or up. Their ticks are past, but a press still counts. */
  private thin(changes: InputChange[], most: number): InputChange[] {
    const { format } = this;
    let excess = changes.length - most;
    if (excess <= 0) return changes;
    return changes.filter(({ record }, index) => {
      const isEnd = index === 0 || index === changes.length - 1;
      return isEnd || format.downIn(record) !== format.downIn(changes[index - 1].record) || excess-- <= 0;
    });
  }
}
