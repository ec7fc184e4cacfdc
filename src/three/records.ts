import { findRecord } from '../api/handle.js';
import {
  BODY_POLICIES,
  BodyLayout,
  CharacterLayout,
  GeometryLayout,
  METRE,
  MotionKind,
  PoliciesLayout,
  ShapeKind,
} from '../generated/layout.js';
import { readLong } from '../host/fixed.js';
import type { Link } from '../host/link.js';

// What drawing needs of the core's records, and no getter gives. The ids are those of objects that exist.

/** A shape's kind and three numbers, as i64. */
const SHAPE_HEADER_WORDS = 8;

export interface BodyRecord {
  /** Equal for equal shapes. */
  shapeKey: string;
  isStatic: boolean;
  isTrigger: boolean;
}

export interface CharacterRecord {
  radius: number;
  halfHeight: number;
}

function shapeHeader(link: Link, id: number): Int32Array {
  link.flush();
  const at = (findRecord(link, 'body', id) + BodyLayout.shapeKind) >>> 2;
  return link.words.subarray(at, at + SHAPE_HEADER_WORDS);
}

export function readBody(link: Link, id: number): BodyRecord {
  const shapeKey = shapeHeader(link, id).join();
  const record = findRecord(link, 'body', id);
  const hasParent = link.field(record, BODY_POLICIES + PoliciesLayout.parentId) !== 0;
  return {
    shapeKey,
    isStatic: !hasParent && link.field(record, BodyLayout.motion) === MotionKind.Static,
    isTrigger: link.field(record, BODY_POLICIES + PoliciesLayout.isTrigger) !== 0,
  };
}

/** A view of a body's `ShapeSource`, valid until the next call into the core. */
export function readShapeSource(link: Link, id: number): Int32Array {
  const header = shapeHeader(link, id);
  const [kind, , keyLow, keyHigh] = header;
  for (let index = 0; kind >= ShapeKind.Hull && link.core.geometryAt(index) !== 0; index++) {
    const geometry = link.core.geometryAt(index) >>> 0;
    const key = (geometry + GeometryLayout.key) >>> 2;
    if (link.words[key] === keyLow && link.words[key + 1] === keyHigh)
      return link.words.subarray((geometry + GeometryLayout.BYTES) >>> 2);
  }
  return header;
}

export function readCharacter(link: Link, id: number): CharacterRecord {
  link.flush();
  const record = findRecord(link, 'character', id);
  const length = (offset: number): number => readLong(link.words, (record + offset) >>> 2) / METRE;
  return { radius: length(CharacterLayout.radius), halfHeight: length(CharacterLayout.halfHeight) };
}
