import { areBytesEqual } from '../bytes/bytes.js';
import type { ByteWriter } from '../bytes/writer.js';
import { HeldInput } from './held-input.js';
import type { InputChange } from './input.js';
import { PAYLOAD_BYTES } from './protocol.js';

/** Bytes for the length of a run. Only the first can need more, and the header has room for that. */
const COUNT_BYTES = 2;

/** A client's own inputs, for as long as they may be sent or run again. */
export class InputLog {
  /** The last tick for which input has been read. */
  newest = 0;
  readonly held: HeldInput;

  private readonly changes: InputChange[] = [];

  constructor(recordBytes: number) {
    this.held = new HeldInput(recordBytes);
  }

  /** Makes what is held the input of a tick. */
  commit(tick: number): void {
    const record = this.held.take();
    const last = this.changes.at(-1);
    if (!last || !areBytesEqual(last.record, record)) this.changes.push({ tick, record });
    this.newest = tick;
  }

  at(tick: number): Uint8Array | undefined {
    return this.changes.findLast((change) => change.tick <= tick)?.record;
  }

  forgetBefore(tick: number): void {
    while (this.changes.length > 1 && this.changes[1].tick <= tick) this.changes.shift();
  }

  /** Writes the inputs after the tick `acknowledged`, as `InputQueue` reads them; the newest, if not all fit. */
  write(packet: ByteWriter, acknowledged: number): void {
    const { changes, newest } = this;
    if (changes.length === 0 || acknowledged >= newest) return void packet.addVarint(0);
    const most = Math.floor(PAYLOAD_BYTES / (COUNT_BYTES + changes[0].record.length));
    const needed = changes.findLastIndex((change) => change.tick <= acknowledged + 1);
    const first = Math.max(needed, changes.length - most, 0);
    let tick = Math.max(changes[first].tick, acknowledged + 1);
    packet.addVarint(tick);
    for (let index = first; index < changes.length; index++) {
      const end = changes[index + 1]?.tick ?? newest + 1;
      packet.addVarint(end - tick).append(changes[index].record);
      tick = end;
    }
  }
}
