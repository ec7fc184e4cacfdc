import type { Link } from '../host/link.js';
import { isClimbable, isDynamic, isStill, isTrigger, isWater } from '../host/records/body.js';
import { type Capsule, capsuleOf } from '../host/records/character.js';
import { shapeHeaderOf, shapeSourceOf } from '../host/records/geometry.js';
import { findRecord, type Noun } from '../host/records/memory.js';

// What drawing needs to know, and no getter gives. The ids are those of objects that exist.

interface BodyRecord {
  /** Equal for equal shapes. */
  shapeKey: string;
  isStatic: boolean;
  isTrigger: boolean;
  isWater: boolean;
  isClimbable: boolean;
}

function currentRecord(link: Link, noun: Noun, id: number): number {
  link.flush();
  return findRecord(link, noun, id);
}

export function readBody(link: Link, id: number): BodyRecord {
  const record = currentRecord(link, 'body', id);
  return {
    shapeKey: shapeHeaderOf(link, record).join(),
    isStatic: isStill(link, record),
    isWater: isWater(link, record),
    isClimbable: isClimbable(link, record),
    isTrigger: isTrigger(link, record),
  };
}

export function isProp(link: Link, id: number): boolean {
  return isDynamic(link, currentRecord(link, 'body', id));
}

/** A view of a body's `ShapeSource`, valid until the next call into the core. */
export function readShapeSource(link: Link, id: number): Int32Array {
  return shapeSourceOf(link, currentRecord(link, 'body', id));
}

export function readCharacter(link: Link, id: number): Capsule {
  return capsuleOf(link, currentRecord(link, 'character', id));
}
