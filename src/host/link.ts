import { readWord, viewOf } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import {
  CommandKind,
  CommandLayout,
  RestoreKind,
  Scope,
  SnapshotHeaderLayout,
  Status,
  WorldStateLayout,
} from '../generated/layout.js';
import { readLong, toHex } from './fixed.js';
import type { CoreExports } from './instance.js';
import { Levels } from './levels.js';
import { Library } from './library.js';
import type { CoreMemory } from './records/memory.js';
import { massRefusal, type Newcomer, refusal } from './refusal.js';
import { Registry } from './registry.js';
import { STRUCTURAL_KINDS, Tracker } from './tracker.js';
import { commandKind, tagOf } from './writer.js';

/** Enough for a small match. The inbox doubles when one tick's input outgrows it, up to the larger size. */
const FIRST_INBOX_BYTES = 16_384;
const MAX_QUEUE_BYTES = 16_777_216;

/** Told of all that changes a world, in order. */
export interface Listener {
  /** The bytes are only valid during the call. */
  onCommands(bytes: Uint8Array): void;
  onStep(): void;
  /** The game has taken a snapshot, so it may come back to this moment. */
  onSave(snapshot: Uint8Array): void;
  onDispose(): void;
}

/** Another engine, some of whose bodies stand in this world. */
interface Adapter {
  /** The id of the body that stands for a value, or `undefined` if the value is not one of that engine's bodies. */
  bodyIdOf(value: unknown): number | undefined;
  onRestore(): void;
}

/**
 * The way into one world's core. Commands that cannot fail wait in the core's inbox until the next step or
 * reading, so a tick's input costs no calls into WebAssembly.
 */
export class Link implements CoreMemory {
  readonly tickRate: number;
  readonly isYUp: boolean;
  /** Views of the core's memory. Any call that may allocate replaces them. */
  words: Int32Array = new Int32Array();
  bytes: Uint8Array = new Uint8Array();
  /** Changes whenever an address that a handle has kept may be wrong. */
  epoch = 0;
  /** The word index of the core's answer to a reading. */
  readonly answer: number;
  listeners: readonly Listener[] = [];
  adapter: Adapter | undefined;
  readonly registry: Registry = new Registry(this);
  readonly library: Library = new Library(this);
  readonly levels: Levels;
  tracker: Tracker = new Tracker(this);
  /** The highest tick that a restore has left. */
  highestTick = 0;
  /** Steps taken by this core. Unlike the tick, a restore leaves it. */
  steps = 0;

  private exports: CoreExports | undefined;
  private readonly state: number;
  private inbox = 0;
  private capacity = 0;
  private queued = 0;
  /** The last view that `save` gave. Making one costs more than copying a small world. */
  private snapshot: Uint8Array = new Uint8Array();
  private snapshotStart = 0;

  constructor(exports: CoreExports, tickRate: number, isYUp: boolean) {
    this.exports = exports;
    this.tickRate = tickRate;
    this.isYUp = isYUp;
    this.state = exports.start(tickRate, Number(isYUp));
    this.answer = exports.answerAddress() >>> 2;
    this.levels = new Levels(this);
    this.resizeInbox(FIRST_INBOX_BYTES);
  }

  get core(): CoreExports {
    if (!this.exports)
      throw new SurefootError(
        'world_disposed',
        'The world has been disposed, so neither it nor its bodies and characters can be used.',
      );
    return this.exports;
  }

  get isDisposed(): boolean {
    return !this.exports;
  }

  get tick(): number {
    this.flush();
    return readLong(this.words, (this.state + WorldStateLayout.tick) >>> 2);
  }

  field(address: number, offset: number): number {
    return this.words[(address + offset) >>> 2] >>> 0;
  }

  stateField(offset: number): number {
    return this.field(this.state, offset);
  }

  /** Queues a command, and returns the index of its first word. The caller writes every other word. */
  queue(kind: number, bytes: number, id: number): number {
    if (this.queued + bytes > this.capacity) this.makeRoom();
    const at = (this.inbox + this.queued) >>> 2;
    this.queued += bytes;
    this.words[at] = tagOf(kind, bytes);
    this.words[at + 1] = id;
    return at;
  }

  /** Applies what is queued, so that the core can be read. */
  flush(): CoreExports {
    const core = this.core;
    if (this.queued > 0) this.applyInbox(this.takeQueue(), true);
    return core;
  }

  /** Applies commands now. Throws, with nothing changed by it, at the first that is refused. */
  submit(commands: Uint8Array, newcomer?: Newcomer): void {
    const kind = commandKind(commands);
    if (kind === CommandKind.Restore) this.restore(commands.subarray(CommandLayout.BYTES));
    else if (STRUCTURAL_KINDS.has(kind)) this.tracker.follow(commands, () => this.post(commands, true, newcomer));
    else this.post(commands, true);
  }

  /** For the library's own commands, which change no state or come before any listener, and so are not told to one. */
  submitUnheard(command: Uint8Array): void {
    this.post(command, false);
  }

  /** The snapshot's size must fit a command, and its geometry and its level must be in the core. It stands for `given`. */
  restore(snapshot: Uint8Array, given: Uint8Array = snapshot): void {
    this.applyRestore(snapshot, RestoreKind.Jump);
    const { checksum } = SnapshotHeaderLayout;
    this.tracker.onRestore(given, readWord(snapshot, checksum), readWord(snapshot, checksum + 4));
    this.adapter?.onRestore();
  }

  /** As `restore`, for a world that shows another core's states. The caller tells the registry what comes and goes. */
  mirror(snapshot: Uint8Array, kind: number): void {
    this.applyRestore(snapshot, kind);
    this.tracker.onMirror();
  }

