import { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import { CommandKind } from '../generated/layout.js';
import { checkInteger } from '../host/encoding/values.js';
import { readEvents } from '../host/events.js';
import type { Link } from '../host/link.js';
import { STRUCTURAL_KINDS } from '../host/tracker.js';
import { commandKind, commandsIn } from '../storage/commands.js';
import { applyingStored } from '../storage/container.js';
import { openWorld, rebuild } from '../storage/stored-world.js';
import type { WorldEvent } from '../types.js';
import { hashOf, mismatchOf } from './hashes.js';
import { checkKeyframeState, restoreOf } from './keyframe.js';
import { malformed } from './packing.js';
import type { Entry, ReplayFile } from './replay-file.js';
import type { ReplayMismatch } from './types.js';

/** Plays a replay of today's rules in a world that can be read. */
export class Player {
  readonly world: World;
  position = 0;
  private readonly file: ReplayFile;
  private readonly link: Link;
  private entries: Generator<Entry>;
  /** What the world's hash should be now. */
  private hash: bigint;
  /** The first section whose keyframe is not to be believed yet, since no steps have been seen to lead to it. */
  private unproven: number;

  private constructor(file: ReplayFile, link: Link, isJudged: boolean) {
    this.file = file;
    this.link = link;
    link.registry.hasOneHistory = true;
    this.world = new World(link);
    this.entries = file.entries();
    this.hash = hashOf(file.start.snapshot);
    this.unproven = isJudged ? 0 : file.sections.length;
  }

  /** A replay that is held to input must not get anywhere by a keyframe. Any other could as well hold a restore. */
  static async open(file: ReplayFile, isJudged = false): Promise<Player> {
    return new Player(file, await openWorld(file.start, 'replay'), isJudged);
  }

  /** How the world differs from the record, if it does. */
  get mismatch(): ReplayMismatch | undefined {
    return mismatchOf(this.link.save(), this.hash);
  }

  step(): WorldEvent[] | undefined {
    if (this.position === this.file.length) return undefined;
    const events = this.stepUnchecked();
    this.check();
    this.proveKeyframe();
    return events;
  }

  stepUnchecked(): WorldEvent[] {
    const { link } = this;
    link.flush();
    const next = this.entries.next();
    // An earlier call has come to a chunk that would not unpack.
    if (next.done) throw malformed();
    this.position++;
    this.apply(next.value);
    return readEvents(link, link.step());
  }

  /** Gives an entry's commands to the world, with no step. */
  apply({ hash, commands }: Entry): void {
    this.hash = hash;
    const { link } = this;
    applyingStored('replay', `of step ${this.position}`, () => {
      let [start, end] = [0, 0];
      for (const command of commandsIn(commands, 'replay')) {
        const kind = commandKind(command);
        if (STRUCTURAL_KINDS.has(kind)) {
          if (start < end) link.submit(commands.subarray(start, end));
          // A sweep keeps the sources for whoever has saved this world.
          if (kind === CommandKind.PruneGeometry) link.library.sweep();
          else link.submit(command);
          start = end + command.length;
        }
        end += command.length;
      }
      if (start < end) link.submit(commands.subarray(start));
    });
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
      this.link.library.sweep();
      this.jumpPast(-1);
    }
    while (this.position < position) this.step();
  }

  /** Goes to the keyframe of a section, or to the start for -1. */
  private jumpPast(index: number): void {
    const { file, link } = this;
    const { start, sections } = file;
    const keyframe = sections[index]?.keyframe;
    const restore = keyframe ? restoreOf(keyframe, start.snapshot) : start.restore;
    // Steps that were played may have pruned any of it.
    const geometry = sections.slice(0, index + 1).flatMap((section) => section.keyframe?.geometry ?? []);
    rebuild([start.geometry, ...geometry], restore, 'replay', (command) => link.submit(command));
    this.position = sections[index]?.end ?? 0;
    this.entries = file.entries(sections.slice(index + 1));
    this.hash = hashOf(link.save());
  }

  private proveKeyframe(): void {
    const { sections, start } = this.file;
    const section = sections[this.unproven];
    if (section?.end !== this.position) return;
    if (section.keyframe) checkKeyframeState(section.keyframe, start.snapshot, this.link.save(), this.position);
    this.unproven++;
  }

  private check(): void {
    const { mismatch } = this;
    if (!mismatch) return;
    const hashes = `At tick ${mismatch.tick} the world has hash ${mismatch.actual}, not the recorded ${mismatch.expected}`;
    throw new SurefootError('replay_mismatch', `${hashes}: the replay is not true, or its world has been changed.`);
  }
}
