import { viewOf } from '../bytes/bytes.js';
import { CommandKind, CommandLayout } from '../generated/layout.js';
import type { Levels } from './levels.js';
import type { Library } from './library.js';
import { isOnlyUser, keyOfBody } from './records/geometry.js';
import { type CoreMemory, findRecord, highestId, idsOf } from './records/memory.js';
import { namesLevel } from './records/statics.js';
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
  CommandKind.AddJoint,
  CommandKind.RemoveJoint,
  CommandKind.PruneGeometry,
  CommandKind.Restore,
]);

/** The part of a link that the tracker needs. */
interface TrackedLink extends CoreMemory {
  readonly tick: number;
  readonly registry: Registry;
  readonly library: Library;
  readonly levels: Levels;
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
    const wasOnlyUser = hasBody && this.isOnlyUser(id);
    const joints = kind === CommandKind.RemoveBody ? idsOf(link, 'joint') : [];
    apply();
    const { tick } = link;
    for (const joint of joints) if (!findRecord(link, 'joint', joint)) registry.onRemove('joint', joint, tick);
    if (kind === CommandKind.AddCharacter) registry.onAdd('character', command, tick, highestId(link, 'character'));
    else if (kind === CommandKind.RemoveCharacter) registry.onRemove('character', id, tick);
    else if (kind === CommandKind.AddJoint) registry.onAdd('joint', command, tick, highestId(link, 'joint'));
    else if (kind === CommandKind.RemoveJoint) registry.onRemove('joint', id, tick);
    else if (kind === CommandKind.PruneGeometry) library.onPrune();
    else {
      if (kind === CommandKind.RemoveBody) registry.onRemove('body', id, tick);
      const bodyId = kind === CommandKind.AddBody ? registry.onAdd('body', command, tick, highestId(link, 'body')) : id;
      const key = this.keyOf(bodyId);
      library.onShape(formerKey, key, command.length, !wasOnlyUser && !this.isOnlyUser(bodyId));
      if (kind === CommandKind.AddBody && key !== undefined) library.onAddBody(key);
      if (kind === CommandKind.RemoveBody && formerKey !== undefined) library.onRemoveBody(formerKey);
    }
    const isSame = kind === CommandKind.ConfigureBody && this.holding?.contents.version === library.version;
    if (!isSame) this.holding = undefined;
  }

  /** `low` and `high` are the words of the snapshot's hash. */
  onSave(snapshot: Uint8Array, low: number, high: number): void {
    const { holding } = this;
    this.saves.keep(
      snapshot,
      low,
      high,
      holding?.level === this.link.levels.present ? holding : this.hold(holding?.contents),
    );
  }

  onRestore(snapshot: Uint8Array, low: number, high: number): void {
    const known = this.saves.contentsOf(snapshot, low, high);
    if (!known) this.saves.remember(low, high, this.adopt(undefined, namesLevel(snapshot)));
    else if (known !== this.holding?.contents) this.adopt(known, false);
  }

  /** The world has taken another core's state, and the registry has been told of its objects already. */
  onMirror(): void {
    this.link.library.onRestore(undefined);
    this.holding = undefined;
  }

  private adopt(known: Contents | undefined, isPartial: boolean): Contents {
    this.link.registry.onRestore(known?.roster, isPartial);
    this.link.library.onRestore(known?.version);
    return this.hold(known).contents;
  }

  private hold(known?: Contents): Holding {
    const { registry, library, levels } = this.link;
    const contents = known ?? { roster: registry.roster, version: library.version };
    this.holding = { author: this.saves.author, contents, geometry: library.name(), level: levels.present };
    return this.holding;
  }

  private isOnlyUser(bodyId: number): boolean {
    const record = findRecord(this.link, 'body', bodyId);
    return record !== 0 && isOnlyUser(this.link, record);
  }

  private keyOf(bodyId: number): number | undefined {
    const record = findRecord(this.link, 'body', bodyId);
    return record === 0 ? undefined : keyOfBody(this.link, record);
  }
}
