import { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { CommandKind, CommandLayout, MAX_TICK, Scope } from '../generated/layout.js';
import { checkOptions, orDefault } from '../host/encoding/options.js';
import { checkBoolean, checkInteger } from '../host/encoding/values.js';
import { type Level, NO_LEVEL } from '../host/levels.js';
import { pruneCommand } from '../host/library.js';
import type { Link, Listener } from '../host/link.js';
import { usedKeys } from '../host/records/geometry.js';
import { addCommand, commandKind } from '../storage/commands.js';
import { hashOf } from '../storage/snapshot-header.js';
import { addGeometry, startFile } from '../storage/stored-world.js';
import { writeKeyframe } from './keyframe.js';
import { ReplayWriter } from './replay-writer.js';
import type { Recorder } from './types.js';

/** Two seconds at the default rate: further than any playable game rolls back. */
const DEFAULT_ROLLBACK_TICKS = 120;
/** A seek in a small match then takes some hundredths of a second. */
const DEFAULT_KEYFRAME_TICKS = 1800;

/** A state that the world has had within a step's commands, and how many bytes of them led to it. */
interface Mark {
  hash: bigint;
  length: number;
  /** How many of the world's sweeps the replay had followed by then. */
  sweeps: number;
}

/** A step that a rollback may still undo. */
interface Step {
  commands: Uint8Array;
  marks: Mark[];
  tick: number;
  hash: bigint;
  keyframe?: { contents: Uint8Array; keys: number[] };
}

interface Settings {
  /** Infinity when the game confirms by hand. */
  rollbackTicks: number;
  keyframeTicks: number;
}

class Recording implements Listener {
  private readonly link: Link;
  private readonly settings: Settings;
  private readonly output: ReplayWriter;
  private readonly firstSnapshot: Uint8Array;
  /** The static bodies of the first snapshot, if they are many: the one level that the later snapshots may name. */
  private readonly level: Level;
  /** The keys of the geometry that one who plays from the start is sure to have, and one who seeks. */
  private readonly startKeys: Set<number>;
  private readonly keyframeKeys: Set<number>;
  /** Oldest first. */
  private readonly steps: Step[] = [];
  /** Of the step to come. Its first mark is the state after the last step. */
  private readonly commands = new ByteWriter();
  private marks: Mark[];
  private sweeps: number;
  private rest: Uint8Array | undefined;

  constructor(link: Link, settings: Settings) {
    const [file, keys] = startFile(link, 'replay');
    this.link = link;
    this.settings = settings;
    this.firstSnapshot = link.saveScope(Scope.Whole).slice();
    this.level = link.levels.scope === Scope.Whole ? NO_LEVEL : link.levels.standing();
    this.startKeys = new Set(keys);
    this.keyframeKeys = new Set(keys);
    this.output = new ReplayWriter(file, hashOf(this.firstSnapshot));
    this.sweeps = link.library.sweeps;
    this.marks = [{ hash: this.output.hash, length: 0, sweeps: this.sweeps }];
  }

  private get isManual(): boolean {
    return this.settings.rollbackTicks === Infinity;
  }

  onCommands(bytes: Uint8Array): void {
    // Commands that deal with geometry are never queued, so each comes alone.
    const kind = commandKind(bytes);
    if (kind === CommandKind.PruneGeometry) this.onPrune(this.link.library.sweeps + 1);
    if (kind === CommandKind.AddBody || kind === CommandKind.ConfigureBody) this.followSweeps();
    if (kind !== CommandKind.Restore) this.commands.append(bytes);
    else this.onRestore(bytes);
  }

  onSave(snapshot: Uint8Array): void {
    this.mark(hashOf(snapshot));
  }

  onStep(): void {
    const { link, steps, settings } = this;
    const hash = hashOf(link.saveScope(Scope.Hash));
    const step: Step = { commands: this.commands.bytes.slice(), marks: this.marks, tick: link.tick, hash };
    steps.push(step);
    if ((this.output.count + steps.length) % settings.keyframeTicks === 0) {
      const geometry = new ByteWriter();
      const keys = this.addUsedGeometry(geometry, this.keyframeKeys);
      for (const key of keys) this.keyframeKeys.add(key);
      step.keyframe = { contents: writeKeyframe(geometry.bytes, this.save(), this.firstSnapshot), keys };
    }
    this.commands.length = 0;
    this.marks = [{ hash, length: 0, sweeps: this.sweeps }];
    if (steps.length > settings.rollbackTicks) this.settle(1);
  }

  onDispose(): void {
    this.finish();
  }

  confirm(tick: number): void {
    const later = this.steps.findIndex((step) => step.tick > tick);
    this.settle(later < 0 ? this.steps.length : later);
  }

  take(): Uint8Array {
    return this.output.take();
  }

  finish(): Uint8Array {
    if (!this.rest) {
      // Asking for it applies the input that is waiting, which is then part of the recording.
      const hash = hashOf(this.link.saveScope(Scope.Hash));
      this.link.listeners = this.link.listeners.filter((listener) => listener !== this);
      if (this.isManual) this.steps.length = 0;
      this.settle(this.steps.length);
      this.rest = this.isManual ? this.output.finish() : this.output.finish(hash, this.commands.bytes);
    }
    return this.rest;
  }

  /** The present state, as what differs from the start if that is less than all. */
  private save(): Uint8Array {
    const { link, level } = this;
    const isWorthNaming = link.levels.scope === Scope.Changes && link.levels.sharesMostWith(level);
    return isWorthNaming ? link.levels.saveAgainst(level) : link.saveScope(Scope.Whole);
  }

  private mark(hash: bigint): void {
    const { length } = this.commands;
    if (this.marks[this.marks.length - 1].length < length) this.marks.push({ hash, length, sweeps: this.sweeps });
  }

  private addUsedGeometry(writer: ByteWriter, known: ReadonlySet<number>): number[] {
    const used = usedKeys(this.link);
    return addGeometry(writer, this.link, (key) => used.has(key) && !known.has(key));
  }

  /**
   * Whoever plays the replay must need no more room than the world did. A sweep is written only ahead of a command that
   * may bring geometry, so that a rollback cannot lose it, and a replay of input alone stays one.
   */
  private followSweeps(): boolean {
    const { sweeps } = this.link.library;
    if (this.sweeps === sweeps) return false;
    this.onPrune(sweeps);
    this.commands.append(pruneCommand());
    return true;
  }

  private onPrune(sweeps: number): void {
    this.sweeps = sweeps;
    const used = usedKeys(this.link);
    for (const key of this.startKeys) if (!used.has(key)) this.startKeys.delete(key);
  }

  private onRestore(command: Uint8Array): void {
    const hash = hashOf(command.subarray(CommandLayout.BYTES));
    const { steps } = this;
    for (let index = steps.length; index >= 0; index--) {
      const mark = (steps[index]?.marks ?? this.marks).findLastIndex((other) => other.hash === hash);
      if (mark < 0) continue;
      this.rewind(index, mark);
      return;
    }
    // A jump. The steps that nobody has confirmed did not lead here.
    if (this.isManual) this.rewind(0, 0);
    // That prune comes ahead of the restore, so what bodies have now says nothing of what it leaves.
    if (this.followSweeps()) this.startKeys.clear();
    // The snapshot may name geometry that came in steps which have been dropped.
    this.addUsedGeometry(this.commands, this.startKeys);
    addCommand(this.commands, CommandKind.Restore, this.save());
    this.mark(hash);
  }

  /** Drops all that came after a mark of one of `steps`, or of the step to come. */
  private rewind(index: number, mark: number): void {
    const dropped = this.steps.splice(index);
    for (const { keyframe } of dropped) for (const key of keyframe?.keys ?? []) this.keyframeKeys.delete(key);
    if (dropped.length > 0) {
      this.marks = dropped[0].marks;
      this.commands.length = 0;
      this.commands.append(dropped[0].commands);
    }
    this.marks.length = mark + 1;
    this.commands.length = this.marks[mark].length;
    this.sweeps = this.marks[mark].sweeps;
  }

  /** Makes the oldest steps final. */
  private settle(count: number): void {
    for (const { hash, commands, keyframe } of this.steps.splice(0, count)) {
      this.output.addStep(hash, commands);
      if (keyframe) this.output.addKeyframe(keyframe.contents);
    }
  }
}

function checkSettings(options: unknown): Settings {
  const given = checkOptions(options, 'record', ['rollback_ticks', 'manual_confirm', 'keyframe_ticks']);
  const isManual = checkBoolean(orDefault(given.manual_confirm, false), 'manual_confirm');
  if (isManual && given.rollback_ticks !== undefined) {
    const cause = 'With manual_confirm, only confirm() makes a step final';
    throw new SurefootError('conflicting_options', `${cause}; leave rollback_ticks out.`);
  }
  const rollback = checkInteger(orDefault(given.rollback_ticks, DEFAULT_ROLLBACK_TICKS), 'rollback_ticks', 0, MAX_TICK);
  const keyframes = orDefault(given.keyframe_ticks, DEFAULT_KEYFRAME_TICKS);
  return {
    rollbackTicks: isManual ? Infinity : rollback,
    keyframeTicks: keyframes === Infinity ? Infinity : checkInteger(keyframes, 'keyframe_ticks', 1, MAX_TICK),
  };
}

export function startRecording(link: Link, options: unknown): Recorder {
  const recording = new Recording(link, checkSettings(options));
  link.listeners = [...link.listeners, recording];
  return {
    confirm: (tick) => recording.confirm(checkInteger(tick, 'tick', 0, MAX_TICK)),
    take: () => recording.take(),
    finish: () => recording.finish(),
  };
}
