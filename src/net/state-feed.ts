import { SurefootError } from '../error.js';
import type { Supply } from '../storage/supplies.js';
import { malformed } from './packet.js';
import { ParcelKind, wrap } from './parcel.js';
import { MAX_STATE_BYTES, MAX_TRANSFER_SECONDS, QUIET_SECONDS } from './protocol.js';
import { encodeState, type State } from './state.js';
import type { Order, Stock } from './stock.js';
import { OutgoingState, type Receipt } from './transfer.js';
import type { Send } from './types.js';

/** Seconds between two states for one client, so that asking for them costs the host little. */
const INTERVAL_SECONDS = 1;
/** A client that keeps asking gets this many bytes a second in the long run, after a state of the largest size. */
const BYTES_PER_SECOND = 131_072;

export interface StateSource {
  readonly terms: { readonly tickRate: number };
  readonly timeout: number;
  readonly stock: Stock;
  /** The state after `tick` if it is still kept, or else the newest. */
  stateFor(tick: number): State;
}

/** Answers one client's requests for a state, within bounds. */
export class StateFeed {
  /** Why the client cannot be served. */
  refusal: SurefootError | undefined;

  private readonly host: StateSource;
  private readonly player: number;
  private readonly isReliable: boolean;
  private lastRequest = 0;
  /** The tick of the state that the client has asked for and not yet been given: 0 for the newest. */
  private wanted: number | undefined;
  /** The state that was last sent, until the client has ordered from its list or has loaded it. */
  private offer: { state: State; list: readonly Supply[] } | undefined;
  private order: Order | undefined;
  private outgoing: OutgoingState | undefined;
  /** What was going out when the connection changed. The same client carries on with it, and a new one asks anew. */
  private suspended: OutgoingState | undefined;
  private owedBytes = 0;
  private secondsSinceStart = Infinity;
  private secondsStalled = 0;
  /** Since the client asked, whatever it has asked for since without loading it. */
  private secondsServing = 0;

  constructor(host: StateSource, player: number, isReliable: boolean) {
    this.host = host;
    this.player = player;
    this.isReliable = isReliable;
  }

  get isServing(): boolean {
    return this.wanted !== undefined || this.outgoing !== undefined;
  }

  /** Whether it needs all of the link. */
  get isBusy(): boolean {
    return this.outgoing?.isBusy === true;
  }

  /** An `order` that is not for the state last sent gets the newest state instead. */
  ask(request: number, wanted: number, order?: Order): void {
    if (request <= this.lastRequest) return;
    this.drop();
    this.lastRequest = request;
    this.wanted = wanted;
    this.order = order;
  }

  acknowledge(receipt: Receipt, beat: number): void {
    const { request } = receipt;
    if (receipt.beat > beat) throw malformed('it answers a packet that has not been sent');
    if (request === this.suspended?.request) {
      this.outgoing = this.suspended;
      this.suspended = undefined;
      this.lastRequest = request;
      this.secondsStalled = 0;
      this.outgoing.resume(beat);
    }
    // After a reconnection, a receipt may be all that tells of a request.
    this.ask(request, 0);
    const { outgoing } = this;
    if (request !== outgoing?.request) return;
    const { arrived } = outgoing;
    outgoing.acknowledge(receipt);
    if (outgoing.arrived > arrived) this.secondsStalled = 0;
  }

  /** The client has loaded the answer to this request. Returns the tick of the state that this ends, or else 0. */
  finish(request: number): number {
    const state = this.outgoing ?? this.suspended;
    if (!state || request < state.request) return 0;
    this.clear();
    return state.tick;
  }

  suspend(): void {
    const state = this.outgoing ?? this.suspended;
    this.drop();
    this.suspended = state;
    this.lastRequest = 0;
  }

  /** Lets go of all that is held for the client. */
  clear(): void {
    this.drop();
    this.offer = undefined;
    this.secondsServing = 0;
  }

  private drop(): void {
    this.wanted = this.order = this.outgoing = this.suspended = undefined;
  }

  pass(seconds: number): void {
    const { timeout } = this.host;
    this.secondsSinceStart += seconds;
    this.owedBytes = Math.max(this.owedBytes - seconds * BYTES_PER_SECOND, 0);
    if (!this.outgoing) return;
    if (this.secondsStalled > timeout)
      this.refuse('timed_out', `No more of the match's state arrived for timeout_seconds, which is ${timeout}.`);
    if (this.secondsServing > MAX_TRANSFER_SECONDS)
      this.refuse('timed_out', `The link is too slow: the match's state did not arrive in ${MAX_TRANSFER_SECONDS} s.`);
    // A stall of the host's own says little about the client.
    this.secondsStalled += Math.min(seconds, QUIET_SECONDS);
    this.secondsServing += Math.min(seconds, QUIET_SECONDS);
  }

  /** Begins on what is wanted, if it is time. If that is a state, it says which. */
  start(beat: number): { tick: number; wanted: number } | undefined {
    const { wanted, host, offer, order } = this;
    if (wanted === undefined) return undefined;
    if (offer && order?.tick === offer.state.tick) {
      this.offer = undefined;
      this.begin(ParcelKind.Supplies, host.stock.give(offer.state.world, offer.list, order), order.tick, beat);
      return undefined;
    }
    if (this.secondsSinceStart < INTERVAL_SECONDS || this.owedBytes > MAX_STATE_BYTES) return undefined;
    const state = host.stateFor(wanted);
    const list = host.stock.list(state.world);
    state.isLent = true;
    this.offer = { state, list };
    this.secondsSinceStart = 0;
    this.begin(ParcelKind.State, encodeState(state, this.player, list), state.tick, beat);
    return { tick: state.tick, wanted };
  }

  send(send: Send, beat: number): void {
    this.outgoing?.send(send, beat, this.isReliable);
  }

  private begin(kind: number, contents: Uint8Array, tick: number, beat: number): void {
    this.drop();
    this.secondsStalled = 0;
    this.owedBytes += contents.length;
    if (contents.length <= MAX_STATE_BYTES) {
      this.outgoing = new OutgoingState(this.lastRequest, tick, wrap(kind, contents), this.host.terms.tickRate, beat);
      return;
    }
    const what =
      kind === ParcelKind.State ? "The match's state has" : 'The bodies and geometry that the client lacks have';
    this.refuse('limit_exceeded', `${what} ${contents.length} bytes; the most that can be sent is ${MAX_STATE_BYTES}.`);
  }

  private refuse(code: 'timed_out' | 'limit_exceeded', message: string): void {
    this.refusal ??= new SurefootError(code, message);
  }
}
