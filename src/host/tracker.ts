import { viewOf } from '../bytes/bytes.js';
import { CommandKind, CommandLayout } from '../generated/layout.js';
import type { Library } from './library.js';
import { keyOfBody } from './records/geometry.js';
import { type CoreMemory, findRecord, highestId } from './records/memory.js';
import type { Registry } from './registry.js';
import { type Contents, type Holding, Saves } from './saves.js';
import { commandKind } from './writer.js';

/** The commands that change which objects or which geometry a world has. `submit` must get each of them alone. */
export const STRUCTURAL_KINDS: ReadonlySet<number> = new Set([
  CommandKind.AddBody,
  CommandKind.ConfigureBody,
  CommandKind.RemoveBody,
  CommandKind.AddCharacter,
  CommandKind.RemoveCharacter,
  CommandKind.PruneGeometry,
  CommandKind.Restore,
]);

/** The part of a link that the tracker needs. */
interface TrackedLink extends CoreMemory {
  readonly tick: number;
  readonly registry: Registry;
  readonly library: Library;
}

/** Keeps a world's registry and library in step with its core, through commands, saves and restores. */
export class Tracker {
  readonly saves: Saves = new Saves();
  private readonly link: TrackedLink;
  /** Absent after a change of objects or geometry. */
  private holding: Holding | undefined;

  constructor(link: TrackedLink) {
    this.link = link;
  }

  /** Calls `apply`, which gives the core a structural command other than a restore, and notes what it has changed. */
  follow(command: Uint8Array, apply: () => void): void {
    const { link } = this;
    const { registry, library } = link;
    const kind = commandKind(command);
    const id = viewOf(command).getUint32(CommandLayout.id, true);
    const hasBody = kind === CommandKind.ConfigureBody || kind === CommandKind.RemoveBody;
    const formerKey = hasBody ? this.keyOf(id) : undefined;
    apply();
    const { tick } = link;
    if (kind === CommandKind.AddCharacter) registry.onAdd('character', command, tick, highestId(link, 'character'));
    else if (kind === CommandKind.RemoveCharacter) registry.onRemove('character', id, tick);
    else if (kind === CommandKind.PruneGeometry) library.onPrune();
    else {
      if (kind === CommandKind.RemoveBody) registry.onRemove('body', id, tick);
      const key = this.keyOf(
        kind === CommandKind.AddBody ? registry.onAdd('body', command, tick, highestId(link, 'body')) : id,
      );
      library.onShape(formerKey, key, command.length);
      if (kind === CommandKind.AddBody && key !== undefined) library.onAddBody(key);
      if (kind === CommandKind.RemoveBody && formerKey !== undefined) library.onRemoveBody(formerKey);
    }
    const isSame = kind === CommandKind.ConfigureBody && this.holding?.contents.version === library.version;
    if (!isSame) this.holding = undefined;
  }

  /** `low` and `high` are the words of the snapshot's hash. */
  onSave(snapshot: Uint8Array, low: number, high: number): void {
    this.saves.keep(snapshot, low, high, this.holding ?? this.hold());
  }

  onRestore(snapshot: Uint8Array, low: number, high: number): void {
    const known = this.saves.contentsOf(snapshot, low, high);
    if (!known) this.saves.remember(low, high, this.adopt(undefined));
    else if (known !== this.holding?.contents) this.adopt(known);
  }

  /** The world has taken another core's state, and the registry has been told of its objects already. */
  onMirror(): void {
    this.link.library.onRestore(undefined);
    this.holding = undefined;
  }

  private adopt(known: Contents | undefined): Contents {
    this.link.registry.onRestore(known?.roster);
    this.link.library.onRestore(known?.version);
    return this.hold(known).contents;
  }

  private hold(known?: Contents): Holding {
    const { registry, library } = this.link;
    const contents = known ?? { roster: registry.roster, version: library.version };
    this.holding = { author: this.saves.author, contents, geometry: library.name() };
    return this.holding;
  }

  private keyOf(bodyId: number): number | undefined {
    const record = findRecord(this.link, 'body', bodyId);
    return record === 0 ? undefined : keyOfBody(this.link, record);
  }
}
