import type { ByteReader } from '../bytes/reader.js';
import { malformed, startPacket } from './packet.js';
import { MAX_STATE_BYTES, PAYLOAD_BYTES, PacketKind } from './protocol.js';
import type { Send } from './types.js';

// A state goes to a client in pieces. Over a lossy transport the host goes round again from the first that is missing.

/** About a megabyte a second at 60 Hz. */
const PIECES_PER_TICK = 16;
/** Ticks between two rounds, in which the answer to the first may come. */
const PAUSE_TICKS = 6;

export class OutgoingState {
  /** The client's number for the request that this answers. */
  readonly request: number;
  readonly tick: number;
  private readonly bytes: Uint8Array;
  private readonly count: number;
  private acknowledged = 0;
  private next = 0;
  private pause = 0;

  constructor(request: number, tick: number, bytes: Uint8Array) {
    this.request = request;
    this.tick = tick;
    this.bytes = bytes;
    this.count = Math.ceil(bytes.length / PAYLOAD_BYTES);
  }

  acknowledge(pieces: number): void {
    this.acknowledged = Math.max(this.acknowledged, pieces);
  }

  /** Sends the pieces that are due after `ticks` more have passed. */
  send(send: Send, ticks: number, isReliable: boolean): void {
    if (this.next >= this.count) {
      this.pause += ticks;
      if (isReliable || this.pause < PAUSE_TICKS) return;
      this.next = this.acknowledged;
      this.pause = 0;
    }
    const { bytes } = this;
    for (const end = Math.min(this.next + PIECES_PER_TICK * ticks, this.count); this.next < end; this.next++) {
      const start = this.next * PAYLOAD_BYTES;
      const packet = startPacket(PacketKind.Piece).addVarint(this.request).addVarint(this.tick).addVarint(bytes.length);
      packet.addVarint(this.next).append(bytes, start, Math.min(start + PAYLOAD_BYTES, bytes.length));
      send(packet.take());
    }
  }
}

export class IncomingState {
  readonly request: number;
  tick = 0;
  /** How many have come, with none missing before them. */
  pieces = 0;
  bytes = new Uint8Array();
  private arrived: boolean[] = [];

  constructor(request: number) {
    this.request = request;
  }

  get isWhole(): boolean {
    return this.pieces > 0 && this.pieces === this.arrived.length;
  }

  read(reader: ByteReader): void {
    const request = reader.varint();
    const tick = reader.varint();
    const length = reader.varint();
    const index = reader.varint();
    const start = index * PAYLOAD_BYTES;
    if (length > MAX_STATE_BYTES || start >= length || reader.left !== Math.min(PAYLOAD_BYTES, length - start))
      throw malformed('a piece does not fit the state that it is from');
    if (request !== this.request || tick < this.tick || this.isWhole) return;
    // After a reconnection the host answers the same request anew.
    if (tick > this.tick || length !== this.bytes.length) {
      this.tick = tick;
      this.pieces = 0;
      this.bytes = new Uint8Array(length);
      this.arrived = new Array(Math.ceil(length / PAYLOAD_BYTES)).fill(false);
    }
    this.bytes.set(reader.copy(reader.left), start);
    this.arrived[index] = true;
    while (this.arrived[this.pieces]) this.pieces++;
  }
}
