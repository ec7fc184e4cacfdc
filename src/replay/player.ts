import { SurefootError } from '../error.js';
import { Scope } from '../generated/layout.js';
import { checkInteger } from '../host/encoding/values.js';
import type { Link } from '../host/link.js';
import { pastRules } from '../host/past-rules.js';
import { applyingStored } from '../storage/container.js';
import { hashOf } from '../storage/snapshot-header.js';
import { emptyLinkFor, rebuild } from '../storage/stored-world.js';
import type { WorldEvent } from '../types.js';
import { openCore } from './cores.js';
import { mismatchOf } from './hashes.js';
import { checkKeyframeState, restoreOf } from './keyframe.js';
import { malformed } from './packing.js';
import { PastRunner } from './past-runner.js';
import type { Entry, ReplayFile } from './replay-file.js';
import { presentRunner, type Runner } from './runner.js';
import type { LoadCore, ReplayMismatch } from './types.js';

/** Plays a replay of any release in a world that can be read. */
export class Player {
  readonly link: Link;
  position = 0;
  private readonly file: ReplayFile;
  private readonly runner: Runner;
  private entries: Generator<Entry>;
  /** What the world's hash should be now. */
  private hash: bigint;
  /** The first section whose keyframe is not to be believed yet, since no steps have been seen to lead to it. */
  private unproven: number;

  private constructor(file: ReplayFile, link: Link, runner: Runner, isJudged: boolean) {
    this.file = file;
    this.link = link;
    this.runner = runner;
    link.registry.hasOneHistory = true;
    this.entries = file.entries();
    this.hash = hashOf(file.start.snapshot);
    this.unproven = isJudged ? 0 : file.sections.length;
  }

  /** A replay that is held to input must not get anywhere by a keyframe. Any other could as well hold a restore. */
  static async open(file: ReplayFile, loadCore: LoadCore | undefined, isJudged = false): Promise<Player> {
    const past = pastRules[file.rules];
    const core = past && (await openCore(file, loadCore));
    const link = await emptyLinkFor(file.start);
    const runner = past && core ? new PastRunner(link, core, past) : presentRunner(link);
    rebuild([file.start.geometry], file.start.restore, 'replay', (command) => runner.apply(command));
    runner.begin();
    return new Player(file, link, runner, isJudged);
  }

  /** How the world differs from the record, if it does. */
  get mismatch(): ReplayMismatch | undefined {
    return mismatchOf(this.runner.save(Scope.Hash), this.hash);
  }

  step(isWatched = true): WorldEvent[] | undefined {
    if (this.position === this.file.length) return undefined;
    const events = this.stepUnchecked(isWatched);
    this.check();
    this.proveKeyframe();
    return events;
  }

  stepUnchecked(isWatched = true): WorldEvent[] {
    this.link.flush();
    const next = this.entries.next();
    // An earlier call has come to a chunk that would not unpack.
    if (next.done) throw malformed();
    this.position++;
    this.give(next.value);
    return this.runner.step(isWatched);
  }

  /** Gives an entry's commands to the world, with no step. */
  apply(entry: Entry): void {
    this.give(entry);
    this.runner.show();
  }

  seek(position: number): void {
    const { sections, length } = this.file;
    checkInteger(position, 'position', 0, length);
    const index = sections.findLastIndex(({ end, keyframe }, at) => keyframe && end <= position && at < this.unproven);
    const isAhead = position >= this.position && this.position >= (sections[index]?.end ?? 0);
    try {
      if (this.mismatch || !isAhead) this.jumpPast(index);
    } catch (error) {
      if (!(error instanceof SurefootError) || error.code !== 'damaged_data') throw error;
      // The geometry of all keyframes so far may be more than a world can hold. The steps lead there too.
      this.runner.sweep();
      this.jumpPast(-1);
    }
    try {
      while (this.position < position) this.step(this.position === position - 1);
    } finally {
      this.runner.show();
    }
  }

  private give({ hash, commands }: Entry): void {
    this.hash = hash;
    applyingStored('replay', `of step ${this.position}`, () => this.runner.apply(commands));
  }

  /** Goes to the keyframe of a section, or to the start for -1. */
  private jumpPast(index: number): void {
    const { file, runner } = this;
    const { start, sections } = file;
    const keyframe = sections[index]?.keyframe;
    const restore = keyframe ? restoreOf(keyframe, start.snapshot) : start.restore;
    // Steps that were played may have pruned any of it.
    const geometry = sections.slice(0, index + 1).flatMap((section) => section.keyframe?.geometry ?? []);
    rebuild([start.geometry, ...geometry], restore, 'replay', (command) => runner.apply(command));
    this.position = sections[index]?.end ?? 0;
    this.entries = file.entries(sections.slice(index + 1));
    this.hash = hashOf(runner.save(Scope.Hash));
  }

  private proveKeyframe(): void {
    const { sections, start } = this.file;
    const section = sections[this.unproven];
    if (section?.end !== this.position) return;
    if (section.keyframe)
      checkKeyframeState(section.keyframe, start.snapshot, (scope) => this.runner.save(scope), this.position);
    this.unproven++;
  }

  private check(): void {
    const { mismatch } = this;
    if (!mismatch) return;
    const hashes = `At tick ${mismatch.tick} the world has hash ${mismatch.actual}, not the recorded ${mismatch.expected}`;
    throw new SurefootError('replay_mismatch', `${hashes}: the replay is not true, or its world has been changed.`);
  }
}
