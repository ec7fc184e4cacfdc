import { checkInteger } from '../arguments/values.js';
import type { Link } from '../core/link.js';
import { SurefootError } from '../error.js';
import { readEvents } from '../events.js';
import type { ReplayMismatch } from '../replay-types.js';
import type { WorldEvent } from '../types.js';
import { World } from '../world.js';
import { commandsIn } from './commands.js';
import { applyingStored } from './container.js';
import { hashOf, mismatchOf } from './hashes.js';
import { restoreOf } from './keyframe.js';
import { type Entry, entriesOf, type ReplayFile } from './replay-file.js';
import { openWorld, rebuild } from './stored-world.js';

function* entriesFrom({ sections }: ReplayFile, first: number): Generator<Entry> {
  for (let index = first; index < sections.length; index++) yield* entriesOf(sections[index].chunk);
}

/** Plays a replay of today's rules in a world that can be read. */
export class Player {
  readonly world: World;
  position = 0;
  private readonly file: ReplayFile;
  private readonly link: Link;
  private entries: Generator<Entry>;
  /** What the world's hash should be now. */
  private hash: bigint;

  private constructor(file: ReplayFile, link: Link) {
    this.file = file;
    this.link = link;
    this.world = new World(link);
    this.entries = entriesFrom(file, 0);
    this.hash = hashOf(file.start.snapshot);
  }

  static async open(file: ReplayFile): Promise<Player> {
    return new Player(file, await openWorld(file.start, 'replay'));
  }

  /** How the world differs from the record, if it does. */
  get mismatch(): ReplayMismatch | undefined {
    return mismatchOf(this.link.save(), this.hash);
  }

  step(): WorldEvent[] | undefined {
    if (this.position === this.file.length) return undefined;
    const events = this.stepUnchecked();
    this.check();
    return events;
  }

  stepUnchecked(): WorldEvent[] {
    const { link } = this;
    link.flush();
    let next = this.entries.next();
    // A chunk that would not unpack has ended the generator. Coming to it again gives the same refusal.
    if (next.done) next = entriesFrom(this.file, this.sectionsWithin(this.position)).next();
    this.position++;
    this.apply(next.value);
    return readEvents(link, link.step());
  }

  /** Gives an entry's commands to the world, with no step. */
  apply({ hash, commands }: Entry): void {
    this.hash = hash;
    // One at a time, as a recorder on this world must see a restore.
    applyingStored('replay', `of step ${this.position}`, () => {
      for (const command of commandsIn(commands, 'replay')) this.link.submit(command);
    });
  }

  seek(position: number): void {
    const { sections, length } = this.file;
    checkInteger(position, 'position', 0, length);
    const index = sections.findLastIndex(({ end, keyframe }) => keyframe && end <= position);
    const isAhead = position >= this.position && this.position >= (sections[index]?.end ?? 0);
    if (this.mismatch || !isAhead) this.jumpPast(index);
    while (this.position < position) this.step();
  }

  private sectionsWithin(steps: number): number {
    return this.file.sections.findLastIndex(({ end }) => end <= steps) + 1;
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
    this.entries = entriesFrom(file, index + 1);
    this.hash = hashOf(start.snapshot);
    if (keyframe) for (const { hash } of entriesOf(sections[index].chunk)) this.hash = hash;
    this.check();
  }

  private check(): void {
    const { mismatch } = this;
    if (!mismatch) return;
    const hashes = `At tick ${mismatch.tick} the world has hash ${mismatch.actual}, not the recorded ${mismatch.expected}`;
    throw new SurefootError('replay_mismatch', `${hashes}: the replay is not true, or its world has been changed.`);
  }
}
