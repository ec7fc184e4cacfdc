import { SurefootError } from '../../error.js';
import { METRE, ONE, POSES_PER_BATCH, PoseRecordLayout } from '../../generated/layout.js';
import { checkOptions } from '../encoding/options.js';
import { isBuiltIn, wrongType } from '../encoding/values.js';
import { readLong } from '../fixed.js';
import type { Link } from '../link.js';
import type { Noun } from './memory.js';
import { checkAlpha } from './render-pose.js';

type Floats = Float32Array | Float64Array;

const ARRAYS = ['ids', 'positions', 'rotations'];
const ID_TYPES = ['Uint32Array'];
const FLOAT_TYPES = ['Float32Array', 'Float64Array'];
const RECORD_WORDS = PoseRecordLayout.BYTES / 4;
/** The alpha that asks the core for present poses. */
const PRESENT = -1;

function checkArray<Filled extends ArrayLike<number>>(
  value: unknown,
  name: string,
  types: readonly string[],
  count: number,
  width: number,
): Filled | undefined {
  if (value === undefined) return undefined;
  if (!types.some((type) => isBuiltIn(value, type))) throw wrongType(name, `a ${types.join(' or a ')}`, value);
  const { length } = value as Filled;
  if (length >= count * width) return value as Filled;
  throw new SurefootError('out_of_range', `${name} has room for ${length} numbers, but needs ${count * width}.`);
}

function fillIds(out: Uint32Array, first: number, end: number, words: Int32Array, batch: number): void {
  for (let index = first, at = batch + PoseRecordLayout.id / 4; index < end; index++, at += RECORD_WORDS)
    out[index] = words[at];
}

function fillPositions(out: Floats, first: number, end: number, { words, isYUp }: Link, batch: number): void {
  for (let index = first, at = batch + PoseRecordLayout.positionX / 4; index < end; index++, at += RECORD_WORDS) {
    const y = readLong(words, at + 2) / METRE;
    const z = readLong(words, at + 4) / METRE;
    out[3 * index] = readLong(words, at) / METRE;
    out[3 * index + 1] = isYUp ? z : y;
    out[3 * index + 2] = isYUp ? 0 - y : z;
  }
}

/** A unit value fits in its low word. */
function fillRotations(out: Floats, first: number, end: number, { words, isYUp }: Link, batch: number): void {
  for (let index = first, at = batch + PoseRecordLayout.rotationX / 4; index < end; index++, at += RECORD_WORDS) {
    const y = words[at + 2] / ONE;
    const z = words[at + 4] / ONE;
    out[4 * index] = words[at] / ONE;
    out[4 * index + 1] = isYUp ? z : y;
    out[4 * index + 2] = isYUp ? 0 - y : z;
    out[4 * index + 3] = words[at + 6] / ONE;
  }
}

/** Returns how many objects there are. */
export function fillPoses(link: Link, noun: Noun, out: unknown, alpha: number | undefined): number {
  const core = link.flush();
  const given = checkOptions(out, `get_${noun}_poses`, ARRAYS);
  const moment = alpha === undefined ? PRESENT : checkAlpha(alpha);
  const ofCharacters = Number(noun === 'character');
  const withRotations = Number(given.rotations !== undefined);
  const count = core.poses(ofCharacters, 0, moment, withRotations);
  const ids = checkArray<Uint32Array>(given.ids, 'ids', ID_TYPES, count, 1);
  const positions = checkArray<Floats>(given.positions, 'positions', FLOAT_TYPES, count, 3);
  const rotations = checkArray<Floats>(given.rotations, 'rotations', FLOAT_TYPES, count, 4);
  if (!ids && !positions && !rotations) return count;
  const batch = core.posesAddress() >>> 2;
  for (let first = 0; first < count; first += POSES_PER_BATCH) {
    if (first > 0) core.poses(ofCharacters, first, moment, withRotations);
    const end = Math.min(first + POSES_PER_BATCH, count);
    if (ids) fillIds(ids, first, end, link.words, batch);
    if (positions) fillPositions(positions, first, end, link, batch);
    if (rotations) fillRotations(rotations, first, end, link, batch);
  }
  return count;
}
