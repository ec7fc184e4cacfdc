import { SurefootError } from '../../error.js';
import { FoundLayout, MAX_CAST_DISTANCE, MAX_IGNORED, METRE, ONE, QueryLayout } from '../../generated/layout.js';
import type { CastHit, Overlaps, Rotation, Vector } from '../../types.js';
import { checkOptions, type Options, orDefault } from '../encoding/options.js';
import { capsuleSource, checkShape, checkSize } from '../encoding/query-shape.js';
import { checkLayers } from '../encoding/settings.js';
import { checkBoolean, checkList, checkNumber } from '../encoding/values.js';
import { COORDINATE_LIMIT, checkRotation, checkVector, giveVector } from '../encoding/vectors.js';
import { readLong, writeLong, writeVector } from '../fixed.js';
import type { CoreExports } from '../instance.js';
import type { Link } from '../link.js';

const FILTERS = ['mask', 'ignore', 'characters', 'triggers'];
const CAST_OPTIONS = ['max_distance', ...FILTERS];
const OVERLAP_OPTIONS = ['rotation', ...FILTERS];
const SHAPE_CAST_OPTIONS = ['rotation', ...CAST_OPTIONS];
const NO_OPTIONS: Options = {};
const NO_RECORDS: readonly number[] = [];
const UPRIGHT: Rotation = { x: 0, y: 0, z: 0, w: 1 };

/** The direction with its largest part at 1, so that no length is too long or too short for the core. */
function checkDirection(value: unknown, isYUp: boolean): Vector {
  const { x, y, z } = checkVector(value, 'direction', Number.MAX_VALUE, isYUp);
  const largest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  if (largest === 0) throw new SurefootError('invalid_value', 'direction must not be zero.');
  return { x: x / largest, y: y / largest, z: z / largest };
}

/** In the core's unit. Nothing is further away than the core's longest cast. */
function checkMaxDistance(value: unknown): number {
  if (value === undefined || value === Infinity) return MAX_CAST_DISTANCE;
  if (typeof value === 'number' && value * METRE > MAX_CAST_DISTANCE) return MAX_CAST_DISTANCE;
  return checkNumber(value, 'max_distance', 0, MAX_CAST_DISTANCE / METRE, 'm') * METRE;
}

/** The record of the handle at an index of `ignore`. */
type RecordOf = (handle: unknown, index: number) => number;

const castShape = (core: CoreExports, bytes: number): number => core.cast(bytes);
const overlapShape = (core: CoreExports, bytes: number): number => core.overlap(bytes);

/** The first `count` things that the core has listed. */
function readFound(link: Link, count: number): Overlaps {
  const start = link.field(link.core.queryAddress(), QueryLayout.foundStart);
  const bodies: number[] = [];
  const characters: number[] = [];
  for (let index = 0; index < count; index++) {
    const found = start + index * FoundLayout.BYTES;
    (link.field(found, FoundLayout.isCharacter) ? characters : bodies).push(link.field(found, FoundLayout.id));
  }
  return { bodies, characters };
}

/** `record` is a trigger's. */
export function occupantsOf(link: Link, record: number): Overlaps {
  return readFound(link, link.core.occupants(record));
}

/** Puts one world's casts and overlaps to its core. They are no commands: they change nothing, and are not recorded. */
export class Queries {
  private readonly link: Link;
  /** The word index of the core's `Query`. */
  private readonly at: number;
  private readonly recordOf: RecordOf;

  constructor(link: Link, recordOf: RecordOf) {
    this.recordOf = recordOf;
    this.link = link;
    this.at = link.core.queryAddress() >>> 2;
  }

  /** Of a ray or a sphere. */
  cast(call: string, origin: unknown, direction: unknown, radius: unknown, options: unknown): CastHit | undefined {
    const { link } = this;
    link.flush();
    const start = checkVector(origin, 'origin', COORDINATE_LIMIT, link.isYUp);
    const given = options === undefined ? NO_OPTIONS : checkOptions(options, call, CAST_OPTIONS);
    return this.castFrom(start, direction, checkSize(radius, 'radius'), given);
  }

