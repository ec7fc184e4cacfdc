// Two cores behind one world. The facade drives the subject, and the reference is sent the same bytes, as a verifier
// would send them. So the two may differ in all that is not saved, such as their memory and their other exports.

import type { LayoutTable } from '../../scripts/layout-table.js';
import { Scope } from '../../src/generated/layout.js';
import type { Core, Exports, Reference } from './cores.js';
import { type Entry, eventEntries, readInteger, snapshotEntries } from './records.js';

export interface Mismatch {
  tick: number;
  field: string;
  expected: string;
  actual: string;
}

export interface Watcher {
  onTick(characters: number): void;
  /** Unless it throws, the subject goes on. */
  onMismatch(mismatch: Mismatch): void;
}

type Values = Omit<Mismatch, 'tick'>;

/** A command's tag counts its size in these. */
const COMMAND_WORD_BYTES = 8;

function firstMismatch(expected: Iterator<Entry>, actual: Iterator<Entry>): Values | undefined {
  for (;;) {
    const [wanted, got]: (Entry | undefined)[] = [expected.next().value, actual.next().value];
    const field = (wanted ?? got)?.[0];
    if (field === undefined) return undefined;
    if (wanted?.[1] !== got?.[1])
      return { field, expected: `${wanted?.[1] ?? 'none'}`, actual: `${got?.[1] ?? 'none'}` };
  }
}

function save(core: Exports): DataView {
  const size = core.save(Scope.Whole);
  return new DataView(core.memory.buffer, core.snapshotAddress() >>> 0, size);
}

class Pair {
  private inbox = 0;
  private referenceInbox = 0;
  private tick = 0;

  constructor(
    private readonly subject: Exports,
    private readonly reference: Exports,
    private readonly layout: LayoutTable,
    private readonly watcher: Watcher,
  ) {}

  /** What the facade is given. */
  get exports(): Exports {
    const { subject, reference } = this;
    return {
      ...subject,
      start(tickRate, isYUp) {
        reference.start(tickRate, isYUp);
        return subject.start(tickRate, isYUp);
      },
      resizeInbox: (bytes) => {
        this.referenceInbox = reference.resizeInbox(bytes) >>> 0;
        this.inbox = subject.resizeInbox(bytes) >>> 0;
        return this.inbox;
      },
      apply: (bytes) => this.apply(bytes),
      step: (bytes) => this.step(bytes),
      freezeLevel() {
        reference.freezeLevel();
        subject.freezeLevel();
      },
      switchLevel: (leavingCount, bytes) => {
        const changes = new Uint8Array(subject.memory.buffer, this.inbox, bytes);
        new Uint8Array(reference.memory.buffer).set(changes, this.referenceInbox);
        reference.switchLevel(leavingCount, bytes);
        subject.switchLevel(leavingCount, bytes);
      },
    };
  }

  private apply(bytes: number): number {
    this.copyCommands(bytes);
    const [expected, actual] = [this.reference.apply(bytes), this.subject.apply(bytes)];
    this.check('the status of a command', expected, actual);
    return actual;
  }

  private step(bytes: number): number {
    const { reference, subject, layout } = this;
    this.copyCommands(bytes);
    const [expectedCount, count] = [reference.step(bytes), subject.step(bytes)];
    this.check('the status of a command', Math.max(0, -expectedCount), Math.max(0, -count));
    if (count < 0) return count;

    const [expected, actual] = [save(reference), save(subject)];
    const { SnapshotHeader: header, WorldState: world } = layout.records;
    this.tick = Number(readInteger(expected, header.size, world.fields.tick));
    const [expectedHash, hash] = [expected, actual].map((view) => readInteger(view, 0, header.fields.checksum));
    if (hash !== expectedHash) {
      this.report(firstMismatch(snapshotEntries(layout, expected), snapshotEntries(layout, actual)));
      this.check('the hash', expectedHash.toString(16), hash.toString(16));
    }
    this.report(firstMismatch(eventEntries(layout, reference, expectedCount), eventEntries(layout, subject, count)));
    this.watcher.onTick(Number(readInteger(expected, header.size, world.fields.characterCount)));
    return count;
  }

  /** A core restores only snapshots with its own rules number, which the hash does not cover. */
  private copyCommands(bytes: number): void {
    const { records, enums, constants } = this.layout;
    const copy = new Uint8Array(this.reference.memory.buffer, this.referenceInbox, bytes);
    copy.set(new Uint8Array(this.subject.memory.buffer, this.inbox, bytes));
    const view = new DataView(copy.buffer, copy.byteOffset, bytes);
    for (let at = 0, size = 1; at < bytes && size > 0; at += size) {
      const tag = view.getUint32(at + records.Command.fields.tag.offset, true);
      size = (tag >>> constants.KIND_BITS) * COMMAND_WORD_BYTES;
      if (tag % 2 ** constants.KIND_BITS !== enums.CommandKind.Restore) continue;
      const header = at + records.Command.size;
      view.setUint16(header + records.SnapshotHeader.fields.rules.offset, constants.RULES_VERSION, true);
    }
  }

  private check(field: string, expected: unknown, actual: unknown): void {
    if (expected !== actual) this.report({ field, expected: `${expected}`, actual: `${actual}` });
  }

  private report(values: Values | undefined): void {
    if (values) this.watcher.onMismatch({ tick: this.tick, ...values });
  }
}

export function paired(subject: Core, { core, layout }: Reference, watcher: Watcher): Core {
  return () => new Pair(subject(), core(), layout, watcher).exports;
}
