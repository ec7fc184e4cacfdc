import type { ByteReader } from '../bytes/reader.js';
import { type Terms, writeGreeting } from './greeting.js';
import { malformed, startPacket } from './packet.js';
import { ParcelKind, unwrap } from './parcel.js';
import { PacketKind } from './protocol.js';
import { decodeState, type ReceivedState } from './state.js';
import { type Order, type Stock, writeOrder } from './stock.js';
import { IncomingState } from './transfer.js';

/** Fetches states for a client, each with the level and the geometry that its world lacks. */
export class Download {
  /** The number of the last request whose state has been taken. */
  loaded = 0;

  private readonly terms: Terms;
  private readonly stock: Stock;
  private incoming: IncomingState | undefined = new IncomingState(1);
  private wanted = 0;
  /** A state that has come, and waits for what it names. */
  private waiting: { state: ReceivedState; order: Order } | undefined;

  constructor(terms: Terms, stock: Stock) {
    this.terms = terms;
    this.stock = stock;
  }

  get isActive(): boolean {
    return this.incoming !== undefined;
  }

  /** Of the state that is coming. It is 0 until that is known. */
  get tick(): number | undefined {
    return this.incoming?.tick;
  }

  /** From 0 to 1. */
  get progress(): number {
    return this.incoming?.progress ?? 1;
  }

  /** Asks for the state after a tick, or with 0 for the newest, in place of any that is coming. */
  request(tick: number): void {
    this.incoming = new IncomingState((this.incoming?.request ?? this.loaded) + 1);
    this.wanted = tick;
    this.waiting = undefined;
  }

  read(piece: ByteReader): void {
    this.incoming?.read(piece);
  }

  /** A state that the world is ready to restore, if one has come. */
  take(): ReceivedState | undefined {
    const { incoming, stock } = this;
    if (!incoming?.isWhole) return undefined;
    const { kind, contents } = unwrap(incoming.bytes);
    let state = this.waiting?.state;
    if (kind === ParcelKind.State) {
      state = decodeState(contents, incoming.tick, this.terms.recordBytes);
      const order = stock.order(state.supplies, state.tick);
      if (order) {
        this.request(0);
        this.waiting = { state, order };
        return undefined;
      }
    } else if (kind === ParcelKind.Supplies && state?.tick === incoming.tick) stock.take(contents);
    else throw malformed('it brings what was not asked for');
    this.incoming = this.waiting = undefined;
    this.loaded = incoming.request;
    return state;
  }

  /** What the host must hear now, if anything. `beat` is the newest of its own. */
  packet(beat: number): Uint8Array | undefined {
    const { incoming, waiting } = this;
    if (!incoming) return undefined;
    if (incoming.tick > 0) return incoming.writeReceipt(startPacket(PacketKind.Receipt), beat).take();
    const { request } = incoming;
    if (waiting)
      return writeOrder(startPacket(PacketKind.Order).addVarint(request).addVarint(beat), waiting.order).take();
    const greeting = this.stock.writeLevel(writeGreeting(startPacket(PacketKind.Request), this.terms));
    return greeting.addVarint(request).addVarint(this.wanted).addVarint(beat).take();
  }
}