  castShape(shape: unknown, position: unknown, direction: unknown, options: unknown): CastHit | undefined {
    const { link } = this;
    link.flush();
    const form = checkShape(shape, link.isYUp);
    const start = checkVector(position, 'position', COORDINATE_LIMIT, link.isYUp);
    const given = options === undefined ? NO_OPTIONS : checkOptions(options, 'shape_cast', SHAPE_CAST_OPTIONS);
    if (form instanceof Uint8Array) return this.castFrom(start, direction, form, given);
    return this.castFrom(start, direction, form.halfHeight === 0 ? form.radius : capsuleSource(form), given);
  }

  overlap(shape: unknown, position: unknown, options: unknown): Overlaps {
    const { link, at } = this;
    link.flush();
    const form = checkShape(shape, link.isYUp);
    const center = checkVector(position, 'position', COORDINATE_LIMIT, link.isYUp);
    const given = options === undefined ? NO_OPTIONS : checkOptions(options, 'overlap', OVERLAP_OPTIONS);
    this.ask(center, given, true);
    if (form instanceof Uint8Array) return readFound(link, link.lend(form, overlapShape));
    writeLong(link.words, at + QueryLayout.radius / 4, form.radius);
    writeLong(link.words, at + QueryLayout.halfHeight / 4, form.halfHeight);
    return readFound(link, link.core.overlap(0));
  }

  /** `form` is a sphere's radius in the core's unit, or the source of any other shape. */
  private castFrom(start: Vector, direction: unknown, form: number | Uint8Array, given: Options): CastHit | undefined {
    const { link, at } = this;
    const aim = checkDirection(direction, link.isYUp);
    const length = checkMaxDistance(given.max_distance);
    this.ask(start, given, false);
    writeVector(link.words, at + QueryLayout.directionX / 4, aim, ONE);
    writeLong(link.words, at + QueryLayout.length / 4, length);
    const isSphere = typeof form === 'number';
    if (isSphere) writeLong(link.words, at + QueryLayout.radius / 4, form);
    if ((isSphere ? link.core.cast(0) : link.lend(form, castShape)) <= 0) return undefined;
    const found = link.words[at + QueryLayout.foundStart / 4];
    const id = link.field(found, FoundLayout.id);
    const distance = readLong(link.words, at + QueryLayout.distance / 4) / METRE;
    const point = giveVector<Vector>(undefined, link.words, at + QueryLayout.pointX / 4, METRE, link.isYUp);
    const normal = giveVector<Vector>(undefined, link.words, at + QueryLayout.normalX / 4, ONE, link.isYUp);
    return link.field(found, FoundLayout.isCharacter)
      ? { character: id, distance, point, normal }
      : { body: id, distance, point, normal };
  }

  /** Checks and writes what every query has: a place, a rotation and a filter. */
  private ask(origin: Vector, given: Options, isOverlap: boolean): void {
    const { link, at } = this;
    const rotation = given.rotation === undefined ? UPRIGHT : checkRotation(given.rotation, 'rotation', link.isYUp);
    const mask = checkLayers(orDefault(given.mask, 0xffff_ffff), 'mask');
    const withCharacters = checkBoolean(orDefault(given.characters, isOverlap), 'characters');
    const withTriggers = checkBoolean(orDefault(given.triggers, false), 'triggers');
    const ignored = given.ignore === undefined ? NO_RECORDS : this.findRecords(given.ignore);
    link.flush();
    const { words } = link;
    writeVector(words, at + QueryLayout.originX / 4, origin, METRE);
    writeVector(words, at + QueryLayout.rotationX / 4, rotation, ONE);
    writeLong(words, at + QueryLayout.rotationW / 4, rotation.w * ONE);
    words[at + QueryLayout.mask / 4] = mask;
    words[at + QueryLayout.withCharacters / 4] = Number(withCharacters);
    words[at + QueryLayout.withTriggers / 4] = Number(withTriggers);
    words[at + QueryLayout.ignoredCount / 4] = ignored.length;
    for (let index = 0; index < ignored.length; index++) words[at + QueryLayout.BYTES / 4 + index] = ignored[index];
  }

  private findRecords(ignore: unknown): number[] {
    const handles = checkList(ignore, 'ignore', 'an array of bodies and characters');
    if (handles.length > MAX_IGNORED) {
      const cause = `ignore has ${handles.length} handles, over the limit of ${MAX_IGNORED}`;
      throw new SurefootError('limit_exceeded', `${cause}; use layers and mask for so many.`);
    }
    const records: number[] = [];
    for (let index = 0; index < handles.length; index++) records.push(this.recordOf(handles[index], index));
    return records;
  }
}
