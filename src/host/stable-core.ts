import { Scope, SnapshotHeaderLayout, WorldStateLayout } from '../generated/layout.js';
import { readLong } from './fixed.js';
import type { CoreExports } from './instance.js';
import { refusal } from './refusal.js';

/** The exports that every core has, whatever its rules. Running a replay uses no others. */
export type StableExports = Pick<
  CoreExports,
  'memory' | 'start' | 'resizeInbox' | 'apply' | 'step' | 'save' | 'snapshotAddress' | 'eventsAddress' | 'geometryAt'
> &
  // Rules 1 has no levels, and its `save` heeds no scope.
  Partial<Pick<CoreExports, 'freezeLevel'>>;

/** Bytes: enough for a small match. */
const LEAST_INBOX_BYTES = 16_384;

/** A world of any rules version, driven by stored bytes alone. */
export class StableCore {
  readonly core: StableExports;
  /** The address of its `WorldState`. */
  readonly state: number;
  private wordView = new Int32Array();
  private byteView = new Uint8Array();
  private inbox = 0;
  private capacity = 0;

  constructor(core: StableExports, tickRate: number, isYUp: boolean) {
    this.core = core;
    this.state = core.start(tickRate, Number(isYUp)) >>> 0;
  }

  /** Growing a memory empties every view of it. */
  get words(): Int32Array {
    if (this.wordView.length === 0) this.wordView = new Int32Array(this.core.memory.buffer);
    return this.wordView;
  }

  private get bytes(): Uint8Array {
    if (this.byteView.length === 0) this.byteView = new Uint8Array(this.core.memory.buffer);
    return this.byteView;
  }

  get tick(): number {
    return readLong(this.words, (this.state + WorldStateLayout.tick) >>> 2);
  }

  get rules(): number {
    const snapshot = this.save(Scope.Hash);
    return snapshot[SnapshotHeaderLayout.rules] | (snapshot[SnapshotHeaderLayout.rules + 1] << 8);
  }

  /** An unsigned 32-bit field. */
  field(address: number, offset: number): number {
    return this.words[(address + offset) >>> 2] >>> 0;
  }

  apply(commands: Uint8Array): void {
    const status = this.core.apply(this.post(commands));
    if (status !== 0) throw refusal(status);
  }

  /** Call once a replay's first state is there. Its static bodies are the level that the later snapshots name. */
  begin(): void {
    this.core.freezeLevel?.();
  }

  /** Returns the number of events. */
  step(commands: Uint8Array): number {
    const count = this.core.step(this.post(commands));
    if (count < 0) throw refusal(-count);
    return count;
  }

  /** A view of the core's own copy, valid until the next call. */
  save(scope: number): Uint8Array {
    const length = this.core.save(scope);
    const start = this.core.snapshotAddress() >>> 0;
    return this.bytes.subarray(start, start + length);
  }

  private post(commands: Uint8Array): number {
    if (commands.length >= this.capacity) {
      this.capacity = commands.length + LEAST_INBOX_BYTES;
      this.inbox = this.core.resizeInbox(this.capacity) >>> 0;
    }
    this.bytes.set(commands, this.inbox);
    return commands.length;
  }
}