  /** The core's digest of whole 8-byte words. */
  digest(bytes: Uint8Array): bigint {
    this.lend(bytes, (core) => core.digestInbox(bytes.length));
    return viewOf(this.bytes).getBigUint64(4 * this.answer, true);
  }

  sumOfDigests(parts: readonly Uint8Array[]): bigint {
    return BigInt.asUintN(
      64,
      parts.reduce((sum, part) => sum + this.digest(part), 0n),
    );
  }

  /** For a call that changes no state, and finds these bytes at the start of the inbox. */
  lend<Result>(bytes: Uint8Array, use: (core: CoreExports, bytes: number) => Result): Result {
    this.openInbox(bytes.length);
    this.bytes.set(bytes, this.inbox);
    const result = use(this.core, bytes.length);
    this.refreshViews();
    return result;
  }

  /** Notes what the world holds on a copy of what `save` has just given. */
  note(copy: Uint8Array): void {
    const hash = (this.snapshotStart + SnapshotHeaderLayout.checksum) >>> 2;
    this.tracker.onSave(copy, this.words[hash], this.words[hash + 1]);
  }

  /** Returns the number of events. */
  step(): number {
    const length = this.takeQueue();
    const count = this.core.step(length);
    this.refreshViews();
    if (count < 0) throw refusal(-count);
    this.levels.onStep();
    this.steps++;
    if (this.listeners.length > 0) {
      this.tell(length);
      for (const listener of this.listeners) listener.onStep();
    }
    return count;
  }

  /** A view of the core's own copy, valid until the next call. */
  save(): Uint8Array {
    this.flush();
    this.levels.update();
    return this.saveScope(this.levels.scope);
  }

  /** As `save`, with what a `Scope` says of the static bodies. */
  saveScope(scope: number): Uint8Array {
    const length = this.writeSnapshot(scope);
    const start = this.core.snapshotAddress() >>> 0;
    if (start !== this.snapshotStart || length !== this.snapshot.length) {
      this.snapshotStart = start;
      this.snapshot = this.bytes.subarray(start, start + length);
    }
    return this.snapshot;
  }

  /** Sixteen hex digits. */
  hash(): string {
    this.writeSnapshot(Scope.Hash);
    const at = (this.core.snapshotAddress() + SnapshotHeaderLayout.checksum) >>> 2;
    return toHex(this.words[at], this.words[at + 1]);
  }

  dispose(): void {
    if (!this.exports) return;
    for (const listener of this.listeners) listener.onDispose();
    this.exports = undefined;
    this.words = new Int32Array();
    this.bytes = new Uint8Array();
    this.snapshot = this.bytes;
    this.tracker = new Tracker(this);
    this.library.dispose();
    this.levels.dispose();
    this.epoch++;
  }

  private writeSnapshot(scope: number): number {
    const length = this.flush().save(scope);
    this.refreshViews();
    return length;
  }

  private takeQueue(): number {
    const length = this.queued;
    this.queued = 0;
    return length;
  }

  private tell(length: number): void {
    for (const listener of this.listeners) listener.onCommands(this.bytes.subarray(this.inbox, this.inbox + length));
  }

  private applyInbox(length: number, isHeard: boolean, newcomer?: Newcomer): void {
    const status = this.core.apply(length);
    this.refreshViews();
    if (status === Status.PropMassOutOfRange) {
      this.core.readRefusedMass();
      throw massRefusal(readLong(this.words, this.answer));
    }
    if (status !== Status.Ok) throw refusal(status, newcomer);
    if (isHeard && this.listeners.length > 0) this.tell(length);
  }

  private applyAndShrink(length: number, isHeard: boolean, newcomer?: Newcomer): void {
    this.epoch++;
    try {
      this.applyInbox(length, isHeard, newcomer);
    } finally {
      if (this.capacity > MAX_QUEUE_BYTES) this.resizeInbox(FIRST_INBOX_BYTES);
    }
  }

  private applyRestore(snapshot: Uint8Array, kind: number): void {
    const length = CommandLayout.BYTES + snapshot.length;
    this.openInbox(length);
    this.words[this.inbox >>> 2] = tagOf(CommandKind.Restore, length);
    this.words[(this.inbox >>> 2) + 1] = kind;
    this.bytes.set(snapshot, this.inbox + CommandLayout.BYTES);
    const formerTick = readLong(this.words, (this.state + WorldStateLayout.tick) >>> 2);
    // A listener may use the inbox, so each is told from a copy.
    const command = this.listeners.length > 0 && this.bytes.slice(this.inbox, this.inbox + length);
    this.applyAndShrink(length, false);
    if (formerTick > this.highestTick) this.highestTick = formerTick;
    if (command) for (const listener of this.listeners) listener.onCommands(command);
  }

  private post(commands: Uint8Array, isHeard: boolean, newcomer?: Newcomer): void {
    this.openInbox(commands.length);
    this.bytes.set(commands, this.inbox);
    this.applyAndShrink(commands.length, isHeard, newcomer);
  }

  private openInbox(bytes: number): void {
    this.flush();
    if (bytes > this.capacity) this.resizeInbox(bytes);
  }

  private makeRoom(): void {
    this.flush();
    if (this.capacity < MAX_QUEUE_BYTES) this.resizeInbox(Math.min(2 * this.capacity, MAX_QUEUE_BYTES));
  }

  private resizeInbox(bytes: number): void {
    this.inbox = this.core.resizeInbox(bytes) >>> 0;
    this.capacity = bytes;
    this.refreshViews();
  }

  /** Growing a memory empties every view of it. */
  private refreshViews(): void {
    if (this.words.length > 0) return;
    this.words = new Int32Array(this.core.memory.buffer);
    this.bytes = new Uint8Array(this.core.memory.buffer);
  }
}
