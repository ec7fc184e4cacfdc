import { NO_BYTES, viewOf } from '../bytes/bytes.js';
import {
  BodyStateLayout as Body,
  CharacterStateLayout as Character,
  CharacterFlag,
  EXTRAS_BYTES,
  ExtrasLayout,
  METRE,
  ONE,
  PathPointLayout,
  PolicyStateLayout,
  RareStateLayout,
  SectionKind,
  SectionLayout,
  ShapeKind,
  SnapshotHeaderLayout,
  Stance,
  WorldStateLayout,
} from '../generated/layout.js';
import { type LevelName, readStatics } from '../host/records/statics.js';
import { add, rotate, subtract } from '../math/vectors.js';
import type { Rotation, Vector } from '../types.js';
import { cutShort, damaged } from './container.js';
import { readStored } from './fields.js';
import { inPresentFormat } from './migration.js';

const SECTION_KINDS: readonly number[] = Object.values(SectionKind);

/** Finds the records of any release's snapshot without a core. It may be a stranger's: only its length is checked. */
export class SnapshotIndex {
  /** All three are in today's format. The contents are all but the header. */
  readonly snapshot: Uint8Array;
  readonly view: DataView;
  readonly contents: Uint8Array;
  /** Where each record starts, by id. */
  readonly bodies = new Map<number, number>();
  readonly characters = new Map<number, number>();
  /** If it names one, `bodies` lacks those that it takes from there. */
  readonly level: LevelName | undefined;
  private readonly sections = new Map<number, Uint8Array>();

  constructor(stored: Uint8Array) {
    const snapshot = inPresentFormat(stored);
    this.snapshot = snapshot;
    this.contents = snapshot.subarray(SnapshotHeaderLayout.BYTES);
    this.view = viewOf(snapshot);
    let at: number = SnapshotHeaderLayout.BYTES;
    const pass = (bytes: number): number => {
      at += bytes;
      if (at > snapshot.length) throw cutShort(snapshot, 'snapshot');
      return at - bytes;
    };
    const world = pass(WorldStateLayout.BYTES);
    const { level, recordsStart } = readStatics(snapshot);
    const inLevel = level ? level.count - level.removed.length : 0;
    this.level = level;
    at = recordsStart;
    for (let left = this.word(world + WorldStateLayout.bodyCount) - inLevel; left > 0; left--) {
      const body = pass(Body.BYTES);
      this.bodies.set(this.word(body + Body.id), body);
      pass(this.policyBytes(body) + this.word(body + Body.pointCount) * PathPointLayout.BYTES);
    }
    for (let left = this.word(world + WorldStateLayout.characterCount); left > 0; left--) {
      const character = pass(Character.BYTES);
      this.characters.set(this.word(character + Character.id), character);
      pass(this.extrasBytes(character) + (this.has(character, CharacterFlag.HasRareState) ? RareStateLayout.BYTES : 0));
    }
    for (let lastKind = 0; at < snapshot.length; ) {
      const section = pass(SectionLayout.BYTES);
      const kind = this.word(section + SectionLayout.kind);
      if (kind <= lastKind || !SECTION_KINDS.includes(kind)) throw damaged('snapshot', 'a section is out of place');
      this.sections.set(kind, snapshot.subarray(pass(this.word(section + SectionLayout.bytes)), at));
      lastKind = kind;
    }
  }

  /** The contents of a section. One that is not there has none. */
  section(kind: number): Uint8Array {
    return this.sections.get(kind) ?? NO_BYTES;
  }

  word(at: number): number {
    return this.view.getUint32(at, true);
  }

  /** With a level, an id that it does not remove is taken to be one of its bodies. */
  mayHaveBody(id: number): boolean {
    return this.bodies.has(id) || this.level?.removed.includes(id) === false;
  }

  has(character: number, flag: number): boolean {
    return (this.word(character + Character.flags) & flag) !== 0;
  }

  extrasBytes(character: number): number {
    return this.has(character, CharacterFlag.HasExtras) ? EXTRAS_BYTES : 0;
  }

  policyBytes(body: number): number {
    return this.view.getUint8(body + Body.hasPolicies) ? PolicyStateLayout.BYTES : 0;
  }

  /** Of the geometry that its bodies have, as the library knows them. */
  geometryKeys(): Set<number> {
    const named = [...this.bodies.values()].filter((body) => this.word(body + Body.shapeKind) >= ShapeKind.Hull);
    return new Set(named.map((body) => Number(this.view.getBigInt64(body + Body.shapeFirst, true))));
  }

  /** From a body's own space to the world's. */
  toWorld(body: number, point: Vector): Vector {
    const arm = subtract(point, this.vector(body + Body.centerOfMassX, METRE));
    return add(this.vector(body + Body.centerX, METRE), rotate(this.rotation(body + Body.rotationX), arm));
  }

  /** Whether `centerOf` has the bodies that it needs, which may be in the level. */
  hasCarriersOf(character: number): boolean {
    const ids = [Character.groundId, Character.frameId].map((offset) => this.word(character + offset));
    return !this.level || ids.every((id) => id === 0 || this.bodies.has(id));
  }

  /** What `get_position` gives, to within the core's rounding. The snapshot has the lower cap, in its carrier's space. */
  centerOf(character: number): Vector {
    const [ground, frame] = [Character.groundId, Character.frameId].map((offset) =>
      this.bodies.get(this.word(character + offset)),
    );
    const carrier =
      this.word(character + Character.stance) >= Stance.Ground ? ground : (this.mountOf(character) ?? frame);
    const anchor = this.vector(character + Character.anchorX, METRE);
    const standing = this.long(character + Character.standingHalfHeight);
    const crouching = Math.min(standing, this.long(character + Character.crouchHalfHeight));
    let rise = { x: 0, y: 0, z: (this.has(character, CharacterFlag.Crouching) ? crouching : standing) / METRE };
    if (this.has(character, CharacterFlag.Tilted))
      rise = rotate(this.rotation(character + Character.BYTES + ExtrasLayout.tiltX), rise);
    if (frame) rise = rotate(this.rotation(frame + Body.rotationX), rise);
    return add(carrier ? this.toWorld(carrier, anchor) : anchor, rise);
  }

  long(at: number): number {
    return readStored(this.view, at, 8);
  }

  vector(at: number, scale: number): Vector {
    return { x: this.long(at) / scale, y: this.long(at + 8) / scale, z: this.long(at + 16) / scale };
  }

  private mountOf(character: number): number | undefined {
    if (!this.has(character, CharacterFlag.HasRareState)) return undefined;
    return this.bodies.get(
      this.word(character + Character.BYTES + this.extrasBytes(character) + RareStateLayout.mountId),
    );
  }

  private rotation(at: number): Rotation {
    return { ...this.vector(at, ONE), w: this.long(at + 24) / ONE };
  }
}
