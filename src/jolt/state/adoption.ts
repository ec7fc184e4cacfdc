import type { Body } from '../../api/body.js';
import type { Bridge } from '../bridge.js';
import type { Entry, Mirror } from '../census.js';
import type { DrivesState } from '../drives.js';
import type { SharedMirrors } from '../mirrors.js';
import type { Jolt } from '../module.js';
import { translateShape } from '../shapes.js';
import { Change } from '../watch.js';
import type { Contents, EntryRecord } from './contents.js';
import { damagedState } from './format.js';

type Outline = Pick<Mirror, 'fingerprint' | 'editableShapes'>;

/** With one of these waiting, an entry tells of a shape that its body may no longer have. */
const OUTDATING = Change.Reshaped | Change.Destroyed;

/** Turns the ids in a state into this machine's handles and addresses. It changes nothing. */
export class Adoption {
  private readonly bridge: Bridge;
  private readonly contents: Contents;
  private readonly records: ReadonlyMap<number, EntryRecord>;
  /** By the address of the shape. No shape is freed until the restore is over. */
  private readonly outlines = new Map<number, Outline>();

  constructor(bridge: Bridge, contents: Contents) {
    this.bridge = bridge;
    this.contents = contents;
    this.records = new Map(contents.entries.map((entry) => [entry.joltId, entry]));
  }

  /** Whether a body has the shape that its mirror has in the state. */
  hasShape(body: Jolt.Body, joltId: number): boolean {
    const record = this.records.get(joltId);
    if (!record?.mirrorId || (this.contents.pending.get(joltId) ?? 0) & OUTDATING) return true;
    return this.outlineOf(body, joltId).fingerprint === record.fingerprint;
  }

  /** Call once Jolt has the state's bodies. */
  mirrors(): SharedMirrors {
    const { entries, pending, orphanIds } = this.contents;
    return {
      entries: entries.map((record) => this.entryFor(record)),
      pending,
      awake: entries
        .filter(({ isAwake }) => isAwake)
        .map(({ joltId }) => joltId)
        .sort((first, second) => first - second),
      orphans: orphanIds.map((id) => this.bodyFor(id)),
    };
  }

  drives(): DrivesState {
    return new Map(
      this.contents.drives.map(({ joltId, platformId, velocity, change }) => [
        joltId,
        { platform: platformId === 0 ? undefined : this.bodyFor(platformId), velocity, change },
      ]),
    );
  }

  private bodyFor(id: number): Body {
    const body = id > 0 && this.bridge.world.get_body(id);
    if (!body) throw damagedState(`it names body ${id}, which the world does not have`);
    return body;
  }

  private addressOf(body: Jolt.Body): number {
    return this.bridge.physics.jolt.getPointer(body.GetShape());
  }

  /** Reading a shape is slow, so what is known of it is used while it holds. */
  private outlineOf(body: Jolt.Body, joltId: number): Outline {
    const { mirrors, physics, link } = this.bridge;
    const address = this.addressOf(body);
    const known = mirrors.census.get(joltId);
    if (known?.mirror && known.shapeAddress === address && !mirrors.isWaiting(joltId, OUTDATING)) return known.mirror;
    const outline = this.outlines.get(address) ?? translateShape(physics, body.GetShape(), link.isYUp);
    this.outlines.set(address, outline);
    return outline;
  }

  private entryFor({ mirrorId, fingerprint, isEmpty, isAwake: _, ...traits }: EntryRecord): Entry {
    const { physics, mirrors, setup } = this.bridge;
    const { joltId } = traits;
    const body = physics.find(joltId);
    const shapeAddress = body ? this.addressOf(body) : 0;
    if (mirrorId === 0) return { ...traits, shapeAddress, mirror: undefined };
    const known = mirrors.census.get(joltId)?.mirror;
    const isOutdated = !body || (this.contents.pending.get(joltId) ?? 0) & OUTDATING;
    const mirror: Mirror = {
      body: this.bodyFor(mirrorId),
      policies: known?.body.id === mirrorId ? known.policies : body ? setup.policiesOf(body) : {},
      fingerprint,
      isEmpty,
      editableShapes: isOutdated ? [] : this.outlineOf(body, joltId).editableShapes,
      configuredAt: this.contents.tick,
    };
    return { ...traits, shapeAddress, mirror };
  }
}
