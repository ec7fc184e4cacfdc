import { SurefootError } from '../error.js';
import { CommandKind, RestoreKind, Scope } from '../generated/layout.js';
import { pruneCommand } from '../host/library.js';
import type { Link } from '../host/link.js';
import type { PastRules } from '../host/past-rules.js';
import { readEvents } from '../host/records/events.js';
import { sourcesIn } from '../host/records/geometry.js';
import { newGeometry } from '../host/shelf.js';
import type { StableCore } from '../host/stable-core.js';
import { migrate } from '../storage/migration.js';
import { hashOf } from '../storage/snapshot-header.js';
import { SnapshotIndex } from '../storage/snapshot-index.js';
import type { WorldEvent } from '../types.js';
import { targetOf } from './calls.js';
import { type Runner, splitCommands } from './runner.js';

const NO_COMMANDS = new Uint8Array();

/** For a replay of past rules. It runs on its own core, whose states are migrated into a world that is never stepped. */
export class PastRunner implements Runner {
  private readonly link: Link;
  private readonly core: StableCore;
  private readonly layouts: PastRules['layouts'];
  /** The world's hash when it was last shown a state, or `undefined` while the core is ahead of it. */
  private shownHash: bigint | undefined;

  constructor(link: Link, core: StableCore, { layouts }: PastRules) {
    this.link = link;
    this.core = core;
    this.layouts = layouts;
  }

  /** Whether the game has changed the world since. That ends a playback of today's rules too, until the next seek. */
  private get isChanged(): boolean {
    return this.shownHash !== undefined && this.shownHash !== hashOf(this.link.saveScope(Scope.Hash));
  }

  begin(): void {
    this.core.begin();
  }

  apply(commands: Uint8Array): void {
    splitCommands(
      commands,
      (plain) => this.applyToCore(plain),
      (command, kind) => this.applyStructural(command, kind),
    );
  }

  step(isWatched: boolean): WorldEvent[] {
    // Render poses lead from the state after the commands, so that a teleport is not drawn as a move.
    if (isWatched) this.show();
    const events = readEvents(this.core, this.core.step(NO_COMMANDS), this.layouts.EventRecord);
    // The core of rules 1 leaves the order to its host. The sort is stable, so each character's stay as they happened.
    events.sort((a, b) => (a.character ?? 0) - (b.character ?? 0));
    for (const event of events) if (event.type === 'crush') event.bodies.sort((a, b) => a - b);
    if (this.isChanged) return events;
    this.shownHash = undefined;
    if (isWatched) this.mirror((snapshot) => this.link.mirror(snapshot, RestoreKind.NextTick));
    return events;
  }

  show(): void {
    if (this.shownHash === undefined) this.mirror((snapshot) => this.link.mirror(snapshot, RestoreKind.Jump));
  }

  save(scope: number): Uint8Array {
    return this.isChanged ? this.link.saveScope(scope) : this.core.save(scope);
  }

  sweep(): void {
    this.core.apply(pruneCommand());
  }

  private applyToCore(commands: Uint8Array): void {
    if (!this.isChanged) this.shownHash = undefined;
    this.core.apply(commands);
  }

  private applyStructural(command: Uint8Array, kind: number): void {
    const { core, link } = this;
    this.applyToCore(command);
    if (kind === CommandKind.Restore) this.mirror((snapshot) => link.restore(snapshot));
    if (this.shownHash !== undefined) return;
    const { highestBodyId, highestCharacterId } = this.layouts.WorldState;
    const { registry } = link;
    if (kind === CommandKind.AddBody) registry.onAdd('body', command, core.tick, core.field(core.state, highestBodyId));
    if (kind === CommandKind.AddCharacter)
      registry.onAdd('character', command, core.tick, core.field(core.state, highestCharacterId));
    if (kind === CommandKind.RemoveBody) registry.onRemove('body', targetOf(command), core.tick);
    if (kind === CommandKind.RemoveCharacter) registry.onRemove('character', targetOf(command), core.tick);
  }

  private mirror(restore: (snapshot: Uint8Array) => void): void {
    const { core, link } = this;
    const snapshot = migrate(core.save(Scope.Whole), link);
    try {
      restore(snapshot);
    } catch (error) {
      if (!(error instanceof SurefootError) || error.code !== 'missing_geometry') throw error;
      const keys = new SnapshotIndex(snapshot).geometryKeys();
      const resident = new Set(Array.from(sourcesIn(link), ([key]) => key));
      const lacking = [...sourcesIn(core, this.layouts.Geometry)].filter(
        ([key]) => keys.has(key) && !resident.has(key),
      );
      const held = lacking.map(([key, source]) => newGeometry(key, source.slice()));
      link.library.revive(keys, held, () => restore(snapshot));
    }
    this.shownHash = hashOf(snapshot);
  }
}
