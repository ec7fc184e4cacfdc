import { NO_BYTES } from '../bytes/bytes.js';
import type { ByteReader } from '../bytes/reader.js';
import type { ByteWriter } from '../bytes/writer.js';
import { Pacer } from './pacer.js';
import { malformed, startPacket } from './packet.js';
import { MAX_STATE_BYTES, PAYLOAD_BYTES, PacketKind } from './protocol.js';
import type { Send } from './types.js';

// A state goes to a client in pieces. The client's receipts say which it has, and only the lost are sent again.

/** What a client says of a state that is on its way. */
export interface Receipt {
  readonly request: number;
  /** The state's tick, or 0 before its first piece. */
  readonly tick: number;
  /** The newest of the host's beats that it has heard. What was sent before that has had its chance to arrive. */
  readonly beat: number;
  /** How many pieces have come with none missing before them, and a bit for each of those that follow. */
  readonly leading: number;
  readonly bits: Uint8Array;
}

/** A client that still asks has had no piece. */
export function emptyReceipt(request: number, beat: number): Receipt {
  return { request, tick: 0, beat, leading: 0, bits: NO_BYTES };
}

/** It runs to the end of the packet. */
export function readReceipt(reader: ByteReader): Receipt {
  const [request, tick, beat, leading] = [reader.varint(), reader.varint(), reader.varint(), reader.varint()];
  return { request, tick, beat, leading, bits: reader.view(reader.left) };
}

export class OutgoingState {
  /** The client's number for the request that this answers. */
  readonly request: number;
  readonly tick: number;
  /** How many pieces the client is known to have. */
  arrived = 0;

  private readonly bytes: Uint8Array;
  private readonly tickRate: number;
  private readonly hasArrived: Uint8Array;
  private pacer = new Pacer();
  private leading = 0;
  /** The first piece that has never been sent. */
  private next = 0;
  private flying: { index: number; beat: number }[] = [];
  private lost: number[] = [];
  /** The beat of the newest receipt, and that of the last which was measured. */
  private heard = 0;
  private measured: number;

  /** `beat` is the present one. */
  constructor(request: number, tick: number, bytes: Uint8Array, tickRate: number, beat: number) {
    this.request = request;
    this.tick = tick;
    this.bytes = bytes;
    this.tickRate = tickRate;
    this.hasArrived = new Uint8Array(Math.ceil(bytes.length / PAYLOAD_BYTES));
    this.measured = beat - 1;
  }

  /** Whether pieces are waiting for room on the link. */
  get isBusy(): boolean {
    return this.next < this.hasArrived.length || this.lost.length > 0;
  }

  acknowledge({ tick, beat, leading, bits }: Receipt): void {
    this.heard = Math.max(this.heard, beat);
    if (tick !== this.tick) return;
    for (; this.leading < Math.min(leading, this.next); this.leading++) this.mark(this.leading);
    const count = Math.min(8 * bits.length, this.next - leading);
    for (let bit = 0; bit < count; bit++) if ((bits[bit >> 3] >> (bit & 7)) & 1) this.mark(leading + bit);
  }

  /** Goes on over another link. Whatever was on its way is lost. */
  resume(beat: number): void {
    for (const { index } of this.flying.splice(0)) this.lost.push(index);
    this.pacer = new Pacer();
    this.measured = beat;
  }

  /** Sends the pieces that are due at `beat`. */
  send(send: Send, beat: number, isReliable: boolean): void {
    const { pacer, tickRate, hasArrived, heard } = this;
    const overdue = isReliable ? -1 : Math.min(heard, beat - pacer.patience * tickRate);
    const flying = this.flying.splice(0);
    for (const piece of flying) {
      if (hasArrived[piece.index]) pacer.count(false);
      else if (piece.beat > overdue) this.flying.push(piece);
      else {
        pacer.count(true);
        this.lost.push(piece.index);
      }
    }
    if (heard > this.measured) {
      pacer.measure({ time: beat / tickRate, roundTrip: (beat - heard) / tickRate, arrived: this.arrived });
      this.measured = heard;
    }
    this.lost = this.lost.filter((index) => !hasArrived[index]);
    for (let left = pacer.allow(beat / tickRate, this.flying.length); left > 0 && this.isBusy; left--) {
      const index = this.lost.shift() ?? this.next++;
      this.flying.push({ index, beat });
      send(this.write(index));
    }
  }

  private mark(index: number): void {
    this.arrived += 1 - this.hasArrived[index];
    this.hasArrived[index] = 1;
  }

  private write(index: number): Uint8Array {
    const { bytes } = this;
    const start = index * PAYLOAD_BYTES;
    const packet = startPacket(PacketKind.Piece).addVarint(this.request).addVarint(this.tick).addVarint(bytes.length);
    packet.addVarint(index).append(bytes, start, Math.min(start + PAYLOAD_BYTES, bytes.length));
    return packet.take();
  }
}

export class IncomingState {
  readonly request: number;
  tick = 0;
  bytes = new Uint8Array();

  private hasArrived = new Uint8Array();
  private arrived = 0;
  private leading = 0;
  /** One past the last piece that has come. */
  private end = 0;

  constructor(request: number) {
    this.request = request;
  }

  /** From 0 to 1. */
  get progress(): number {
    return this.arrived / Math.max(this.hasArrived.length, 1);
  }

  get isWhole(): boolean {
    return this.progress === 1;
  }

  read(reader: ByteReader): void {
    const request = reader.varint();
    const tick = reader.varint();
    const length = reader.varint();
    const index = reader.varint();
    const start = index * PAYLOAD_BYTES;
    // A parcel has a byte besides its contents.
    if (length > MAX_STATE_BYTES + 1 || start >= length || reader.left !== Math.min(PAYLOAD_BYTES, length - start))
      throw malformed('a piece does not fit the state that it is from');
    if (request !== this.request || tick < this.tick || this.isWhole) return;
    // After a reconnection the host may answer the same request anew.
    if (tick > this.tick || length !== this.bytes.length) {
      this.tick = tick;
      this.arrived = this.leading = this.end = 0;
      this.bytes = new Uint8Array(length);
      this.hasArrived = new Uint8Array(Math.ceil(length / PAYLOAD_BYTES));
    }
    if (this.hasArrived[index]) return;
    this.bytes.set(reader.view(reader.left), start);
    this.hasArrived[index] = 1;
    this.arrived++;
    this.end = Math.max(this.end, index + 1);
    while (this.hasArrived[this.leading]) this.leading++;
  }

  /** Even for the largest state it has under 1,000 bytes. */
  writeReceipt(packet: ByteWriter, beat: number): ByteWriter {
    const { hasArrived, leading, end } = this;
    packet.addVarint(this.request).addVarint(this.tick).addVarint(beat).addVarint(leading);
    for (let first = leading; first < end; first += 8)
      packet.addByte(hasArrived.subarray(first, first + 8).reduce((byte, has, bit) => byte | (has << bit), 0));
    return packet;
  }
}
