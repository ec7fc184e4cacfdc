import { BodyLayout, GeometryLayout, ShapeKind } from '../../generated/layout.js';
import { readLong } from '../fixed.js';
import type { GeometryLayout as Layout } from '../past-rules.js';
import type { CoreMemory } from './memory.js';

/** A geometry's content hash, as the nearest number. */
function keyAt(memory: CoreMemory, address: number): number {
  return readLong(memory.words, address >>> 2);
}

/** `undefined` for a primitive shape. */
export function keyOfBody(memory: CoreMemory, record: number): number | undefined {
  const isPrimitive = memory.field(record, BodyLayout.shapeKind) < ShapeKind.Hull;
  return isPrimitive ? undefined : keyAt(memory, record + BodyLayout.shapeFirst);
}

/** Whether a body has a geometry that no other has. */
export function isOnlyUser(memory: CoreMemory, record: number): boolean {
  const geometry = memory.field(record, BodyLayout.geometry);
  return geometry !== 0 && memory.field(geometry, GeometryLayout.userCount) === 1;
}

/** Of the geometry that bodies have. */
export function usedKeys(memory: CoreMemory): Set<number> {
  const { geometryAt } = memory.core;
  const keys = new Set<number>();
  for (let index = 0, record = geometryAt(0); record !== 0; record = geometryAt(++index)) {
    if (memory.field(record, GeometryLayout.userCount) > 0) keys.add(keyAt(memory, record + GeometryLayout.key));
  }
  return keys;
}

/** A core, today's or a past one. */
interface GeometrySource {
  readonly core: { geometryAt(index: number): number };
  readonly words: Int32Array;
}

/** Each geometry in the core, in order of content hash. The views are valid until the next command. */
export function* sourcesIn(
  holder: GeometrySource,
  layout: Layout = GeometryLayout,
): Generator<[key: number, source: Uint8Array]> {
  const { geometryAt } = holder.core;
  for (let index = 0, record = geometryAt(0) >>> 0; record !== 0; record = geometryAt(++index) >>> 0) {
    const { words } = holder;
    const source = new Uint8Array(words.buffer, record + layout.BYTES, words[(record + layout.sourceBytes) >>> 2]);
    yield [readLong(words, (record + layout.key) >>> 2), source];
  }
}

/** A shape's kind and three numbers, as i64. */
const SHAPE_HEADER_WORDS = 8;

/** A view that is equal for equal shapes, valid until the next call into the core. */
export function shapeHeaderOf({ words }: CoreMemory, record: number): Int32Array {
  const at = (record + BodyLayout.shapeKind) >>> 2;
  return words.subarray(at, at + SHAPE_HEADER_WORDS);
}

/** A view of a body's `ShapeSource`, valid until the next call into the core. */
export function shapeSourceOf(memory: CoreMemory, record: number): Int32Array {
  const geometry = memory.field(record, BodyLayout.geometry);
  return geometry ? memory.words.subarray((geometry + GeometryLayout.BYTES) >>> 2) : shapeHeaderOf(memory, record);
}
